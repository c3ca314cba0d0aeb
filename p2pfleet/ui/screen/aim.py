"""Choosing a shot or salvo by arrows, mouse or typing. It knows nothing of how it is drawn."""

from p2pfleet.play.table import Table
from p2pfleet.present.sentences import counted
from p2pfleet_protocol.game.errors import GameError
from p2pfleet_protocol.game.squares import Salvo, Square, square_name
from p2pfleet_protocol.game.typed import parse_square

_MAX_TYPED = 4
PENCIL = ("", "x", "o")  # no guess, a ship, water


class Aim:
    def __init__(self, table: Table) -> None:
        self._table = table
        self.cursor = Square((table.rules.rows - 1) // 2, (table.rules.columns - 1) // 2)
        self.typed = ""
        self.marks: list[Square] = []
        self.confirmed: Salvo | None = None  # fires as soon as the turn comes
        self.pencil: dict[Square, str] = {}
        self.problem = ""
        self._just_separated = False

    @property
    def allowance(self) -> int:
        return self._table.battle.allowance_of(self._table.seat)

    @property
    def salvos(self) -> bool:
        return self._table.rules.shots != 1

    def point(self, square: Square) -> None:
        if self._table.rules.contains(square):
            self.cursor = square
        self.typed, self.problem, self._just_separated = "", "", False

    def type(self, character: str) -> None:
        """The cursor follows. Starting on the next square of a salvo marks the one before."""
        if self._typed_square() and not (character.isdecimal() and self.typed[-1].isdecimal()):
            self.separate()
            self.typed = ""
        elif character.isalpha() and any(map(str.isalpha, self.typed)):
            self.typed = ""
        self._retype(self.typed + character.upper())

    def erase(self) -> None:
        if self.typed:
            self._retype(self.typed[:-1])
        elif self.marks:
            self.marks.pop()
            self.confirmed, self.problem = None, ""

    def separate(self) -> None:
        """A space or comma: ends a typed square, or does nothing inside one, as in `b 7`."""
        if self.salvos and self._typed_square():
            self.toggle()
            self._just_separated = True  # the space in `a1, b2` must not unmark A1

    def space(self) -> None:
        if self.typed:
            self.separate()
        elif not self._just_separated:
            self.toggle()

    def clear(self) -> bool:
        """False if there was nothing to clear."""
        anything = bool(self.typed or self.marks or self.confirmed)
        self.typed, self.marks, self.confirmed, self.problem = "", [], None, ""
        return anything

    def toggle(self) -> None:
        self.typed, self.confirmed, self.problem = "", None, ""
        if self.cursor in self.marks:
            self.marks.remove(self.cursor)
        elif len(self.marks) >= self.allowance:
            self.problem = "The salvo is full: unmark a square first."
        elif self._may_fire((self.cursor,), 1):
            self.marks.append(self.cursor)

    def enter(self) -> None:
        """A salvo picked by cursor takes an Enter after its last mark; a typed one does not."""
        typed = bool(self.typed)
        if typed and not self._typed_square():
            self._explain_typed()
        elif not self.salvos:
            self.typed = ""
            self._confirm((self.cursor,))
        elif typed or len(self.marks) < self.allowance:
            self.toggle()
            if typed and not self.problem and len(self.marks) == self.allowance:
                self._confirm(tuple(self.marks))
        else:
            self._confirm(tuple(self.marks))

    def take(self) -> Salvo | None:
        """The confirmed salvo, if it is still legal now that the turn has come."""
        salvo, self.confirmed = self.confirmed, None
        if salvo and self._may_fire(salvo, self.allowance):
            self.marks = []
            return salvo
        return None

    def guess(self) -> None:
        now = self.pencil.get(self.cursor, "")
        self.pencil[self.cursor] = PENCIL[(PENCIL.index(now) + 1) % len(PENCIL)]

    def _confirm(self, salvo: Salvo) -> None:
        self.confirmed = salvo if self._may_fire(salvo, self.allowance) else None

    def _may_fire(self, salvo: Salvo, allowance: int) -> bool:
        table = self._table
        in_flight = table.audit.salvo if table.battle.shooter is table.seat else ()
        self.problem = next(
            (f"{square_name(s)} was just shot." for s in salvo if s in in_flight), ""
        )
        if len(salvo) > allowance:
            self.problem = f"You now have {counted(allowance, 'shot')}: unmark a square."
        elif not self.problem:
            try:
                table.knowledge(table.seat).check_salvo(salvo, allowance)
            except GameError as error:
                self.problem = str(error)
        return not self.problem

    def _retype(self, text: str) -> None:
        self.typed, self.problem = text[:_MAX_TYPED], ""
        if square := self._typed_square():
            self.cursor = square
        elif any(map(str.isalpha, text)) and any(c.isdecimal() and c != "0" for c in text):
            self._explain_typed()

    def _typed_square(self) -> Square | None:
        try:
            return parse_square(self._table.rules, self.typed)
        except GameError:
            return None

    def _explain_typed(self) -> None:
        try:
            parse_square(self._table.rules, self.typed)
        except GameError as error:
            self.problem = str(error)
