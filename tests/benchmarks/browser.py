"""The page: its first load, a shot against a bare echo, an effect's frames, and many rematches."""

import re
import sys
from pathlib import Path
from statistics import median, quantiles

from tests.app.ui.browser.driving import PHONE, SMALL, Player, chromium, serve
from tests.benchmarks.figures import figure
from tests.support.isolation import enter_own_network
from tests.support.programs import Program, every_square

FRAME = 1000 / 60  # ms
SHOTS, SLOWED, REMATCHES, WARM_UP = 11, 4, 50, 10

ECHO = """
import socket
from aiohttp import web

PAGE = '''<p id=answer>Tap</p><script>
answer.onclick = async () => {
  const echoed = await fetch("/echo", { method: "POST", body: "echoed" });
  answer.textContent = answer.className = await echoed.text();
};
</script>'''

async def answer(request):
    text = await request.text() if request.path == "/echo" else PAGE
    return web.Response(text=text, content_type="text/html")

app = web.Application()
app.router.add_route("*", "/{path:.*}", answer)
sock = socket.create_server(("127.0.0.1", 0))
print(f"http://127.0.0.1:{sock.getsockname()[1]}/", flush=True)
web.run_app(app, sock=sock, print=None)
"""

# From a click until the end of the first frame that holds the answer. The game draws as a frame
# begins, and the echo as its message comes.
TAP = """([target, answer, inFrame]) => new Promise((done) => {
  const watcher = new MutationObserver(() => {
    if (!document.querySelector(answer)) return;
    watcher.disconnect();
    const end = () => setTimeout(() => done(performance.now() - start));
    if (inFrame) end();
    else requestAnimationFrame(end);
  });
  watcher.observe(document.body, { subtree: true, childList: true, attributes: true });
  const start = performance.now();
  document.querySelector(target).click();
})"""

# The gaps between frames for a second, from when an effect begins.
FRAMES = """(target) => new Promise((done) => {
  const begun = () => !target || document.querySelector(".aim .effects > *");
  const times = [];
  function frame(time) {
    if (times.length || begun()) times.push(time);
    if (time - times[0] >= 1000) done(times.slice(1).map((one, at) => one - times[at]));
    else requestAnimationFrame(frame);
  }
  if (target) document.querySelector(target).click();
  requestAnimationFrame(frame);
})"""


def against_a_known_fleet(browser):
    """A phone with its effects on, whose host answers at once and then waits for a line."""
    fleet = "A1 across, B1 across, C1 across, D1 across, E1 across"
    options = "--friend", "Bo", "--phone", "--first", "guest", "--fleet", fleet
    host = Program("play", *options, stdin=None)
    address = host.expect(r"Or open: (\S+)")[1]
    phone = Player(browser, address, PHONE, reduced_motion="no-preference")
    ships = phone.ready()
    replies = (name for name in every_square() if name not in ships)

    def aimed(name):
        assert phone.has_turn()
        phone.aim(name)
        phone.page.wait_for_selector(".effects > *", state="detached")
        return f"#host-{name}"

    return phone, aimed, lambda: host.type(f"{next(replies)}\n")


def slowed_frames(page, target):
    """One page at a time, since Chromium slows a page by keeping a core busy."""
    session = page.context.new_cdp_session(page)
    session.send("Emulation.setCPUThrottlingRate", {"rate": SLOWED})
    gaps = page.evaluate(FRAMES, target)
    session.send("Emulation.setCPUThrottlingRate", {"rate": 1})
    return gaps


def first_load(browser):
    """All that a phone is sent until it can place its fleet."""
    host, answered = Program("play", "--friend", "Bo", "--phone", stdin=None), []
    phone = Player(
        browser,
        host.expect(r"Or open: (\S+)")[1],
        PHONE,
        lambda page: page.on("requestfinished", lambda request: answered.append(request)),
    )
    phone.at("placing")
    sizes = [request.sizes() for request in answered.copy()]
    sent = sum(one["responseHeadersSize"] + one["responseBodySize"] for one in sizes)
    yield figure("First load, with headers", sent / 1000, "KB", 60, f"{len(sizes)} requests")
    phone.close()
    host.kill()


def speed(browser):
    phone, aimed, reply = against_a_known_fleet(browser)
    server = Program(command=[sys.executable, "-c", ECHO])
    echo = Player(browser, server.expect(r"http\S+")[0], PHONE).page
    ours, bare = [], []
    for name in every_square()[-SHOTS:]:
        target = aimed(name)
        ours.append(phone.page.evaluate(TAP, [target, f"{target}[aria-label*=miss]", True]))
        echo.evaluate("answer.className = ''")
        bare.append(echo.evaluate(TAP, ["#answer", ".echoed", False]))
        reply()
    detail = f"{median(ours):.0f} ms against {median(bare):.0f} ms, medians of {SHOTS}"
    ratio = median(ours) / (median(bare) + 2 * FRAME)
    yield figure("Tap to answer, over a drawn echo and two frames", ratio, "x", 1, detail)

    ours, bare = [], []
    for name in "F1", "E1", "E2", "F2", "D1", "D2", "D3", "F3":  # misses, hits and two sinkings
        bare += slowed_frames(echo, None)
        ours += slowed_frames(phone.page, aimed(name))
        reply()
    late, late_anyway = (100 * sum(gap > 17 for gap in gaps) / len(gaps) for gaps in (ours, bare))
    detail = f"{late:.1f}% against {late_anyway:.1f}%; 95% in {quantiles(ours, n=20)[-1]:.1f} ms"
    what = f"Frames over 17 ms, slowed {SLOWED}x, beyond a still page's"
    yield figure(what, late - late_anyway, "%", 5, detail)
    for context in browser.contexts:
        context.close()


def memory(browser):
    program = serve("play", *SMALL, "--level", "easy", "--fleet", "random")
    player = Player(browser, program.address, PHONE, reduced_motion="no-preference")
    session = player.context.new_cdp_session(player.page)
    session.send("Performance.enable")

    def play(matches):
        """Nothing here keeps a handle, which would hold its element in the page's heap."""
        for _ in range(matches):
            for selector in (
                ".our-turn .aim [id$='-A1']",
                ".aim [aria-activedescendant$='-A1'] [id$='-A1']",
            ):
                player.page.locator(selector).evaluate("cell => cell.click()")
            player.page.locator(".aim .last").wait_for()
            player.choose("Resign", confirm=True)
            player.press("Rematch")
        player.page.locator(".our-turn").wait_for()
        player.page.wait_for_timeout(3500)  # until the last effect is gone
        session.send("HeapProfiler.collectGarbage")
        page = {
            one["name"]: one["value"] for one in session.send("Performance.getMetrics")["metrics"]
        }
        status = Path(f"/proc/{program.process.pid}/status").read_text("ascii")
        resident = int(re.search(r"VmRSS:\s+(\d+)", status)[1]) / 1000
        return resident, page["JSHeapUsedSize"] / 1e6, page["Nodes"]

    before, after = play(WARM_UP), play(REMATCHES)
    kinds = ("the program", "MB", 3), ("the page's heap", "MB", 1), ("the page's nodes", "", 200)
    for (what, unit, limit), old, new in zip(kinds, before, after, strict=True):
        what = f"Growth over {REMATCHES} rematches: {what}"
        yield figure(what, new - old, unit, limit, f"from {old:.4g}")


def figures(folder):
    enter_own_network()
    with chromium() as browser:
        yield from first_load(browser)
        yield from speed(browser)
        yield from memory(browser)
