"""The organiser's page on a projector, in Chromium."""

from playwright.sync_api import expect

from p2pfleet.store.folder import Store
from tests.app.ui.browser.driving import serve
from tests.protocol.tournament.room import ORGANISER, entered, founded, write

PROJECTOR = {"viewport": {"width": 1920, "height": 1080}}
WHOLE_NAMES_IN_VIEW = """() => {
  const { top, bottom } = document.querySelector(".scrolls").getBoundingClientRect();
  return [...document.querySelectorAll(".who")].filter((cell) => {
    const box = cell.getBoundingClientRect();
    return box.top >= top && box.bottom <= bottom + 1 && cell.scrollWidth <= cell.clientWidth;
  }).map((cell) => cell.textContent);
}"""


def test_64_long_names_all_come_into_view_and_the_buttons_stay_there(visit, home, tmp_path):
    tournament, names = founded(), {f"Player {number:02} of a long name" for number in range(64)}
    for name in sorted(names):
        write(tournament, entered(name))
    (tmp_path / "tournament.log").write_bytes(tournament.log)
    Store(home).disk.write(home / "identity.key", ORGANISER.private_bytes_raw())
    address = serve("tournament", tmp_path, "--port", 0, "--name", "Olga").address
    hall, seen = visit(address, PROJECTOR, lambda page: page.clock.install()), set()
    hall.reads("Player 63")
    hall.page.clock.pause_at(hall.page.evaluate("Date.now()") / 1000 + 5)
    for _ in range(5):
        seen.update(hall.page.evaluate(WHOLE_NAMES_IN_VIEW))
        hall.page.clock.fast_forward(8000)
    assert seen == names
    for label in "Start", "Rulings":
        expect(hall.page.get_by_role("button", name=label)).to_be_in_viewport(ratio=1)
