"""Nobody but the one page gets in, and nothing that a stranger sends harms the program."""

import asyncio
import gzip
import logging
import re
import subprocess
import sys

import aiohttp
import pytest
from aiohttp import WSCloseCode

from p2pfleet.ui.browser import server
from p2pfleet.ui.browser.server import Closed, page_files
from tests.app.browser.sockets import Tab, running


@pytest.fixture
async def served(http, home, caplog):
    async with running(http, home) as both:
        yield both
    assert [r.getMessage() for r in caplog.get_records("call") if r.levelno >= logging.ERROR] == []


@pytest.fixture
async def tab(served):
    return await (await served[1].open()).at("menu")


async def raw(app, request):
    reader, writer = await asyncio.open_connection(*app.server.address)
    writer.write(request)
    status = await reader.readline()
    writer.close()
    return int(status.split()[1])


async def test_it_listens_on_loopback_and_its_code_is_long_and_in_the_fragment(served):
    app, _ = served
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+/#[\w-]{22}", app.server.invitation)
    assert app.server.address[0] == "127.0.0.1"


async def test_a_preview_of_the_link_spends_nothing_and_is_told_nothing(served, http):
    _, tab = served
    async with http.get(f"{tab.origin}/#{tab.code}") as response:
        assert tab.code not in await response.text()
        assert "Set-Cookie" not in response.headers
    await (await tab.open()).at("menu")


async def test_an_address_serves_once_and_the_key_that_replaced_it_serves_again(tab, http):
    late = await Tab(http, f"{tab.origin}/#{tab.code}").open()
    assert (await late.closed(), late.scenes) == (Closed.REFUSED, [])
    await tab.ws.close()
    reloaded = await Tab(http, tab.origin, ["f" * 48, *tab.keys]).open()
    await reloaded.at("menu")


@pytest.mark.parametrize("code", ["", "A" * 22, "é\0"])
async def test_a_wrong_code_gets_nothing_and_leaves_the_right_one_good(served, http, code):
    _, tab = served
    stranger = await Tab(http, f"{tab.origin}/#{code}").open()
    assert (await stranger.closed(), stranger.scenes) == (Closed.REFUSED, [])
    await (await tab.open()).at("menu")


async def test_one_page_holds_the_seat_and_the_other_is_told(tab, http):
    second = await (await Tab(http, tab.origin, tab.keys).open()).at("menu")
    assert await tab.closed() == Closed.OTHER_TAB
    await second.wish("how to play")
    assert second.scene["title"] == "how to play"


@pytest.mark.parametrize("origin", [None, "null", "http://site.example", "http://127.0.0.1:1"])
async def test_another_site_cannot_open_the_socket(served, http, origin):
    with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
        await http.ws_connect(f"{served[1].origin}/socket", origin=origin)


async def test_a_name_that_was_rebound_to_this_address_gets_nothing(served, http):
    app, tab = served
    name = f"site.example:{app.server.address[1]}"
    async with http.get(tab.origin, headers={"Host": name}) as response:
        assert response.status == 403
    for origin in tab.origin, f"http://{name}":
        with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
            await http.ws_connect(f"{tab.origin}/socket", origin=origin, headers={"Host": name})


async def test_only_the_pages_own_files_are_served_and_nonsense_is_no_error(served):
    app, tab = served
    host = f"HTTP/1.1\r\nHost: {tab.origin.removeprefix('http://')}\r\n\r\n"
    expected = {
        f"GET /main.js {host}": 200,
        f"GET /../server.py {host}": 404,
        f"GET /%2e%2e/server.py {host}": 404,
        f"POST / {host}": 403,
        "GET / HTTP/1.0\r\n\r\n": 403,
        "\x16\x03\x01\x02\x00\x01\r\n\r\n": 400,
        f"GET /{'a' * 10_000} {host}": 400,
        f"GET /socket {host[:-2]}Origin: {tab.origin}\r\n\r\n": 400,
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


@pytest.mark.parametrize("hello", [None, "", "[" * 3000, '{"keys": ["short"]}', b"\0"])
async def test_a_socket_that_does_not_say_hello_is_closed(served, http, monkeypatch, hello):
    monkeypatch.setattr(server, "HELLO_WAIT", 0.05 if hello is None else 60)
    _, tab = served
    tab.ws = await http.ws_connect(f"{tab.origin}/socket", origin=tab.origin)
    if hello is not None:
        await (tab.ws.send_str if isinstance(hello, str) else tab.ws.send_bytes)(hello)
    assert (await tab.closed(), tab.scenes) == (WSCloseCode.POLICY_VIOLATION, [])


async def test_a_message_past_the_limit_ends_the_connection_and_not_the_seat(tab):
    await tab.send("how to play", text="x" * server.MAX_MESSAGE)
    assert await tab.closed() == WSCloseCode.MESSAGE_TOO_BIG
    await (await tab.open()).wish("nothing")
    assert tab.scene["screen"] == "menu"


@pytest.mark.parametrize("fault", [{"square": [1]}, {"number": 10**30}, {"text": None}])
async def test_a_malformed_wish_ends_the_connection(tab, fault):
    await tab.send("how to play", **fault)
    assert await tab.closed() == WSCloseCode.POLICY_VIOLATION


async def test_a_flood_of_wishes_is_cut_off(tab, monkeypatch):
    monkeypatch.setattr(server, "INPUTS_A_SECOND", 0)
    for _ in range(server.INPUTS_AT_ONCE + 1):
        await tab.send("nothing")
    assert await tab.closed() == WSCloseCode.POLICY_VIOLATION


@pytest.mark.parametrize("limit", ["MAX_FROM_ONE_ADDRESS", "MAX_CONNECTIONS"])
async def test_idle_connections_give_way_and_the_seats_never_does(served, tab, monkeypatch, limit):
    monkeypatch.setattr(server, limit, 4)
    idle = [await asyncio.open_connection(*served[0].server.address) for _ in range(10)]
    for reader, _ in idle[:6]:
        assert await reader.read() == b""
    await tab.wish("how to play")
    assert [reader.at_eof() for reader, _ in idle[6:]] == [False] * 4
    await (await Tab(tab.http, tab.origin, tab.keys).open()).until("Advice")
    for _, writer in idle:
        writer.close()


def test_the_whole_page_is_small_and_names_no_other_site():
    bodies = [body for _, body in page_files().values()]
    assert sum(len(gzip.compress(body)) for body in bodies) < 100_000
    named = {url for body in bodies for url in re.findall(rb"https?://[\w./]+", body)}
    assert named == {b"http://www.w3.org/2000/svg"}


def test_a_match_in_the_terminal_loads_nothing_of_the_page():
    modules = "cli.commands.play", "cli.commands.watch", "ui.screen.sitting", "ui.plain.sitting"
    code = f"import sys, {', '.join(f'p2pfleet.{m}' for m in modules)}; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, check=True, text=True
    )
    assert not {"aiohttp", "segno", "p2pfleet.ui.browser"} & set(loaded.stdout.split())
