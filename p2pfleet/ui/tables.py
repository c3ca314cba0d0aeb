"""A table as lines of text, for any terminal."""

from collections.abc import Sequence

from rich.cells import cell_len


def table_lines(rows: Sequence[Sequence[str]]) -> list[str]:
    """Columns lined up, whatever the script."""
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(
            cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)
        ).rstrip()
        for row in rows
    ]
