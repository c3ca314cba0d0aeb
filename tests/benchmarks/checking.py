"""Check a match in the page: a verdict against its audit, and the server's answers meanwhile."""

import time
from http.client import HTTPConnection
from statistics import median, quantiles
from threading import Event, Thread
from urllib.parse import urlsplit

from p2pfleet_protocol.fairplay.record import audit
from tests.app.ui.browser.driving import Player, chromium, serve
from tests.benchmarks.figures import figure
from tests.protocol.fairplay.largest import costliest_match
from tests.protocol.fairplay.make_vectors import VECTORS
from tests.support.isolation import enter_own_network

ASK_EVERY = 0.02  # seconds

# Notes when a file is chosen, when progress first shows, and when the verdict's frame is done.
WATCH = """() => {
  const times = {};
  const chosen = () => (times.chosen = performance.now());
  addEventListener("change", chosen, { capture: true, once: true });
  window.checked = new Promise((done) => {
    const watcher = new MutationObserver(() => {
      const told = document.querySelector(".prompt")?.textContent;
      if (told?.includes("%")) times.progress ??= performance.now() - times.chosen;
      if (!document.querySelector(".screen-verdict")) return;
      watcher.disconnect();
      setTimeout(() => done({ ...times, verdict: performance.now() - times.chosen }));
    });
    watcher.observe(document.body, { subtree: true, childList: true });
  });
}"""


def check(player, path):
    """Return the page's own times for one file, in milliseconds."""
    player.page.locator(".dropzone").wait_for()
    player.page.evaluate(WATCH)
    player.page.set_input_files("input[type=file]", path)
    times = player.page.evaluate("() => window.checked")
    player.reads("Both players told the truth")
    player.press("Back")
    return times


def against_the_audit(player, what, path, rounds):
    """Audits and checks take turns, so that a busy machine slows both alike."""
    audits, checks, record = [], [], path.read_bytes()
    for _ in range(rounds):
        start = time.perf_counter()
        audit(record)
        audits.append(1000 * (time.perf_counter() - start))
        checks.append(check(player, path)["verdict"])
    ratio, detail = min(checks) / min(audits), f"{min(checks):.0f} ms against {min(audits):.0f}"
    return figure(f"Verdict in the page / audit: {what}", ratio, "x", 1.3, detail)


def ask_until(stop, address, waits):
    """Ask for one of the page's files again and again, as another page might."""
    connection = HTTPConnection(urlsplit(address).netloc)
    while not stop.wait(ASK_EVERY):
        start = time.perf_counter()
        connection.request("GET", "/icon.svg")
        connection.getresponse().read()
        waits.append(1000 * (time.perf_counter() - start))


def meanwhile(player, address, path):
    stop, waits = Event(), []
    (asking := Thread(target=ask_until, args=(stop, address, waits))).start()
    try:
        times = check(player, path)
    finally:
        stop.set()
        asking.join()
    slow = quantiles(waits, n=20)[-1]
    detail = f"median {median(waits):.1f} ms, 95th percentile {slow:.1f}, worst {max(waits):.0f}"
    yield figure(
        "Another request's wait / that check", max(waits) / times["verdict"], "x", 0.05, detail
    )
    yield figure("Until progress shows", times["progress"] / 1000, "s")


def figures(folder):
    enter_own_network()
    (costliest := folder / "costliest.fleet").write_bytes(costliest_match(20).record)
    with chromium() as browser:
        address = serve("verify").address
        player = Player(browser, address)
        yield against_the_audit(player, "classic", VECTORS / "format-2" / "fair-classic.fleet", 10)
        yield against_the_audit(player, "costliest", costliest, 2)
        yield from meanwhile(player, address, costliest)
