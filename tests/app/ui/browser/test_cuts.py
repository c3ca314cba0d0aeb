"""A touch phone on another machine, whose connection fails at every kind of moment."""

import sys

import pytest

from tests.app.ui.browser.driving import FLEET, PHONE, Player, phone_address
from tests.support.programs import PATIENCE, every_square, verified

pytestmark = pytest.mark.long

# `trap` springs on the next request that has its words. A dead one gets no answer and no error.
FAULTY_NETWORK = """
window.sprung = 0;
window.trap = sessionStorage.begun ? null : { words: "keys", how: "reply lost" };
sessionStorage.begun = true;
const send = window.fetch;
window.fetch = async (path, request) => {
  if (!trap || !request.body.includes(trap.words)) return send(path, request);
  const { how } = trap;
  [trap, sprung] = [null, sprung + 1];
  if (how !== "lost" && how !== "dead") await send(path, request);
  if (how === "twice") return send(path, request);
  if (how.endsWith("dead")) await new Promise((done) => (request.signal.onabort = done));
  throw new TypeError("Failed to fetch");
};
"""
CUTS = "lost", "reply lost", "twice"
# The program, but it waits as long as a test does for a phone to come for the result.
PATIENT = [
    sys.executable,
    "-c",
    f"from p2pfleet.ui.browser import phone; phone.RETURN_WAIT = {PATIENCE};"
    "import runpy; runpy.run_module('p2pfleet', run_name='__main__')",
]


def test_no_move_is_lost_or_made_twice(machines):
    laptop, handset, browser = machines
    rules = "--grid", "8x8", "--ships", "3,2", "--first", "guest", "--fleet", FLEET
    host = laptop.start("play", "--friend", "Bo", "--phone", *rules, stdin=None)
    address = phone_address(host)
    assert address.startswith("http://10.77.0.1:19311/#")
    phone = Player(browser, address, PHONE, lambda page: page.add_init_script(FAULTY_NETWORK))
    page, fired = phone.page, []
    phone.at("placing")
    assert page.evaluate("[sprung, isSecureContext]") == [1, False]

    def trapped(words, how, act):
        before = page.evaluate("trap => (window.trap = trap, sprung)", {"words": words, "how": how})
        act()
        page.wait_for_function("before => sprung > before", arg=before)

    def fleet():
        return phone.squares("ship", ".side:not(.aim)")

    arranged = fleet()
    page.reload()
    assert phone.at("placing").squares("ship", ".place") == arranged
    trapped("ready", "lost", phone.ready)
    assert phone.has_turn()
    assert fleet() == arranged
    replies = (name for name in every_square(8, 8) if name not in arranged)
    misses = iter(every_square(8, 8)[32:])

    def reply():
        host.type(f"{(name := next(replies))}\n")
        host.expect(f"You fired at {name}:")

    def next_shot(name=None):
        assert phone.has_turn()
        fired.append(name or next(misses))
        return fired[-1]

    for how in CUTS:
        name = next_shot()
        trapped("click", how, lambda name=name: phone.aim(name))
        assert name not in phone.squares("miss", ".aim")
        trapped("click", how, lambda name=name: phone.tap(name))
        phone.answered(name)
        reply()

    # A tap that could not be sent does not fire by itself later, and nor does one made meanwhile.
    phone.aim(name := next_shot())
    trapped("click", "dead", lambda: phone.tap(name))
    phone.reads("Looking for", "[role=alert]")
    phone.tap(name)
    page.wait_for_selector("[role=alert]", state="detached")
    phone.aim("H8")
    assert name not in phone.squares("miss", ".aim")
    phone.fire(name)
    reply()

    # The Wi-Fi goes while the host fires.
    phone.fire(next_shot())
    handset.drop("meta l4proto tcp")
    reply()
    phone.reads("Looking for", "[role=alert]")
    handset.drop("meta l4proto sctp")
    page.wait_for_selector("[role=alert]", state="detached")
    phone.fire(next_shot())

    # The screen locks, and the page is frozen while the host fires.
    session = phone.context.new_cdp_session(page)
    session.send("Page.setWebLifecycleState", {"state": "frozen"})
    reply()
    session.send("Page.setWebLifecycleState", {"state": "active"})
    page.bring_to_front()
    phone.fire(next_shot("A1"))
    page.reload()
    reply()

    # The host's program is killed, in the phone's turn and in its own.
    for name, hosts_turn in ("A2", False), ("A3", True):
        if hosts_turn:
            phone.fire(next_shot(name))
        else:
            assert phone.has_turn()
        host.kill()
        phone.reads("Looking for", "[role=alert]")
        host = laptop.start("resume", stdin=None, command=PATIENT)
        host.expect("phone is connected")
        page.wait_for_selector("[role=alert]", state="detached")
        if not hosts_turn:
            phone.fire(next_shot(name))
        reply()
        phone.at("battle")  # a page that comes back may first be shown the lobby
        assert fleet() == arranged

    phone.fire(next_shot("C1"))
    reply()
    phone.aim(next_shot("C2"))
    trapped("enter", "sent, then dead", lambda: phone.press("Fire"))
    host.expect("Bo wins")
    assert host.finish() == 0
    (found,) = verified(host.record)
    assert found["verdict"] == "fair"
    assert [turn["squares"][0] for turn in found["turns"] if turn["by"] == "guest"] == fired
    phone.reads("You win")
    assert sorted(phone.squares("miss", "[data-board=host]")) == sorted(fired[:-5])
    phone.close()
