"""Taking a stored match up again."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, closing
from dataclasses import replace
from functools import partial

from p2pfleet.failure import Failure
from p2pfleet.net.lan import Network
from p2pfleet.play.context import Machine, Side
from p2pfleet.play.events import Notice
from p2pfleet.play.keeper import Resumption
from p2pfleet.play.runner import Outcome, Runner
from p2pfleet.play.wire import Wire
from p2pfleet.start.friend import key_of
from p2pfleet.start.hosting import Announcer, open_or_any
from p2pfleet.store.journal import StoredMatch
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.link.guest import GuestLink
from p2pfleet_protocol.link.host import HostLink
from p2pfleet_protocol.link.packets import Address


@asynccontextmanager
async def loaded(machine: Machine, stem: str) -> AsyncIterator[Resumption]:
    store = machine.store
    with closing(store.journal(stem)) as journal:
        stored: StoredMatch = await machine.aside(journal.load)
        own = stored.audit.players[stored.file.secrets.seat]
        key = key_of(store, own.name) if stored.file.company.friend else store.identity()
        if own.key != key.public_key().public_bytes_raw():
            raise Failure(
                "This match was begun under another identity key.",
                f"Put that key back in {store.home}, or discard the match.",
            )
        yield Resumption(journal, stored)


async def reconnect(
    machine: Machine, network: Network, side: Side, resumption: Resumption, address: Address | None
) -> Outcome:
    """`address` is where a guest has been told that the host is now."""
    file = resumption.stored.file
    assert file.address
    side = replace(side, lobby_timeout=side.match_timeout)  # a host may hold only its offer
    job: Callable[[], Awaitable[None]]
    if file.secrets.seat is Seat.HOST:
        socket = await open_or_any(network, file.address[1])
        host_link = HostLink(machine.entropy, secret=file.secrets.pairing)
        wire = Wire(machine, socket, host_link, side.view)
        side = replace(side, view=(announcer := Announcer(network, wire, side.view)))
        job, waiting = announcer.run, f"Listening on UDP port {socket.port}."
    else:
        addresses = await network.resolve(address or file.address)
        link = GuestLink(machine.entropy, addresses, secret=file.secrets.pairing)
        wire = Wire(machine, await network.open(0), link, side.view)
        job = partial(wire.follow_host, network)
        waiting = "Trying {}, UDP port {}.".format(*addresses[0])
    async with wire.running(job):
        side.view.show(Notice(waiting))
        return await Runner(machine, side, wire, resumption).run()
