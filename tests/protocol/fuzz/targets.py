"""What is fuzzed. Each target takes any bytes, and raises only if it has found a fault."""

import json
from copy import deepcopy
from dataclasses import replace
from functools import cache, partial

from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from msgspec.structs import astuple

from p2pfleet.records.findings import audit_json
from p2pfleet.ui.plain.verdicts import audit_lines
from p2pfleet_protocol.encoding import Malformed, decode, encode
from p2pfleet_protocol.fairplay.bodies import Commit, ProvedAnswer, read_body
from p2pfleet_protocol.fairplay.commitments import proved_board, read_claim
from p2pfleet_protocol.fairplay.entries import MAX_ENTRY, NO_ENTRY, Unsound, read_entry, sign_entry
from p2pfleet_protocol.fairplay.record import audit, claimed_match, is_torn, sound_length
from p2pfleet_protocol.fairplay.referee import Referee
from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.game.names import UNSAFE
from p2pfleet_protocol.game.presets import name_ships
from p2pfleet_protocol.game.rules import Answers
from p2pfleet_protocol.link import noise
from p2pfleet_protocol.link.connection import Connection
from p2pfleet_protocol.link.guest import GuestLink
from p2pfleet_protocol.link.host import HostLink
from p2pfleet_protocol.link.packets import MAX_DATAGRAM, Transport, read_packet
from p2pfleet_protocol.link.stream import Segment
from p2pfleet_protocol.proofs.answer import answer_is_true
from p2pfleet_protocol.proofs.fleet import fleet_is_legal
from p2pfleet_protocol.proofs.ring import BadProof, Checker
from p2pfleet_protocol.session.messages import Chat, Message, Sync
from tests.protocol.link.rig import CODE, GUEST_AT, HOST_AT, Rig
from tests.support.duel import KEYS, SMALL, Duel


def _shown(found):
    json.dumps(audit_json("file", found))
    for draws in (True, False):
        assert not any(UNSAFE.search(line) for line in audit_lines(found, draws=draws))


def record(data):
    _shown(found := audit(data))
    assert found.referee.chain.match in (None, claimed_match(data))
    is_torn(data[sound_length(found.referee) :])


@cache
def _duels():
    rules = replace(SMALL, ships=name_ships([2, 1]), shots=6)
    return [
        Duel(replace(rules, answers=answers), 1, format=format).play()
        for format in (2, 1)
        for answers in Answers
    ]


def record_seeds():
    return [duel.record for duel in _duels()]


@cache
def _positions():
    """A referee at every point of each match, with the entry that came next."""
    positions = []
    for duel in _duels():
        referee = Referee()
        for raw in duel.raws:
            positions.append((deepcopy(referee), read_entry(raw)))
            referee.take(raw)
    return positions


def entry(data):
    """The first byte picks a point in a match. The rest is a body, correctly signed and chained."""
    if not data:
        return
    before, honest = _positions()[data[0] % len(_positions())]
    referee = deepcopy(before)
    try:
        referee.take(data[1:])  # as an envelope, it is almost surely noise
    except Unsound:
        try:
            referee.take(sign_entry(KEYS[honest.seat], honest.seat, honest.previous, data[1:]))
        except Unsound:
            assert len(before.chain) < 2 or len(data) > MAX_ENTRY - 200
    if referee.violation:
        assert referee.violation.by is honest.seat
    _shown(Audit(referee, None if referee.chain.entries else "empty"))


def entry_seeds():
    return [bytes([at]) + honest.body for at, (_, honest) in enumerate(_positions())]


@cache
def _proofs():
    """Each statement of each match, with its context and its honest proof."""
    proofs = []
    for referee, honest in _positions():
        if not referee.chain.match or referee.chain.format.version == 1:
            continue
        match read_body(honest.body):
            case Commit(fleet_hash, _, data):
                context = referee.scope(honest.seat).context(fleet_hash)
                proofs.append((context, partial(fleet_is_legal, rules=referee.rules), data))
            case ProvedAnswer(proof=data) as body:
                asked, commit = (
                    referee.asked(honest.previous),
                    referee.commitments[honest.seat].commit,
                )
                statement = partial(
                    answer_is_true,
                    board=proved_board(referee.scope(honest.seat), commit),
                    known=asked.known,
                    salvo=asked.salvo,
                    answer=(claim := read_claim(referee.rules, asked, body)),
                )
                proofs.append((asked.context(claim), statement, data))
    return proofs


def proof(data):
    """The first byte picks a statement, and the rest is its proof. Only the honest one may hold."""
    if not data:
        return
    context, statement, honest = _proofs()[data[0] % len(_proofs())]
    checker = Checker(context, data[1:])
    try:
        statement(checker)
        checker.finish()
    except BadProof:
        assert data[1:] != honest
    else:
        assert data[1:] == honest


def proof_seeds():
    return [bytes([at]) + honest for at, (*_, honest) in enumerate(_proofs())]


_KEYS = noise.Keys(bytes(32), bytes(32))


def datagram(data):
    """As a stranger's datagram to each end, as a peer's decrypted segment, and as a message."""
    if packet := read_packet(data):
        assert encode(packet) == data
    for host in (HostLink(bytes, code=CODE), HostLink(bytes, secret=bytes(32))):
        host.receive(data, GUEST_AT, 0)
        replies = [reply for reply, _ in host.poll(0)]
        assert len(replies) <= 1
        assert sum(map(len, replies)) <= len(data)
    for guest in (GuestLink(bytes, [HOST_AT]), GuestLink(bytes, [HOST_AT], secret=bytes(32))):
        guest.poll(0)
        guest.receive(data, HOST_AT, 0)
        guest.poll(2)
        assert guest.connection is None

    connection = Connection(bytes(8), _KEYS, HOST_AT, 0)
    connection.stream.send(bytes(3000))
    for counter, segment in enumerate(data.split(b"\xc1")):  # a byte that msgpack never uses
        sealed = ChaCha20Poly1305(_KEYS.receiving).encrypt(noise.nonce(counter), segment, None)
        connection.receive(Transport(bytes(8), counter, sealed), HOST_AT, counter)
        assert all(len(sent) <= MAX_DATAGRAM for sent, _ in connection.poll(counter))
    try:
        message = decode(data, Message)
    except Malformed:
        return
    assert encode(message) == data


def datagram_seeds():
    rig = Rig()
    rig.paired()
    packets = [read_packet(sent) for *_, sent in rig.log]
    segments = [Segment(1, 0, 5, True, 9, 2, at, b"\0\0\3abc") for at in (1, 0)]
    return [
        *(encode(type(p)(bytes(8), *astuple(p)[1:])) for p in packets),
        b"\xc1".join(map(encode, segments)),
        *map(encode, [Sync(0, NO_ENTRY), Chat(1, "ahoy")]),
    ]


TARGETS = {
    "record": (record, record_seeds),
    "entry": (entry, entry_seeds),
    "proof": (proof, proof_seeds),
    "datagram": (datagram, datagram_seeds),
}


BOMBS = {
    "deep nesting": b"\x91" * 500_000,
    "nesting just within msgpack's limit": b"\x91" * 1000 + b"\0",
    "nested large arrays": b"\xdc\xff\xff" * 360,
    "a huge array": b"\xdd\xff\xff\xff\xff",
    "a huge map": b"\xdf\xff\xff\xff\xff",
    "huge bytes": b"\x94\xa4host\xc6\xff\xff\xff\xff",
    "a huge string": b"\xdb\xff\xff\xff\xff",
    "a million small values": b"\xdd\x00\x0f\x00\x00" + b"\x90" * 0x0F0000,
}
