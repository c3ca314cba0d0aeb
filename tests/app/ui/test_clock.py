"""The turn clock on the screen."""

from dataclasses import replace

from p2pfleet.play.events import Progress
from p2pfleet.play.participant import Wish
from p2pfleet.start.plans import HostPlan
from p2pfleet_protocol.session.clock import Reading
from tests.app.ui.test_result import seated_at, two_machines
from tests.support.duel import GUEST, HOST, SMALL, Duel, squares


async def test_the_terms_show_before_placing_and_both_see_the_clock_and_hand_over_their_work(home):
    plan = HostPlan(replace(SMALL, shots=3), HOST, None, 0, clock=600, watchers=True)
    async with two_machines(home, plan) as (red, blue):
        for player in red, blue:
            await player.until("600 seconds a turn.")
            assert player.shows("may watch")
        await blue.until("esc leave")  # the fullest bar of keys still fits
        await blue.press("s")
        assert blue.model.controls.in_hand() == blue.model.draft.fleet
        await blue.press("enter")
        await red.until("Your turn")
        for player in red, blue:
            await player.until("━ 9:")
        await red.press(*"a1 b2")
        assert red.model.controls.in_hand() == squares("A1 B2")


async def test_the_face_tells_thought_time_left_and_pauses_and_one_key_stops_waiting(
    home, monkeypatch
):
    duel, readings, wishes = Duel(first=GUEST, format=1).play(6), [None], []
    async with seated_at(home, duel, fleet=duel.fleets[HOST], clock=lambda: readings[-1]) as red:
        monkeypatch.setattr(red.model.controls, "send", wishes.append)
        for reading, face in (
            (Reading(GUEST, 75.2, None, True, False), "thinking 1:15"),
            (Reading(GUEST, 10.2, 30, True, False), "━━━━── 0:20"),
            (Reading(GUEST, 10.2, 30, False, False), "paused 0:20"),
            (Reading(GUEST, 41.2, 30, True, True), "0:11 over"),
        ):
            await red.press("!")
            readings.append(reading)
            red.model.show(Progress.OVERDUE if reading.overdue else Progress.FIRED)
            await red.until(face)
        assert (wishes, red.shows("Blue is overdue: press ! to stop waiting.")) == ([], True)
        await red.press("!")
        assert wishes == [Wish.STOP_WAITING]
