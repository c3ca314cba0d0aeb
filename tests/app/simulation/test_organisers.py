"""A dishonest organiser is reported by the wronged player's program, and by `standings`."""

import asyncio
import json
from random import Random

import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from p2pfleet.cli.main import cli
from p2pfleet.records.tournament import discrepancy_text
from p2pfleet_protocol.encoding import encode
from p2pfleet_protocol.tournament.evidence import LogWentBack
from p2pfleet_protocol.tournament.log import Basis, Concluded, sign_fact
from p2pfleet_protocol.tournament.messages import Logged
from p2pfleet_protocol.tournament.organiser import ExtendLog
from p2pfleet_protocol.tournament.relay import Relay
from p2pfleet_protocol.tournament.switchboard import SendTo
from tests.app.play.scene import until
from tests.app.simulation.network import Air, simulate
from tests.app.simulation.party import Entering, Host


def held(home, size, meanwhile=None, seed=1):
    """The players are "honest 0" and so on, and the last is the strongest."""

    async def scene():
        host = Host(air := Air(Random(seed)), home, players=size)
        players = [Entering(air, home, number) for number in range(size)]
        attending = asyncio.gather(*(player.attend(host) for player in players))
        holding = asyncio.ensure_future(host.hold())
        if meanwhile:
            await meanwhile(host, players)
        await attending
        holding.cancel()
        await asyncio.wait([holding, host.program])
        return host, players

    return simulate(scene(), limit=5000)


def standings(*folders):
    """The exit code, the text, and the JSON."""
    arguments = ["standings", *map(str, folders)]
    text = CliRunner().invoke(cli, arguments, standalone_mode=False)
    data = CliRunner().invoke(cli, [*arguments, "--json"], standalone_mode=False)
    return text.return_value, text.output, json.loads(data.output)


def test_nobody_accuses_an_honest_organiser(tmp_path):
    host, players = held(tmp_path, 2)
    code, text, found = standings(host.folder.path, *(player.store.home for player in players))
    assert (code, [copy["agrees"] for copy in found["copies"]]) == (0, [True, True])
    assert "The logs agree." in text
    assert [player.outcome.discrepancies for player in players] == [(), ()]


@pytest.mark.parametrize("basis", [Basis.PLAY, Basis.CONVICTION, Basis.TIME, Basis.AWAY])
def test_a_result_against_the_winner_of_a_fair_match(tmp_path, monkeypatch, basis):
    def lie(relay, true_result=Relay.result):
        result = true_result(relay)
        return replace(result, winner=result.winner.other, basis=basis)

    monkeypatch.setattr(Relay, "result", lie)
    host, (_, wronged) = held(tmp_path, 2)
    (told,) = map(discrepancy_text, wronged.events[-1].discrepancies)
    assert told.endswith("but the record proves that honest 1 beat honest 0.")
    code, text, found = standings(host.folder.path, wronged.store.home)
    assert (code, len(found["disputed"]), len(found["damaged"]), told in text) == (4, 1, 1, True)


def test_a_loss_on_time_beside_a_record_that_was_cut_before_the_win(tmp_path, monkeypatch):
    """The organiser's folder is sound by itself, so only the player's record shows the truth."""

    def lie(relay, true_result=Relay.result):
        result = true_result(relay)
        return replace(result, winner=result.winner.other, basis=Basis.TIME, record=None)

    monkeypatch.setattr(Relay, "result", lie)
    host, (_, wronged) = held(tmp_path, 2)
    host.folder.record_path(0).unlink()
    assert len(wronged.outcome.discrepancies) == 1
    assert standings(host.folder.path)[0] == 0
    assert standings(host.folder.path, wronged.store.home)[0] == 4


def test_an_older_log_in_which_a_match_is_played_again(tmp_path):
    async def meanwhile(host, _players):
        await until(lambda: host.tournament and host.tournament.rounds)
        copy = host.copy("*.log")
        await until(lambda: host.tournament.pairings[0].result)
        await asyncio.sleep(2)
        host.go_back_to(copy)
        host.folder.record_path(0).unlink()
        await until(lambda: not host.tournament.pairings[0].result)
        host.do(lambda organiser: organiser.replay(host.tournament.pairings[0]))

    host, _ = held(tmp_path, 3, meanwhile)
    wronged = host.players[host.tournament.pairings[1].winner.name]
    assert LogWentBack in map(type, wronged.events[-1].discrepancies)
    assert standings(host.folder.path)[0] == 0
    code, text, found = standings(host.folder.path, wronged.store.home)
    assert (code, "has signed two different entries to follow entry 6" in text) == (4, True)
    assert found["matches"][0]["proved_winner"] is not None


def test_an_older_log_that_was_put_back_by_mistake_is_mended_and_accuses_nobody(tmp_path):
    async def meanwhile(host, _players):
        await until(lambda: host.tournament and host.tournament.rounds)
        copy = host.copy("*.log")
        await until(lambda: len(host.tournament.rounds) == 3)
        host.go_back_to(copy, on_purpose=False)

    host, players = held(tmp_path, 3, meanwhile)
    assert standings(host.folder.path, *(player.store.home for player in players))[0] == 0
    assert not any(player.outcome.discrepancies for player in players)


def test_an_end_for_someone_who_does_not_lead(tmp_path):
    async def meanwhile(host, _players):
        await until(lambda: host.tournament and any(p.result for p in host.tournament.pairings))
        tournament = host.tournament
        end = Concluded(next(p.number for p in tournament.players if p.name == "honest 0"))
        entry = sign_fact(host.store.identity(), tournament.head, end)
        told = encode(Logged(len(tournament.entries), entry))
        host.do(lambda _: [ExtendLog(entry, end), *(SendTo(line, told) for line in (1, 2, 3))])

    host, players = held(tmp_path, 3, meanwhile)
    assert "names a champion who does not lead" in players[2].outcome.failure.sentence
    code, text, found = standings(host.folder.path, players[2].store.home)
    assert (code, found["champion"], "does not lead" in text) == (4, None, True)


def test_a_made_up_tournament_under_the_players_names(tmp_path, monkeypatch):
    _, (_, wronged) = held(tmp_path / "real", 2)
    made_up = held(tmp_path / "made up", 2, seed=2)[0].folder.path
    assert standings(made_up)[0] == 0
    code, text, _ = standings(made_up, wronged.store.home)
    assert (code, "That is not honest 1's own key" in text) == (4, True)
    monkeypatch.setenv("P2PFLEET_HOME", str(wronged.store.home))
    assert "That is not honest 1's own key" in standings(made_up)[1]
