"""A tournament as its organiser has it: who is here, the matches in play, and the log."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import partial
from math import inf
from typing import Any

from p2pfleet.failure import Failure
from p2pfleet.model.command import Refused
from p2pfleet.model.delays import clock_text, countdown_line, holdup_line, some_names, time_left
from p2pfleet.model.front_end import FrontEnd
from p2pfleet.model.lines import Line, problem
from p2pfleet.model.lobby import Lobby
from p2pfleet.model.phones import Phones
from p2pfleet.net.lan import Network
from p2pfleet.play.events import Hosting, Notice
from p2pfleet.play.organising import Opened, OrganiserEvent, Organising, Presence
from p2pfleet.play.participant import Machine
from p2pfleet.play.watching import Show, Watched
from p2pfleet.records.outputs import save_output
from p2pfleet.records.tournament import TournamentStandings, length_text, numbered, round_name
from p2pfleet.start.phones import PhonePlayers
from p2pfleet.start.plans import Options, TournamentPlan
from p2pfleet.start.tournament import organise
from p2pfleet.store.players import Players
from p2pfleet.store.tournaments import TournamentFolder
from p2pfleet.wording import counted
from p2pfleet_protocol.fairplay.chain import OPENING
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
from p2pfleet_protocol.tournament.relay import Holdup, Moved
from p2pfleet_protocol.tournament.state import Competitor, Pairing, Tournament

_LOG_LINES = 200
_AFTER_THE_END = 15  # seconds that a finished match stays in view, at most until the next round
_STANDS_STILL = problem("This machine hears no player on the network, so time stands still.")


class OrganiserModel:
    """Runs a tournament, and keeps all that its organiser is shown.

    `on_event` gets each event of each match. Every other change goes to the front end.
    After the end, the tournament stays open for rulings for as long as `stays` says so.
    """

    def __init__(self, options: Options, plan: TournamentPlan, front_end: FrontEnd) -> None:
        self.plan = plan
        self.table: TournamentStandings | None = None  # from when the tournament is open
        self.hosting: Hosting | None = None
        self.phones: Phones | None = None
        self.spawn: Callable[[Coroutine[Any, Any, None]], asyncio.Task[Any]] = asyncio.create_task
        self.presence = Presence(frozenset())
        self.log: deque[Line] = deque(maxlen=_LOG_LINES)
        self.on_event: Show = lambda watched, event: None
        self.stays: Callable[[], bool] = lambda: False
        self._options, self._front_end = options, front_end
        self._organising: Organising | None = None
        self._boards: dict[Pairing, Watched] = {}
        self._been_here: set[Competitor] = set()
        self._now: Callable[[], float] = lambda: 0

    async def run(self, machine: Machine, network: Network) -> None:
        """Run the tournament until it is over and `stays` returns false. Raises `Failure`."""
        player = Players(machine.store).playing_as(self._options.player, self._options.name)
        name, key, self._now = self._options.name or player.name, player.identity(), machine.now
        beside = partial(self._serving_phones, machine)
        try:
            await organise(machine, network, self.plan, name, key, self._show, self.stays, beside)
        finally:
            self._organising = None

    @asynccontextmanager
    async def _serving_phones(
        self, machine: Machine, organising: Organising
    ) -> AsyncIterator[None]:
        players = PhonePlayers(machine, self._options.bind, organising)
        if not (self.plan.phones or players.folder.exists):
            yield
            return
        async with self._front_end.services.serve_phones(players, self._options, self._say) as room:
            self.phones = Phones(room, players.tournament)
            attending = self.spawn(room.attend(self._tell_of_phones))
            try:
                yield
            finally:
                attending.cancel()

    def _tell_of_phones(self) -> None:
        if self.table and self.phones and (news := self.phones.news()):
            self._say(*news)
            self._front_end.changed()

    @property
    def tournament(self) -> Tournament:
        assert self.table
        return self.table.tournament

    @property
    def in_lobby(self) -> bool:
        """Whether the tournament is open, and its first round has not begun."""
        return bool(self.table and not self.tournament.rounds)

    @property
    def over(self) -> bool:
        return bool(self.table and self.tournament.champion)

    def in_view(self) -> list[Watched]:
        """Return the matches that are being played, and for a while those that have just ended."""
        lingers_since = inf if self.presence.countdown else self._now() - _AFTER_THE_END
        boards = sorted(self._boards.items(), key=lambda board: board[0].number)
        return [w for pairing, w in boards if not pairing.result or w.moved_at > lingers_since]

    def clocks(self) -> dict[Watched, str]:
        """Return what the clock of each match in play says."""
        holdups = (one for one in self._holdups() if one.pairing in self._boards)
        return {self._boards[one.pairing]: clock_text(one) for one in holdups}

    @property
    def delay_line(self) -> Line:
        """What the whole room is waiting for, if anything."""
        if countdown := self.presence.countdown:
            return countdown_line(countdown, self._now())
        return _STANDS_STILL if self.presence.time_stands_still else holdup_line(self._holdups())

    @property
    def countdown_time(self) -> str:
        countdown = self.presence.countdown
        return time_left(countdown, self._now()) if countdown else ""

    def _holdups(self) -> list[Holdup]:
        return self._organising.organiser.holdups() if self._organising else []

    @property
    def running(self) -> bool:
        return self._organising is not None

    @property
    def absent(self) -> list[Competitor]:
        """The players who are still in the tournament, but are idle or not connected."""
        players = [] if self.over else self.tournament.players
        return [one for one in players if not (one in self.presence.present or one.removed)]

    @property
    def away_line(self) -> Line:
        return Line(f"Away: {some_names(self.absent)}." if self.absent else "", "accent")

    @property
    def start_at(self) -> int | None:
        """The number of players at which it starts by itself, if one was given."""
        return self._organising.organiser.start_at if self._organising else None

    @property
    def may_rule(self) -> bool:
        return bool(self._organising and self.tournament.roster)

    @property
    def lobby_prompt(self) -> str:
        here = f"{counted(len(self.presence.present), 'player is', 'players are')} here."
        return f"{here} It starts once {self.start_at} have come." if self.start_at else here

    @property
    def likely_length(self) -> str:
        """A sentence on how long the tournament would take with those who have entered.

        It is empty for fewer than two.
        """
        founded, players = self.tournament.founded, len(self.tournament.roster)
        rules = self.tournament.terms.rules
        return length_text(rules, founded.clock, players, founded.rounds) if players > 1 else ""

    @property
    def round_lines(self) -> list[str]:
        """The latest round's name, and its pairings or results."""
        assert self.table
        number = len(self.tournament.rounds)
        return [round_name(self.tournament, number), *self.table.round_lines(number)]

    def do(self, action: Callable[[Organiser], list[OrganiserEffect]]) -> None:
        """Carry out a decision of the organiser's. Raises `Refused` if the rules forbid it."""
        if self._organising is None:
            raise Refused("The tournament is not running.")
        try:
            self._organising.do(action)
        except NotAllowed as refusal:
            raise Refused(refusal) from refusal

    def refusal_by(self, check: Callable[[Organiser], None]) -> str:
        """Return the reason that one of the organiser's checks gives, or "" if it passes."""
        try:
            if self._organising:
                check(self._organising.organiser)
        except NotAllowed as refusal:
            return str(refusal)
        return ""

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
                self._tell_of_phones()
            case Presence():
                before, self.presence = self.presence, event
                self._say(*self._presence_lines(before))
                self._been_here |= event.present
            case GuessFailed(total):
                self._say(problem(f"{counted(total, 'try', 'tries')} with a wrong code so far."))
            case Notice(text, warning):
                self._say(problem(text) if warning else Line(text))
            case _:
                self.table = TournamentStandings(self.tournament)
                self._clear_boards(event)
                self._say(*self._fact_lines(event))
        self._front_end.changed()

    def _say(self, *lines: Line) -> None:
        for line in lines:
            if not line.plain_only:
                self.log.append(line)
            self._front_end.say(line)

    def _clear_boards(self, fact: Fact) -> None:
        """Take finished matches out of view at a new round, and at once if decided unplayed."""
        for pairing in list(self._boards):
            result = pairing.result
            if result and (isinstance(fact, Round | Concluded) or not result.basis.proved):
                del self._boards[pairing]

    def _opening_lines(self) -> list[Line]:
        assert self.table
        lines = [f"{self.table.title}, kept in {self.plan.folder}"]
        if self.over:
            return [Line(lines[0], plain_only=True), *self._ending_lines()]
        lines += [self.table.rules_text, *self._how_to_join()]
        if self.tournament.players:
            lines += [f"Taking it up: {self.table.headline}"]
        lines += ["Waiting for players."] if self.in_lobby else self.round_lines[1:]
        return [Line(text, plain_only=True) for text in lines]

    def _how_to_join(self) -> list[str]:
        assert self.hosting
        lobby = Lobby(self.hosting, tournament=True, beside_phones=bool(self.phones))
        return [lobby.code_sentence, *lobby.command_sentences]

    def _presence_lines(self, before: Presence) -> list[Line]:
        now = self.presence
        changed = sorted(now.present ^ before.present, key=lambda player: player.number)
        lines = [
            Line(f"{one.name} is {'back' if one in now.present else 'away'}.")
            for one in changed
            if one in self._been_here and not (one.removed or self.over)
        ]
        if now.countdown and now.countdown != before.countdown:
            lines.append(self.delay_line)
        elif now.time_stands_still and before.present and not before.time_stands_still:
            lines.append(_STANDS_STILL)
        return [replace(line, plain_only=True) for line in lines]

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
                pairing = tournament.pairings[number]
                # After the end the players have gone, and the code may be a new one.
                all_here = self.presence.present >= set(pairing.players.values())
                way_in = [] if all_here else self._how_to_join()
                told = (Line(text, plain_only=True) for text in way_in)
                return [Line(numbered(pairing), "accent"), *told]
            case Concluded():
                return self._ending_lines()
        return []

    def _ending_lines(self) -> list[Line]:
        assert self.table
        page = TournamentFolder(self.plan.folder).page
        champion = Line(self.table.headline, "good", loud=True, plain_only=True)
        try:
            html = self._front_end.services.tournament_page(self.table)
            save_output(page, html.encode(), "`p2pfleet standings` writes it with -o.")
        except Failure as failure:
            return [champion, problem(f"{failure.sentence} The same command tries again.")]
        return [champion, Line(f"The page to share: {page}", "text")]
