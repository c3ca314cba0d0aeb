"""A tournament reaches its champion whatever befalls it, and its files tell the same."""

import asyncio
from itertools import pairwise
from random import Random

import pytest

from p2pfleet.model.history import match_row
from p2pfleet.play.events import OrganiserMissing
from p2pfleet.play.participant import Wish
from p2pfleet.records.history import opponent, past_matches
from p2pfleet.start.automatic import Preplaced
from p2pfleet.start.network import join_match
from p2pfleet.start.plans import JoinPlan
from p2pfleet.start.unfinished import clear_leftovers, discard, unfinished_matches
from p2pfleet.store.folder import Store
from p2pfleet.store.tournaments import place_files
from p2pfleet_protocol.game.squares import square_name
from p2pfleet_protocol.tournament.log import Concluded, Round
from tests.app.play.scene import until
from tests.app.simulation.network import Air, simulate
from tests.app.simulation.party import CLOCK, RULES, Entering, Host
from tests.app.simulation.people import CODE
from tests.app.simulation.tournament_faults import faults_of
from tests.app.simulation.tournaments import tournament

BREAK, PLACING = 15, 60


@pytest.mark.parametrize(("seed", "size"), [(2, 2), (3, 5), (0, 7)])
def test_a_tournament_in_bad_weather_has_no_fault(seed, size):
    assert tournament(seed, size)[0] == []


def two_players(home, meanwhile, afterwards=None):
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
        if afterwards:
            await afterwards(host, players[0])
        return host, players

    return simulate(scene(), limit=5000)


@pytest.mark.parametrize("mishap", ["sleep", "crash", "player crashes"])
def test_an_interruption_costs_nobody_the_match_and_leaves_no_secret_behind(tmp_path, mishap):
    async def meanwhile(host, players):
        if mishap == "sleep":
            await host.laptop.sleep(1000, counted=False, offline=12)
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
    assert unfinished_matches(gone.store, gone.store.record_files()[0].stem[:8]) == [saved]
    discard(gone.store, saved.stem)
    assert (list(gone.store.live.iterdir()), len(gone.audits())) == ([], 1)


@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize("loss", ["damaged record", "discarded place"])
def test_a_player_who_cannot_go_on_is_told_to_ask_for_a_replay_and_plays_it(tmp_path, loss, seat):
    async def meanwhile(host, players):
        (unlucky := players[seat]).kill()
        (record,) = unlucky.store.record_files()
        if loss == "damaged record":
            record.write_bytes(record.read_bytes()[:200] + bytes(4) + record.read_bytes()[204:])
        else:
            await asyncio.wait([unlucky.program])
            discard(unlucky.store, unlucky.unfinished()[0].stem)
        while not (unlucky.outcome and unlucky.outcome.failure):
            await asyncio.sleep(0.1)
        assert "Ask the organiser to replay" in unlucky.outcome.failure.hint
        assert unlucky.store.record_files() == [record]
        unlucky.outcome = None  # so it resumes
        host.do(lambda organiser: organiser.replay(host.tournament.pairings[0]))

    host, _ = two_players(tmp_path, meanwhile)
    assert [pairing.result.basis for pairing in host.tournament.pairings] == ["void", "play"]


def test_a_result_by_a_ruling_is_in_both_histories_as_the_organisers_word(tmp_path):
    async def meanwhile(host, players):
        host.do(lambda o: o.award(host.tournament.pairings[0], players[0].state.seat))

    matches = [past_matches(player.store)[0] for player in two_players(tmp_path, meanwhile)[1]]
    assert [match_row(past)[4:] for past in matches] == [
        ("won, organiser's word", "incomplete"),
        ("lost, organiser's word", "incomplete"),
    ]
    assert [opponent([past]).won for past in matches] == [0, 0]


def test_with_a_damaged_place_its_match_is_still_not_offered_as_an_ordinary_one(tmp_path):
    async def meanwhile(_host, players):
        players[0].controls.send(Wish.LEAVE)

    _, (gone, _) = two_players(tmp_path, meanwhile)
    place_files(gone.store)[0].write_bytes(b"junk")
    clear_leftovers(gone.store)
    assert [saved.stem for saved in gone.unfinished()] == [gone.outcome.place]
    assert len(gone.store.secret_files()) == 1
    discard(gone.store, gone.outcome.place)
    assert list(gone.store.live.iterdir()) == []


def test_a_player_who_is_removed_during_an_outage_is_told_so(tmp_path):
    async def meanwhile(host, players):
        host.card.air.cut.update(player.card.ip for player in players)
        await asyncio.sleep(10)
        (player,) = (one for one in host.tournament.players if one.name == players[0].name)
        host.do(lambda organiser: organiser.remove(player))
        for player in players:
            host.card.air.cut.remove(player.card.ip)
            await asyncio.sleep(10)

    _, (removed, _) = two_players(tmp_path, meanwhile)
    assert "has removed you" in removed.outcome.failure.sentence
    assert list(removed.store.live.iterdir()) == []


@pytest.mark.parametrize("copied", ["*.log", "*.*"])
def test_after_an_older_log_a_finished_match_counts_again_and_none_is_played_twice(
    tmp_path, copied
):
    async def scene():
        host = Host(air := Air(Random(1)), tmp_path, players=3)
        players = [Entering(air, tmp_path, number) for number in range(3)]
        for player in players:
            player.think = 4
        tasks = [asyncio.ensure_future(player.attend(host)) for player in players]
        tasks.append(asyncio.ensure_future(host.hold()))
        await until(lambda: any(player.deciding for player in players))
        copy = host.copy(copied)
        await until(lambda: len(host.tournament.rounds) == 2)
        await until(lambda: any(player.deciding for player in players))
        first = host.folder.record(0)
        host.go_back_to(copy)
        await asyncio.gather(*tasks)
        return host, players, first

    host, players, first = simulate(scene(), limit=5000)
    pairings = host.tournament.pairings
    assert ({one.result.basis for one in pairings}, host.folder.record(0)) == ({"play"}, first)
    assert sum(len(player.store.record_files()) for player in players) == 2 * len(pairings)


@pytest.mark.parametrize("joined", [False, True], ids=["while joining", "in the lobby"])
def test_a_player_who_wakes_waits_for_the_network_and_is_still_in_a_tournament(tmp_path, joined):
    async def scene():
        host = Host(air := Air(Random(1)), tmp_path)
        holding = asyncio.ensure_future(host.hold())
        player = Entering(air, tmp_path, 0, "sleeper")
        side, plan = player.participant(match_timeout=10), JoinPlan(((host.card.ip, 19310),), CODE)
        joining = player.launch(join_match(player.machine, player.card, side, plan))
        await asyncio.sleep(3 if joined else 0)
        await player.laptop.sleep(100, counted=False, offline=12)
        await asyncio.sleep(30)
        waiting = not joining.done() and len(host.organising.organiser.present) == 1
        for task in (holding, joining):
            task.cancel()
        await asyncio.wait([holding, joining, host.program])
        return waiting

    assert simulate(scene())


def test_an_idle_player_delays_one_round_by_placing_and_three_turns_and_no_later_round(tmp_path):
    async def scene():
        host = Host(air := Air(Random(1)), tmp_path, players=4)
        players = [Entering(air, tmp_path, number) for number in range(4)]
        for player in players:
            player.think = 0
        players[0].walk_off()
        await asyncio.gather(host.hold(), *(player.attend(host) for player in players))
        return host

    host = simulate(scene(), limit=5000)
    steps = [one.time for one in host.moments if isinstance(one.fact, Round | Concluded)]
    first, *later = (after - before - BREAK for before, after in pairwise(steps))
    assert PLACING + 3 * CLOCK <= first < PLACING + 3 * CLOCK + 2  # the others' moves take the rest
    assert max(later) < 2
    assert [one.result.basis for one in host.tournament.pairings].count("walkover") == 2


@pytest.mark.parametrize("pause", [0.3, 1.5, 3, 6])
def test_a_player_who_joins_again_gets_in_though_the_organiser_restarts_meanwhile(tmp_path, pause):
    async def meanwhile(host, players):
        players[0].joins_again, players[0].restart_time = True, lambda: 0
        players[0].kill()
        await asyncio.sleep(1 + pause)
        host.kill()
        await until(lambda: players[0].outcome)
        assert not players[0].outcome.failure

    host, _ = two_players(tmp_path, meanwhile)
    assert host.tournament.pairings[0].result.basis == "play"


def test_one_who_was_away_at_the_end_is_told_so_and_the_same_command_gives_the_result(
    tmp_path,
):
    async def meanwhile(_host, players):
        players[0].controls.send(Wish.LEAVE)

    async def come_back(host, away):
        told = []
        away.on_event, away.outcome = told.append, None
        attending = asyncio.ensure_future(away.attend(host))
        await until(lambda: OrganiserMissing("Olga") in told)
        await asyncio.gather(host.hold(), attending)

    host, (away, _) = two_players(tmp_path, meanwhile, afterwards=come_back)
    assert away.outcome.tournament.champion.name == "honest 1"
    assert not [path for one in (host, away) for path in one.store.live.iterdir()]


def test_a_fleet_from_the_command_line_that_has_already_played_is_not_used_again(
    tmp_path,
):
    async def meanwhile(_host, players):
        player, fleet = players[0], players[0].state.fleet
        typed = "Destroyer " + " to ".join(map(square_name, fleet.berths[0]))
        player.place = lambda rules: asyncio.sleep(0, "asked")
        assert await Preplaced(player.participant(), typed, player.store).place(RULES) == "asked"
        assert await Preplaced(player.participant(), typed, Store(tmp_path)).place(RULES) == fleet

    two_players(tmp_path, meanwhile)
