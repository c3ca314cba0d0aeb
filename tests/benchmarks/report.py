"""Reports: of a classic match, and of the largest, in which every square is shot singly."""

from dataclasses import replace
from random import Random

from p2pfleet_protocol.game.presets import CLASSIC, name_ships
from p2pfleet_protocol.game.rules import Answers
from tests.benchmarks.figures import best_time, figure
from tests.support.duel import GUEST, HOST, Duel
from tests.support.programs import run

LARGEST = replace(CLASSIC, rows=26, columns=26, ships=name_ships([5, 4, 3, 3, 2] * 4))


def longest(rules):
    """Shots in random order, but each fleet keeps one square until the last."""
    duel, orders = Duel(rules, first=HOST), {}
    for seat in (HOST, GUEST):
        last = duel.fleets[seat.other].berths[0][0]
        shuffled = Random(seat.value).sample(rules.squares(), rules.area)
        orders[seat] = iter(sorted(shuffled, key=last.__eq__))
    duel.aim = lambda known, allowance: (next(orders[duel.referee.owed]),)
    return duel.play()


def figures(folder):
    record, page = folder / "match.fleet", folder / "match.html"

    def report():
        assert run("report", record, "-o", page).code == 0

    def matches():
        yield "a classic match", Duel(CLASSIC, 1).play()
        for answers in Answers:  # the less they tell, the more the review must work out
            largest = longest(replace(LARGEST, answers=answers))
            yield f"the largest match, {answers} answers", largest

    for what, duel in matches():
        record.write_bytes(duel.record)
        page.unlink(missing_ok=True)  # now the only copy of the last record, so `-o` would refuse
        seconds = best_time(report, 1)
        detail = f"{len(duel.referee.battle.turns):,} turns, {page.stat().st_size / 1e6:.1f} MB"
        yield figure(f"Report of {what}", seconds, "s", detail=detail)
