"""The menu."""

from importlib import import_module
from textwrap import indent
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from p2pfleet.ui.screen.screens.base import FleetScreen
from p2pfleet.ui.screen.widgets.bars import Words

_SHIP = """\
                     ▄  █
                  ▄▄ █▄███▄ ▄▄
       ━━━▄▄▄  ▄▄█████████████▄▄  ▄▄▄━━━
  ▀▀████████████████████████████████████████▀
      ▀▀██████████████████████████████████▀    """
_WAVES = "~ ~~  ~~~ ~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~ ~~~  ~~ ~"

# The label, what it does, and the screen that it opens.
_ITEMS = [
    ("Play the computer", "three levels, any rules", "setup.PlayScreen"),
    ("Host a game", "a friend joins with a code", "setup.HostScreen"),
    ("Join a game", "on this network", "join.JoinScreen"),
    ("Resume", "an unfinished match", "resume.ResumeScreen"),
    ("History", "scores, replays and reviews", "history.HistoryScreen"),
    ("How to play", "rules, advice and fairness", "help"),
    ("Quit", "", "quit"),
]
_WIDTH = 52


class MenuScreen(FleetScreen):
    """Drawn as plain text, since every widget adds to the wait for the first frame."""

    CSS_PATH = None
    MOUSE = "Click a line, or press its number."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "move(1)", "choose", key_display="↑↓"),
        Binding("up", "move(-1)", show=False),
        Binding("enter", "open_chosen", "open"),
        *(Binding(str(at + 1), f"open({at})", show=False) for at in range(len(_ITEMS))),
        Binding("ctrl+t", "app.switch_theme", "light or dark"),
        Binding("escape,q", "back", "quit"),
    ]

    def __init__(self, note: str = "", failed: bool = False) -> None:
        super().__init__()
        self._note, self._failed = note, failed
        self._chosen = 0

    def body(self) -> ComposeResult:
        yield Words(self._banner(), id="banner")
        yield Words(self._items(), id="items")
        yield Words(self._note, id="note", classes="problem" if self._failed else "")

    def draw(self) -> None:
        self.query_one("#banner", Words).put(self._banner())
        self.query_one("#items", Words).put(self._items())

    def _banner(self) -> Text:
        return Text.assemble(
            (f"{indent(_SHIP, '   ')}\n", self.palette.muted),
            (f"{_WAVES:^{_WIDTH}}\n\n", self.palette.primary),
            (f"{'Battleship in which no cheat can win':^{_WIDTH}}", "bold"),
        )

    def _items(self) -> Text:
        palette, lines = self.palette, []
        for at, (label, does, _) in enumerate(_ITEMS):
            chosen = at == self._chosen
            line = Text.assemble(
                f"{'▸' if chosen else ' '} {at + 1}  ",
                (f"{label:<19}", "bold"),
                (f"{does:<{_WIDTH - 24}}", "" if chosen else palette.muted),
            )
            line.stylize(f"{palette.background} on {palette.primary}" if chosen else "")
            lines.append(line)
        return Text("\n").join(lines)

    def _item_under(self, event: events.MouseEvent) -> int | None:
        items = self.query_one("#items").content_region
        return event.screen_y - items.y if items.contains_point(event.screen_offset) else None

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if (item := self._item_under(event)) is not None:
            self.action_move(item - self._chosen)

    def on_click(self, event: events.Click) -> None:
        if (item := self._item_under(event)) is not None:
            self.action_open(item)

    def action_move(self, by: int) -> None:
        self._chosen = (self._chosen + by) % len(_ITEMS)
        self.draw()

    def action_open_chosen(self) -> None:
        self.action_open(self._chosen)

    def action_open(self, item: int) -> None:
        match _ITEMS[item][2].split("."):
            case ["help"]:
                self.action_help()
            case ["quit"]:
                self.action_back()
            case [module, name]:
                screen = getattr(import_module(f"{__package__}.{module}"), name)
                self.app.call_later(self.game.show, screen())
