"""Rules under which whoever starts cannot fail to win, and the other never fires."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from itertools import islice

from p2pfleet_protocol.game.errors import IllegalRules
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.rules import PER_SHIP, Answers, Rules
from p2pfleet_protocol.game.squares import Square


def check_first_turn(rules: Rules, legal_fleets: Iterator[Fleet]) -> None:
    """Raise `IllegalRules` unless some of these fleets show that the first turn can fail.

    What cannot be sure to sink a few fleets cannot be sure to sink all, so a few usually settle it.
    """
    shots = len(rules.ships) if rules.shots == PER_SHIP else rules.shots
    fleets: list[Fleet] = []
    while more := list(islice(legal_fleets, len(fleets) + 1)):
        fleets += more
        if rules.extra_shot and _run_can_miss(rules, fleets, set()):
            return
        if not rules.extra_shot and len(set().union(*(f.ship_at for f in fleets))) > shots:
            return
    if rules.extra_shot:
        cause = "the ships have so little room that every shot can be a hit, and earn another"
        cure = "Use a larger grid or fewer ships, or drop the extra shot."
    else:
        cause = f"a salvo of {shots} covers every square where a ship can lie"
        cure = "Use a larger grid or fewer shots."
    raise IllegalRules(f"Whoever starts would win at once: {cause}. {cure}")


def _run_can_miss(rules: Rules, fleets: list[Fleet], hit: set[Square]) -> bool:
    """Whether a shooter who has hit these squares, and knows only `fleets`, must come to a guess.

    They fire at every square that all the fleets share, and the answers rule some fleets out.
    """
    certain = set(fleets[0].ship_at).intersection(*(fleet.ship_at for fleet in fleets))
    if len(certain) == rules.fleet_area:
        return False
    if certain == hit:
        return True
    alike: dict[Hashable, list[Fleet]] = defaultdict(list)
    for fleet in fleets:
        alike[_disclosed(rules, fleet, certain)].append(fleet)
    return any(_run_can_miss(rules, group, certain) for group in alike.values())


def _disclosed(rules: Rules, fleet: Fleet, hit: set[Square]) -> Hashable:
    """What the answers tell of a fleet. Ships of one length can swap names, so lengths serve."""
    if rules.answers is Answers.NAMED:
        return frozenset((len(ship), frozenset(hit.intersection(ship))) for ship in fleet.berths)
    return frozenset(ship for ship in fleet.berths if hit.issuperset(ship))
