"""The runner's `Player` in plain mode: it takes a fleet and shots from lines of input."""

import asyncio
from contextlib import ExitStack
from secrets import SystemRandom

from p2pfleet.model.match.narration import seconds_left, time_text
from p2pfleet.model.match.sitting import Sitting
from p2pfleet.model.match.state import Match
from p2pfleet.model.match.typed_draft import TypedDraft
from p2pfleet.play.events import BetweenMatches, Event, Progress, Seated
from p2pfleet.ui.plain.console import YES_OR_NO, Console, no_echo
from p2pfleet.ui.plain.grids import battle_lines, likeliest
from p2pfleet.ui.plain.prompt import Prompt, with_pointer_to_help
from p2pfleet.wording import counted
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.errors import GameError
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.placing import random_fleet
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.game.squares import Salvo
from p2pfleet_protocol.game.typed import bare_word, fleet_text, layout_hint, parse_salvo

_WARNING = 10  # seconds before time is up


class PlainPlayer:
    def __init__(self, console: Console, sitting: Sitting, prompt: Prompt) -> None:
        self._console, self._sitting, self._prompt = console, sitting, prompt
        self._echo_off = ExitStack()
        self._mentioned_help = self._explained_placing = self._explained_shots = False
        self._shot_timed_out = False  # the player's own line for that shot may yet come

    @property
    def _match(self) -> Match:
        assert self._sitting.match
        return self._sitting.match

    def show(self, event: Event) -> None:
        if isinstance(event, Seated):
            elsewhere = event.state.remote or self._sitting.phone is not None
            self._prompt.listen_between_moves(self._console.interactive and elsewhere)
        elif isinstance(event, BetweenMatches):
            self._prompt.listen_between_moves(False)
            self._forget_match()
        elif event is Progress.TIME_UP:
            self._prompt.forget_pending()
            self._shot_timed_out = self._match.state.audit.battle is not None
            if not self._shot_timed_out:  # the lines of a late fleet could be read as shots
                self._prompt.ignore_until_empty_line()
        elif event is Progress.FIRED and self._shot_timed_out and self._match.keyboard.passes:
            self._shot_timed_out = False
            self._prompt.ignore_until_empty_line()  # a late line would be the other player's shot
        elif event is Progress.OVERDUE and self._console.interactive:
            self._console.say("Type stop to stop waiting, or wait on.")
        elif event is Progress.FINISHED:
            self._forget_match()

    def close(self) -> None:
        self._prompt.listen_between_moves(False)
        self._echo_off.close()

    async def place(self, rules: Rules) -> Fleet:
        draft, keyboard = TypedDraft(rules), self._match.keyboard
        self._sitting.controls.in_hand = draft.finished_at_random
        unseen = keyboard.passes and self._console.interactive
        second = keyboard.passes and keyboard.seat is Seat.GUEST
        # At one keyboard, an empty line may be the other player's Enter, pressed once too often.
        needs_word = unseen and bool(second or self._match.state.audit.offer.previous)
        opening = "Place your fleet, or give an empty line for a random one."
        if needs_word:
            opening = "Place your fleet, or type random for a random one."
        if unseen:
            self._echo_off.enter_context(no_echo())  # until both have placed
            opening += " What you type is not shown."
        if not (second and self._explained_placing):
            self._explained_placing = True
            self._console.say(
                "Give each ship's top left square and direction, or its ends, as in: "
                f"{fleet_text(random_fleet(rules, SystemRandom()))}"
            )
        while True:
            prompt = keyboard.addressed(keyboard.seat, draft.progress() or opening)
            line = await self._line(prompt, draft)
            if needs_word and not bare_word(line):
                continue
            try:
                if fleet := draft.take(line):
                    return fleet
            except GameError as error:
                told = str(error) if keyboard.is_you(keyboard.seat) else error.without_squares
                self._console.say(with_pointer_to_help(error, told))

    async def shoot(self, knowledge: Knowledge, allowance: int) -> Salvo:
        self._echo_off.close()
        self._sitting.controls.in_hand = lambda: None
        keyboard, hints = self._match.keyboard, self._match.hints
        if self._console.draws:
            self._console.say(*battle_lines(keyboard))
        if keyboard.seat in hints.handicap:
            chances = await hints.chances(keyboard.seat)
            self._console.say(f"Hint for {keyboard.name}: {likeliest(chances)}.")
        prompt = self._shot_prompt(knowledge.rules, allowance)
        while True:
            line = await self._line(prompt)
            if self._shot_timed_out:
                self._shot_timed_out = False
                self._console.say(
                    "That line came after time ran out, so it is taken for this turn."
                )
            if not line:
                continue
            try:
                return parse_salvo(knowledge, allowance, line)
            except GameError as error:
                self._console.say(with_pointer_to_help(error))

    async def wants_rematch(self) -> bool:
        while True:
            line = await self._prompt.line(lambda: "Rematch? (yes or no)")
            if (word := bare_word(line)) in YES_OR_NO:
                return YES_OR_NO[word]
            if hint := layout_hint(word):
                self._console.say(hint)

    def _forget_match(self) -> None:
        self._prompt.forget_pending()
        self._shot_timed_out = False

    def _shot_prompt(self, rules: Rules, allowance: int) -> str:
        """Return the prompt for a turn. Only the first of a sitting says what to type."""
        keyboard = self._match.keyboard
        turn = f"{keyboard.whose(keyboard.seat)} turn"
        if self._explained_shots:
            return f"{turn}." if rules.shots == 1 else f"{turn}: {counted(allowance, 'shot')}."
        self._explained_shots = True
        return f"{turn}: name {allowance} squares." if allowance > 1 else f"{turn}: name a square."

    async def _line(self, prompt: str, draft: TypedDraft | None = None) -> str:
        """Ask for a move, with the time left. A person is warned shortly before it runs out."""
        keyboard = self._match.keyboard

        def worded() -> str:
            left = seconds_left(keyboard)
            clock = "" if left is None else f" {left} s left."
            pointer = "" if self._mentioned_help else " Type help for more."
            self._mentioned_help = True
            return prompt + clock + pointer

        def warn() -> None:
            self._console.say(time_text(keyboard))

        left = seconds_left(keyboard) or 0
        with ExitStack() as stack:
            if self._console.interactive and left > 2 * _WARNING:
                stack.callback(asyncio.get_running_loop().call_later(left - _WARNING, warn).cancel)
            return await self._prompt.line(worded, lambda line: bool(draft and draft.reads(line)))
