"""What the history keeps of each record, so that no record is audited twice."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from zlib import crc32

import msgspec
from msgspec.structs import replace

from p2pfleet.failure import Failure
from p2pfleet.records import findings
from p2pfleet.records.inputs import open_record
from p2pfleet.wording import rules_label
from p2pfleet_protocol.fairplay.record import audit
from p2pfleet_protocol.fairplay.verdict import Audit, Verdict
from p2pfleet_protocol.game.answers import Answer, Result
from p2pfleet_protocol.game.battle import Seat, Turn
from p2pfleet_protocol.game.fleet import Berth, Fleet
from p2pfleet_protocol.game.names import printable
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


class SeatSummary(msgspec.Struct, frozen=True, array_like=True):
    name: str
    key: str  # in hex
    shooting: Shooting
    accuracy: float | None = None  # a review is slow, so only once something has needed it


@dataclass(frozen=True, slots=True)
class Play:
    """How a match went, with none of the proof."""

    rules: Rules
    turns: list[Turn]
    fleets: dict[Seat, Fleet]  # those revealed


_PackedTurn = tuple[Seat, Salvo, int, tuple[Result, ...] | None, tuple[int, ...]]
_PackedPlay = tuple[Rules, list[_PackedTurn], dict[Seat, tuple[Berth, ...]]]


class Summary(msgspec.Struct, frozen=True, array_like=True):
    """One record. It has `seats` and what follows them only if it holds a match."""

    file: str
    verdict: Verdict
    summary: str
    time: int  # of the offer, by the host's word; or else of the file
    newer: bool = False  # made by a later release
    seats: dict[Seat, SeatSummary] = {}
    match: str | None = None
    entries: int = 0
    rules: str | None = None
    rules_id: int = 0  # tells apart custom rules that share a label
    grid: tuple[int, int] = (0, 0)  # rows and columns
    winner: Seat | None = None
    sank: bool = False  # the winner sank the whole fleet
    waiting_for: Seat | None = None
    cheat: Seat | None = None
    packed: bytes = b""  # the play, which few readers need
    unread: bool = False  # the file could not be read, which may pass

    # The listing adds these. They depend on the data folder, not on the record.
    saved: float = 0  # when the file was last written, by this machine's clock
    seat: Seat | None = None  # that of the folder's own key, if it has just one
    friends: bool = False  # both keys are kept here: the two played at one keyboard
    saw_leave: bool = False

    @property
    def key(self) -> str | None:
        """The opponent's."""
        return self.seats[self.seat.other].key if self.seat else None

    @property
    def opponent(self) -> str | None:
        if self.seat:
            return self.seats[self.seat.other].name
        return " vs ".join(player.name for player in self.seats.values()) or None

    @property
    def result(self) -> str:
        if self.verdict is Verdict.INVALID:
            return "too new" if self.newer else "unreadable" if self.unread else "damaged"
        if self.winner is None:
            return "unfinished"
        if self.seat is None:
            return f"{self.winner} won"
        return "won" if self.winner is self.seat else "lost"

    @property
    def shooting(self) -> Shooting:
        """The player's own, like `accuracy`; only if there is a `seat`."""
        assert self.seat
        return self.seats[self.seat].shooting

    @property
    def accuracy(self) -> float | None:
        assert self.seat
        return self.seats[self.seat].accuracy

    def with_accuracy(self, accuracies: Mapping[Seat, float]) -> "Summary":
        known = {s: replace(self.seats[s], accuracy=round(a, 4)) for s, a in accuracies.items()}
        return replace(self, seats=self.seats | known)

    def play(self) -> Play:
        rules, packed, berths = msgspec.msgpack.decode(self.packed, type=_PackedPlay)
        turns = [
            Turn(number, by, salvo, Answer(hits, results, sunk))
            for number, (by, salvo, hits, results, sunk) in enumerate(packed, 1)
        ]
        return Play(rules, turns, {seat: Fleet(fleet) for seat, fleet in berths.items()})


def summarise_file(path: Path) -> Summary:
    try:
        if not path.is_file():
            return Summary(path.name, Verdict.INVALID, "This is not a file.", 0)
        return summarise(path.name, audit(open_record(path).record))
    except Failure as failure:
        return Summary(path.name, Verdict.INVALID, printable(failure.sentence), 0, unread=True)


def summarise(file: str, audited: Audit) -> Summary:
    sentence = findings.summary(audited)
    if not audited.match:
        return Summary(file, audited.verdict, sentence, 0, audited.newer)
    rules, turns = audited.rules, audited.turns
    play: _PackedPlay = (
        rules,
        [(t.by, t.salvo, t.answer.hits, t.answer.results, t.answer.sunk) for t in turns],
        {seat: fleet.berths for seat in Seat if (fleet := audited.revealed(seat))},
    )
    return Summary(
        file,
        audited.verdict,
        sentence,
        audited.offer.time,
        seats={
            seat: SeatSummary(player.name, player.key.hex(), Shooting.of(turns, seat))
            for seat, player in audited.players.items()
        },
        match=audited.match.hex(),
        entries=len(audited.entries),
        rules=rules_label(rules),
        rules_id=crc32(msgspec.msgpack.encode(rules)),
        grid=(rules.rows, rules.columns),
        winner=audited.winner,
        sank=sank_the_fleet(audited),
        waiting_for=audited.waiting_for,
        cheat=audited.violation.by if audited.violation else None,
        packed=msgspec.msgpack.encode(play),
    )


def sank_the_fleet(audited: Audit) -> bool:
    """Whether the match was won by play, so that the winner's count of shots means something."""
    battle, winner = audited.battle, audited.winner
    return bool(battle and winner and battle.winner is winner and not audited.violations)
