"""How long each page keeps a player waiting, in each front end of the real program.

A wait lasts from a key or a click until the page shows what was asked for. Its processor time is
the program's own, with any processes that it started, and leaves out the browser's.
"""

import re
import shutil
import time
from contextlib import ExitStack, chdir
from functools import partial
from typing import NamedTuple

from p2pfleet.records.history import read_history
from p2pfleet.store.folder import Store
from p2pfleet.store.settings import Settings, save_settings
from tests.app.ui.browser.driving import Player, chromium, serve
from tests.benchmarks.processes import OnTerminal, cpu_seconds_in_all
from tests.benchmarks.waits import RULES, STORED, Table, Wait, fill, played
from tests.support.isolation import enter_own_network
from tests.support.records import keep

ENTER, ESCAPE, RESIGN = "\r", "\x1b", "\x12"
# How a page says that it is at work.
BUSY = "Reading the|Checking |Reviewing |Working out|Writing the|Locking the|you aim at"
SALVO = "B2", "C3", "D4", "A5", "E1"


class Step(NamedTuple):
    """What is done in each front end, and what shows that it is over. None skips a front end."""

    row: str  # empty for a step that only leads to the next
    plain: tuple[str, str] | None  # a line, and a pattern
    screen: tuple[str, str] | None  # keys, and a pattern
    browser: tuple[str, str] | None  # the buttons with `>` between them, and a pattern


def same(row, line, keys, buttons, shown):
    return Step(row, (line, shown), (keys, shown), (buttons, shown))


MENU = "Run a tournament"
BACK = same("", "back", ESCAPE, ESCAPE, MENU)
LEAVE = same("", "leave", ESCAPE, ESCAPE, MENU)
MENU_STEPS = (
    same("the computer's form", "computer", "1", "Play the computer", "Who starts"),
    BACK,
    same("the friend's form", "friend", "4", "Two at one keyboard", "Hints for"),
    BACK,
    same("join", "join", "3", "Join a game", "Looking for|[Aa]ddress"),
    BACK,
    same("watch", "watch", "5", "Watch", "[Ww]atching|allow"),
    LEAVE,
    same("resume", "resume", "6", "Resume", "[Nn]o (unfinished )?match|[Nn]othing"),
    BACK._replace(plain=None),
    same("settings", "settings", "8", "Settings", "Rename"),
    BACK,
    same("help", "help", "9", "How to play", "Hide your ships"),
    BACK._replace(plain=None),
    same("switch player", "player", "p", "More>Switch player", "[Ss]omeone new|[Nn]ew player"),
    BACK,
    same("try to cheat", "cheat", "t", "Try to cheat", "Lie about a hit"),
    BACK,
    same("history", "history", "7", "History", "Blue"),
    BACK,
)
# Each of these ends at a page that waits for someone to join.
WAITING_STEPS = (
    (
        same("the host's form", "host", "2", "Host a game", "Who may join"),
        same("lobby", "", ENTER, "Start", "p2pfleet join"),
    ),
    (
        same("the tournament's form", "tournament", "0", MENU, "Rounds"),
        same("the organiser's page", "", ENTER, "Open", "p2pfleet join"),
    ),
)
LESSON = "cost you|slowed you|to mend"


def match_steps(rules):
    salvo = " ".join(SALVO if rules.shots != 1 else SALVO[:1])
    return (
        same("ready, to the first turn", "", ENTER, "Ready", "Your turn"),
        same("a hint", "hint", "*", "Hint", "%"),
        Step(
            "a turn of each",
            (salvo, "Computer.* fired at"),
            (salvo.lower() + ENTER, "Computer.{0,40} fired at"),
            (f"#{salvo}", "Computer.* fired at"),
        ),
        Step("", ("resign", "[Rr]esign.*\\?"), (RESIGN, "Play on"), ("More>Resign", "Play on")),
        same("result, with its review", "yes", "y", "Resign", LESSON),
        Step(
            "saving a report",
            ("report", "report is in"),
            ("p", "report is in"),
            ("More>Download a report", "among your downloads"),
        ),
    )


CHECK_STEPS = (
    same("check a match", "check", "c", "Check a match", "Check the last match"),
    same(
        "its verdict", "last", f"last{ENTER}", "Check the last match", "told the truth|truthfully"
    ),
)
REPLAY_STEPS = (
    same("", "history", "7", "History", "Blue"),
    same("a whole match's replay", "1", ENTER, "Replay", LESSON),
)


class Terminal:
    def __init__(self, stack, home, arguments, *, plain):
        self._plain = plain
        arguments = [*arguments, *["--plain"] * plain]
        self._program = stack.enter_context(OnTerminal(*arguments, home=home, size=(120, 40)))
        self.process, self.started = self._program.process, self._program.started

    def do(self, keys):
        self._program.output = ""
        self._program.type(keys + ENTER * self._plain)

    def wait_for(self, pattern):
        while not re.search(pattern, self._program.output):
            assert self._program.read(60), f"{pattern} is not in {self._program.output[-3000:]}"

    def settle(self):
        """Let the last page finish drawing. Some never keep still."""
        end = time.perf_counter() + 0.2
        while (left := end - time.perf_counter()) > 0:
            self._program.read(left)


class Tab:
    def __init__(self, stack, home, arguments, *, browser):
        program = serve(*arguments, home=home)
        stack.callback(program.kill)
        self.process = program.process
        self._player = Player(browser, program.address, prepare=self._start_clock)
        stack.callback(self._player.close)

    def _start_clock(self, page):
        """The first wait begins once the browser has a tab to load the page in."""
        self.started = time.perf_counter()

    def do(self, buttons):
        if buttons == ESCAPE:
            self._player.page.keyboard.press("Escape")
            return
        if buttons.startswith("#"):  # squares to fire at
            for square in buttons[1:].split():
                self._player.tap(square)
            buttons = "Fire"
        for label in buttons.split(">"):
            self._player.press(re.compile(label, re.IGNORECASE))

    def wait_for(self, pattern):
        shown = "pattern => new RegExp(pattern, 'i').test(document.body.innerText)"
        self._player.page.wait_for_function(shown, arg=pattern)

    def settle(self):
        self._player.page.wait_for_timeout(200)


def _wait(program, pattern, began, spent):
    program.wait_for(f"{pattern}|{BUSY}")
    silence = time.perf_counter() - began
    program.wait_for(pattern)
    clock = time.perf_counter() - began
    return Wait(clock, cpu_seconds_in_all(program.process.pid) - spent, silence)


def _visit(table, column, front_end, start, home, arguments, first, steps):
    """Start the program, wait for the row and pattern `first`, and take the steps."""
    with chdir(home), ExitStack() as stack:  # a tournament and a report go in the current folder
        program = start(stack, home, arguments)
        waits = [(first[0], _wait(program, first[1], program.started, 0))]
        for step in steps:
            if taken := getattr(step, front_end):
                program.settle()
                spent = cpu_seconds_in_all(program.process.pid)
                program.do(taken[0])
                waits.append((step.row, _wait(program, taken[1], time.perf_counter(), spent)))
    for row, wait in waits:
        if row:
            table.add(row, column, wait)


def _by_matches_stored(name, start, homes):
    table = Table(f"Pages in the {name} front end")
    for column, home in homes.items():
        for steps in MENU_STEPS, *WAITING_STEPS:
            _visit(table, column, name, start, home, [], ("menu", MENU), steps)
    return table.report()


def _by_rules(name, start, homes):
    """The replay is the first review in its data folder, so it also works out any custom par."""
    table = Table(f"Pages in the {name} front end")
    for column, (rules, options) in RULES.items():
        home = shutil.copytree(homes[column], f"{homes[column]}-{name}")
        for steps in CHECK_STEPS, REPLAY_STEPS:
            _visit(table, column, name, start, home, [], ("", MENU), steps)
        playing = ["play", "--level", "hard", "--first", "host", *options]
        first = "placing", "Place your fleet|Arrange your ships"
        _visit(table, column, name, start, home, playing, first, match_steps(rules))
        for first, more in (
            (("handing the keyboard over", "look away|Place your fleet"), []),
            (("waiting for a phone", "Or open"), ["--phone"]),
        ):
            playing = ["play", "--friend", "Bo", *options, *more]
            _visit(table, column, name, start, home, playing, first, ())
    return table.report()


def _homes(folder):
    """Return data folders by their number of matches, and by the rules of their one match."""
    by_size = {f"{matches:,} stored": fill(folder / str(matches), matches) for matches in STORED}
    by_rules = {name: keep(folder / name, played(name)).parents[1] for name in RULES}
    for home in (*by_size.values(), *by_rules.values()):
        save_settings(home, Settings(name="Red"))
        read_history(Store(home))  # `commands` times the first reading
    return by_size, by_rules


def figures(folder):
    enter_own_network()
    by_size, by_rules = _homes(folder)
    with chromium() as browser:
        for name, start in (
            ("plain", partial(Terminal, plain=True)),
            ("screen", partial(Terminal, plain=False)),
            ("browser", partial(Tab, browser=browser)),
        ):
            yield _by_matches_stored(name, start, by_size)
            yield _by_rules(name, start, by_rules)
