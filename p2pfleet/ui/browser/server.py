"""Serves the page's files to anyone who can reach it, and one WebSocket to whoever holds the seat.

Each message to the page is the whole scene, so a page that comes back needs nothing that it missed.
"""

import asyncio
import gzip
import logging
import socket
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from enum import IntEnum
from functools import cache
from importlib.resources import files
from pathlib import PurePath
from typing import Protocol, cast

import msgspec
from aiohttp import WSCloseCode, WSMsgType, web
from aiohttp.http import HttpProcessingError

from p2pfleet.failure import Failure
from p2pfleet.report.pages import shared_drawing
from p2pfleet.ui.browser.admission import Admission, PageHello
from p2pfleet.ui.browser.scenes.base import Json, PageInput

MAX_MESSAGE = 4096  # bytes
INPUTS_A_SECOND, INPUTS_AT_ONCE = 100, 300  # a held key repeats some 30 times a second
MAX_FROM_ONE_ADDRESS, MAX_CONNECTIONS = 16, 128  # a browser opens up to six
HELLO_WAIT = 10.0  # seconds
_HEARTBEAT = 2.0  # seconds between messages. A script cannot see pings, so it needs these.
_PING = 10.0  # seconds
_CLOSE_TIMEOUT = 1.0  # seconds

_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}


def _is_our_error(record: logging.LogRecord) -> bool:
    """A stranger's malformed request is not."""
    return not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError | OSError))


_LOG = logging.getLogger(__name__)
_LOG.addFilter(_is_our_error)


class Closed(IntEnum):
    """Why the page should not connect again by itself. `page/link.js` has the same numbers."""

    REFUSED = 4001
    OTHER_TAB = 4002
    NEW_CODE = 4003


class Presenter(Protocol):
    def draw(self) -> Json: ...

    def take(self, sent: PageInput) -> None: ...

    def page_changed(self, present: bool, by_code: bool) -> None:
        """A page has come, or gone."""


@cache
def page_files() -> dict[str, tuple[str, bytes]]:
    """Each file's type and content, by its path. No request reaches the disk."""
    colours, shapes = shared_drawing()
    folder = files("p2pfleet.ui.browser") / "page"
    texts = {
        file.name: file.read_text("utf-8")
        for file in folder.iterdir()
        if PurePath(file.name).suffix in _TYPES and not file.name.startswith(".")
    }
    texts["index.html"] = texts["index.html"].replace("<!-- shapes -->", shapes)
    texts["colours.css"] = colours
    return {
        "/" + name.removesuffix("index.html"): (_TYPES[PurePath(name).suffix], text.encode())
        for name, text in texts.items()
    }


class PageServer:
    address: tuple[str, int]  # while it listens

    def __init__(self, presenter: Presenter, admission: Admission) -> None:
        self.admission = admission
        self._presenter = presenter
        self._page: _SeatedPage | None = None
        self._connections: dict[asyncio.Transport, str] = {}  # to each one's peer, the oldest first
        self._last_serial = 0  # of the input that was last acted on

    @property
    def _host(self) -> str:
        ip, port = self.address
        return f"[{ip}]:{port}" if ":" in ip else f"{ip}:{port}"

    @property
    def invitation(self) -> str | None:
        """The code is in the fragment, which no request carries: a link's preview spends none."""
        return self.admission.code and f"http://{self._host}/#{self.admission.code}"

    @property
    def present(self) -> bool:
        return self._page is not None

    def changed(self) -> None:
        """However many changes come at once, the page is sent one scene."""
        if self._page:
            self._page.stale.set()

    def new_code(self) -> None:
        self.admission.new_code()
        self._dismiss(Closed.NEW_CODE)

    @asynccontextmanager
    async def listening(self, ip: str, port: int = 0) -> AsyncIterator[None]:
        """On a free port if that one is taken. The page is sent the scene once more at the end."""
        http = web.Server(self._answer, logger=_LOG, access_log=None)
        page_files()
        sock = _bound(ip, port)
        self.address = sock.getsockname()[:2]
        listener = await asyncio.get_running_loop().create_server(
            lambda: _ConnectionCounter(self, http), sock=sock
        )
        try:
            yield
        finally:
            listener.close()
            if page := self._page:
                self._dismiss(WSCloseCode.GOING_AWAY)
                await asyncio.wait([page.sending], timeout=_CLOSE_TIMEOUT)
            for transport in self._connections:
                transport.abort()
            await http.shutdown(_CLOSE_TIMEOUT)

    def limit_connections(self, new: asyncio.Transport) -> None:
        """Past a limit, the busiest address loses its oldest connection, but never the seat's."""
        seated = self._page and self._page.transport
        self._connections = {t: peer for t, peer in self._connections.items() if not t.is_closing()}
        self._connections[new] = (new.get_extra_info("peername") or [""])[0]
        others = {t: peer for t, peer in self._connections.items() if t is not seated}
        ((busiest, count),) = Counter(others.values()).most_common(1)
        if count > MAX_FROM_ONE_ADDRESS or len(others) > MAX_CONNECTIONS:
            next(t for t, peer in others.items() if peer == busiest).abort()

    async def _answer(self, request: web.BaseRequest) -> web.StreamResponse:
        """Any site may point its own name at this address, or open a WebSocket to it."""
        if request.method != "GET" or request.headers.get("Host") != self._host:
            return web.Response(status=403)
        if request.raw_path == "/socket":
            if request.headers.get("Origin") != f"http://{self._host}":
                return web.Response(status=403)
            return await self._serve_socket(request)
        if (file := page_files().get(request.raw_path.partition("?")[0])) is None:
            return web.Response(status=404)
        kind, body = file
        headers = {
            "Content-Security-Policy": (
                "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
                "connect-src 'self'; base-uri 'none'; form-action 'none'; "
                "frame-ancestors 'none'; require-trusted-types-for 'script'"
            ),
            "Cross-Origin-Resource-Policy": "same-origin",
            "X-Content-Type-Options": "nosniff",
            "Referrer-Policy": "no-referrer",
            "Cache-Control": "no-cache",
        }
        if "gzip" in request.headers.get("Accept-Encoding", ""):
            body, headers["Content-Encoding"] = _compressed(body), "gzip"
        return web.Response(body=body, content_type=kind, charset="utf-8", headers=headers)

    async def _serve_socket(self, request: web.BaseRequest) -> web.StreamResponse:
        ws = web.WebSocketResponse(
            timeout=_CLOSE_TIMEOUT, heartbeat=_PING, compress=False, max_msg_size=MAX_MESSAGE
        )
        await ws.prepare(request)
        try:
            async with asyncio.timeout(HELLO_WAIT):
                first = await ws.receive()
            text = first.data if first.type is WSMsgType.TEXT else ""
            hello = msgspec.json.decode(text, type=PageHello)
        except (TimeoutError, msgspec.MsgspecError, RecursionError):
            await ws.close(code=WSCloseCode.POLICY_VIOLATION)
            return ws
        invited = self.admission.code is not None
        if (key := self.admission.admit(hello)) is None:
            await ws.close(code=Closed.REFUSED)
            return ws
        self._dismiss(Closed.OTHER_TAB)
        self._page = page = _SeatedPage(ws, request.transport)
        self._presenter.page_changed(True, by_code=invited)
        page.sending = asyncio.create_task(self._send_scenes(page, key))
        try:
            await self._take_input(page)
        finally:
            if self._page is page:
                self._dismiss(WSCloseCode.POLICY_VIOLATION)
                self._presenter.page_changed(False, by_code=False)
        await page.sending
        return ws

    def _dismiss(self, reason: int) -> None:
        if page := self._page:
            self._page, page.dismissed = None, reason
            page.stale.set()

    async def _send_scenes(self, page: "_SeatedPage", key: str) -> None:
        sent = b""
        with suppress(OSError):
            await page.ws.send_json({"key": key})
            while not page.dismissed:
                page.stale.clear()
                scene = self._scene()
                await page.ws.send_frame(b"{}" if scene == sent else scene, WSMsgType.TEXT)
                sent = scene
                with suppress(TimeoutError):
                    async with asyncio.timeout(_HEARTBEAT):
                        await page.stale.wait()
            if page.dismissed == WSCloseCode.GOING_AWAY:
                await page.ws.send_frame(self._scene(), WSMsgType.TEXT)
            await page.ws.close(code=page.dismissed)

    def _scene(self) -> bytes:
        return msgspec.json.encode({"taken": self._last_serial, "scene": self._presenter.draw()})

    async def _take_input(self, page: "_SeatedPage") -> None:
        """Until the page goes, or sends what ours never would."""
        now = asyncio.get_running_loop().time
        allowed, since = float(INPUTS_AT_ONCE), now()
        async for message in page.ws:
            allowed = min(allowed + (now() - since) * INPUTS_A_SECOND, INPUTS_AT_ONCE) - 1
            since = now()
            if page.dismissed or allowed < 0 or message.type is not WSMsgType.TEXT:
                return
            try:
                sent = msgspec.json.decode(message.data, type=PageInput)
            except (msgspec.MsgspecError, RecursionError):
                return
            if (
                sent.serial > self._last_serial
            ):  # after a cut, the page sends again what may be lost
                self._last_serial = sent.serial
                self._presenter.take(sent)
                self.changed()


class _SeatedPage:
    sending: asyncio.Task[None]

    def __init__(self, ws: web.WebSocketResponse, transport: asyncio.Transport | None) -> None:
        self.ws, self.transport = ws, transport
        self.stale = asyncio.Event()
        self.dismissed = 0  # the code to close with


class _ConnectionCounter(asyncio.Protocol):
    """Counts a connection, and hands it to aiohttp, which sets no limit on them."""

    def __init__(self, server: PageServer, http: web.Server) -> None:
        self._server, self._http = server, http

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._server.limit_connections(cast(asyncio.Transport, transport))
        transport.set_protocol(handler := self._http())
        handler.connection_made(transport)


@cache
def _compressed(body: bytes) -> bytes:
    return gzip.compress(body)


def _bound(ip: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in ip else socket.AF_INET
    with suppress(OSError):
        return socket.create_server((ip, port), family=family)
    try:
        return socket.create_server((ip, 0), family=family)
    except OSError as error:
        raise Failure(
            f"Cannot serve the page on {ip}.", "Check that this machine has that address."
        ) from error
