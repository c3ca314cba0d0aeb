"""What the answers say: the berths still open to each ship, and the hits left to account for."""

import numpy as np

from p2pfleet.computer.berths import Flags, Floats, berths_for, per_ship
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.rules import Answers


class Evidence:
    """A fleet fits the answers if each ship is on an `open` berth, none clash, and all clues hold.

    A clue says that ships cover exactly so many of a group of squares, without saying which ships.
    A `plain` hit is a clue of one square, and a `count` answer a clue of a whole salvo.

    A fleet that fits is as likely as the product of its berths' `weights`. Those of the open berths
    are equal, until `expect` says otherwise.
    """

    def __init__(self, knowledge: Knowledge) -> None:
        self.rules = rules = knowledge.rules
        self.berths = berths_for(rules)
        shape = (rules.rows, rules.columns)

        # Squares not yet shot, and ships not yet sunk, are dated after the last salvo.
        now = len(knowledge.history)
        self._shot_in = np.full(shape, now)
        for square, index in knowledge.shot.items():
            self._shot_in[square] = index
        self._sunk_in = np.array([knowledge.sunk.get(n, now) for n in range(len(rules.ships))])
        self.unshot: Flags = self._shot_in == now
        self.afloat: Flags = self._sunk_in == now

        self.hit: Flags = np.zeros(shape, bool)
        miss = np.zeros(shape, bool)
        named = np.zeros((len(rules.ships), *shape), bool)
        for square, result in knowledge.results.items():
            (self.hit if result.hit else miss)[square] = True
            if result.ship is not None:
                named[result.ship][square] = True

        self.open: Flags = self.berths.legal & (self.berths.covered(miss) == 0)
        self._keep_berths_that_sink_on_time()
        self._keep_berths_that_agree_with_hits(named)
        self.held = self._close_berths_that_must_clash()  # [ship, row, column]
        self.weights: Floats = self.open.astype(float)

        # A hit that one ship covers wherever it lies, such as a named one, says nothing more.
        loose_hits = np.flatnonzero(self.hit & ~self.held.any(axis=0))
        salvos = [
            (index, min(answer.hits, len(salvo)))
            for index, (salvo, answer) in enumerate(knowledge.history)
            if salvo[0] not in knowledge.results
        ]
        self.clue_hits = np.array([1] * len(loose_hits) + [hits for _, hits in salvos], np.intp)
        self.clue_squares: Floats = np.vstack(  # [clue, square]
            [
                np.arange(rules.area) == loose_hits[:, None],
                *(self._shot_in.ravel() == index for index, _ in salvos),
            ],
            dtype=float,
        )

    def expect(self, odds: Floats) -> None:
        """Take each berth to be so many times as likely as the answers alone would make it."""
        self.weights = self.open * odds

    def possible(self) -> Flags:
        """The squares on an open berth of a ship that is afloat."""
        covered: Flags = self.berths.spread(self.open)[self.afloat].sum(axis=0) > 0
        return covered

    def hit_shares(self) -> Floats:
        """For each square, 1 for a known hit, or else an equal share of its clue's hits."""
        shares = (self.clue_hits / self.clue_squares.sum(axis=1)) @ self.clue_squares
        return np.where(self.hit, 1.0, shares.reshape(self.hit.shape))

    def _keep_berths_that_sink_on_time(self) -> None:
        """A ship's last square was shot in the very salvo that sank it."""
        sunk_in = self._sunk_in[:, None, None]
        self.open &= self.berths.covered(self._shot_in > sunk_in) == 0
        self.open &= self.berths.covered(self._shot_in == sunk_in) > 0

    def _keep_berths_that_agree_with_hits(self, named: Flags) -> None:
        """A ship covers the hits that name it, and claims no hit that is not its own."""
        if self.rules.answers is Answers.NAMED:
            own = named.sum(axis=(1, 2))[:, None, None, None]
            self.open &= self.berths.covered(named) == own
        else:
            own = self.berths.covered(self.hit)
        self.open &= self.berths.claimed(self.hit) == own

    def _close_berths_that_must_clash(self) -> Flags:
        """Keep ships off the squares that another covers wherever it lies; return those squares."""
        while True:
            held: Flags = self.berths.spread(self.open) >= per_ship(self.open)[:, 0].clip(1)
            anyones = held.sum(axis=0) > 0
            clashing = self.open & (self.berths.claimed(anyones & ~held) > 0)
            if not clashing.any():
                return held
            self.open &= ~clashing
