"""A tournament's phones: entering, playing every round, and coming back after each kind of cut."""

import asyncio
import threading

import aiohttp
import pytest
import wakepy

from p2pfleet.model.blocks import Banner, Choices
from p2pfleet.model.pages.organiser import OrganiserPage
from p2pfleet.model.pages.setup import TournamentForm
from p2pfleet.records.history import read_history
from p2pfleet.start.invitations import parse_invitation
from p2pfleet.start.local import clear_guests
from p2pfleet.store.folder import Store
from p2pfleet.store.players import Players
from p2pfleet.ui.browser.parts import parts
from p2pfleet.ui.browser.seat import Reason
from p2pfleet_protocol.fairplay.commitments import Commitments
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.session.clock import TurnClock
from p2pfleet_protocol.tournament.log import Basis
from tests.app.model.person import at, until
from tests.app.ui.browser.driving import FLEET, FLEET_SQUARES, SMALL, STARTS
from tests.app.ui.browser.party import first_wins, give_name, in_battle, own_ships, party
from tests.app.ui.browser.tab import Tab, words
from tests.support.programs import PATIENCE, Program
from tests.support.records import json_of


@pytest.fixture(autouse=True)
def no_breaks(monkeypatch):
    monkeypatch.setattr("p2pfleet.model.match.sitting.RESULT_TIME", 0)
    monkeypatch.setattr("p2pfleet_protocol.tournament.intermission.BREAK", 0)


@pytest.fixture
async def elsewhere(move_to):
    """Requests that come from another address than the organiser's, as a real phone's do."""
    connector = aiohttp.TCPConnector(limit=0, local_addr=("127.0.0.9", 0))
    async with aiohttp.ClientSession(connector=connector) as session:
        yield session


async def test_two_phones_are_a_tournament_and_leave_no_secret_behind(http, home):
    async with party(http, home) as cup:
        assert wakepy.modecount() == 1
        tabs = await cup.started("Ann", "Bo")
        first, second = await in_battle(*tabs.values())
        await first_wins(first, second)
        await first.until("You are the champion")
        await second.until("is the champion")
        assert "Ann (phone)" in words(second.scene["blocks"])
        assert second.scene["back"] is None
        await second.wish("matches")
        await second.wish("report 1")
        await second.until(lambda scene: scene["download"])
        async with second.post("/download") as response:
            assert json_of("verify", "-", input=await response.read())[0]["verdict"] == "fair"
    await first.closed()
    assert first.scene["over"]
    standings = json_of("standings", home.parent / "cup")
    assert [one["phone"] for one in standings["players"]] == [True, True]
    assert [one["basis"] for one in standings["matches"]] == ["play"]
    assert {path.suffix for path in (home.parent / "cup").iterdir()} == {".log", ".fleet", ".html"}
    assert not [*home.rglob("*.secret"), *home.rglob("*.place")]
    assert (len(Players(Store(home)).everyone()), read_history(Store(home), None).matches) == (
        1,
        [],
    )


async def test_a_phone_plays_a_laptop_and_is_told_if_that_is_the_organisers(http, home):
    async with party(http, home) as cup:
        phone = await cup.enter("Ann")
        assert "so you are trusting this network and Olga." in words(phone.scenes[0]["blocks"])
        async with at(home, parse_invitation(cup.model.hosting.commands[0]), fleet=FLEET) as red:
            await phone.until("and Olga, who may also be playing")
            cup.person.press("start")
            await phone.place(*STARTS)
            await red.until(lambda: red.sitting.match and red.state.audit.battle)
            await phone.at("battle")
            await phone.wish("say", text="<b>hi</b>")
            await red.is_told('Ann said: "<b>hi</b>"')
            if not red.player.our_turn:
                await phone.fire("E5")
            await red.fire("A1")
            await phone.until("Red fired at A1: hit")
            await phone.confirm("resign")
            await phone.until("Red is the champion")
            assert [one.phone for one in cup.tournament.players] == [True, False]


async def test_the_projector_says_that_the_six_digit_code_is_for_laptops(http, home):
    async with party(http, home) as cup:
        page, code = cup.person.page, cup.model.hosting.code
        beneath = page.notices()[page.notices().index(Banner(code)) + 1]
        assert beneath.introduction.startswith("The six-digit code is only for laptops.")
        assert [line.text for line in page.badges()] == [f"laptop code {code}"]


async def test_between_rounds_a_phone_sees_the_table_and_then_its_next_opponent(
    http, home, monkeypatch
):
    monkeypatch.setattr("p2pfleet_protocol.tournament.intermission.BREAK", 1e6)
    async with party(http, home) as cup:
        tabs = await cup.started("Ann", "Bo", "Cy")
        (pair,) = cup.pairs(tabs)
        (idle,) = (name for name, tab in tabs.items() if tab not in pair)
        first, second = await in_battle(*pair)
        await first.confirm("resign")
        await second.until("You are in place 1 of 3")
        await tabs[idle].until("If everyone is here, you play")
        cup.model.do(lambda organiser: organiser.skip_wait())
        await tabs[idle].at("placing")


@pytest.mark.parametrize(
    ("typed", "sentence"),
    [
        (" ANN ", "Ann is taken, so choose another name"),
        ("Аnn", "Ann is taken"),
        ("", "A name cannot be empty."),
        ("x" * 25, "at most 24 characters"),
        ("Bo (phone)", "Nobody can enter under that name"),
        ("1234 5678 9012", "No seat is waiting under that number"),
    ],
)
async def test_a_name_that_cannot_be_had_gets_one_sentence_and_another_try(
    http, home, typed, sentence
):
    async with party(http, home) as cup:
        await cup.enter("Ann")
        await give_name(tab := await cup.scan(), typed)
        assert words(tab.scene).count(sentence) == 1
        await give_name(tab, "  Bo ")
        await tab.until("as Bo.")


async def test_of_two_who_give_one_name_at_once_one_is_asked_for_another(http, home):
    async with party(http, home) as cup:
        tabs = [await cup.scan(), await cup.scan()]
        await asyncio.gather(*(give_name(tab, "Ann") for tab in tabs))
        for tab in tabs:
            await tab.until(lambda scene: "as Ann." in words(scene) or "is taken" in words(scene))
        assert sorted("is taken" in words(tab.scene) for tab in tabs) == [False, True]
        assert len(list(home.rglob("*.phone"))) == len(cup.tournament.players) == 1


async def test_sixty_four_enter_and_the_next_is_told_that_it_is_full(http, home):
    async with party(http, home) as cup:
        tabs = await asyncio.gather(*(cup.scan() for _ in range(64)))
        for number, tab in enumerate(tabs, 20):
            await give_name(tab, f"Guest {number}")
            await tab.fall_silent()
        await until(lambda: len(cup.model.presence.present) == 64)
        await give_name(late := await cup.scan(), "Zoe")
        await late.until("The tournament is full, since it has 64 players.")


async def test_scanning_again_leads_to_the_same_seat(http, home):
    async with party(http, home) as cup:
        ann = await cup.enter("Ann")
        again = await Tab(http, cup.room.invitation, ["f" * 48, *ann.keys]).open()
        await again.until("as Ann.")
        assert len(cup.room.phones) == 1


async def test_a_restart_loses_no_move_and_no_place_and_needs_no_flag(http, home):
    async with party(http, home) as cup:
        invitation = cup.room.invitation
        first, second = await in_battle(*(await cup.started("Ann", "Bo")).values())
        await first.fire("A1")
        await second.fire("E1")
    await first.closed()
    assert "Olga has stopped the tournament" in first.scene["away"]
    clear_guests(Store(home))
    async with party(http, home, phones=False) as cup:
        assert cup.room.invitation == invitation
        for tab in first, second:
            tab.scenes.clear()
            await (await tab.open()).at("battle")
        assert (own_ships(first), list(first.board("aim")["chart"])) == (FLEET_SQUARES, ["A1"])
        await first.fire("A2")
        await second.until("fired at A2: hit")


async def test_a_seat_whose_last_entries_never_reached_the_disk_gets_them_back(http, home):
    async with party(http, home) as cup:
        first, second = await in_battle(*(await cup.started("Ann", "Bo")).values())
        before = {path: path.read_bytes() for path in Store(home).phones.rglob("records/*.fleet")}
        await first.fire("A1")
        await second.fire("E1")
    assert len(before) == 2
    for path, record in before.items():
        path.write_bytes(record)
    async with party(http, home) as cup:
        for tab in first, second:
            tab.scenes.clear()
            await (await tab.open()).until("fired at E1")
        await first.fire("A2")


async def test_a_locked_phone_stays_in_the_draw_and_the_projector_calls_it(http, home):
    async with party(http, home) as cup:
        ann, bo = await cup.enter("Ann"), await cup.enter("Bo")
        await ann.hide()
        assert not cup.person.page.headline()
        cup.person.press("start")
        await bo.at("placing")
        assert cup.person.page.headline().text.startswith("Ann: look at your phone!")
        await ann.hide(False)
        await ann.at("placing")
        assert "Ann" not in cup.person.page.headline().text


async def test_no_clock_runs_while_the_organiser_hears_no_phone(http, home, elsewhere, monkeypatch):
    monkeypatch.setattr("p2pfleet.ui.browser.seat.GONE_AFTER", 0.3)
    monkeypatch.setattr("p2pfleet_protocol.tournament.stopwatch.QUIET", 0.6)
    async with party(http, home) as cup:
        tabs = await in_battle(*(await cup.started("Ann", "Bo", http=elsewhere)).values())
        clocks = [guest.sitting.match.state.clock for guest in cup.room.phones]
        for tab in tabs:
            await tab.fall_silent()
        await until(lambda: not any(clock().running for clock in clocks))
        assert "time stands still" in cup.person.page.headline().text
        await tabs[1].open()
        await until(lambda: all(clock().running for clock in clocks))


async def test_a_phone_that_leaves_its_turns_to_the_clock_loses_and_may_come_back(
    http, home, monkeypatch
):
    def is_idle():
        return second in (tabs[player.name] for player in cup.model.presence.idle)

    def noted_clock(seat):
        clocks[seat] = TurnClock(seat)
        return clocks[seat]

    clocks = {}
    monkeypatch.setattr("p2pfleet.play.runner.TurnClock", noted_clock)
    monkeypatch.setattr("p2pfleet_protocol.tournament.client.IDLE_TURNS", 1)
    async with party(http, home) as cup:
        tabs = await cup.started("Ann", "Bo", "Cy")
        ((host, guest),) = cup.pairs(tabs)
        first, second = await in_battle(host, guest)
        await second.fall_silent()
        await first.fire("E5")
        # Only this one clock runs out. The next round may begin at any moment.
        clocks[Seat.HOST if second is host else Seat.GUEST].due = lambda: 0
        await until(is_idle)
        await (await second.open()).until("I am back")
        await second.wish("back")
        await until(lambda: not is_idle())
        assert cup.tournament.pairings[0].result.basis is Basis.AWAY


async def test_a_proof_that_is_being_checked_holds_up_no_other_match(http, home, monkeypatch):
    begun, released, check = threading.Event(), threading.Event(), Commitments.check_fleet

    def slow_check(commitments):
        begun.set()
        released.wait(2 * PATIENCE)
        check(commitments)

    async with party(http, home) as cup:
        playing, opening = cup.pairs(await cup.started("Ann", "Bo", "Cy", "Di"))
        first, second = await in_battle(*playing)
        monkeypatch.setattr(Commitments, "check_fleet", slow_check)
        opened = asyncio.ensure_future(in_battle(*opening))
        await until(begun.is_set)
        await first.fire("A1")
        await second.fire("A1")
        assert not opened.done()
        released.set()
        await opened


async def test_a_guest_may_leave_and_resume(http, home):
    async with party(http, home) as cup:
        ann = await cup.enter("Ann")
        await ann.confirm("leave")
        await ann.until("You have left")
        await until(lambda: not cup.model.presence.present)
    async with party(http, home) as cup:
        ann.scenes.clear()
        await (await ann.open()).until("You have left")
        await ann.wish("resume")
        await ann.until("Waiting for Olga's tournament to start")


async def test_a_guest_who_is_removed_before_the_start_may_give_another_name(http, home):
    async with party(http, home) as cup:
        tab = await cup.enter("Anm")
        cup.model.do(lambda organiser: organiser.remove(cup.tournament.players[0]))
        await tab.until("The organiser has removed you")
        await give_name(tab, "Ann")
        await tab.until("as Ann.")


async def test_a_ruling_after_the_end_reaches_the_phones(http, home):
    async with party(http, home) as cup:
        first, second = await in_battle(*(await cup.started("Ann", "Bo")).values())
        await first.confirm("resign")
        await second.until("You are the champion")
        cup.model.do(lambda organiser: organiser.replay(cup.tournament.pairings[0]))
        await in_battle(first, second)


async def test_a_ruling_that_cannot_be_made_says_why_in_its_line(http, home):
    async with party(http, home) as cup:
        await cup.started("Ann", "Bo", "Cy")
        pairing = cup.tournament.pairings[0]
        cup.model.do(lambda organiser: organiser.remove(pairing.players[Seat.HOST]))
        replay = cup.person.page.rulings.replay(pairing)
        ((line,),) = (part.buttons for part in parts([Choices("", [replay])]))
        name = pairing.players[Seat.HOST].name
        assert (line.enabled, line.note) == (False, f"{name} has been removed.")


async def test_at_a_new_address_each_guest_gets_their_own_seat_back(http, home, move_to):
    async with party(http, home) as cup:
        first, second = await in_battle(*(await cup.started("Ann", "Bo")).values())
        number = first.scene["away"].partition("give ")[2].partition(" as")[0]
        await give_name(early := await cup.scan(), number)
        await early.until("No seat is waiting")
        for tab in first, second:
            await tab.fall_silent()
        move_to("127.0.0.2")
        await until(lambda: "//127.0.0.2:" in cup.room.invitation)
        assert cup.room.invitation in [
            getattr(one, "address", 0) for one in cup.person.page.blocks()
        ]
        await give_name(moved := await cup.scan(), number)
        await moved.fire("A1")
        assert own_ships(moved) == FLEET_SQUARES
        await give_name(thief := await cup.scan(), number)
        await thief.until("No seat is waiting")


async def test_with_no_network_the_projector_says_so_until_there_is_one(http, home, move_to):
    move_to()
    async with party(http, home) as cup:
        assert "on no network" in str(cup.person.page.notices())
        move_to("127.0.0.1")
        await until(lambda: cup.room.invitation)
        await cup.enter("Ann")


async def test_the_menus_form_offers_phones(http, home):
    async with at(home) as olga:
        olga.navigation.open(TournamentForm(olga.navigation))
        olga.fill(folder=str(home.parent / "cup"), phones=True)
        olga.press("open")
        page = await olga.reach(OrganiserPage)
        await olga.until(lambda: page.model.table)
        await (await Tab(http, page.model.phones.room.invitation).open()).until("Your name")


async def test_plain_mode_prints_the_addresses_calls_names_and_ends_by_itself(http, home):
    arguments = home.parent / "cup", "--phones", "--players", 2, "--port", 0, *SMALL
    olga = Program("tournament", *arguments, stdin=None)

    async def printed(pattern):
        return await asyncio.to_thread(olga.expect, pattern)

    address = (await printed(r"Or open: (\S+)"))[1]
    ann, bo = [await (await Tab(http, address).open()).until("Your name") for _ in range(2)]
    await give_name(ann, "Ann")
    await ann.hide()
    await give_name(bo, "Bo")
    await printed("Ann: look at your phone!")
    olga.type("new code\n1\nyes\n")
    code = (await printed(r"(?s)Ann, scan this.*?Or open: (\S+)"))[1]
    assert await ann.closed() == Reason.NEW_CODE
    first, second = await in_battle(await Tab(http, code).open(), bo)
    await first.confirm("resign")
    await second.closed()
    assert ("You are the champion" in words(second.scene), second.scene["over"]) == (True, True)
    assert await asyncio.to_thread(olga.finish) == 0
