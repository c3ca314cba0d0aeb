"""Reads the lines of a sitting, and obeys the words that are not moves.

A pipe is read only when a move is due. A person who waits for another machine or a phone is heard
all the time: words act at once, and moves are held until they are due.
"""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from typing import NoReturn

from p2pfleet.model.command import Refused
from p2pfleet.model.match import commands
from p2pfleet.model.match.narration import time_text
from p2pfleet.model.match.sitting import Sitting
from p2pfleet.model.page import PageStack
from p2pfleet.play.participant import Wish
from p2pfleet.ui.plain import queries
from p2pfleet.ui.plain.console import YES_OR_NO, Console, is_help, is_leave, question_line, words_of
from p2pfleet.ui.plain.reader import command_named
from p2pfleet_protocol.game.errors import GameError, UnknownWord
from p2pfleet_protocol.game.typed import bare_word, parse_squares

_IGNORING = "Lines are ignored, since they may have come too late. Give an empty line to go on."


def with_pointer_to_help(error: GameError, text: str = "") -> str:
    """Return an error's text, or `text` in its place, with a pointer to the help if it may help."""
    pointer = " Type help for the words that work here." if isinstance(error, UnknownWord) else ""
    return f"{text or error}{pointer}"


class Prompt:
    """Asks for lines during a sitting.

    `read_open_pages` attends to any page that a command opens, and returns once it is closed.
    """

    def __init__(
        self,
        console: Console,
        stack: PageStack,
        sitting: Sitting,
        read_open_pages: Callable[[], Awaitable[None]],
    ) -> None:
        self._console, self._stack, self._sitting = console, stack, sitting
        self._read_open_pages = read_open_pages
        self._held: deque[str | None] = deque()
        self._listens = False
        self._listening: asyncio.Task[None] | None = None
        self._open_questions = 0
        self._ignoring = False

    async def line(
        self, prompt: Callable[[], str], is_move: Callable[[str], bool] = lambda _: False
    ) -> str:
        """Return the next line that is not a word to obey. A line that `is_move` never is one."""
        self._open_questions += 1
        self._listen_if_idle()
        try:
            while True:
                while self._sitting.controls.pending:
                    await asyncio.sleep(0)  # what was just said is shown before the next prompt
                if not (self._stack.asking or self._ignoring) and (text := prompt()):
                    self._console.say(text)
                # What was typed before a question is never its answer.
                held = self._held and not self._stack.asking
                line = self._held.popleft() if held else await self._console.read()
                if self._is_ignored(line):
                    continue
                if line is not None and is_move(line):
                    return line
                if isinstance(done := await self._obey(line), Wish):
                    await asyncio.Future[NoReturn]()  # the match cancels this once it has acted
                if not done and line is not None:
                    return line
        finally:
            self._open_questions -= 1
            self._listen_if_idle()

    def listen_between_moves(self, listens: bool) -> None:
        self._listens = listens
        self._listen_if_idle()

    def forget_pending(self) -> None:
        """Forget any held moves, and any question that is no longer this player's to answer."""
        self._held.clear()
        self._ignoring = False
        if self._stack.asking:
            self._stack.answer(False)

    def ignore_until_empty_line(self) -> None:
        """Say so, and drop whatever is typed next: it was meant for a move that the clock made."""
        self._ignoring = True
        self._console.say(_IGNORING)

    def _is_ignored(self, line: str | None) -> bool:
        if not self._ignoring or line is None or is_leave(line):
            return False
        self._ignoring = bool(line.strip())
        if self._ignoring:
            self._console.say("That was ignored. Give an empty line to go on.")
        return True

    def _listen_if_idle(self) -> None:
        if self._listening:
            self._listening.cancel()
        idle = self._listens and not self._open_questions
        self._listening = self._stack.spawn(self._out_of_turn()) if idle else None

    async def _out_of_turn(self) -> None:
        say, match = self._console.say, self._sitting.match
        assert match
        while None not in self._held:
            line = await self._console.read()
            word = line and bare_word(line)
            if self._is_ignored(line):
                pass
            elif self._held and line is None:
                self._stack.answer(False)
                self._held.append(line)  # the input ends after the moves that were typed first
            elif word == "undo":
                say("Nothing is held now.")
                self.forget_pending()
            elif word == "" and not self._stack.asking:
                say(time_text(match.keyboard))
            elif (done := await self._obey(line)) is Wish.RESIGN:
                self._held.clear()
                say("You will resign at your next move.")
            elif isinstance(done, Wish):
                return
            elif line and not done:
                self._hold(line)

    def _hold(self, line: str) -> None:
        """Keep a move until it is due. What can be no move is refused now, and not a turn later."""
        match = self._sitting.match
        try:
            if match and match.state.fleet and not match.decided:
                parse_squares(match.state.rules, line)
        except GameError as error:
            self._console.say(with_pointer_to_help(error))
        else:
            undo = "" if self._held else " Type undo to take it back, or help."
            self._console.say(f"That is held for your turn.{undo}")
            self._held.append(line)

    async def _obey(self, line: str | None) -> Wish | bool:
        """Carry out a typed line if it is a command.

        Returns any wish that this sent to the match, or else whether the line was a command.
        """
        pending = self._sitting.controls.pending
        before = len(pending)
        try:
            if line is None or is_leave(line):
                self._sitting.leave()
            elif not (self._answers_question(line) or await self._runs_word(line)):
                return False
        except (GameError, Refused) as error:
            self._console.say(str(error))
        return next((one for one in list(pending)[before:] if isinstance(one, Wish)), True)

    def _answers_question(self, line: str) -> bool:
        """Take a line as the answer to the open question, if it is one. Any other line means no."""
        if not ((asking := self._stack.asking) and asking.question):
            return False
        if not (word := " ".join(words_of(line))):
            self._console.say(question_line(asking.question))
            return True
        self._stack.answer(YES_OR_NO.get(word, False))
        return word in YES_OR_NO

    async def _runs_word(self, line: str) -> bool:
        sitting, match, console = self._sitting, self._sitting.match, self._console
        page, words = self._stack.pages[0], words_of(line)
        if is_help(line):
            console.say(*queries.help_lines(page, None if sitting.waiting else match))
        elif match and words[:1] in (["say"], ["say:"]):
            commands.say(sitting, match, " ".join(line.split()[1:]))
        elif match and (lines := await queries.answer(sitting, match, words, draws=console.draws)):
            console.say(*lines)
        elif command := command_named(page, words):
            self._stack.press(page, command)
            if (asking := self._stack.asking) and asking.question and console.interactive:
                console.say(question_line(asking.question))
            elif asking:
                self._stack.answer(True)  # a script means what it says
            await self._read_open_pages()
        else:
            return False
        return True
