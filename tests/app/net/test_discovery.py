"""Announcing and finding games: what a stranger's answer can do, and the real thing on loopback."""

import asyncio
import socket
from contextlib import asynccontextmanager
from ipaddress import ip_address, ip_interface

import pytest
from zeroconf import ServiceInfo
from zeroconf.asyncio import AsyncZeroconf

from p2pfleet.net.discovery import SERVICE, instance_of
from p2pfleet.net.interfaces import Interface, Reach
from p2pfleet.net.lan import Lan, NoSuchMachine
from p2pfleet.net.listing import MAX_GAMES, FoundGame, GameList, Listing
from tests.support.programs import PATIENCE

LOOPBACK = ip_address("127.0.0.1")
RED = Listing("Red", "classic", needs_code=True, clock=30, watchers=True)
OURS = [
    Interface(ip_interface("10.0.0.2/24"), 2, Reach.DEFAULT_ROUTE),
    Interface(ip_interface("172.17.0.1/16"), 3, Reach.INSIDE),
    Interface(ip_interface("fe80::2/64"), 2, Reach.SPARE),
    Interface(ip_interface("fe80::3/64"), 3, Reach.SPARE),
]


@pytest.fixture
def lookups_are_patient(monkeypatch):
    monkeypatch.setattr("p2pfleet.net.discovery.LOOKUP_MS", 1000 * PATIENCE)


class Heard:
    """A list of games, and what it last reported."""

    def __init__(self):
        self.games = []
        self.list = GameList(lambda games: setattr(self, "games", games))
        self.list.begin_search(OURS)

    def add(self, number, *ips):
        self.list.add(number.to_bytes(8), RED, list(map(ip_address, ips)), 9)

    def ips(self):
        return {game.id[-1]: [ip for ip, _ in game.addresses] for game in self.games}


@pytest.mark.parametrize(
    ("ips", "best_first"),
    [
        (["172.17.0.1", "fe80::1", "10.0.0.1"], ["10.0.0.1", "172.17.0.1"]),
        (["172.17.0.1", "fe80::1", "fe80::1%2"], ["fe80::1%2", "172.17.0.1"]),
        (["fe80::1", "192.168.5.1"], ["fe80::1%2", "fe80::1%3"]),
        (["203.0.113.5", "224.0.0.1", "127.0.0.1", "2001:db8::1"], None),
    ],
)
def test_only_addresses_on_our_networks_count_and_one_that_is_also_ours_comes_last(ips, best_first):
    heard = Heard()
    for ip in ips:
        heard.add(1, ip)
    assert heard.ips().get(1) == best_first


def test_the_list_is_bounded():
    heard = Heard()
    for number in range(1, MAX_GAMES + 10):
        heard.add(number, "10.0.0.1")
    assert len(heard.games) == MAX_GAMES


def test_a_game_or_an_address_that_two_searches_miss_leaves_the_list():
    heard = Heard()
    heard.add(1, "10.0.0.1")
    heard.add(2, "10.0.0.3")
    for _ in range(2):
        heard.list.begin_search(OURS)
        heard.add(2, "10.0.0.4")
    assert heard.ips() == {1: ["10.0.0.1"], 2: ["10.0.0.3", "10.0.0.4"]}
    heard.list.begin_search(OURS)
    assert heard.ips() == {2: ["10.0.0.4"]}


def test_a_game_on_a_network_that_we_have_left_leaves_the_list_at_once():
    heard = Heard()
    heard.add(1, "10.0.0.1")
    heard.list.begin_search(OURS[1:])
    assert heard.games == []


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


@asynccontextmanager
async def browsing():
    """Gives a function that waits for a list of which `condition` holds."""
    lists = asyncio.Queue()

    async def until(condition):
        async with asyncio.timeout(PATIENCE):
            while not condition(games := await lists.get()):
                pass
        return games

    async with running(Lan(LOOPBACK).browse(lists.put_nowait)):
        yield until


@asynccontextmanager
async def stranger_announcing(*services):
    async with AsyncZeroconf(interfaces=["127.0.0.1"]) as machine:
        announcements = [
            await machine.async_register_service(service, cooperating_responders=True)
            for service in services
        ]
        async with running(*announcements):
            yield


def service(name, keys, ips=("127.0.0.1",), port=9):
    server = f"{name.partition('.')[0]}.local."
    return ServiceInfo(SERVICE, name, port, properties=keys, server=server, addresses=ips)


@pytest.mark.discovery
@pytest.mark.usefixtures("lookups_are_patient")
async def test_games_come_and_go_and_a_private_one_is_found_only_by_its_id():
    in_play = Listing("Zoë", "classic", False, None, True, "Bo")
    async with running(announcing(1), announcing(3, None)), browsing() as until:
        assert await until(bool) == [FoundGame((1).to_bytes(8), RED, (("127.0.0.1", 1001),))]
        async with running(announcing(2, in_play)):
            await until(lambda games: [game.listing for game in games] == [RED, in_play])
        await until(lambda games: [game.listing for game in games] == [RED])
        assert await Lan(LOOPBACK).locate((3).to_bytes(8)) == [("127.0.0.1", 1003)]


@pytest.mark.discovery
async def test_a_strangers_announcement_is_text_and_cannot_point_off_the_network():
    keys = {b"name": b"\x1b[2J\xff" + b"x" * 99, b"rules": None, b"clock": b"-1"}
    no_games = [
        service(f"printer.{SERVICE}", keys),
        service(instance_of(bytes(8)), keys),
        service(instance_of((2).to_bytes(8)), keys, port=0),
        service(instance_of((3).to_bytes(8)), keys, ["203.0.113.5"]),
    ]
    odd = service(instance_of((1).to_bytes(8)), keys, ["203.0.113.5", "224.0.0.1", "127.0.0.1"])
    async with stranger_announcing(*no_games, odd), browsing() as until:
        (game,) = await until(bool)
    assert game.listing == Listing("\ufffd[2J\ufffd" + "x" * 19, "", True, version=1)
    assert (game.id[-1], game.addresses) == (1, (("127.0.0.1", 9),))


@pytest.mark.discovery
@pytest.mark.usefixtures("lookups_are_patient")
async def test_a_local_name_is_resolved_with_no_help_from_the_system():
    laptop = ServiceInfo(
        "_ssh._tcp.local.",
        "laptop._ssh._tcp.local.",
        22,
        server="laptop.local.",
        parsed_addresses=["127.0.0.7"],
    )
    async with stranger_announcing(laptop):
        assert await Lan(LOOPBACK).resolve(("Laptop.local", 9)) == [("127.0.0.7", 9)]


@pytest.mark.parametrize("name", ["あ" * 22, "a" * 64, "a..b", ".".join(["a" * 60] * 5), "\udcff"])
async def test_a_name_that_no_question_can_hold_is_no_machine(name, monkeypatch):
    def unknown(*_arguments, **_options):
        raise socket.gaierror

    monkeypatch.setattr(socket, "getaddrinfo", unknown)  # which would ask a name server
    with pytest.raises(NoSuchMachine):
        await Lan(LOOPBACK).resolve((f"{name}.local", 9))
