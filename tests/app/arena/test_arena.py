"""`p2pfleet arena`, as it is typed."""

import errno
import json
import sys

import pytest

from p2pfleet.arena.contest import Played, try_out
from p2pfleet.arena.entrants import parse_entrants
from p2pfleet.arena.results import ArenaTable
from p2pfleet.bots.process import Children
from p2pfleet.failure import Failure, Misuse
from p2pfleet_protocol.fairplay.record import audit
from tests.app.arena.support import QUICK, contest_of, games_of
from tests.app.bots.support import Script, from_the_manual, has_stopped, heartbeat
from tests.support.programs import Program, require_program, run, wait_until


def manual_bot(folder, language, program, file):
    (folder / file).write_text(from_the_manual(language), encoding="utf-8")
    return f'{language}="{program}" "{folder / file}"'


def in_this_process(players, games, records=None, seed=1):
    return games_of(contest_of(players, games, seed, records=records))


def test_a_seed_repeats_a_run_on_any_number_of_cores(tmp_path):
    players = "medium", manual_bot(tmp_path, "python", sys.executable, "bot.py")
    options = *QUICK, "--games", 101, "--seed", 5, "--json", "--jobs"
    one, two = (json.loads(run("arena", *players, *options, jobs).out) for jobs in (1, 2))
    assert one == two
    best, worst = one["players"]
    assert (best["name"], best["played"], worst["forfeits"]) == ("medium", 101, 0)
    assert best["rating"] > 1500 > worst["rating"]
    assert one["pairs"] == [{"players": ["medium", "python"], "score": [best["won"], best["lost"]]}]


def test_another_seed_gives_other_games():
    assert in_this_process(["easy", "easy"], 8) != in_this_process(["easy", "easy"], 8, seed=2)


def test_the_javascript_bot_of_the_manual_plays(tmp_path):
    bot = manual_bot(tmp_path, "javascript", require_program("node"), "bot.js")
    assert [game.fault for game in in_this_process([bot, "easy"], 3)] == [None] * 3


def test_each_series_has_fresh_processes_and_the_starters_alternate(tmp_path):
    red, blue = Script(tmp_path, name="red"), Script(tmp_path, name="blue")
    in_this_process([f"red={red.command}", f"blue={blue.command}"], 102)
    places = [at for at, message in enumerate(red.heard) if message["type"] == "place"]
    heard = red.heard
    assert [heard[at]["game"] for at in places] == list(range(1, 103))
    assert [heard[at]["pid"] == heard[0]["pid"] for at in places] == [True] * 100 + [False] * 2
    assert [len(heard[at + 1]["turns"]) for at in places] == [0, 1] * 51
    assert len({message["seed"] for message in heard + blue.heard if "seed" in message}) == 204


def test_hard_learns_within_a_series_and_forgets_after_it(tmp_path):
    same = Script(tmp_path, "if kind == 'place': print('D1 across, A4 down', flush=True); continue")
    games = in_this_process(["hard", f"same={same.command}"], 101)
    assert {(game.winner, game.shots) for game in games[4:100]} == {("hard", 5)}
    assert games[100].shots > 5


def test_forfeits_are_told_and_counted_and_stop_nothing(tmp_path):
    bad = Script(tmp_path, "if game == 2: sys.exit('no more')")
    ran = run("arena", f"bad={bad.command}", "easy", "EASY", *QUICK, "--games", 3, "--jobs", 1)
    assert ran.code == 0
    assert "bad forfeits game 2 to easy 2: it ended, with exit code 1." in ran.err
    assert "\x1b" not in ran.err
    row = next(line for line in ran.out.splitlines() if line.startswith("bad")).split()
    assert (row[1], row[4]) == ("6", "2")
    assert "Won by forfeit" in ran.out


def test_a_bot_that_finishes_no_trial_game_is_set_aside_with_the_reason(tmp_path):
    (tmp_path / "syntax.py").write_text("def (", encoding="utf-8")
    commands = {
        "SyntaxError": f'"{sys.executable}" -S "{tmp_path / "syntax.py"}"',
        "missing.py": f'"{sys.executable}" -S "{tmp_path / "missing.py"}"',
    }
    for reason, command in commands.items():
        contest = contest_of([f"bot={command}", "easy"])
        assert reason in try_out(contest, contest.entrants[0], Children()).fault.reason


def test_one_finished_trial_game_is_enough(tmp_path):
    contest = contest_of([Script(tmp_path, "if game != 3: break").path, "easy"])
    assert try_out(contest, contest.entrants[0], Children()) is None


def test_a_bot_that_is_set_aside_gives_nobody_a_win(tmp_path):
    flaky, notes = Script(tmp_path, "if game == 2: break").command, tmp_path / "notes.txt"
    notes.touch()
    ran = run("arena", f"flaky={flaky}", notes, "easy", *QUICK, "--games", 3, "--json", "--jobs", 1)
    found = json.loads(ran.out)
    assert [bot["name"] for bot in found["set_aside"]] == ["notes.txt"]
    lines = {one["name"]: (one["played"], one["won_by_forfeit"]) for one in found["players"]}
    assert (lines, found["complete"]) == ({"easy": (3, 1), "flaky": (3, 0)}, True)


def test_a_run_in_which_nobody_can_play_says_why(tmp_path):
    for name in ("ann", "bo"):
        (tmp_path / "class" / name).mkdir(parents=True)
    assert run("arena", tmp_path / "class", "--jobs", 1).out.count("folder is empty") == 2


def test_a_stopped_run_is_in_order_of_share_won():
    scores = {("many", "top"): 40, ("top", "many"): 60, ("few", "top"): 5, ("top", "few"): 2}
    games = [Played(1, *pair, 9, None) for pair, wins in scores.items() for _ in range(wins)]
    table = ArenaTable(contest_of(["idle=easy", "many=easy", "top=easy", "few=easy"]), games)
    assert [row[0] for row in table.rows()[1:]] == ["few", "top", "many", "idle"]
    assert table.cross_table()[1] == ("A", "few", "\\", "5-2", ".", ".")


def test_few_games_show_no_interval_for_shots_or_rating():
    games = [Played(1, "easy", "hard", shots, None) for shots in (61, 80)]
    best = ArenaTable(contest_of(["easy", "hard"]), games).rows()[1]
    assert ("70.5" in best, "±" in "".join(best)) == (True, False)


def test_a_cross_table_wider_than_the_screen_is_left_out():
    out = run("arena", *["easy"] * 12, *QUICK, "--games", 1, "--jobs", 1, env={"COLUMNS": "60"}).out
    assert ("too wide" in out, "\\" in out) == (True, False)


@pytest.mark.parametrize("count", [5, 26])
def test_wherever_a_run_stops_all_have_met_nearly_as_many(count):
    contest = contest_of(["easy"] * count)
    met = dict.fromkeys((entrant.name for entrant in contest.entrants), 0)
    for series in contest.series():
        for entrant in series.entrants.values():
            met[entrant.name] += 1
        assert max(met.values()) - min(met.values()) <= 3
    assert set(met.values()) == {count - 1}


def test_an_error_in_mid_run_comes_after_the_table_so_far(tmp_path):
    kept = str(tmp_path / "kept")
    move = f"os.rename({kept!r}, {kept!r} + '2'); open({kept!r}, 'w')"
    mover = Script(tmp_path, f"if game == 2 and kind == 'place': {move}")
    ran = run(
        "arena", f"a={mover.command}", "easy", *QUICK, "--records", kept, "--json", "--jobs", 1
    )
    found = json.loads(ran.out)
    assert (ran.code, found["games"], found["complete"]) == (1, 1, False)
    assert "kept" in ran.err
    assert int(found["seed"]) > 2**64  # by default, too large to search for


def test_a_full_disk_leaves_no_part_of_a_record(tmp_path, monkeypatch):
    def full(*_paths):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.replace", full)
    with pytest.raises(Failure, match="No space left"):
        in_this_process(["easy", "easy"], 1, records=tmp_path)
    assert not list(tmp_path.iterdir())


def test_records_verify_and_hold_the_games_that_were_played(tmp_path):
    later = "game == 3 and len(message.get('open', '')) == 15"
    bad = Script(tmp_path, f"if game == 2 or {later}: break")
    (tmp_path / "kept").mkdir()
    games = in_this_process([f"a/b={bad.command}", "medium"], 4, records=tmp_path / "kept")
    audits = [audit(path.read_bytes()) for path in sorted((tmp_path / "kept").iterdir())]
    assert [found.verdict for found in audits] == ["fair"] * 4
    assert [found.resigned for found in audits] == [None, "host", "host", None]
    assert [found.name(found.winner) for found in audits] == [game.winner for game in games]
    assert len(audits[0].battle.knowledge[audits[0].winner].shot) == games[0].shots
    assert len({player.key for found in audits for player in found.players.values()}) == 2


@pytest.mark.parametrize("end", [Program.interrupt, Program.kill])
def test_no_bot_outlives_the_run_and_ctrl_c_prints_the_table_so_far(tmp_path, end):
    hangs = Script(tmp_path, f"if game == 3: {heartbeat(tmp_path)}")
    program = Program("arena", f"a={hangs.command}", "easy", *QUICK, "--jobs", 1)
    wait_until((tmp_path / "beat").exists)
    end(program)
    if end is Program.interrupt:
        assert program.finish() == 3
        assert program.out.startswith("Stopped after 2 of 100 games")
        assert has_stopped(tmp_path)
    else:
        wait_until(lambda: has_stopped(tmp_path))


@pytest.mark.parametrize(
    ("players", "complaint"),
    [
        (["hard"], "at least two"),
        (["hard", "python bot.py"], "is not a player"),
        (["hard", "pyproject.toml"], "pyproject.toml is no bot"),
        (["hard", "=python"], "does not begin with a name"),
        (["hard", "mine="], "command is empty"),
        (["hard", f'Hard="{sys.executable}"'], "Two players are called Hard"),
    ],
)
def test_players_that_cannot_be_entered_are_refused_with_the_reason(players, complaint):
    with pytest.raises(Misuse, match=complaint):
        parse_entrants(players)
