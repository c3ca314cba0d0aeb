"""The named rule sets, and the names given to ships that come with a length alone."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

from p2pfleet_protocol.game.rules import PER_SHIP, Answers, Rules, Ship

_NAMES_BY_LENGTH = {
    1: ("Gunboat", "Cutter", "Launch", "Skiff"),
    2: ("Destroyer", "Frigate", "Corvette"),
    3: ("Cruiser", "Submarine"),
    4: ("Battleship",),
    5: ("Carrier",),
}
_LONGER = ("Flagship", "Dreadnought")


def name_ships(ships: Sequence[Ship | int]) -> tuple[Ship, ...]:
    """Give each bare length a name that no other ship has."""
    taken = {ship.name.casefold() for ship in ships if isinstance(ship, Ship)}
    named = []
    for ship in ships:
        if isinstance(ship, int):
            name = next(name for name in _names_for(ship) if name.casefold() not in taken)
            taken.add(name.casefold())
            ship = Ship(name, ship)
        named.append(ship)
    return tuple(named)


def _names_for(length: int) -> Iterator[str]:
    names = _NAMES_BY_LENGTH.get(length, _LONGER)
    yield from names
    yield from (f"{names[0]} {number}" for number in count(2))


CLASSIC = Rules(
    rows=10,
    columns=10,
    ships=name_ships([5, 4, 3, 3, 2]),
    touching=True,
    shots=1,
    extra_shot=False,
    answers=Answers.NAMED,
)

PRESETS = {
    "classic": CLASSIC,
    "quick": replace(CLASSIC, rows=6, columns=6, ships=name_ships([4, 3, 2])),
    "salvo": replace(CLASSIC, shots=PER_SHIP),
    "salvo-fixed": replace(CLASSIC, shots=5),
    "salvo-advanced": replace(CLASSIC, shots=5, answers=Answers.COUNT),
    "russian": replace(
        CLASSIC,
        ships=name_ships([4, 3, 3, 2, 2, 2, 1, 1, 1, 1]),
        touching=False,
        extra_shot=True,
        answers=Answers.PLAIN,
    ),
}


def rules_name(rules: Rules) -> str:
    """The preset that these rules equal, or `custom`."""
    return next((name for name, preset in PRESETS.items() if preset == rules), "custom")
