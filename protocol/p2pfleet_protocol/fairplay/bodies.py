"""What an entry can say. Each class is a wire format: its tag, then its fields in order."""

from typing import Annotated

from msgspec import Meta

from p2pfleet_protocol.encoding import Bytes32, Fields, Natural, decode
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.rules import MAX_CLOCK, MIN_CLOCK, Answers, Rules, Ship, Shots
from p2pfleet_protocol.game.squares import Square

FORMAT_VERSION = 2

_YEAR_9999 = 253_370_764_800  # any time up to this can be shown as a date

Time = Annotated[int, Meta(ge=0, le=_YEAR_9999)]  # seconds since 1970
Clock = Annotated[int, Meta(ge=MIN_CLOCK, le=MAX_CLOCK)]


class RulesFields(Fields, frozen=True):
    rows: int
    columns: int
    ships: tuple[tuple[str, int], ...]
    touching: bool
    shots: Shots
    extra_shot: bool
    answers: Answers

    @classmethod
    def of(cls, rules: Rules) -> "RulesFields":
        return cls(
            rules.rows,
            rules.columns,
            tuple((ship.name, ship.length) for ship in rules.ships),
            rules.touching,
            rules.shots,
            rules.extra_shot,
            rules.answers,
        )

    def value(self) -> Rules:
        ships = tuple(Ship(name, length) for name, length in self.ships)
        return Rules(
            self.rows, self.columns, ships, self.touching, self.shots, self.extra_shot, self.answers
        )


class Offer(Fields, tag="offer", frozen=True):
    version: Natural  # the format of the whole record
    rules: RulesFields
    name: str
    key: Bytes32
    nonce: Bytes32
    time: Time  # by the host's word
    pairing: Bytes32  # ties the offer to one pairing without disclosing its secret
    first: Seat | None  # None: the toss decides
    previous: Bytes32 | None  # the match that this is a rematch of
    clock: Clock | None  # time cannot be proved, so the referee never reads this
    watchers: bool  # whether others may follow the match


class Accept(Fields, tag="accept", frozen=True):
    name: str
    key: Bytes32
    nonce: Bytes32


class Commit(Fields, tag="commit", frozen=True):
    fleet: Bytes32  # a salted hash, opened by the reveal
    coin: Bytes32  # a salted hash, opened by the toss
    proof: bytes  # a sealed board, and that it holds a legal fleet


class Toss(Fields, tag="toss", frozen=True):
    share: Bytes32
    salt: Bytes32


class Shot(Fields, tag="shot", frozen=True):
    squares: tuple[Square, ...]


class ProvedAnswer(Fields, tag="answer", frozen=True):
    hits: Natural
    sunk: tuple[Natural, ...]
    marks: tuple[Natural, ...]  # one per square shot; none under `count` answers
    proof: bytes  # that all of this is true of the sealed board


class Reveal(Fields, tag="reveal", frozen=True):
    berths: tuple[tuple[Square, ...], ...]
    secret: Bytes32


Body = Offer | Accept | Commit | Toss | Shot | ProvedAnswer | Reveal


def read_body(data: bytes) -> Body:
    body: Body = decode(data, Body)
    return body
