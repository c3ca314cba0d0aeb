"""The record formats that this release reads, and all that differs between them."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from p2pfleet_protocol.encoding import encode
from p2pfleet_protocol.fairplay.bodies import FORMAT_VERSION, Body, read_body
from p2pfleet_protocol.fairplay.commitments import Commitments, HiddenFleet
from p2pfleet_protocol.fairplay.entries import MAX_ENTRY
from p2pfleet_protocol.fairplay.format1 import bodies, tree


@dataclass(frozen=True, slots=True)
class Format:
    version: int
    max_entry: int
    max_record: int
    read: Callable[[bytes], Body]  # raises `Malformed`
    write: Callable[[Body], bytes]
    hidden: type[HiddenFleet]
    commitments: type[Commitments]
    second_version_convicts: bool
    proves_all: bool  # or else the fleet, and some answers, wait for the reveal


# The longest legal match, every square of 26x26 shot singly at 20 ships, is under 1.4 MB.
CURRENT = Format(
    FORMAT_VERSION,
    max_entry=MAX_ENTRY,
    max_record=2**21,
    read=read_body,
    write=encode,
    hidden=HiddenFleet,
    commitments=Commitments,
    second_version_convicts=False,
    proves_all=True,
)
_FIRST = Format(
    1,
    max_entry=10_000,
    max_record=2**20,
    read=bodies.read_body,
    write=bodies.write_body,
    hidden=tree.TreeFleet,
    commitments=tree.TreeCommitments,
    second_version_convicts=True,
    proves_all=False,
)
FORMATS = {known.version: known for known in (_FIRST, CURRENT)}

# How the offer of every format begins: an array, "offer", and a version below 128.
_OFFER = re.compile(rb"(?:[\x92-\x9f]|\xdc..)\xa5offer([\x01-\x7f])", re.DOTALL)


def offered_version(body: bytes) -> int | None:
    """The format that an offer names, even a later one whose other fields cannot be read."""
    return start[1][0] if (start := _OFFER.match(body)) else None
