"""Founding a tournament or taking one up as its organiser, and returning to one as a player."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import replace

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from p2pfleet.failure import Failure, Misuse
from p2pfleet.net.addresses import DEFAULT_PORT, address_text
from p2pfleet.net.lan import Network
from p2pfleet.net.listing import Listing
from p2pfleet.play.events import Hosting, Notice
from p2pfleet.play.organising import HubWire, Opened, OrganiserEvent, Organising
from p2pfleet.play.participant import Machine, Participant
from p2pfleet.play.runner import Outcome, is_players_name
from p2pfleet.play.tournament_runner import TournamentRunner
from p2pfleet.records.tournament import damaged_log
from p2pfleet.start.invitations import new_code
from p2pfleet.start.network import Announcer, calling, open_or_any
from p2pfleet.start.plans import TOURNAMENT_CLOCK, TournamentPlan
from p2pfleet.store.players import Players
from p2pfleet.store.records import read_record
from p2pfleet.store.tournaments import (
    OrganiserFile,
    OrganiserSecrets,
    Place,
    TournamentFolder,
    read_place,
)
from p2pfleet.wording import folded_name, rules_label
from p2pfleet_protocol.fairplay.bodies import RulesFields
from p2pfleet_protocol.fairplay.entries import NO_ENTRY
from p2pfleet_protocol.game.presets import CLASSIC
from p2pfleet_protocol.link.guest import GuestLink
from p2pfleet_protocol.link.hub import Hub
from p2pfleet_protocol.link.packets import Address
from p2pfleet_protocol.link.pairing import OPEN_CODE
from p2pfleet_protocol.tournament.log import LOG_HEADER, Founded, sign_fact
from p2pfleet_protocol.tournament.organiser import Organiser
from p2pfleet_protocol.tournament.state import Tournament, is_torn_log, read_log


def _open(machine: Machine, plan: TournamentPlan, name: str, key: Ed25519PrivateKey) -> Tournament:
    """The one in the plan's folder, which is founded if there is none."""
    folder, public = TournamentFolder(plan.folder), key.public_key().public_bytes_raw()
    recorded = folder.recorded_pairings()  # first, since another program may be running it
    if not folder.log.exists():
        if recorded:
            sentence = f"{folder.path} has a tournament's records, but not its log."
            raise Failure(sentence, f"Put {folder.log.name} back, or choose another folder.")
        rules, clock = RulesFields.of(plan.rules or CLASSIC), plan.clock or TOURNAMENT_CLOCK
        nonce, time = machine.entropy(32), int(machine.date())
        entry = sign_fact(
            key, NO_ENTRY, Founded(name, public, nonce, time, rules, clock, plan.rounds)
        )
        folder.found(LOG_HEADER + entry)
    tournament, damage = read_log(log := read_record(folder.log))
    if damage and not is_torn_log(tournament, log):
        hint = "Put back a copy of it, or choose another folder for a new tournament."
        raise damaged_log(folder, damage, hint)
    _check_same(plan, tournament)
    if tournament.founded.key != public and not tournament.champion:
        raise Failure(
            f"The tournament in {folder.path} was founded by {tournament.founded.name}, "
            "with another key.",
            "Take it up from that data folder, or choose another folder for a new tournament.",
        )
    later = [number for number in recorded if number >= len(tournament.pairings)]
    if later and not tournament.champion:
        first = folder.record_path(later[0]).name
        raise Failure(
            f"The log {folder.log} is an older copy: it ends before the pairing of {first}.",
            "Put back a later copy. To go on from this one, move that record and those after it "
            "out of the folder; their results are lost.",
        )
    return tournament


def _check_same(plan: TournamentPlan, tournament: Tournament) -> None:
    terms, rounds = tournament.terms, tournament.founded.rounds
    for asked, founded, text in (
        (plan.rules, terms.rules, f"{rules_label(terms.rules)} rules"),
        (plan.clock, terms.clock, f"a clock of {terms.clock} s"),
        (plan.rounds, rounds, f"--rounds {rounds}" if rounds else "no --rounds"),
    ):
        if asked not in (None, founded):
            raise Misuse(
                f"{plan.folder} holds a tournament with {text}.",
                "Leave that option out to take it up, or choose another folder for a new one.",
            )


async def organise(
    machine: Machine,
    network: Network,
    plan: TournamentPlan,
    name: str,
    key: Ed25519PrivateKey,
    show: Callable[[OrganiserEvent], None],
) -> Tournament:
    """Until there is a champion. Raises `Failure`."""
    folder = TournamentFolder(plan.folder, machine.store.disk)
    with closing(OrganiserSecrets(machine.store, _open(machine, plan, name, key).id)) as secrets:
        tournament = _open(machine, plan, name, key)  # again, now that nobody else can write to it
        if tournament.champion and not secrets.path.exists():
            show(Opened(tournament))
            return tournament
        folder.write(folder.log, LOG_HEADER + b"".join(tournament.entries))  # less a torn entry
        saved = secrets.load() or OrganiserFile(new_code(), DEFAULT_PORT, None)
        opening = open_or_any(network, saved.port) if plan.port is None else network.open(plan.port)
        socket = await opening
        code = None if plan.open else plan.code or saved.code
        file = OrganiserFile(code, socket.port, plan.players or saved.start_at, saved.links)
        links, terms = file.links_by_key(), tournament.terms
        hub = Hub(machine.entropy, code or OPEN_CODE, tournament.id, links.values())
        wire, label = HubWire(machine, socket, hub), rules_label(terms.rules)
        listing = Listing(tournament.founded.name, label, bool(code), terms.clock, tournament=True)
        announcer = Announcer(network, wire.port)
        async with wire.running(lambda: announcer.announce_until_cancelled(tournament.id, listing)):
            secrets.save(file)
            organiser = Organiser(
                key,
                tournament,
                links,
                record=folder.record,
                admits=is_players_name,
                folded=folded_name,
                start_at=file.start_at,
                paused_until=machine.patient_until,
            )
            organising = Organising(machine, wire, organiser, folder, secrets, file, show)

            def opened(event: Hosting | Notice) -> None:
                show(Opened(tournament, organising, event) if isinstance(event, Hosting) else event)

            await announcer.show_hosting(opened, terms, code)
            await organising.run()
        secrets.forget()
    return tournament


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
            participant.view.show(Notice(f"{trying} If it is over, discard your place."))
            return await TournamentRunner(machine, participant, wire, place).run()
