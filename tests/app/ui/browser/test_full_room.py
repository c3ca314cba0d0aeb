"""Eight touch phones and two laptops finish a tournament, through every kind of mishap."""

import sys
import time
from collections import Counter, defaultdict
from random import Random

import pytest

from p2pfleet_protocol.fairplay.record import audit
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.squares import square_name
from tests.app.ui.browser.driving import PHONE, Player, phone_address
from tests.support.programs import PATIENCE, every_square
from tests.support.records import json_of

pytestmark = pytest.mark.long

NAMES = "Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal"
TERMS = "--grid", "4x4", "--ships", "2", "--rounds", 2, "--clock", 600, "--players", 10
ORDER = every_square(4, 4)  # in which each phone fires
MISHAPS = "hidden", "reloaded", "cut off"
MISHAP_CHANCE, MISHAP_LASTS = 0.1, 2.0  # at each of a phone's moves; seconds
# The program, with short waits between rounds.
BRISK = [
    sys.executable,
    "-c",
    "from p2pfleet.model.match import sitting; sitting.RESULT_TIME = 0.5;"
    "from p2pfleet_protocol.tournament import intermission; intermission.BREAK = 1;"
    f"from p2pfleet.ui.browser import room; room.FAREWELL = {PATIENCE};"
    "import p2pfleet.__main__",
]

# What a guest sees: where to tap next, the squares that have an answer, and their own ships.
LOOK = """(order) => {
  const cells = (board, marks) => [...document.querySelectorAll(`${board} [role=gridcell]`)]
    .filter((cell) => marks.test(cell.ariaLabel)).map((cell) => cell.id.split("-")[1]);
  const answered = cells(".screen-battle .aim", /, (miss|hit|sunk)/);
  const next = order.find((name) => !answered.includes(name));
  const box = document.querySelector(
    `.screen-placing .primary, .our-turn .aim [id$="-${next}"]`)?.getBoundingClientRect();
  return {
    tap: box && [box.x + box.width / 2, box.y + box.height / 2],
    answered,
    fleet: cells(".screen-battle .side:not(.aim)", /, (ship|hit|sunk)/),
    opponent: document.querySelector("header h1")?.textContent.match(/ vs (\\w+)/)?.[1],
    ended: document.body.textContent.includes("You can close this page"),
  };
}"""
# Chromium without a window never hides a page, so the page is told that it has.
HIDE = """(hidden) => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""


class Guest(Player):
    def __init__(self, browser, address, name):
        super().__init__(browser, address, PHONE)
        self.name, self.ended = name, False
        self.seen = defaultdict(set)  # each fleet and list of answers, by the opponent
        self.session = self.context.new_cdp_session(self.page)
        self.recover, self.recovers_at = None, 0
        self.page.get_by_label("Your name", exact=True).fill(name)
        self.press("Send")
        self.reads(f"as {name}.")

    def step(self):
        """Look at the page, and tap if there is anything to do. Says whether there was."""
        if self.recover and time.monotonic() < self.recovers_at:
            return False
        if self.recover:
            self.recover()
            self.recover = None
        sight = self.page.evaluate(LOOK, ORDER)
        self.ended = sight["ended"]
        if sight["fleet"]:
            self.seen[sight["opponent"]].add((tuple(sight["fleet"]), tuple(sight["answered"])))
        if sight["tap"]:
            self.page.touchscreen.tap(*sight["tap"])
        return bool(sight["tap"])

    def check_against(self, audits):
        """The records hold just the shots that were aimed, and all that the page ever showed."""
        recorded = defaultdict(set)
        for match in audits:
            for seat in (seat for seat in Seat if match.name(seat) == self.name):
                fired = [square_name(turn.salvo[0]) for turn in match.turns if turn.by is seat]
                assert fired == ORDER[: len(fired)]
                fleet = tuple(map(square_name, sorted(match.revealed(seat).ship_at)))
                stages = ((fleet, tuple(fired[:count])) for count in range(len(fired) + 1))
                recorded[match.name(seat.other)].update(stages)
        assert self.seen
        assert all(sights <= recorded[other] for other, sights in self.seen.items())

    def suffer(self, mishap):
        def lock(locked):
            state = {"state": "frozen" if locked else "active"}
            if locked:
                self.page.evaluate(HIDE, True)
            self.session.send("Page.setWebLifecycleState", state)
            if not locked:
                self.page.bring_to_front()
                self.page.evaluate(HIDE, False)

        self.recovers_at = time.monotonic() + MISHAP_LASTS
        if mishap == "reloaded":
            self.page.reload()
        elif mishap == "hidden":
            lock(True)
            self.recover = lambda: lock(False)
        else:
            self.context.set_offline(True)
            self.recover = lambda: self.context.set_offline(False)


def test_no_move_and_no_place_is_lost(machines, tmp_path):
    desk, room, browser = machines
    folder, rng, mishaps = tmp_path / "cup", Random(1), Counter()

    def organise(*terms):
        organiser = desk.start("tournament", folder, "--name", "Olga", *terms, command=BRISK)
        return organiser, phone_address(organiser)

    organiser, address = organise("--phones", *TERMS)
    guests = [Guest(browser, address, name) for name in NAMES]
    guests[0].page.goto("about:blank")
    guests[0].page.goto(guests[1].page.url)  # which has the other's key, and must not be used
    guests[0].reads("as Ann.")
    laptops = [
        room.start(*organiser.join_arguments, "--player", name, "--auto", "easy")
        for name in ("Lap", "Top")
    ]
    sights, killed, moved_at = 0, False, time.monotonic()
    while not all(guest.ended for guest in guests):
        for guest in guests:
            if guest.step() and rng.random() < MISHAP_CHANCE:
                guest.suffer(mishap := MISHAPS[mishaps.total() % len(MISHAPS)])
                mishaps[mishap] += 1
        if sights != (sights := sum(len(one) for guest in guests for one in guest.seen.values())):
            moved_at = time.monotonic()
        assert time.monotonic() < moved_at + 2 * PATIENCE, [
            organiser.out + organiser.err,
            *(guest.page.inner_text("#game") for guest in guests),
        ]
        if sights >= 2 * len(guests) and not killed:  # some have fired, and the round goes on
            organiser.kill()
            (organiser, same_address), killed = organise(), True
            assert same_address == address
        time.sleep(0.05)

    assert [program.finish() for program in (organiser, *laptops)] == [0, 0, 0]
    assert (killed, set(mishaps)) == (True, set(MISHAPS))
    standings = json_of("standings", folder)
    players = {one["name"]: (one["phone"], one["played"]) for one in standings["players"]}
    assert players == dict.fromkeys(NAMES, (True, 2)) | dict.fromkeys(["Lap", "Top"], (False, 2))
    assert {match["basis"] for match in standings["matches"]} == {"play"}
    audits = [audit(path.read_bytes()) for path in folder.glob("*.fleet")]
    for guest in guests:
        guest.reads("the champion")
        assert not guest.page.get_by_role("button", name="More").count()  # it would be empty
        guest.check_against(audits)
        guest.close()
