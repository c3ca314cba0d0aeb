"""The handshake against an independent implementation, in both roles."""

import pytest
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from noise.connection import NoiseConnection

from p2pfleet_protocol.link import noise

PSK, PROLOGUE, EPHEMERAL = bytes(range(32)), b"prologue", bytes(range(32, 64))


def theirs(*, initiator):
    connection = NoiseConnection.from_name(b"Noise_NNpsk0_25519_ChaChaPoly_SHA256")
    connection.set_as_initiator() if initiator else connection.set_as_responder()
    connection.set_psks(PSK)
    connection.set_prologue(PROLOGUE)
    connection.start_handshake()
    return connection


def assert_they_talk(keys, connection):
    for counter in range(3):
        sealed = ChaCha20Poly1305(keys.sending).encrypt(noise.nonce(counter), b"ping", None)
        assert connection.decrypt(sealed) == b"ping"
        opener = ChaCha20Poly1305(keys.receiving)
        assert opener.decrypt(noise.nonce(counter), connection.encrypt(b"pong"), None) == b"pong"


def test_our_initiator_against_their_responder():
    ours, connection = noise.Initiator(PSK, PROLOGUE, EPHEMERAL), theirs(initiator=False)
    connection.read_message(ours.message)
    assert_they_talk(ours.finish(bytes(connection.write_message())), connection)


def test_our_responder_against_their_initiator():
    connection = theirs(initiator=True)
    reply, keys = noise.respond(PSK, PROLOGUE, EPHEMERAL, bytes(connection.write_message()))
    connection.read_message(reply)
    assert_they_talk(keys, connection)


@pytest.mark.parametrize(("psk", "prologue"), [(bytes(32), PROLOGUE), (PSK, b"another")])
def test_a_different_key_or_prologue_gets_no_reply(psk, prologue):
    first = noise.Initiator(psk, prologue, EPHEMERAL).message
    assert noise.respond(PSK, PROLOGUE, EPHEMERAL, first) is None


def test_junk_does_not_spoil_a_handshake_in_progress():
    ours = noise.Initiator(PSK, PROLOGUE, EPHEMERAL)
    reply, keys = noise.respond(PSK, PROLOGUE, bytes([7]) * 32, ours.message)
    assert [ours.finish(junk) for junk in (bytes(48), b"\x09" * 48, reply[:-1])] == [None] * 3
    assert ours.finish(reply) == keys[::-1]
