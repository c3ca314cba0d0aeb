"""Reads the lines of a match, and obeys the words that are not moves.

A pipe is read only when a move is due. A person who waits for another machine or a phone is heard
all the time: words act at once, and moves are held until they are due.
"""

import asyncio
from collections import deque
from collections.abc import Callable, Mapping
from typing import NoReturn

from p2pfleet.model.late_fleet import LateFleet
from p2pfleet.model.match import Action, MatchModel
from p2pfleet.model.narration import proof_sections, tally_words, time_words
from p2pfleet.play.participant import Wish
from p2pfleet.ui.plain.console import LEAVE_WORDS, YES_OR_NO, Console, question_line, words_of
from p2pfleet.ui.plain.grids import (
    board_words,
    chances_grid,
    ledger_words,
    likeliest,
    row_or_column,
)
from p2pfleet.ui.plain.standings import note_lines
from p2pfleet.wording import ADVICE, describe_rules
from p2pfleet_protocol.game.errors import GameError, UnknownWord
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.game.squares import Square
from p2pfleet_protocol.game.typed import bare_word, parse_squares

_PLACING = (
    "Give a ship's top left square and direction (B2 across), its ends (B2-B4) or all its squares.",
    "Put commas between ships, or give one a line. Named ships may come in any order.",
    "random: place the rest at random. undo: take back the last line.",
    ADVICE[0],
)
_SHOOTING = ("Type a square such as B7, or a salvo such as A1 B2 C3.", ADVICE[1])


async def reply(model: MatchModel, words: list[str], *, draws: bool) -> list[str]:
    """Nothing, if these are not such words."""
    state = model.state
    match words:
        case ["help" | "?"]:
            return _help(model)
        case ["keys"]:
            return list(note_lines(proof_sections(state)))[1:]
        case ["time"]:
            return [time_words(state)]
        case ["status"]:
            return model.status_lines()
        case ["score"]:
            return tally_words(state, model.seat)
        case ["last"]:
            return [line.numbered for line in model.last_turns()] or ["Nobody has fired yet."]
        case ["board" | "ledger" | "hint", *_] if state.fleet is None:
            return ["That works once your fleet is placed."]
        case ["board"]:
            return board_words(state, model.seat)
        case ["board", *rest]:
            return row_or_column(state, model.seat, "".join(rest))
        case ["ledger"]:
            return ledger_words(state, model.seat) or ["None of your shots has hit yet."]
        case ["hint"]:
            refusal = model.refusal(Action.HINT)
            return [refusal] if refusal else _hint(state.rules, await model.chances(), draws)
    return []


def _help(model: MatchModel) -> list[str]:
    state, has = model.state, model.has
    words = {
        "board: both grids in words. board C, board 3: one row or column.": True,
        "last: each player's latest shot.": True,
        "status: whose turn it is, and what is afloat.": True,
        "score: ships sunk and hits so far.": True,
        "ledger: your salvos that hit, and what they sank.": has(Action.GUESS),
        "hint: where ships are likeliest.": has(Action.HINT),
        "say TEXT: chat.": has(Action.CHAT),
        "time: how long this move has taken, or has left.": True,
        "keys: what is checked, both players' keys, and where the record is.": True,
        "new code: for a phone that has lost its page.": has(Action.NEW_CODE),
        "stop: stop waiting for an opponent who is overdue.": has(Action.STOP_WAITING),
        "resign: give the match up.": has(Action.RESIGN),
        "leave: stop, keeping the match for later.": True,
    }
    how = _SHOOTING if state.audit.battle else _PLACING
    return [*describe_rules(state.rules), *how, *(f"  {word}" for word in words if words[word])]


def _hint(rules: Rules, chances: Mapping[Square, float], draws: bool) -> list[str]:
    grid = ["The chance of a ship, in percent:", *chances_grid(rules, chances, {})] if draws else []
    return [*grid, f"The likeliest squares: {likeliest(chances)}."]


def explained(error: GameError) -> str:
    pointer = " Type help for the words that work here."
    return f"{error}{pointer if isinstance(error, UnknownWord) else ''}"


class Prompt:
    def __init__(self, console: Console, model: MatchModel) -> None:
        self._console, self._model, self._controls = console, model, model.controls
        self._held: deque[str | None] = deque()
        self._listens = False
        self._listening: asyncio.Task[None] | None = None
        self._questions = 0
        self._question = ""  # the last that asked for yes or no
        self._confirming: Callable[[], Wish | bool] | None = None  # runs if the next line is yes
        self.late_fleet: LateFleet | None = None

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
                # What was typed before a question is never its answer.
                held = self._held and not self._confirming
                line = self._held.popleft() if held else await self._console.read()
                if line is not None and is_move(line):
                    return line
                done = await self._run_command(line)
                if isinstance(done, Wish):
                    await self._stop(done)
                if not done and line is not None and not self._refuse_late(line):
                    return line
        finally:
            self._questions -= 1
            self._listen_if_idle()

    def listen(self, between_questions: bool) -> None:
        self._listens = between_questions
        self._listen_if_idle()

    def clear_pending(self) -> None:
        """Forget held moves, and a question that is no longer this player's to answer."""
        self._held.clear()
        self._confirming = None

    def _refuse_late(self, line: str) -> bool:
        if refusal := self.late_fleet and self.late_fleet.refusal(line):
            self._console.say(refusal)
        return bool(refusal)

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
            if self._held and line is None:
                self._held.append(line)  # the input ends after the moves that were typed first
                self._confirming = None
            elif word == "undo":
                if not self._refuse_late(word):
                    say("Nothing is held now.")
                self.clear_pending()
            elif word == "" and not self._confirming:
                say(time_words(self._model.state))
            elif isinstance(done := await self._run_command(line), Wish):
                self._controls.send(done)
                if done is not Wish.RESIGN:
                    return
                self._held.clear()
                say("You will resign at your next move.")
            elif line and not done and not self._refuse_late(line):
                self._hold(line)

    def _hold(self, line: str) -> None:
        """What can be no move is refused now, and not a turn later."""
        state = self._model.state
        try:
            if state.fleet and not (state.audit.victor or state.audit.over):
                parse_squares(state.rules, line)
        except GameError as error:
            self._console.say(explained(error))
        else:
            undo = "" if self._held else " Type undo to take it back, or help."
            self._console.say(f"That is held for your turn.{undo}")
            self._held.append(line)

    async def _stop(self, wish: Wish) -> NoReturn:
        """The match withdraws the question once it has acted on the wish."""
        self._controls.send(wish)
        await asyncio.Future[NoReturn]()

    async def _run_command(self, line: str | None) -> Wish | bool:
        """The wish that the line makes, or else whether it was dealt with."""
        if line is None:
            return Wish.LEAVE
        confirming, self._confirming = self._confirming, None
        try:
            match words_of(line):
                case [word] if confirming and word in YES_OR_NO:
                    return confirming() if YES_OR_NO[word] else True
                case [] if confirming:
                    return self._confirm(self._question, confirming)
                case [word] if word in LEAVE_WORDS:
                    return Wish.LEAVE
                case ["new", "code"] if self._model.phone:
                    return self._ask_new_code()
                case ["say" | "say:", *_]:
                    self._model.say(" ".join(line.split()[1:]))
                case ["resign"]:
                    return self._resign()
                case ["stop"] | ["stop", "waiting"]:
                    return self._stop_waiting()
                case words:
                    if not (lines := await reply(self._model, words, draws=self._console.draws)):
                        return False
                    self._console.say(*lines)
        except GameError as error:
            self._console.say(str(error))
        return True

    def _confirm(self, question: str, action: Callable[[], Wish | bool]) -> Wish | bool:
        if not self._console.interactive:
            return action()
        self._console.say(question)
        self._question, self._confirming = question, action
        return True

    def _ask_new_code(self) -> Wish | bool:
        if refusal := self._model.refusal(Action.NEW_CODE):
            self._console.say(refusal)
            return True
        return self._confirm(question_line(self._model.new_code_question()), self._new_code)

    def _new_code(self) -> bool:
        assert self._model.phone
        self._model.phone.new_code()
        return True

    def _resign(self) -> Wish | bool:
        model = self._model
        if refusal := model.refusal(Action.RESIGN):
            self._console.say(refusal)
            return True
        who = f"{model.name}: " if model.state.shared else ""
        return self._confirm(f"{who}Resign? (yes or no)", lambda: Wish.RESIGN)

    def _stop_waiting(self) -> Wish | bool:
        if refusal := self._model.refusal(Action.STOP_WAITING):
            self._console.say(f"{refusal} To stop, and keep the match for later, type leave.")
            return True
        return Wish.STOP_WAITING
