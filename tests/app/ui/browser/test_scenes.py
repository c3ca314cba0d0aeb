"""What the page is sent for each layout, and what its inputs do."""

import socket
from dataclasses import replace
from functools import partial
from types import SimpleNamespace

import click
import pytest

from p2pfleet.computer.levels import Level
from p2pfleet.failure import Failure
from p2pfleet.model.pages.hall import ProjectorPage
from p2pfleet.model.pages.watch import FollowPage
from p2pfleet.model.projector import Projector
from p2pfleet.model.watching import WatchModel
from p2pfleet.start.plans import FriendPlan, HostPlan, JoinPlan, PlayPlan, TournamentPlan
from p2pfleet.store.settings import load_settings
from p2pfleet_protocol.game.rules import Answers
from tests.app.model.person import at, options
from tests.app.ui.browser import scene_types
from tests.app.ui.browser.driving import FLEET, FLEET_SQUARES, RULES, STARTS
from tests.app.ui.browser.tab import may_rematch, running, square, words
from tests.support.duel import HOST
from tests.support.records import invoke
from tests.support.states import watched


def named(tab, start):
    """The name of the first button whose label starts so."""
    return next(name for name, one in tab.buttons().items() if one["label"].startswith(start))


def test_the_pages_types_are_those_of_the_scene():
    assert scene_types.PATH.read_text("utf-8") == scene_types.declarations()


async def test_from_the_menu_a_match_is_begun_left_continued_and_replayed(http, home):
    async with running(http, home, name="Ann") as (_, tab):
        await (await tab.open()).at("menu")
        await tab.wish("computer")
        await tab.wish("input:grid", text="5 by")
        await tab.wish("start")
        assert tab.scene["prompt"][0]["tone"] == "bad"
        for field, text in {"grid": "5x5", "ships": "3, 2"}.items():
            await tab.wish(f"input:{field}", text=text)
        for field, number in {"level": 0, "first": 1, "clock": -1, "answers": 99}.items():
            await tab.wish(f"input:{field}", number=number)
        await tab.wish("start")
        await tab.place(*STARTS)
        await tab.fire("A1")
        assert tab.scene["title"].startswith("Ann vs Computer (easy)")
        await tab.has_turn()
        await tab.wish("hint")
        await tab.until(lambda _: tab.board("aim")["heat"])
        await tab.wish("leave")
        assert (tab.scene["screen"], tab.scene["dialog"]["title"]) == ("battle", "Leave the match?")
        await tab.wish("yes leave")
        await tab.until("Continue")
        await tab.wish("continue")
        await tab.has_turn()
        assert list(tab.board("aim")["chart"]) == ["A1"]
        await tab.confirm("resign")
        await tab.until(may_rematch)
        await tab.wish("leave")
        await tab.at("menu")
        await tab.wish("history")
        await tab.until("Replay")
        await tab.wish("replay 1")
        await tab.at("replay")
        await tab.wish("go", number=1)
        assert "Ann fired at A1" in tab.scene["prompt"][0]["text"]
        await tab.until(lambda scene: scene["boards"][0]["heat"] and scene["boards"][0]["use"])
        await tab.wish("click", square=square("C3"))
        assert "C3 would have cost" in tab.scene["prompt"][0]["text"]
        await tab.wish("done")
        await tab.wish("play")
        await tab.until(lambda scene: scene["slider"]["at"] == 2)
        await tab.wish("back")
        assert tab.scene["title"].endswith("history")


async def test_the_help_lies_over_the_battle_and_names_every_key(http, home):
    plan = PlayPlan(replace(RULES, shots=2, answers=Answers.COUNT), HOST, Level.EASY)
    async with running(http, home, plan, fleet=FLEET) as (_, tab):
        await (await tab.open()).has_turn()
        await tab.wish("help")
        keys = [row["cells"][0] for row in tab.scene["dialog"]["blocks"][0]["rows"]]
        assert {"Enter", "*", "+, =", "#", "?", "Escape"} <= set(keys)
        await tab.wish("click", square=square("A1"))
        await tab.wish(tab.scene["dialog"]["dismiss"]["name"])
        assert (tab.scene["dialog"], tab.board("aim")["marked"]) == (None, [])


async def test_the_last_shot_is_seen_to_land_before_the_result(http, home, monkeypatch):
    monkeypatch.setattr("p2pfleet.ui.browser.presenter.LAST_SHIP_SINKS", 1e6)
    plan = PlayPlan(replace(RULES, shots=20), HOST, Level.EASY)
    async with running(http, home, plan, fleet=FLEET) as (app, tab):
        await (await tab.open()).has_turn()
        while not (state := app.navigation.sitting.match.state).audit.victor:
            for unshot in state.knowledge(HOST).unshot()[:20]:
                await tab.wish("click", square=list(unshot))
            await tab.wish("enter")
            await tab.until(lambda _, s=state: tab.board("aim")["active"] or s.audit.victor)
        await tab.until("sunk")
        await tab.wish("type", text="r")
        assert tab.scene["screen"] == "battle"
        app.navigation.profile.remember(effects=False)
        await tab.wish("nothing")
        assert tab.scene["screen"] == "result"


async def test_a_watcher_whom_the_host_refuses_reads_the_reason_in_the_page(http, home):
    async with at(home / "red", HostPlan(RULES, HOST, None, 0)) as red:
        await red.until(lambda: red.sitting.hosting)
        watch = partial(FollowPage, model=WatchModel(red.invitation, options(home)))
        async with running(http, home, watch) as (app, tab):
            await app.navigation.ended
            await (await tab.open()).until("watchers")
            assert tab.scene["over"]


async def test_an_organiser_whose_port_is_taken_reads_the_reason_in_the_page(http, home):
    with socket.socket(type=socket.SOCK_DGRAM) as taken:
        taken.bind(("127.0.0.1", 0))
        port = taken.getsockname()[1]
        async with running(http, home, TournamentPlan(home / "cup", port=port)) as (app, tab):
            await app.navigation.ended
            await (await tab.open()).until(str(port))


async def test_the_mute_and_the_player_are_remembered(http, home):
    async with running(http, home) as (_, tab):
        await (await tab.open()).at("menu")
        await tab.wish("mute", number=1)
        await tab.wish("player")
        await tab.wish("input:newcomer", text="  Cy ")
        assert tab.scene["badges"][0]["text"] == "Cy"
    assert (load_settings(home).muted, load_settings(home).player) == (True, "Cy")


async def test_two_at_one_keyboard_are_sent_no_fleet_but_while_placing(http, home):
    async with running(http, home, FriendPlan(RULES, HOST, "Bo"), name="Ann") as (_, tab):
        await tab.open()
        for name in "Ann", "Bo":
            await tab.until(f"Pass the keyboard to {name}")
            await tab.wish("place")
            await tab.place(*STARTS)
        await tab.until("Ann's turn")
        await tab.fire("A1")
        await tab.until("Bo's turn")
        await tab.fire("E5")
    for scene in tab.scenes:
        if scene["screen"] != "placing":
            assert not any(b["hulls"] or "ship" in b["chart"].values() for b in scene["boards"])


async def test_a_salvo_is_marked_and_its_count_checks_the_notepad(http, home):
    rules = replace(RULES, shots=2, answers=Answers.COUNT)
    async with running(http, home, PlayPlan(rules, HOST, Level.EASY, 60), fleet=FLEET) as (_, tab):
        await (await tab.open()).has_turn()
        assert (tab.scene["clock"]["limit"], tab.scene["clock"]["ours"]) == (60, True)
        for name in "A1", "E5":
            assert not tab.scene["actions"][-1]["enabled"]
            await tab.wish("click", square=square(name))
        await tab.wish("enter")
        await tab.until(lambda scene: scene["ledger"])
        assert list(tab.board("aim")["chart"]) == ["A1", "E5"]
        if (hits := tab.scene["ledger"][0]["hits"]) == 1:  # otherwise the count tells all
            for name in "A1", "E5":
                await tab.wish("click", square=square(name), number=1)
        assert tab.scene["ledger"][0]["doubted"] is (hits == 1)
        await tab.wish("click", square=square("B2"), number=1)
        assert tab.board("aim")["labels"]["B2"] == "s"


@pytest.mark.discovery
async def test_a_game_is_hosted_found_joined_and_watched(http, home):
    plan = HostPlan(RULES, HOST, "123456", port=0, watchers=True)

    async with (
        running(http, home / "ann", plan, name="Ann", fleet=FLEET) as (_, host),
        running(http, home / "bo", name="Bo") as (_, guest),
        running(http, home / "hall", ProjectorPage) as (_, hall),
    ):
        await (await host.open()).until("p2pfleet join")
        port = int(words(host.scene).partition("127.0.0.1:")[2].split()[0])
        await (await guest.open()).at("menu")
        await guest.wish("join")
        await guest.until("Games on this network")
        await guest.wish(named(guest, "Ann"))
        await guest.wish("input:code", text="654 321")
        await guest.until(lambda scene: scene["prompt"][0]["tone"] == "bad")
        await guest.wish("input:code", text="123 456")
        await guest.place(*STARTS)
        await host.fire("A1")
        await (await hall.open()).until("Bo to fire")
        await hall.wish(named(hall, "Ann vs"))
        assert [board["chart"] for board in hall.scene["boards"]] == [{}, {"A1": "hit"}]
        await hall.wish("leave")

        model = WatchModel(JoinPlan((("127.0.0.1", port),)), options(home / "cy"))
        watcher = partial(FollowPage, model=model)
        async with running(http, home / "cy", watcher) as (_, cy):
            await (await cy.open()).until("Ann fired at A1")
            await guest.has_turn()
            await guest.confirm("resign")
            await cy.until(lambda scene: scene["boards"][1]["hulls"])
            assert list(cy.scene["boards"][1]["chart"]) == FLEET_SQUARES
        await hall.until(lambda scene: '["1", "Ann", "1", "0"]' in words(scene["blocks"]))


async def test_a_tournament_is_started_ruled_on_and_won(http, home, monkeypatch):
    monkeypatch.setattr("p2pfleet.model.match.sitting.RESULT_TIME", 0)
    plan = TournamentPlan(home / "cup", RULES, code="123456", port=0)

    async with running(http, home / "hall", plan, name="Di") as (_, hall):
        await (await hall.open()).until("p2pfleet join")
        await hall.wish("start")
        assert hall.scene["prompt"][0]["tone"] == "bad"
        port = int(words(hall.scene).partition("127.0.0.1:")[2].split()[0])
        join = JoinPlan((("127.0.0.1", port),), "123456")
        async with (
            running(http, home / "ann", join, name="Ann") as (_, ann),
            running(http, home / "bo", join, name="Bo") as (_, bo),
        ):
            for player in ann, bo:
                await (await player.open()).until("Waiting for Di's tournament to start")
            await hall.until("2 players are here")
            await hall.wish("start")
            for player in ann, bo:
                await player.place(*STARTS)
            await hall.until(" to fire")
            await hall.wish("rulings")
            await hall.wish(named(hall, "Match 1"))
            await hall.confirm(named(hall, "Award match 1 to Bo"))
            await bo.until("You are the champion")
            await ann.until("Bo is the champion")
            await hall.until("is the champion")
            for tab in hall, ann:
                name, page = await tab.download("page")
                assert (name, b"Bo is the champion" in page) == ("tournament.html", True)


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        (["play", "--phone"], "--phone needs --friend"),
        (["play", "--browser", "--plain"], "not both"),
        (["host", "--browser", "--auto", "easy"], "not both"),
        (["--browser", "play"], "play --browser"),
        (["resume", "--browser"], "There is no unfinished match"),
    ],
)
def test_what_cannot_be_is_refused_before_a_page_opens(arguments, told):
    with pytest.raises((click.UsageError, Failure), match=told):
        invoke(*arguments)


@pytest.mark.discovery
async def test_the_projector_says_that_a_record_is_not_saved(http, home):
    def full_disk(audit):
        raise Failure("The disk is full.", "Make room.")

    projector = Projector(home, SimpleNamespace(keep=full_disk, folder=home))
    projector.keep(watched(1).audit)
    async with running(http, home, partial(ProjectorPage, projector=projector)) as (_, hall):
        await (await hall.open()).at("hall")
        assert "The disk is full." in words(hall.scene["blocks"])
