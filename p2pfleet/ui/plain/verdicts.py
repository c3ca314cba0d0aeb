"""An audit as lines of text."""

from p2pfleet.present.charts import chart, lies, shots_at
from p2pfleet.present.findings import agreement, checks, standing, summary
from p2pfleet.present.sentences import date_text, rules_label
from p2pfleet.ui.plain.grids import Drawing, two_grids
from p2pfleet.ui.plain.words import fleet_words, rows_words
from p2pfleet_protocol.fairplay.keys import fingerprint
from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.game.battle import Seat


def verdict_line(audit: Audit) -> str:
    return f"Verdict: {audit.verdict}. {summary(audit)}"


def heading(audit: Audit) -> str:
    match = f"Match {audit.match.hex()[:16]}" if audit.match else "An offer"
    return (
        f"{match}: {audit.name(Seat.HOST)} vs {audit.name(Seat.GUEST)}, "
        f"{rules_label(audit.rules)}, {date_text(audit.offer.time)}"
    )


def fleets_drawn(audit: Audit, turns: int | None = None) -> list[str]:
    def drawing(seat: Seat) -> Drawing:
        fleet = audit.revealed(seat)
        title = f"{audit.name(seat)}'s {'fleet' if fleet else 'waters (not revealed)'}"
        marks = chart(shots_at(audit, seat, turns), fleet)
        return Drawing(title, marks, lies(audit, seat) if turns is None else ())

    return two_grids(audit.rules, *map(drawing, Seat))


def fleet_line(audit: Audit, seat: Seat) -> str:
    fleet, name = audit.revealed(seat), audit.name(seat)
    words = fleet_words(audit.rules, fleet) if fleet else "not revealed"
    return f"{name}'s fleet: {words}."


def fleets_spoken(audit: Audit, turns: int | None = None) -> list[str]:
    lines = []
    for seat in Seat:
        marks = chart(shots_at(audit, seat, turns), audit.revealed(seat))
        lines += [fleet_line(audit, seat), *rows_words(audit.rules, marks)]
    return lines


def audit_lines(audit: Audit, *, draws: bool) -> list[str]:
    if not audit.entries:
        return [verdict_line(audit)]
    lines = [heading(audit), ""]
    if audit.battle:
        lines += [*(fleets_drawn(audit) if draws else fleets_spoken(audit)), ""]
    lines += ["Checked:", *(f"  {check}" for check in checks(audit)), ""]
    for seat, player in audit.players.items():
        lines += [
            f"{player.name}, {seat}, key {fingerprint(player.key)}",
            f"  {standing(audit, seat)}",
        ]
    return [*lines, "", *filter(None, [agreement(audit)]), verdict_line(audit)]
