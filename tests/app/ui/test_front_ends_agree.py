"""The full screen, plain mode and the browser offer and tell the same things."""

import re
from contextlib import asynccontextmanager, nullcontext
from dataclasses import replace
from functools import partial

import aiohttp
import pytest

from p2pfleet.cheat.ways import Way
from p2pfleet.computer.levels import Level
from p2pfleet.model.blocks import Field, commands_in
from p2pfleet.model.command import Command, Question, Refused
from p2pfleet.model.lines import Line
from p2pfleet.model.pages.battle import BattlePage
from p2pfleet.model.pages.cheat import AttemptPage, WaysPage
from p2pfleet.model.pages.check import CheckPage
from p2pfleet.model.pages.form import FormPage
from p2pfleet.model.pages.history import HistoryPage
from p2pfleet.model.pages.players import PlayersPage
from p2pfleet.model.pages.replay import ReplayPage
from p2pfleet.model.pages.result import ResultPage
from p2pfleet.model.pages.resume import ResumePage
from p2pfleet.model.pages.settings import SettingsForm
from p2pfleet.model.pages.setup import HostForm
from p2pfleet.model.pages.verdict import VerdictPage
from p2pfleet.model.replay import ReplayModel
from p2pfleet.play.participant import Wish
from p2pfleet.records.history import read_history
from p2pfleet.records.inputs import GivenRecord
from p2pfleet.start.plans import FriendPlan, PlayPlan, TournamentPlan
from p2pfleet.store.folder import Store
from p2pfleet_protocol.fairplay.entries import fingerprint
from p2pfleet_protocol.fairplay.record import audit
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.rules import Answers
from tests.app.model.person import at, until
from tests.app.ui.browser.tab import running, words
from tests.app.ui.driving import driving
from tests.app.ui.typist import Typist
from tests.protocol.fairplay.make_vectors import VECTORS
from tests.support.records import IN_THE_CORNER, ONE_SHIP, keep, won_by

SOLO = PlayPlan(ONE_SHIP, Seat.HOST, Level.EASY)


@asynccontextmanager
async def page(home, first=None, **options):
    async with aiohttp.ClientSession() as http, running(http, home, first, **options) as (app, tab):
        tab.navigation = app.navigation
        yield await (await tab.open()).until(lambda scene: scene["moment"])


async def said(home, first, *lines, **options):
    """All that plain mode says to a person who types those lines."""
    await (typist := Typist(*lines, None, interactive=True)).sit(first, home, **options)
    return typist.text


class OrderForm(FormPage):
    """A page that no front end has heard of."""

    button = "Order"

    def __init__(self, navigator):
        drinks = {"tea": "tea", "cocoa": "hot cocoa"}
        fields = {"sailor": Field("Sailor", ""), "drink": Field("Drink", "tea", drinks)}
        super().__init__(navigator, "the galley", fields)

    def submit(self):
        if not (sailor := self.fields["sailor"].value):
            raise Refused("Say who it is for.", "sailor")
        self.tell(Line(f"One {self.fields['drink'].shown} for {sailor}."))


async def test_a_new_page_with_a_form_works_in_all_three(home):
    refused, done = "Say who it is for.", "One hot cocoa for Ann."
    text = await said(home, OrderForm, "order", "Ann", "drink", "hot cocoa", "order")
    assert text.index(refused) < text.index(done)
    async with driving(home, OrderForm) as driver:
        await driver.press("down", "right", "enter")
        await driver.until(refused)
        await driver.press(*"Ann", "enter")
        await driver.until(done)
    async with page(home, OrderForm) as tab:
        await tab.wish("order")
        assert (refused in words(tab.scene), tab.scene["focus"]["name"]) == (True, "input:sailor")
        sailor, drink = tab.scene["blocks"][0]["fields"]
        await tab.wish(sailor["name"], text="Ann")
        await tab.wish(drink["name"], number=drink["choices"].index("hot cocoa"))
        await tab.wish("order")
        assert done in words(tab.scene)


async def test_a_new_command_in_battle_works_in_all_three(home, monkeypatch):
    usual, done = BattlePage.commands, "The horn sounds."

    def with_a_horn(page):
        def sound():
            page.sitting.narrator.note(Line(done))

        question = Question("Sound the horn?", "It is loud.", "Sound it")
        return [*usual(page), Command("horn", "Horn", sound, ("%",), "toot", question=question)]

    monkeypatch.setattr(BattlePage, "commands", with_a_horn)
    text = await said(home, SOLO, "help", "horn", "yes", fleet="random")
    assert text.index("toot") < text.index("Sound the horn?") < text.index(done)
    async with driving(home, SOLO, (100, 24), fleet="random") as driver:
        await driver.until("% horn")
        await driver.press("%")
        await driver.until("Sound the horn?")
        await driver.press("y")
        await driver.until(done)
    async with page(home, SOLO, fleet="random") as tab:
        await tab.has_turn()
        assert tab.buttons()["horn"]["keys"] == ["%"]
        await tab.wish("horn")
        assert (tab.scene["dialog"]["title"], done in words(tab.scene)) == (
            "Sound the horn?",
            False,
        )
        await tab.wish(tab.scene["dialog"]["actions"][0]["name"])
        assert done in words(tab.scene)


def a_replay(navigator):
    lie = audit((VECTORS / "cheat-false-answer.fleet").read_bytes())
    return ReplayPage(navigator, ReplayModel(lie, navigator.profile.options.home))


async def settled(navigation, kind):
    """Bring the program to its page of that kind, and return the commands that it offers."""
    if kind is ResultPage:
        await until(lambda: navigation.sitting and navigation.sitting.match)
        await until(lambda: navigation.sitting.match.state.audit.battle)
        navigation.sitting.controls.send(Wish.RESIGN)
        await until(lambda: navigation.sitting.match.state.audit.over)
    await until(lambda: isinstance(navigation.top, kind or object) and not navigation.top.busy)
    top = navigation.top
    listed = (one for block in top.blocks() for one in commands_in(block))
    return [one for one in (*top.commands(), *listed) if one.offered]


@pytest.mark.parametrize(
    ("first", "kind"),
    [
        (None, None),
        *((kind, kind) for kind in (HostForm, SettingsForm, PlayersPage, ResumePage, HistoryPage)),
        (WaysPage, WaysPage),
        (partial(WaysPage, way=Way.OVERLAP), AttemptPage),
        (partial(CheckPage, records=[GivenRecord("", won_by(Seat.HOST).record)]), VerdictPage),
        (SOLO, BattlePage),
        (SOLO, ResultPage),
        (a_replay, ReplayPage),
        ("tournament", None),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
async def test_all_three_offer_every_command_of_every_page(home, first, kind):
    """A front end may show a command's label, its word, or what it does."""

    def missing(commands, text):
        assert commands
        text = " ".join(text.lower().split())
        names = {one.id: (one.label, one.id, one.does or one.id) for one in commands}
        return [id for id, its in names.items() if not any(one.lower() in text for one in its)]

    keep(home, won_by(Seat.HOST))
    async with at(home, SOLO, name=None, fleet="random") as before:
        await before.our_turn()
    if first == "tournament":
        first = TournamentPlan(home / "cup", ONE_SHIP, port=0)
    options = {"name": "Red", "fleet": "random"}

    def opened(navigation):
        return not navigation.organiser or navigation.organiser.table

    async with page(home, first, **options) as tab:
        await until(lambda: opened(tab.navigation))
        commands = await settled(tab.navigation, kind)
        await tab.wish("nothing")
        assert [one.id for one in commands if one.id not in tab.buttons()] == []

    async with driving(home, first, (140, 40), **options) as driver:
        await driver.until(lambda: opened(driver.navigation))
        commands = await settled(driver.navigation, kind)
        await driver.press("f1")
        await driver.reach("HelpPage")
        help_text = driver.text
        await driver.press("escape")
        assert missing(commands, f"{help_text} {driver.text}") == []

    typist = Typist(interactive=True)
    talking = typist.sit(first, home, **options)
    await until(lambda: typist.navigation.top and opened(typist.navigation))
    commands = await settled(typist.navigation, kind)
    typist.type("help", *(["1"] if kind is ResumePage else []))
    await until(lambda: not missing(commands, typist.text), lambda: typist.text)
    typist.navigation.quit()
    await talking


async def test_all_menus_offer_the_same_lines_by_the_same_numbers(home):
    text = await said(home, None)
    async with driving(home) as driver:
        await driver.reach("MenuPage")
        on_screen = dict(re.findall(r" ([\dCFT])  (\S.*?)  ", driver.text))
    async with page(home) as tab:
        in_page = {
            one["keys"][0].upper(): one["label"] for one in tab.scene["blocks"][0]["buttons"]
        }
    in_lines = re.findall(r"\d\. ([^:\n]+)", text)
    assert in_page == on_screen
    assert in_lines[:13] == [on_screen[key] for key in "1234567890CFT"]


async def test_all_histories_name_a_cheat_and_their_key(home):
    keep(home, won_by(Seat.HOST)).write_bytes((VECTORS / "cheat-false-answer.fleet").read_bytes())
    (opponent,) = read_history(Store(home), None).opponents
    key, text = fingerprint(opponent.key)[:19], await said(home, None, "7")
    async with driving(home, name=None) as driver:
        await driver.choose("History")
        await driver.reach("HistoryPage")
        await driver.press("right")
        await driver.until(f"Key {key}. Cheated: 1.")
    async with page(home) as tab:
        await tab.wish("history")
        await tab.until("Opponents")
        table = tab.scene["blocks"][0]
    facts = dict(zip(table["columns"], table["rows"][0]["cells"], strict=True))
    assert (facts["Key"], facts["Cheated"]) == (key, "1")
    assert " ".join(facts.values()) in " ".join(text.split())


async def test_all_three_show_what_is_proved(home):
    proved = "Both fleets are proved legal."
    assert proved in await said(home, SOLO, "keys", fleet="random")
    async with driving(home, SOLO, fleet="random") as driver:
        await driver.until("Your turn")
        await driver.press("#")
        await driver.until(proved)
    async with page(home, SOLO, fleet="random") as tab:
        await tab.has_turn()
        await tab.wish("keys")
        assert proved in words(tab.scene["dialog"])


async def test_each_offers_only_the_settings_that_it_obeys(home):
    def offered(text):
        return [label for label in ("Your name", "Colours", "Effects") if label in text]

    assert offered(await said(home, SettingsForm, name=None)) == ["Your name"]
    async with driving(home, SettingsForm, name=None) as driver:
        await driver.reach("SettingsForm")
        assert offered(driver.text) == ["Your name", "Colours", "Effects"]
    async with page(home, SettingsForm, name=None) as tab:
        assert offered(words(tab.scene)) == ["Your name", "Effects"]


async def test_plain_mode_tells_all_that_a_screens_log_and_ending_hold(home, tmp_path, monkeypatch):
    """Blue wins twice, the second time in fewer shots: a personal best for the guest."""
    monkeypatch.setattr("p2pfleet.ui.plain.player.no_echo", nullcontext)
    monkeypatch.setattr("p2pfleet.ui.plain.sitting.REVIEW_WAIT", None)
    plan = FriendPlan(replace(ONE_SHIP, answers=Answers.COUNT), Seat.HOST, "Blue")
    for shots in ["D4", "C1", "D3", "A1", "D2", "A2"], ["D4", "A1", "D3", "A2"]:
        text = await said(home, plan, "A1 across", "A1 across", *shots, "no", name="Red")
        async with at(tmp_path / "screen", plan) as both:
            for seat in Seat:
                await both.until(lambda: both.player.fleet_wanted)
                await both.until(lambda seat=seat: both.match.keyboard.seat is seat)
                await both.until(lambda: not both.player.confirmed_fleet)
                both.player.confirm_fleet(IN_THE_CORNER)
            for shot in shots:
                await both.fire(shot)
            await both.until(lambda: both.match.ending.reviewed)
            ending = [
                line.text for one in both.match.ending.sections().values() for line in one.lines
            ]
            logged = both.log
    assert len(logged) > len(shots)
    assert "Blue: Your quickest win under custom 4x4 rules: 2 shots, down from 3." in ending
    hashless = [line.partition("Its hash is")[0] for line in logged]  # each match has its own
    assert [line for line in (*hashless, *ending) if line not in text] == []
