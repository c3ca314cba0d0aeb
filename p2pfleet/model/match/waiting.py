"""A player in a tournament, between matches: the table, what has happened, and who is next."""

from collections.abc import Sequence
from dataclasses import replace

from p2pfleet.model.delays import countdown_line
from p2pfleet.model.lines import Line, Tone, problem
from p2pfleet.play.events import BetweenMatches, Contact
from p2pfleet.records.tournament import (
    TournamentStandings,
    discrepancy_text,
    pairing_text,
    round_name,
)
from p2pfleet.wording import counted
from p2pfleet_protocol.tournament.countdown import Countdown
from p2pfleet_protocol.tournament.evidence import ResultDiffers
from p2pfleet_protocol.tournament.log import Decided, Entered, Fact, Replayed, Round
from p2pfleet_protocol.tournament.schedule import next_step
from p2pfleet_protocol.tournament.state import Pairing, Tournament

_RECENT = 2  # lines

_foreseen: dict[bytes, Sequence[tuple[int, int]]] = {}  # for the latest log only, by its head


def _next_pairs(tournament: Tournament) -> Sequence[tuple[int, int]]:
    """Return the next round's pairs if everyone is present. A room's phones share one answer."""
    if tournament.head not in _foreseen:
        step = next_step(tournament, tournament.roster)
        _foreseen.clear()
        _foreseen[tournament.head] = step.pairs if isinstance(step, Round) else ()
    return _foreseen[tournament.head]


class Wait:
    """How the tournament stands for one waiting player. Each `BetweenMatches` makes a new one.

    `before` is the previous one since their last match, and `first` says that they have had none.
    """

    def __init__(self, event: BetweenMatches, before: "Wait | None", *, first: bool) -> None:
        self.standings = TournamentStandings(event.tournament)
        self.player, self._tournament = event.player, event.tournament
        self._facts = event.news
        self.idle = event.idle and not event.tournament.champion
        self.countdown: Countdown | None = event.countdown
        self.connected = event.status.contact is Contact.CONNECTED
        self._playing = event.tournament.under_way()
        self.pairing = next((one for one in self._playing if one.seat_of(self.player)), None)
        self.over = event.tournament.champion is not None
        self.status_line = self._status_line()
        self._disputed = {
            one.pairing for one in event.discrepancies if isinstance(one, ResultDiffers)
        }
        self.warnings: list[Line] = [problem(discrepancy_text(one)) for one in event.discrepancies]
        unsaid = self.warnings[len(before.warnings) if before else 0 :]
        if self.countdown and not (before and before.countdown is self.countdown):
            unsaid.append(countdown_line(self.countdown, self.countdown.at))
        self.news = [
            *(self._welcome() if first and not before else []),
            *filter(None, map(self._told, event.news)),
            *(replace(line, plain_only=True) for line in unsaid),
        ]
        kept = before.recent if before else []
        logged = [*kept, *(line for line in self.news if not line.plain_only)]
        self.recent: list[Line] = logged[-_RECENT:]
        if not before or before.status_line != self.status_line:
            self.news.append(self.status_line)

    @property
    def title(self) -> str:
        """The round and the tournament's name, in that order since a phone cuts off the end."""
        return f"{self.standings.stage} · {self.standings.title}"

    @property
    def own_place(self) -> str:
        """The sentence that gives the player's place and points. It is empty before round 1."""
        rows = self.standings.table
        row = next((row for row in rows if row.player is self.player), None)
        if not (row and self._tournament.rounds):
            return ""
        return f"You are in place {row.place} of {len(rows)}, with {counted(row.points, 'point')}."

    @property
    def between_rounds(self) -> bool:
        """Whether a round has ended, and the next will start without this player's help."""
        running = self.connected and bool(self._tournament.rounds)
        return running and not (self._playing or self.over or self.idle or self.countdown)

    @property
    def still_playing(self) -> list[str]:
        return list(map(pairing_text, self._playing))

    @property
    def round_ended(self) -> bool:
        """Whether a round has just ended, so that the table is worth telling again."""
        kinds = {type(fact) for fact in self._facts}
        return self.over or (Decided in kinds and (Round in kinds or not self._playing))

    def _welcome(self) -> list[Line]:
        standings = self.standings
        return [
            Line(f"You are in {standings.title}, as {self.player.name}.", "text"),
            Line(standings.rules_text, plain_only=True),
        ]

    def _told(self, fact: Fact) -> Line | None:
        tournament = self._tournament
        match fact:
            case Entered(name) if not tournament.rounds:
                return Line(f"{name} has joined.", plain_only=True)
            case Decided(number) | Replayed(number):
                if (pairing := tournament.pairings[number]).seat_of(self.player):
                    # A replay follows a void at once, and says all that the void would.
                    said_next = isinstance(fact, Decided) and pairing.replayed
                    return None if said_next else self._own_result(pairing)
        return None

    def _own_result(self, pairing: Pairing) -> Line:
        if pairing in self._disputed:
            return Line(f"The organiser says: {pairing_text(pairing)}.", "text")
        tone: Tone = "good" if pairing.winner is self.player else "text"
        if pairing.play_off:
            return Line(f"Your match in the play-off: {pairing_text(pairing)}.", tone)
        return Line(f"Your match in round {pairing.round}: {pairing_text(pairing)}.", tone)

    def _status_line(self) -> Line:
        """Say what the player is waiting for."""
        tournament, organiser = self._tournament, self._tournament.founded.name
        if champion := tournament.champion:
            who = "You are" if champion is self.player else f"{champion.name} is"
            return Line(f"{who} the champion.", "good", loud=True, plain_only=True)
        if not self.connected:
            text = f"Hearing nothing from {organiser}, the organiser. Your place is safe."
        elif self.idle:
            text = "You missed three turns, and sit out until you say that you are back."
            return Line(text, "accent", keys=" Press B.", plain_only=True)
        elif pairing := self.pairing:
            (other,) = (one for one in pairing.players.values() if one is not self.player)
            text = f"{round_name(tournament, pairing.round)}: you play {other.name}."
        elif not tournament.rounds:
            text = f"Waiting for {organiser}'s tournament to start."
        elif self.countdown:
            text = "The round is over."
        elif not self._playing:
            text = f"The round is over.{self._next_opponent()}"
        elif tournament.rounds[-1].bye == self.player.number:
            text = "You have a bye this round. Waiting for the others."
        elif not any(self.player.number in pair for pair in tournament.rounds[-1].pairs):
            text = "You have no match this round. Waiting for the others."
        else:
            text = "Waiting for the others to finish this round."
        return Line(text, "accent", plain_only=True)

    def _next_opponent(self) -> str:
        """Say whom the player will meet next if everyone is present, or return nothing."""
        tournament, own = self._tournament, self.player.number
        for pair in _next_pairs(tournament):
            if own in pair:
                other = tournament.players[next(number for number in pair if number != own)]
                return f" If everyone is here, you play {other.name} next."
        return ""
