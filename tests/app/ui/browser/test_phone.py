"""A friend's phone plays one seat and nothing else, and neither side is sent the other's fleet."""

import asyncio
import re
import subprocess
import time
from dataclasses import replace

import aiohttp
import pytest
import wakepy

from p2pfleet.records.history import read_history
from p2pfleet.start.plans import FriendPlan, ResumePlan
from p2pfleet.store.folder import Store
from p2pfleet.ui.browser import lan
from p2pfleet.ui.browser import phone as phone_module
from p2pfleet.ui.browser.files import page_files
from p2pfleet.ui.browser.seat import PageSeat, Reason
from p2pfleet_protocol.game.presets import CLASSIC
from p2pfleet_protocol.game.rules import Answers
from p2pfleet_protocol.game.typed import parse_fleet
from tests.app.model.person import until
from tests.app.ui.browser.driving import FLEET, FLEET_SQUARES, RULES, SMALL
from tests.app.ui.browser.tab import (
    Tab,
    in_full,
    may_rematch,
    running,
    scan,
    square,
    with_phone,
    words,
)
from tests.app.ui.camera import photograph
from tests.app.ui.driving import driving
from tests.app.ui.typist import Typist
from tests.support.duel import HOST
from tests.support.programs import PATIENCE, Program, require_program
from tests.support.records import json_of
from tests.support.sweeps import sampled

# Both give the same answers to these shots: a miss, a sinking, and a hit on the ship that differs.
ONE, OTHER, SHOTS = ("A1", "C1"), ("A3", "C1"), ("E5", "C1", "C2", "A3")


def own_ships(tab):
    return sorted(name for name, mark in tab.board("")["chart"].items() if mark == "ship")


async def placed(host, phone):
    await host.place(*ONE)
    await phone.place(*ONE)
    await host.has_turn()
    await phone.at("battle")


async def test_it_is_scored_as_a_match_at_one_keyboard_and_the_door_then_closes(http, home):
    async with with_phone(http, home, RULES) as (host, phone):
        await placed(host, phone)
        for ours, theirs in zip(FLEET_SQUARES, ["E1", "E2", "E3", "E4", None], strict=True):
            await host.fire(ours)
            await (phone.fire(theirs) if theirs else phone.at("result"))
        await phone.until(may_rematch)
        await phone.wish("rematch")
        await host.until("Bo offers a rematch")
    await phone.closed()
    assert phone.scene["over"]
    assert "trusting Ann" in phone.scene["trust"]
    assert not any(scene["badges"] for scene in phone.scenes)
    assert re.findall(r".{0,50}(?:proved|cheat).{0,30}", words(phone.scenes)) == []
    with pytest.raises(aiohttp.ClientConnectionError):
        await http.get(phone.origin)
    (pair,) = read_history(Store(home), None).pairs
    assert (pair.names, pair.won) == (("Ann", "Bo"), (1, 0))
    assert json_of("verify", *Store(home).record_files())[0]["verdict"] == "fair"
    assert not list(home.rglob("*.notes"))


async def test_the_phone_can_do_nothing_of_the_hosts(http, home):
    async with with_phone(http, home, RULES) as (host, phone):
        await placed(host, phone)
        for name in "leave", "back", "quit", "new code", "hint", "replay", "report", "keys", "mute":
            await phone.wish(name, number=1)
            await phone.wish(f"yes {name}")
        await phone.wish("resign", moment=host.scene["moment"])
        assert await (await Tab(http, host.origin, phone.keys).open()).closed() == Reason.NO_SEAT
        await host.fire("E5")
        await phone.has_turn()
        assert not host.scene["muted"]
        assert [tool["name"] for tool in phone.scene["tools"]] == ["hide", "resign", "help"]
        assert str(home) not in words(phone.scenes)


async def test_a_phone_names_no_square_until_one_is_tapped(http, home):
    async with with_phone(http, home, RULES) as (host, phone):
        await placed(host, phone)
        await phone.until(lambda scene: scene["prompt"][0]["text"] == "Ann's turn")
        await host.fire("E5")
        await phone.has_turn()
        assert phone.scene["prompt"][0]["text"] == "Your turn"
        await phone.wish("click", square=square("E1"))
        await phone.until("Your turn ▸ E1")


async def test_a_phone_counts_a_salvos_marks_and_names_no_square(http, home):
    async with with_phone(http, home, replace(RULES, shots=2)) as (host, phone):
        await placed(host, phone)
        await phone.until(lambda scene: scene["prompt"][0]["text"] == "Ann's turn   0 of 2 marked")


async def test_a_wish_that_comes_twice_or_late_fires_nothing(http, home):
    async with with_phone(http, home, RULES) as (host, phone):
        await placed(host, phone)
        await host.fire("E5")
        await phone.has_turn()
        aim = await phone.wish("click", square=square("E1"))
        await phone.wish(**aim)
        await phone.wish("click", square=[-1, 99])
        assert (phone.board("aim")["salvos"], phone.board("aim")["marked"]) == (0, [])
        await phone.wish("click", square=square("E1"))
        await host.fire("E4")
        await phone.until("Ann fired at E4")
        for _ in range(2):
            await phone.wish("click", square=square("E2"), moment=aim["moment"])
        await phone.fire("E3")
        assert list(phone.board("aim")["chart"]) == ["E1", "E3"]


async def test_a_new_code_unseats_the_page_and_shows_nobody_the_fleet(http, home):
    async with with_phone(http, home, RULES) as (host, phone):
        await placed(host, phone)
        assert own_ships(phone) == FLEET_SQUARES
        await host.confirm("new code")
        assert await phone.closed() == Reason.NEW_CODE
        taker = await (await scan(host)).at("battle")
        assert await (await phone.open()).closed() == Reason.NO_SEAT
        await taker.wish("hide")
        assert (own_ships(taker), taker.board("")["hulls"]) == ([], [])
        assert "a new code was used" in taker.board("")["title"]
    async with running(http, home, ResumePlan()) as (_, host):
        await (await host.open()).until("Waiting for Bo's phone")
        taker = await (await Tab(http, taker.origin, taker.keys).open()).at("battle")
        assert own_ships(taker) == []
        await host.at("battle")
        await host.confirm("resign")
        await taker.at("result")
        await host.until(may_rematch)
        await host.wish("rematch")
        await taker.until("offers a rematch")
        await taker.wish("rematch")
        await taker.place(*ONE)
        await taker.at("battle")
        assert own_ships(taker) == FLEET_SQUARES


async def test_the_clock_waits_for_both_while_the_host_shows_a_new_code(http, home):
    plan = FriendPlan(RULES, HOST, "Bo", clock=10, phone=True)
    async with running(http, home, plan) as (app, host):
        await placed(host, await scan(await host.open()))
        clock = app.navigation.sitting.match.state.clock
        assert clock().running
        await host.confirm("new code")
        await until(lambda: not clock().running)
        spent = clock().spent
        await asyncio.sleep(0.05)
        assert clock().spent == spent
        phone = await scan(host)
        await phone.until(lambda scene: scene["clock"] and scene["clock"]["running"])
        asked_at = time.monotonic()
        await host.fire("E5")
        await phone.has_turn()
        await host.confirm("new code")
        await asyncio.sleep(waited := 0.4)
        taker = await (await scan(host)).at("battle")
        await taker.wish("nothing")
        assert taker.scene["clock"]["spent"] < time.monotonic() - asked_at - waited + 0.1


async def test_a_new_address_gets_a_new_code_and_the_old_page_may_still_return(http, home, move_to):
    async with with_phone(http, home, RULES) as (host, phone):
        await placed(host, phone)
        await phone.fall_silent()
        move_to("127.0.0.2")
        await host.until("Or open: http://127.0.0.2:")
        move_to("127.0.0.2", "127.0.0.1")
        await host.at("battle")
        await (await phone.open()).at("battle")
        assert own_ships(phone) == FLEET_SQUARES
        await phone.fall_silent()
        move_to("127.0.0.3")
        await host.until("Or open: http://127.0.0.3:")
        moved = await scan(host)
        await host.fire("E5")
        await moved.fire("E5")


async def test_the_machine_stays_awake_for_as_long_as_the_phone_needs_it(http, home):
    async with with_phone(http, home, RULES):
        assert wakepy.modecount() == 1
    assert wakepy.modecount() == 0


async def test_a_new_code_while_placing_does_not_show_the_old_arrangement(http, home):
    async with with_phone(http, home, CLASSIC) as (host, phone):
        await phone.at("placing")
        await host.confirm("new code")
        taker = await (await scan(host)).at("placing")
        assert taker.board("place")["hulls"] != phone.board("place")["hulls"]


async def test_a_handicap_gives_hints_to_the_phone_alone(http, home):
    plan = FriendPlan(RULES, HOST, "Bo", hinted=frozenset({HOST.other}), phone=True)
    async with running(http, home, plan) as (_, host):
        await placed(host, phone := await scan(await host.open()))
        await phone.until(lambda _: phone.board("aim")["glowing"])
        await host.wish("hint")
        assert (host.board("aim")["heat"], host.board("aim")["glowing"]) == ({}, [])


async def test_the_same_page_goes_on_when_the_host_resumes(http, home):
    async with with_phone(http, home, RULES) as (host, phone):
        await placed(host, phone)
        await host.fire("E5")
    await phone.closed()
    assert "goes on when they resume" in phone.scene["away"]
    assert not any(phone.keys[0].encode() in f.read_bytes() for f in home.rglob("*") if f.is_file())
    async with running(http, home, ResumePlan()) as (_, host):
        await (await host.open()).until("Waiting for Bo's phone")
        phone = await Tab(http, phone.origin, phone.keys).open()
        await phone.has_turn()
        assert own_ships(phone) == FLEET_SQUARES
        await phone.fire("A1")
        await host.until("Bo fired at A1: hit")


async def ends_unheard(host, phone):
    """The phone seems to be there, but nothing more reaches it."""
    await placed(host, phone)
    await phone.fall_silent()
    await host.confirm("resign")
    await host.until(may_rematch)
    await host.wish("leave")


async def test_a_phone_that_was_cut_off_at_the_end_still_gets_the_result(http, home, monkeypatch):
    monkeypatch.setattr(phone_module, "RETURN_WAIT", 10 * PATIENCE)
    async with with_phone(http, home, RULES) as (host, phone):
        await ends_unheard(host, phone)
        await host.until("to get the result")
        assert host.scene["prompt"][-1]["text"] == "Waiting for Bo's phone to get the result."
        assert not may_rematch(host.scene)
        back = await (await Tab(http, phone.origin, phone.keys).open()).until("You win")
        assert back.scene["over"]
        await host.at("closed")


def test_the_host_waits_longer_than_the_page_takes_to_give_up_a_request():
    script = page_files()["/link.js"][1].decode()
    silence, retry = re.search(r"(?s)SILENCE = (\d+).*LAST_RETRY\] = \[\d+, (\d+)", script).groups()
    assert int(silence) + int(retry) < 1000 * phone_module.RETURN_WAIT


async def test_a_host_who_leaves_again_does_not_wait_for_the_phone(http, home, monkeypatch):
    monkeypatch.setattr(phone_module, "RETURN_WAIT", 10 * PATIENCE)
    async with with_phone(http, home, RULES) as (host, phone):
        await ends_unheard(host, phone)
        await host.until("to get the result")
        await host.wish("leave")
        await host.at("closed")


async def test_a_phone_that_never_comes_back_is_given_up(http, home, monkeypatch):
    monkeypatch.setattr(phone_module, "RETURN_WAIT", 0.1)
    async with with_phone(http, home, RULES) as (host, phone):
        await ends_unheard(host, phone)
        await host.at("closed")
    assert json_of("verify", *Store(home).record_files())[0]["verdict"] == "fair"


async def test_nobody_waits_for_a_phone_that_had_the_result_and_left(http, home, monkeypatch):
    monkeypatch.setattr(phone_module, "RETURN_WAIT", 10 * PATIENCE)
    async with with_phone(http, home, RULES) as (host, phone):
        await placed(host, phone)
        await host.confirm("resign")
        await phone.until(may_rematch)
        await phone.wish("nothing")  # which also confirms the scene
        monkeypatch.setattr("p2pfleet.ui.browser.seat.GONE_AFTER", 0)
        await phone.wish("nothing")
        await phone.fall_silent()
        await host.until("phone away")
        await host.wish("leave")
        await host.at("closed")
        assert "to get the result" not in words(host.scenes)


async def test_with_no_network_it_says_so_and_offers_no_loopback_address(home, monkeypatch):
    monkeypatch.setattr(lan, "interfaces", lambda bind: [])
    outcome = await Typist().sit(FriendPlan(RULES, HOST, "Bo", phone=True), home)
    assert "no network that a phone could reach" in outcome.failure.sentence


def without_chance(text):
    """Ids, keys and codes are drawn at random, and each run has a folder of its own."""
    return re.sub(r"\b[0-9a-f]{4,}\b|http://\S+|run-\d", "…", text)


def parts(scenes):
    return {
        without_chance(words([name, part]))
        for scene in scenes
        if scene["screen"] != "lobby"
        for name, part in scene.items()
    }


@pytest.mark.parametrize("answers", sampled(Answers, Answers.COUNT))
async def test_nothing_that_a_page_is_sent_depends_on_the_other_fleet(
    http, home, monkeypatch, answers
):
    """Which scenes are sent depends on timing, so every scene that could be sent is drawn."""
    monkeypatch.setattr(
        "p2pfleet.model.match.draft.random_fleet", lambda r, _: parse_fleet(r, FLEET)
    )
    monkeypatch.setattr(
        "p2pfleet.model.match.grid_player.LONG_WAIT", 1e9
    )  # or a slow run would ring
    possible, begin = {}, PageSeat.__init__

    def drawing_at_each_change(seat, occupant, admission, *, portable=False):
        def changed():
            drawn.append(in_full(occupant.draw()))
            PageSeat.changed(seat)

        begin(seat, occupant, admission, portable=portable)
        drawn = possible["phone" if portable else "host"] = []
        seat.changed = changed

    monkeypatch.setattr(PageSeat, "__init__", drawing_at_each_change)

    async def play(run, hosts, phones):
        async with with_phone(http, home / f"run-{run}", replace(RULES, answers=answers)) as tabs:
            host, phone = tabs
            await host.place(*hosts)
            await phone.until("Ann is ready")
            await phone.place(*phones)
            for shot in SHOTS:
                await host.fire(shot)
                await phone.fire(shot)
            await host.has_turn()
            sent = {"host": parts(host.scenes), "phone": parts(phone.scenes)}
            could = {side: parts(possible[side]) | sent[side] for side in sent}
            await host.confirm("resign")
            after = {"host": await host.until(may_rematch), "phone": await phone.until("You win")}
            return could, {side: tab.scene["boards"][0] for side, tab in after.items()}

    usual, revealed = await play(0, ONE, ONE)
    for run, (side, fleets) in enumerate({"host": (ONE, OTHER), "phone": (OTHER, ONE)}.items(), 1):
        varied, its_reveal = await play(run, *fleets)
        assert varied[side] ^ usual[side] == set()
        assert its_reveal[side] != revealed[side]


async def test_nothing_of_the_phones_fleet_reaches_a_plain_terminal(http, home):
    async def told(run, fleet):
        arguments = "--friend", "Bo", "--phone", "--first", "host", "--fleet", FLEET, *SMALL
        lines = "".join(f"{shot}\nboard\n" for shot in SHOTS)
        host = Program("play", *arguments, stdin=lines, home=home / f"run-{run}")
        phone = await Tab(http, host.expect(r"Or open: (\S+)")[1]).open()
        await phone.until(" is ready")
        await phone.place(*fleet)
        for shot in SHOTS:
            await phone.fire(shot)
        await phone.closed()
        host.finish()
        return without_chance(host.out + host.err)

    usual = await told(0, ONE)
    assert "A3: hit" in usual
    assert await told(1, OTHER) == usual


@pytest.mark.parametrize("light", [False, True])
async def test_the_full_screen_shows_a_code_that_scans_and_nothing_of_the_fleet(
    http, home, tmp_path, light
):
    zbarimg = require_program("zbarimg")

    async def scanned(driver):
        await driver.until("scan this")
        photograph(driver).save(picture := tmp_path / "screen.png")
        read = subprocess.run([zbarimg, "-q", "--raw", "--nodbus", picture], capture_output=True)
        address = read.stdout.decode().strip()
        assert address
        assert driver.shows(f"Or open: {address}")
        return await Tab(http, address).open()

    plan = FriendPlan(RULES, HOST, "Bo", phone=True)
    async with driving(home, plan, name="Ann", fleet=FLEET) as driver:
        driver.navigation.profile.remember(light=light, effects=False)
        driver.app.apply_settings()
        phone = await scanned(driver)
        await phone.place(*OTHER)
        await driver.until("Your turn")
        assert driver.page.shots(HOST.other).chart == {}
        await driver.pilot.press("@")
        await driver.until("Show a new code?")
        await driver.pilot.press("y")
        assert await phone.closed() == Reason.NEW_CODE
        await driver.reach("PhonePage")
        await driver.pilot.press("escape")
        await driver.until("Leave the match?")
        await driver.pilot.press("n")
        await (await scanned(driver)).at("battle")
        await driver.until("Your turn")


async def test_a_plain_host_is_heard_whenever_it_waits_for_the_phone(http, home):
    async def new_page(host):
        host.type("new code")
        await host.expect(r"Show a new code\?")
        host.type("yes")
        return await Tab(http, (await host.expect(r"Or open: (\S+)"))[1]).open()

    host = Typist(interactive=True)
    sitting = host.sit(FriendPlan(RULES, HOST.other, "Bo", phone=True), home, fleet=FLEET)
    phone = await Tab(http, (await host.expect(r"Or open: (\S+)"))[1]).open()
    await phone.place(*ONE)
    await phone.has_turn()
    await (await new_page(host)).has_turn()
    host.type("leave")
    await sitting

    sitting = host.sit(ResumePlan(), home)
    await host.expect("Waiting for Bo's phone")
    await (await new_page(host)).has_turn()
    host.type("leave")
    await sitting

    sitting = host.sit(ResumePlan(), home)
    await host.expect("Waiting for Bo's phone")
    host.type("/leave")
    assert (await sitting).state is None


async def test_no_new_code_keeps_a_phone_from_its_result(http, home, monkeypatch):
    monkeypatch.setattr(phone_module, "RETURN_WAIT", 10 * PATIENCE)
    host = Typist(interactive=True)
    sitting = host.sit(FriendPlan(RULES, HOST, "Bo", phone=True), home, fleet=FLEET)
    phone = await Tab(http, (await host.expect(r"Or open: (\S+)"))[1]).open()
    await phone.place(*ONE)
    await host.expect("Your turn")
    await phone.fall_silent()
    host.type("resign", "yes")
    await host.expect(r"Rematch\?")
    host.type("no")
    await host.expect("Waiting for Bo's phone to get the result.")
    host.type("new code")
    await host.expect("The match is over")
    await (await Tab(http, phone.origin, phone.keys).open()).until("You win")
    assert (await sitting).failure is None


async def test_a_plain_host_is_told_why_there_is_no_hint_and_no_chat(http, home):
    host = Typist()
    plan = FriendPlan(RULES, HOST, "Bo", hinted=frozenset({HOST.other}), phone=True)
    sitting = host.sit(plan, home, fleet=FLEET)
    phone = await Tab(http, (await host.expect(r"Or open: (\S+)"))[1]).open()
    await phone.place(*ONE)
    host.type("hint", "say hi", None)
    await sitting
    assert "Ann plays this match without hints." in host.text
    assert ("Chat is for" in host.text, "said" in host.text) == (True, False)
