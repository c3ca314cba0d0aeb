"""Two sessions wired together in memory, with a hand on what passes between them."""

from collections import deque
from random import Random

from msgspec.structs import replace as edit

from p2pfleet_protocol.encoding import decode, encode
from p2pfleet_protocol.fairplay.bodies import Accept, Offer
from p2pfleet_protocol.fairplay.entries import read_entry, sign_entry
from p2pfleet_protocol.fairplay.record import audit
from p2pfleet_protocol.game.placing import random_fleet
from p2pfleet_protocol.session import effects
from p2pfleet_protocol.session.messages import Message, Signed
from p2pfleet_protocol.session.offers import Terms
from p2pfleet_protocol.session.session import Session
from tests.support.duel import GUEST, HOST, KEYS, NAMES, NEW_YEAR, SMALL, hunt

PAIRING = bytes(range(32))


class End:
    """A session and its driver, whose disk is `record` and `secrets`."""

    def __init__(self, seat, terms=None, seed=0, key=None, entropy=None, name=None):
        self.seat, self.key, self.rng = seat, key or KEYS[seat], Random(f"{seat}{seed}")
        self.session = Session(
            name or NAMES[seat],
            self.key,
            terms,
            entropy=entropy or self.rng.randbytes,
            date=lambda: NEW_YEAR,
        )
        self.record = self.secrets = None
        self.effects, self.outbox = [], deque()
        self.tamper = lambda message: [message]

    def do(self, caused):
        for effect in caused:
            self.effects.append(effect)
            match effect:
                case effects.Send(data):
                    self.outbox += map(encode, self.tamper(decode(data, Message)))
                case effects.SaveRecord(_, record):
                    self.record = record
                case effects.Append(entry):
                    self.record += entry
                case effects.SaveSecrets(secrets):
                    self.secrets = secrets

    def decide(self):
        """False if nothing is wanted."""
        match self.session.question:
            case effects.PlaceFleet(rules):
                self.do(self.session.place(random_fleet(rules, self.rng)))
            case effects.Shoot(knowledge, allowance):
                self.do(self.session.shoot(hunt(knowledge, allowance, self.rng)))
            case None:
                return False
        return True

    def copy(self, seed=1):
        """The same seat, resumed from a copy of its disk."""
        other = End(self.seat, seed=seed, key=self.key)
        other.record, other.secrets = self.record, self.secrets
        other.do(other.session.resume(audit(self.record), self.secrets))
        return other

    def told(self, kind):
        return [effect for effect in self.effects if isinstance(effect, kind)]

    @property
    def audit(self):
        return audit(self.record)


def connect(one, other):
    for end in (one, other):
        end.outbox.clear()
        end.do(end.session.connect(PAIRING))
    exchange(one, other)


def exchange(one, other):
    while one.outbox or other.outbox:
        for sender, receiver in ((one, other), (other, one)):
            if sender.outbox:
                receiver.do(receiver.session.receive(sender.outbox.popleft()))


def play(one, other, until=lambda: False):
    exchange(one, other)
    while not until() and (one.decide() or other.decide()):
        exchange(one, other)


def seated(rules=SMALL, keys=KEYS, **terms):
    host, guest = End(HOST, Terms(rules, **terms), key=keys[HOST]), End(GUEST, key=keys[GUEST])
    connect(host, guest)
    return host, guest


def introducing_itself(seat, key=None, **changes):
    """A tamper that signs the offer or accept anew, with other fields or another key."""
    key = key or KEYS[seat]

    def tamper(message):
        if not isinstance(message, Signed):
            return [message]
        entry = read_entry(message.entry)
        body = decode(entry.body, Offer | Accept)
        body = edit(body, key=key.public_key().public_bytes_raw(), **changes)
        return [Signed(sign_entry(key, seat, entry.previous, encode(body)))]

    return tamper
