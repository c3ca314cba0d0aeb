"""Matches played in memory, from a seed."""

from dataclasses import replace
from functools import lru_cache
from random import Random

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from p2pfleet_protocol.fairplay.bodies import Offer, RulesFields
from p2pfleet_protocol.fairplay.entries import NO_ENTRY, sign_entry
from p2pfleet_protocol.fairplay.formats import FORMATS
from p2pfleet_protocol.fairplay.record import record_of
from p2pfleet_protocol.fairplay.referee import Phase, Referee
from p2pfleet_protocol.fairplay.signer import Signer
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.errors import IllegalRules
from p2pfleet_protocol.game.placing import find_fleet, random_fleet
from p2pfleet_protocol.game.presets import CLASSIC, name_ships
from p2pfleet_protocol.game.rules import PER_SHIP, Answers
from p2pfleet_protocol.game.squares import ROW_LETTERS, Square

HOST, GUEST = Seat.HOST, Seat.GUEST
NAMES = {HOST: "Red", GUEST: "Blue"}
SMALL = replace(CLASSIC, rows=4, columns=4, ships=name_ships([3, 2]))
NEW_YEAR = 1_767_268_800


def key_from(seed):
    return Ed25519PrivateKey.from_private_bytes(Random(seed).randbytes(32))


KEYS = {seat: key_from(seat.value) for seat in Seat}


def squares(text):
    """`"A1 B2"`, read without the parser under test."""
    return tuple(Square(ROW_LETTERS.index(name[0]), int(name[1:]) - 1) for name in text.split())


def random_rules(rng, largest=8):
    while True:
        shots = rng.choice([1, 1, 2, 3, 7, 20, PER_SHIP])
        rules = replace(
            CLASSIC,
            rows=rng.randint(4, largest),
            columns=rng.randint(4, largest),
            ships=name_ships([rng.randint(1, 5) for _ in range(rng.randint(1, 5))]),
            touching=rng.random() < 0.6,
            shots=shots,
            extra_shot=shots == 1 and rng.random() < 0.5,
            answers=rng.choice(list(Answers)),
        )
        try:
            find_fleet(rules)
        except IllegalRules:
            continue
        return rules


def hunt(knowledge, allowance, rng):
    """Next to a hit if there is one, else anywhere: short matches that look like play."""
    hits = {s for s, result in knowledge.results.items() if result.hit} - knowledge.wrecks()
    near = {(r + dr, c + dc) for r, c in hits for dr, dc in ((0, 1), (1, 0), (0, -1), (-1, 0))}
    unshot = knowledge.unshot()
    rng.shuffle(unshot)
    return tuple(sorted(unshot, key=lambda square: square not in near)[:allowance])


@lru_cache(maxsize=64)
def hide(kind, scope, fleet, secret):
    """Proving a fleet is slow and always gives the same, and many tests open the same match."""
    return kind(scope, fleet, secret)


def offer_in_format_1(key, rules, name, *, nonce, time, pairing, first=None, previous=None):
    """The offer that 0.1.0 would sign. A seat that takes it plays the match in format 1."""
    public = key.public_key().public_bytes_raw()
    fields = RulesFields.of(rules), name, public, nonce, time, pairing, first, previous
    return sign_entry(key, HOST, NO_ENTRY, FORMATS[1].write(Offer(1, *fields, None, False)))


class Duel:
    """Two honest seats and one referee, opened and with both fleets placed.

    Each seat trusts its own entries, so nothing is checked until `audit(duel.record)`.
    """

    def __init__(
        self,
        rules=SMALL,
        seed=0,
        *,
        first=None,
        fleets=None,
        names=NAMES,
        keys=KEYS,
        format=2,
        **offer,
    ):
        self.rng = rng = Random(seed)
        self.keys = keys
        self.referee = Referee()
        self.seats = {seat: Signer(seat, keys[seat], self.referee) for seat in Seat}
        offer = {"nonce": rng.randbytes(32), "time": NEW_YEAR, "pairing": bytes(32), **offer}
        if format == 1:
            opening = offer_in_format_1(keys[HOST], rules, names[HOST], first=first, **offer)
            self.referee.take(opening)
        else:
            self.seats[HOST].offer(rules, names[HOST], first=first, **offer)
        self.seats[GUEST].accept(names[GUEST], rng.randbytes(32))
        self.secrets = {seat: rng.randbytes(32) for seat in Seat}
        self.fleets = {seat: random_fleet(rules, rng) for seat in Seat} | (fleets or {})
        for seat in Seat:
            held = self.referee.scope(seat), self.fleets[seat], self.secrets[seat]
            self.seats[seat].hidden = hide(self.referee.chain.format.hidden, *held)
        self.aim = lambda knowledge, allowance: hunt(knowledge, allowance, rng)

    def step(self):
        seat, battle = self.seats[self.referee.owed], self.referee.battle
        if body := seat.routine():
            return seat.sign(body)
        return seat.shoot(self.aim(battle.knowledge[seat.seat], battle.allowance))

    def play(self, entries=None):
        while self.referee.phase is not Phase.OVER and len(self.referee.chain) != entries:
            self.step()
        return self

    def forge(self, seat, body, previous=None):
        """An entry that no referee has seen."""
        data = body if isinstance(body, bytes) else self.referee.chain.format.write(body)
        return sign_entry(self.keys[seat], seat, previous or self.referee.chain.head, data)

    @property
    def raws(self):
        return [entry.raw for entry in self.referee.chain.entries]

    @property
    def record(self):
        return record_of(self.raws)
