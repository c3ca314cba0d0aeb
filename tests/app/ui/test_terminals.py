"""What only shows on a real terminal."""

import os
import re
import shlex
import signal
import time

import pytest

from tests.protocol.fairplay.make_vectors import VECTORS
from tests.support.programs import COMMAND, require_program, verified, wait_until
from tests.support.terminal import terminals

TINY = ["--grid", "4x4", "--ships", "2", "--first", "host"]


@pytest.fixture
def terminal():
    with terminals() as start:
        yield start


def test_host_plays_guest_on_the_full_screen(terminal, home):
    red = terminal("host", *TINY, "--name", "Red", "--port", 0, "--fleet", "D3 across")
    red.expect("--code")
    arguments = re.search(r"p2pfleet (join .*\d)", red.text)[1].split()
    blue = terminal(*arguments, "--name", "Blue", "--fleet", "A1 across", NO_COLOR=1)
    for player, shot in ((red, "a1"), (blue, "b2"), (red, "a2")):
        player.expect("Your turn")
        player.press(shot, "Enter")
        player.expect(f"You fired at {shot.upper()}")
    red.expect("You win in 2 shots")
    blue.expect("Red wins in 2 shots")
    blue.expect("v replay")
    blue.press("/", "well played", "Enter")
    red.expect('Blue said: "well played"')
    red.press("C-q")
    blue.expect("they left")
    blue.press("Escape")
    for player in (red, blue):
        player.expect("exit code 0")
        assert "Verdict: fair. Red won on turn 3." in player.text
    found = verified(*home.glob("records/*"))
    assert [(one["verdict"], one["agrees"]) for one in found] == [("fair", True)] * 2


def test_a_burst_of_keys_is_taken_in_order(terminal):
    red = terminal("play", "--shots", 3, "--first", "host", "--fleet", "random", size=(120, 40))
    red.expect("Your turn")
    red.press("a1 b2 c3", "Enter", "d4 e5 f6", "Enter")
    red.expect("You fired at A1, B2, C3")
    red.expect("You fired at D4, E5, F6")


def test_closing_the_terminal_says_goodbye_and_writes_the_record(terminal, tmp_path):
    copy = tmp_path / "copy.fleet"
    red = terminal("host", "--open", "--port", 0, "--name", "Red", "--record", copy)
    red.expect("p2pfleet join")
    blue = terminal("join", re.search(r"p2pfleet join (\S+)", red.text)[1], "--name", "Blue")
    red.expect("Place your fleet")
    red.close()
    blue.expect("they left")
    wait_until(copy.exists)


def test_two_quick_enters_fire_the_first_shot(terminal):
    red = terminal("play")
    red.expect("Place your fleet")
    red.press("Enter", "Enter")
    red.expect("You fired at E5")


def test_the_bare_command_opens_the_menu_and_ctrl_c_keeps_a_match(terminal):
    red = terminal()
    red.expect("Play the computer")
    red.press("Enter")
    red.expect("Who starts")
    red.press("Enter")
    red.expect("Place your fleet")
    red.press("C-c")
    red.expect("exit code 3")
    again = terminal("resume")
    again.expect("Place your fleet")


def test_plain_mode_on_a_terminal_draws_asks_before_resigning_and_offers_a_rematch(terminal):
    red = terminal("play", *TINY, "--plain", "--fleet", "random", size=(80, 100))
    red.expect("Your turn")
    assert "A  ·  ·  ·  ·" in red.text
    red.press("resign", "Enter", "no", "Enter", "resign", "Enter", "yes", "Enter")
    red.expect("Rematch?")
    red.press("say gg", "Enter", "y", "Enter")
    red.expect("Chat is for matches between two machines")
    red.expect("The series stands at 0–1")
    red.press("C-c")
    red.expect("exit code 3")


def test_p2pfleet_plain_gives_a_menu_and_a_replay_in_words(terminal):
    red = terminal(size=(200, 100), P2PFLEET_PLAIN=1)
    red.expect("What would you like to do?")
    red.press("1", "Enter", "Enter", "Enter")
    red.expect("Your turn")
    replay = terminal(
        "replay", VECTORS / "cheat-liar-wins.fleet", size=(200, 100), P2PFLEET_PLAIN=1
    )
    replay.expect("Enter: next")
    replay.press("lie", "Enter", "back", "Enter", "quit", "Enter")
    replay.expect("exit code 0")
    assert replay.text.index("but the true count is 1") < replay.text.index("Turn 2: Blue fired")
    assert "·" not in red.text + replay.text


def test_a_byte_that_is_not_utf_8_is_explained_and_the_match_goes_on(terminal):
    red = terminal("play", *TINY, "--fleet", "D3 across")
    red.expect("Your turn")
    red.press("-H", "e9", "41")
    red.expect("A key could not be read")
    red.press("b2", "Enter")
    red.expect("You fired at B2")


def test_ctrl_l_clears_what_others_wrote(terminal):
    """On the menu, which stands still: a match paints over such words by itself."""
    red = terminal()
    red.expect("esc quit")

    def scribbled():  # again if need be, since the menu may still be settling
        red.scribble("\x1b[10;1HBroadcast message")
        return "Broadcast message" in red.text

    wait_until(scribbled, lambda: red.text)
    red.press("C-l")
    wait_until(lambda: "Broadcast message" not in red.text, lambda: red.text)


def test_ctrl_z_gives_the_shell_back_and_fg_the_match_even_under_a_launcher(terminal):
    shell = terminal(command=[require_program("bash"), "--norc"], PS1="ready>")
    shell.expect("ready>")
    play = shlex.join([*COMMAND, "play", *TINY, "--fleet", "D3 across"])
    shell.press(shlex.join(["sh", "-c", f"{play}; echo left with $?"]), "Enter")
    shell.expect("Your turn")
    shell.press("C-z")
    shell.expect("Stopped")
    assert "Your turn" not in shell.text
    shell.press("fg", "Enter")
    shell.expect("Your turn")
    shell.press("b2", "Enter")
    shell.expect("You fired at B2")
    shell.press("C-q")
    shell.expect("left with 3")


def test_being_stopped_and_continued_at_any_moment_does_not_hang_the_screen(terminal, tmp_path):
    play = shlex.join([*COMMAND, "play", *TINY, "--fleet", "D3 across"])
    red = terminal(command=["sh", "-c", f"echo $$ >{tmp_path / 'pid'}; exec {play}"])
    red.expect("Your turn")
    for _ in range(2000):
        for number in signal.SIGSTOP, signal.SIGCONT:
            os.kill(int((tmp_path / "pid").read_text()), number)
        time.sleep(0.0005)

    def left():  # again if need be, since taking the terminal back drops what was typed
        red.press("C-q")
        return "exit code 3" in red.text

    wait_until(left, lambda: red.text)
