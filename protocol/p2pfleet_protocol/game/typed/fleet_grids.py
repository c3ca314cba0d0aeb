"""Reads a fleet that is drawn as a grid, one mark a square: by hand, in a spreadsheet, or by us.

A drawing is taken as it looks, whatever its labels call the rows. Titles, borders and a key to the
marks are passed over.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count, islice, takewhile

from p2pfleet_protocol.game.errors import Unfinished, Unreadable
from p2pfleet_protocol.game.fleet import Berth, Direction, Fleet, berth
from p2pfleet_protocol.game.rules import MIN_SIDE, Rules
from p2pfleet_protocol.game.squares import ROW_LETTERS, Square, surroundings
from p2pfleet_protocol.game.typed.text import normalised
from p2pfleet_protocol.game.typed.values import NAMES_A_SQUARE

_Grid = list[list[str]]
_Marks = dict[Square, str]
"""The squares that hold ships. Two with different marks are of different ships."""

_WATER = {"", *".·~-–—_?□⬜🟦🌊"}
_RINGS = set("○◦•oO0")  # water or a miss, unless the fleet is drawn with them
_MAX_STEPS = 5_000  # in dividing squares into ships; only a solid block of many ships needs more
_DRAW_ALL = "Empty rows and columns must be drawn too."

_SEPARATORS = "\t,;|│"
_GAPS = re.compile(rf"""[\s{_SEPARATORS}"\[\]!║\ufe0f]+""")  # `!` marks a lie in a printed grid
_LABEL = re.compile(rf"^(?:{_GAPS.pattern})?([a-z](?![^\W_])|\d\d?(?!\d))[:)]?", re.I)
_BORDER = re.compile(r"[\s|:+]*[-=─-╿][-=─-╿\s|:+]*")
_SQUARE = re.compile(r"[^\W\d_].*[1-9]|[1-9].*[^\W\d_]")  # marks are letters or digits, not both
_COMMENT = re.compile(r"\s*#+ [^\W\d_]{2}")
# One ship of a list, whose first character could be a row's label.
_SHIP = re.compile(
    r"""\W*(?:
      [a-z] \W* \d\d? \s* (?:[-–]|\.\.) \s* \d\d?  # J 9-10
    | [a-z] [ .:-] \d\d? [ \t]? [hvad]?            # c 3 v
    | \d\d? [ ]? [a-z] [ \t,]? [hvad]              # 3c v
    )\.?[\s,;|]*""",
    re.I | re.X,
)


def is_drawing(rules: Rules, lines: list[str]) -> bool:
    """Whether the lines are a drawing of a fleet, or the start of one.

    A row of dashes or of empty cells is not enough, since a list of ships may have those too.
    """
    drawings = _drawings(rules, lines)
    if any(len(rows) >= rules.rows and len(set(rows)) > 1 for rows in drawings):
        return True
    others = (line for line in map(_normalised, lines) if not _is_drawn(rules, line))
    return bool(drawings) and not any(map(NAMES_A_SQUARE.search, others))


def read_drawing(rules: Rules, lines: list[str]) -> Fleet:
    """Read a drawn fleet. If two grids are shown, it reads the one that has a whole fleet."""
    drawings = [rows for rows in _drawings(rules, lines) if rows] or [[]]
    drawn = [_ship_marks(rules, grid) for rows in drawings for grid in _grids(rules, rows)]
    whole = [marks for marks in drawn if len(marks) == rules.fleet_area]
    if len(whole) > 1:
        raise Unreadable("That shows two fleets. Give one of the grids alone.")
    if not any(drawn):
        raise Unfinished("The drawing shows no ship.")
    if not whole:
        raise Unreadable(
            _label_fault(rules, drawings[-1])
            or f"The drawing has {len(drawn[-1])} squares of ships, "
            f"but the fleet has {rules.fleet_area}, in ships of {_lengths(rules)}."
        )
    return _fleet(rules, whole[0])


def _drawings(rules: Rules, lines: list[str]) -> list[list[str]]:
    """Return the rows of each drawing in the text. A line of column labels begins a new one."""
    drawings: list[list[str]] = []
    for line in map(_normalised, lines):
        if _is_column_labels(rules, line):
            drawings = [rows for rows in drawings if _GAPS.sub("", "".join(rows))] + [[]]
        elif _is_row(rules, line) or (drawings and _is_sparse_row(line)):
            drawings = drawings or [[]]
            drawings[-1].append(line)
    return drawings


def _normalised(line: str) -> str:
    """Normalise a line, and turn 7.0 back into 7, which is how some programs export a cell."""
    return re.sub(r"(?<![^\t,;])(\d+)\.0(?![^\t,;])", r"\1", normalised(line))


def _is_drawn(rules: Rules, line: str) -> bool:
    return _is_column_labels(rules, line) or _is_row(rules, line)


def _label_runs(length: int) -> list[list[str]]:
    numbers = [list(map(str, range(first, first + length))) for first in (1, 0)]
    return [list(ROW_LETTERS[:length]), *numbers, [number[-1] for number in numbers[0]]]


def _is_column_labels(rules: Rules, line: str) -> bool:
    labels = re.sub(r"[\W_]", "", line).upper()
    return any(labels.endswith("".join(run)) for run in _label_runs(rules.columns))


def _is_row(rules: Rules, line: str) -> bool:
    """Whether a line is a row of marks, of any width, and not words, squares or a border."""
    label = _LABEL.match(line)
    body = _GAPS.sub("", line[label.end() :].removesuffix(label[1]) if label else line)
    if _SQUARE.search(body) or _SHIP.fullmatch(line.strip()) or _COMMENT.match(line):
        return False
    marks = _GAPS.sub("", line)
    if marks.strip("│║") and _BORDER.fullmatch(line):
        return len(marks) == rules.columns and set(marks) <= set("-+")
    runs = re.findall(r"[^\W\d_]+", line.lower())  # marks repeat, and a word's letters vary
    has_word = any(len(set(run)) > max(2, len(run) / 2) for run in runs)
    letters = sum(map(len, runs))
    water = sum(map(marks.removesuffix(".").count, ".·~_-"))
    among_water = water > 0 and (line.isupper() or 2 * water >= letters)
    if has_word and 2 * letters > len(marks) and not among_water:
        return False
    return len(marks) >= MIN_SIDE or max(map(line.count, _SEPARATORS + "[")) >= MIN_SIDE - 1


def _is_sparse_row(line: str) -> bool:
    """Whether a line is a label and at most two marks, as when water is drawn with spaces."""
    return bool(re.fullmatch(r"\W*(?:[A-Z]|\d\d?)(?:[\s|]+[^\s\d|=]){0,2}[\s|]*", line))


def _between(separator: str, row: str) -> list[str]:
    if separator in "|│":  # these also frame a row; at its end, that makes a spare empty cell
        row = row.strip().removeprefix(separator)
    return [_GAPS.sub("", cell) for cell in row.split(separator)]


def _bracketed(row: str) -> list[str]:
    return [cell.strip() for cell in re.findall(r"^[^[]+|(?<=\[)[^]]*", row.strip())]


def _spaced(row: str) -> list[str]:
    return _GAPS.sub(" ", row).split()


def _unspaced(row: str) -> list[str]:
    return list(_GAPS.sub("", row))


def _unspaced_after_label(row: str) -> list[str]:
    label = _LABEL.match(row)
    return [label[1], *_unspaced(row[label.end() :])] if label else _unspaced(row)


_CUTS: list[Callable[[str], list[str]]] = [
    *(partial(_between, separator) for separator in _SEPARATORS),
    _bracketed,
    _spaced,
    _unspaced_after_label,
    _unspaced,
]


def _grids(rules: Rules, rows: list[str]) -> list[_Grid]:
    """Cut rows into cells in the way that fits best. Returns one grid, or two side by side."""
    columns = rules.columns
    tables = [_without_labels(rules, list(map(cut, rows))) for cut in _CUTS]
    table = max(
        tables,
        key=lambda table: (
            sum(len(cells) in (columns, 2 * columns + 1) for cells in table),
            -abs(len(table[0]) - columns) if table else 0,
        ),
    )
    while len(table) > rules.rows and not any(table[-1]):
        table.pop()
    if len(table) == rules.rows:
        if all(len(cells) == 2 * columns + 1 for cells in table):
            return [[cells[:columns] for cells in table], [cells[-columns:] for cells in table]]
        if all(len(cells) == columns for cells in table):
            return [table]
    fault = _label_fault(rules, rows) or _size_fault(rules, table)
    raise (Unfinished if len(table) < rules.rows else Unreadable)(fault)


def _size_fault(rules: Rules, table: _Grid) -> str:
    """Say how a drawing differs from the size of the grid."""
    if len(table) != rules.rows:
        size = (
            f"The drawing needs {rules.rows} rows of {rules.columns} marks, and has {len(table)}."
        )
        return f"{size} {_DRAW_ALL}" if len(table) < rules.rows else size
    widths = list(map(len, table))
    if len(set(widths)) == 1 and widths[0] < rules.columns:
        return f"The drawing has {widths[0]} columns, not {rules.columns}. {_DRAW_ALL}"
    row = next(row for row, width in enumerate(widths) if width != rules.columns)
    return (
        f"Row {ROW_LETTERS[row]} of the drawing has {widths[row]} squares, not {rules.columns}. "
        "Give every square a mark, such as . for water and X for a ship."
    )


def _label_fault(rules: Rules, rows: list[str]) -> str:
    """Say which labels are missing, if some are. The others have then been taken for marks."""
    top = re.findall(r"\d+|\w", rows[0].upper()) if rows else []
    if missing := _missing_labels(top, rules.columns):
        return (
            f"The drawing has no label for column {missing}. Draw all {rules.columns} columns, "
            "even empty ones, and label every one or none."
        )
    left = [label[1].upper() for row in rows if (label := re.match(r" *(\w+)", row))]
    if len(rows) >= rules.rows and (missing := _missing_labels(left, rules.rows)):
        return f"The drawing has no label for row {missing}. Label every row or none."
    return ""


def _missing_labels(found: list[str], length: int) -> str:
    """Return the labels that are missing, if these are most of a run of labels, in order."""
    for run in _label_runs(length):
        if 2 * len(found) > length and found == [label for label in run if label in found]:
            return ", ".join(label for label in run if label not in found)
    return ""


def _without_labels(rules: Rules, table: _Grid) -> _Grid:
    """Remove the row labels, and any empty rows and columns around a labelled grid."""
    rows = [cells for cells in table if any(cells)]
    while rows and not any(cells[0] for cells in rows):
        rows = [cells[1:] for cells in rows]
    labels = [cells[0].upper().rstrip(".:)") for cells in rows]
    runs = _label_runs(len(rows))
    too_wide = any(len(cells) > rules.columns for cells in rows)
    if too_wide and (labels in runs or labels[::-1] in runs):
        table = [
            cells[1:-1] if cells[rules.columns + 1 :] == cells[:1] else cells[1:] for cells in rows
        ]
    return [cells if any(cells[rules.columns :]) else cells[: rules.columns] for cells in table]


def _ship_marks(rules: Rules, grid: _Grid) -> _Marks:
    marks = {square: grid[square.row][square.column] for square in rules.squares()}
    # Ships cover at most half the grid, so a mark that covers more is water.
    water = _WATER | {mark for mark, n in Counter(marks.values()).items() if 2 * n > rules.area}
    ships = {square: mark for square, mark in marks.items() if mark not in water}
    if len(ships) != rules.fleet_area:
        ships = {square: mark for square, mark in ships.items() if mark not in _RINGS} or ships
    if all(mark.isalnum() for mark in ships.values()):
        return ships
    return dict.fromkeys(ships, "")  # symbols tell hits from unhit squares, not ship from ship


def _fleet(rules: Rules, marks: _Marks) -> Fleet:
    lengths = Counter(ship.length for ship in rules.ships)
    ways = list(islice(_divisions(marks, lengths, rules.touching, count()), 2))
    if len(ways) > 1:
        raise _ambiguous()
    if not ways:
        apart = "" if rules.touching else " that do not touch, even at corners"
        raise Unreadable(f"The drawing does not show straight ships of {_lengths(rules)}{apart}.")
    # Of ships of one length, an initial says which is which. Else they come in the marks' order.
    berths, placed = sorted(ways[0], key=lambda squares: marks[squares[0]]), {}
    lettered = len(set(marks.values())) > 1
    for by_initial in (True, False):
        for index, ship in enumerate(rules.ships):
            for squares in berths:
                mark = marks[squares[0]].lower()
                named = lettered and ship.name.lower().startswith(mark)
                if index not in placed and len(squares) == ship.length and named >= by_initial:
                    placed[index] = squares
            berths = [squares for squares in berths if squares not in placed.values()]
    return Fleet(tuple(placed[index] for index in range(len(rules.ships))))


def _divisions(
    marks: _Marks, lengths: Counter[int], touching: bool, steps: Iterator[int]
) -> Iterator[list[Berth]]:
    """Yield each way to divide these squares into ships of those lengths."""
    if not marks:
        yield []
        return
    if next(steps) > _MAX_STEPS:
        raise _ambiguous()
    start = min(marks)  # this must be the top left square of some ship
    lines = (berth(start, direction, max(lengths)) for direction in Direction)
    runs = [tuple(takewhile(lambda at: marks.get(at) == marks[start], line)) for line in lines]
    for squares in {run[:length] for run in runs for length in lengths if length <= len(run)}:
        rest = marks.copy()
        for square in squares:
            del rest[square]
        if touching or surroundings(squares).isdisjoint(rest):
            for others in _divisions(rest, lengths - Counter([len(squares)]), touching, steps):
                yield [squares, *others]


def _ambiguous() -> Unreadable:
    return Unreadable(
        "Ships touch in the drawing, so it does not show where each one ends. "
        "Draw each ship with a letter of its own, or give the ships as a list."
    )


def _lengths(rules: Rules) -> str:
    return ", ".join(str(ship.length) for ship in rules.ships) + " squares"
