"""What is said of a game on the local network, and its form as the keys of a DNS-SD TXT record."""

from collections.abc import Mapping
from dataclasses import dataclass

from p2pfleet_protocol.game.names import MAX_NAME, printable
from p2pfleet_protocol.link.packets import VERSION, Address

MAX_GAMES = 500  # in a list; a stranger can announce any number
_MAX_RULES_TEXT = 60


@dataclass(frozen=True, slots=True)
class Listing:
    """Of a game that waits for a guest, or that has one and may be watched.

    In one that was found, all of this is a stranger's word.
    """

    name: str
    rules: str
    needs_code: bool
    clock: int | None = None  # seconds for a turn
    watchers: bool = False
    guest: str | None = None
    alone: bool = False  # its host hears of no other game that waits
    version: int = VERSION

    @property
    def waiting(self) -> bool:
        return self.guest is None


@dataclass(frozen=True, slots=True)
class FoundGame:
    id: bytes
    listing: Listing
    addresses: tuple[Address, ...]  # the likeliest first


def keys_of(listing: Listing) -> dict[str, str]:
    keys = {"link": str(listing.version), "rules": listing.rules}
    if listing.clock:
        keys["clock"] = str(listing.clock)
    if listing.guest:  # with no `name`, which version 1 takes for a game that waits
        return keys | {"host": listing.name, "guest": listing.guest}
    flags = {"code": listing.needs_code, "watchers": listing.watchers, "alone": listing.alone}
    return keys | {"name": listing.name} | {key: "yes" if on else "no" for key, on in flags.items()}


def listing_in(keys: Mapping[bytes, bytes | None]) -> Listing | None:
    def text(key: bytes, limit: int = 4) -> str:
        return printable((keys.get(key) or b"").decode(errors="replace"))[:limit].strip()

    def number(key: bytes) -> int | None:
        return int(text(key)) or None if text(key).isdecimal() else None

    guest = text(b"guest", MAX_NAME) or None
    if not (name := text(b"host" if guest else b"name", MAX_NAME)):
        return None
    return Listing(
        name,
        text(b"rules", _MAX_RULES_TEXT),
        needs_code=not guest and text(b"code") != "no",
        clock=number(b"clock"),
        watchers=bool(guest) or text(b"watchers") == "yes",
        guest=guest,
        alone=text(b"alone") == "yes",
        version=number(b"link") or 1,
    )
