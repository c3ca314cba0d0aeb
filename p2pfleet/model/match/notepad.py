"""A player's guesses under `count` answers, and the salvos whose counts they contradict."""

from collections.abc import Mapping
from enum import StrEnum

import msgspec

from p2pfleet.play.events import SeatState
from p2pfleet.store.notes import load_notes, save_notes
from p2pfleet.wording import counted, turn_noun
from p2pfleet_protocol.game.battle import Seat, Turn
from p2pfleet_protocol.game.rules import Answers
from p2pfleet_protocol.game.squares import Square, square_name


class Guess(StrEnum):
    SHIP = "ship"
    WATER = "water"


class Notepad:
    """One player's guesses. They are saved beside the record, so that they survive a resume."""

    def __init__(self, state: SeatState, seat: Seat) -> None:
        self._state, self._seat = state, seat
        self._page = "pencil" if seat is state.seat else "friends_pencil"
        saved = getattr(load_notes(state.record), self._page) if state.record else {}
        self._guesses = {
            square: guess
            for square in state.rules.squares()
            for guess in Guess
            if saved.get(square_name(square)) == guess
        }

    @property
    def guesses(self) -> Mapping[Square, Guess]:
        """The guesses about squares that no answer has settled yet."""
        told = self._state.knowledge(self._seat).results
        return {square: guess for square, guess in self._guesses.items() if square not in told}

    def guess(self, square: Square) -> None:
        """Change the guess about a square: from none to ship, to water, and back to none."""
        known = self._state.knowledge(self._seat)
        if known.rules.answers is not Answers.COUNT or square in known.results:
            return
        match self._guesses.pop(square, None):
            case None:
                self._guesses[square] = Guess.SHIP
            case Guess.SHIP:
                self._guesses[square] = Guess.WATER
        self._save()

    def clear(self) -> None:
        if self._guesses:
            self._guesses.clear()
            self._save()

    def contradictions(self) -> dict[Turn, str]:
        """Return each salvo whose count the guesses cannot fit, with the reason."""
        guesses, found = self.guesses, {}
        salvos = self._state.audit.answers(self._seat.other) if guesses else ()
        for number, turn in enumerate(salvos, 1):
            hits, guessed = turn.answer.hits, [guesses.get(square) for square in turn.salvo]
            ships, room = guessed.count(Guess.SHIP), len(guessed) - guessed.count(Guess.WATER)
            told = f"{turn_noun(self._state.rules).title()} {number} had {counted(hits, 'hit')}"
            if ships > hits:
                found[turn] = f"{told}, but you guess {counted(ships, 'ship square')}."
            elif room < hits:
                found[turn] = f"{told}, but your guesses leave room for {room}."
        return found

    def _save(self) -> None:
        if record := self._state.record:
            page = {square_name(square): guess.value for square, guess in self._guesses.items()}
            save_notes(record, msgspec.structs.replace(load_notes(record), **{self._page: page}))
