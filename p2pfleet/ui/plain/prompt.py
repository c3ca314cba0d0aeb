"""Reads the lines of a match, and obeys the words that are not moves.

A pipe is read only when a move is due. A person who waits for someone on the network is heard all
the time: words act at once, and moves are held until they are due.
"""

import asyncio
from collections import deque
from collections.abc import Callable
from typing import NoReturn

from p2pfleet.play.controls import Controls, Say, Wish
from p2pfleet.ui.plain.console import YES_OR_NO, Console
from p2pfleet.ui.plain.replies import reply, time_words
from p2pfleet.ui.plain.view import PlainView
from p2pfleet_protocol.game.errors import GameError
from p2pfleet_protocol.game.names import check_text
from p2pfleet_protocol.game.typed import bare_word, tidy
from p2pfleet_protocol.session.messages import MAX_CHAT


class Prompt:
    def __init__(self, console: Console, view: PlainView, controls: Controls) -> None:
        self._console, self._view, self._controls = console, view, controls
        self._held: deque[str | None] = deque()
        self._listens = False
        self._listening: asyncio.Task[None] | None = None
        self._questions = 0
        self._confirming = False  # the next line may answer "Resign?"

    async def line(
        self, prompt: Callable[[], str], is_move: Callable[[str], bool] = lambda _: False
    ) -> str:
        """The next line that is not a word to obey. `is_move` overrules a word."""
        self._questions += 1
        self._listen_if_idle()
        try:
            while True:
                while self._controls.pending:
                    await asyncio.sleep(0)  # what was just said is shown before the next prompt
                if not self._confirming:
                    self._console.say(prompt())
                line = self._held.popleft() if self._held else await self._console.read()
                if line is not None and is_move(line):
                    return line
                done = await self._obey(line)
                if isinstance(done, Wish):
                    await self._stop(done)
                if not done and line is not None:
                    return line
        finally:
            self._questions -= 1
            self._listen_if_idle()

    def listen(self, between_questions: bool) -> None:
        self._listens = between_questions
        self._listen_if_idle()

    def start_afresh(self) -> None:
        """Forget held moves, and a question that is no longer this player's to answer."""
        self._held.clear()
        self._confirming = False

    def _listen_if_idle(self) -> None:
        if self._listening:
            self._listening.cancel()
        idle = self._listens and not self._questions
        self._listening = asyncio.create_task(self._out_of_turn()) if idle else None

    async def _out_of_turn(self) -> None:
        say = self._console.say
        while None not in self._held:
            line = await self._console.read()
            word = line and bare_word(line)
            if self._held and word in (None, "resign"):
                self._held.append(line)  # after the moves that were typed first
            elif word == "undo":
                say("Nothing is held now.")
                self._held.clear()
            elif word == "":
                say(time_words(self._view.table))
            elif isinstance(done := await self._obey(line), Wish):
                self._controls.send(done)
                if done is not Wish.RESIGN:
                    return
                say("You will resign at your next move.")
            elif not done:
                if not self._held:
                    say("That is held for your turn. Type undo to take it back, or help.")
                self._held.append(line)

    async def _stop(self, wish: Wish) -> NoReturn:
        """The match withdraws the question once it has acted on the wish."""
        self._controls.send(wish)
        while True:
            await asyncio.Event().wait()

    async def _obey(self, line: str | None) -> Wish | bool:
        """The wish that the line makes, or else whether it was dealt with."""
        if line is None:
            return Wish.LEAVE
        confirming, self._confirming = self._confirming, False
        try:
            match bare_word(tidy(line)).split():
                case [word] if confirming and word in YES_OR_NO:
                    return Wish.RESIGN if YES_OR_NO[word] else True
                case ["leave" | "quit" | "exit"]:
                    return Wish.LEAVE
                case ["say" | "say:", *_]:
                    self._chat(" ".join(line.split()[1:]))
                case ["resign"]:
                    return self._resign()
                case ["stop"] | ["stop", "waiting"]:
                    return self._stop_waiting()
                case words:
                    if not (lines := await reply(self._view, words)):
                        return False
                    self._console.say(*lines)
        except GameError as error:
            self._console.say(str(error))
        return True

    def _chat(self, text: str) -> None:
        check_text(text, "What you say", MAX_CHAT)
        self._controls.send(Say(text))

    def _resign(self) -> Wish | bool:
        audit = self._view.table.audit
        if audit.battle is None:
            self._console.say("That works once both fleets are placed.")
        elif audit.victor or audit.over:
            self._console.say("The match is decided.")
        elif self._console.interactive:
            who = f"{self._view.name}: " if self._view.table.friend else ""
            self._console.say(f"{who}Resign? (yes or no)")
            self._confirming = True
        else:
            return Wish.RESIGN
        return True

    def _stop_waiting(self) -> Wish | bool:
        if (reading := self._view.table.clock()) and reading.overdue:
            return Wish.STOP_WAITING
        self._console.say("Nobody is overdue. To stop, and keep the match for later, type leave.")
        return True
