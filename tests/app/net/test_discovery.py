"""Announcing and finding games: what a stranger's answer can do, and the real thing on loopback."""

import asyncio
from contextlib import asynccontextmanager
from dataclasses import replace
from ipaddress import ip_address, ip_interface

import pytest
from zeroconf import ServiceInfo
from zeroconf.asyncio import AsyncServiceBrowser, AsyncZeroconf

from p2pfleet.net.announcing import OtherHosts
from p2pfleet.net.interfaces import Interface, Reach
from p2pfleet.net.lan import Lan, NoSuchMachine
from p2pfleet.net.listing import MAX_GAMES, Listing, keys_of
from p2pfleet.net.mdns import Answer
from p2pfleet.net.sightings import SERVICE, Sightings, instance_of
from tests.support.programs import PATIENCE

LOOPBACK = ip_address("127.0.0.1")
RED = Listing("Red", "classic", needs_code=True, clock=30, watchers=True)
OURS = [
    Interface(ip_interface("10.0.0.2/24"), 2, Reach.DEFAULT_ROUTE),
    Interface(ip_interface("172.17.0.1/16"), 3, Reach.INSIDE),
    Interface(ip_interface("fe80::2/64"), 2, Reach.SPARE),
    Interface(ip_interface("fe80::3/64"), 3, Reach.SPARE),
]


def answer(number=1, keys=None, ips=("10.0.0.1",), source=None):
    keys = keys_of(RED) if keys is None else keys
    name = instance_of(number.to_bytes(8))
    info = ServiceInfo(SERVICE, name, 9, properties=keys, parsed_addresses=list(ips), server="x.")
    return Answer([info.dns_service(), info.dns_text(), *info.dns_addresses()], [], source)


def found(*answers):
    sightings = Sightings(OURS)
    for each in answers:
        sightings.add(each)
    return sightings.games()


@pytest.mark.parametrize(
    "listing", [RED, Listing("Zoë", "classic", False, None, True, "Bo"), replace(RED, alone=True)]
)
def test_a_listing_reads_back(listing):
    assert found(answer(keys=keys_of(listing)))[0].listing == listing


def test_a_strangers_announcement_is_text_and_cannot_point_off_the_network():
    keys = {b"name": b"\x1b[2J\xff" + b"x" * 99, b"rules": None, b"clock": b"-1"}
    (game,) = found(answer(keys=keys, ips=["203.0.113.5", "224.0.0.1", "127.0.0.1", "10.0.0.1"]))
    assert game.listing == Listing("\ufffd[2J\ufffd" + "x" * 19, "", True, version=1)
    assert game.addresses == (("10.0.0.1", 9),)


@pytest.mark.parametrize(
    ("ips", "source", "best_first"),
    [
        (["172.17.0.1", "fe80::1", "10.0.0.1"], "10.0.0.1", ["10.0.0.1", "172.17.0.1"]),
        (["10.0.0.1", "10.0.0.7"], "10.0.0.7", ["10.0.0.7", "10.0.0.1"]),
        (["172.17.0.1", "fe80::1"], "fe80::1%2", ["fe80::1%2", "172.17.0.1"]),
        (["fe80::1", "10.0.0.1"], None, ["10.0.0.1", "fe80::1%2", "fe80::1%3"]),
    ],
)
def test_the_address_that_answered_leads_and_one_that_is_also_ours_comes_last(
    ips, source, best_first
):
    (game,) = found(answer(ips=ips, source=source))
    assert [ip for ip, _ in game.addresses] == best_first


def test_the_list_is_bounded_and_private_matches_take_no_room_in_it():
    private = [answer(number, keys={}) for number in range(1000, 1000 + MAX_GAMES)]
    assert len(found(*private, *map(answer, range(1, MAX_GAMES + 10)))) == MAX_GAMES


def test_a_game_that_stops_answering_leaves_the_list():
    sightings = Sightings(OURS)
    sightings.add(answer(1))
    for _ in range(6):
        sightings.add(answer(2))
        sightings.asked_again()
    assert [game.id[-1] for game in sightings.games()] == [2]


def test_a_host_keeps_quiet_in_a_crowd_and_is_alone_again_once_the_rest_have_crashed():
    company = OtherHosts()
    company.heard(b"one")
    assert company.next_beat()
    company.heard(b"one")
    company.heard(b"another")
    assert (company.next_beat(), company.alone) == (False, False)
    assert [company.next_beat() and company.alone for _ in range(3)] == [False, False, True]


@asynccontextmanager
async def running(*jobs):
    tasks = list(map(asyncio.ensure_future, jobs))
    try:
        yield
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)


def announcing(number, listing=RED):
    return Lan(LOOPBACK).announce(1000 + number, number.to_bytes(8), listing, lambda: None)


@pytest.mark.discovery
async def test_a_waiting_host_says_whether_it_is_alone():
    lists = asyncio.Queue()

    async def until(expected):
        async with asyncio.timeout(PATIENCE):
            while sorted((g.id[-1], g.listing.alone) for g in await lists.get()) != expected:
                pass

    async with running(announcing(1), announcing(3, None), Lan(LOOPBACK).browse(lists.put_nowait)):
        await until([(1, True)])
        async with running(announcing(2)):
            await until([(1, False), (2, False)])
        await until([(1, True)])
        assert await Lan(LOOPBACK).locate((3).to_bytes(8)) == [("127.0.0.1", 1003)]


@pytest.mark.discovery
async def test_a_local_name_is_resolved_with_no_help_from_the_system():
    laptop = ServiceInfo(
        "_ssh._tcp.local.",
        "laptop._ssh._tcp.local.",
        22,
        server="laptop.local.",
        parsed_addresses=["127.0.0.7"],
    )
    async with AsyncZeroconf(interfaces=["127.0.0.1"]) as machine:
        await machine.async_register_service(laptop, cooperating_responders=True)
        assert await Lan(LOOPBACK).resolve(("Laptop.local", 9)) == [("127.0.0.7", 9)]


@pytest.mark.parametrize("name", ["あ" * 22, "a" * 64, "a..b", ".".join(["a" * 60] * 5), "\udcff"])
async def test_a_name_that_no_question_can_hold_is_no_machine(name, monkeypatch):
    async def unknown(name, port):
        return []

    monkeypatch.setattr("p2pfleet.net.lan._by_system", unknown)  # which would ask a name server
    with pytest.raises(NoSuchMachine):
        await Lan(LOOPBACK).resolve((f"{name}.local", 9))


@pytest.mark.discovery
async def test_an_ordinary_dns_sd_browser_finds_a_game():
    names = asyncio.Queue()
    async with running(announcing(1, None)), asyncio.timeout(PATIENCE):
        await asyncio.sleep(0.4)  # past its announcements
        async with (
            AsyncZeroconf(interfaces=["127.0.0.1"]) as theirs,
            AsyncServiceBrowser(
                theirs.zeroconf, SERVICE, [lambda name, **_: names.put_nowait(name)]
            ),
        ):
            info = await theirs.async_get_service_info(SERVICE, await names.get())
    assert (info.parsed_addresses(), info.port) == (["127.0.0.1"], 1001)
