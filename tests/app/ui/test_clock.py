"""The turn clock on the screen."""

from dataclasses import replace

from p2pfleet.play.events import Progress
from p2pfleet.start.plans import HostPlan
from p2pfleet_protocol.session.clock import Reading
from tests.app.model.person import at
from tests.app.ui.driving import driving, seated_at
from tests.support.duel import GUEST, HOST, SMALL, Duel


async def test_the_terms_show_before_placing_and_the_clock_during_the_battle(home):
    plan = HostPlan(replace(SMALL, shots=3), HOST, None, 0, clock=600, watchers=True)
    async with driving(home / "red", plan) as red:
        await red.until("600 s a turn · watchers allowed")
        async with at(home / "blue", red.invitation, name="Blue", fleet="random"):
            await red.until("600 seconds a turn.")
            assert red.shows("may watch")
            await red.until("esc leave")  # the fullest bar of keys still fits
            await red.press("enter")
            await red.until("━ 9:")


async def test_the_face_tells_thought_time_left_and_pauses(home):
    duel, readings = Duel(first=GUEST, format=1).play(6), [None]
    async with seated_at(home, duel, fleet=duel.fleets[HOST], clock=lambda: readings[-1]) as red:
        for reading, face in (
            (Reading(GUEST, 75.2, None, True, False), "thinking 1:15"),
            (Reading(GUEST, 10.2, 30, True, False), "━━━━── 0:20"),
            (Reading(GUEST, 10.2, 30, False, False), "paused 0:20"),
            (Reading(GUEST, 41.2, 30, True, True), "0:11 over"),
        ):
            readings.append(reading)
            red.sitting.show(Progress.OVERDUE if reading.overdue else Progress.FIRED)
            await red.until(face)
        await red.until("Blue is overdue: press ! to stop waiting.")
