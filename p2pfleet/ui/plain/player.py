"""Takes a fleet and shots from lines of input, and the words that work at a prompt."""

import asyncio
from secrets import SystemRandom
from typing import NoReturn

from p2pfleet.analysis.hints import open_chances
from p2pfleet.background import in_background
from p2pfleet.play.controls import Controls, Say, Wish
from p2pfleet.present.sentences import ADVICE, describe_rules
from p2pfleet.ui.plain.console import YES_OR_NO, Console
from p2pfleet.ui.plain.grids import grid_lines
from p2pfleet.ui.plain.view import PlainView
from p2pfleet.ui.plain.words import board_words, one_row
from p2pfleet_protocol.game.errors import GameError, Unreadable
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.names import check_text
from p2pfleet_protocol.game.placing import random_fleet
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.game.squares import ROW_LETTERS, Salvo, Square, square_name
from p2pfleet_protocol.game.typed import fleet_text, parse_fleet, parse_salvo, tidy
from p2pfleet_protocol.session.messages import MAX_CHAT

_WORDS = (
    "board: both grids in words. board C: row C alone. say TEXT: chat. resign: give the match up. "
    "leave: stop, keeping the match for later."
)
_HINTS = 5


class PlainPlayer:
    def __init__(self, console: Console, view: PlainView, controls: Controls) -> None:
        self._console, self._view, self._controls = console, view, controls

    async def place(self, rules: Rules) -> Fleet:
        prompt = "Place your fleet, or give an empty line for a random one."
        example = (
            "Give each ship's top left square and direction, in fleet order, as in: "
            f"{fleet_text(random_fleet(rules, SystemRandom()))}"
        )
        self._console.say(example)
        while True:
            line = await self._line(prompt)
            try:
                if line.lower() in ("help", "?"):
                    self._console.say(*describe_rules(rules), example, ADVICE[0])
                elif line.lower() in ("board", "hint", "resign"):
                    self._console.say("That works once your fleet is placed.")
                elif not self._chat(line):
                    return parse_fleet(rules, line) or random_fleet(rules, SystemRandom())
            except GameError as error:
                self._console.say(str(error))

    async def shoot(self, knowledge: Knowledge, allowance: int) -> Salvo:
        if self._console.draws:
            self._console.say(*self._view.grids())
        prompt = f"Your turn: name {'a square' if allowance == 1 else f'{allowance} squares'}."
        while True:
            line = await self._line(prompt)
            try:
                if not self._chat(line) and not await self._obey(tidy(line).lower(), knowledge):
                    return parse_salvo(knowledge, allowance, line)
            except GameError as error:
                self._console.say(str(error))

    async def wants_rematch(self) -> bool:
        while (line := await self._line("Rematch? (yes or no)")).lower() not in YES_OR_NO:
            try:
                self._chat(line)
            except GameError as error:
                self._console.say(str(error))
        return YES_OR_NO[line.lower()]

    async def _line(self, prompt: str) -> str:
        while self._controls.pending:
            await asyncio.sleep(0)  # what was just said is shown before the next prompt
        line = await self._console.ask(prompt)
        if line is None or line.lower() in ("leave", "quit", "exit"):
            await self._stop(Wish.LEAVE)
        return line

    async def _stop(self, wish: Wish) -> NoReturn:
        """The match withdraws the question once it has acted on the wish."""
        self._controls.send(wish)
        while True:
            await asyncio.Event().wait()

    def _chat(self, line: str) -> bool:
        word, *rest = line.split() or [""]
        if word.lower().rstrip(":") != "say":
            return False
        check_text(text := " ".join(rest), "What you say", MAX_CHAT)
        self._controls.send(Say(text))
        return True

    async def _obey(self, line: str, knowledge: Knowledge) -> bool:
        table, say = self._view.table, self._console.say
        match line.split():
            case ["help" | "?"]:
                hint = " hint: where ships are likeliest." if table.against_computer else ""
                how = "Type a square such as B7, or a salvo such as A1 B2 C3."
                say(*describe_rules(table.rules), how, _WORDS + hint, ADVICE[1])
            case ["board"]:
                say(*board_words(table))
            case ["board", *rest]:
                rows = list(ROW_LETTERS[: table.rules.rows])
                if (letter := "".join(rest).removeprefix("row").upper()) not in rows:
                    raise Unreadable(f"Name a row from A to {rows[-1]}, as in: board C")
                say(*one_row(table, rows.index(letter)))
            case ["hint"] if table.against_computer:
                say(
                    *self._hint(
                        knowledge.rules, await in_background(lambda: open_chances(knowledge))
                    )
                )
            case ["hint"]:
                say("Hints are for matches against the computer.")
            case ["resign"]:
                if not self._console.interactive or await self._console.confirm("Resign?"):
                    await self._stop(Wish.RESIGN)
            case _:
                return False
        return True

    def _hint(self, rules: Rules, odds: dict[Square, float]) -> list[str]:
        def percent(square: Square) -> str:
            return f"{odds[square] * 100:.0f}" if square in odds else "·"

        best = (f"{square_name(square)} {odds[square]:.0%}" for square in list(odds)[:_HINTS])
        words = f"The likeliest squares: {', '.join(best)}."
        if self._console.draws:
            return ["The chance of a ship, in percent:", *grid_lines(rules, percent), words]
        return [words]
