"""The three bodies that format 1 writes differently, turned to and from today's."""

from typing import Literal

from msgspec.structs import astuple

from p2pfleet_protocol.encoding import Bytes32, Fields, Natural, decode, encode
from p2pfleet_protocol.fairplay.bodies import (
    Accept,
    Body,
    Commit,
    Offer,
    ProvedAnswer,
    Reveal,
    RulesFields,
    Shot,
    Time,
    Toss,
)
from p2pfleet_protocol.game.battle import Seat


class _Offer(Fields, tag="offer", frozen=True):
    version: Literal[1]
    rules: RulesFields
    name: str
    key: Bytes32
    nonce: Bytes32
    time: Time
    pairing: Bytes32
    first: Seat | None
    previous: Bytes32 | None


class _Commit(Fields, tag="commit", frozen=True):
    root: Bytes32
    fleet: Bytes32
    coin: Bytes32


class Leaf(Fields, frozen=True):
    """Opens one square of the tree."""

    mark: Natural
    salt: Bytes32
    path: tuple[Bytes32, ...]


class _Answer(Fields, tag="answer", frozen=True):
    hits: Natural
    sunk: tuple[Natural, ...]
    leaves: tuple[Leaf, ...]  # one per square shot; none under `count` answers


_Body = _Offer | Accept | _Commit | Toss | Shot | _Answer | Reveal


def read_body(data: bytes) -> Body:
    """A commit's `proof` is the root of the tree, and an answer's is its leaves, encoded."""
    body: _Body = decode(data, _Body)
    match body:
        case _Offer():
            return Offer(*astuple(body), clock=None, watchers=False)  # type: ignore[misc]
        case _Commit(root, fleet, coin):
            return Commit(fleet, coin, root)
        case _Answer(hits, sunk, leaves):
            return ProvedAnswer(hits, sunk, tuple(leaf.mark for leaf in leaves), encode(leaves))
        case _:
            return body


def write_body(body: Body) -> bytes:
    match body:
        case Offer():
            return encode(_Offer(*astuple(body)[:-2]))
        case Commit(fleet, coin, root):
            return encode(_Commit(root, fleet, coin))
        case ProvedAnswer(hits, sunk):
            return encode(_Answer(hits, sunk, leaves_of(body)))
        case _:
            return encode(body)


def leaves_of(answer: ProvedAnswer) -> tuple[Leaf, ...]:
    leaves: tuple[Leaf, ...] = decode(answer.proof, tuple[Leaf, ...])
    return leaves
