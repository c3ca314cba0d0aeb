"""One bot, against a real process."""

import os
import sys
import threading
import time
from contextlib import closing
from dataclasses import replace
from itertools import count

import pytest

from p2pfleet.arena.built_in import BuiltIn
from p2pfleet.arena.game import play_game
from p2pfleet.bots import bot as protocol
from p2pfleet.bots import process
from p2pfleet.bots.bot import Bot, Seating
from p2pfleet.bots.commands import parse_command
from p2pfleet.bots.error_pipe import ErrorPipe
from p2pfleet.bots.process import Children, Waiting
from p2pfleet.computer.levels import Level
from p2pfleet.failure import Misuse
from p2pfleet.system.awake import AwakeClock
from p2pfleet.system.process_group import Command
from p2pfleet_protocol.game.battle import Battle, Seat
from p2pfleet_protocol.game.presets import CLASSIC
from p2pfleet_protocol.game.rules import Answers
from p2pfleet_protocol.game.squares import square_name
from tests.app.bots.support import Script, has_stopped, heartbeat
from tests.support.duel import GUEST, HOST, SMALL
from tests.support.programs import PATIENCE, WINDOWS, posix_only, wait_until

PATIENT = Waiting(to_read=PATIENCE)  # an idle bot has time to show that it is idle
FOR_A_BUSY_BOT = Waiting(to_read=0.1)

either_way_of_waiting = pytest.mark.parametrize("by_threads", [True] if WINDOWS else [False, True])


def bot_of(script, waiting=PATIENT, move_time=PATIENCE, echo=None):
    return closing(Bot(parse_command(script.command), Children(echo, waiting), move_time))


def against_easy(script, games=1, rules=SMALL, **options):
    with bot_of(script, **options) as bot:
        return [game_of(bot, number, rules) for number in range(1, games + 1)]


def game_of(bot, number=1, rules=SMALL):
    seatings = {seat: Seating(rules, seat, "Zoë", number, 7) for seat in Seat}
    return play_game({HOST: bot, GUEST: BuiltIn(Level.EASY)}, seatings, HOST)


@pytest.mark.parametrize("rules", [SMALL, replace(SMALL, shots=3, answers=Answers.COUNT)])
def test_a_bot_hears_each_turn_once_and_the_other_fleet_only_at_the_end(tmp_path, rules):
    script = Script(tmp_path, "assert line.isascii()")
    (game,) = against_easy(script, rules=rules)
    place, *shoots, end = script.heard
    assert place.keys() == {"type", "rules", "seat", "opponent", "game", "seed", "pid"}
    assert [place[key] for key in ("seat", "opponent", "game", "seed")] == ["host", "Zoë", 1, 7]
    assert place["rules"]["ships"][1] == {"name": "Destroyer", "length": 2}
    for number, shoot in enumerate(shoots):
        assert shoot.keys() == {"type", "shots", "open", "turns", "pid"}
        assert shoot["open"] == list(map(square_name, rules.squares()))[number * rules.shots :]
    told = [(turn["by"], turn["hits"]) for message in [*shoots, end] for turn in message["turns"]]
    assert told == [(turn.by, turn.answer.hits) for turn in game.battle.turns]
    assert end["won"] is (game.winner is HOST)
    assert end["fleet"][1]["squares"] == list(map(square_name, game.fleets[GUEST].berths[1]))


@either_way_of_waiting
def test_answers_are_read_as_a_person_would_type_them(tmp_path, by_threads):
    mischief = (
        'said = " a1 v; 2a down" if kind == "place" else "".join(message.get("open", [])[:1])\n'
        'if said: os.write(1, b"\\xef\\xbb\\xbf" + said.lower().encode() + b" \\r\\n"); continue'
    )
    (game,) = against_easy(Script(tmp_path, mischief), waiting=Waiting(by_threads))
    assert game.fault is None
    assert list(map(square_name, game.fleets[HOST].berths[1])) == ["A2", "B2"]


@pytest.mark.parametrize(
    ("mischief", "told"),
    [
        ("1 / 0", ["ended, with exit code 1", "It said: nothing", "ZeroDivisionError"]),
        ("print('A2', 'DEBUG', sep='\\n', flush=True); continue", ["extra line", "said: DEBUG"]),
        ("print('DEBUG', flush=True)", ["wrote an extra line", "It said: DEBUG"]),
        ("print('A1', flush=True); continue", ["A1 was shot before", "It said: A1"]),
        ("print('A3 A4', flush=True); continue", ["takes one square, not 2"]),
        ("os.write(1, b'\\xff\\x1b[2J\\n'); continue", ["It said: \ufffd\ufffd[2J"]),
        ("print(flush=True); continue", ["It said: an empty line"]),
        ("[os.write(1, b'A' * 999) for _ in range(999)]", ["more than 4,096 bytes", "AAA … AAA"]),
        ("os.write(2, b'x' * 999_999 + b'\\nlast'); sys.exit(3)", ["exit code 3", "    last"]),
    ],
    ids=[
        "crash",
        "line after",
        "line before",
        "repeat",
        "too many",
        "binary",
        "empty",
        "endless",
        "noisy",
    ],
)
def test_a_bad_bot_loses_that_game_and_a_fresh_one_plays_the_next(tmp_path, mischief, told):
    script = Script(tmp_path, f"if game == 2 and len(message.get('open', '')) == 15: {mischief}")
    first, second, third = against_easy(script, games=3)
    assert (first.fault, third.fault, second.winner, second.shots) == (None, None, GUEST, None)
    message = "\n".join(second.fault.lines("It lost"))
    assert all(part in message for part in [*told, 'It was sent: {"type":"shoot"'])
    assert len(message) < 1500
    pids = [heard["pid"] for heard in script.heard if heard["type"] == "place"]
    assert pids[0] == pids[1] != pids[2]


@pytest.mark.parametrize("mischief", ["sys.exit(1)", "print('good game', flush=True)"])
def test_a_fault_that_end_may_have_caused_says_so(tmp_path, mischief):
    _, second = against_easy(Script(tmp_path, f"if kind == 'end': {mischief}"), games=2)
    assert "the last game's `end`" in second.fault.what


@pytest.fixture
def notes_are_read_late(monkeypatch):
    fdopen = os.fdopen

    def slow_to_read(descriptor, mode, *rest):
        time.sleep(0.5 if mode == "rb" else 0)
        return fdopen(descriptor, mode, *rest)

    monkeypatch.setattr(os, "fdopen", slow_to_read)


@pytest.mark.usefixtures("notes_are_read_late")
def test_each_game_has_its_own_notes_however_late_they_are_read(tmp_path):
    script = Script(tmp_path, "if kind != 'end': print('note', game, kind, file=sys.stderr)")
    with bot_of(script) as bot:
        game_of(bot, 1)
        game_of(bot, 2)
        notes = bot.errors.splitlines()
    asked = [heard["type"] for heard in script.heard if heard["type"] != "end"]
    assert notes == [f"note 2 {kind}" for kind in asked[asked.index("place", 1) :]]


@posix_only
@pytest.mark.usefixtures("notes_are_read_late")
def test_notes_that_fill_a_non_blocking_pipe_are_waited_for():
    with closing(ErrorPipe(None)) as pipe:
        os.set_blocking(pipe.write_end.fileno(), False)  # as Node.js does
        taken = pipe.write_end.write(b"#" * 999_999)
        assert pipe.written() == taken


def test_a_bot_still_forfeits_while_the_echo_of_its_notes_is_stuck(tmp_path):
    script = Script(tmp_path, "while kind == 'shoot': os.write(2, b'#' * 9999)")
    freed = threading.Event()
    try:
        with bot_of(script, FOR_A_BUSY_BOT, echo=lambda _: freed.wait()) as bot:
            bot.place(Seating(SMALL, HOST, "Zoë", 1, 7))
            bot.move_time = 0.3
            with pytest.raises(protocol.Fault) as raised:
                bot.shoot([], Battle(SMALL, HOST).knowledge[HOST], 1)
    finally:
        freed.set()
    assert "no answer within 0.3 s" in raised.value.what


def test_a_crash_in_place_is_not_blamed_on_end(tmp_path):
    _, second = against_easy(Script(tmp_path, "if game == 2: 1 / 0"), games=2)
    assert second.fault.what == "ended, with exit code 1."


def test_a_bot_that_ends_and_leaves_its_output_open_is_said_to_have_ended(tmp_path):
    # The child's input closes when the bot ends.
    child = "import sys, time; sys.stdin.read(); open(sys.argv[1], 'w'); time.sleep(60)"
    words = [sys.executable, "-S", "-c", child, str(tmp_path / "ended")]
    start = f"import subprocess as s; child = s.Popen({words!r}, stdin=s.PIPE, stdout=1)"
    with bot_of(Script(tmp_path, f"{start}; print('random', flush=True); os._exit(7)")) as bot:
        assert "exit code 7" in game_of(_Hurried(bot, (tmp_path / "ended").exists)).fault.what


def test_an_illegal_fleet_forfeits_with_the_rule_that_it_breaks(tmp_path):
    (game,) = against_easy(Script(tmp_path, "print('A1 down, B1 across', flush=True)"))
    assert "overlaps" in game.fault.what


@either_way_of_waiting
@pytest.mark.parametrize(
    ("answer", "cause", "said"),
    [
        ("sys.stdout = open(1, 'w', closefd=False); print('A1')", "flush each answer", "A1"),
        ("os.write(1, b'A1')", "no newline", "A1"),
        ("pass", "without writing one", None),
        ("os.read(0, 1); print('A1', flush=True)", "too slow, and answered later", "A1"),
    ],
    ids=["no flush", "no newline", "no answer", "late"],
)
def test_an_answer_that_does_not_come_in_time_has_its_true_cause(
    tmp_path, monkeypatch, by_threads, answer, cause, said
):
    monkeypatch.setattr(process, "TIME_TO_END", PATIENCE)
    script = Script(tmp_path, f"if kind == 'shoot': {answer}; sys.stdin.read(); break")
    with bot_of(script, Waiting(by_threads, to_read=PATIENCE, moment=0.3)) as bot:
        fault = game_of(_Hurried(bot, lambda: True)).fault
    assert "no answer within 0.3 s" in fault.what
    assert (cause in fault.what, fault.said) == (True, said), fault.what


def test_a_slow_start_is_called_that(tmp_path, monkeypatch):
    monkeypatch.setattr(protocol, "TIME_TO_START", 0)
    (game,) = against_easy(Script(tmp_path, "os.read(0, 1)"), move_time=0.01)
    assert "too slow to start" in game.fault.what


class _Hurried:
    """Gives a bot all the time that it needs to get `ready`, and then very little."""

    def __init__(self, bot, ready):
        self.place, self.end = bot.place, bot.end
        self._bot, self._ready = bot, ready

    def shoot(self, *arguments):
        wait_until(self._ready)
        self._bot.move_time = 0.3
        return self._bot.shoot(*arguments)


@either_way_of_waiting
def test_a_hung_bot_is_killed_with_all_that_it_started(tmp_path, by_threads):
    script = Script(tmp_path, f"print('random', flush=True); {heartbeat(tmp_path)}")
    with bot_of(script, FOR_A_BUSY_BOT._replace(by_threads=by_threads)) as bot:
        what = game_of(_Hurried(bot, (tmp_path / "beat").exists)).fault.what
        assert ("endless loop" in what, "flush" in what) == (True, False)
        assert has_stopped(tmp_path)


def test_a_bot_that_ignores_the_end_of_its_input_is_killed(tmp_path, monkeypatch):
    monkeypatch.setattr(process, "TIME_TO_END", 0.1)
    with bot_of(Script(tmp_path, f"if kind == 'end': {heartbeat(tmp_path)}")) as bot:
        assert game_of(bot).fault is None
        wait_until((tmp_path / "beat").exists)
    assert has_stopped(tmp_path)


@either_way_of_waiting
def test_a_bot_that_answers_without_reading_cannot_block_the_umpire(tmp_path, by_threads):
    rules = replace(CLASSIC, rows=26, columns=26)
    squares = "\n".join(map(square_name, rules.squares()))
    script = Script(
        tmp_path, f"print('random', {squares!r}, sep='\\n', flush=True); time.sleep(60)"
    )
    with bot_of(script, FOR_A_BUSY_BOT._replace(by_threads=by_threads)) as bot:
        assert "no answer" in game_of(_Hurried(bot, lambda: True), rules=rules).fault.what


def test_a_bot_is_given_up_after_ten_forfeits_in_a_row(tmp_path):
    games = against_easy(Script(tmp_path, "if game != 3: print('?', flush=True); continue"), 14)
    causes = [game.fault and game.fault.cause for game in games]
    assert causes == ["bad_answer"] * 2 + [None] + ["bad_answer"] * 10 + ["not_played"]


def test_a_bot_that_never_speaks_is_not_waited_for_in_every_game(tmp_path, monkeypatch):
    monkeypatch.setattr(protocol, "TIME_TO_START", 0)
    games = against_easy(Script(tmp_path, "continue"), games=5, move_time=0.05)
    assert ["not started again" in game.fault.what for game in games] == [False] * 3 + [True] * 2


@pytest.mark.parametrize(
    ("command", "complaint"),
    [(" ", "empty"), ("no-such-program-here x", "or program called no-such-program-here")],
)
def test_a_command_that_cannot_start_is_refused(command, complaint):
    with pytest.raises(Misuse, match=complaint):
        parse_command(command)


@posix_only
def test_a_command_is_split_as_a_shell_would(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", "/there")
    words = parse_command(f"'{sys.executable}' 'a b' c\\ d ~/bot.py").words
    assert words == [sys.executable, "a b", "c d", "/there/bot.py"]
    with pytest.raises(Misuse, match="no closing quotation"):
        parse_command("python 'bot.py")


@pytest.mark.parametrize("form", ["{}", '"{}" --depth 3'])
def test_a_file_runs_in_its_own_folder_with_its_own_modules_and_no_python_on_the_path(
    tmp_path, monkeypatch, form
):
    monkeypatch.setenv("PATH", "")
    (tmp_path / "statistics.py").write_text("heat = 1", encoding="utf-8")
    script = Script(
        tmp_path, "from statistics import heat; open('arguments', 'w').write(str(sys.argv[1:]))"
    )
    script.command = form.format(script.path)
    assert against_easy(script)[0].fault is None
    assert (tmp_path / "arguments").read_text() == str(form.split()[1:])


@pytest.mark.parametrize(
    ("name", "complaint"),
    [
        ("bot.js", "needs node"),
        ("bot.c", "cannot be run"),
        pytest.param("bot.sh", "not marked as executable", marks=posix_only),
    ],
)
def test_a_file_that_cannot_run_here_is_refused(tmp_path, monkeypatch, name, complaint):
    monkeypatch.setenv("PATH", "")
    (tmp_path / name).write_text("#!/bin/sh" if name == "bot.sh" else "", encoding="utf-8")
    with pytest.raises(Misuse, match=complaint):
        parse_command(str(tmp_path / name))


@either_way_of_waiting
def test_a_sleep_of_the_machine_is_not_taken_from_a_bots_time(monkeypatch, by_threads):
    readings = count()

    def steady():
        return time.monotonic() + (3600 if next(readings) > 2 else 0)

    monkeypatch.setattr("p2pfleet.bots.process.AwakeClock", lambda: AwakeClock(steady))
    bot = Children(waiting=Waiting(by_threads)).start(
        Command([sys.executable, "-S", "-c", "input(); print('here')"])
    )
    try:
        assert bot.ask(b"there?\n", 60).strip() == b"here"
    finally:
        bot.kill()
    assert next(readings) > 3
