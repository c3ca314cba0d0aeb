"""A tournament's organiser in plain mode, who is told each round and types a few words."""

import asyncio
import re
from contextlib import suppress
from dataclasses import replace

from p2pfleet.failure import Failure
from p2pfleet.model.command import Command, Refused
from p2pfleet.model.lines import Line
from p2pfleet.model.navigation import Navigation
from p2pfleet.model.pages.organiser import OrganiserPage
from p2pfleet.records.league_table import Row
from p2pfleet.ui.plain.console import Console, is_leave, words_of
from p2pfleet.ui.plain.qr import draw_qr
from p2pfleet.ui.plain.reader import command_named, press
from p2pfleet.ui.plain.standings import table_of
from p2pfleet_protocol.game.errors import GameError
from p2pfleet_protocol.game.typed import bare_word, tidy
from p2pfleet_protocol.tournament.state import Competitor, Pairing

_SCRIPT_WAIT = 1.0  # seconds
_WORDS = (
    "table: the players and their points, this round's matches, and who is awaited.",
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
        self._drawn: str | None = None  # the address whose QR code was drawn last
        self._was_over = False

    def changed(self) -> None:
        """Tell the table when a round has been decided, and again if a ruling changes it."""
        model = self._model
        if model.table is None:
            return
        if model.phones and self._drawn != model.phones.room.invitation:
            self._drawn = model.phones.room.invitation
            draw_qr(self._console, self._drawn)
        serves_phones = bool(model.phones) and self._console.interactive
        if not self._opened.is_set():
            self._opened.set()
            self._was_over = model.over
            self._page.hears_rulings = model.over or serves_phones  # or it ends with its last match
            if self._console.interactive and model.running:
                self._console.say(self._opening_hint())
        tournament = model.tournament
        if tournament.rounds and not tournament.under_way() and self._told != model.table.rows():
            self._told = model.table.rows()
            self._say_table()
        if serves_phones and model.over and not self._was_over:
            self._console.say("The phones can get the table and their records until you leave.")
        self._was_over = model.over

    async def listen(self) -> None:
        page, model = self._page, self._model
        await self._opened.wait()
        while page.stack.top is page:
            try:
                if (line := await self._next_line()) is None:
                    break
                if is_leave(line):  # as in a match, a typed word is no slip and needs no question
                    page.stack.press(page, replace(page.back(), question=None))
                    return
                await self._obey(line)
            except (Refused, GameError, Failure) as error:
                self._console.say(str(error))
        else:
            return  # another page is on top, and this one listens again when that has closed
        page.hears_rulings = False
        if model.in_lobby and not model.start_at:
            self._console.say("The input has ended, so nobody can type start. Give --players N.")

    async def _next_line(self) -> str | None:
        """Return the next line, or None once the input has ended.

        A finished tournament takes the rulings that a script has sent, but waits for no more.
        """
        patient = self._console.interactive or not self._page.hears_rulings
        with suppress(TimeoutError):
            async with asyncio.timeout(None if patient else _SCRIPT_WAIT):
                return await self._console.read()
        return None

    def _opening_hint(self) -> str:
        if self._model.over:
            return "It is open for rulings. Type help, or leave."
        if self._model.in_lobby:
            return "Type start when everyone is here, or help."
        return "Type help for what you can do."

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
                length = Line(model.likely_length if model.in_lobby else "")
                for one in filter(None, [length, model.away_line, model.delay_line]):
                    console.tell(one)
            case "award" | "void" | "replay" | "remove" if rest:
                await press(console, page, self._ruling(word, rest))
            case _:
                offered = (one for one in page.commands() if one.offered)
                console.say(*(f"{one.id}: {one.does}." for one in offered), *_WORDS)

    def _ruling(self, word: str, rest: str) -> Command:
        rulings = self._rulings
        if word == "remove":
            return rulings.removal(rulings.player_named(rest))
        pairing, player = self._match_in(rest)
        if word != "award":
            return rulings.void(pairing) if word == "void" else rulings.replay(pairing)
        if not player:
            raise Refused(f"Say who wins it, as in: award {pairing.number + 1} NAME")
        return rulings.award(pairing, player)

    def _match_in(self, text: str) -> tuple[Pairing, Competitor | None]:
        """Read a ruling's "7", "7 Ann" or "Ann", and return that match and any named player.

        The whole text is tried as a name first, since a name may be a number.
        """
        rulings = self._rulings
        try:
            player = rulings.player_named(text)
        except Refused:
            pattern = r"(?:match )?#?(\d{1,6})\b[:.,]?(?: to)? ?(.*)"
            if not (numbered := re.fullmatch(pattern, text, re.I)):
                raise
            pairing = rulings.match_numbered(int(numbered[1]))
            return pairing, rulings.player_in(pairing, numbered[2]) if numbered[2] else None
        return rulings.latest_match_of(player), player
