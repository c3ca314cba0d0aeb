"""What is said of a game on the local network."""

from dataclasses import dataclass

from p2pfleet_protocol.link.packets import Address


@dataclass(frozen=True, slots=True)
class Listing:
    """Of a game that waits for a guest. In one that was found, all of this is a stranger's word."""

    name: str
    rules: str
    needs_code: bool


@dataclass(frozen=True, slots=True)
class FoundGame:
    id: str
    listing: Listing
    addresses: tuple[Address, ...]
