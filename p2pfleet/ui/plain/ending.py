"""The end of a match: how well each shot, the fleets, and the verdict."""

import asyncio
from contextlib import suppress

from p2pfleet.analysis.figures import Figures, match_figures
from p2pfleet.background import in_background
from p2pfleet.play.table import Table
from p2pfleet.present.sentences import counted
from p2pfleet.ui.plain.verdicts import fleet_line, fleets_drawn, verdict_line
from p2pfleet_protocol.game.battle import Seat

_PATIENCE = 5.0  # seconds: the review of a very large match takes longer, and is left to `replay`


def _seats(table: Table) -> list[Seat]:
    """Those whose players read this screen."""
    return list(Seat) if table.friend else [table.seat]


async def review(table: Table) -> dict[Seat, Figures]:
    """Accuracy, luck and personal bests. They take a second, so only a person waits for them."""

    def of(seat: Seat) -> asyncio.Future[Figures]:
        record = table.record if seat is table.seat else None
        return in_background(lambda: match_figures(table.audit, seat, record))

    with suppress(TimeoutError):
        async with asyncio.timeout(_PATIENCE):
            figures = await asyncio.gather(*map(of, _seats(table)))
            return dict(zip(_seats(table), figures, strict=True))
    return {}


def ending_lines(table: Table, reviewed: dict[Seat, Figures], *, draws: bool) -> list[str]:
    """All that follows who won."""
    audit, lines = table.audit, []
    for seat in _seats(table):
        figures = reviewed.get(seat) or Figures.at_once(audit, seat)
        if figures.shooting.shots:
            who = audit.name(seat) if table.friend else "You"
            lines.append(f"{who} took {_figures_text(figures)}.")
        lines += (f"{audit.name(seat)}: {best}" if table.friend else best for best in figures.bests)
    if lines and not reviewed and audit.match:
        lines.append(f"For accuracy and luck, run: p2pfleet replay {audit.match.hex()[:16]}")
    return [
        *lines,
        *(fleets_drawn(audit) if draws and audit.battle else ()),
        *(fleet_line(audit, seat.other) for seat in reversed(_seats(table))),
        verdict_line(audit),
        f"Record: {table.record}",
    ]


def _figures_text(figures: Figures) -> str:
    known = figures.labelled[1 : None if figures.review else 3]
    rest = ", ".join(f"{name.lower()} {value}" for name, value in known)
    return f"{counted(figures.shooting.shots, 'shot')}: {rest}"
