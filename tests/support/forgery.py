"""Provers that seal what they like, and go through with a proof whether or not it is true."""

from collections import Counter
from copy import copy
from itertools import product

from msgspec.structs import replace as edit

from p2pfleet_protocol.encoding import encode
from p2pfleet_protocol.fairplay.commitments import HiddenFleet, derive, read_claim
from p2pfleet_protocol.fairplay.format1.bodies import leaves_of
from p2pfleet_protocol.fairplay.format1.tree import TreeFleet
from p2pfleet_protocol.fairplay.violations import Offence
from p2pfleet_protocol.game.fleet import berth, direction_of
from p2pfleet_protocol.game.squares import Square
from p2pfleet_protocol.proofs.fleet import fleet_is_legal
from p2pfleet_protocol.proofs.group import ORDER, add
from p2pfleet_protocol.proofs.ring import FalseStatement, Prover

ORDER_TWO = (2**255 - 20).to_bytes(32, "little")  # (0, -1): on the curve, outside the subgroup


def with_word(proof, at, change):
    words = [proof[start : start + 32] for start in range(0, len(proof), 32)]
    words[at] = change(words[at])
    return b"".join(words)


def outside_the_subgroup(point):
    return add(point, ORDER_TWO)


def unreduced(scalar):
    return (int.from_bytes(scalar, "little") + ORDER).to_bytes(32, "little")


class Liar(Prover):
    """Its first seals hold `values`, in place of what the statement asks for; None lets one be."""

    def __init__(self, context, key=b"key", values=()):
        super().__init__(context, key)
        self.values = iter(values)

    def seal(self, value):
        instead = next(self.values, None)
        return super().seal(value if instead is None else instead)

    def one_of(self, options, secret):
        return super().one_of(options, secret % len(options))

    def true_option(self, options):
        try:
            return super().true_option(options)
        except FalseStatement:
            return 0


def layers_from(rules, berths):
    """What each layer holds for any squares at all, worked out apart from the code under test."""
    margin = range(1 if rules.touching else 2)
    layers = {"cover": Counter(), "marks": Counter(), "tags": Counter()}
    for ship, squares in enumerate(berths):
        layers["cover"].update(
            {(r + i, c + j) for r, c in squares for i, j in product(margin, margin)}
        )
        for square in squares:
            layers["marks"][square] += 1 + ship if rules.answers == "named" else 1
            layers["tags"][square] += 32**ship
    return layers


def seal_board(context, rules, layers, berths, key=b"key", then=()):
    """A `Liar` that has sealed these layers, and argued that the ships start as `berths` do.

    `then` has the values for the seals that follow the layers.
    """
    extra = 0 if rules.touching else 1
    grown = list(product(range(rules.rows + extra), range(rules.columns + extra)))
    values = [layers["cover"][square] for square in grown]
    for name in ["marks"] if rules.answers == "named" else ["marks", "tags"]:
        values += [layers[name][square] for square in rules.squares()]
    said = [squares or (Square(0, 0),) for squares in (*berths, *[()] * len(rules.ships))]
    straight = [
        berth(squares[0], direction_of(squares), ship.length)
        for ship, squares in zip(rules.ships, said, strict=False)
    ]
    liar = Liar(context, key, [*values, *then])
    return liar, fleet_is_legal(liar, rules, straight)


class _Forged:
    def under_hash(self, fleet_hash):
        """The same fleet, proved beside a hash that is not its own."""
        other = copy(self)
        other.commit = edit(self.commit, fleet=fleet_hash, proof=other._prove_fleet(fleet_hash))
        return other


class ForgedFleet(_Forged, HiddenFleet):
    """For a legal fleet and true answers, it gives the very bytes that an honest seat would."""

    def insist(self, asked, body):
        try:
            claim = read_claim(self._scope.rules, asked, body)
        except Offence:
            return body
        return edit(body, proof=self._prove_answer(asked, claim))

    def _prove_fleet(self, fleet_hash):
        rules, berths = self._scope.rules, self.fleet.berths
        context, layers = self._scope.context(fleet_hash), layers_from(rules, berths)
        liar, self._board = seal_board(context, rules, layers, berths, self._key())
        return liar.proof

    def _prover(self, context):
        return Liar(context, self._key())

    def _key(self):
        return derive(self._secret, "proof-key", self.fleet.berths)


class ForgedTree(_Forged, TreeFleet):
    def insist(self, asked, body):
        leaves = zip(leaves_of(body), body.marks, strict=True)
        return edit(body, proof=encode([edit(leaf, mark=mark) for leaf, mark in leaves]))


FORGED = {1: ForgedTree, 2: ForgedFleet}
