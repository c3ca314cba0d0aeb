"""Serves the page's files to anyone who can reach it, and scenes to whoever holds a seat.

It uses only plain HTTP requests, since some iPhones leave a WebSocket hanging on an http: page.
"""

import asyncio
import logging
import socket
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from ipaddress import ip_address
from typing import TypeVar, cast

import msgspec
from aiohttp import web
from aiohttp.http import HttpProcessingError

from p2pfleet.failure import Failure
from p2pfleet.ui.browser.admission import PageHello, digest
from p2pfleet.ui.browser.files import HEADERS, compressed, headers_for, page_files
from p2pfleet.ui.browser.seat import Exchange, PageSeat, Reason, TurnedAway
from p2pfleet.ui.browser.transfers import download, upload

KEY_HEADER = "Seat-Key"
MAX_MESSAGE = 4096  # bytes
MAX_FROM_ONE_ADDRESS, MAX_CONNECTIONS = (
    16,
    128,
)  # besides the seats' own. A browser opens up to six.
BODY_WAIT = 10.0  # seconds
_KEPT_FOR_A_SEAT = 2  # connections: one whose request is held, and one that brings input
CLOSE_TIMEOUT = 1.0  # seconds

T = TypeVar("T")


def _is_our_error(record: logging.LogRecord) -> bool:
    """Say whether a logged error is the program's own, and not a stranger's malformed request."""
    return not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError | OSError))


_LOG = logging.getLogger(__name__)
_LOG.addFilter(_is_our_error)


class PageServer:
    address: tuple[str, int]  # while it listens

    def __init__(self, *seats: PageSeat) -> None:
        self.seats = list(seats)
        self._connections: dict[asyncio.Transport, str] = {}  # to each one's peer, the oldest first
        self._in_use: dict[PageSeat, deque[asyncio.Transport | None]] = {}

    def invitation(self, seat: PageSeat) -> str | None:
        """Return the address that takes a seat, while the seat has a code.

        The code is in the fragment, which no request carries, so a link's preview spends none.
        """
        return seat.admission.code and f"http://{self._hosts()[0]}/#{seat.admission.code}"

    @asynccontextmanager
    async def listening(self, ip: str, port: int = 0) -> AsyncIterator[None]:
        """Listen on that port, or on any if it is taken. At the end each page gets a last scene."""
        http = web.Server(self._answer, handler_cancellation=True, logger=_LOG, access_log=None)
        page_files()
        sock = _bound(ip, port)
        self.address = sock.getsockname()[:2]
        listener = await asyncio.get_running_loop().create_server(
            lambda: _ConnectionCounter(self, http), sock=sock
        )
        try:
            yield
        finally:
            present = (seat for seat in self.seats if seat.present)
            await asyncio.gather(*(seat.send_last_scene(CLOSE_TIMEOUT) for seat in present))
            listener.close()
            for transport in self._connections:
                transport.close()  # which first sends what has been written
            await http.shutdown(CLOSE_TIMEOUT)

    def limit_connections(self, new: asyncio.Transport) -> None:
        """Count a new connection and, past a limit, drop the oldest one that no seat is using."""
        self._connections = {t: peer for t, peer in self._connections.items() if not t.is_closing()}
        self._connections[new] = peer = (new.get_extra_info("peername") or [""])[0]
        in_use = {transport for latest in self._in_use.values() for transport in latest}
        idle = [transport for transport in self._connections if transport not in in_use]
        from_peer = [transport for transport in idle if self._connections[transport] == peer]
        if len(from_peer) > MAX_FROM_ONE_ADDRESS:
            from_peer[0].abort()
        elif len(idle) > MAX_CONNECTIONS:
            idle[0].abort()

    def _hosts(self) -> list[str]:
        """Return each `Host` header that means this server, the usual one first."""
        ip, port = self.address
        local = [f"localhost:{port}"] if ip_address(ip).is_loopback else []
        return [f"[{ip}]:{port}" if ":" in ip else f"{ip}:{port}", *local]

    async def _answer(self, request: web.BaseRequest) -> web.StreamResponse:
        """Answer a request. Any site may point its own name at this address, or post to it."""
        host, path = request.headers.get("Host"), request.raw_path.partition("?")[0]
        if host not in self._hosts():
            return _refusal(403, "Open this game by the address that p2pfleet shows.")
        if request.method == "GET":
            return _file(request, path)
        if request.method != "POST" or request.headers.get("Origin") != f"http://{host}":
            return _refusal(403, "Only the game's own page may send that.")
        try:
            match path:
                case "/enter":
                    return self._enter(await _read(request, PageHello))
                case "/exchange":
                    return await self._exchange(request)
                case "/upload":
                    return await upload(request, self._seat_of(request).stack)
                case "/download":
                    return download(self._seat_of(request).stack)
        except TurnedAway as turned_away:
            status = 429 if turned_away.reason is Reason.TOO_FAST else 403
            return _json(msgspec.json.encode({"reason": turned_away.reason}), status)
        except _Unreadable:
            return _refusal(400, "That is not what the game's page sends.")
        return _refusal(404, "There is no such page.")

    def _enter(self, hello: PageHello) -> web.Response:
        for seat in self.seats:
            if key := seat.enter(hello):
                return _json(msgspec.json.encode({"key": key, "portable": seat.portable}))
        raise TurnedAway(Reason.NO_SEAT)

    def _seat_of(self, request: web.BaseRequest) -> PageSeat:
        """Return the seat whose key the request carries. Raises `TurnedAway` if there is none."""
        holder = digest(request.headers.get(KEY_HEADER, ""))
        for seat in self.seats:
            if seat.admission.holder == holder:
                return seat
        raise TurnedAway(Reason.NO_SEAT)

    async def _exchange(self, request: web.BaseRequest) -> web.Response:
        sent = await _read(request, Exchange)
        seat = self._seat_of(request)  # only now: a new code may have been shown meanwhile
        latest = self._in_use.setdefault(seat, deque(maxlen=_KEPT_FOR_A_SEAT))
        if request.transport not in latest:
            latest.append(request.transport)
        scene = await seat.exchange(sent)
        return _json(scene) if scene else web.Response(status=204)


class _Unreadable(Exception):
    """A request's body is too long, too slow or of the wrong form."""


async def _read(request: web.BaseRequest, kind: type[T]) -> T:
    if (
        not 0 < (request.content_length or 0) <= MAX_MESSAGE
        or "Content-Encoding" in request.headers
    ):
        raise _Unreadable
    try:
        async with asyncio.timeout(BODY_WAIT):
            return msgspec.json.decode(await request.read(), type=kind)
    except (TimeoutError, ValueError, msgspec.MsgspecError, RecursionError) as error:
        raise _Unreadable from error


def _file(request: web.BaseRequest, path: str) -> web.Response:
    if (file := page_files().get(path)) is None:
        return _refusal(404, "There is no such page.")
    (kind, body), headers = file, headers_for(file[0])
    if "gzip" in request.headers.get("Accept-Encoding", ""):
        body, headers["Content-Encoding"] = compressed(body), "gzip"
    return web.Response(body=body, content_type=kind, charset="utf-8", headers=headers)


def _json(body: bytes, status: int = 200) -> web.Response:
    return web.Response(body=body, status=status, content_type="application/json")


def _refusal(status: int, sentence: str) -> web.Response:
    return web.Response(text=sentence, status=status, headers=HEADERS)


class _ConnectionCounter(asyncio.Protocol):
    """Counts a connection, and hands it to aiohttp, which sets no limit on them."""

    def __init__(self, server: PageServer, http: web.Server) -> None:
        self._server, self._http = server, http

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._server.limit_connections(cast(asyncio.Transport, transport))
        transport.set_protocol(handler := self._http())
        handler.connection_made(transport)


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
