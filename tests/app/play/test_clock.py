"""The turn clock, and how long a seat waits, on the simulated network."""

import asyncio
from dataclasses import replace

from p2pfleet.play.events import Answered, Contact, Progress
from p2pfleet.play.participant import Wish
from p2pfleet.store.notes import load_notes
from p2pfleet_protocol.game.placing import find_fleet
from p2pfleet_protocol.session.messages import Signed, Sync
from p2pfleet_protocol.session.offers import Terms
from tests.app.play.scene import FOREVER, contacts, of, scene_test, tampered, tossed, until
from tests.app.simulation.network import now
from tests.support.duel import GUEST, HOST, SMALL, squares


def stalling_after(entries):
    sent = []

    def tamper(message):
        sent.extend([message] if isinstance(message, Signed) else [])
        return [message] if len(sent) <= entries else []

    return tamper


@scene_test
async def test_when_time_is_up_the_marked_squares_are_fired_and_the_rest_at_random(scene):
    began = await tossed(scene, rules=replace(SMALL, shots=3), first=HOST, clock=20)
    scene.red.controls.in_hand = lambda: squares("D4 A1")
    await asyncio.sleep(15)
    for person in (scene.red, scene.blue):
        reading = person.state.clock()
        assert (reading.seat, round(reading.spent), reading.limit) == (HOST, 15, 20)
    await until(lambda: of(scene.blue, Answered))
    salvo = of(scene.blue, Answered)[0].turn.salvo
    assert (round(now() - began), len(salvo), set(salvo[:2])) == (20, 3, set(squares("A1 D4")))
    assert [Progress.TIME_UP in p.events for p in (scene.red, scene.blue)] == [True, False]
    await scene.leave()


@scene_test
async def test_two_who_never_decide_still_finish_and_placing_gets_longer(scene):
    scene.start(think=FOREVER, clock=5)
    await asyncio.sleep(1)
    scene.red.controls.in_hand = lambda: find_fleet(SMALL)
    await until(lambda: scene.red.state.fleet)
    assert (round(now()), scene.red.state.fleet) == (60, find_fleet(SMALL))
    await scene.outcomes()
    assert [audit.verdict for audit in scene.blue.audits()] == ["fair"]


@scene_test
async def test_the_clock_pauses_while_the_link_is_down(scene):
    await tossed(scene, first=HOST, clock=20)
    scene.air.cut = {scene.red.card.ip, scene.blue.card.ip}
    await asyncio.sleep(50)
    reading = scene.red.state.clock()
    assert (reading.running, reading.spent < 5) == (False, True)
    scene.air.cut = set()
    await asyncio.sleep(10)
    assert not of(scene.red, Answered)
    await asyncio.sleep(10)
    assert (len(of(scene.red, Answered)), Progress.OVERDUE in scene.blue.events) == (1, False)
    await scene.leave()


@scene_test
async def test_an_unattended_seat_stops_waiting_for_a_connected_staller(scene):
    tampered(scene, stalling_after(3), Terms(SMALL, GUEST, clock=5))
    assert (await scene.red.program).timed_out
    (audit,) = scene.red.audits()
    assert (round(now()), audit.verdict, audit.waiting_for) == (15, "incomplete", GUEST)
    assert load_notes(scene.red.state.record).saw_leave
    scene.blue.kill()


@scene_test
async def test_a_person_stops_waiting_with_one_wish_but_only_once_they_are_overdue(scene):
    await tossed(scene, first=GUEST, clock=5, attended=True)
    scene.blue.kill()
    await asyncio.sleep(30)
    scene.red.controls.send(Wish.STOP_WAITING)
    await asyncio.sleep(500)
    assert (scene.red.program.done(), scene.red.state.clock().overdue) == (False, True)
    assert scene.red.events.count(Progress.OVERDUE) == 1
    scene.red.controls.send(Wish.STOP_WAITING)
    assert (await scene.red.program).timed_out
    assert load_notes(scene.red.state.record).saw_leave


@scene_test
async def test_without_a_clock_thinking_is_timed_but_nobody_is_ever_overdue(scene):
    await tossed(scene, first=GUEST)
    await asyncio.sleep(700)
    reading = scene.red.state.clock()
    assert (round(reading.spent), reading.limit, reading.overdue) == (700, None, False)
    await scene.leave()


@scene_test
async def test_the_timeout_counts_waiting_for_an_owed_entry_but_not_ones_own_thinking(scene):
    await tossed(scene, first=HOST, match_timeout=30)
    began = now()
    assert (await scene.blue.program).timed_out
    assert (round(now() - began), scene.red.program.done()) == (30, False)
    assert not load_notes(scene.blue.state.record).saw_leave
    scene.red.kill()


@scene_test
async def test_a_timeout_shorter_than_the_clock_leaves_the_opponent_their_time(scene):
    scene.start(think=FOREVER, clock=20, match_timeout=3)
    await scene.outcomes()
    assert [audit.verdict for audit in scene.red.audits()] == ["fair"]


@scene_test
async def test_a_guest_that_is_connected_but_never_accepts_does_not_hold_off_the_timeout(scene):
    tampered(scene, stalling_after(0), Terms(SMALL), lobby_timeout=10)
    assert ((await scene.red.program).timed_out, round(now())) == (True, 10)
    scene.blue.kill()


@scene_test
async def test_a_sync_that_never_comes_counts_as_silence(scene):
    tampered(scene, lambda m: [] if isinstance(m, Sync) else [m], Terms(SMALL), lobby_timeout=10)
    assert (await scene.red.program).timed_out
    assert Contact.CONNECTED not in contacts(scene.red)
    scene.blue.kill()


@scene_test
async def test_a_players_illegal_salvo_stops_play_with_a_sentence_and_nothing_signed(scene):
    async def off_the_grid(knowledge, allowance):
        return squares("J10")

    scene.red.shoot = off_the_grid
    scene.start(first=HOST)
    assert "J10 is off the grid" in (await scene.red.program).failure.sentence
    assert [len(audit.entries) for audit in scene.red.audits()] == [6]
    scene.blue.kill()


@scene_test
async def test_a_player_who_restarts_late_in_their_turn_is_not_abandoned(scene):
    await tossed(scene, first=GUEST, clock=60)
    scene.air.cut = {scene.red.card.ip}  # an earlier blip must not use up the allowance
    await asyncio.sleep(3)
    scene.air.cut = set()
    await asyncio.sleep(47)
    scene.blue.kill()
    await asyncio.sleep(2)
    scene.blue.program = asyncio.ensure_future(scene.blue.resume())
    await asyncio.sleep(30)
    assert round(scene.red.state.clock().spent - scene.blue.state.clock().spent) in range(-3, 4)
    await until(lambda: of(scene.red, Answered) or scene.red.program.done())
    assert (Progress.OVERDUE in scene.red.events, round(now(), -1)) == (False, 110)
    await scene.leave()


@scene_test
async def test_an_outage_that_is_over_makes_nobody_overdue(scene):
    scene.start(think=FOREVER, clock=10)
    await asyncio.sleep(1)
    scene.air.cut = {scene.red.card.ip, scene.blue.card.ip}
    await asyncio.sleep(130)
    scene.air.cut = set()
    await scene.outcomes()
    assert [audit.verdict for audit in scene.red.audits()] == ["fair"]


@scene_test
async def test_only_a_seat_that_saw_the_opponent_go_says_so_and_only_until_they_return(scene):
    await tossed(scene, first=GUEST, clock=5)
    scene.blue.kill()
    assert (await scene.red.program).timed_out
    assert (await scene.blue.resume()).timed_out
    people = scene.red, scene.blue
    assert [load_notes(person.state.record).saw_leave for person in people] == [True, False]
    await asyncio.gather(scene.red.resume(), scene.blue.resume())
    assert not load_notes(scene.red.state.record).saw_leave


@scene_test
async def test_endless_junk_in_place_of_a_commitment_does_not_hold_off_the_timeout(scene):
    def slowly(work):
        done = asyncio.get_running_loop().create_future()
        asyncio.get_running_loop().call_later(0.01, done.set_result, work())
        return done

    scene.red.machine = replace(scene.red.machine, aside=slowly)
    send_as_blue = tampered(scene, stalling_after(1), Terms(SMALL), match_timeout=3)
    while not scene.red.program.done() and now() < 10:
        send_as_blue(bytes(1100))
        await asyncio.sleep(0.005)
    assert now() < 5
    scene.blue.kill()
