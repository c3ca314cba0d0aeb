"""Multicast DNS on this machine's interfaces: zeroconf listens and answers, and we ask.

zeroconf's own way of asking cannot tell in time whether a game is the only one. Hosts ration
their multicast answers to one a second, and drop a question that is, byte for byte, one that they
have just seen. So each question here has its own id and comes from a port of its own (RFC 6762,
section 6.7). Every host answers that port at once, from an address that is thus known to work.
"""

import asyncio
import logging
import secrets
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass

from zeroconf import (  # type: ignore[attr-defined]  # exported, but missing from its __all__
    DNSAddress,
    DNSIncoming,
    DNSOutgoing,
    DNSPointer,
    DNSQuestion,
    DNSRecord,
    DNSService,
    DNSText,
    IPVersion,
    RecordUpdate,
    RecordUpdateListener,
    Zeroconf,
)
from zeroconf.asyncio import AsyncZeroconf

from p2pfleet.net.addresses import needs_scope
from p2pfleet.net.interfaces import Interface
from p2pfleet.net.udp import UdpSocket, bound

__all__ = ["DNSAddress", "DNSPointer", "DNSService", "DNSText"]

A, PTR, AAAA, SRV = 1, 12, 28, 33  # kinds of record
_GROUP, _GROUP_6, _PORT = "224.0.0.251", "ff02::fb", 5353
_QUERY, _INTERNET, _HOPS = 0, 1, 255

# zeroconf logs each interface that cannot send, which would print over the game.
logging.getLogger("zeroconf").setLevel(logging.CRITICAL)


@dataclass(frozen=True, slots=True)
class Answer:
    """The records of one packet."""

    records: list[DNSRecord]
    withdrawn: list[DNSRecord]
    source: str | None = None  # known only if it was sent to us alone


class Mdns(RecordUpdateListener):
    def __init__(self, on_answer: Callable[[Answer], None]) -> None:
        super().__init__()
        self.responders: list[Zeroconf] = []  # one for each IP version
        self._on_answer = on_answer
        self._askers: list[tuple[UdpSocket, str]] = []  # each with its group, the best first

    @classmethod
    @asynccontextmanager
    async def on(
        cls, ours: list[Interface], on_answer: Callable[[Answer], None], *, asking: bool
    ) -> AsyncIterator["Mdns"]:
        """Naming each interface works with no default route, and keeps to `--bind`."""
        self = cls(on_answer)
        # One for each adapter and IP version. IPv6 has no multicast on loopback.
        usable = [one for one in ours if one.ip.version == 4 or not one.ip.is_loopback]
        best = {(one.index, one.ip.version): one for one in reversed(usable)}
        chosen = [one for one in usable if best[one.index, one.ip.version] is one]
        async with AsyncExitStack() as stack:
            stack.push_async_callback(self._stop_answering, opened := list[AsyncZeroconf]())
            for version, only in (4, IPVersion.V4Only), (6, IPVersion.V6Only):
                if ips := [str(one.ip) for one in chosen if one.ip.version == version]:
                    with suppress(OSError, RuntimeError):  # the latter: an address has just gone
                        opened.append(AsyncZeroconf(interfaces=ips, ip_version=only))
            for each in opened:
                await each.zeroconf.async_wait_for_start()
                each.zeroconf.async_add_listener(self, None)
                self.responders.append(each.zeroconf)
            for one in chosen if asking else ():
                with suppress(OSError):
                    await stack.enter_async_context(self._asking_on(one))
            if not (self._askers if asking else self.responders):
                raise OSError("no interface can multicast")
            yield self

    async def ask(self, name: str, *kinds: int) -> OSError | None:
        """Returns the reason if the question could not be sent on the best interface."""
        errors = []
        for asker, group in self._askers:
            query = DNSOutgoing(_QUERY, multicast=False, id_=secrets.randbits(16))
            for kind in kinds:
                query.add_question(DNSQuestion(name, kind, _INTERNET))
            errors.append(await asker.send(query.packets()[0], (group, _PORT)))
        return errors[0]

    def ask_aloud(self, name: str, claim: DNSPointer | None = None) -> None:
        """So that everyone hears the answers. With a claim it is a probe, which is not rationed."""
        query = DNSOutgoing(_QUERY)
        query.add_question(DNSQuestion(name, PTR, _INTERNET))
        if claim:
            query.add_authorative_answer(claim)
        for responder in self.responders:
            responder.async_send(query)

    def async_update_records(self, zc: Zeroconf, now: float, records: list[RecordUpdate]) -> None:
        """What zeroconf overhears. A firewall may let in these answers, and not those to us."""
        live = [update.new for update in records if not update.new.is_expired(now)]
        self._on_answer(Answer(live, [u.new for u in records if u.new.is_expired(now)]))

    async def _stop_answering(self, opened: list[AsyncZeroconf]) -> None:
        for responder in self.responders:
            responder.async_remove_listener(self)
        await asyncio.gather(*(each.async_close() for each in opened))

    @asynccontextmanager
    async def _asking_on(self, one: Interface) -> AsyncIterator[None]:
        with bound(f"{one.ip}%{one.index}" if needs_scope(one.ip) else str(one.ip), 0) as sock:
            if one.ip.version == 4:
                sock.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_IF, one.ip.packed)
                sock.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_TTL, _HOPS)
            else:
                sock.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_MULTICAST_IF, one.index)
                sock.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_MULTICAST_HOPS, _HOPS)
            asker = UdpSocket(sock)
            self._askers.append(
                (asker, _GROUP if one.ip.version == 4 else f"{_GROUP_6}%{one.index}")
            )
            reading = asyncio.create_task(self._read(asker))
            try:
                yield
            finally:
                reading.cancel()
                await asyncio.wait([reading])

    async def _read(self, asker: UdpSocket) -> None:
        while True:
            datagram, (source, _) = await asker.receive()
            if (message := DNSIncoming(datagram)).valid and message.is_response():
                live = [record for record in message.answers() if record.ttl]
                self._on_answer(Answer(live, [], source))
