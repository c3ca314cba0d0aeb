"""Serves the page's files to anyone who can reach it, and scenes to whoever holds a seat.

It uses only plain HTTP requests, since some iPhones leave a WebSocket hanging on an http: page.
"""

import asyncio
import logging
import socket
from collections import Counter, deque
from collections.abc import AsyncIterator, Callable, Sequence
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
from p2pfleet_protocol.link.packets import Address

KEY_HEADER = "Seat-Key"
MAX_MESSAGE = 4096  # bytes
MAX_CONNECTIONS = 128  # besides the seats' own
FAIR_SHARE = 16  # of those, for one address. A browser opens up to six.
BODY_WAIT = 10.0  # seconds
_KEPT_FOR_A_SEAT = 2  # connections: one whose request is held, and one that brings input
CLOSE_TIMEOUT = 1.0  # seconds

T = TypeVar("T")

Door = Callable[[PageHello], PageSeat]
"""Gives a seat to a page that has none, or raises `TurnedAway`."""


def _no_door(hello: PageHello) -> PageSeat:
    raise TurnedAway(Reason.NO_SEAT)


def _is_our_error(record: logging.LogRecord) -> bool:
    """Say whether a logged error is the program's own, and not a stranger's malformed request."""
    return not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError | OSError))


_LOG = logging.getLogger(__name__)
_LOG.addFilter(_is_our_error)


class PageServer:
    """Serves the page, and passes each request to the seat whose key it carries."""

    def __init__(self, *seats: PageSeat, door: Door = _no_door) -> None:
        self.seats = list(seats)
        self.addresses: list[Address] = []  # where it listens; the first is the one to show
        self._door = door
        self._http = web.Server(
            self._answer,
            handler_cancellation=True,
            auto_decompress=False,  # the page compresses nothing, so only a stranger would gain
            logger=_LOG,
            access_log=None,
        )
        self._listeners: dict[str, asyncio.Server] = {}  # by IP address
        self._connections: dict[asyncio.Transport, str] = {}  # to its peer; the longest idle first
        self._in_use: dict[PageSeat, deque[asyncio.Transport | None]] = {}

    def link_with(self, code: str | None) -> str | None:
        """Return the address for a page to open, if there is a code and the server listens.

        The code is in the fragment, which no request carries, so a link's preview spends none.
        """
        return f"http://{_hosts(self.addresses[0])[0]}/#{code}" if code and self.addresses else None

    def invitation(self, seat: PageSeat) -> str | None:
        """Return the address that takes a seat, while the seat has a code."""
        return self.link_with(seat.admission.code)

    def remove(self, seat: PageSeat) -> None:
        """Turn away any page that has the seat, and forget it."""
        seat.hand_to("")
        self.seats.remove(seat)
        self._in_use.pop(seat, None)

    @asynccontextmanager
    async def serving(self) -> AsyncIterator[None]:
        """Serve wherever `listen_on` says meanwhile. At the end each page gets a last scene."""
        page_files()
        try:
            yield
        finally:
            present = (seat for seat in self.seats if seat.present)
            await asyncio.gather(*(seat.send_last_scene(CLOSE_TIMEOUT) for seat in present))
            for listener in self._listeners.values():
                listener.close()
            for transport in self._connections:
                transport.close()  # which first sends what has been written
            await self._http.shutdown(CLOSE_TIMEOUT)

    async def listen_on(self, addresses: Sequence[Address]) -> None:
        """Listen on these addresses and no others, on any port where that one is taken."""
        listeners, wanted = self._listeners, dict(addresses)
        for ip in listeners.keys() - wanted.keys():
            listeners.pop(ip).close()
        try:
            for ip in (ip for ip in wanted if ip not in listeners):
                listeners[ip] = await asyncio.get_running_loop().create_server(
                    lambda: _ConnectionCounter(self, self._http), sock=_bound(ip, wanted[ip])
                )
        finally:
            open_ips = (ip for ip in wanted if ip in listeners)
            self.addresses = [listeners[ip].sockets[0].getsockname()[:2] for ip in open_ips]

    def limit_connections(self, new: asyncio.Transport) -> None:
        """Count a new connection and, past the limit, drop the longest idle that no seat is using.

        Addresses that hold more than their share lose theirs first.
        """
        self._connections = {t: peer for t, peer in self._connections.items() if not t.is_closing()}
        self._connections[new] = (new.get_extra_info("peername") or [""])[0]
        in_use = {transport for latest in self._in_use.values() for transport in latest}
        idle = {t: peer for t, peer in self._connections.items() if t not in in_use}
        if len(idle) > MAX_CONNECTIONS:
            held = Counter(idle.values())
            min(idle, key=lambda transport: held[idle[transport]] <= FAIR_SHARE).abort()

    async def _answer(self, request: web.BaseRequest) -> web.StreamResponse:
        """Answer a request, or refuse it if its host or its origin is not this server.

        Any site may point its own name at this address, or post to it.
        """
        if (transport := request.transport) in self._connections and transport:
            self._connections[transport] = self._connections.pop(transport)
        host, path = request.headers.get("Host"), request.raw_path.partition("?")[0]
        if not (reached := request.get_extra_info("sockname")) or host not in _hosts(reached[:2]):
            return _refusal(403, "Open this game by the address that p2pfleet shows.")
        if request.method == "GET":
            return _file(request, path)
        if request.method != "POST" or request.headers.get("Origin") != f"http://{host}":
            return _refusal(403, "Only the game's own page may send that.")
        try:
            match path:
                case "/enter":
                    return await self._enter(request, reached[:2])
                case "/exchange":
                    return await self._exchange(request, reached[:2])
                case "/upload":
                    return await upload(request, self._held_by(request).stack)
                case "/download":
                    return download(self._held_by(request).stack)
        except TurnedAway as turned_away:
            status = 429 if turned_away.reason is Reason.TOO_FAST else 403
            return _json(msgspec.json.encode({"reason": turned_away.reason}), status)
        except _Unreadable:
            return _refusal(400, "That is not what the game's page sends.")
        return _refusal(404, "There is no such page.")

    async def _enter(self, request: web.BaseRequest, reached: Address) -> web.Response:
        """Seat a page by a seat's own code, or else by a key that it holds, or else at the door.

        No key holds two seats, so the seat that is entered is the one whose code was spent.
        """
        hello = await _read(request, PageHello)
        is_new = self._seat_of(hello.keys[0]) is None
        by_code = is_new and any(seat.admission.redeem(hello) for seat in self.seats)
        key = next(filter(self._seat_of, hello.keys), hello.keys[0])
        seat = self._seat_of(key) or self._door(hello)
        _note_route(seat, request, reached)
        seat.enter(hello.tab, by_code=by_code)
        return _json(msgspec.json.encode({"key": key, "portable": seat.portable}))

    def _seat_of(self, key: str) -> PageSeat | None:
        holder = digest(key)
        return next((seat for seat in self.seats if seat.admission.holder == holder), None)

    def _held_by(self, request: web.BaseRequest) -> PageSeat:
        """Return the seat whose key the request carries. Raises `TurnedAway` if there is none."""
        if seat := self._seat_of(key := request.headers.get(KEY_HEADER, "")):
            return seat
        ousted = digest(key) in (seat.admission.ousted for seat in self.seats)
        raise TurnedAway(Reason.NEW_CODE if ousted else Reason.NO_SEAT)

    async def _exchange(self, request: web.BaseRequest, reached: Address) -> web.Response:
        sent = await _read(request, Exchange)
        # Only now, since a new code may have been shown while the body was on its way.
        seat = self._held_by(request)
        _note_route(seat, request, reached)
        latest = self._in_use.setdefault(seat, deque(maxlen=_KEPT_FOR_A_SEAT))
        if request.transport not in latest:
            latest.append(request.transport)
        scene = await seat.exchange(sent)
        return _json(scene) if scene else web.Response(status=204)


def _note_route(seat: PageSeat, request: web.BaseRequest, reached: Address) -> None:
    seat.reached_at, seat.came_from = reached, request.remote or ""
    seat.distant = request.remote != reached[0]


def _hosts(address: Address) -> list[str]:
    """Return each `Host` header that means this address, the usual one first."""
    ip, port = address
    local = [f"localhost:{port}"] if ip_address(ip).is_loopback else []
    return [f"[{ip}]:{port}" if ":" in ip else f"{ip}:{port}", *local]


class _Unreadable(Exception):
    """A request's body is too long, too slow or of the wrong form."""


async def _read(request: web.BaseRequest, kind: type[T]) -> T:
    if not 0 < (request.content_length or 0) <= MAX_MESSAGE:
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
