"""What is said of a game on the local network, its form as the keys of a DNS-SD TXT record, and
the list of the games that have been heard."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from p2pfleet.net.addresses import IP
from p2pfleet.net.interfaces import Interface, on_our_networks
from p2pfleet_protocol.game.names import MAX_NAME, printable
from p2pfleet_protocol.link.packets import KNOWN_VERSIONS, VERSION, Address

MAX_GAMES = 500  # in a list; a stranger can announce any number
_MAX_RULES_TEXT = 60
_MAX_IPS = 64  # remembered for one game
_SEARCHES_KEPT = 2  # an address leaves the list when so many in a row have missed it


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
    version: int = VERSION
    tournament: bool = False

    @property
    def waiting(self) -> bool:
        return self.guest is None

    @property
    def from_another_release(self) -> bool:
        """Whether this program can neither join nor watch it."""
        return self.version not in KNOWN_VERSIONS


@dataclass(frozen=True, slots=True)
class FoundGame:
    id: bytes
    listing: Listing
    addresses: tuple[Address, ...]  # the likeliest first


def keys_of(listing: Listing) -> dict[str, str]:
    keys = {"link": str(listing.version), "rules": listing.rules}
    if listing.clock:
        keys["clock"] = str(listing.clock)
    if listing.tournament:
        keys["tournament"] = "yes"
    if listing.guest:  # with no `name`, which version 1 takes for a game that waits
        return keys | {"host": listing.name, "guest": listing.guest}
    flags = {"code": listing.needs_code, "watchers": listing.watchers}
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
        version=number(b"link") or 1,
        tournament=text(b"tournament") == "yes",
    )


class GameList:
    """The games that recent searches have heard. `on_change` is given all of them."""

    def __init__(self, on_change: Callable[[list[FoundGame]], None]) -> None:
        self._on_change = on_change
        self._ours: list[Interface] = []
        self._search = 0
        self._games: dict[bytes, FoundGame] = {}
        self._last_heard: dict[bytes, dict[IP, int]] = {}  # in which search, for each address

    def __len__(self) -> int:
        return len(self._games)

    def begin_search(self, ours: list[Interface]) -> None:
        """Start a new search, and forget any host that has not answered the last few.

        A host that crashes or loses its network says no goodbye.
        """
        self._ours, self._search = ours, self._search + 1
        oldest, changed = self._search - _SEARCHES_KEPT, False
        for game in list(self._games.values()):
            heard = {ip: at for ip, at in self._last_heard[game.id].items() if at >= oldest}
            changed |= self._put(game.id, game.listing, heard, game.addresses[0][1])
        if changed:
            self._report()

    def add(self, game: bytes, listing: Listing, ips: list[IP], port: int) -> None:
        """List a game that has answered, or add these addresses to it if it is listed already.

        A host on two of our networks answers on each separately.
        """
        if game not in self._games and len(self._games) >= MAX_GAMES:
            return
        heard = self._last_heard.get(game, {}) | dict.fromkeys(ips, self._search)
        if self._put(game, listing, dict(list(heard.items())[:_MAX_IPS]), port):
            self._report()

    def remove(self, game: bytes) -> None:
        if self._forget(game):
            self._report()

    def _put(self, game: bytes, listing: Listing, heard: dict[IP, int], port: int) -> bool:
        """Store a game, or drop it if it has no usable address, and say if the list changed."""
        if not (addresses := tuple((ip, port) for ip in on_our_networks(heard, self._ours))):
            return self._forget(game)
        before = self._games.get(game)
        self._games[game], self._last_heard[game] = FoundGame(game, listing, addresses), heard
        return self._games[game] != before

    def _forget(self, game: bytes) -> bool:
        self._last_heard.pop(game, None)
        return self._games.pop(game, None) is not None

    def _report(self) -> None:
        self._on_change(list(self._games.values()))
