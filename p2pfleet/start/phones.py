"""The players that an organiser's program runs for phones. Each is an ordinary player."""

from dataclasses import replace
from ipaddress import ip_address

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from p2pfleet.net.addresses import IP
from p2pfleet.net.udp import UdpSocket
from p2pfleet.play.organising import Organising
from p2pfleet.play.participant import Machine, Participant
from p2pfleet.play.runner import Outcome
from p2pfleet.play.tournament_runner import TournamentRunner
from p2pfleet.play.wire import Wire
from p2pfleet.start.tournament import NAME_POLICY
from p2pfleet.store.phones import PhoneFile, PhonesFolder
from p2pfleet_protocol.link.guest import GuestLink
from p2pfleet_protocol.tournament.admission import objection_to_newcomer
from p2pfleet_protocol.tournament.messages import NotAdmitted


def public_key_of(file: PhoneFile) -> bytes:
    return Ed25519PrivateKey.from_private_bytes(file.seed).public_key().public_bytes_raw()


class PhonePlayers:
    def __init__(self, machine: Machine, bind: IP | None, organising: Organising) -> None:
        self.organising, self.organiser = organising, organising.organiser
        self.tournament = organising.organiser.tournament
        self.folder = PhonesFolder(machine.store, self.tournament.id)
        self._machine = replace(machine, aside=organising.work_for_a_phone)
        self._own_ip = bind if bind and not bind.is_unspecified else ip_address("127.0.0.1")

    def objection_to(self, name: str) -> NotAdmitted | None:
        """Return the reason for which the organiser would now refuse a new player of that name."""
        return objection_to_newcomer(name, self.tournament, NAME_POLICY)

    def new_player(self, name: str) -> PhoneFile:
        return PhoneFile(name, self._machine.entropy(32), self._machine.entropy(32))

    async def play(self, file: PhoneFile, participant: Participant) -> Outcome:
        """Enter or return, and play until there is a champion or the player leaves.

        The link needs no code, so nobody who guesses at the laptops' code can keep a phone waiting.
        """
        machine = replace(self._machine, store=self.folder.store(file))
        participant = replace(
            participant,
            key=Ed25519PrivateKey.from_private_bytes(file.seed),
            clock_waits=lambda: self.organiser.time_stands_still,
        )
        self.organising.expect_phone(public_key_of(file), file.link)
        hub = str(self._own_ip), self.organising.port
        link = GuestLink(machine.entropy, [hub], secret=file.link, hub=self.tournament.id)
        wire = Wire(machine, await UdpSocket.open(self._own_ip, 0), link)
        async with wire.running():
            return await TournamentRunner(machine, participant, wire).run()
