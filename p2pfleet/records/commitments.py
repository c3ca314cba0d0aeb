"""A match's commitments as sums that a player can follow: fleet + salt gives the hash."""

from collections.abc import Sequence
from dataclasses import dataclass

from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.errors import IllegalFleet
from p2pfleet_protocol.game.fleet import Fleet, check_fleet
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.game.typed import fleet_words

ABOUT_COMMITMENTS = (
    "Before the first shot, each player locks their fleet by sending a commitment.",
    "That is a hash: a fingerprint of the fleet, which no other fleet has.",
    "A secret random number, the salt, is mixed in so that nobody can guess the fleet.",
    "At the end each reveals fleet and salt, and those must give the same hash.",
)

_START = 8  # bytes of a number that are enough for the eye


def first_digits(number: bytes, length: int = _START) -> str:
    """Return the first digits of a hash or a salt, in groups that can be compared and read out."""
    return number[:length].hex(" ", 2)


@dataclass(frozen=True, slots=True)
class Figure:
    """One line of a sum."""

    label: str
    content: str | bytes
    compared: bool = False  # it is one of the two numbers that must be the same

    @property
    def is_number(self) -> bool:
        return isinstance(self.content, bytes)

    @property
    def value(self) -> str:
        return self.content.hex() if isinstance(self.content, bytes) else self.content

    @property
    def start(self) -> str:
        """The first hex digits of a hash, salt or other number. Any other content is whole."""
        return first_digits(self.content) if isinstance(self.content, bytes) else self.content

    @property
    def shortened(self) -> str:
        """The value's first digits with "…" after them, or the whole value if it is no number."""
        return f"{self.start}…" if self.is_number else self.start


@dataclass(frozen=True, slots=True)
class Working:
    """The values that went into one check, and what they show."""

    heading: str
    figures: Sequence[Figure]
    conclusion: str = ""

    @property
    def holds(self) -> bool | None:
        """Whether the compared numbers are the same. None if nothing is compared yet."""
        compared = {figure.content for figure in self.figures if figure.compared}
        return len(compared) == 1 if compared else None


def hash_figures(fleet: str, salt: bytes, result: bytes, locked: bytes | None) -> list[Figure]:
    """Return fleet + salt = hash, above the hash that was locked if there is one to compare."""
    figures = [Figure("Fleet", fleet), Figure("+ salt", salt)]
    if locked is None:
        return [*figures, Figure("= hash", result)]
    return [*figures, Figure("= hash", result, True), Figure("Locked", locked, True)]


def commitments(audit: Audit) -> list[Working]:
    """Return the working for each player who has committed, as far as the record reveals it."""
    return [one for seat in Seat if (one := commitment_of(audit, seat))]


def commitment_of(audit: Audit, seat: Seat) -> Working | None:
    locked, opening = audit.commitment(seat), audit.opening(seat)
    heading = f"{audit.name(seat)}'s commitment"
    if locked is None:
        return None
    if opening is None:
        return Working(heading, [Figure("Locked", locked)], "Its fleet and salt are not revealed.")
    fleet = _revealed_words(audit.rules, opening.fleet)
    return Working(
        heading,
        hash_figures(fleet, opening.salt, opening.hash, locked),
        "The hashes are the same, so this is the fleet that was locked."
        if opening.hash == locked
        else "The hashes differ, so this is not what was locked.",
    )


def _revealed_words(rules: Rules, fleet: Fleet) -> str:
    try:
        check_fleet(rules, fleet)
    except IllegalFleet:
        return "one that the rules do not allow"
    return fleet_words(rules, fleet)
