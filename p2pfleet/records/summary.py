"""What a match comes to, without the proof: all that the history and the standings need of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import msgspec

from p2pfleet_protocol.fairplay.referee import Phase
from p2pfleet_protocol.fairplay.verdict import Audit, Verdict
from p2pfleet_protocol.game.answers import Answer, Result
from p2pfleet_protocol.game.battle import Seat, Turn
from p2pfleet_protocol.game.fleet import Berth, Fleet
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.game.squares import Salvo


class Shooting(msgspec.Struct, frozen=True, array_like=True):
    """One seat's answered shots."""

    shots: int
    hits: int
    streak: int  # the most turns in a row with a hit

    @classmethod
    def of(cls, turns: Sequence[Turn], seat: Seat) -> "Shooting":
        own = [turn for turn in turns if turn.by is seat]
        runs = (list(run) for hit, run in groupby(own, lambda turn: turn.answer.hits > 0) if hit)
        return cls(
            sum(len(turn.salvo) for turn in own),
            sum(turn.answer.hits for turn in own),
            max(map(len, runs), default=0),
        )


@dataclass(frozen=True, slots=True)
class Play:
    """How a match went, with none of the proof."""

    rules: Rules
    turns: list[Turn]
    fleets: dict[Seat, Fleet]  # those revealed


_PackedTurn = tuple[Seat, Salvo, int, tuple[Result, ...] | None, tuple[int, ...]]


_PackedPlay = tuple[list[_PackedTurn], dict[Seat, tuple[Berth, ...]]]


class SeatSummary(msgspec.Struct, frozen=True, array_like=True):
    name: str
    key: bytes
    shooting: Shooting


class Summary(msgspec.Struct, frozen=True, array_like=True):
    """Of one record, as compared with any others of its match. The fields are those of `Audit`."""

    verdict: Verdict
    damage: str | None = None
    newer: bool = False
    unreadable: bool = False  # the file could not be read, which may pass
    match: bytes | None = None
    head: bytes = b""  # the hash of the last entry
    time: int = 0  # of the offer, by the host's word
    rules: Rules | None = None
    seats: dict[Seat, SeatSummary] = {}  # both, if there is a `match`
    names: dict[Seat, str] = {}  # what to call each, even if both took one name
    turns: int = 0
    phase: Phase = Phase.OFFER
    waiting_for: Seat | None = None
    winner: Seat | None = None
    own_winner: Seat | None = None
    resigned: Seat | None = None
    sank: bool = False  # the winner sank the whole fleet, so their count of shots means something
    convictions: dict[Seat, str] = {}  # the referee's finding on each who cheated
    unproved: int = 0
    parts_at: int | None = None
    packed: bytes = b""  # the play, which few readers need

    @property
    def sound(self) -> bool:
        """Whether it is of a match, and may be counted."""
        return bool(self.match) and self.verdict is not Verdict.INVALID

    @property
    def disputed(self) -> bool:
        """The copies part, and each player wins in one."""
        return bool(self.own_winner) and not (self.winner or self.convictions)

    def lost(self, seat: Seat) -> bool:
        """If both cheated, both lose."""
        return self.winner is seat.other or seat in self.convictions

    def play(self) -> Play:
        assert self.rules
        packed, berths = msgspec.msgpack.decode(self.packed, type=_PackedPlay)
        turns = [
            Turn(number, by, salvo, Answer(hits, results, sunk))
            for number, (by, salvo, hits, results, sunk) in enumerate(packed, 1)
        ]
        return Play(self.rules, turns, {seat: Fleet(fleet) for seat, fleet in berths.items()})


def summarise(audited: Audit) -> Summary:
    if not audited.entries:
        return Summary(audited.verdict, audited.damage, audited.newer)
    turns, battle, winner = audited.turns, audited.battle, audited.winner
    play: _PackedPlay = (
        [(t.by, t.salvo, t.answer.hits, t.answer.results, t.answer.sunk) for t in turns],
        {seat: fleet.berths for seat in Seat if (fleet := audited.revealed(seat))},
    )
    return Summary(
        audited.verdict,
        audited.damage,
        match=audited.match,
        head=audited.entries[-1].hash,
        time=audited.offer.time,
        rules=audited.rules,
        seats={
            seat: SeatSummary(player.name, player.key, Shooting.of(turns, seat))
            for seat, player in audited.players.items()
        },
        names={seat: audited.name(seat) for seat in Seat},
        turns=len(turns),
        phase=audited.phase,
        waiting_for=audited.waiting_for,
        winner=winner,
        own_winner=audited.own_winner,
        resigned=audited.resigned,
        sank=bool(battle and winner and battle.winner is winner and not audited.violations),
        convictions={violation.by: violation.message for violation in audited.violations},
        unproved=sum(map(audited.unproved, Seat)),
        parts_at=audited.parts_at,
        packed=msgspec.msgpack.encode(play),
    )
