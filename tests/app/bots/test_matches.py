"""`--bot`, in real matches."""

from tests.app.bots.support import Script, has_stopped, heartbeat
from tests.support.programs import (
    PATIENCE,
    Program,
    assert_fair_and_agreeing,
    command_with,
    run,
    wait_until,
)
from tests.support.records import json_of

SMALL = ["--grid", "4x4", "--ships", "3,2"]


def playing(script):
    return "--bot", script.command, "--move-time", PATIENCE


def test_two_bots_play_a_proved_match_over_the_network(tmp_path):
    red, blue = Script(tmp_path, name="red"), Script(tmp_path, name="blue")
    command = command_with("p2pfleet.bots.process.TIME_TO_END", PATIENCE)  # to log the `end`
    host = Program("host", *SMALL, "--port", 0, "--name", "Red", *playing(red), command=command)
    placed = "--fleet", "A1 down, A2 down"
    guest = Program(
        *host.join_arguments, *placed, *playing(blue), home=tmp_path / "other", command=command
    )
    found = assert_fair_and_agreeing(host, guest)
    for script, seat, other in ((red, "host", "guest"), (blue, "guest", "host")):
        place, *later = script.heard
        assert (place["seat"], place["rules"], place["game"]) == (seat, found["rules"], 1)
        assert [turn for message in later for turn in message["turns"]] == found["turns"]
        assert later[-1]["won"] is (found["winner"] == seat)
        assert later[-1]["fleet"] == found["players"][other]["fleet"]
    assert "fleet" not in red.heard[0]
    assert blue.heard[0]["fleet"] == found["players"]["guest"]["fleet"]
    assert blue.heard[0]["opponent"] == "Red"


def test_a_bot_takes_up_a_resumed_match_with_its_fleet_and_every_turn(tmp_path):
    run("play", *SMALL, "--first", "host", stdin="random\nD4\nD3\n")
    script = Script(tmp_path, "if kind == 'place': print('not a fleet', flush=True); continue")
    (found,) = json_of("verify", run("resume", *playing(script)).record)
    place, shoot, *_ = script.heard
    assert (found["verdict"], found["resigned"]) == ("fair", None)
    assert place["fleet"] == found["players"]["host"]["fleet"]
    assert shoot["turns"] == found["turns"][:4]
    assert shoot["open"][-1] == "D2"


def test_a_bot_that_crashes_resigns_and_is_told_why(tmp_path):
    played = run("play", *SMALL, *playing(Script(tmp_path, "sys.exit('\\x1b[2Jout of ideas')")))
    (found,) = json_of("verify", played.record)
    assert (found["verdict"], found["resigned"], found["winner"]) == ("fair", "host", "guest")
    assert "The bot forfeits this match: it ended, with exit code 1." in played.out
    assert "out of ideas" in played.out
    assert "\ufffd[2Jout of ideas" in played.err


def test_a_flood_of_standard_error_is_cut_off_and_the_match_goes_on(tmp_path):
    played = run("play", *SMALL, *playing(Script(tmp_path, "sys.stderr.write('#\\n' * 99_999)")))
    assert (played.code, played.err.count("#"), "forfeits" in played.out) == (0, 50_000, False)
    assert played.err.count("not shown past 100,000 bytes") == 1


def test_leaving_a_match_kills_a_bot_in_mid_thought(tmp_path):
    program = Program("play", *SMALL, *playing(Script(tmp_path, heartbeat(tmp_path))))
    wait_until((tmp_path / "beat").exists)
    program.interrupt()
    assert program.finish() == 3
    assert "forfeits" not in program.out
    assert has_stopped(tmp_path)


def test_a_bot_does_not_outlive_a_program_that_is_killed(tmp_path):
    program = Program("play", *SMALL, *playing(Script(tmp_path, heartbeat(tmp_path))))
    wait_until((tmp_path / "beat").exists)
    program.kill()
    assert any(has_stopped(tmp_path) for _ in range(30))
