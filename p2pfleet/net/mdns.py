"""Multicast DNS on this machine's interfaces. zeroconf writes and reads the packets.

Its own responder and browser cannot tell in time whether a game is the only one. They drop a
question that is, byte for byte, one seen within a second, and they repeat every answer to the whole
network, so that one search among seventy hosts has thousands of packets parsed.
"""

import asyncio
import logging
import secrets
import socket
import struct
import sys
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import ExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from ipaddress import ip_address

from zeroconf import (  # type: ignore[attr-defined]  # exported, but missing from its __all__
    DNSAddress,
    DNSIncoming,
    DNSOutgoing,
    DNSPointer,
    DNSQuestion,
    DNSRecord,
    DNSService,
    DNSText,
)

from p2pfleet.net.interfaces import Interface
from p2pfleet.net.udp import UdpSocket
from p2pfleet_protocol.link.packets import Address

__all__ = ["DNSAddress", "DNSPointer", "DNSQuestion", "DNSRecord", "DNSService", "DNSText"]

A, PTR, AAAA, SRV = 1, 12, 28, 33  # kinds of record
PORT = 5353
_GROUPS = {4: ip_address("224.0.0.251"), 6: ip_address("ff02::fb")}
_QUERY, _RESPONSE, _INTERNET, _HOPS = 0, 0x8400, 1, 255

# zeroconf logs each packet that it cannot read, which would print over the game.
logging.getLogger("zeroconf").setLevel(logging.CRITICAL)


@dataclass(frozen=True, slots=True)
class Answer:
    records: list[DNSRecord]
    withdrawn: list[DNSRecord]
    source: str | None = None  # only if it was sent to us alone, which proves a way back


@dataclass(frozen=True, slots=True)
class Query:
    id: int
    questions: list[DNSQuestion]
    known: list[DNSRecord]  # answers that need not be given
    source: Address


class _Multicaster:
    """One socket, for one IP version, that sends on each adapter in turn."""

    def __init__(self, sock: socket.socket, udp: UdpSocket, ours: list[Interface]) -> None:
        self.version, self.socket, self._sock = ours[0].ip.version, udp, sock
        self._ours = ours

    @classmethod
    async def open(cls, ours: list[Interface], port: int) -> "_Multicaster":
        """`ours` has one address for each adapter, the best first."""
        version = ours[0].ip.version
        sock = socket.socket(socket.AF_INET if version == 4 else socket.AF_INET6, socket.SOCK_DGRAM)
        try:
            if port:  # shared with the system's own responder, and with other games
                sock.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
                if sys.platform != "win32":
                    sock.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
            if version == 4:
                sock.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_TTL, _HOPS)
            else:
                sock.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, 1)
                sock.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_MULTICAST_HOPS, _HOPS)
            sock.bind(("", port))
        except OSError:
            sock.close()
            raise
        for one in ours if port else ():
            with suppress(OSError):  # not every adapter can, and Linux allows twenty
                _join_group(sock, one)
        return cls(sock, await UdpSocket.over(sock), ours)

    async def send(self, packet: bytes) -> OSError | None:
        """Returns the reason if it could not be sent on the best interface."""
        errors = [await self._send_on(one, packet) for one in self._ours]
        return errors[0]

    async def _send_on(self, one: Interface, packet: bytes) -> OSError | None:
        group = str(_GROUPS[self.version])
        try:
            if self.version == 4:
                self._sock.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_IF, one.ip.packed)
            else:
                self._sock.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_MULTICAST_IF, one.index)
                group += f"%{one.index}"
        except OSError as error:
            return error
        return await self.socket.send(packet, (group, PORT))


def _join_group(sock: socket.socket, one: Interface) -> None:
    group = _GROUPS[one.ip.version].packed
    if one.ip.version == 4:
        sock.setsockopt(socket.IPPROTO_IP, socket.IP_ADD_MEMBERSHIP, group + one.ip.packed)
    else:
        index = struct.pack("I", one.index)
        sock.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_JOIN_GROUP, group + index)


class Mdns:
    """One port, on all of `ours`. On `PORT` it hears everything; on any other, only replies."""

    def __init__(self, casters: list[_Multicaster]) -> None:
        self._casters = casters

    @classmethod
    @asynccontextmanager
    async def on(
        cls, ours: list[Interface], port: int, about: str, hear: Callable[[Answer | Query], None]
    ) -> AsyncIterator["Mdns"]:
        """Only packets from a network of ours, which have the first label of `about`, are read."""
        # Naming each interface works with no default route. IPv6 has no multicast on loopback.
        usable = [one for one in ours if one.ip.version == 4 or not one.ip.is_loopback]
        with ExitStack() as sockets:
            casters = []
            for version in dict.fromkeys(one.ip.version for one in usable):
                by_adapter: dict[int, Interface] = {}
                for one in usable:
                    if one.ip.version == version:
                        by_adapter.setdefault(one.index, one)
                with suppress(OSError):
                    casters.append(await _Multicaster.open(list(by_adapter.values()), port))
                    sockets.callback(casters[-1].socket.close)
            if not casters:
                raise OSError("no interface can multicast")
            label = about.partition(".")[0].encode().lower()
            readers = [asyncio.create_task(_read(c.socket, ours, label, hear)) for c in casters]
            try:
                yield cls(casters)
            finally:
                for reader in readers:
                    reader.cancel()
                await asyncio.wait(readers)

    async def ask(self, name: str, kinds: Iterable[int]) -> OSError | None:
        """Each question has an id of its own, so that nobody takes it for a repeat."""
        errors = []
        for caster in self._casters:
            query = DNSOutgoing(_QUERY, multicast=False, id_=secrets.randbits(16))
            for kind in kinds:
                query.add_question(DNSQuestion(name, kind, _INTERNET))
            errors.append(await caster.send(query.packets()[0]))
        return errors[0]

    async def tell(self, records: list[DNSRecord]) -> None:
        packet = _with(records, DNSOutgoing(_RESPONSE))
        for caster in self._casters:
            await caster.send(packet)

    async def reply(self, query: Query, question: DNSQuestion, records: list[DNSRecord]) -> None:
        """To the asker alone: RFC 6762, section 6.7."""
        response = DNSOutgoing(_RESPONSE, multicast=False, id_=query.id)
        response.add_question(question)
        for caster in self._casters:
            if (caster.version == 6) == (":" in query.source[0]):
                await caster.socket.send(_with(records, response), query.source)


def _with(records: list[DNSRecord], response: DNSOutgoing) -> bytes:
    for record in records:
        response.add_answer_at_time(record, 0)
    return response.packets()[0]


async def _read(
    sock: UdpSocket, ours: list[Interface], label: bytes, hear: Callable[[Answer | Query], None]
) -> None:
    while True:
        datagram, source = await sock.receive()
        if label not in datagram.lower():
            continue
        ip = ip_address(source[0].partition("%")[0])
        if not any(ip in one.address.network for one in ours):
            continue
        if not (message := DNSIncoming(datagram)).valid:
            continue
        records = message.answers()
        if message.is_query():
            hear(Query(message.id, message.questions, records, source))
        else:
            live, withdrawn = [r for r in records if r.ttl], [r for r in records if not r.ttl]
            hear(Answer(live, withdrawn, None if sock.port == PORT else source[0]))
