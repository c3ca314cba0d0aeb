"""A UDP socket, for IPv4 and IPv6 alike."""

import errno
import socket
from contextlib import suppress
from typing import Any, Protocol

import asyncio_dgram

from p2pfleet.failure import Failure
from p2pfleet.net.addresses import IP, from_sockaddr
from p2pfleet_protocol.link.packets import Address, Datagram

_LARGEST = 2**16  # of UDP; the link drops what is too large for it
_BUFFER = 2**21  # bytes; Windows' own 64 KiB would not hold a window of chunks
_MOST_IN_A_ROW = 64  # datagrams read before the rest of the program gets a turn
_BOUNCES = ConnectionRefusedError, ConnectionResetError  # of an earlier datagram
_LOWEST_FREE_PORT = 1024


class Socket(Protocol):
    port: int

    async def send(self, datagram: bytes, address: Address) -> OSError | None:
        """Why this machine would not send it, if it would not. To the link that is only a loss."""

    async def receive(self) -> Datagram:
        """One task must call this all the time: what it has not taken is kept, without bound."""

    def close(self) -> None: ...


class PortBusy(Failure):
    pass


class UdpSocket:
    def __init__(self, sock: socket.socket, stream: Any) -> None:
        self.port: int = sock.getsockname()[1]
        self._sock, self._stream = sock, stream
        self._dual = sock.family == socket.AF_INET6
        self._in_a_row = 0

    @classmethod
    async def over(cls, sock: socket.socket) -> "UdpSocket":
        with suppress(OSError):  # some systems refuse where others give what they can
            sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _BUFFER)
        return cls(sock, await asyncio_dgram.from_socket(sock))

    @classmethod
    async def open(cls, bind: IP | None, port: int) -> "UdpSocket":
        try:
            return await cls.over(bound(str(bind) if bind else None, port))
        except OSError as error:
            # Hyper-V, WSL and Docker reserve ranges of ports, which Windows then forbids.
            reserved = isinstance(error, PermissionError) and port >= _LOWEST_FREE_PORT
            if reserved or error.errno == errno.EADDRINUSE:
                why = "reserved by the system" if reserved else "in use"
                hint = "Choose another with --port, or leave it out to get a free one."
                raise PortBusy(f"UDP port {port} is {why}.", hint) from error
            raise Failure(
                f"Cannot listen on {bind or 'this machine'}, UDP port {port}: {error.strerror}.",
                "--bind and P2PFLEET_BIND take an address of this machine; "
                "ports below 1024 may need special rights.",
            ) from error

    async def send(self, datagram: bytes, address: Address) -> OSError | None:
        # An address of the wrong family would close the socket.
        if ":" in address[0] and not self._dual:
            return OSError(errno.EAFNOSUPPORT, "IPv6 is not available")
        while self._next_error():
            pass  # each would be raised in place of sending
        for _attempt in range(2):
            await self._stream.send(datagram, self._sockaddr(address))
            if not isinstance(error := self._next_error(), _BOUNCES):
                return error
        return None

    def _sockaddr(self, address: Address) -> tuple[Any, ...]:
        if not self._dual:
            return address
        host, _, scope = address[0].partition("%")
        return host if ":" in host else f"::ffff:{host}", address[1], 0, int(scope or 0)

    def _next_error(self) -> OSError | None:
        """asyncio-dgram keeps every error for later, whether of a send or of a read."""
        try:
            _ = self._stream.exception
        except OSError as error:
            return error
        return None

    async def receive(self) -> Datagram:
        while True:
            try:
                datagram, sockaddr = self._from_backlog() or await self._stream.recv()
            except OSError:  # Windows reports each bounce
                continue
            self._in_a_row = (self._in_a_row + 1) % _MOST_IN_A_ROW
            if source := from_sockaddr(sockaddr):
                return datagram, source

    def _from_backlog(self) -> tuple[bytes, Any] | None:
        """The stream gives one datagram for each turn of the loop: too few to get past a flood."""
        if self._in_a_row:
            try:
                return self._sock.recvfrom(_LARGEST)
            except OSError:
                self._in_a_row = 0
        return None

    def close(self) -> None:
        self._stream.close()


def bound(host: str | None, port: int) -> socket.socket:
    """With no host, on every address of both kinds."""
    dual = host is None and socket.has_dualstack_ipv6()
    family, kind, _, _, sockaddr = socket.getaddrinfo(
        host or ("::" if dual else "0.0.0.0"),
        port,
        type=socket.SOCK_DGRAM,
        flags=socket.AI_NUMERICHOST,
    )[0]
    sock = socket.socket(family, kind)
    try:
        if dual:
            sock.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, 0)
        sock.bind(sockaddr)
    except OSError:
        sock.close()
        raise
    return sock
