"""An audit as lines of text."""

from p2pfleet.app.charts import chart, lies, shots_at
from p2pfleet.app.findings import agreement, checks, standing, summary
from p2pfleet.app.sentences import date_text, rules_label
from p2pfleet.ui.plain.grids import Drawing, two_grids
from p2pfleet.ui.plain.words import fleet_words, rows_words
from protocol.fairplay.keys import fingerprint
from protocol.fairplay.verdict import Audit
from protocol.game.battle import Seat


def verdict_line(found: Audit) -> str:
    return f"Verdict: {found.verdict}. {summary(found)}"


def heading(found: Audit) -> str:
    referee = found.referee
    match = f"Match {referee.chain.match.hex()[:16]}" if referee.chain.match else "An offer"
    return (
        f"{match}: {referee.name(Seat.HOST)} vs {referee.name(Seat.GUEST)}, "
        f"{rules_label(referee.rules)}, {date_text(referee.offer.time)}"
    )


def fleets_drawn(found: Audit, turns: int | None = None) -> list[str]:
    def drawing(seat: Seat) -> Drawing:
        fleet = found.referee.revealed(seat)
        title = f"{found.referee.name(seat)}'s {'fleet' if fleet else 'waters (not revealed)'}"
        marks = chart(shots_at(found, seat, turns), fleet)
        return Drawing(title, marks, lies(found, seat) if turns is None else ())

    return two_grids(found.referee.rules, *map(drawing, Seat))


def fleet_line(found: Audit, seat: Seat) -> str:
    fleet, name = found.referee.revealed(seat), found.referee.name(seat)
    words = fleet_words(found.referee.rules, fleet) if fleet else "not revealed"
    return f"{name}'s fleet: {words}."


def fleets_spoken(found: Audit, turns: int | None = None) -> list[str]:
    lines = []
    for seat in Seat:
        marks = chart(shots_at(found, seat, turns), found.referee.revealed(seat))
        lines += [fleet_line(found, seat), *rows_words(found.referee.rules, marks)]
    return lines


def audit_lines(found: Audit, *, draws: bool) -> list[str]:
    referee = found.referee
    if not referee.chain.entries:
        return [verdict_line(found)]
    lines = [heading(found), ""]
    if referee.battle:
        lines += [*(fleets_drawn(found) if draws else fleets_spoken(found)), ""]
    lines += ["Checked:", *(f"  {check}" for check in checks(found)), ""]
    for seat, player in referee.chain.players.items():
        lines += [
            f"{player.name}, {seat}, key {fingerprint(player.key)}",
            f"  {standing(found, seat)}",
        ]
    return [*lines, "", *filter(None, [agreement(found)]), verdict_line(found)]
