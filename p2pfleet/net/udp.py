"""The game's one UDP socket, for IPv4 and IPv6 alike."""

import errno
import socket
from contextlib import suppress
from typing import Any, Protocol

import asyncio_dgram

from p2pfleet.failure import Failure
from p2pfleet.net.addresses import IP, from_sockaddr
from p2pfleet_protocol.link.packets import Address, Datagram


class Socket(Protocol):
    """Neither method raises: to the link, a failed send is one more lost datagram."""

    port: int

    async def send(self, datagram: bytes, address: Address) -> None: ...

    async def receive(self) -> Datagram: ...

    def close(self) -> None: ...


class PortBusy(Failure):
    pass


class UdpSocket:
    def __init__(self, stream: Any, family: int, port: int) -> None:
        self.port = port
        self._stream = stream
        self._family = family

    @classmethod
    async def open(cls, bind: IP | None, port: int) -> "UdpSocket":
        try:
            sock = _bound(bind, port)
        except OSError as error:
            if error.errno == errno.EADDRINUSE:
                hint = "Choose another with --port, or leave it out to get a free one."
                raise PortBusy(f"UDP port {port} is in use.", hint) from error
            raise Failure(
                f"Cannot listen on {bind or 'this machine'}, UDP port {port}: {error.strerror}.",
                "--bind and P2PFLEET_BIND take an address of this machine; "
                "ports below 1024 may need special rights.",
            ) from error
        return cls(await asyncio_dgram.from_socket(sock), sock.family, sock.getsockname()[1])

    async def send(self, datagram: bytes, address: Address) -> None:
        host, _, scope = address[0].partition("%")
        if self._family == socket.AF_INET6:
            target: Any = host if ":" in host else f"::ffff:{host}", address[1], 0, int(scope or 0)
        elif ":" in host:
            return  # an address of the wrong family would close the socket
        else:
            target = address
        # asyncio-dgram raises an earlier datagram's error here, and then does not send this one.
        for _attempt in range(2):
            with suppress(OSError):
                await self._stream.send(datagram, target)
                return

    async def receive(self) -> Datagram:
        while True:
            with suppress(OSError):
                datagram, source = await self._stream.recv()
                return datagram, from_sockaddr(source)

    def close(self) -> None:
        self._stream.close()


def _bound(bind: IP | None, port: int) -> socket.socket:
    dual = bind is None and socket.has_dualstack_ipv6()
    host = str(bind) if bind else "::" if dual else "0.0.0.0"
    family, kind, _, _, sockaddr = socket.getaddrinfo(
        host, port, type=socket.SOCK_DGRAM, flags=socket.AI_NUMERICHOST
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
