"""A grid. Its squares grow with the room; with too little, it scrolls and keeps its labels."""

from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from time import monotonic

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual import events
from textual.geometry import Region, clamp
from textual.message import Message
from textual.strip import Strip
from textual.timer import Timer
from textual.widget import Widget

from p2pfleet.model.grids import Picture
from p2pfleet.ui.screen.palette import PALETTES
from p2pfleet.ui.screen.widgets.animation import FRAMES_A_SECOND, Animation, Frame
from p2pfleet.ui.screen.widgets.sprites import Stamp, coin_stamps, sprite_stamps
from p2pfleet.ui.screen.widgets.tiles import SIZES, Tile, TileSize, tile_at, tile_line
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.game.squares import ROW_LETTERS, Square

_LABEL_WIDTH = 3
_AROUND_WIDTH, _AROUND_HEIGHT = _LABEL_WIDTH + 3, 3  # labels, a margin and the border
_LEAST_WIDTH = 34  # for the title
_RIGHT_BUTTON = 3
_LEAST_TEXT_WIDTH = 100
_BELOW = "#log-row, #prompt-row, .below"


class GridView(Widget):
    ALLOW_SELECT = False
    DEFAULT_CSS = """
    GridView {
        border: round $secondary;
        border-title-color: $foreground;
        border-title-style: bold;
        border-title-align: center;
        border-subtitle-color: $secondary;
        border-subtitle-align: center;
        &.active { border: heavy $accent; border-title-color: $accent; }
    }
    """

    @dataclass
    class Pressed(Message):
        grid: "GridView"
        square: Square
        secondary: bool

    @dataclass
    class Dragged(Message):
        square: Square

    class Released(Message):
        pass

    class Still(Message):
        """A film has ended."""

    def __init__(self, rules: Rules, title: str, id: str) -> None:
        super().__init__(id=id)
        self._title = ""
        self.set_title(title)
        self.tile_size = SIZES[-1]
        self._rules = rules
        self._picture = Picture()
        self._rows, self._columns = range(rules.rows), range(rules.columns)  # those in sight
        self._tiles: list[tuple[Tile, ...]] = []
        self._followed: Square | None = None
        self._footing: tuple[str, ...] = ()
        self._film: Animation = ()
        self._frame: Frame | None = None
        self._stamps: dict[int, list[Stamp]] = {}  # by line
        self._timer: Timer | None = None
        self._began = 0.0

    def set_title(self, title: str) -> None:
        if title != self._title:
            self._title, self.border_title = title, Text(title)

    def fit(self, width: int, height: int, spared: int = 0) -> int:
        """Take at most this much room, and return the width taken.

        Squares grow only if that leaves `spared` lines of it unused.
        """
        rules, width, height = self._rules, width - _AROUND_WIDTH, height - _AROUND_HEIGHT
        fitting = (
            size
            for size in SIZES
            if size.width * rules.columns <= width and size.height * rules.rows <= height - spared
        )
        self.tile_size = size = next(fitting, SIZES[-1])
        self._rows = range(clamp(height // size.height, 1, rules.rows))
        self._columns = range(clamp(width // size.width, 1, rules.columns))
        grid = len(self._columns) * size.width
        self.styles.width = taken = max(grid + _AROUND_WIDTH, _LEAST_WIDTH)
        spare = taken - grid - _AROUND_WIDTH
        self.styles.padding = (0, spare - spare // 2, 0, spare // 2)
        self.styles.height = len(self._rows) * size.height + _AROUND_HEIGHT
        followed, self._followed, self._tiles = self._followed, None, []
        self.draw(self._picture, followed)
        return taken

    def draw(self, picture: Picture, follow: Square | None = None) -> None:
        """Scrolls to `follow` when that has changed. Only the rows that differ are painted."""
        before, self._picture = self._picture, picture
        if follow and follow != self._followed:
            step, self._followed = _towards if self._followed else _centring, follow
            self._scroll(step(self._rows, follow.row), step(self._columns, follow.column))
        old, size, palette = self._tiles, self.tile_size, PALETTES[self.app.theme]
        shown = self._frame.hide_unlanded(picture) if self._frame else picture
        self._tiles = [
            tuple(tile_at(shown, Square(row, column), palette, size) for column in self._columns)
            for row in self._rows
        ]
        stamped, self._stamps = self._stamps, self._place_stamps()
        self._put_footing(shown.legend or shown.caption)
        if not old:
            self.refresh()
            return
        lines = {y for y in {*stamped, *self._stamps} if stamped.get(y) != self._stamps.get(y)}
        if before.cursor != picture.cursor:
            lines.add(0)
        for at, (was, now) in enumerate(zip(old, self._tiles, strict=True)):
            if was != now:
                lines.update(range(1 + at * size.height, 1 + (at + 1) * size.height))
        if lines:
            self.refresh(*(Region(0, y, self.size.width, 1) for y in lines))

    def play(self, animation: Animation) -> None:
        """In place of any that is running. A timer runs only while there are frames to show."""
        if self._timer:
            self._timer.stop()
        self._film, self._began = animation, monotonic()
        self._timer = self.set_interval(1 / FRAMES_A_SECOND, self._roll) if animation else None
        self.show_frame(animation[0] if animation else None)
        if not animation:
            self.post_message(self.Still())

    @property
    def playing(self) -> bool:
        return self._timer is not None

    def show_frame(self, frame: Frame | None) -> None:
        self._frame = frame
        self.draw(self._picture)

    def _roll(self) -> None:
        """By the clock, so that a slow terminal skips frames and still ends on time."""
        at = round((monotonic() - self._began) * FRAMES_A_SECOND)
        if at < len(self._film):
            self.show_frame(self._film[at])
        else:
            self.play(())

    def _place_stamps(self) -> dict[int, list[Stamp]]:
        if self._frame is None:
            return {}
        size, palette, placed = self.tile_size, PALETTES[self.app.theme], defaultdict(list)
        width, height = len(self._columns) * size.width, len(self._rows) * size.height
        groups = [
            (
                (column - self._columns.start) * size.width + size.middle[0],
                (row - self._rows.start) * size.height + size.middle[1],
                sprite_stamps(sprite, age, size, palette),
            )
            for (row, column), (sprite, age) in self._frame.sprites.items()
        ]
        if self._frame.coin:
            groups.append((width // 2, height // 2, coin_stamps(self._frame.coin, palette)))
        for x, y, stamps in groups:
            for stamp in stamps:
                left = x + stamp.x
                if 0 <= y + stamp.y < height and 0 <= left <= width - cell_len(stamp.text):
                    placed[1 + y + stamp.y].append(stamp._replace(x=left))
        return dict(placed)

    def pan(self, rows: int, columns: int) -> None:
        self._scroll(rows, columns)
        self.draw(self._picture)

    def _scroll(self, rows: int, columns: int) -> None:
        moved = (
            _shifted(self._rows, rows, self._rules.rows),
            _shifted(self._columns, columns, self._rules.columns),
        )
        if moved != (self._rows, self._columns):
            (self._rows, self._columns), self._tiles = moved, []

    def _put_footing(self, caption: str) -> None:
        more = {
            "←": self._columns.start > 0,
            "↑": self._rows.start > 0,
            "↓": self._rows.stop < self._rules.rows,
            "→": self._columns.stop < self._rules.columns,
        }
        arrows = " ".join(arrow for arrow, hidden in more.items() if hidden)
        if (footing := (caption, arrows, self.app.theme)) != self._footing:
            self._footing = footing
            called = Text(f" {caption} " if caption else "", "bold reverse")
            called.stylize(PALETTES[self.app.theme].accent)
            parts = called, Text(f"more {arrows}" if arrows else "")
            self.border_subtitle = Text(" ").join(part for part in parts if part)

    def render_line(self, y: int) -> Strip:
        size, cursor = self.tile_size, self._picture.cursor
        if y == 0:
            numbers = [
                self._label(f"{column + 1:^{size.width}}", bool(cursor and cursor.column == column))
                for column in self._columns
            ]
            return Strip([self._label(" " * _LABEL_WIDTH), *numbers, self._label(" ")])
        at, line = divmod(y - 1, size.height)
        if at >= len(self._tiles):
            return Strip.blank(self.size.width, self.rich_style)
        row = self._rows[at]
        letter = ROW_LETTERS[row] if line == size.middle[1] else ""
        label = self._label(f"{letter:^{_LABEL_WIDTH}}", bool(cursor and cursor.row == row))
        tiles = _line(self._tiles[at], size, line, tuple(self._stamps.get(y, ())))
        return Strip([label, *tiles, self._label(" ")])

    def _label(self, text: str, aimed: bool = False) -> Segment:
        palette = PALETTES[self.app.theme]
        ink = palette.accent if aimed else palette.muted
        return Segment(text, Style(color=ink, bgcolor=palette.background, bold=aimed))

    def offset_of(self, square: Square) -> tuple[int, int]:
        """The middle of a square in sight, from the widget's corner."""
        size, (x, y) = self.tile_size, self.tile_size.middle
        x += _LABEL_WIDTH + self._columns.index(square.column) * size.width
        y += 1 + self._rows.index(square.row) * size.height
        return self.gutter.left + x, self.gutter.top + y

    def _square_under(self, event: events.MouseEvent) -> Square | None:
        x, y = event.screen_offset - self.content_region.offset
        column, row = (x - _LABEL_WIDTH) // self.tile_size.width, (y - 1) // self.tile_size.height
        if 0 <= row < len(self._rows) and 0 <= column < len(self._columns):
            return Square(self._rows[row], self._columns[column])
        return None

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if square := self._square_under(event):
            self._followed = square  # scrolling under a pressed button would move the target
            self.post_message(self.Pressed(self, square, event.button == _RIGHT_BUTTON))

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if event.button and (square := self._square_under(event)):
            self.post_message(self.Dragged(square))

    def on_mouse_up(self) -> None:
        self.post_message(self.Released())

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self.pan(*((0, 1) if event.shift or event.ctrl else (1, 0)))

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self.pan(*((0, -1) if event.shift or event.ctrl else (-1, 0)))

    def on_mouse_scroll_right(self) -> None:
        self.pan(0, 1)

    def on_mouse_scroll_left(self) -> None:
        self.pan(0, -1)


@lru_cache(maxsize=256)
def _line(
    tiles: tuple[Tile, ...], size: TileSize, line: int, stamps: tuple[Stamp, ...]
) -> list[Segment]:
    cells = [cell for tile in tiles for cell in tile_line(tile, size, line)]
    for stamp in stamps:
        under, width = cells[stamp.x].style, cell_len(stamp.text)
        assert under
        paper = stamp.paper or (under.color if under.reverse else under.bgcolor)
        style = Style(color=stamp.ink, bgcolor=paper, bold=True)
        cells[stamp.x : stamp.x + width] = [Segment("", style)] * width
        cells[stamp.x] = Segment(stamp.text, style)
    return list(Segment.simplify(cells))


def _towards(sight: range, index: int) -> int:
    """How far to scroll so that `index` is in sight, with one more square beyond it."""
    return min(index - 1 - sight.start, 0) + max(index + 2 - sight.stop, 0)


def _centring(sight: range, index: int) -> int:
    return index - sight[len(sight) // 2]


def _shifted(sight: range, by: int, limit: int) -> range:
    start = clamp(sight.start + by, 0, limit - len(sight))
    return range(start, start + len(sight))


def fit_grids(screen: Widget, width: int, height: int, spared: int = 0) -> int:
    """Give a screen's two grids half the width each. Returns the width that one takes."""
    taken = max(grid.fit(width // 2 - 2, height, spared) for grid in screen.query(GridView))
    line_up(screen, width, 2 * taken)
    return taken


def line_up(screen: Widget, width: int, grids: int) -> None:
    """On a wide terminal, keep the text below the grids to about their width."""
    margin = max((width - max(grids + 4, _LEAST_TEXT_WIDTH)) // 2, 0)
    for widget in screen.query(_BELOW):
        widget.styles.margin = (0, margin)
