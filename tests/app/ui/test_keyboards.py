"""Keyboards other than the plain Latin one."""

from textual.events import AppBlur, Key

from p2pfleet.computer.levels import Level
from p2pfleet.start.plans import PlayPlan
from p2pfleet_protocol.game.presets import CLASSIC
from tests.app.ui.driving import driving
from tests.support.duel import HOST, SMALL


async def test_a_foreign_letter_gets_a_hint_and_the_help_does_what_the_latin_one_would(home):
    async with driving(home, PlayPlan(CLASSIC, HOST, Level.EASY)) as red:
        await red.reach("PlacingPage")
        draft = red.player.draft
        before = draft.fleet
        await red.press("ы")
        await red.until('"ы" is Cyrillic')
        assert red.shows("press Enter to play as they lie. Ready")
        await red.press("f1")
        await red.until("a new random fleet")
        await red.press("enter")  # with no line chosen, it only closes the help
        await red.reach("PlacingPage")
        assert draft.fleet == before
        await red.press("f1")
        await red.click_on("a new random fleet")
        await red.until(lambda: draft.fleet != before)
        await red.reach("PlacingPage")


async def test_a_name_may_be_typed_in_any_letters(home):
    async with driving(home) as red:
        await red.choose("Two at one keyboard")
        await red.until("Who starts")
        await red.press(*"Яна")
        assert (red.shows("Your friend Яна"), red.shows("Cyrillic")) == (True, False)


async def test_the_signs_of_the_number_pad_act_as_the_main_ones(home):
    async with driving(home, PlayPlan(SMALL, HOST, Level.EASY), fleet="random") as red:
        await red.until("Your turn")
        square = red.player.aim.cursor
        red.app.post_message(Key("multiply", None))  # as the kitty protocol sends it
        await red.until(lambda: any(map(str.isdigit, red.glyph(square))))


async def test_the_bar_closes_up_only_when_its_keys_would_not_fit(home):
    async with driving(home) as red:
        await red.choose("How to play")
        await red.until(lambda: "←→ page  esc close" in red.lines[-1])
        for number in range(3, 7):
            red.app.bind(f"f{number}", f"notify('{number}')", description="a long label")
        await red.press("left")
        await red.until(lambda: "←→ page esc close" in red.lines[-1])


async def test_the_bar_keeps_its_keys_while_another_window_has_the_focus(home):
    async with driving(home) as red:
        await red.until("enter open")
        red.app.post_message(AppBlur())
        await red.until(lambda: red.app.focused is None)
        await red.pilot.pause()
        assert red.shows("enter open")
