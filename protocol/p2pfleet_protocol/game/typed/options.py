"""The values of the options that change the rules."""

import re

from p2pfleet_protocol.game.errors import Unreadable
from p2pfleet_protocol.game.presets import name_ships
from p2pfleet_protocol.game.rules import PER_SHIP, Ship, Shots
from p2pfleet_protocol.game.typed.text import quoted, tidy, tidy_name


def parse_grid(text: str) -> tuple[int, int]:
    """Rows and columns from `8x12`. One number is a square grid."""
    # The second and third signs are the Cyrillic and Greek letters that look like an x.
    match = re.fullmatch(r"(\d+)(?:(?:\s*(?:[xхχ×*,]|by)\s*|\s+)(\d+))?", tidy(text).lower())
    if not match:
        raise Unreadable(f"{quoted(text)} is not a grid size: give rows x columns, as in 8x12.")
    return int(match[1]), int(match[2] or match[1])


def parse_ships(text: str) -> tuple[Ship, ...]:
    """Ships from `Carrier:5,Raft:1`, `Carrier (5), Raft (1)`, `5,4,3`, or a mix of them."""
    tidy(text)
    text = re.sub(r"^\s*Ships: (.*\))\.\s*$", r"\1", text)  # the sentence that lists them
    ships: list[Ship | int] = []
    for part in filter(None, map(tidy_name, re.split(r"[,;，；]", text))):
        if re.fullmatch(r"[\d ]+", part):
            ships.extend(map(int, part.split()))
        elif match := re.fullmatch(r"(.*?) ?(?:[:=：] ?(\d+)|\((\d+)\))", part):
            ships.append(Ship(match[1], int(match[2] or match[3])))
        else:
            raise Unreadable(
                f"{quoted(part)} is not a ship: give a length, or a name and length as in Raft:1."
            )
    return name_ships(ships)


def ships_text(ships: tuple[Ship, ...]) -> str:
    """What `parse_ships` reads back as these ships."""
    return ", ".join(f"{ship.name}:{ship.length}" for ship in ships)


def parse_shots(text: str) -> Shots:
    word = tidy(text).lower()
    if word.isdecimal():
        return int(word)
    if re.fullmatch(r"per[-_ ]?ship", word):
        return PER_SHIP
    raise Unreadable(f"{quoted(text)} is not a number of shots: give a number, or {PER_SHIP}.")
