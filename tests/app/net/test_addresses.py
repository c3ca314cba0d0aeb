"""Addresses as they are typed, and as a socket gives them."""

from ipaddress import ip_address

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from p2pfleet.net.addresses import address_text, from_sockaddr, parse_address
from p2pfleet_protocol.game.errors import Unreadable


@pytest.mark.parametrize(
    ("text", "address"),
    [
        (" 192.168.1.20 ", ("192.168.1.20", 19310)),
        ("192.168.001.020", ("192.168.1.20", 19310)),
        ("192.168.1.20.", ("192.168.1.20", 19310)),
        ("192.168.1.20 : 4000", ("192.168.1.20", 4000)),
        ("udp://den.local:4000/", ("den.local", 4000)),
        ("::1", ("::1", 19310)),
        ("[FD00::2]:4000", ("fd00::2", 4000)),
        ("'[fd00::2]:4000'", ("fd00::2", 4000)),
        ("::ffff:10.0.0.2", ("10.0.0.2", 19310)),
        ("fe80::1%eth0", ("fe80::1%eth0", 19310)),
    ],
)
def test_an_address_is_read_and_reads_back(text, address):
    assert parse_address(text) == parse_address(address_text(address)) == address


@pytest.mark.parametrize(
    "text",
    ["", "123456", "1.2.3", "1.2.3.256", "den:0", "den:x", ":::", "a/b", "0.0.0.0", "224.0.0.1"],
)
def test_what_is_no_address_is_refused(text):
    with pytest.raises(Unreadable):
        parse_address(text)


def test_a_peer_has_one_spelling_on_either_kind_of_socket():
    assert from_sockaddr(("::ffff:10.0.0.2", 9, 0, 0)) == from_sockaddr(("10.0.0.2", 9))
    assert from_sockaddr(("fe80::1", 9, 0, 3)) == ("fe80::1%3", 9)


@pytest.mark.parametrize(
    "sockaddr",
    [
        ("10.0.0.2", 0),
        ("0.0.0.0", 9),
        ("::ffff:0.0.0.0", 9, 0, 0),
        ("::", 9, 0, 0),
        ("224.0.0.251", 9),
        ("255.255.255.255", 9),
        ("fe80::1", 9, 0, 0),
    ],
)
def test_a_source_that_could_not_be_answered_is_no_peer(sockaddr):
    assert from_sockaddr(sockaddr) is None


@given(st.ip_addresses(), st.integers(0, 65535), st.integers(0, 2**32 - 1))
@example(ip_address("fe80::5efe:10.0.0.2"), 9, 4)
def test_any_peer_can_be_typed_and_read_back(ip, port, scope):
    peer = from_sockaddr((str(ip), port) if ip.version == 4 else (str(ip), port, 0, scope))
    assert peer is None or parse_address(address_text(peer)) == peer
