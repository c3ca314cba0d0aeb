"""The blocks of a page that take no input, as lines of plain text."""

from p2pfleet.model.blocks import Banner, Block, Grids, Paragraphs, QrCode, ShellCommands, Table
from p2pfleet.ui.tables import table_lines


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
    return []


def _heading(text: str) -> list[str]:
    return [text if text.endswith("?") else f"{text}:"] if text else []
