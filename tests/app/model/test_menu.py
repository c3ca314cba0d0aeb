"""The menu, its forms, and where each leads."""

import shutil
import threading

import pytest

from p2pfleet.computer.levels import Level
from p2pfleet.model.blocks import Field
from p2pfleet.model.navigation import Navigation
from p2pfleet.model.pages import history
from p2pfleet.model.pages.battle import BattlePage
from p2pfleet.model.pages.history import HistoryPage
from p2pfleet.model.pages.menu import MenuPage
from p2pfleet.model.pages.organiser import OrganiserPage
from p2pfleet.model.pages.placing import PlacingPage
from p2pfleet.model.pages.players import NamePage
from p2pfleet.model.pages.resume import ResumePage
from p2pfleet.model.pages.sitting import LobbyPage
from p2pfleet.start.plans import FriendPlan, HostPlan, PlayPlan, TournamentPlan
from p2pfleet.store.folder import Store
from p2pfleet.store.players import Players
from p2pfleet.store.settings import Settings, load_settings, save_settings
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.presets import CLASSIC, PRESETS
from tests.app.model.person import FLEET, at
from tests.support.duel import GUEST, HOST, SMALL
from tests.support.records import keep, won_by

SOLO = PlayPlan(SMALL, HOST, Level.EASY)


@pytest.fixture
def started(monkeypatch):
    """The plans that were started. None is carried out."""
    plans = []
    monkeypatch.setattr(Navigation, "start", plans.append)
    return plans


@pytest.mark.parametrize(
    ("line", "values", "plan"),
    [
        ("computer", {"clock": 5, "level": "hard"}, PlayPlan(CLASSIC, None, Level.HARD, clock=5)),
        (
            "friend",
            {"friend": "Bo ", "hinted": "both", "first": "host"},
            FriendPlan(CLASSIC, HOST, "Bo", hinted=frozenset(Seat)),
        ),
        ("phone", {"friend": "Bo"}, FriendPlan(CLASSIC, None, "Bo", phone=True)),
        (
            "host",
            {"clock": 600, "open": True, "watchers": True},
            HostPlan(CLASSIC, None, None, clock=600, watchers=True),
        ),
    ],
)
async def test_a_form_gives_its_plan_and_remembers_it(home, started, line, values, plan):
    for filled in values, {}:
        async with at(home) as red:
            red.press(line)
            red.fill(**filled)
            red.press("start")
    assert started == [plan, plan]


async def test_a_preset_fills_in_the_rules_and_a_changed_rule_makes_them_custom(home, started):
    async with at(home) as red:
        red.press("computer")
        red.fill(preset="russian")
        assert red.fields["touching"].shown == "ships keep apart"
        red.fill(grid="3x3")
        red.press("start")
        assert ("4 to 26 rows" in red.page.message.text, started) == (True, [])
        red.fill(grid="12x9")
        assert (red.fields["preset"].value, red.page.message.text) == ("custom", "")
        red.press("start")
    assert (started[0].rules.rows, started[0].rules.touching) == (12, False)


async def test_what_is_chosen_for_a_child_is_remembered_for_one_keyboard_alone(home, started):
    for line, values in (
        ("friend", {"friend": "Mia", "preset": "quick", "hinted": "guest", "clock": 60}),
        ("computer", {}),
        ("friend", {}),
    ):
        async with at(home) as red:
            red.press(line)
            red.fill(**values)
            red.press("start")
    plan = FriendPlan(PRESETS["quick"], None, "Mia", 60, frozenset({GUEST}))
    assert started == [plan, PlayPlan(CLASSIC, None, Level.MEDIUM), plan]


async def test_hints_follow_the_child_when_the_child_takes_the_other_seat(home, started):
    save_settings(home, Settings("Ann"))
    async with at(home, name=None) as family:
        family.press("friend")
        family.fill(friend="Mia", hinted="guest")
        family.press("start")
        family.press("back")
        family.press("player")
        family.enter("newcomer", "Mia")
        family.press("friend")
        family.fill(friend="Ann")
        family.press("start")
    assert [plan.hinted for plan in started] == [{GUEST}, {HOST}]


async def test_a_friend_needs_a_name(home, started):
    async with at(home) as red:
        red.press("friend")
        red.press("start")
        assert red.page.message.text.startswith("Type your friend's name")
        assert (red.page.focus.id, started) == ("friend", [])


async def test_a_name_is_asked_once_when_first_playing_another_person(home):
    async with at(home, SOLO, name=None) as bo:
        await bo.reach(PlacingPage)
    async with at(home, HostPlan(SMALL, HOST, None, 0), name=None) as bo:
        assert isinstance(bo.page, NamePage)
        bo.enter("name", "Computer (hard)")
        assert (type(bo.page), bo.page.message.tone) == (NamePage, "bad")
        bo.enter("name", " Bo ")
        await bo.reach(LobbyPage)
    async with at(home, HostPlan(SMALL, HOST, None, 0), name=None) as bo:
        await bo.reach(LobbyPage)
        assert bo.navigation.profile.name == "Bo"


async def test_a_setting_takes_effect_at_once_and_a_name_on_leaving(home):
    async with at(home, name=None) as ann:
        ann.press("settings")
        ann.fill(effects=False, name="Ann")
        assert load_settings(home) == Settings(effects=False)
        ann.press("back")
        assert ann.page.badges()[0].text == "Ann"
        ann.press("settings")
        assert ann.fields["name"] == Field("Rename", "Ann", note=ann.fields["name"].note)


async def test_the_menu_leads_with_an_unfinished_match_until_it_is_discarded(home):
    async with at(home, SOLO, fleet=FLEET) as red:
        await red.fire("b2")
    async with at(home) as red:
        await red.reach(MenuPage)
        assert red.commands["continue"].does.startswith("vs Computer (easy)")
        red.press("continue")
        await red.reach(BattlePage)
        await red.is_told("You fired at B2")
        red.press("leave", answer=True)
        await red.reach(MenuPage)
        assert red.page.message.text == "The match is kept."
        red.press("resume")
        await red.reach(ResumePage)
        red.press(next(id for id in red.commands if id.startswith("discard")), answer=True)
        assert red.page.message.text == "There is no unfinished match."
        red.press("back")
        await red.reach(MenuPage)
        assert "continue" not in red.commands
    assert red.navigation.outcome is None  # or leaving would say how to resume it
    assert len(Store(home).record_files()) == 1


async def test_the_menu_does_not_lead_with_a_match_that_is_open_elsewhere(home):
    async with at(home, SOLO) as red:
        await red.reach(PlacingPage)
        async with at(home) as other:
            await other.reach(MenuPage)
            assert "continue" not in other.commands


async def test_each_player_has_a_history_and_the_menu_remembers_who_is_playing(home):
    keep(home, won_by(HOST))
    save_settings(home, Settings("Ann"))
    async with at(home, name=None) as ann:
        ann.press("player")
        ann.enter("newcomer", "Kid")
    async with at(home, name=None) as kid:
        assert kid.page.badges()[0].text == "Kid"
        kid.press("history")
        assert (await kid.reach(HistoryPage)).history.matches == []
        kid.press("back")
        kid.press("player")
        kid.press("player 1")
        kid.press("history")
        assert len((await kid.reach(HistoryPage)).history.matches) == 1


async def test_a_history_shows_its_progress_and_stops_its_audit_when_it_is_closed(
    home, monkeypatch
):
    audited, running, most, go_on = [], [], [], threading.Semaphore(0)
    read = history.read_history

    def records():
        for number in range(300):
            go_on.acquire(timeout=0.01)
            audited.append(number)
            yield number

    def slow_reading(store, player, track):
        running.append(True)
        most.append(len(running))
        try:
            list(track(records(), 300, "Auditing"))
        finally:
            running.pop()
        return read(store, player)

    monkeypatch.setattr(history, "read_history", slow_reading)
    async with at(home) as red:
        red.press("history")
        await red.is_told("Auditing: ")
        for opened in range(2, 6):
            red.press("back")
            red.press("history")
            await red.until(lambda opened=opened: len(most) == opened)
        red.press("back")
        await red.until(lambda: not running)
    assert (max(most), 299 in audited) == (1, False)


async def test_the_tournament_command_is_not_held_up_for_a_name(home):
    async with at(home, TournamentPlan(home / "cup", SMALL, port=0), name=None) as olga:
        assert isinstance(olga.page, OrganiserPage)


async def test_hints_follow_a_player_who_is_renamed(home, started):
    save_settings(home, Settings("Ann"))
    async with at(home, name=None) as ann:
        ann.press("friend")
        ann.fill(friend="Mia", hinted="host")
        ann.press("start")
        ann.press("back")
        ann.press("settings")
        ann.fill(name="Annie")
        ann.press("done")
        ann.press("friend")
        assert ann.fields["hinted"].shown == "you"


async def test_the_menu_does_not_call_a_match_kept_once_its_files_are_gone(home):
    async with at(home) as red:
        red.press("computer")
        red.press("start")
        await red.reach(PlacingPage)
        await red.until(lambda: red.state.opponent_ready)
        shutil.rmtree(home / "unfinished", ignore_errors=True)
        red.press("leave", answer=True)
        await red.reach(MenuPage)
        assert red.page.message.text.startswith("The match cannot be resumed")


async def test_settings_can_be_left_once_a_name_has_been_refused_and_keep_the_old_one(home):
    save_settings(home, Settings("Ann"))
    async with at(home, name=None) as ann:
        ann.press("settings")
        ann.fill(name="x" * 25)
        ann.press("back")
        assert "at most 24 characters" in ann.page.message.text
        ann.press("back")
        assert isinstance(ann.page, MenuPage)
    assert load_settings(home) == Settings("Ann")


async def test_settings_in_a_second_menu_do_not_undo_a_rename_in_the_first(home):
    save_settings(home, Settings("Ann"))
    async with at(home, name=None) as first, at(home, name=None) as second:
        first.press("settings")
        first.fill(name="Annie")
        first.press("done")
        second.press("settings")
        second.fill(effects=False)
        second.press("done")
    assert load_settings(home) == Settings("Annie", effects=False)


async def test_a_second_menu_plays_as_the_same_player_after_the_first_renames_them(home):
    key = Players(Store(home)).named("Bo").identity().public_key().public_bytes_raw()
    save_settings(home, Settings("Ann", friend="Bo", get_hints=("Bo",), player="Bo"))
    async with at(home, name=None) as first, at(home, name=None) as second:
        second.press("computer")
        first.press("settings")
        first.fill(name="Bob")
        first.press("done")
        second.press("start")
        await second.reach(PlacingPage)
        host = second.state.audit.players[HOST]
    assert (host.name, host.key) == ("Bob", key)
    assert [one.name for one in Players(Store(home)).everyone()] == ["Ann", "Bob"]
    stored = load_settings(home)
    assert (stored.player, stored.friend, stored.get_hints) == ("Bob", "Bob", ("Bob",))
