"""Holding a tournament as its organiser, and returning to one as a player."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, closing, nullcontext
from dataclasses import replace
from functools import partial
from ipaddress import ip_address

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from msgspec.structs import replace as amended

from p2pfleet.failure import Failure
from p2pfleet.lookalikes import is_visible, look_alike, seems_to_end_in
from p2pfleet.net.addresses import DEFAULT_PORT, address_text
from p2pfleet.net.lan import Network
from p2pfleet.net.listing import Listing
from p2pfleet.play.events import Hosting, Notice
from p2pfleet.play.organising import HubWire, Opened, OrganiserEvent, Organising
from p2pfleet.play.participant import Machine, Participant
from p2pfleet.play.runner import Outcome, is_players_name
from p2pfleet.play.tournament_runner import TournamentRunner
from p2pfleet.records.tournament import PHONE_MARK, REMOVED_MARK
from p2pfleet.start.invitations import new_code
from p2pfleet.start.network import Announcer, calling, open_or_any
from p2pfleet.start.plans import TournamentPlan
from p2pfleet.start.tournament_folder import finished_by_another, open_tournament
from p2pfleet.store.players import Players
from p2pfleet.store.tournaments import (
    OrganiserFile,
    OrganiserSecrets,
    Place,
    TournamentFolder,
    read_place,
)
from p2pfleet.wording import rules_label
from p2pfleet_protocol.link.guest import GuestLink
from p2pfleet_protocol.link.hub import Hub
from p2pfleet_protocol.link.packets import HUB_VERSION, Address
from p2pfleet_protocol.link.pairing import OPEN_CODE
from p2pfleet_protocol.tournament.admission import NamePolicy
from p2pfleet_protocol.tournament.organiser import Organiser
from p2pfleet_protocol.tournament.state import Tournament


def _may_enter_as(name: str) -> bool:
    """Whether a name can be seen, and imitates neither the computer nor a mark of the table's."""
    imitates = any(seems_to_end_in(name, mark) for mark in (REMOVED_MARK, PHONE_MARK))
    return is_visible(name) and is_players_name(name) and not imitates


NAME_POLICY = NamePolicy(_may_enter_as, look_alike)


Beside = Callable[[Organising], AbstractAsyncContextManager[object]]


def _is_own(network: Network, address: Address) -> bool:
    return ip_address(address[0]).is_loopback or address[0] in network.own_addresses()


async def organise(
    machine: Machine,
    network: Network,
    plan: TournamentPlan,
    name: str,
    key: Ed25519PrivateKey,
    show: Callable[[OrganiserEvent], None],
    stays: Callable[[], bool] = lambda: False,
    beside: Beside = nullcontext,
) -> Tournament:
    """Run the tournament in the plan's folder until there is a champion. Raises `Failure`.

    After the end it stays open for rulings for as long as `stays` is true. What `beside` gives
    is entered before the tournament is shown, and left when it has stopped.
    """
    if finished := finished_by_another(plan, key):
        show(Opened(finished))
        return finished
    with TournamentFolder(plan.folder).locked():
        tournament, mended = open_tournament(machine, plan, name, key)

        def show_with_notices(event: OrganiserEvent) -> None:
            show(event)
            for notice in mended if isinstance(event, Opened) else ():
                show(notice)

        with closing(OrganiserSecrets(machine.store, tournament.id)) as secrets:
            if tournament.champion and not (secrets.path.exists() or stays()):
                show_with_notices(Opened(tournament))
            else:
                await _hold(
                    machine,
                    network,
                    plan,
                    key,
                    tournament,
                    secrets,
                    show_with_notices,
                    stays,
                    beside,
                )
    return tournament


async def _hold(
    machine: Machine,
    network: Network,
    plan: TournamentPlan,
    key: Ed25519PrivateKey,
    tournament: Tournament,
    secrets: OrganiserSecrets,
    show: Callable[[OrganiserEvent], None],
    stays: Callable[[], bool],
    beside: Beside,
) -> None:
    """Open the port, announce the tournament, and run it."""
    saved = secrets.load() or OrganiserFile(new_code(), DEFAULT_PORT, None)
    opening = open_or_any(network, saved.port) if plan.port is None else network.open(plan.port)
    socket = await opening
    code = None if plan.open else plan.code or saved.code
    file = amended(saved, code=code, port=socket.port, start_at=plan.players or saved.start_at)
    links, terms = file.links_by_key(), tournament.terms
    is_own = partial(_is_own, network)
    hub = Hub(machine.entropy, code or OPEN_CODE, tournament.id, links.values(), is_own)
    wire, label = HubWire(machine, socket, hub), rules_label(terms.rules)
    name = tournament.founded.name
    listing = Listing(name, label, bool(code), terms.clock, version=HUB_VERSION, tournament=True)
    announcer = Announcer(network, wire.port)
    async with wire.running(lambda: announcer.announce_until_cancelled(tournament.id, listing)):
        secrets.save(file)
        folder = TournamentFolder(plan.folder, machine.store.disk)
        organiser = Organiser(
            key,
            tournament,
            links,
            file.nearby_keys(),
            record=folder.record,
            heard_at=lambda: hub.heard_elsewhere_at,
            names=NAME_POLICY,
            start_at=file.start_at,
            paused_until=machine.patient_until,
        )
        organising = Organising(machine, wire, organiser, folder, secrets, file, show)

        def opened(event: Hosting | Notice) -> None:
            show(Opened(tournament, organising, event) if isinstance(event, Hosting) else event)

        try:
            async with beside(organising):
                await announcer.show_hosting(opened, terms, code)
                await organising.run(stays)
        finally:
            if tournament.champion and not organiser.unaware_of_the_end:
                secrets.forget()


async def return_to(
    machine: Machine, network: Network, participant: Participant, stem: str, address: Address | None
) -> Outcome:
    """Take up a player's place. `address` is where the organiser is said to be now."""
    with closing(Place(machine.store, stem)) as place:
        if (file := read_place(place.path)) is None:
            raise Failure(f"{place.path} is damaged.", "Join the tournament again.")
        addresses = await network.resolve(address or file.address)
        link = GuestLink(machine.entropy, addresses, secret=file.link, hub=file.tournament)
        key = Players(machine.store).key_of(file.key)
        participant = replace(participant, name=file.name, key=key)
        async with calling(machine, network, link, participant.view) as wire:
            trying = f"Looking for {file.organiser}'s tournament at {address_text(addresses[0])}."
            participant.view.show(Notice(trying))
            return await TournamentRunner(machine, participant, wire, place).run()
