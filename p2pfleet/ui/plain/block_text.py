"""The blocks of a page that take no input, as lines of plain text."""

from typing import TYPE_CHECKING

from p2pfleet.model.blocks import (
    Banner,
    Block,
    Grids,
    Paragraphs,
    QrCode,
    ShellCommands,
    Sum,
    Table,
)
from p2pfleet.ui.tables import table_lines

if TYPE_CHECKING:  # the menu loads no cryptography
    from p2pfleet.records.commitments import Working


def block_lines(block: Block, *, draws: bool) -> list[str]:
    """Return the lines of a block. Without `draws`, tables and grids are put in words."""
    match block:
        case Paragraphs(heading, lines) if lines:
            return [*_heading(heading), *(line.text for line in lines)]
        case Table(heading, spoken=spoken) if spoken and not draws:
            return [*_heading(heading), *spoken]
        case Table(heading, columns, rows, key) if rows:
            table = table_lines([columns, *(row.cells for row in rows)])
            return [*_heading(heading), *table, *filter(None, [key])]
        case Banner(text) if text:
            return [text]
        case ShellCommands(introduction, (first, *others), others_heading):
            return [f"{introduction}: {first}", *(f"{others_heading} {one}" for one in others)]
        case QrCode(address) if address:
            return [block.caption]
        case Grids(heading, rules, pictures):
            from p2pfleet.ui.plain.grids import picture_lines  # the menu loads no cryptography

            return [*_heading(heading), *picture_lines(rules, pictures, draws=draws)]
        case Sum(working, whole):
            return working_lines(working, whole=whole and draws)
    return []


def working_lines(working: "Working", *, whole: bool) -> list[str]:
    """Return a sum with its values one above the other. Without `whole`, numbers are shortened."""
    width = max(len(figure.label) for figure in working.figures) + 1
    figures = (
        f"  {one.label + ':':<{width}} {one.value if whole else one.start}"
        for one in working.figures
    )
    return list(filter(None, [working.heading, *figures, working.conclusion]))


def _heading(text: str) -> list[str]:
    return [text if text.endswith("?") else f"{text}:"] if text else []
