"""Two at one keyboard: names in place of "you", and never a fleet that the other could see."""

from dataclasses import replace

from p2pfleet.model.grids import Mark
from p2pfleet.model.pages.placing import HandoverPage, PlacingPage
from p2pfleet.model.pages.result import ResultPage
from p2pfleet.start.plans import FriendPlan, ResumePlan
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.presets import name_ships
from p2pfleet_protocol.game.squares import square_name
from tests.app.model.person import at
from tests.support.duel import GUEST, HOST, SMALL, squares


async def place(both, name):
    await both.until(lambda: both.page.headline().text == f"Pass the keyboard to {name}")
    both.press("place")
    fleet = (await both.reach(PlacingPage)).draft.fleet
    both.press("ready")
    assert not isinstance(both.page, PlacingPage)
    return fleet


def no_ship_shows(page):
    return all(Mark.SHIP not in page.shots(seat).chart.values() for seat in Seat)


async def test_a_whole_match_left_twice_and_resumed_then_a_rematch(home):
    async with at(home, FriendPlan(SMALL, HOST, "Blue")) as both:
        fleets = {HOST: await place(both, "Red")}
        await both.until(lambda: both.page.headline().text == "Pass the keyboard to Blue")
        resume = ResumePlan(both.state.audit.match.hex()[:16])
    async with at(home, resume) as both:
        fleets[GUEST] = await place(both, "Blue")
        await both.fire(square_name(fleets[GUEST].berths[0][0]))
        assert no_ship_shows(both.page)
    async with at(home, resume) as both:
        await both.until(lambda: both.sitting)
        await both.our_turn()
        assert both.page.prompt_line().text.startswith("Blue's turn")
        assert [both.commands[id].offered for id in ("hide", "hint")] == [False, False]
        assert (no_ship_shows(both.page), "You" in " ".join(both.log)) == (True, False)
        for pair in zip(fleets[HOST].ship_at, list(fleets[GUEST].ship_at)[1:], strict=False):
            for square in pair:
                await both.fire(square_name(square))
        await both.until(lambda: both.state.audit.over and not both.commands["rematch"].refusal)
        assert both.page.headline().text == "Red wins in 5 shots"
        assert both.page.title().startswith("Red 1–0 Blue")
        both.press("rematch")
        await both.reach(HandoverPage)


async def test_enter_twice_fires_once_and_a_hint_shows_only_for_its_player(home):
    def hinted():
        return both.page.with_aim(both.page.shots(both.match.keyboard.seat.other))

    plan = FriendPlan(SMALL, HOST, "Blue", hinted=frozenset({GUEST}))
    async with at(home, plan, fleet="random") as both:
        await place(both, "Blue")
        await both.our_turn()
        assert (both.commands["hint"].offered, hinted().glowing) == (False, ())
        await both.fire("a1")
        await both.until(lambda: hinted().legend == "Hints for Blue")
        chances = both.match.hints.ready_chances(GUEST)
        assert (hinted().labels, hinted().heat) == ({}, {})
        assert [chances[at] for at in hinted().glowing] == sorted(chances.values())[:-6:-1]
        both.type("\n")
        assert both.page.prompt_line().text == "Blue, aim first, then fire."
        await both.fire("a1")
        await both.our_turn()
        assert (len(both.state.audit.turns), hinted().glowing) == (2, ())


async def test_keys_typed_between_turns_go_to_the_next_player_who_may_resign(home):
    plan = FriendPlan(replace(SMALL, ships=name_ships([4])), HOST, "Blue")
    async with at(home, plan, fleet="random") as both:
        await place(both, "Blue")
        await both.our_turn()
        both.type("a1\nb2\nc3\n")  # with no pause in which a turn could pass
        await both.is_told("Red fired at C3")
        fired = [(turn.by, turn.salvo) for turn in both.state.audit.turns[:2]]
        assert fired == [(HOST, squares("A1")), (GUEST, squares("B2"))]
        await both.our_turn()
        assert both.commands["resign"].question.text == "Blue, resign?"
        both.press("resign", answer=True)
        await both.reach(ResultPage)
        await both.until(lambda: both.page.headline().text == "Red wins by resignation")
