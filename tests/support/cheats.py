"""A catalogue of dishonest peers, and the scripted match in which each one cheats.

The victim starts, fires the six shots of `VICTIM_SHOTS` and then resigns, so the cheat stands to
win. With the opening in entries 1 to 6, the cheat's own entries are:

    answer to   J10    E1       G1         G2           E2       E3
    the truth   miss   Cruiser  Destroyer  sinks it     Cruiser  sinks it
    entry       8      12       16         20           24       28         reveal: 32
    turn        1      3        5          7            9        11
    its shots   9      13       17         21           25       29
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from random import Random

import msgpack
from msgspec.structs import replace as edit

from p2pfleet_protocol.encoding import decode, encode
from p2pfleet_protocol.fairplay.bodies import Body, Commit, ProvedAnswer, Reveal, Shot, Toss
from p2pfleet_protocol.fairplay.commitments import Commitments, Scope
from p2pfleet_protocol.fairplay.entries import read_entry, sign_entry
from p2pfleet_protocol.fairplay.referee import Phase
from p2pfleet_protocol.fairplay.signer import Signer
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.presets import CLASSIC
from p2pfleet_protocol.game.rules import Answers
from p2pfleet_protocol.game.squares import Square
from tests.support.duel import GUEST, HOST, KEYS, Duel, squares

CARRIER, BATTLESHIP, CRUISER, SUBMARINE, DESTROYER = range(5)
FLEET = Fleet(
    tuple(map(squares, ["A1 A2 A3 A4 A5", "C1 C2 C3 C4", "E1 E2 E3", "E4 E5 E6", "G1 G2"]))
)
VICTIM_FLEET = "A1 across, C1 across, E1 across, G1 across, I1 across"
VICTIM_SHOTS = ["J10", "E1", "G1", "G2", "E2", "E3"]
REVEAL = 32
SECRET = Random("cheat").randbytes(32)


def fleet_with(**changes):
    names = ["carrier", "battleship", "cruiser", "submarine", "destroyer"]
    berths = [changes.get(name, berth) for name, berth in zip(names, FLEET.berths, strict=True)]
    return Fleet(tuple(squares(b) if isinstance(b, str) else b for b in berths if b is not None))


class Rogue:
    """Plays as an honest seat would, except where its cheat has a trick for that entry."""

    def __init__(self, cheat, seat, referee, key=None):
        self.cheat, self.seat, self.referee = cheat, seat, referee
        self.key = key or KEYS[seat]
        self.honest = Signer(seat, self.key, referee)
        self.honest.opening = self.opening(cheat.fleet)

    def opening(self, fleet, scope=None):
        return Commitments(scope or self.referee.scope(self.seat), fleet, SECRET)

    def sign(self, body, previous=None):
        data = body if isinstance(body, bytes) else encode(body)
        return sign_entry(self.key, self.seat, previous or self.referee.chain.head, data)

    def body_of(self, number):
        return decode(self.referee.chain.entries[number - 1].body, Body)

    def entries(self):
        """What it sends now that it owes an entry."""
        referee = self.referee
        body = self.honest.routine()
        if body is None:
            unshot = referee.battle.knowledge[self.seat].unshot()
            body = Shot(tuple(unshot[::-1][: referee.battle.allowance]))
        tricks = self.cheat.tricks
        trick = tricks.get(len(referee.chain) + 1) or tricks.get(type(body))
        made = trick(self, body) if trick else body
        return made if isinstance(made, list) else [self.sign(made)]


@dataclass
class Cheat:
    name: str
    caught: dict  # by kind of answer: the violation, and the entry that convicts
    tricks: dict[object, Callable] = field(default_factory=dict)  # by entry number or body type
    fleet: Fleet = FLEET
    rules: dict = field(default_factory=dict)
    turn: int | None = None  # that the finding must name

    def rules_under(self, answers):
        return replace(CLASSIC, answers=Answers(answers), **self.rules)

    def caught_at(self, answers, seat):
        kind, entry = self.caught[answers]
        return kind, entry[seat] if isinstance(entry, dict) else entry


def run(cheat, seat, answers):
    """The duel as it stands when the referee has stopped it, or it has run to its end."""
    duel = Duel(cheat.rules_under(answers), first=seat.other)
    referee, victim = duel.referee, duel.seats[seat.other]
    rogue, shots = Rogue(cheat, seat, referee), list(VICTIM_SHOTS)
    while referee.phase is not Phase.OVER:
        if referee.owed is seat:
            for raw in rogue.entries():
                referee.take(raw)
        elif body := victim.routine():
            victim.sign(body)
        elif shots:
            filler = [Square(7, len(shots))] * (referee.battle.allowance - 1)
            victim.shoot((*squares(shots.pop(0)), *filler))
        else:
            victim.resign()
    return duel


def always(kind, entry):
    return dict.fromkeys(["named", "plain", "count"], (kind, entry))


def with_proofs(kind, entry):
    return dict.fromkeys(["named", "plain"], (kind, entry))


def sinking(entry):
    """Only named answers prove a sinking as it is announced."""
    return always("false-sinking", REVEAL) | {"named": ("false-sinking", entry)}


def setting(**fields):
    return lambda rogue, body: edit(body, **fields)


def marking(mark, **fields):
    return lambda rogue, body: edit(
        body, proofs=tuple(edit(proof, mark=mark) for proof in body.proofs), **fields
    )


def proving(change):
    return lambda rogue, body: edit(body, proofs=(change(rogue, body.proofs[0]),))


def firing(*targets):
    return lambda rogue, body: Shot(targets)


def sending(data):
    return lambda rogue, body: data


def then(second):
    """The honest entry, and another on top of it."""

    def trick(rogue, body):
        raw = rogue.sign(body)
        return [raw, rogue.sign(second(rogue), read_entry(raw).hash)]

    return trick


def also(second):
    """The honest entry, and another in the same place."""
    return lambda rogue, body: [rogue.sign(body), rogue.sign(second(rogue, body))]


def committing_to_other_squares(fleet):
    def commit(rogue, body):
        rogue.honest.opening = rogue.opening(fleet)
        return edit(body, squares=rogue.honest.opening.commit.squares)

    return {Commit: commit, Reveal: setting(berths=FLEET.berths)}


def _move_destroyer(rogue, body):
    rogue.honest.opening = rogue.opening(fleet_with(destroyer="I1 I2"))
    return rogue.honest.routine()


def _foreign_commit(rogue, body):
    """The guest sends the host's back. The host, who goes first, reuses one from another match."""
    if rogue.seat is GUEST:
        return rogue.body_of(3)
    return rogue.opening(FLEET, Scope(rogue.referee.rules, bytes(32), HOST)).commit


def _foreign_toss(rogue, body):
    return rogue.body_of(5) if rogue.seat is GUEST else body


def _inner_node_as_leaf(rogue, proof):
    return edit(proof, salt=proof.path[0], path=proof.path[1:])


def _early_reveal(rogue, body):
    """Go back to before the first answer, and resign there."""
    return [rogue.sign(rogue.honest.opening.reveal(), rogue.referee.chain.entries[6].hash)]


def _illegal(name, fleet, **rules):
    return Cheat(name, always("illegal-fleet", REVEAL), fleet=fleet, rules=rules)


_COMMIT, _TOSS = {HOST: 3, GUEST: 4}, {HOST: 5, GUEST: 6}
_AT_REVEAL = {"count": ("false-answer", REVEAL)}
_RECUT = fleet_with(cruiser="E4 E5 E6", submarine="E1 E2 E3")

# fmt: off
CHEATS = [
    Cheat("false miss", with_proofs("false-answer", 28) | _AT_REVEAL,
          {28: marking(0, hits=0, sunk=())}, turn=11),
    Cheat("false hit", with_proofs("false-answer", 8) | _AT_REVEAL,
          {8: marking(1, hits=1)}, turn=1),
    Cheat("false ship name", {"named": ("false-answer", 12)}, {12: marking(1 + CARRIER)}, turn=3),
    Cheat("false count", with_proofs("false-answer", 12) | _AT_REVEAL,
          {12: setting(hits=2)}, rules={"shots": 2}, turn=3),
    Cheat("more hits than shots", {"count": ("impossible-answer", 8)},
          {8: setting(hits=2)}, turn=1),
    Cheat("hidden sinking", sinking(28), {28: setting(sunk=())}, turn=11),
    Cheat("early sinking", sinking(16),
          {16: setting(sunk=(DESTROYER,)), 20: setting(sunk=())}, turn=5),
    Cheat("late sinking", sinking(20),
          {20: setting(sunk=()), 24: setting(sunk=(DESTROYER,))}, turn=7),
    Cheat("misnamed sinking", sinking(28), {28: setting(sunk=(SUBMARINE,))}, turn=11),
    Cheat("a ship sunk twice", always("false-sinking", 24), {24: setting(sunk=(DESTROYER,))}),
    Cheat("a sinking on a miss", always("impossible-answer", 8) | {"named": ("false-sinking", 8)},
          {8: setting(sunk=(DESTROYER,))}),
    Cheat("a sunk ship from no fleet", always("malformed", 12), {12: setting(sunk=(5,))}),
    Cheat("sinkings out of fleet order", always("malformed", 12), {12: setting(sunk=(4, 2))}),
    Cheat("a ship moved during play",
          with_proofs("bad-proof", 16) | {"count": ("moved-fleet", REVEAL)}, {16: _move_destroyer}),
    Cheat("a ship moved at the reveal", always("moved-fleet", REVEAL),
          {Reveal: setting(berths=fleet_with(carrier="I1 I2 I3 I4 I5").berths)}),
    Cheat("touching ships re-cut at the reveal",
          always("moved-fleet", REVEAL) | {"named": ("false-sinking", 28)},
          {28: setting(sunk=(SUBMARINE,)), Reveal: setting(berths=_RECUT.berths)}),
    Cheat("a false secret", always("moved-fleet", REVEAL), {Reveal: setting(secret=bytes(32))}),
    _illegal("an empty fleet", Fleet(())),
    _illegal("ships with no squares", Fleet(((),) * 5)),
    _illegal("a fleet that lacks a ship", fleet_with(destroyer=None)),
    _illegal("a ship too many", Fleet((*FLEET.berths, squares("I9")))),
    _illegal("a short ship", fleet_with(carrier="A1 A2")),
    _illegal("overlapping ships", fleet_with(battleship="A5 B5 C5 D5")),
    _illegal("a bent ship", fleet_with(carrier="A1 A2 A3 A4 B4")),
    _illegal("a ship in pieces", fleet_with(carrier="A1 A2 A3 A4 A6")),
    _illegal("a ship off the grid", fleet_with(carrier="A8 A9 A10 A11 A12")),
    _illegal("ships that touch when they may not", FLEET, touching=False),
    Cheat("squares that differ from the fleet, unshot", always("false-commitment", REVEAL),
          committing_to_other_squares(fleet_with(carrier="I1 I2 I3 I4 I5"))),
    Cheat("squares that differ from the fleet, and dodge the shots", always("false-answer", REVEAL),
          committing_to_other_squares(fleet_with(cruiser="I1 I2 I3")), turn=3),
    Cheat("a made-up squares commitment",
          with_proofs("bad-proof", 8) | {"count": ("false-commitment", REVEAL)},
          {Commit: setting(squares=bytes(32))}),
    Cheat("a made-up fleet commitment", always("moved-fleet", REVEAL),
          {Commit: setting(fleet=bytes(32))}),
    Cheat("a copied commitment", always("false-coin", _TOSS),
          {Commit: _foreign_commit, Toss: _foreign_toss}),
    Cheat("a changed coin share", always("false-coin", _TOSS), {Toss: setting(share=bytes(32))}),
    Cheat("a false coin salt", always("false-coin", _TOSS), {Toss: setting(salt=bytes(32))}),
    Cheat("a false miss with a made-up salt", with_proofs("bad-proof", 12),
          {12: proving(lambda rogue, proof: edit(proof, mark=0, salt=bytes(32)))}),
    Cheat("an empty path", with_proofs("bad-proof", 8),
          {8: proving(lambda rogue, proof: edit(proof, path=()))}),
    Cheat("a path too long", with_proofs("bad-proof", 8),
          {8: proving(lambda rogue, proof: edit(proof, path=(*proof.path, bytes(32))))}),
    Cheat("a path backwards", with_proofs("bad-proof", 8),
          {8: proving(lambda rogue, proof: edit(proof, path=proof.path[::-1]))}),
    Cheat("an inner node as a leaf", with_proofs("bad-proof", 8),
          {8: proving(_inner_node_as_leaf)}),
    Cheat("a good path for another square", with_proofs("bad-proof", 12),
          {12: proving(lambda rogue, proof: rogue.honest.opening.prove(Square(3, 0)))}),
    Cheat("no proof", with_proofs("bad-proof", 8), {8: setting(proofs=())}),
    Cheat("a proof where none is due", {"count": ("bad-proof", 8)},
          {8: lambda rogue, body: edit(body, proofs=(rogue.honest.opening.prove(Square(9, 9)),))}),
    Cheat("an answer that the rules lack", with_proofs("malformed", 8), {8: marking(6)}),
    Cheat("a second shot out of turn", always("out-of-turn", 10),
          {9: then(lambda rogue: Shot(squares("A1")))}),
    Cheat("a resignation out of turn", always("out-of-turn", 10),
          {9: then(lambda rogue: rogue.honest.opening.reveal())}),
    Cheat("an entry after the end", always("out-of-turn", REVEAL + 1),
          {Reveal: then(lambda rogue: Shot(squares("A1")))}),
    Cheat("a shot in place of an answer", always("wrong-entry", 8), {8: firing(Square(0, 0))}),
    Cheat("an answer in place of a shot", always("wrong-entry", 9),
          {9: sending(ProvedAnswer(0, (), ()))}),
    Cheat("a reveal before the toss", always("wrong-entry", _TOSS),
          {Toss: lambda rogue, body: rogue.honest.opening.reveal()}),
    Cheat("a second commitment", always("wrong-entry", _TOSS),
          {Toss: lambda rogue, body: rogue.honest.opening.commit}),
    Cheat("a repeated shot", always("shot-repeated", 13), {13: firing(Square(9, 9))}, turn=4),
    Cheat("one square twice in a salvo", always("shot-repeated", 9),
          {9: firing(Square(0, 0), Square(0, 0))}, rules={"shots": 2}),
    Cheat("a shot past the edge", always("shot-off-grid", 9), {9: firing(Square(0, 10))}),
    Cheat("a shot far off the grid", always("shot-off-grid", 9), {9: firing(Square(-1, 2**63))}),
    Cheat("too many shots", always("shot-count", 9), {9: firing(Square(0, 0), Square(0, 1))}),
    Cheat("too few shots", always("shot-count", 9), {9: firing(Square(0, 0))}, rules={"shots": 2}),
    Cheat("no shot", always("shot-count", 9), {9: firing()}),
    Cheat("two versions of a shot", always("two-versions", 10), {9: also(firing(Square(0, 0)))}),
    Cheat("two versions of a commitment", always("two-versions", {HOST: 4, GUEST: 5}),
          {Commit: also(setting(fleet=bytes(32)))}),
    Cheat("a reveal hung on a point before the lies", always("two-versions", 24),
          {24: _early_reveal}),
    Cheat("signed garbage", always("malformed", 8), {8: sending(b"\xc1 not msgpack")}),
    Cheat("a signed empty body", always("malformed", _COMMIT), {Commit: sending(b"")}),
    Cheat("signed deep nesting", always("malformed", 9), {9: sending(b"\x91" * 5000 + b"\0")}),
    Cheat("a signed huge length", always("malformed", 9), {9: sending(b"\xdd\xff\xff\xff\xff")}),
    Cheat("a shot in a longer encoding", always("malformed", 9),
          {9: sending(b"\x92\xa4shot\x91\x92\xcc\x01\x01")}),
    Cheat("a shot with a spare field", always("malformed", 9),
          {9: sending(msgpack.packb(["shot", [[1, 1]], "spare"]))}),
]
# fmt: on

BY_NAME = {cheat.name: cheat for cheat in CHEATS}


def stonewall(rules, seat, seed=0):
    """A whole match in which `seat` says miss to everything, and knows where to shoot."""
    duel = Duel(rules, seed, first=seat.other, fleets={seat: FLEET})
    referee, targets = duel.referee, duel.fleets[seat.other].ship_at
    while referee.phase is not Phase.OVER:
        if duel.seats[seat].owes(Phase.ANSWER):
            referee.take(duel.forge(seat, ProvedAnswer(0, (), ())))
        elif duel.seats[seat].owes(Phase.SHOT):
            unshot = sorted(referee.battle.knowledge[seat].unshot(), key=lambda s: s not in targets)
            duel.seats[seat].shoot(tuple(unshot[: referee.battle.allowance]))
        elif duel.seats[seat].owes(Phase.REVEAL):
            referee.take(duel.forge(seat, duel.seats[seat].routine()))
        else:
            duel.step()
    return duel
