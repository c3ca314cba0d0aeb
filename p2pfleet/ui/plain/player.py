"""Takes a fleet and shots from lines of input."""

import asyncio
import re
from contextlib import ExitStack
from secrets import SystemRandom

from p2pfleet.model.draft import TypedDraft
from p2pfleet.model.late_fleet import LateFleet
from p2pfleet.model.match import MatchModel
from p2pfleet.model.narration import time_left, time_words, whose
from p2pfleet.play.events import BetweenMatches, Event, Progress, Seated
from p2pfleet.ui.plain.commands import Prompt, explained
from p2pfleet.ui.plain.console import YES_OR_NO, Console, no_echo
from p2pfleet.ui.plain.grids import battle_lines, likeliest
from p2pfleet.wording import counted
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.errors import GameError
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.placing import random_fleet
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.game.squares import Salvo
from p2pfleet_protocol.game.typed import bare_word, fleet_text, layout_hint, parse_salvo

_HELP = "Type help for more."
_WARNING = 10  # seconds before time is up


class PlainPlayer:
    def __init__(self, console: Console, model: MatchModel) -> None:
        self._console, self._model, self._controls = console, model, model.controls
        self._prompt = Prompt(console, model)
        self._echo_off = ExitStack()
        self._mentioned_help = self._explained_placing = self._explained_shots = False
        self._to_warn = False  # that a late line would be the other player's shot
        self._shot_timed_out = False  # the player's line for it may yet come
        self._draft: TypedDraft | None = None  # of this match's fleet

    def show(self, event: Event) -> None:
        if isinstance(event, Seated):
            self._draft = None
            elsewhere = event.state.remote or self._model.phone is not None
            self._prompt.listen(self._console.interactive and elsewhere)
        elif isinstance(event, BetweenMatches):
            self._prompt.listen(False)
            self._forget_match()
        elif event is Progress.TIME_UP:
            self._prompt.clear_pending()
            state = self._model.state
            self._to_warn, self._shot_timed_out = state.shared, bool(state.audit.battle)
            if self._draft and not state.audit.battle:
                self._prompt.late_fleet = LateFleet(state.rules, self._draft)
        elif event is Progress.FIRED and self._to_warn:
            self._to_warn = False
            self._console.say("Press Enter before the next shot.")
        elif event is Progress.OVERDUE and self._console.interactive:
            self._console.say("Type stop to stop waiting, or wait on.")
        elif event is Progress.FINISHED:
            self._forget_match()

    def _forget_match(self) -> None:
        self._prompt.clear_pending()
        self._prompt.late_fleet, self._shot_timed_out = None, False

    def close(self) -> None:
        self._prompt.listen(False)
        self._echo_off.close()

    async def place(self, rules: Rules) -> Fleet:
        draft, shared = TypedDraft(rules), self._model.state.shared
        self._draft, self._controls.in_hand = draft, draft.finished_at_random
        # At one keyboard, an empty line may be the other player's Enter, pressed once too often.
        follows = self._model.seat is Seat.GUEST or self._model.state.audit.offer.previous
        needs_word = shared and self._console.interactive and follows
        chance = "type random" if needs_word else "give an empty line"
        opening = f"Place your fleet, or {chance} for a random one."
        who = f"{self._model.name}: " if shared else ""
        if shared and self._console.interactive:
            self._echo_off.enter_context(no_echo())  # until both have placed
            opening += " What you type is not shown."
        if not (shared and self._model.seat is Seat.GUEST and self._explained_placing):
            self._explained_placing = True
            self._console.say(
                "Give each ship's top left square and direction, or its ends, as in: "
                f"{fleet_text(random_fleet(rules, SystemRandom()))}"
            )
        while True:
            line = await self._line(who + (draft.progress() or opening), draft)
            if needs_word and not bare_word(line):
                continue
            try:
                if fleet := draft.take(line):
                    return fleet
            except GameError as error:
                # Both read this screen, so it names no square that a ship is on.
                told = explained(error)
                self._console.say(re.sub(r" (at|from) [A-Z]\d+\b", "", told) if shared else told)

    async def shoot(self, knowledge: Knowledge, allowance: int) -> Salvo:
        self._echo_off.close()
        self._controls.in_hand = lambda: None
        if self._console.draws:
            self._console.say(*battle_lines(self._model.state, self._model.seat))
        model = self._model
        if model.seat in model.hinted:
            self._console.say(f"Hint for {model.name}: {likeliest(await model.chances())}.")
        asked = f": name {allowance} squares" if allowance > 1 else ": name a square"
        if self._explained_shots:
            asked = f": {counted(allowance, 'shot')}" if knowledge.rules.shots != 1 else ""
        prompt, self._explained_shots = f"{whose(model.state, model.seat)} turn{asked}.", True
        while True:
            line = await self._line(prompt)
            if self._is_late(line) or not line:
                continue
            try:
                return parse_salvo(knowledge, allowance, line)
            except GameError as error:
                self._console.say(explained(error))

    async def wants_rematch(self) -> bool:
        while True:
            line = await self._prompt.line(lambda: "Rematch? (yes or no)")
            if (word := bare_word(line)) in YES_OR_NO:
                return YES_OR_NO[word]
            if hint := layout_hint(word):
                self._console.say(hint)

    async def _line(self, prompt: str, draft: TypedDraft | None = None) -> str:
        def worded() -> str:
            left = time_left(self._model.state)
            clock = "" if left is None else f" {left} s left."
            pointer = "" if self._mentioned_help else f" {_HELP}"
            self._mentioned_help = True
            return prompt + clock + pointer

        left = time_left(self._model.state) or 0
        with ExitStack() as stack:
            if self._console.interactive and left > 2 * _WARNING:
                warning = asyncio.get_running_loop().call_later(left - _WARNING, self._warn)
                stack.callback(warning.cancel)
            return await self._prompt.line(worded, lambda line: bool(draft and draft.reads(line)))

    def _warn(self) -> None:
        self._console.say(time_words(self._model.state))

    def _is_late(self, line: str) -> bool:
        """The first line after time ran out may be meant for the shot that the clock fired."""
        timed_out, self._shot_timed_out = self._shot_timed_out, False
        if not timed_out:
            return False
        if not self._model.state.shared:
            self._console.say("That line came after time ran out, so it is taken for this turn.")
            return False
        if line:  # as this player's shot, it would be the wrong person's
            self._console.say("That line came after time ran out, so it was not fired.")
        return True
