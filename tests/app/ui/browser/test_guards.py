"""Nobody but the one page gets in, and nothing that a stranger sends harms the program."""

import asyncio
import gzip
import logging
import re
import subprocess
import sys
from contextlib import suppress

import pytest

from p2pfleet.ui.browser import seat, server
from p2pfleet.ui.browser.files import page_files
from p2pfleet.ui.browser.seat import Reason
from tests.app.ui.browser.tab import Tab, running


@pytest.fixture
async def served(http, home, caplog):
    async with running(http, home) as both:
        yield both
    assert [r.getMessage() for r in caplog.get_records("call") if r.levelno >= logging.ERROR] == []


@pytest.fixture
async def tab(served):
    return await (await served[1].open()).at("menu")


def request(tab, name="nothing", **more):
    sent = {"serial": tab.serial + 1, "moment": tab.scene["moment"], "name": name} | more
    return {"tab": tab.id, "seen": "", "inputs": [sent]}


async def raw(app, request):
    reader, writer = await asyncio.open_connection(*app.server.addresses[0])
    writer.write(request)
    status = await reader.readline()
    writer.close()
    return int(status.split()[1])


async def test_it_listens_on_loopback_and_its_code_is_long_and_in_the_fragment(served):
    app, _ = served
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+/#[a-z2-9]{16}", app.server.invitation(app.seat))
    assert app.server.addresses[0][0] == "127.0.0.1"


async def test_a_preview_of_the_link_spends_nothing_and_is_told_nothing(served, http):
    _, tab = served
    async with http.get(f"{tab.origin}/#{tab.code}") as response:
        assert tab.code not in await response.text()
        assert "Set-Cookie" not in response.headers
    await (await tab.open()).at("menu")


async def test_an_address_serves_once_and_the_key_that_replaced_it_serves_again(tab, http):
    late = await Tab(http, f"{tab.origin}/#{tab.code}").open()
    assert (await late.closed(), late.scenes) == (Reason.NO_SEAT, [])
    reloaded = await Tab(http, tab.origin, ["f" * 48, *tab.keys]).open()
    await reloaded.at("menu")


@pytest.mark.parametrize("code", ["", "A" * 22, "é\0"])
async def test_a_wrong_code_gets_nothing_and_leaves_the_right_one_good(served, http, code):
    _, tab = served
    stranger = await Tab(http, f"{tab.origin}/#{code}").open()
    assert (await stranger.closed(), stranger.scenes) == (Reason.NO_SEAT, [])
    await (await tab.open()).at("menu")


async def test_one_page_holds_the_seat_and_the_other_is_told(tab, http):
    second = await (await Tab(http, tab.origin, tab.keys).open()).at("menu")
    assert await tab.closed() == Reason.OTHER_TAB
    await tab.wish("settings")
    await second.wish("computer")
    assert second.scene["title"] == "play the computer"


@pytest.mark.parametrize("origin", ["", "null", "http://site.example", "http://127.0.0.1:1"])
async def test_another_site_can_send_nothing(tab, origin):
    for path in "/enter", "/exchange":
        async with tab.post(path, json=request(tab, "quit"), headers={"Origin": origin}) as answer:
            assert (answer.status, "own page" in await answer.text()) == (403, True)


async def test_a_name_that_was_rebound_to_this_address_gets_nothing(served, tab, http):
    name = f"site.example:{served[0].server.addresses[0][1]}"
    async with http.get(tab.origin, headers={"Host": name}) as answer:
        assert (answer.status, "by the address" in await answer.text()) == (403, True)
    for origin in tab.origin, f"http://{name}":
        headers = {"Host": name, "Origin": origin}
        async with tab.post("/exchange", json=request(tab), headers=headers) as answer:
            assert answer.status == 403


async def test_localhost_is_a_name_of_loopback(served, tab):
    name = f"localhost:{served[0].server.addresses[0][1]}"
    headers = {"Host": name, "Origin": f"http://{name}"}
    async with tab.post("/exchange", json=request(tab), headers=headers) as answer:
        assert (await answer.json())["scene"]["screen"] == "menu"


@pytest.mark.parametrize("key", ["", "f" * 48])
async def test_a_request_without_the_key_is_told_nothing_and_does_nothing(tab, key):
    sent = request(tab, "computer")
    async with tab.post("/exchange", json=sent, headers={server.KEY_HEADER: key}) as answer:
        assert await answer.json() == {"reason": Reason.NO_SEAT}
    await tab.wish("nothing")
    assert tab.scene["screen"] == "menu"


async def test_a_page_that_sent_the_highest_serial_does_not_silence_the_next(served, tab, http):
    app, _ = served
    await tab.wish("nothing", serial=2**52)
    app.seat.new_code()
    fresh = await (await Tab(http, app.server.invitation(app.seat)).open()).at("menu")
    await fresh.wish("computer")
    assert fresh.scene["title"] == "play the computer"


async def test_only_the_pages_own_files_are_served_and_nonsense_is_no_error(served):
    app, tab = served
    host = f"HTTP/1.1\r\nHost: {tab.origin.removeprefix('http://')}\r\n\r\n"
    expected = {
        f"GET /main.js {host}": 200,
        f"GET /../server.py {host}": 404,
        f"GET /%2e%2e/server.py {host}": 404,
        f"POST / {host}": 403,
        f"OPTIONS /exchange {host}": 403,
        "GET / HTTP/1.0\r\n\r\n": 403,
        "\x16\x03\x01\x02\x00\x01\r\n\r\n": 400,
        f"GET /{'a' * 10_000} {host}": 400,
        f"POST /exchange {host[:-2]}Origin: {tab.origin}\r\n\r\n": 400,
    }
    assert {request: await raw(app, request.encode()) for request in expected} == expected


async def test_the_policy_allows_nothing_inline_foreign_or_framed(served, http):
    async with http.get(served[1].origin) as response:
        policy = dict(
            p.split(" ", 1) for p in response.headers["Content-Security-Policy"].split("; ")
        )
    assert policy.pop("require-trusted-types-for") == "'script'"
    assert policy["default-src"] == policy["frame-ancestors"] == policy["base-uri"] == "'none'"
    assert set(policy.values()) == {"'none'", "'self'"}


@pytest.mark.parametrize("hello", [b"", b"[" * 3000, b'{"keys": ["short"]}', b"\0", b'"\xff"'])
async def test_what_is_no_hello_is_refused(tab, hello):
    async with tab.post("/enter", data=hello) as answer:
        assert answer.status == 400


@pytest.mark.parametrize(
    ("header", "body"),
    [
        ("Content-Encoding: gzip\r\nContent-Length: 9", "not gzip!"),
        ("Transfer-Encoding: chunked", "not a length\r\n"),
    ],
    ids=["compressed", "chunked"],
)
async def test_a_body_that_cannot_be_unpacked_is_no_error(served, tab, header, body):
    headers = f"Host: {tab.origin.removeprefix('http://')}\r\nOrigin: {tab.origin}\r\n{header}"
    reader, writer = await asyncio.open_connection(*served[0].server.addresses[0])
    writer.write(f"POST /enter HTTP/1.1\r\nConnection: close\r\n{headers}\r\n\r\n".encode())
    await tab.wish("nothing")  # so that the body comes apart from the headers
    writer.write(body.encode())
    assert b" 400 " in await reader.readline()
    await tab.wish("nothing")
    writer.close()


async def test_a_request_whose_body_never_comes_is_given_up(served, tab, monkeypatch):
    monkeypatch.setattr(server, "BODY_WAIT", 0.05)
    headers = f"Host: {tab.origin.removeprefix('http://')}\r\nOrigin: {tab.origin}"
    head = f"POST /enter HTTP/1.1\r\n{headers}\r\nContent-Length: 100\r\n\r\n"
    assert await raw(served[0], head.encode()) == 400


@pytest.mark.parametrize(
    "fault",
    [{"square": [1]}, {"number": 10**30}, {"text": None}, {"text": "x" * server.MAX_MESSAGE}],
    ids=["short", "huge", "null", "long"],
)
async def test_a_malformed_input_does_nothing_and_costs_no_seat(tab, fault):
    async with tab.post("/exchange", json=request(tab, "computer", **fault)) as answer:
        assert answer.status == 400
    await tab.wish("nothing")
    assert tab.scene["screen"] == "menu"


async def test_a_flood_of_inputs_is_refused(tab, monkeypatch):
    monkeypatch.setattr(seat, "INPUTS_A_SECOND", 0)
    await tab.fall_silent()
    flood, statuses = request(tab), []
    flood["inputs"] *= 40
    for _ in range(seat.INPUTS_AT_ONCE // 40 + 1):
        async with tab.post("/exchange", json=flood) as answer:
            statuses.append(answer.status)
    assert (set(statuses[:-1]), statuses[-1]) == ({200}, 429)


async def test_idle_connections_give_way_and_the_seats_never_does(served, tab, monkeypatch):
    monkeypatch.setattr(server, "MAX_CONNECTIONS", 4)
    idle = [await asyncio.open_connection(*served[0].server.addresses[0]) for _ in range(10)]
    for reader, _ in idle[:6]:
        assert await reader.read() == b""
    assert ([reader.at_eof() for reader, _ in idle[6:]], tab.reason) == ([False] * 4, None)
    await tab.wish("help")
    await (await Tab(tab.http, tab.origin, tab.keys).open()).until("Advice")
    for _, writer in idle:
        writer.close()


async def connections_from(app, sources):
    address = app.server.addresses[0]
    return [await asyncio.open_connection(*address, local_addr=(one, 0)) for one in sources]


async def load_main_script(app, connection):
    """Return the status that a connection gets, or None if it has been dropped."""
    (reader, writer), host = connection, "{}:{}".format(*app.server.addresses[0])
    writer.write(f"GET /main.js HTTP/1.1\r\nHost: {host}\r\n\r\n".encode())
    with suppress(ConnectionError):
        return int(status.split()[1]) if (status := await reader.readline()) else None


@pytest.mark.skipif(sys.platform == "darwin", reason="its loopback has only one address")
@pytest.mark.parametrize("crowd", [128, 1], ids=["128 addresses", "one address"])
async def test_a_page_loads_however_many_idle_connections_others_hold(served, crowd):
    app, tab = served
    sources = [f"127.0.1.{1 + n % crowd}" for n in range(server.MAX_CONNECTIONS)]
    early = await connections_from(app, ["127.0.2.1"] * 6 if crowd == 1 else [])
    idle = await connections_from(app, sources)
    late = await connections_from(app, ["127.0.2.2"] * 6)
    assert {await load_main_script(app, one) for one in early + late} == {200}
    assert await load_main_script(app, idle[0]) is None
    await (await tab.open()).at("menu")
    for _, writer in early + idle + late:
        writer.close()


def test_the_whole_page_is_small_and_names_no_other_site():
    bodies = [body for _, body in page_files().values()]
    assert (
        sum(len(gzip.compress(body)) for body in bodies) < 52_000
    )  # leaves 8 KB of the 60 for headers and a scene
    named = {url for body in bodies for url in re.findall(rb"https?://[\w./]+", body)}
    assert named == {b"http://www.w3.org/2000/svg"}


def test_a_match_in_the_terminal_loads_nothing_of_the_page():
    modules = (
        "cli.commands.play",
        "cli.commands.watch",
        "ui.screen.screens.battle",
        "ui.plain.sitting",
    )
    code = f"import sys, {', '.join(f'p2pfleet.{m}' for m in modules)}; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, check=True, text=True
    )
    assert not {"aiohttp", "segno", "p2pfleet.ui.browser.server"} & set(loaded.stdout.split())
