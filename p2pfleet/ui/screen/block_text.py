"""The blocks of a page that take no input, as lines of styled text."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from rich.cells import cell_len
from rich.text import Text

from p2pfleet.model.blocks import (
    Banner,
    Block,
    Paragraphs,
    QrCode,
    ShellCommands,
    Sum,
    Table,
)
from p2pfleet.ui.screen.palette import Palette
from p2pfleet.ui.tables import table_lines

if TYPE_CHECKING:  # the menu loads no cryptography
    from p2pfleet.records.commitments import Figure, Working

_LEAST_NAME = 8  # columns, below which a table's last columns give way
_GAP = 2  # between columns, as `table_lines` leaves it
_MOST_COMMANDS = 3


def large_digits(block: Block) -> str:
    """Return a banner's text if it can be drawn in large digits, or else nothing."""
    text = block.text.replace("-", " ") if isinstance(block, Banner) else ""
    return text if text.isascii() and text.replace(" ", "").replace(":", "").isdecimal() else ""


def block_lines(block: Block, width: int, palette: Palette) -> list[Text]:
    """Return the lines of a block. It has none if it is empty, or needs a widget of its own."""
    match block:
        case Paragraphs(heading, lines) if lines:
            return [*_heading(heading, palette), *map(palette.paint, lines)]
        case Table() if block.rows or block.heading:
            key = [Text(), Text(block.key, palette.muted)] if block.key else []
            return [*_heading(block.heading, palette), *table_rows(block, width, palette), *key]
        case Banner(text) if text and not large_digits(block):
            return [Text(text, f"bold {palette.accent}")]
        case ShellCommands(introduction, (first, *others), others_heading):
            more = [others_heading, *others[: _MOST_COMMANDS - 1]] if others else []
            usual = Text(introduction), Text(first, f"bold {palette.primary}")
            return [*usual, *(Text(line, palette.muted) for line in more)]
        case QrCode(address) if address:
            return [Text(block.caption)]
        case Sum(working, whole):
            return list(filter(None, working_lines(working, palette, whole=whole)))
    return []


def working_lines(
    working: "Working", palette: Palette, *, whole: bool = False, without: Collection["Figure"] = ()
) -> list[Text]:
    """Return a sum's heading, a line for each figure, and its conclusion, which may be empty."""
    ink = {True: palette.good, False: palette.bad, None: palette.accent}[working.holds]
    width = max(len(figure.label) for figure in working.figures)
    figures = (
        Text.assemble(
            (f"{one.label:>{width}}  ", palette.muted),
            (one.value if whole else one.start, f"bold {ink}" if one.compared else ""),
        )
        for one in working.figures
        if one not in without
    )
    return [*_heading(working.heading, palette), *figures, Text(working.conclusion, ink)]


def blocks_text(blocks: list[Block], width: int, palette: Palette) -> Text:
    """Return several blocks as one text, with an empty line between them."""
    parts = filter(None, (block_lines(block, width, palette) for block in blocks))
    return Text("\n\n").join(Text("\n").join(lines) for lines in parts)


def table_rows(table: Table, width: int, palette: Palette) -> list[Text]:
    """Return a table's headings and rows, with names or columns cut to fit the width."""
    cells = [table.brief_columns or table.columns, *(row.cells for row in table.rows)]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    longest, kept = widths[table.name_column], len(widths)

    def room_for_names() -> int:
        return width - sum(widths[:kept]) + longest - _GAP * (kept - 1)

    while kept > (table.essential or len(widths)) and room_for_names() < min(longest, _LEAST_NAME):
        kept -= 1
    narrowed = []
    for row in cells:
        name = Text(row[table.name_column])
        name.truncate(max(room_for_names(), 1), overflow="ellipsis")
        narrowed.append([name.plain if at == table.name_column else row[at] for at in range(kept)])
    styles = [palette.muted]
    for one in table.rows:
        italic = " italic" * (one.tone == "muted")
        styles.append(getattr(palette, one.tone) + " bold" * one.loud + italic)
    return [Text(line, style) for line, style in zip(table_lines(narrowed), styles, strict=True)]


def _heading(text: str, palette: Palette) -> list[Text]:
    return [Text(text, f"bold {palette.primary}")] if text else []
