"""Which game was meant, when hosts answer late, twice or not at all."""

import asyncio
import errno
from dataclasses import replace
from itertools import cycle

import pytest

from p2pfleet.failure import Failure
from p2pfleet.net.lan import NoSuchMachine
from p2pfleet.net.listing import MAX_GAMES, FoundGame, Listing
from p2pfleet.start.finding import (
    MORE,
    candidates,
    choose_game_to_watch,
    find_games,
    game_line,
    plan_for,
)
from p2pfleet.start.invitations import parse_invitation
from p2pfleet.start.network_errors import nobody_joined
from p2pfleet.start.plans import JoinPlan
from tests.app.simulation.network import now, simulate


def game(name, number=1, **listed):
    listing = Listing(name, "classic", needs_code=True, **listed)
    return FoundGame(number.to_bytes(8), listing, ((f"10.0.0.{number % 250}", 19310),))


AMY, BO = game("Amy"), game("Bo", 2)
IN_PLAY = game("Cy", 3, guest="Di", watchers=True)


class Room:
    """Each game is first heard at its time."""

    send_error = None

    def __init__(self, *arrivals):
        self.arrivals, self.said, self.asked = arrivals, [], None

    async def browse(self, on_change):
        began, games = now(), []
        for at, found in self.arrivals:
            await asyncio.sleep(began + at - now())
            games.append(found)
            on_change(list(games))
        await asyncio.Event().wait()

    async def resolve(self, address):
        if address[0] != "den":
            raise NoSuchMachine("No such machine.")
        return [("10.0.0.99", address[1])]

    def own_addresses(self):
        return ["10.0.0.200"]

    def find(self, typed=None):
        """The games that a guest who typed that could mean."""

        async def finding():
            found = await candidates(self, parse_invitation(typed) if typed else JoinPlan(), None)
            self.took = now()
            return found

        return simulate(finding())

    def watch(self, typed=None, answer=None):
        async def ask(lines):
            self.asked = lines
            return answer

        plan = parse_invitation(typed) if typed else JoinPlan()
        say = lambda *lines: self.said.extend(lines)  # noqa: E731
        return simulate(choose_game_to_watch(self, plan, None, say=say, ask=ask))


@pytest.mark.parametrize("typed", [None, "aMY"])
def test_the_only_waiting_game_is_found_quickly(typed):
    room = Room((0.01, AMY), (0.02, IN_PLAY))
    assert (room.find(typed), room.took < 1.5) == ([AMY], True)


@pytest.mark.parametrize("late", [0.15, 1.25, 1.35])
def test_a_second_host_that_answers_late_is_waited_for(late):
    assert Room((0.01, AMY), (late, BO)).find() == [AMY, BO]


@pytest.mark.parametrize("count", [70, MAX_GAMES])
def test_a_crowd_is_listed_whole_or_said_to_be_larger(count):
    games = [game(f"Host{n}", n + 1, guest="Di", watchers=True) for n in range(count)]
    room = Room(*((3 * n / count, one) for n, one in enumerate(games)))
    with pytest.raises(Failure, match=f"{count} games"):
        room.watch()
    assert sorted(room.asked) == sorted(map(game_line, games))
    assert (MORE in room.said) is (count == MAX_GAMES)


def test_a_name_picks_its_game_or_every_game_of_that_name():
    room = Room((0, AMY), (0.5, BO), (1, other := game("AMY", 4)))
    assert (room.find("ｂｏ"), room.find("amy")) == ([BO], [AMY, other])


def test_a_name_is_found_without_its_accents():
    assert Room((0, AMY), (0, jose := game("José", 4))).find("jose") == [jose]


def test_a_name_that_no_game_has_is_a_machine_or_else_the_names_are_given():
    room = Room((0, AMY))
    assert room.find("den") == []
    with pytest.raises(Failure, match=r'no machine, is called "Emy".* by Amy\.'):
        room.find("Emy")


def test_a_match_in_play_can_be_watched_by_either_name_but_not_joined():
    room = Room((0, AMY), (0, IN_PLAY))
    assert [room.watch(name).game for name in (None, "cy", "di")] == [IN_PLAY.id] * 3
    with pytest.raises(Failure, match="No waiting game"):
        room.find("Cy")


def test_a_game_of_another_release_is_named_as_that():
    with pytest.raises(Failure, match="Install the same release"):
        plan_for(game("Old", version=1), None)


def test_when_nothing_can_be_sent_the_cause_is_this_machine(monkeypatch):
    monkeypatch.setattr("p2pfleet.start.network_errors.sys.platform", "darwin")
    room = Room()
    room.send_error = OSError(errno.EHOSTUNREACH, "No route to host")
    with pytest.raises(Failure, match=r"This machine cannot send.*No route.*Local Network"):
        room.find()


@pytest.mark.parametrize("system", ["win32", "linux"])
def test_only_a_windows_host_is_told_how_to_undo_a_cancelled_firewall_prompt(system, monkeypatch):
    monkeypatch.setattr("p2pfleet.start.network_errors.sys.platform", system)
    hint = nobody_joined(4000, 30).hint
    assert ("4000" in hint, "other player host" in hint) == (True, True)
    assert ("wf.msc" in hint) == (system == "win32")


def test_a_line_tells_the_clock_and_the_watchers():
    assert game_line(game("Amy", clock=30, watchers=True)) == (
        "Amy at 10.0.0.1: classic, needs a code, 30 s a turn, watchers allowed."
    )


def test_looking_ends_even_if_new_games_keep_coming_and_going():
    class Flickering:
        async def browse(self, on_change):
            for number, shown in enumerate(cycle([1, 0])):
                on_change([replace(AMY, id=number.to_bytes(8))] * shown)
                await asyncio.sleep(0.1)

    assert len(simulate(find_games(Flickering(), 10, lambda listing: True), limit=11)) <= 1
