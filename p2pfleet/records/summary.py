"""The facts of a match without its proofs. The history and the standings need nothing more."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import msgspec

from p2pfleet_protocol.fairplay.referee import Phase
from p2pfleet_protocol.fairplay.verdict import Audit, Verdict
from p2pfleet_protocol.fairplay.violations import Kind
from p2pfleet_protocol.game.answers import Answer, Result
from p2pfleet_protocol.game.battle import Seat, Turn
from p2pfleet_protocol.game.fleet import Berth, Fleet
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.game.squares import Salvo


class Shooting(msgspec.Struct, frozen=True, array_like=True):
    """Counts of the shots that one seat fired and had answered."""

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
    """The rules, turns and revealed fleets of a match."""

    rules: Rules
    turns: list[Turn]
    fleets: dict[Seat, Fleet]  # those revealed


_PackedTurn = tuple[Seat, Salvo, int, tuple[Result, ...] | None, tuple[int, ...]]


_PackedPlay = tuple[list[_PackedTurn], dict[Seat, tuple[Berth, ...]]]


class SeatSummary(msgspec.Struct, frozen=True, array_like=True):
    name: str
    key: bytes
    shooting: Shooting


class Conviction(msgspec.Struct, frozen=True, array_like=True):
    """How a player cheated, and in which turn if it was in one."""

    kind: Kind
    turn: int | None


class Summary(msgspec.Struct, frozen=True, array_like=True):
    """What the audit of one record found, ready to be cached. See `Audit` for the fields."""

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
    convictions: dict[Seat, Conviction] = {}  # of each seat that cheated
    unproved: int = 0
    parts_at: int | None = None
    packed: bytes = b""  # the play, which few readers need

    @property
    def sound(self) -> bool:
        """Whether the record holds a match and is undamaged, so that it may be counted."""
        return bool(self.match) and self.verdict is not Verdict.INVALID

    @property
    def disputed(self) -> bool:
        """Whether the match has copies that differ, and each player wins in one of them."""
        return bool(self.own_winner) and not (self.winner or self.convictions)

    def lost(self, seat: Seat) -> bool:
        """Whether that seat lost the match. If both players cheated, both lost."""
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
        convictions={one.by: Conviction(one.kind, one.turn) for one in audited.violations},
        unproved=sum(map(audited.unproved, Seat)),
        parts_at=audited.parts_at,
        packed=msgspec.msgpack.encode(play),
    )
