"""Hosting, joining and reaching a game to watch, on the simulated network."""

import asyncio
import errno

from p2pfleet.net.addresses import DEFAULT_PORT
from p2pfleet.net.listing import Listing
from p2pfleet.play.events import Notice
from p2pfleet.start.network import watcher_wire
from p2pfleet.start.plans import JoinPlan
from p2pfleet_protocol.link.endpoint import Connected
from tests.app.play.scene import of, scene_test, until
from tests.app.simulation.network import FakeSocket, now
from tests.app.simulation.people import Person
from tests.support.duel import SMALL


def listings(scene):
    return {game: listing for game, (*_, listing) in scene.air.announced.items()}


@scene_test
async def test_a_guest_behind_a_crowd_of_wrong_codes_is_told_why_and_outwaits_its_timeout(scene):
    hosting = asyncio.ensure_future(scene.red.host(SMALL))
    home = scene.red.store.home.parent
    crowd = [Person(scene.air, home, "Eve", f"10.0.1.{number}") for number in range(5)]
    wrong = asyncio.gather(*(person.join(scene.red, "000000") for person in crowd))
    await asyncio.sleep(0.5)
    outcome = await scene.blue.join(scene.red, lobby_timeout=2)
    assert (outcome.failure, outcome.state.audit.verdict) == (None, "fair")
    assert "host is busy" in of(scene.blue, Notice)[0].text
    assert {each.failure.sentence for each in await wrong} == {"That code is wrong."}
    await hosting


@scene_test
async def test_a_send_that_fails_here_is_not_blamed_on_the_hosts_firewall(scene, monkeypatch):
    async def no_route(self, datagram, address):
        return OSError(errno.ENETUNREACH, "Network is unreachable")

    assert "firewall" in (await scene.blue.join(scene.red)).failure.hint
    monkeypatch.setattr(FakeSocket, "send", no_route)
    failure = (await scene.blue.join(scene.red)).failure
    assert failure.sentence == "This machine cannot send to 10.0.0.1: Network is unreachable."
    assert "firewall" not in failure.hint


@scene_test
async def test_a_watchable_game_keeps_its_id_and_its_watcher_when_the_host_restarts_elsewhere(
    scene,
):
    scene.start(think=1000, clock=600, watchers=True)
    await asyncio.sleep(0.001)
    assert list(listings(scene).values()) == [Listing("Red", "custom 4x4", True, 600, True)]
    await until(lambda: any(listing.guest for listing in listings(scene).values()))
    ((game, listing),) = listings(scene).items()
    assert listing == Listing("Red", "custom 4x4", False, 600, True, "Blue")

    eve = Person(scene.air, scene.red.store.home.parent, "Eve", "10.0.0.3")
    plan = JoinPlan(((scene.red.card.ip, DEFAULT_PORT),))
    async with watcher_wire(eve.machine, eve.card, plan) as wire:

        async def connected():
            limit = now() + 30
            while not any(isinstance(event, Connected) for event in wire.events()):
                assert now() < limit
                await wire.flush()
                await asyncio.sleep(0.05)

        await connected()
        scene.red.kill()
        await asyncio.wait([scene.red.program])
        scene.red.card.ip = "10.0.0.11"
        scene.red.program = asyncio.ensure_future(scene.red.resume())
        await connected()
        assert (wire.address()[0], listings(scene)) == ("10.0.0.11", {game: listing})
    await scene.leave()
