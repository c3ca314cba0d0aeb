"""Choosing a shot or salvo by arrows, mouse or typing. It knows nothing of how it is drawn."""

from p2pfleet.model.match.keyboard import Keyboard
from p2pfleet.model.match.notepad import Notepad
from p2pfleet.wording import counted
from p2pfleet_protocol.game.battle import Seat, Turn
from p2pfleet_protocol.game.errors import GameError
from p2pfleet_protocol.game.squares import Salvo, Square, square_name
from p2pfleet_protocol.game.typed import parse_square
from p2pfleet_protocol.session.messages import MAX_CHAT

_MAX_TYPED = 4


class Aim:
    """One player's cursor, marks and typing. A mistake is explained in `problem`."""

    def __init__(self, keyboard: Keyboard, seat: Seat) -> None:
        state = keyboard.state
        self._state, self._seat = state, seat
        self.cursor = Square((state.rules.rows - 1) // 2, (state.rules.columns - 1) // 2)
        self.typed = ""
        self.stray_text = ""  # typed text that is no square, such as chat: it never aims or fires
        self.marks: list[Square] = []
        self.confirmed: Salvo | None = None  # fires as soon as the turn comes
        self.notepad = Notepad(state, seat)
        self.problem = ""
        self._just_separated = False
        # At one keyboard a turn starts unaimed, so that one Enter too many is not the other's shot.
        self._aimed = self._starts_aimed = not keyboard.passes
        self._pointed = False  # the player has put the cursor where it is

    @property
    def allowance(self) -> int:
        """How many shots the player's next turn has."""
        return self._state.battle.allowance_of(self._seat)

    @property
    def salvos(self) -> bool:
        """Whether the rules have salvos, so that squares are marked before they are fired."""
        return self._state.rules.shots != 1

    @property
    def complete(self) -> bool:
        """Whether there is something to fire: a whole salvo, or an open square that is aimed at."""
        return len(self.marks) == self.allowance if self.salvos else self.armed

    @property
    def armed(self) -> bool:
        """Whether the player has aimed at an open square. Where the cursor starts is no aim."""
        return self._aimed and self._pointed and not self.turn_under_cursor

    @property
    def in_flight(self) -> Salvo:
        """The squares that this player has fired at, and has no answer for yet."""
        return self._state.audit.salvo if self._state.battle.shooter is self._seat else ()

    @property
    def turn_under_cursor(self) -> Turn | None:
        """The earlier turn that shot the square under the cursor, if any did."""
        at = self._state.knowledge(self._seat).shot.get(self.cursor)
        return None if at is None else self._state.audit.answers(self._seat.other)[at]

    def point(self, square: Square) -> None:
        """Put the cursor on a square of the grid, and forget whatever was being typed."""
        if self._state.rules.contains(square):
            self.cursor = square
        self.typed = self.stray_text = self.problem = ""
        self._aimed = self._pointed = True
        self._just_separated = False

    def move(self, rows: int, columns: int) -> None:
        self.point(Square(self.cursor.row + rows, self.cursor.column + columns))

    def click(self, square: Square, secondary: bool) -> None:
        """Take a click: aim, or fire at the aimed square, or mark a square of a salvo."""
        again = self._aimed and self._pointed and square == self.cursor
        self.point(square)
        if secondary:
            self.guess()
        elif self.salvos:
            self.toggle()
        elif again:
            self.enter()

    def type(self, character: str) -> None:
        """Take a typed letter or digit, and move the cursor to the square that is being named.

        In a salvo, starting to type the next square marks the one before.
        """
        square = self._typed_square()
        if self.stray_text or (character.isalpha() and self.typed[-1:].isalpha() and not square):
            self._add_stray(character)
            return
        if square and not (character.isdecimal() and self.typed[-1].isdecimal()):
            self.separate()
            self.typed = ""
        elif character.isalpha() and any(map(str.isalpha, self.typed)):
            self.typed = ""
        self._retype(self.typed + character.upper())

    def erase(self) -> None:
        """Take back the last character typed or, if there is none, the last mark."""
        if self.stray_text:
            left, self.stray_text = self.stray_text[:-1], ""
            if len(left) > 1:
                self.stray_text = left
            else:
                self._retype(left.upper())
        elif self.typed:
            self._retype(self.typed[:-1])
        elif self.marks:
            self.marks.pop()
            self.confirmed, self.problem = None, ""

    def separate(self) -> None:
        """Take a comma or space, which ends a typed square. One inside `b 7` is skipped."""
        if self.stray_text:
            self._add_stray(" ")
        elif self.salvos and self._typed_square():
            self.toggle()
            self._just_separated = True  # the space in `a1, b2` must not unmark A1

    def space(self) -> None:
        """Take the space bar: end what is being typed, or else mark or unmark the square."""
        if self.typed or self.stray_text:
            self.separate()
        elif self.salvos and not self._just_separated:
            self.toggle()

    def clear(self) -> bool:
        """Forget all typing, marks and any held shot. Returns False if there was none."""
        anything = bool(self.typed or self.stray_text or self.marks or self.confirmed)
        self.stray_text = ""
        self.typed, self.marks, self.confirmed, self.problem = "", [], None, ""
        return anything

    def toggle(self) -> None:
        """Mark or unmark the square under the cursor as part of the salvo."""
        self.typed, self.confirmed, self.problem, self._aimed = "", None, "", True
        if self.cursor in self.marks:
            self.marks.remove(self.cursor)
        elif len(self.marks) >= self.allowance:
            self.problem = "The salvo is full: unmark a square first."
        elif self._may_fire((self.cursor,), 1):
            self.marks.append(self.cursor)

    def enter(self) -> None:
        """Take Enter: confirm the shot or the full salvo, or else mark one more square.

        A typed salvo is confirmed by the Enter that marks its last square. Enter never unmarks.
        """
        typed = bool(self.typed)
        if self.stray_text:
            self.stray_text, self.problem = "", "That is not a square, so nothing was fired."
            if self._state.remote:
                self.problem += " / opens the chat."
        elif typed and not self._typed_square():
            self._explain_typed()
        elif not self._aimed:
            self.problem = f"{self._state.audit.name(self._seat)}, aim first, then fire."
        elif not self.salvos:
            self.typed = ""
            self._confirm((self.cursor,))
        elif self.cursor in self.marks and (short := self.allowance - len(self.marks)) > 0:
            self.typed = ""
            self.problem = f"Not yet: mark {'one' if short == 1 else short} more."
        elif self.cursor not in self.marks and (typed or len(self.marks) < self.allowance):
            self.toggle()
            if typed and not self.problem and len(self.marks) == self.allowance:
                self._confirm(tuple(self.marks))
        else:
            self.typed = ""
            self._confirm(tuple(self.marks))

    def take(self) -> Salvo | None:
        """Hand over the confirmed salvo, if it is still legal now that the turn has come."""
        salvo, self.confirmed = self.confirmed, None
        if salvo and self._may_fire(salvo, self.allowance):
            self.marks = []
            return salvo
        return None

    def fallback_salvo(self) -> Salvo:
        """Return what to fire if time runs out: the marks and any square typed, or the cursor."""
        shot = self._state.knowledge(self._seat).shot
        pointed = [self.cursor] if self._typed_square() or not self.salvos else []
        chosen = dict.fromkeys([*self.marks, *pointed])
        return tuple(square for square in chosen if square not in shot)[: self.allowance]

    def remove_fired(self, fired: Salvo) -> None:
        """Unmark the squares of a salvo that was fired, perhaps by the clock."""
        self.marks = [square for square in self.marks if square not in fired]
        self._aimed = self._starts_aimed

    def guess(self) -> None:
        """Pencil a guess under the cursor. A square typed for that is not part of the salvo."""
        self.typed = self.problem = ""
        self.notepad.guess(self.cursor)

    def _confirm(self, salvo: Salvo) -> None:
        self.confirmed = salvo if self._may_fire(salvo, self.allowance) else None

    def _may_fire(self, salvo: Salvo, allowance: int) -> bool:
        flying = [square for square in salvo if square in self.in_flight]
        self.problem = f"{square_name(flying[0])} was just shot." if flying else ""
        if len(salvo) > allowance:
            self.problem = f"You now have {counted(allowance, 'shot')}: unmark a square."
        elif not self.problem:
            try:
                self._state.knowledge(self._seat).check_salvo(salvo, allowance)
            except GameError as error:
                self.problem = str(error)
        return not self.problem

    def _add_stray(self, character: str) -> None:
        words = (self.stray_text or self.typed.lower()) + character
        self.stray_text, self.typed, self.problem = words[:MAX_CHAT], "", ""

    def _retype(self, text: str) -> None:
        self.typed, self.problem = text[:_MAX_TYPED], ""
        if square := self._typed_square():
            self.cursor, self._aimed, self._pointed = square, True, True
        elif any(map(str.isalpha, text)) and any(c.isdecimal() and c != "0" for c in text):
            self._explain_typed()

    def _typed_square(self) -> Square | None:
        try:
            return parse_square(self._state.rules, self.typed)
        except GameError:
            return None

    def _explain_typed(self) -> None:
        try:
            parse_square(self._state.rules, self.typed)
        except GameError as error:
            self.problem = str(error)
