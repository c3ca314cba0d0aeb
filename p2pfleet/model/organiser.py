"""The organiser of a tournament: the projector that shows it, and what they may do."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from p2pfleet.failure import Failure
from p2pfleet.model.lines import Line, problem
from p2pfleet.model.lobby import Lobby
from p2pfleet.model.projector import Projector
from p2pfleet.net.lan import Network
from p2pfleet.play.events import Hosting, Notice
from p2pfleet.play.organising import Opened, OrganiserEvent, Organising, Presence
from p2pfleet.play.participant import Machine
from p2pfleet.play.watching import Watched
from p2pfleet.records.tournament import TournamentStandings, numbered, round_name
from p2pfleet.start.plans import Options, TournamentPlan
from p2pfleet.start.tournament import organise
from p2pfleet.store.players import Players
from p2pfleet.store.tournaments import TournamentFolder
from p2pfleet.wording import counted, folded_name, listed
from p2pfleet_protocol.fairplay.chain import OPENING
from p2pfleet_protocol.game.typed import quoted
from p2pfleet_protocol.link.endpoint import GuessFailed
from p2pfleet_protocol.session.effects import Began
from p2pfleet_protocol.tournament.log import (
    Concluded,
    Decided,
    Entered,
    Fact,
    Removed,
    Replayed,
    Round,
)
from p2pfleet_protocol.tournament.organiser import NotAllowed, Organiser, OrganiserEffect
from p2pfleet_protocol.tournament.relay import Moved
from p2pfleet_protocol.tournament.state import Competitor, Pairing, Tournament

_LOG_LINES = 200
_AFTER_THE_END = 15  # seconds that a finished match stays in view, at most until the next round


@dataclass(frozen=True, slots=True)
class Ruling:
    """Something that the organiser may decide. `carry_out` raises `NotAllowed`."""

    label: str
    consequence: str
    carry_out: Callable[[], None]

    @property
    def question(self) -> tuple[str, str]:
        return f"{self.label}?", self.consequence


class OrganiserModel(Projector):
    """Its matches are those that the organiser carries, and its `table` is the tournament's.

    `on_change` is called after every change but a move, and `on_line` gets each new line.
    `publish` writes the page that is shared at the end.
    """

    def __init__(
        self,
        options: Options,
        plan: TournamentPlan,
        publish: Callable[[TournamentStandings, Path], None],
    ) -> None:
        super().__init__(options.home)
        self.plan = plan
        self.table: TournamentStandings | None = None  # from when the tournament is open
        self.hosting: Hosting | None = None
        self.present: frozenset[Competitor] = frozenset()
        self.log: deque[Line] = deque(maxlen=_LOG_LINES)
        self.on_line: Callable[[Line], None] = lambda line: None
        self._options, self._publish = options, publish
        self._organising: Organising | None = None
        self._boards: dict[Pairing, Watched] = {}
        self._been_here: set[Competitor] = set()
        self._now: Callable[[], float] = lambda: 0

    async def run(self, machine: Machine, network: Network) -> None:
        """Until there is a champion. Raises `Failure`."""
        player, self._now = Players(machine.store).named(self._options.player), machine.now
        name = self._options.name or player.name
        try:
            await organise(machine, network, self.plan, name, player.identity(), self._show)
        finally:
            self._organising = None

    # What there is to draw

    @property
    def tournament(self) -> Tournament:
        assert self.table
        return self.table.tournament

    @property
    def in_lobby(self) -> bool:
        return bool(self.table and not self.tournament.rounds)

    @property
    def over(self) -> bool:
        return bool(self.table and self.tournament.champion)

    def in_view(self, now: float) -> list[Watched]:
        boards = sorted(self._boards.items(), key=lambda board: board[0].number)
        return [
            w for pairing, w in boards if not pairing.result or now - w.moved_at < _AFTER_THE_END
        ]

    @property
    def lobby(self) -> Lobby | None:
        """Until the first round."""
        return Lobby(self.hosting, tournament=True) if self.hosting and self.in_lobby else None

    @property
    def code_badge(self) -> Line:
        """For those who come late, or come back."""
        code = self.hosting and not self.over and self.hosting.code
        return Line(f"code {code}" if code else "", "accent")

    @property
    def away(self) -> Line:
        names = [player.name for player in self.tournament.players if self.is_away(player)]
        return Line(f"Away: {listed(names)}." if names else "", "accent")

    def is_away(self, player: Competitor) -> bool:
        return not (player in self.present or player.removed or self.over)

    @property
    def start_at(self) -> int | None:
        return self._organising.organiser.start_at if self._organising else None

    @property
    def may_rule(self) -> bool:
        return bool(self._organising and self.tournament.roster and not self.over)

    @property
    def lobby_prompt(self) -> str:
        here = f"{counted(len(self.present), 'player is', 'players are')} here."
        return f"{here} It starts when there are {self.start_at}." if self.start_at else here

    @property
    def round_lines(self) -> list[str]:
        """The latest round's name, and its pairings or results."""
        assert self.table
        number = len(self.tournament.rounds)
        return [round_name(self.tournament, number), *self.table.round_lines(number)]

    def leaving_question(self) -> tuple[str, str] | None:
        kept = f"It waits in {self.plan.folder}, and nobody loses time. Open that folder to go on."
        return ("Stop the tournament?", kept) if self._organising and not self.over else None

    # What the organiser does

    def start(self) -> None:
        """Raises `NotAllowed`."""
        self._do(Organiser.start)

    def subjects(self) -> dict[str, Pairing | Competitor]:
        """What can be ruled on, by label: the matches, the latest round first, then the players."""
        if not self.may_rule:
            return {}
        pairings = sorted(self.tournament.pairings, key=lambda one: (bool(one.result), -one.round))
        matches = {numbered(pairing): pairing for pairing in pairings if not pairing.replayed}
        return {**matches, **{f"Player: {one.name}": one for one in self.tournament.roster}}

    def rulings(self, subject: Pairing | Competitor) -> list[Ruling]:
        if isinstance(subject, Competitor):
            return [self.removal(subject)]
        awards = [self.award(subject, player) for player in subject.players.values()]
        return [*awards, self.void(subject), self.replay(subject)]

    def removal(self, player: Competitor) -> Ruling:
        consequence = "They cannot come back. Their results stand, and a match in hand is lost."
        return self._ruling(f"Remove {player.name}", consequence, lambda o: o.remove(player))

    def award(self, pairing: Pairing, player: Competitor) -> Ruling:
        """Raises `NotAllowed` if that player is not in the pairing."""
        if (seat := pairing.seat_of(player)) is None:
            raise NotAllowed(f"{player.name} is not in match {pairing.number + 1}.")
        label = f"Award match {pairing.number + 1} to {player.name}"
        return self._ruling(
            label, "The table marks it as your ruling.", lambda o: o.award(pairing, seat)
        )

    def void(self, pairing: Pairing) -> Ruling:
        label = f"Void match {pairing.number + 1}"
        return self._ruling(label, "Neither player scores.", lambda o: o.award(pairing, None))

    def replay(self, pairing: Pairing) -> Ruling:
        consequence = "It is void, and they play again as soon as both are free."
        label = f"Replay match {pairing.number + 1}"
        return self._ruling(label, consequence, lambda o: o.replay(pairing))

    def player_named(self, text: str) -> Competitor:
        """Raises `NotAllowed` if nobody in the tournament is called that."""
        for player in self.tournament.roster:
            if folded_name(text) in (folded_name(player.name), folded_name(f'"{player.name}"')):
                return player
        raise NotAllowed(f"Nobody in the tournament is called {quoted(text)}.")

    def latest_of(self, player: Competitor) -> Pairing:
        """The match that they are playing, or else their last. Raises `NotAllowed`."""
        pairings = [*self.tournament.under_way(), *reversed(self.tournament.pairings)]
        if pairing := next((one for one in pairings if one.seat_of(player)), None):
            return pairing
        raise NotAllowed(f"{player.name} has had no match.")

    def match_numbered(self, number: int) -> Pairing:
        """From 1. Raises `NotAllowed`."""
        if not 1 <= number <= len(pairings := self.tournament.pairings):
            raise NotAllowed(f"There is no match {number}.")
        return pairings[number - 1]

    def _ruling(
        self, label: str, consequence: str, action: Callable[[Organiser], list[OrganiserEffect]]
    ) -> Ruling:
        return Ruling(label, consequence, partial(self._do, action))

    def _do(self, action: Callable[[Organiser], list[OrganiserEffect]]) -> None:
        if self._organising is None:
            raise NotAllowed("The tournament is not running.")
        self._organising.do(action)

    # The driver's view

    def _show(self, event: OrganiserEvent) -> None:
        match event:
            case Moved(pairing, audit, events):
                board = self._boards.setdefault(pairing, Watched(audit))
                board.audit, board.moved_at = audit, self._now()
                if not events and len(audit.entries) == OPENING:
                    self.on_event(board, Began(resumed=False))
                for one in events:
                    self.on_event(board, one)
                return
            case Opened(tournament, organising, hosting):
                self._organising, self.hosting = organising, hosting
                self.table = TournamentStandings(tournament)
                self._say(*self._opening_lines())
            case Presence(present):
                self._say(*self._presence_lines(present))
                self.present = present
                self._been_here |= present
            case GuessFailed(total):
                self._say(problem(f"{counted(total, 'try', 'tries')} with a wrong code so far."))
            case Notice(text, warning):
                self._say(problem(text) if warning else Line(text))
            case _:
                self.table = TournamentStandings(self.tournament)
                self._clear_boards(event)
                self._say(*self._fact_lines(event))
        self.on_change()

    def _say(self, *lines: Line) -> None:
        for line in lines:
            if not line.plain_only:
                self.log.append(line)
            self.on_line(line)

    def _clear_boards(self, fact: Fact) -> None:
        """A match that was decided off the board has no last position worth a look."""
        for pairing in list(self._boards):
            result = pairing.result
            if result and (isinstance(fact, Round | Concluded) or not result.basis.proved):
                del self._boards[pairing]

    def _opening_lines(self) -> list[Line]:
        assert self.table
        hosting, lines = self.hosting, [f"{self.table.title}, kept in {self.plan.folder}"]
        if self.over:
            return [Line(lines[0], plain_only=True), *self._ending_lines()]
        assert hosting
        lobby = Lobby(hosting, tournament=True)
        lines += [self.table.rules_text, lobby.code_sentence, *lobby.command_sentences]
        if self.tournament.players:
            lines += [f"Taking it up: {self.table.headline}"]
        lines += ["Waiting for players."] if self.in_lobby else self.round_lines[1:]
        return [Line(text, plain_only=True) for text in lines]

    def _presence_lines(self, present: frozenset[Competitor]) -> list[Line]:
        changed = sorted(present ^ self.present, key=lambda player: player.number)
        return [
            Line(f"{one.name} is {'back' if one in present else 'away'}.", plain_only=True)
            for one in changed
            if one in self._been_here and not (one.removed or self.over)
        ]

    def _fact_lines(self, fact: Fact) -> list[Line]:
        tournament = self.tournament
        match fact:
            case Entered(name):
                return [Line(f"{name} has joined.", "text")]
            case Removed(player):
                return [Line(f"{tournament.players[player].name} is removed.", "accent")]
            case Round():
                return [Line(text, plain_only=True) for text in self.round_lines]
            case Decided(number) if not tournament.pairings[number].replayed:
                return [Line(numbered(tournament.pairings[number]), "text")]
            case Replayed(number):
                return [Line(numbered(tournament.pairings[number]), "accent")]
            case Concluded():
                return self._ending_lines()
        return []

    def _ending_lines(self) -> list[Line]:
        assert self.table
        page = TournamentFolder(self.plan.folder).page
        champion = Line(self.table.headline, "good", loud=True, plain_only=True)
        try:
            self._publish(self.table, page)
        except Failure as failure:
            return [champion, problem(f"{failure.sentence} The same command tries again.")]
        return [champion, Line(f"The page to share: {page}", "text")]
