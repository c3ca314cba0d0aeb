"""Lines in and lines out."""

import asyncio
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import BinaryIO

from p2pfleet.model.command import Question
from p2pfleet.model.lines import Line
from p2pfleet.system.background import in_background
from p2pfleet.system.text import Characters
from p2pfleet_protocol.game.typed import MAX_TYPED, bare_word, layout_hint, tidy

if sys.platform == "win32":
    import msvcrt
    from ctypes import byref, windll, wintypes

    _ENABLE_ECHO_INPUT = 0x0004

    @contextmanager
    def no_echo() -> Iterator[None]:
        handle, mode = wintypes.HANDLE(msvcrt.get_osfhandle(sys.stdin.fileno())), wintypes.DWORD()
        windll.kernel32.GetConsoleMode(handle, byref(mode))
        windll.kernel32.SetConsoleMode(handle, mode.value & ~_ENABLE_ECHO_INPUT)
        try:
            yield
        finally:
            windll.kernel32.SetConsoleMode(handle, mode)

else:
    import termios

    _LOCAL_MODES = 3

    @contextmanager
    def no_echo() -> Iterator[None]:
        usual, quiet = termios.tcgetattr(sys.stdin), termios.tcgetattr(sys.stdin)
        quiet[_LOCAL_MODES] &= ~termios.ECHO
        termios.tcsetattr(sys.stdin, termios.TCSANOW, quiet)
        try:
            yield
        finally:
            with suppress(termios.error):  # the terminal may have gone
                termios.tcsetattr(sys.stdin, termios.TCSANOW, usual)


_MAX_LINE = MAX_TYPED + 8  # characters: enough to see that a line is past the limit
YES_OR_NO = {"y": True, "yes": True, "n": False, "no": False}
LEAVE_WORDS = ("leave", "quit", "exit")


def words_of(line: str) -> list[str]:
    """Return the words of a command in lower case, however it was typed or pasted."""
    return bare_word(tidy(line)).split()


def is_leave(line: str) -> bool:
    return " ".join(words_of(line)) in LEAVE_WORDS


def is_help(line: str) -> bool:
    return words_of(line) in (["help"], ["?"])


def question_line(question: Question) -> str:
    return f"{question.text} {' '.join(question.consequence.splitlines())} (yes or no)"


def numbers_text(count: int, usual: int | None) -> str:
    """Say which numbers may be typed, and which of them an empty line stands for."""
    return f"(1 to {count})" if usual is None else f"(1 to {count}; Enter for {usual + 1})"


class Console:
    def __init__(self, *, interactive: bool, draws: bool) -> None:
        self.interactive = interactive  # a person is at a terminal
        self.draws = draws  # grids may be drawn
        self._reading: asyncio.Future[str | None] | None = None
        self._mid_line = False
        self._after_cr = False

    def say(self, *lines: str) -> None:
        try:
            print(*lines, sep="\n", end="\n" if lines else "", flush=True)
        except OSError:
            # Whoever read the output has gone. The match is still worth finishing.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

    def tell(self, line: Line) -> None:
        self.say(line.numbered)

    async def ask(self, prompt: str) -> str | None:
        self.say(prompt)
        return await self.read()

    async def confirm(self, question: Question) -> bool:
        """Ask a person, for whom anything but yes means no. A script is not asked."""
        if not self.interactive:
            return True
        answer = await self.ask(question_line(question))
        if not (yes := YES_OR_NO.get(bare_word(answer or ""), False)):
            self.say("Nothing was done.")
        return yes

    async def read(self) -> str | None:
        """Return the next line, or None at the end of input. A cancelled read loses no line."""
        self._reading = self._reading or in_background(self._read)
        line = await asyncio.shield(self._reading)
        self._reading = None
        return line

    async def choose(
        self, question: str, choices: list[str], default: int | None = None
    ) -> int | None:
        """List the choices, and return the place of the one picked. None is the end of input."""
        self.say(*(f"{number}. {choice}" for number, choice in enumerate(choices, 1)))
        prompt = f"{question} {numbers_text(len(choices), default)}"
        while (line := await self.ask(prompt)) is not None:
            if (chosen := self.meant(line, choices, default)) is not None:
                return chosen
            self.say_not_listed(line)
        return None

    def meant(self, line: str, choices: list[str], default: int | None) -> int | None:
        """Return the place of the choice that a line names, by its number or a person's word."""
        if not (typed := bare_word(line)):
            return default
        if typed in (numbers := [str(number) for number in range(1, len(choices) + 1)]):
            return numbers.index(typed)
        meant = _worded(choices, typed) if self.interactive else []
        return meant[0] if len(meant) == 1 else None

    def say_not_listed(self, line: str) -> None:
        self.say(layout_hint(bare_word(line)) or "That is not a number on the list.")

    def _read(self) -> str | None:
        try:
            while self._mid_line:  # the rest of a line that was refused for its length
                self._next_line()
            line = self._next_line()
        except (OSError, AttributeError):  # a terminal that hung up; no standard input at all
            return None
        # Outer tabs stay: in a row that is pasted from a spreadsheet, they are empty cells.
        return line.strip(" \r\n") if line else None

    @cached_property
    def _input(self) -> Characters:
        # Unbuffered, so that no later line is consumed, and no lock is held at exit.
        stdin: BinaryIO = sys.stdin.buffer.raw  # type: ignore[union-attr]
        return Characters(stdin, sys.stdin.encoding if self.interactive else None)

    def _next_line(self) -> str:
        """Read up to LF, CR or both, but no more than `_MAX_LINE` characters."""
        line, self._mid_line = "", False
        while character := self._input.read():
            second_half, self._after_cr = self._after_cr and character == "\n", character == "\r"
            if second_half:
                continue
            line += character
            if character in "\r\n":
                break
            if len(line) == _MAX_LINE:
                self._mid_line = True
                break
        return line


def _worded(choices: list[str], typed: str) -> list[int]:
    """Return the places of the choices that a typed word could mean.

    A whole title counts first, then the first or last word of a title, and then any word.
    """
    titles, word = [choice.partition(":")[0].casefold() for choice in choices], typed.casefold()
    whole = [at for at, title in enumerate(titles) if title == word]
    ends = [at for at, t in enumerate(titles) if word in (*t.split()[:1], *t.split()[-1:])]
    anywhere = [at for at, choice in enumerate(choices) if word in choice.casefold().split()]
    return whole or ends or anywhere
