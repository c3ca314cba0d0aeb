"""An audit as lines of text."""

from collections.abc import Iterator

from p2pfleet.model.grids import Chart, chart, shots_at
from p2pfleet.model.timeline import Timeline
from p2pfleet.records.commitments import ABOUT_COMMITMENTS, commitments
from p2pfleet.records.findings import (
    UNWRAPPED,
    agreement,
    checks,
    heading,
    hits,
    honesty_text,
    verdict_line,
)
from p2pfleet.records.inputs import STDIN, GivenRecord
from p2pfleet.ui.plain.block_text import working_lines
from p2pfleet.ui.plain.grids import TitledGrid, rows_words, two_grids
from p2pfleet_protocol.fairplay.entries import fingerprint
from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.names import printable
from p2pfleet_protocol.game.typed import fleet_words


def source_lines(given: GivenRecord) -> list[str]:
    name = "Standard input" if given.file == STDIN else printable(given.file)
    return [name, UNWRAPPED[given.wrapping]] if given.wrapping else [name]


def fleets_drawn(audit: Audit) -> list[str]:
    timeline = Timeline(audit)

    def drawing(seat: Seat) -> TitledGrid:
        what = "fleet" if audit.revealed(seat) else "waters (not revealed)"
        lies = timeline.lies(seat, timeline.end)
        return TitledGrid(f"{audit.name(seat)}'s {what}", _final_chart(audit, seat), lies)

    return two_grids(audit.rules, *map(drawing, Seat))


def fleet_line(audit: Audit, seat: Seat) -> str:
    fleet, name = audit.revealed(seat), audit.name(seat)
    words = fleet_words(audit.rules, fleet) if fleet else "not revealed"
    return f"{name}'s fleet: {words}."


def _final_chart(audit: Audit, seat: Seat) -> Chart:
    return chart(shots_at(audit, seat), audit.revealed(seat))


def _fleets_spoken(audit: Audit) -> Iterator[str]:
    for seat in Seat:
        yield fleet_line(audit, seat)
        yield from rows_words(audit.rules, _final_chart(audit, seat))


def audit_lines(audit: Audit, *, draws: bool) -> list[str]:
    if not audit.entries:
        return [verdict_line(audit)]
    lines = [heading(audit), ""]
    if audit.battle:
        lines += [*(fleets_drawn(audit) if draws else _fleets_spoken(audit)), hits(audit), ""]
    if workings := commitments(audit):
        lines += [*ABOUT_COMMITMENTS, ""]
        # Nobody can listen to 64 digits.
        lines += [line for one in workings for line in (*working_lines(one, whole=draws), "")]
    lines += ["Checked:", *(f"  {check}" for check in checks(audit)), ""]
    for seat, player in audit.players.items():
        lines += [
            f"{player.name}, {seat}, key {fingerprint(player.key)}",
            f"  {honesty_text(audit, seat)}",
        ]
    return [*lines, "", *filter(None, [agreement(audit)]), verdict_line(audit)]
