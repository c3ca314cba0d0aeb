"""What a player has noted about a match, which no record can hold. It is kept beside the record."""

from contextlib import suppress
from pathlib import Path

import msgspec

from p2pfleet.failure import Failure
from p2pfleet.store.disk import Disk
from p2pfleet.store.settings import Port
from p2pfleet.store.small_files import read_small
from p2pfleet_protocol.game.battle import Seat


class PhoneNote(msgspec.Struct, frozen=True):
    """How the friend's phone finds its seat again, when the match is resumed."""

    address: tuple[str, Port]
    holder: str  # the hash of the page's key
    fleet_withheld: bool


class OrganisersWord(msgspec.Struct, frozen=True):
    """How a tournament's organiser decided a match, where its record does not."""

    winner: Seat | None  # None if both lost, or if it is void
    void: bool = False


class Notes(msgspec.Struct, frozen=True, omit_defaults=True):
    pencil: dict[str, str] = {}  # guesses, by the square's name
    friends_pencil: dict[str, str] = {}  # the guest's, when two share the keyboard
    saw_leave: bool = False  # the player stopped waiting for an opponent who was overdue
    hinted: frozenset[Seat] = frozenset()  # who gets hints, when two share the keyboard
    phone: PhoneNote | None = None
    organisers_word: OrganisersWord | None = None


def notes_file(record: Path) -> Path:
    return record.with_suffix(".notes")


def load_notes(record: Path) -> Notes:
    """Read the notes on a match. A missing, damaged or oversized file means that there are none."""
    try:
        return msgspec.json.decode(read_small(notes_file(record)), type=Notes)
    except (OSError, ValueError, RecursionError, msgspec.MsgspecError):
        return Notes()


def save_notes(record: Path, notes: Notes) -> None:
    with suppress(Failure):  # the next entry reports a full disk
        if notes == Notes():
            Disk().remove(notes_file(record))
        else:
            Disk().write(notes_file(record), msgspec.json.encode(notes))
