"""A tournament reaches its champion whatever befalls it, and its files tell the same."""

import asyncio
from random import Random

import pytest

from p2pfleet.play.participant import Wish
from p2pfleet.start.unfinished import discard
from tests.app.simulation.network import Air, simulate
from tests.app.simulation.tournaments import Entering, Host, faults_of, tournament


@pytest.mark.parametrize(("seed", "size"), [(2, 2), (3, 5), (0, 7)])
def test_a_tournament_in_bad_weather_has_no_fault(seed, size):
    assert tournament(seed, size)[0] == []


def two_players(home, meanwhile):
    """`meanwhile` is given the organiser and the players once the first shot is due."""

    async def scene():
        host = Host(air := Air(Random(1)), home, players=2)
        players = [Entering(air, home, number) for number in range(2)]
        for player in players:
            player.think = 4
        tasks = [asyncio.ensure_future(player.attend(host)) for player in players]
        holding = asyncio.ensure_future(host.hold())
        while not any(player.deciding for player in players):
            await asyncio.sleep(0.05)
        await meanwhile(host, players)
        await holding
        await asyncio.gather(*tasks)
        return host, players

    return simulate(scene(), limit=5000)


@pytest.mark.parametrize("mishap", ["sleep", "crash", "player crashes"])
def test_an_interruption_costs_nobody_the_match_and_leaves_no_secret_behind(tmp_path, mishap):
    async def meanwhile(host, players):
        if mishap == "sleep":
            await host.card.sleep(1000)
        else:
            (host if mishap == "crash" else players[0]).kill()

    host, players = two_players(tmp_path, meanwhile)
    assert host.tournament.pairings[0].result.basis == "play"
    assert not list(faults_of(host, players, Random(0)))
    assert all(player.outcome.tournament.champion for player in players)
    assert not [path for one in (host, *players) for path in one.store.live.iterdir()]


def test_walking_away_is_a_loss_and_resume_offers_the_place_but_not_its_match(tmp_path):
    async def meanwhile(_host, players):
        players[0].controls.send(Wish.LEAVE)

    host, (gone, _) = two_players(tmp_path, meanwhile)
    assert host.tournament.champion.name == "honest 1"
    (saved,) = gone.unfinished()
    assert (saved.stem, saved.brief) == (gone.outcome.place, "honest 0 in Olga's tournament")
    discard(gone.store, saved.stem)
    assert (list(gone.store.live.iterdir()), len(gone.audits())) == ([], 1)
