"""A tournament's organiser in plain mode, who is told each round and types a few words."""

import asyncio
import re

from p2pfleet.failure import Failure
from p2pfleet.model.command import Command, Refused
from p2pfleet.model.navigation import Navigation
from p2pfleet.model.pages.organiser import OrganiserPage
from p2pfleet.records.league_table import Row
from p2pfleet.ui.plain.console import Console, is_leave, words_of
from p2pfleet.ui.plain.reader import command_named, press
from p2pfleet.ui.plain.standings import table_of
from p2pfleet_protocol.game.errors import GameError
from p2pfleet_protocol.game.typed import bare_word, tidy
from p2pfleet_protocol.tournament.state import Pairing

_WORDS = (
    "table: the players and their points, who is away, and this round's matches.",
    "award NAME: they win the match that they are playing, or their last.",
    "void NAME, replay NAME: that match counts for nobody, or is played again.",
    "award 7 NAME, void 7, replay 7: the same for match 7.",
    "remove NAME: they are out for good.",
    "leave: stop. The same command takes the tournament up.",
)


class PlainOrganiser:
    def __init__(self, console: Console, navigation: Navigation, page: OrganiserPage) -> None:
        self._console, self._page = console, page
        self._model, self._rulings = page.model, page.rulings
        self._opened = asyncio.Event()
        self._told: list[Row] = []

    def changed(self) -> None:
        """Tell the table when a round has been decided, and again if a ruling changes it."""
        model = self._model
        if model.table is None:
            return
        if not self._opened.is_set() and not model.over and self._console.interactive:
            start = "Type start when everyone is here, or help." if model.in_lobby else ""
            self._console.say(start or "Type help for what you can do.")
        self._opened.set()
        tournament = model.tournament
        if tournament.rounds and not tournament.under_way() and self._told != model.table.rows():
            self._told = model.table.rows()
            self._say_table()

    async def listen(self) -> None:
        page, model = self._page, self._model
        await self._opened.wait()
        while page.stack.top is page and not model.over:
            try:
                if (line := await self._console.read()) is None:
                    break
                if is_leave(line):
                    page.back().run()
                    return
                await self._obey(line)
            except (Refused, GameError, Failure) as error:
                self._console.say(str(error))
        if page.stack.top is page and model.in_lobby and not model.start_at:
            self._console.say("The input has ended, so nobody can type start. Give --players N.")

    def _say_table(self) -> None:
        assert self._model.table
        self._console.say("", *table_of(self._model.table, draws=self._console.draws), "")

    async def _obey(self, line: str) -> None:
        page, model, console = self._page, self._model, self._console
        word, _, rest = " ".join(tidy(line).split()).partition(" ")
        if command := command_named(page, words_of(line)):
            await press(console, page, command)
            return
        match word := bare_word(word):
            case "" | "table" | "players" | "roster" | "standings":
                self._say_table()
                console.say(*([model.lobby_prompt] if model.in_lobby else model.round_lines))
                if model.away_line:
                    console.tell(model.away_line)
            case "award" | "void" | "replay" | "remove" if rest:
                await press(console, page, self._ruling(word, rest))
            case _:
                offered = (one for one in page.commands() if one.offered)
                console.say(*(f"{one.id}: {one.does}." for one in offered), *_WORDS)

    def _ruling(self, word: str, rest: str) -> Command:
        rulings = self._rulings
        if word == "remove":
            return rulings.removal(rulings.player_named(rest))
        pairing, name = self._match_in(rest)
        if word != "award":
            return rulings.void(pairing) if word == "void" else rulings.replay(pairing)
        if not name:
            raise Refused(f"Say who wins it, as in: award {pairing.number + 1} NAME")
        return rulings.award(pairing, rulings.player_named(name))

    def _match_in(self, text: str) -> tuple[Pairing, str]:
        """Return the match that a text names, and any player's name in it.

        The whole text is tried as a name first, since a name may be a number.
        """
        try:
            player = self._rulings.player_named(text)
        except Refused:
            pattern = r"(?:match )?#?(\d{1,6})\b[:.,]?(?: to)? ?(.*)"
            if numbered := re.fullmatch(pattern, text, re.I):
                return self._rulings.match_numbered(int(numbered[1])), numbered[2]
            raise
        return self._rulings.latest_match_of(player), text
