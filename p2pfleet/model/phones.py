"""A tournament's phones as the organiser sees them: their code, and whom to call."""

from collections.abc import Callable, Sequence
from typing import Protocol

from p2pfleet.model.blocks import Block, QrCode, paragraphs
from p2pfleet.model.delays import some_names
from p2pfleet.model.lines import Line, problem
from p2pfleet.wording import listed
from p2pfleet_protocol.tournament.state import Competitor, Tournament

_SCAN = "To play on a phone, join this Wi-Fi and scan the QR code."
_NO_NETWORK = "This machine is on no network that a phone could reach. Join the room's Wi-Fi."
_MOVED = "This machine has a new address. If your page has stopped, scan the new QR code."


class Phone(Protocol):
    """One seat. Nothing here tells of its fleet."""

    @property
    def player(self) -> Competitor | None: ...

    @property
    def asleep(self) -> bool:
        """Whether this phone's player is in the tournament, but its page is hidden or gone."""

    @property
    def stranded(self) -> bool:
        """Whether its page is at an address that this machine no longer has."""

    @property
    def invitation(self) -> str | None:
        """The address that takes this seat, from `new_code` until a page has opened it."""

    def new_code(self) -> None: ...


class PhoneRoom(Protocol):
    @property
    def invitation(self) -> str | None:
        """The address at which any phone enters, or None while there is no network."""

    @property
    def phones(self) -> Sequence[Phone]: ...

    async def attend(self, changed: Callable[[], None]) -> None:
        """Look after the phones until cancelled, and call `changed` when one may have changed."""


class Phones:
    """Puts a room of phones into words for the projector."""

    def __init__(self, room: PhoneRoom, tournament: Tournament) -> None:
        self.room, self._tournament = room, tournament
        self._told_invitation: str | None = ""
        self._told_called: list[Competitor] = []

    @property
    def seats(self) -> dict[Competitor, Phone]:
        """The phone of each player who has one, in the order in which they entered."""
        by_player = {phone.player: phone for phone in self.room.phones}
        return {one: by_player[one] for one in self._tournament.roster if one in by_player}

    @property
    def called(self) -> list[Competitor]:
        """The players whose phones sleep while they have a match, or while a round is due."""
        tournament = self._tournament
        if tournament.champion or not tournament.rounds:
            return []
        playing = {one for pairing in tournament.under_way() for one in pairing.players.values()}
        asleep = (player for player, phone in self.seats.items() if phone.asleep)
        return [player for player in asleep if player in playing or not playing]

    @property
    def call(self) -> str:
        return _wake_up(some_names(called)) if (called := self.called) else ""

    @property
    def moved(self) -> bool:
        """Whether some phones have to scan the code again."""
        return not self._tournament.champion and any(one.stranded for one in self.seats.values())

    def blocks(self) -> list[Block]:
        """Return the QR code that any phone may scan, under a sentence on how to use it."""
        return [paragraphs("", [self._advice()]), QrCode(self.room.invitation or "")]

    def news(self) -> list[Line]:
        """Return what has changed since the last call, as lines for plain mode."""
        lines, invitation, called = [], self.room.invitation, self.called
        if invitation != self._told_invitation:
            lines += [self._advice().text, *([QrCode(invitation).caption] if invitation else [])]
        if newly := [one.name for one in called if one not in self._told_called]:
            lines.append(_wake_up(listed(newly)))
        self._told_invitation, self._told_called = invitation, called
        return [Line(text, plain_only=True) for text in lines]

    def _advice(self) -> Line:
        if not self.room.invitation:
            return problem(_NO_NETWORK)
        return Line(_MOVED, "accent", loud=True) if self.moved else Line(_SCAN, "text")


def _wake_up(names: str) -> str:
    return f"{names}: look at your phone!"
