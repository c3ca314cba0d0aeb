"""Whole matches between real processes on loopback."""

import json
import re
import socket
from pathlib import Path
from random import Random

import pytest

from p2pfleet.store.secrets_file import read_secrets
from p2pfleet_protocol.game.presets import PRESETS
from tests.support.programs import (
    LISTENING_LONGER,
    Program,
    assert_fair_and_agreeing,
    every_square,
    require,
    run,
    wait_until,
)
from tests.support.sweeps import sampled

SMALL = ["--grid", "4x4", "--ships", "3,2"]
SMALL_SHOTS = "\n".join(every_square(4, 4)) + "\n"


def host(*arguments, **options):
    return Program("host", "--port", 0, *arguments, **options)


def script(rules):
    """A fleet, then the grid in reading order. Salvos of the wrong size are refused at no cost."""
    squares = every_square()
    sizes = range(5, 0, -1) if rules.shots == "per-ship" else [rules.shots]
    step = 1 if rules.shots == "per-ship" else rules.shots
    lines = [" ".join(squares[at : at + size]) for at in range(0, 100, step) for size in sizes]
    return "random\r\n" + "\r\n".join(lines) + "\r\n"


@pytest.mark.parametrize("preset", sampled(PRESETS, "classic", "salvo-advanced"))
def test_an_automatic_and_a_piped_player_finish_a_fair_match(preset, tmp_path):
    red = host("--rules", preset, "--auto", "medium", "--name", "Red", home=tmp_path / "red")
    blue = Program(*red.join_arguments, "--name", "Blue", stdin=script(PRESETS[preset]))
    found = assert_fair_and_agreeing(red, blue)
    assert [player["name"] for player in found["players"].values()] == ["Red", "Blue"]
    assert blue.out.index("Rules: " + preset) < blue.out.index("Place your fleet")


def test_two_players_may_share_a_home():
    red = host(*SMALL, stdin="\n" + SMALL_SHOTS)
    blue = Program(*red.join_arguments, "--auto", "easy")
    found = assert_fair_and_agreeing(red, blue)
    assert found["players"]["host"]["key"] == found["players"]["guest"]["key"]
    assert red.record != blue.record


def test_a_match_over_ipv6():
    require(socket.has_dualstack_ipv6(), "this machine has no IPv6")
    red = host(*SMALL, "--bind", "::1", "--open", stdin="\n" + SMALL_SHOTS)
    assert red.join_arguments[1].startswith("[::1]:")
    blue = Program(*red.join_arguments, "--bind", "::1", stdin="\n" + SMALL_SHOTS)
    assert_fair_and_agreeing(red, blue)


def test_a_wrong_code_is_told_and_the_right_one_still_works():
    red = host(*SMALL, "--code", "123 456", stdin="\n" + SMALL_SHOTS)
    address = red.join_arguments[1]
    wrong = run("join", address, "--code", "123457")
    assert (wrong.code, wrong.err.splitlines()[0]) == (1, "That code is wrong.")
    red.expect("1 try with a wrong code")
    blue = Program("join", address, stdin="12\n12-34-56\n\n" + SMALL_SHOTS)
    assert_fair_and_agreeing(red, blue)
    assert "That game needs a code." in blue.out


def test_a_full_game_says_so_and_a_flood_of_junk_does_not_disturb_it():
    red = host(*SMALL, stdin=None)
    blue = Program(*red.join_arguments, stdin="\n" + SMALL_SHOTS)
    red.expect("Place your fleet")
    late = run(*red.join_arguments)
    assert (late.code, "is full" in late.err) == (1, True)
    rng, port = Random(0), int(red.join_arguments[1].split(":")[1])
    for _ in range(50):
        with socket.socket(type=socket.SOCK_DGRAM) as stranger:
            for size in (0, 1, 60, 1100, 1101, 60_000):
                stranger.sendto(rng.randbytes(size), ("127.0.0.1", port))
    red.type("\n" + SMALL_SHOTS)
    assert_fair_and_agreeing(red, blue)


def test_chat_and_resignation_cross_the_link(tmp_path):
    red = host(*SMALL, "--first", "guest", "--name", "Red", stdin="\nresign\n")
    copy = tmp_path / "copy.fleet"
    lines = "\nsay Good  luck, [b]Red[/b]\nA1\n"
    blue = Program(*red.join_arguments, "--name", "Blue", "--record", copy, stdin=lines)
    found = assert_fair_and_agreeing(red, blue)
    assert (found["winner"], found["resigned"], found["tossed"]) == ("guest", "host", False)
    assert 'Blue said: "Good luck, [b]Red[/b]"' in red.out
    assert copy.read_bytes() == Path(blue.record).read_bytes()


@pytest.mark.parametrize(
    ("stopped", "stop"),
    [
        ("host", Program.kill),
        ("guest", Program.interrupt),
        ("both", Program.kill),
        ("both", Program.interrupt),
    ],
)
def test_a_stopped_player_resumes_the_same_match(stopped, stop, home, command):
    red = host(*SMALL, "--first", "host", stdin=None)
    players = {"host": red, "guest": Program(*red.join_arguments, stdin=None)}
    for player in players.values():
        player.type("\nA1\n")
    red.expect("(?s)Shot 1:.*Shot 1:")
    match = next(home.glob("unfinished/*.secret")).name[:16]
    secrets = [read_secrets(path.read_bytes()).secrets for path in home.glob("unfinished/*.secret")]
    earlier = list(players.values())
    for seat in players:
        if stopped in (seat, "both"):
            stop(players[seat])
            assert (players[seat].finish() == 3) == (stop is Program.interrupt)
    for seat in players:
        if stopped in (seat, "both"):
            which = [f"{match[:6]}-{seat}"] if stopped == "both" else []
            players[seat] = Program("resume", *which, stdin=SMALL_SHOTS)
        else:
            players[seat].type(SMALL_SHOTS)
    assert assert_fair_and_agreeing(*players.values())["match"].startswith(match)
    assert command("resume").err.startswith("There is no unfinished match.")
    told = "".join(program.out + program.err for program in [*earlier, *players.values()])
    assert len(secrets) == 2
    for secret in secrets:
        assert secret.seed.hex()[:16] not in told
        assert secret.pairing not in Path(players["host"].record).read_bytes()


def test_silence_past_the_timeout_leaves_an_incomplete_record():
    red = host(*SMALL, stdin=None)
    blue = Program(*red.join_arguments, "--timeout", 4, stdin=None)  # it limits joining too
    blue.expect("A match against")
    red.kill()
    assert blue.finish() == 3
    assert "Gave up waiting" in blue.out


@pytest.mark.discovery
def test_games_are_listed_until_they_start_and_joined_without_an_address():
    def listed():
        lines = run("games", "--json").out.splitlines()
        return {game["name"]: game for game in map(json.loads, lines) if game["name"] in names}

    names = [f"Red {Random().getrandbits(32)}", f"Zoë {Random().getrandbits(32)}"]
    red = host(*SMALL, "--name", names[0], "--open", stdin=None)
    other = host("--rules", "salvo", "--name", names[1], stdin=None)
    assert red.join_arguments != other.join_arguments
    games = wait_until(lambda: len(found := listed()) == 2 and found)
    assert [(games[name]["rules"], games[name]["needs_code"]) for name in names] == [
        ("custom 4x4", False),
        ("salvo", True),
    ]
    blue = Program("join", stdin=None, command=LISTENING_LONGER)
    blue.expect("Which game")
    blue.type(re.search(rf"(\d+)\. {names[0]}", blue.out)[1] + "\n")
    red.expect("Place your fleet")
    wait_until(lambda: list(listed()) == [names[1]])
    for player in (red, blue):
        player.type("\n" + SMALL_SHOTS)
    assert_fair_and_agreeing(red, blue)
