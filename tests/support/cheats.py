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

from p2pfleet_protocol.encoding import encode
from p2pfleet_protocol.fairplay.bodies import Commit, ProvedAnswer, Reveal, Shot, Toss
from p2pfleet_protocol.fairplay.commitments import toss_of
from p2pfleet_protocol.fairplay.entries import Unsound, read_entry, sign_entry
from p2pfleet_protocol.fairplay.format1.bodies import leaves_of
from p2pfleet_protocol.fairplay.referee import Phase
from p2pfleet_protocol.fairplay.signer import Signer
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.presets import CLASSIC
from p2pfleet_protocol.game.rules import Answers
from p2pfleet_protocol.game.squares import Square
from tests.support.duel import GUEST, HOST, KEYS, Duel, hide, squares
from tests.support.forgery import FORGED, outside_the_subgroup, unreduced, with_word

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
        self.format = referee.chain.format
        self.honest = Signer(seat, self.key, referee)
        self.honest.hidden = self.hide(cheat.fleet)

    def hide(self, fleet, **scope):
        scope = replace(self.referee.scope(self.seat), **scope)
        return hide(FORGED[self.format.version], scope, fleet, SECRET)

    def sign(self, body, previous=None):
        data = body if isinstance(body, bytes) else self.format.write(body)
        return sign_entry(self.key, self.seat, previous or self.referee.chain.head, data)

    def body_of(self, number):
        return self.format.read(self.referee.chain.entries[number - 1].body)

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
    was: dict | None = None  # as `caught`, in format 1, if that differs

    def rules_under(self, answers):
        return replace(CLASSIC, answers=Answers(answers), **self.rules)

    def caught_in(self, format):
        return self.was if format == 1 and self.was is not None else self.caught

    def caught_at(self, answers, seat, format=2):
        kind, entry = self.caught_in(format)[answers]
        return kind, entry[seat] if isinstance(entry, dict) else entry


def run(cheat, seat, answers, format=2, *, forges_proofs=False):
    """The duel as it stands when the referee has stopped it, or it has run to its end.

    With `forges_proofs`, the cheat has broken the mathematics: every proof of its own passes.
    """
    duel = Duel(cheat.rules_under(answers), first=seat.other, format=format)
    referee, victim = duel.referee, duel.seats[seat.other]
    rogue, shots = Rogue(cheat, seat, referee), list(VICTIM_SHOTS)
    duel.ignored = []
    while referee.phase is not Phase.OVER:
        if referee.owed is seat:
            for raw in rogue.entries():
                try:
                    referee.take(raw, trusted=forges_proofs)
                except Unsound:
                    assert referee.chain.rival(raw)
                    duel.ignored.append(raw)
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


def with_marks(kind, entry):
    return dict.fromkeys(["named", "plain"], (kind, entry))


def sinking(entry):
    """Under `named`, a false sinking shows in the clear."""
    return always("bad-proof", entry) | {"named": ("false-sinking", entry)}


def sinking_was(entry):
    return always("false-sinking", REVEAL) | {"named": ("false-sinking", entry)}


def setting(**fields):
    return lambda rogue, body: edit(body, **fields)


def claiming(mark=None, **fields):
    """Another answer than the true one, with the best proof that can be made for it."""

    def trick(rogue, body):
        marks = body.marks if mark is None else (mark,) * len(body.marks)
        asked = rogue.referee.asked(rogue.referee.chain.head)
        return rogue.honest.hidden.insist(asked, edit(body, marks=marks, **fields))

    return trick


def proving(change):
    return lambda rogue, body: edit(body, proof=change(rogue, body.proof))


def opening(change):
    """Format 1: a change to the one leaf."""
    return lambda rogue, body: edit(body, proof=encode([change(rogue, leaves_of(body)[0])]))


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


def hashing(hashed, *, playing):
    """It answers from one fleet, and puts another in the hash that the reveal opens."""

    def commit(rogue, body):
        rogue.honest.hidden = rogue.hide(playing).under_hash(body.fleet)
        return rogue.honest.hidden.commit

    return {"tricks": {Commit: commit, Reveal: setting(berths=hashed.berths)}, "fleet": hashed}


def _made_up_hash(rogue, body):
    rogue.honest.hidden = rogue.hide(FLEET).under_hash(bytes(32))
    return rogue.honest.hidden.commit


def _move_destroyer(rogue, body):
    rogue.honest.hidden = rogue.hide(fleet_with(destroyer="I1 I2"))
    return rogue.honest.routine()


def _foreign_commit(rogue, body):
    """The guest sends the host's back. The host, who goes first, reuses one from another match."""
    return rogue.body_of(3) if rogue.seat is GUEST else rogue.hide(FLEET, match=bytes(32)).commit


def _foreign_toss(rogue, body):
    return rogue.body_of(5) if rogue.seat is GUEST else body


def _answer_in_another_match(rogue, proof):
    asked = rogue.referee.asked(rogue.referee.chain.head)
    return rogue.hide(FLEET, match=bytes(32)).answer(asked).proof


def _other_coin(rogue, body):
    return edit(body, coin=rogue.referee.scope(rogue.seat).coin_hash(_OTHER_TOSS))


def _inner_node_as_leaf(rogue, leaf):
    return edit(leaf, salt=leaf.path[0], path=leaf.path[1:])


def _early_reveal(rogue, body):
    """Go back to before the first answer, and resign there."""
    early = rogue.sign(rogue.honest.hidden.reveal, rogue.referee.chain.entries[6].hash)
    return [early] if rogue.format.second_version_convicts else [early, rogue.sign(body)]


def _in_the_others_place(rogue, body):
    return [rogue.sign(body, rogue.referee.chain.entries[5].hash)]


def _illegal(name, fleet, **rules):
    was = always("illegal-fleet", REVEAL)
    return Cheat(name, always("bad-proof", COMMIT), fleet=fleet, rules=rules, was=was)


def _bad_proof(name, entry, trick):
    return Cheat(name, always("bad-proof", entry), {entry: trick}, was={})


def _bad_leaf(name, entry, change):
    return Cheat(name, {}, {entry: opening(change)}, was=with_marks("bad-proof", entry))


COMMIT, _TOSS = {HOST: 3, GUEST: 4}, {HOST: 5, GUEST: 6}
_AT_REVEAL = {"count": ("false-answer", REVEAL)}
_RECUT = fleet_with(cruiser="E4 E5 E6", submarine="E1 E2 E3")
_OTHER_TOSS = toss_of(bytes(32))

# fmt: off
CHEATS = [
    Cheat("false miss", always("bad-proof", 28), {28: claiming(0, hits=0, sunk=())}, turn=11,
          was=with_marks("false-answer", 28) | _AT_REVEAL),
    Cheat("false hit", always("bad-proof", 8), {8: claiming(1, hits=1)}, turn=1,
          was=with_marks("false-answer", 8) | _AT_REVEAL),
    Cheat("false ship name", {"named": ("bad-proof", 12)}, {12: claiming(1 + CARRIER)}, turn=3,
          was={"named": ("false-answer", 12)}),
    Cheat("false count", with_marks("false-answer", 12) | {"count": ("bad-proof", 12)},
          {12: claiming(hits=2)}, rules={"shots": 2}, turn=3,
          was=with_marks("false-answer", 12) | _AT_REVEAL),
    Cheat("more hits than shots", {"count": ("bad-proof", 8)}, {8: claiming(hits=2)}, turn=1,
          was={"count": ("impossible-answer", 8)}),
    Cheat("hidden sinking", sinking(28), {28: claiming(sunk=())}, turn=11, was=sinking_was(28)),
    Cheat("early sinking", sinking(16),
          {16: claiming(sunk=(DESTROYER,)), 20: claiming(sunk=())}, turn=5, was=sinking_was(16)),
    Cheat("late sinking", sinking(20),
          {20: claiming(sunk=()), 24: claiming(sunk=(DESTROYER,))}, turn=7, was=sinking_was(20)),
    Cheat("misnamed sinking", sinking(28), {28: claiming(sunk=(SUBMARINE,))}, turn=11,
          was=sinking_was(28)),
    Cheat("a ship sunk twice", always("false-sinking", 24), {24: claiming(sunk=(DESTROYER,))}),
    Cheat("a sinking on a miss", sinking(8), {8: claiming(sunk=(DESTROYER,))},
          was=always("impossible-answer", 8) | {"named": ("false-sinking", 8)}),
    Cheat("a sunk ship from no fleet", always("malformed", 12), {12: claiming(sunk=(5,))}),
    Cheat("sinkings out of fleet order", always("malformed", 12), {12: claiming(sunk=(4, 2))}),
    Cheat("one sinking listed twice", always("malformed", 20), {20: claiming(sunk=(4, 4))}),
    Cheat("a ship moved during play", always("bad-proof", 16), {16: _move_destroyer},
          was=with_marks("bad-proof", 16) | {"count": ("moved-fleet", REVEAL)}),
    Cheat("a ship moved at the reveal", always("moved-fleet", REVEAL),
          {Reveal: setting(berths=fleet_with(carrier="I1 I2 I3 I4 I5").berths)}),
    Cheat("touching ships re-cut at the reveal", sinking(28),
          {28: claiming(sunk=(SUBMARINE,)), Reveal: setting(berths=_RECUT.berths)},
          was=always("moved-fleet", REVEAL) | {"named": ("false-sinking", 28)}),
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
    Cheat("an illegal fleet in the hash alone", always("illegal-fleet", REVEAL),
          **hashing(fleet_with(carrier="A1 A2"), playing=FLEET)),
    Cheat("squares that differ from the fleet, unshot", {}, was=always("false-commitment", REVEAL),
          **hashing(FLEET, playing=fleet_with(carrier="I1 I2 I3 I4 I5"))),
    Cheat("squares that differ from the fleet, and dodge the shots", always("false-answer", REVEAL),
          **hashing(FLEET, playing=fleet_with(cruiser="I1 I2 I3")), turn=3),
    Cheat("a made-up squares commitment", always("bad-proof", COMMIT),
          {Commit: setting(proof=bytes(32))},
          was=with_marks("bad-proof", 8) | {"count": ("false-commitment", REVEAL)}),
    Cheat("a made-up fleet commitment", always("moved-fleet", REVEAL), {Commit: _made_up_hash}),
    Cheat("a fleet's proof beside another hash", always("bad-proof", COMMIT),
          {Commit: setting(fleet=bytes(32))}, was={}),
    Cheat("a copied commitment", always("bad-proof", COMMIT),
          {Commit: _foreign_commit, Toss: _foreign_toss}, was=always("false-coin", _TOSS)),
    Cheat("a changed coin share", always("false-coin", _TOSS), {Toss: setting(share=bytes(32))}),
    Cheat("a false coin salt", always("false-coin", _TOSS), {Toss: setting(salt=bytes(32))}),
    Cheat("a coin from another secret", always("false-commitment", REVEAL),
          {Commit: _other_coin, Toss: sending(_OTHER_TOSS)}),
    Cheat("a fleet's proof with a byte to spare", always("bad-proof", COMMIT),
          {Commit: proving(lambda rogue, proof: proof + b"\0")}, was={}),
    Cheat("a point outside the subgroup", always("bad-proof", COMMIT),
          {Commit: proving(lambda rogue, p: with_word(p, 0, outside_the_subgroup))}, was={}),
    _bad_proof("an unreduced scalar", 8, proving(lambda rogue, p: with_word(p, 1, unreduced))),
    _bad_proof("an empty proof", 8, setting(proof=b"")),
    _bad_proof("a proof cut short", 12, proving(lambda rogue, proof: proof[:-1])),
    _bad_proof("a proof with a word to spare", 8, proving(lambda rogue, proof: proof + bytes(32))),
    _bad_proof("a proof of zeros", 12, proving(lambda rogue, proof: bytes(len(proof)))),
    _bad_proof("a proof from an earlier turn", 24,
               proving(lambda rogue, proof: rogue.body_of(12).proof)),
    _bad_proof("a proof from another match", 8, proving(_answer_in_another_match)),
    _bad_proof("the opponent's proof", 12, proving(lambda rogue, proof: rogue.body_of(10).proof)),
    Cheat("no mark", with_marks("malformed", 8), {8: setting(marks=())}, was={}),
    Cheat("a mark too many", always("malformed", 8),
          {8: lambda rogue, body: edit(body, marks=(*body.marks, 0))}, was={}),
    Cheat("an answer that the rules lack", with_marks("malformed", 8), {8: claiming(6)}),
    _bad_leaf("a false miss with a made-up salt", 12,
              lambda rogue, leaf: edit(leaf, mark=0, salt=bytes(32))),
    _bad_leaf("an empty path", 8, lambda rogue, leaf: edit(leaf, path=())),
    _bad_leaf("a path too long", 8, lambda rogue, leaf: edit(leaf, path=(*leaf.path, bytes(32)))),
    _bad_leaf("a path backwards", 8, lambda rogue, leaf: edit(leaf, path=leaf.path[::-1])),
    _bad_leaf("an inner node as a leaf", 8, _inner_node_as_leaf),
    _bad_leaf("a good path for another square", 12,
              lambda rogue, leaf: rogue.honest.hidden.leaf(Square(3, 0))),
    Cheat("no leaf", {}, {8: setting(proof=encode([]))}, was=with_marks("bad-proof", 8)),
    Cheat("a leaf where none is due", {}, was={"count": ("bad-proof", 8)},
          tricks={8: proving(lambda rogue, _: encode([rogue.honest.hidden.leaf(Square(9, 9))]))}),
    Cheat("a second shot out of turn", always("out-of-turn", 10),
          {9: then(lambda rogue: Shot(squares("A1")))}),
    Cheat("a resignation out of turn", always("out-of-turn", 10),
          {9: then(lambda rogue: rogue.honest.hidden.reveal)}),
    Cheat("a shot in the opponent's place", always("out-of-turn", 9), {9: _in_the_others_place}),
    Cheat("an entry after the end", always("out-of-turn", REVEAL + 1),
          {Reveal: then(lambda rogue: Shot(squares("A1")))}),
    Cheat("a shot in place of an answer", always("wrong-entry", 8), {8: firing(Square(0, 0))}),
    Cheat("an answer in place of a shot", always("wrong-entry", 9),
          {9: lambda rogue, body: rogue.body_of(8)}),
    Cheat("an offer in place of a shot", always("wrong-entry", 9),
          {9: lambda rogue, body: rogue.body_of(1)}),
    Cheat("a reveal before the toss", always("wrong-entry", _TOSS),
          {Toss: lambda rogue, body: rogue.honest.hidden.reveal}),
    Cheat("a second commitment", always("wrong-entry", _TOSS),
          {Toss: lambda rogue, body: rogue.honest.hidden.commit}),
    Cheat("a repeated shot", always("shot-repeated", 13), {13: firing(Square(9, 9))}, turn=4),
    Cheat("one square twice in a salvo", always("shot-repeated", 9),
          {9: firing(Square(0, 0), Square(0, 0))}, rules={"shots": 2}),
    Cheat("a shot past the edge", always("shot-off-grid", 9), {9: firing(Square(0, 10))}),
    Cheat("a shot far off the grid", always("shot-off-grid", 9), {9: firing(Square(-1, 2**63))}),
    Cheat("too many shots", always("shot-count", 9), {9: firing(Square(0, 0), Square(0, 1))}),
    Cheat("too few shots", always("shot-count", 9), {9: firing(Square(0, 0))}, rules={"shots": 2}),
    Cheat("no shot", always("shot-count", 9), {9: firing()}),
    Cheat("two versions of a shot", {}, {9: also(firing(Square(0, 0)))},
          was=always("two-versions", 10)),
    Cheat("two versions of a commitment", {}, {Commit: also(setting(fleet=bytes(32)))},
          was=always("two-versions", {HOST: 4, GUEST: 5})),
    Cheat("a reveal hung on a point before the lies", {}, {24: _early_reveal},
          was=always("two-versions", 24)),
    Cheat("signed garbage", always("malformed", 8), {8: sending(b"\xc1 not msgpack")}),
    Cheat("a signed empty body", always("malformed", COMMIT), {Commit: sending(b"")}),
    Cheat("signed deep nesting", always("malformed", 9), {9: sending(b"\x91" * 5000 + b"\0")}),
    Cheat("a signed huge length", always("malformed", 9), {9: sending(b"\xdd\xff\xff\xff\xff")}),
    Cheat("a shot in a longer encoding", always("malformed", 9),
          {9: sending(b"\x92\xa4shot\x91\x92\xcc\x01\x01")}),
    Cheat("a shot with a spare field", always("malformed", 9),
          {9: sending(msgpack.packb(["shot", [[1, 1]], "spare"]))}),
]
# fmt: on

BY_NAME = {cheat.name: cheat for cheat in CHEATS}


def stonewall(rules, seat, seed=0, format=2, *, forges_proofs=False):
    """A match under `count` in which `seat` says miss to everything, and knows where to shoot."""
    duel = Duel(rules, seed, first=seat.other, fleets={seat: FLEET}, format=format)
    referee, targets = duel.referee, duel.fleets[seat.other].ship_at
    liar = hide(FORGED[format], referee.scope(seat), FLEET, duel.secrets[seat])
    while referee.phase is not Phase.OVER:
        if duel.seats[seat].owes(Phase.ANSWER):
            miss = ProvedAnswer(0, (), (), encode([]))
            body = liar.insist(referee.asked(referee.chain.head), miss)
            referee.take(duel.forge(seat, body), trusted=forges_proofs)
        elif duel.seats[seat].owes(Phase.SHOT):
            unshot = sorted(referee.battle.knowledge[seat].unshot(), key=lambda s: s not in targets)
            duel.seats[seat].shoot(tuple(unshot[: referee.battle.allowance]))
        elif duel.seats[seat].owes(Phase.REVEAL):
            referee.take(duel.forge(seat, duel.seats[seat].routine()))
        else:
            duel.step()
    return duel


def kinds_in(format):
    return {kind for cheat in CHEATS for kind, _ in cheat.caught_in(format).values()}
