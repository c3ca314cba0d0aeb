"""A tournament in lines: its table, and its organiser, who types a few words."""

import asyncio
import re
from contextlib import suppress

from p2pfleet.failure import Failure
from p2pfleet.model.organiser import OrganiserModel, Ruling
from p2pfleet.records.league_table import Row
from p2pfleet.records.tournament import TournamentStandings
from p2pfleet.start.plans import Options
from p2pfleet.system.signals import on_signals
from p2pfleet.ui.plain.console import Console, is_leave
from p2pfleet.ui.plain.standings import note_lines
from p2pfleet.ui.tables import table_lines
from p2pfleet_protocol.game.errors import GameError
from p2pfleet_protocol.game.typed import bare_word, tidy
from p2pfleet_protocol.tournament.organiser import NotAllowed
from p2pfleet_protocol.tournament.state import Pairing

_HELP = (
    "start: begin with those who are here.",
    "table: the players and their points, who is away, and this round's matches.",
    "award NAME: they win the match that they are playing, or their last.",
    "void NAME, replay NAME: that match counts for nobody, or is played again.",
    "award 7 NAME, void 7, replay 7: the same for match 7.",
    "remove NAME: they are out for good.",
    "leave: stop. The same command takes the tournament up.",
)


def table_of(standings: TournamentStandings, *, draws: bool) -> list[str]:
    if not draws:
        return [*standings.spoken(), *standings.tie_breaks]
    return [*table_lines(standings.rows()), *filter(None, [standings.key]), *standings.tie_breaks]


def tournament_lines(standings: TournamentStandings, *, draws: bool) -> list[str]:
    """All that there is to say of it."""
    return [
        f"{standings.title}. {standings.headline}",
        standings.rules_text,
        standings.signed_by,
        "",
        *table_of(standings, draws=draws),
        *note_lines(standings.notes()),
    ]


class PlainOrganiser:
    def __init__(self, console: Console, model: OrganiserModel) -> None:
        self._console, self._model = console, model
        self._opened = asyncio.Event()
        self._told: list[Row] = []
        model.on_line, model.on_change = console.tell, self._changed

    async def run(self, options: Options) -> None:
        """Until there is a champion, a failure, or the organiser stops."""
        running = asyncio.create_task(self._model.run_here(options))
        reading = asyncio.create_task(self._read(running))
        try:
            with on_signals(running.cancel), suppress(asyncio.CancelledError):
                await running
        finally:
            reading.cancel()

    def _changed(self) -> None:
        """The table is told when a round has been decided, and again if a ruling changes it."""
        model, tournament = self._model, self._model.tournament
        if not self._opened.is_set() and not model.over and self._console.interactive:
            start = "Type start when everyone is here, or help." if model.in_lobby else ""
            self._console.say(start or "Type help for what you can do.")
        self._opened.set()
        assert model.table
        if tournament.rounds and not tournament.under_way() and self._told != model.table.rows():
            self._told = model.table.rows()
            self._say_table()

    def _say_table(self) -> None:
        assert self._model.table
        self._console.say("", *table_of(self._model.table, draws=self._console.draws), "")

    async def _read(self, running: asyncio.Task[None]) -> None:
        await self._opened.wait()
        while not self._model.over:
            try:
                if (line := await self._console.read()) is None:
                    break
                word, _, rest = " ".join(tidy(line).split()).partition(" ")
                if is_leave(word):
                    running.cancel()
                    return
                await self._run_command(bare_word(word), rest)
            except (NotAllowed, GameError, Failure) as error:
                self._console.say(str(error))
        if self._model.in_lobby and not self._model.start_at:
            self._console.say("The input has ended, so nobody can type start. Give --players N.")

    async def _run_command(self, word: str, rest: str) -> None:
        model, say = self._model, self._console.say
        match word:
            case "start":
                model.start()
            case "" | "table" | "players" | "roster" | "standings":
                self._say_table()
                say(*([model.lobby_prompt] if model.in_lobby else model.round_lines))
                if model.away:
                    self._console.tell(model.away)
            case "award" | "void" | "replay" | "remove" if rest:
                ruling = self._ruling(word, rest)
                if await self._console.confirm(ruling.question):
                    ruling.carry_out()
            case _:
                say(*_HELP)

    def _ruling(self, word: str, rest: str) -> Ruling:
        model = self._model
        if word == "remove":
            return model.removal(model.player_named(rest))
        pairing, name = self._match_in(rest)
        if word != "award":
            return model.void(pairing) if word == "void" else model.replay(pairing)
        if not name:
            raise NotAllowed(f"Say who wins it, as in: award {pairing.number + 1} NAME")
        return model.award(pairing, model.player_named(name))

    def _match_in(self, text: str) -> tuple[Pairing, str]:
        """The match that is meant, and any name. A name is tried first: it may be a number."""
        try:
            player = self._model.player_named(text)
        except NotAllowed:
            pattern = r"(?:match )?#?(\d{1,6})\b[:.,]?(?: to)? ?(.*)"
            if numbered := re.fullmatch(pattern, text, re.I):
                return self._model.match_numbered(int(numbered[1])), numbered[2]
            raise
        return self._model.latest_of(player), text
