"""A player in a tournament, and a pairing of two players."""

from dataclasses import dataclass

from p2pfleet_protocol.fairplay.bodies import FORMAT_VERSION, Accept, Offer, RulesFields
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.link.pairing import pairing_tag
from p2pfleet_protocol.session.offers import Terms
from p2pfleet_protocol.tournament.log import Decided


@dataclass(eq=False, slots=True)
class Competitor:
    number: int
    name: str
    key: bytes
    phone: bool = False  # the organiser's program holds this player's key and fleets
    removed: bool = False


@dataclass(eq=False, slots=True)
class Pairing:
    number: int
    id: bytes  # stands in for the pairing secret, and so ties the match's offer to the log
    round: int  # from 1
    play_off: bool
    players: dict[Seat, Competitor]
    terms: Terms
    result: Decided | None = None  # the one that counts
    first_result: Decided | None = None  # the same, unless a ruling has replaced it
    replayed: bool = False

    @property
    def winner(self) -> Competitor | None:
        return self.players[self.result.winner] if self.result and self.result.winner else None

    def seat_of(self, player: Competitor) -> Seat | None:
        return next((seat for seat, one in self.players.items() if one is player), None)

    def admits(self, opening: Offer | Accept) -> bool:
        """Whether a match with this offer or accept belongs to this pairing."""
        player = self.players[Seat.HOST if isinstance(opening, Offer) else Seat.GUEST]
        if (opening.name, opening.key) != (player.name, player.key):
            return False
        return isinstance(opening, Accept) or (
            (opening.version, opening.pairing) == (FORMAT_VERSION, pairing_tag(self.id))
            and (opening.rules, opening.clock)
            == (RulesFields.of(self.terms.rules), self.terms.clock)
            and (opening.first, opening.previous, opening.watchers) == (None, None, False)
        )
