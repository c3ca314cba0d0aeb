"""Waiting for a guest on the network."""

import shlex
from dataclasses import replace

from p2pfleet.failure import Failure
from p2pfleet.net.addresses import DEFAULT_PORT, address_text
from p2pfleet.net.lan import Network
from p2pfleet.net.listing import Listing
from p2pfleet.net.udp import PortBusy, Socket
from p2pfleet.play.context import Machine, Side, Terms
from p2pfleet.play.events import Hosting
from p2pfleet.play.runner import Outcome, Runner
from p2pfleet.play.series import Series
from p2pfleet.play.wire import Wire
from p2pfleet.present.sentences import rules_label
from p2pfleet.start.codes import code_text
from p2pfleet_protocol.link.host import HostLink
from p2pfleet_protocol.link.pairing import OPEN_CODE


async def open_or_any(network: Network, port: int) -> Socket:
    try:
        return await network.open(port)
    except PortBusy:
        return await network.open(0)


async def host(
    machine: Machine, network: Network, side: Side, terms: Terms, code: str | None, port: int | None
) -> Outcome:
    """With no code, the game is open to anyone."""
    machine.store.identity()
    machine.store.check_writable()
    socket = await (open_or_any(network, DEFAULT_PORT) if port is None else network.open(port))
    wire = Wire(machine, socket, HostLink(machine.entropy, code=code or OPEN_CODE))
    shown = code_text(code) if code else None
    commands = tuple(
        f"p2pfleet join {shlex.quote(address_text((ip, socket.port)))}"
        + (f" --code {shown}" if shown else "")
        for ip in network.own_addresses()
    )
    listing = Listing(side.name, rules_label(terms.rules), code is not None)
    instance = machine.entropy(8).hex()
    async with wire.running(lambda: wire.advertise(network, side.view, instance, listing)):
        side.view.show(Hosting(terms.rules, shown, commands))
        outcome = await Runner(machine, side, wire, Series(machine, side, terms)).run()
    if outcome.timed_out and not outcome.table:
        hint = f"Check that this machine's firewall lets UDP port {socket.port} in."
        failure = Failure(f"Nobody joined within {side.lobby_timeout:g} s.", hint)
        return replace(outcome, failure=failure)
    return outcome
