"""One phone can never see, move for or lock out another, and nothing shows a phone's fleet."""

import re
import subprocess
from dataclasses import replace

import aiohttp
import pytest

from p2pfleet.model.pages.organiser import OrganiserPage
from p2pfleet.start.plans import TournamentPlan
from p2pfleet.ui.browser import room, seat
from p2pfleet.ui.browser.admission import digest
from p2pfleet.ui.browser.presenter import Presenter
from p2pfleet.ui.browser.seat import PageSeat, Reason
from p2pfleet.ui.browser.server import KEY_HEADER
from p2pfleet_protocol.game.rules import Answers
from p2pfleet_protocol.game.typed import parse_fleet
from tests.app.model.person import until
from tests.app.ui.browser.driving import FLEET, FLEET_SQUARES, RULES
from tests.app.ui.browser.party import give_name, in_battle, own_ships, party
from tests.app.ui.browser.tab import Tab, in_full, square, words
from tests.app.ui.camera import photograph
from tests.app.ui.driving import driving
from tests.support.duel import HOST
from tests.support.programs import require_program, run

# Both give the same answers to these shots: a miss, a sinking, and a hit on the ship that differs.
ONE, OTHER, SHOTS = ("A1", "C1"), ("A3", "C1"), ("E5", "C1", "C2", "A3")


@pytest.mark.parametrize("code", ["", "a" * 16, "the laptops'"])
async def test_a_wrong_code_gets_no_seat_and_is_told_nothing(http, home, code):
    async with party(http, home) as cup:
        origin, _, right = cup.room.invitation.partition("#")
        code = cup.model.hosting.code if code == "the laptops'" else code
        stranger = await Tab(http, f"{origin}#{code}").open()
        assert (await stranger.closed(), stranger.scenes) == (Reason.WRONG_CODE, [])
        assert cup.room.phones == []
        await (await Tab(http, f"{origin}#{right.upper()}").open()).until("Your name")


async def test_a_phone_can_move_for_nobody_else_and_do_nothing_of_the_organisers(http, home):
    async with party(http, home) as cup:
        first, second = await in_battle(*(await cup.started("Ann", "Bo")).values())
        visitor, entries = await cup.scan(), len(cup.tournament.entries)
        for tab in second, visitor:
            for _ in range(2):
                await tab.wish("click", square=square("E5"), moment=first.scene["moment"])
            for name in "start", "rulings", "qr", "new code", "skip", "quit", "replay", "hint":
                await tab.wish(name)
                await tab.wish(f"yes {name}")
        # With the other page's tab and moment, but only its own key, it displaces nobody.
        sent = {"serial": 2**40, "moment": first.scene["moment"], "name": "resign"}
        request = {"tab": first.id, "seen": "", "inputs": [sent]}
        async with second.post("/exchange", json=request) as answer:
            assert await answer.json() == {"reason": Reason.OTHER_TAB}
        holder = cup.room.phones[0].page.admission.holder  # as it is stored
        async with second.post("/exchange", json=request, headers={KEY_HEADER: holder}) as answer:
            assert await answer.json() == {"reason": Reason.NO_SEAT}
        await first.fire("A1")
        assert list(first.board("aim")["chart"]) == ["A1"]
        assert (len(cup.tournament.entries), cup.person.navigation.pages[1:]) == (entries, [])
        assert str(home.parent) not in words([first.scenes, second.scenes, visitor.scenes])


async def test_a_code_for_one_seat_serves_once_and_shows_no_fleet_even_after_a_restart(http, home):
    async with party(http, home) as cup:
        tabs = await cup.started("Ann", "Bo")
        await in_battle(*tabs.values())
        code = await cup.new_code("Ann")
        assert await tabs["Ann"].closed() == Reason.NEW_CODE
        taker = await (await Tab(http, code).open()).at("battle")
        await cup.person.reach(OrganiserPage)
        assert await (await Tab(http, code).open()).closed() == Reason.WRONG_CODE
        tabs["Ann"].scenes.clear()
        await (await tabs["Ann"].open()).until("Your name")
        await taker.wish("hide")
        assert (own_ships(taker), taker.board("")["hulls"]) == ([], [])
        assert (tabs["Bo"].reason, own_ships(tabs["Bo"])) == (None, FLEET_SQUARES)
    async with party(http, home) as cup:
        taker.scenes.clear()
        await (await taker.open()).at("battle")
        await taker.confirm("leave")
        await taker.until("You have left")
        await taker.wish("resume")
        await taker.at("battle")
        boards = [board for scene in taker.scenes for board in scene["boards"]]
        assert not any(board["hulls"] or "ship" in board["chart"].values() for board in boards)


async def test_a_key_that_holds_a_seat_cannot_take_a_second_for_a_look_at_its_fleet(http, home):
    async with party(http, home) as cup:
        onlooker = await cup.scan()
        await in_battle(*(await cup.started("Ann", "Bo")).values())
        code = await cup.new_code("Ann")
        again = await (await Tab(http, code, onlooker.keys).open()).until("Your name")
        cup.room.dismiss(cup.room.phones[0])  # as when its owner crowds the entrance
        await (await again.open()).at("battle")
        assert own_ships(again) == []


async def test_a_phone_cannot_pile_up_pages_or_files(http, home, monkeypatch):
    monkeypatch.setattr("p2pfleet.model.match.sitting.RESULT_TIME", 1e6)
    async with party(http, home) as cup:
        ann = (tabs := await cup.started("Ann", "Bo"))["Ann"]
        first, _ = await in_battle(*tabs.values())
        await first.confirm("resign")
        stack = cup.room.phones[0].stack
        await until(lambda: cup.tournament.champion)
        await ann.at("result")
        for _ in range(3):
            await ann.wish("record")
            await until(lambda: not stack.top.busy)
        for _ in range(3):
            await ann.wish("help")
        assert (len(stack.downloads), len(stack.pages)) == (1, 2)


async def test_a_phone_is_told_no_path_when_its_record_cannot_be_read(http, home, monkeypatch):
    monkeypatch.setattr("p2pfleet.model.match.sitting.RESULT_TIME", 0)
    async with party(http, home) as cup:
        first, _ = await in_battle(*(await cup.started("Ann", "Bo")).values())
        await first.confirm("resign")
        await (await first.until("Your matches")).wish("matches")
        for record in home.rglob("*.fleet"):
            record.unlink()
        await first.wish("record 1")
        await first.until(lambda scene: "bad" in [line["tone"] for line in scene["prompt"]])
        assert str(home.parent) not in words(first.scenes)


async def test_a_phone_is_told_no_path_when_the_log_has_gone_back(http, home):
    log = home.parent / "cup" / "tournament.log"
    async with party(http, home) as cup:
        ann, backup = await cup.enter("Ann"), log.read_bytes()
        await cup.enter("Bo")
        await ann.until("Bo (phone)")
    cup.room.players.folder.forget(cup.room.phones[1].file)  # or Bo would enter just as before
    for copy in log, *home.rglob(log.name):  # the organiser keeps a spare
        copy.write_bytes(backup)
    async with party(http, home):
        await ann.fall_silent()
        ann.scenes.clear()
        await (await ann.open()).until("as Ann.")
        assert str(home.parent) not in words(ann.scenes)


async def test_a_flood_from_one_phone_uses_up_only_its_own_ration(http, home, monkeypatch):
    async with party(http, home) as cup:
        first, second = await in_battle(*(await cup.started("Ann", "Bo")).values())
        await second.fall_silent()
        monkeypatch.setattr(seat, "INPUTS_A_SECOND", 0)
        inputs = [{"serial": 1, "moment": "", "name": ""}] * 60
        for _ in range(seat.INPUTS_AT_ONCE // 60):
            request = {"tab": second.id, "seen": "", "inputs": inputs}
            async with second.post("/exchange", json=request) as answer:
                status = answer.status
        assert status == 429
        await first.fire("A1")


async def test_one_who_crowds_the_entrance_displaces_only_their_own_pages(
    http, home, move_to, monkeypatch
):
    monkeypatch.setattr(room, "MOST_UNNAMED", 4)
    connector = aiohttp.TCPConnector(local_addr=("127.0.0.9", 0))
    async with party(http, home) as cup, aiohttp.ClientSession(connector=connector) as crowder:
        named, typing = await cup.enter("Ann", crowder), await cup.scan()
        crowd = [await cup.scan(crowder) for _ in range(10)]
        assert {await tab.closed() for tab in crowd[:7]} == {Reason.NO_SEAT}
        assert (len(cup.room.phones), named.reason) == (5, None)
        await give_name(typing, "Bo")
        await typing.until("as Bo.")


async def test_one_phone_cannot_fill_the_roster(http, home, move_to, monkeypatch):
    monkeypatch.setattr(room, "MOST_FROM_ONE_ADDRESS", 2)
    one, other = (aiohttp.TCPConnector(local_addr=(f"127.0.0.{n}", 0)) for n in (8, 9))
    async with (
        party(http, home) as cup,
        aiohttp.ClientSession(connector=one) as greedy,
        aiohttp.ClientSession(connector=other) as honest,
    ):
        for name in "Ann", "Bo":
            await cup.enter(name, greedy)
        await give_name(third := await cup.scan(greedy), "Cy")
        await third.until("Too many players have entered from your address")
        await cup.enter("Di", honest)
        assert [player.name for player in cup.tournament.roster] == ["Ann", "Bo", "Di"]
        cup.model.do(lambda organiser: organiser.remove(cup.tournament.players[0]))
        await give_name(third, "Cy")
        await third.until("as Cy.")


async def test_a_phone_downloads_its_own_matches_and_no_others(http, home, monkeypatch):
    monkeypatch.setattr("p2pfleet.model.match.sitting.RESULT_TIME", 0)
    async with party(http, home, rounds=1) as cup:
        tabs = await cup.started("Ann", "Bo", "Cy", "Di")
        for pair in cup.pairs(tabs):
            first, _ = await in_battle(*pair)
            await first.confirm("resign")
        await until(lambda: all(one.result for one in cup.tournament.pairings))
        own, other = sorted(
            cup.tournament.pairings, key=lambda one: not one.seat_of(cup.tournament.players[0])
        )
        ann = await tabs["Ann"].until("Your matches")
        await ann.wish("matches")
        for name in f"record {other.number + 1}", f"report {own.number + 1}":
            await ann.wish(name)
            assert (ann.scene["download"], ann.scene["prompt"]) == (False, [])
        await ann.wish(f"record {own.number + 1}")
        await ann.until(lambda scene: scene["download"])
        async with tabs["Bo"].post("/download") as response:
            assert response.status == 204
        async with ann.post("/download") as response:
            kept = home.parent / "cup" / f"match-{own.number + 1:03}.fleet"
            assert await response.read() == kept.read_bytes()


async def test_no_page_key_is_stored_and_no_command_finds_a_phones_match(http, home):
    async with party(http, home) as cup:
        first, _ = await in_battle(*(await cup.started("Ann", "Bo")).values())
        await first.fire("E5")
        secrets = [cup.room.invitation.partition("#")[2].encode()]
        secrets += [one for guest in cup.room.phones for one in (guest.file.seed, guest.file.link)]
    shared = b"".join(path.read_bytes() for path in (home.parent / "cup").iterdir())
    stored = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
    assert all(secret in stored and secret not in shared for secret in secrets)
    assert first.key.encode() not in stored
    for command in "resume", "history", "replay":
        told = run(command, home=home)
        assert not re.search("Ann|Bo", told.out + told.err)


def without_chance(text):
    """Ids, keys, codes and clocks differ from run to run."""
    return re.sub(r"\b[0-9a-f]{4,}\b|http://\S+|\d[\d\s:.-]{2,}\d|run-\d", "…", text)


def parts(scenes):
    shown = (part for scene in scenes for part in scene.items() if part[0] != "clock")
    return {without_chance(words(part)) for part in shown}


@pytest.mark.parametrize("answers", Answers)
async def test_nothing_that_a_phone_or_the_projector_is_sent_depends_on_another_fleet(
    http, home, monkeypatch, answers
):
    """Which scenes are sent depends on timing, so every scene that could be sent is drawn too.

    Ann's fleet is all that differs between the runs. Bo plays her, and Cy sits the round out.
    """
    monkeypatch.setattr(
        "p2pfleet.model.match.draft.random_fleet", lambda r, _: parse_fleet(r, FLEET)
    )
    monkeypatch.setattr("p2pfleet.model.match.grid_player.LONG_WAIT", 1e9)
    monkeypatch.setattr("p2pfleet_protocol.fairplay.referee.toss_winner", lambda *_: HOST)
    possible, begin = {}, PageSeat.__init__

    def drawing_at_each_change(page, occupant, admission, **more):
        def changed():
            if occupant.stack.pages and page.admission.holder:
                possible.setdefault(page.admission.holder, []).append(in_full(occupant.draw()))
            PageSeat.changed(page)

        begin(page, occupant, admission, **more)
        page.changed = changed

    monkeypatch.setattr(PageSeat, "__init__", drawing_at_each_change)

    async def play(run, fleet):
        async with party(
            http, home / f"run-{run}" / "home", replace(RULES, answers=answers)
        ) as cup:
            projector, projected = Presenter(cup.person.navigation, lambda: False), []
            tabs = await cup.started("Ann", "Bo", "Cy")
            ann, bo = cup.pairs(tabs)[0]
            assert (ann, bo) == (tabs["Ann"], tabs["Bo"])
            await bo.at("placing")
            await ann.place(*fleet)
            await bo.until("Ann is ready")
            await bo.place(*ONE)
            for shot in SHOTS:
                await ann.fire(shot)
                await bo.fire(shot)
                projected.append(in_full(projector.draw())["matches"][0]["boards"])
            await ann.has_turn()
            seen = {
                name: parts(tab.scenes + possible[digest(tab.key)]) for name, tab in tabs.items()
            }
            await ann.confirm("resign")
            await bo.until(lambda scene: len(scene["boards"][0]["hulls"]) == 2)
            return seen | {"projector": {words(projected)}}, bo.scene["boards"][0]["hulls"]

    (usual, revealed), (varied, its_reveal) = await play(0, ONE), await play(1, OTHER)
    assert [name for name in usual if usual[name] != varied[name]] == ["Ann"]
    assert revealed != its_reveal


@pytest.mark.parametrize("size", [(80, 24), (160, 45)])
async def test_the_full_screen_shows_codes_that_scan(http, home, tmp_path, size):
    zbarimg = require_program("zbarimg")

    async def scanned(driver, words):
        await driver.until(words)
        photograph(driver).save(picture := tmp_path / "screen.png")
        read = subprocess.run([zbarimg, "-q", "--raw", "--nodbus", picture], capture_output=True)
        return await Tab(http, read.stdout.decode().strip()).open()

    plan = TournamentPlan(tmp_path / "cup", RULES, port=0, phones=True)
    async with driving(home, plan, size, name="Olga") as driver:
        await give_name(await (await scanned(driver, "on a phone")).until("Your name"), "Ann")
        await driver.until("Ann has joined")
        await (await scanned(driver, "p2pfleet join")).until("Your name")
        await driver.pilot.press("@")
        await driver.until("lost its page")
        await driver.pilot.press("enter")
        await driver.until("Show a new code for Ann?")
        await driver.pilot.press("y")
        await (await scanned(driver, "Ann, scan this")).until("as Ann.")
        await until(lambda: isinstance(driver.page, OrganiserPage))
