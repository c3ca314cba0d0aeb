"""What two people see and can do around a match, on the simulated network."""

import asyncio

from p2pfleet.play.events import Chatted, Contact, LinkStatus, Notice, Progress
from p2pfleet.play.participant import Say, Wish
from tests.app.play.scene import contacts, of, scene_test, until
from tests.app.simulation.network import now
from tests.support.duel import GUEST, HOST, SMALL


@scene_test
async def test_a_finished_match_leaves_a_record_and_no_secret(scene):
    scene.start()
    assert [(o.failure, o.undelivered) for o in await scene.outcomes()] == [(None, False)] * 2
    for person in (scene.red, scene.blue):
        assert [audit.verdict for audit in person.audits()] == ["fair"]
        assert list(person.store.live.iterdir()) == []


@scene_test
async def test_chat_crosses_an_outage_once_and_arrives_as_plain_text(scene):
    scene.start(think=1000)
    await until(lambda: scene.red.state)
    scene.air.cut = {"10.0.0.1"}  # the words arrive, but no acknowledgement does
    scene.blue.controls.send(Say("ahoy\x1b[2J"))
    await asyncio.sleep(5)
    scene.red.controls.send(Say("well met"))
    scene.air.cut = set()
    await asyncio.sleep(3)
    assert Chatted(HOST, "well met") in scene.blue.events
    assert of(scene.red, Chatted) == [Chatted(GUEST, "ahoy\ufffd[2J"), Chatted(HOST, "well met")]
    await scene.leave()


@scene_test
async def test_the_status_tells_silence_from_not_being_heard_and_from_leaving(scene):
    scene.start(think=1000)
    await asyncio.sleep(2)
    scene.air.cut = {"10.0.0.2"}
    await asyncio.sleep(12)
    assert of(scene.red, LinkStatus)[-1].seconds in (11, 12)
    scene.air.cut = set()
    await asyncio.sleep(2)
    scene.blue.controls.send(Wish.LEAVE)
    await asyncio.sleep(0.1)
    assert contacts(scene.red) == [
        Contact.CONNECTED,
        Contact.SILENT,
        Contact.CONNECTED,
        Contact.LEFT,
    ]
    assert contacts(scene.blue) == [Contact.CONNECTED, Contact.UNHEARD, Contact.CONNECTED]
    await scene.leave()


@scene_test
async def test_a_resignation_out_of_turn_waits_for_the_turn(scene):
    scene.start(first=HOST)
    scene.red.on_event = lambda e: setattr(scene.red, "think", 50 if e is Progress.TOSSED else 0)
    await until(lambda: scene.blue.state and scene.blue.state.audit.battle)
    scene.blue.controls.send(Wish.RESIGN)
    await asyncio.sleep(0.1)
    assert len(scene.blue.state.audit.entries) == 6
    await scene.outcomes()
    (audit,) = scene.red.audits()
    assert (audit.verdict, audit.resigned, len(audit.entries)) == ("fair", GUEST, 9)


@scene_test
async def test_a_refusal_is_reported_after_a_second_and_not_at_the_timeout(scene):
    scene.red.program = asyncio.ensure_future(scene.red.host(SMALL))
    failure = (await scene.blue.join(scene.red, code="000000")).failure
    assert (failure.sentence, round(now())) == ("That code is wrong.", 1)
    scene.red.kill()


@scene_test
async def test_a_started_game_is_announced_only_under_an_opaque_tag(scene):
    hosting = asyncio.ensure_future(scene.red.host(SMALL))
    await asyncio.sleep(1)
    ((waiting, (*_, listing)),) = scene.air.announced.items()
    scene.blue.think = 1000
    scene.red.program, scene.blue.program = (
        hosting,
        asyncio.ensure_future(scene.blue.join(scene.red)),
    )
    await asyncio.sleep(1)
    ((started, (*_, nothing)),) = scene.air.announced.items()
    assert (listing.name, listing.needs_code, nothing) == ("Red", True, None)
    assert started != waiting
    await scene.leave()


@scene_test
async def test_where_multicast_fails_the_host_says_so_and_is_joined_by_address(scene):
    async def blocked(*_):
        raise OSError

    scene.red.card.announce = blocked
    scene.start()
    await scene.outcomes()
    assert ["joining by address works" in notice.text for notice in of(scene.red, Notice)] == [True]
    assert [audit.verdict for audit in scene.red.audits()] == ["fair"]


@scene_test
async def test_a_host_with_the_computers_name_is_declined(scene):
    scene.red.name = "Computer (hard)"
    scene.start()
    assert "no player may be called" in (await scene.blue.program).failure.sentence
    scene.red.kill()


@scene_test
async def test_a_guest_with_the_computers_name_is_not_seated(scene):
    scene.blue.name = "Computer (hard)"
    scene.start()
    await until(lambda: any("computer's name" in notice.text for notice in of(scene.red, Notice)))
    assert scene.red.store.record_files() == []
    scene.red.kill(), scene.blue.kill()
