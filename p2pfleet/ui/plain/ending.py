"""The end of a match: how well each shot, the fleets, and the verdict."""

import asyncio
from contextlib import suppress

from p2pfleet.model.ending import Figures, match_figures
from p2pfleet.play.events import SeatState
from p2pfleet.system.background import in_background
from p2pfleet.ui.plain.verdicts import fleet_line, fleets_drawn, verdict_line
from p2pfleet.wording import counted
from p2pfleet_protocol.game.battle import Seat

_PATIENCE = 5.0  # seconds: the review of a very large match takes longer, and is left to `replay`


def _seats(state: SeatState) -> list[Seat]:
    """Those whose players read this screen."""
    return list(Seat) if state.friend else [state.seat]


async def review(state: SeatState) -> dict[Seat, Figures]:
    """Accuracy, luck and personal bests. They take a second, so only a person waits for them."""

    def of(seat: Seat) -> asyncio.Future[Figures]:
        record = state.record if seat is state.seat else None
        return in_background(lambda: match_figures(state.audit, seat, record))

    with suppress(TimeoutError):
        async with asyncio.timeout(_PATIENCE):
            figures = await asyncio.gather(*map(of, _seats(state)))
            return dict(zip(_seats(state), figures, strict=True))
    return {}


def ending_lines(state: SeatState, reviewed: dict[Seat, Figures], *, draws: bool) -> list[str]:
    """All that follows who won."""
    audit, lines = state.audit, []
    for seat in _seats(state):
        figures = reviewed.get(seat) or Figures.at_once(audit, seat)
        if figures.shooting.shots:
            who = audit.name(seat) if state.friend else "You"
            lines.append(f"{who} took {_figures_text(figures)}.")
        lines += (f"{audit.name(seat)}: {best}" if state.friend else best for best in figures.bests)
    if lines and not reviewed and audit.match:
        lines.append(f"For accuracy and luck, run: p2pfleet replay {audit.match.hex()[:16]}")
    return [
        *lines,
        *(fleets_drawn(audit) if draws and audit.battle else ()),
        *(fleet_line(audit, seat.other) for seat in reversed(_seats(state))),
        verdict_line(audit),
        f"Record: {state.record}",
    ]


def _figures_text(figures: Figures) -> str:
    known = figures.labelled[1 : None if figures.review else 3]
    rest = ", ".join(f"{name.lower()} {value}" for name, value in known)
    return f"{counted(figures.shooting.shots, 'shot')}: {rest}"
