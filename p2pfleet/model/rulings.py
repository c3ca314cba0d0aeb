"""What an organiser may decide about a match or a player, and how they name one."""

from collections.abc import Callable
from functools import partial

from p2pfleet.model.command import Command, Question, Refused
from p2pfleet.model.organiser import OrganiserModel
from p2pfleet.records.tournament import numbered
from p2pfleet.wording import folded_name
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.typed import quoted
from p2pfleet_protocol.tournament.organiser import Organiser, OrganiserEffect
from p2pfleet_protocol.tournament.state import Competitor, Pairing

Subject = Pairing | Competitor


def subject_text(subject: Subject) -> str:
    return f"Player: {subject.name}" if isinstance(subject, Competitor) else numbered(subject)


def _seat_in(pairing: Pairing, player: Competitor) -> Seat:
    """Return the player's seat in that match, or raise `Refused` if they are not in it."""
    if (seat := pairing.seat_of(player)) is None:
        raise Refused(f"{player.name} is not in match {pairing.number + 1}.")
    return seat


class Rulings:
    """Makes the organiser's rulings as commands that ask first, and finds what they are about.

    A lookup that finds nothing raises `Refused`.
    """

    def __init__(self, model: OrganiserModel) -> None:
        self._model = model

    def subjects(self) -> list[Subject]:
        """Return what can be ruled on: the matches, those in play first, and then the players."""
        if not self._model.may_rule:
            return []
        tournament = self._model.tournament
        pairings = sorted(tournament.pairings, key=lambda one: (bool(one.result), -one.round))
        return [*(pairing for pairing in pairings if not pairing.replayed), *tournament.roster]

    def about(self, subject: Subject) -> list[Command]:
        """Return every ruling that can be made about a match or a player."""
        if isinstance(subject, Competitor):
            return [self.removal(subject)]
        awards = [self.award(subject, player) for player in subject.players.values()]
        return [*awards, self.void(subject), self.replay(subject)]

    def removal(self, player: Competitor) -> Command:
        consequence = "They cannot come back. Their results stand, and a match in hand is lost."
        label = f"Remove {player.name}"
        refusal = self._model.refusal_by(lambda o: o.check_removal(player))
        return self._ruling("remove", label, consequence, lambda o: o.remove(player), refusal)

    def award(self, pairing: Pairing, player: Competitor) -> Command:
        seat = _seat_in(pairing, player)
        label = f"Award match {pairing.number + 1} to {player.name}"
        consequence = "The table marks it as your ruling."
        return self._award(f"award {seat}", label, consequence, pairing, seat)

    def void(self, pairing: Pairing) -> Command:
        label = f"Void match {pairing.number + 1}"
        return self._award("void", label, "Neither player scores.", pairing, None)

    def replay(self, pairing: Pairing) -> Command:
        consequence = "It is void, and they play again as soon as both are free."
        if self._model.over:
            consequence = "It is void, and the tournament opens again. Both have to join again."
        label = f"Replay match {pairing.number + 1}"
        refusal = self._model.refusal_by(lambda o: o.check_replay(pairing))
        return self._ruling("replay", label, consequence, lambda o: o.replay(pairing), refusal)

    def player_named(self, text: str) -> Competitor:
        for player in self._model.tournament.roster:
            if folded_name(text) in (folded_name(player.name), folded_name(f'"{player.name}"')):
                return player
        raise Refused(f"Nobody in the tournament is called {quoted(text)}.")

    def player_in(self, pairing: Pairing, name: str) -> Competitor:
        """Return the player of that name, who must be in that match."""
        return pairing.players[_seat_in(pairing, self.player_named(name))]

    def latest_match_of(self, player: Competitor) -> Pairing:
        """Return the match that the player is in, or else their last."""
        tournament = self._model.tournament
        pairings = [*tournament.under_way(), *reversed(tournament.pairings)]
        if pairing := next((one for one in pairings if one.seat_of(player)), None):
            return pairing
        raise Refused(f"{player.name} has had no match.")

    def match_numbered(self, number: int) -> Pairing:
        """Return the match with that number, counting from 1."""
        if not 1 <= number <= len(pairings := self._model.tournament.pairings):
            raise Refused(f"There is no match {number}.")
        return pairings[number - 1]

    def _award(
        self, id: str, label: str, consequence: str, pairing: Pairing, winner: Seat | None
    ) -> Command:
        refusal = self._model.refusal_by(lambda o: o.check_award(pairing))
        return self._ruling(id, label, consequence, lambda o: o.award(pairing, winner), refusal)

    def _ruling(
        self,
        id: str,
        label: str,
        consequence: str,
        action: Callable[[Organiser], list[OrganiserEffect]],
        refusal: str,
    ) -> Command:
        question = Question(f"{label}?", consequence, id.split()[0].capitalize(), "Change nothing")
        run = partial(self._model.do, action)
        return Command(id, label, run, refusal=refusal, question=question)
