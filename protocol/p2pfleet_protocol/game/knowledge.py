"""What a shooter knows of the other grid: their own salvos, the answers, and what follows."""

from collections.abc import Iterator

from p2pfleet_protocol.game.answers import HIT, MISS, Answer, Result
from p2pfleet_protocol.game.errors import IllegalSalvo, SalvoFault
from p2pfleet_protocol.game.rules import Answers, Rules
from p2pfleet_protocol.game.squares import ROW_LETTERS, Salvo, Square, square_name, surroundings


class Knowledge:
    """Grows by `record`. Everything else reads."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.history: list[tuple[Salvo, Answer]] = []
        self.shot: dict[Square, int] = {}  # every square shot, with its salvo's index in `history`
        self.results: dict[Square, Result] = {}  # under `count`, only of all-or-nothing salvos
        self.sunk: dict[int, int] = {}  # every ship sunk, with its salvo's index in `history`
        self.hits = 0

    def record(self, salvo: Salvo, answer: Answer) -> None:
        index = len(self.history)
        self.history.append((salvo, answer))
        self.shot.update(dict.fromkeys(salvo, index))
        self.sunk.update(dict.fromkeys(answer.sunk, index))
        self.hits += answer.hits
        if answer.results is not None:
            self.results.update(zip(salvo, answer.results, strict=True))
        elif answer.hits in (0, len(salvo)):
            self.results.update(dict.fromkeys(salvo, HIT if answer.hits else MISS))

    def afloat(self) -> list[int]:
        return [ship for ship in range(len(self.rules.ships)) if ship not in self.sunk]

    def unshot(self) -> list[Square]:
        return [square for square in self.rules.squares() if square not in self.shot]

    def check_salvo(self, salvo: Salvo, allowance: int) -> None:
        """Raise `IllegalSalvo` unless these are `allowance` different squares, none shot before."""
        for position, square in enumerate(salvo):
            if not self.rules.contains(square):
                raise IllegalSalvo(SalvoFault.OFF_GRID, off_grid(self.rules, square))
            if square in self.shot:
                raise IllegalSalvo(SalvoFault.REPEATED, f"{square_name(square)} was shot before.")
            if square in salvo[:position]:
                message = f"{square_name(square)} is in the salvo twice."
                raise IllegalSalvo(SalvoFault.REPEATED, message)
        if len(salvo) != allowance:
            wanted = "one square" if allowance == 1 else f"{allowance} squares"
            message = f"This turn takes {wanted}, not {len(salvo)}."
            raise IllegalSalvo(SalvoFault.WRONG_COUNT, message)

    def wrecks(self) -> set[Square]:
        """Squares known to belong to a sunk ship."""
        if self.rules.answers is Answers.NAMED:
            return {square for square, result in self.results.items() if result.ship in self.sunk}
        if self.rules.touching:
            return set()  # a run of hits could be several ships
        # Each run of hits is one ship. A sunk ship is a run of its length, completed by the salvo
        # that sank it; that identifies it unless more runs fit than ships sank.
        runs = list(self._runs_of_hits())
        wrecks: set[Square] = set()
        for index, (salvo, answer) in enumerate(self.history):
            if salvo[0] not in self.results:
                break  # from here on, a run may be missing squares
            lengths = [self.rules.ships[ship].length for ship in answer.sunk]
            for length in set(lengths):
                fitting = [
                    run
                    for run in runs
                    if len(run) == length and max(self.shot[square] for square in run) == index
                ]
                if len(fitting) == lengths.count(length):
                    wrecks.update(*fitting)
        return wrecks

    def dead_water(self) -> set[Square]:
        """Unshot squares that the no-touch rule shows to be empty."""
        if self.rules.touching:
            return set()
        dead = surroundings(self.wrecks())
        for (row, column), result in self.results.items():
            if result.hit:
                dead.update(Square(row + r, column + c) for r in (-1, 1) for c in (-1, 1))
        return {square for square in dead if self.rules.contains(square)} - self.shot.keys()

    def _runs_of_hits(self) -> Iterator[set[Square]]:
        hits = {square for square, result in self.results.items() if result.hit}
        while hits:
            run = {hits.pop()}
            while more := hits & surroundings(run):
                run |= more
                hits -= more
            yield run


def off_grid(rules: Rules, square: Square) -> str:
    if 0 <= square.row < rules.rows:
        limit = f"columns run from 1 to {rules.columns}"
    else:
        limit = f"rows run from A to {ROW_LETTERS[rules.rows - 1]}"
    return f"{square_name(square)} is off the grid: {limit}."
