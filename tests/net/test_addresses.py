"""Addresses as they are typed, and as a stranger announces them."""

import asyncio
from ipaddress import ip_address

import pytest
from zeroconf import ServiceStateChange
from zeroconf.asyncio import AsyncServiceInfo

from p2pfleet.net import discovery
from p2pfleet.net.addresses import address_text, from_sockaddr, parse_address
from p2pfleet.net.udp import UdpSocket
from p2pfleet_protocol.game.errors import Unreadable

LOOPBACK = ip_address("127.0.0.1")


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
        ("fe80::1%eth0", ("fe80::1%eth0", 19310)),
    ],
)
def test_an_address_is_read_and_reads_back(text, address):
    assert parse_address(text) == parse_address(address_text(address)) == address


@pytest.mark.parametrize(
    "text", ["", "123456", "1.2.3", "1.2.3.256", "den:0", "den:x", ":::", "a/b"]
)
def test_what_is_no_address_is_refused(text):
    with pytest.raises(Unreadable):
        parse_address(text)


def test_a_peer_has_one_spelling_on_either_kind_of_socket():
    assert from_sockaddr(("::ffff:10.0.0.2", 9, 0, 0)) == from_sockaddr(("10.0.0.2", 9))
    assert from_sockaddr(("fe80::1", 9, 0, 3)) == ("fe80::1%3", 9)


async def test_a_bad_destination_does_not_close_the_socket():
    socket = await UdpSocket.open(LOOPBACK, 0)
    for address in [("::1", socket.port), ("127.0.0.1", 0), ("127.0.0.1", socket.port)]:
        await socket.send(b"%d" % address[1], address)
    assert await socket.receive() == (b"%d" % socket.port, ("127.0.0.1", socket.port))
    socket.close()


def test_a_strangers_announcement_is_text_and_cannot_point_off_the_network():
    info = AsyncServiceInfo(
        discovery.SERVICE,
        f"x.{discovery.SERVICE}",
        port=9,
        properties={b"name": b"\x1b[2J\xff" + b"x" * 99, b"rules": None},
        parsed_addresses=["203.0.113.5", "224.0.0.1", "127.0.0.1"],
    )
    listing = discovery._listing(info)
    assert (listing.name, listing.rules) == ("\ufffd[2J\ufffd" + "x" * 19, "")
    assert discovery._addresses(LOOPBACK, info) == [("127.0.0.1", 9)]


async def test_games_that_have_started_do_not_crowd_out_one_that_waits(monkeypatch):
    async def look_up(zeroconf, name):
        properties = {b"name": b"Red"} if name == "waiting" else {}
        full = f"{name}.{discovery.SERVICE}"
        return AsyncServiceInfo(
            discovery.SERVICE, full, 9, properties=properties, parsed_addresses=["127.0.0.1"]
        )

    monkeypatch.setattr(discovery, "_look_up", look_up)
    seen = []
    games = discovery._Games(LOOPBACK, seen.extend)
    for name in [*map(str, range(100)), "waiting"]:
        games.changed(None, discovery.SERVICE, name, ServiceStateChange.Added)
        await asyncio.sleep(0)
    assert [game.listing.name for game in seen] == ["Red"]
