"""A UDP socket, for IPv4 and IPv6 alike.

It is read directly, not through an asyncio transport. That would take one datagram for each turn of
the loop, too few to get past a flood, and would report a failed send later, with no address.
"""

import asyncio
import errno
import socket
from contextlib import suppress
from typing import Any, Protocol

from p2pfleet.failure import Failure
from p2pfleet.net.addresses import IP, from_sockaddr
from p2pfleet_protocol.link.packets import Address, Datagram

_LARGEST = 9000  # of mDNS; the link drops what is too large for it
_BUFFER = 2**21  # bytes; Windows' own 64 KiB would not hold a window of chunks, or a room's answers
_YIELD_EVERY = 64  # datagrams
_LOWEST_FREE_PORT = 1024


class Socket(Protocol):
    port: int

    async def send(self, datagram: bytes, address: Address) -> OSError | None:
        """Why this machine would not send it, if it would not. To the link that is only a loss."""

    async def receive(self) -> Datagram: ...

    def close(self) -> None:
        """Not while a `receive` waits."""


class PortBusy(Failure):
    pass


class UdpSocket:
    def __init__(self, sock: socket.socket) -> None:
        self.port: int = sock.getsockname()[1]
        self._sock = sock
        self._dual = sock.family == socket.AF_INET6
        self._reads = 0
        sock.setblocking(False)
        with suppress(OSError):  # some systems refuse where others give what they can
            sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _BUFFER)

    @classmethod
    async def open(cls, bind: IP | None, port: int) -> "UdpSocket":
        try:
            return cls(bound(str(bind) if bind else None, port))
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
        host, _, scope = address[0].partition("%")
        target: Any = address
        if self._dual:
            target = host if ":" in host else f"::ffff:{host}", address[1], 0, int(scope or 0)
        while True:
            try:
                self._sock.sendto(datagram, target)
            except (ConnectionRefusedError, ConnectionResetError):
                continue  # an earlier datagram's bounce, reported once, in place of sending this
            except BlockingIOError:
                pass
            except OSError as error:
                return error
            return None

    async def receive(self) -> Datagram:
        loop = asyncio.get_running_loop()
        while True:
            self._reads += 1
            if self._reads % _YIELD_EVERY == 0:
                await asyncio.sleep(0)  # nothing below waits while there is more to read
            try:
                datagram, sockaddr = await loop.sock_recvfrom(self._sock, _LARGEST)
            except OSError:  # Windows reports each bounce, and each datagram that is too large
                continue
            if source := from_sockaddr(sockaddr):
                return datagram, source

    def close(self) -> None:
        self._sock.close()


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
