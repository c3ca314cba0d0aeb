"""One attempt to cheat the computer: a real match, of which the player makes the move that counts.

Each seat has its own referee and a key that is thrown away, and entries pass between them in
memory. The computer's referee takes nothing on trust, and its audit is the only verdict.
"""

import secrets
import time
from collections.abc import Callable
from dataclasses import replace

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from p2pfleet.cheat.forgery import ForgedFleet, Ring, last_ring
from p2pfleet.cheat.ways import Way
from p2pfleet.computer.simple import medium_salvo
from p2pfleet_protocol.fairplay.bodies import Body, Commit, ProvedAnswer, Reveal
from p2pfleet_protocol.fairplay.commitments import (
    Asked,
    HiddenFleet,
    fleet_salt,
    proved_board,
    read_claim,
)
from p2pfleet_protocol.fairplay.entries import Entry, sign_entry
from p2pfleet_protocol.fairplay.record import record_in
from p2pfleet_protocol.fairplay.referee import Phase, Referee
from p2pfleet_protocol.fairplay.signer import Signer
from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.game.answers import MISS, Answer
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.fleet import Fleet, check_fleet
from p2pfleet_protocol.game.placing import random_fleet
from p2pfleet_protocol.game.presets import CLASSIC, name_ships
from p2pfleet_protocol.game.squares import Salvo, Square
from p2pfleet_protocol.proofs.answer import answer_is_true
from p2pfleet_protocol.proofs.fleet import fleet_is_legal

RULES = replace(CLASSIC, rows=5, columns=5, ships=name_ships([3, 2]))
PLAYER, COMPUTER = Seat.HOST, Seat.GUEST

_A_MISS = Answer(hits=0, results=(MISS,), sunk=())


class Attempt:
    """Call `lock`, unless the way is `overlap`. Then call `cheat` or `be_honest`, once."""

    def __init__(self, way: Way) -> None:
        self.way = way
        self._rng = secrets.SystemRandom()
        self._key, self._secret = Ed25519PrivateKey.generate(), secrets.token_bytes(32)
        self._player = Signer(PLAYER, self._key, Referee())
        self._computer = Signer(COMPUTER, Ed25519PrivateKey.generate(), Referee())
        self.audit = Audit(self._computer.referee)
        self.fleet = random_fleet(replace(RULES, touching=False), self._rng)  # until `lock`
        self.salt = fleet_salt(self._secret)
        self.shot: Square | None = None  # the hit that the player has to answer
        self.turns_before = 0  # how many had been answered when the moment to cheat came
        self.ring: Ring | None = None  # that decided the proof of the player's move, if it had one
        self._open_match()
        self.scope = self._player.referee.scope(PLAYER)

    @property
    def record(self) -> bytes:
        return record_in(self.audit)

    def hash_of(self, fleet: Fleet) -> bytes:
        """Return the hash that this fleet gives with the player's salt."""
        return self.scope.salted_hash(fleet, self.salt)

    def lock(self, fleet: Fleet) -> None:
        """Commit to a legal fleet, and play honestly until the moment to cheat has come.

        That is the computer's first hit or, for `swap`, the player's reveal after losing.
        """
        self._place(fleet)
        self._play(self._losing_salvo, until=self._is_the_moment)
        self.shot, self.turns_before = next(iter(self.audit.salvo), None), len(self.audit.turns)

    def cheat(self, fleet: Fleet) -> None:
        """Sign and send the dishonest move. `fleet` is where the player now wants their ships."""
        match self.way:
            case Way.LIE:
                forged = ForgedFleet(self.scope, self.fleet, self._secret)
                body: Body = forged.claim(self._asked(), _A_MISS)
            case Way.MOVE:  # this proof is sound, but not for the squares that were sealed
                body = HiddenFleet(self.scope, fleet, self._secret).answer(self._asked())
            case Way.OVERLAP:
                self.fleet, body = fleet, ForgedFleet(self.scope, fleet, self._secret).commit
            case Way.SWAP:
                body = Reveal(fleet.berths, self._secret)
        self._look_at(body)
        # The player's own signer would refuse this, so it is signed directly.
        chain = self._player.referee.chain
        raw = sign_entry(self._key, PLAYER, chain.head, chain.format.write(body))
        self._computer.referee.take(raw)

    def be_honest(self, fleet: Fleet) -> None:
        """Make the honest move in place of the cheat, and play the match out.

        `fleet` is used only by `overlap`, whose moment comes before a fleet is locked.
        """
        if self.way is Way.OVERLAP:
            self._place(fleet)
        body = self._player.routine()
        assert body
        self._look_at(body)
        self._play(lambda: self._best_salvo(PLAYER), until=lambda: False)

    def _open_match(self) -> None:
        nonce, pairing = secrets.token_bytes(32), secrets.token_bytes(32)
        now = int(time.time())
        self._send(
            self._player.offer(
                RULES, "Player", nonce=nonce, time=now, pairing=pairing, first=COMPUTER
            )
        )
        self._send(self._computer.accept("Computer", secrets.token_bytes(32)))
        self._computers_fleet = random_fleet(RULES, self._rng)
        self._computer.place(self._computers_fleet, secrets.token_bytes(32))

    def _place(self, fleet: Fleet) -> None:
        check_fleet(RULES, fleet)
        self.fleet = fleet
        self._player.place(fleet, self._secret)

    def _send(self, entry: Entry) -> None:
        (self._computer if entry.seat is PLAYER else self._player).referee.take(entry.raw)

    def _play(self, players_salvo: Callable[[], Salvo], until: Callable[[], bool]) -> None:
        while not (self.audit.over or until()):
            signer = self._player if self.audit.waiting_for is PLAYER else self._computer
            if body := signer.routine():
                self._send(signer.sign(body))
            elif signer is self._player:
                self._send(signer.shoot(players_salvo()))
            else:
                self._send(signer.shoot(self._best_salvo(COMPUTER)))

    def _is_the_moment(self) -> bool:
        if self.way is Way.SWAP:
            return self._player.owes(Phase.REVEAL)
        return self._player.owes(Phase.ANSWER) and self.audit.salvo[0] in self.fleet.ship_at

    def _best_salvo(self, seat: Seat) -> Salvo:
        """Return where the computer would fire, from nothing but the answers that it has had."""
        assert self.audit.battle
        return medium_salvo(self.audit.battle.knowledge[seat], 1, self._rng)

    def _losing_salvo(self) -> Salvo:
        """Fire at water for the player, so that they do not win before their moment comes."""
        assert self.audit.battle
        unshot, ships = self.audit.battle.knowledge[PLAYER].unshot(), self._computers_fleet.ship_at
        return (min(unshot, key=lambda square: (square in ships, self._rng.random())),)

    def _asked(self) -> Asked:
        referee = self._computer.referee
        return referee.asked(referee.chain.head)

    def _look_at(self, body: Body) -> None:
        """Note the numbers that the referee will compare when it checks this body's proof."""
        if isinstance(body, Commit):
            context = self.scope.context(body.fleet)
            self.ring = last_ring(context, body.proof, lambda party: fleet_is_legal(party, RULES))
        elif isinstance(body, ProvedAnswer):
            assert self._player.hidden
            asked, board = self._asked(), proved_board(self.scope, self._player.hidden.commit)
            claim = read_claim(RULES, asked, body)
            self.ring = last_ring(
                asked.context(claim),
                body.proof,
                lambda party: answer_is_true(party, board, asked.known, asked.salvo, claim),
            )
