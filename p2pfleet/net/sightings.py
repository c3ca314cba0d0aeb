"""What answers on the network say of games, and the list of games that they add up to."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from ipaddress import ip_address

from zeroconf import ServiceInfo

from p2pfleet.net.addresses import IP, is_one_machine, needs_scope
from p2pfleet.net.interfaces import Interface
from p2pfleet.net.listing import MAX_GAMES, FoundGame, Listing, listing_in
from p2pfleet.net.mdns import Answer, DNSAddress, DNSPointer, DNSService, DNSText
from p2pfleet_protocol.link.caller import MAX_ADDRESSES
from p2pfleet_protocol.link.packets import ANY_GAME, Address

SERVICE = "_p2pfleet._udp.local."
_INSTANCE = re.compile(rf"([0-9a-f]{{16}})\.{re.escape(SERVICE)}")
_MOST_MISSED = 5  # questions in a row that a game may leave unanswered, and stay on the list


def instance_of(game: bytes) -> str:
    return f"{game.hex()}.{SERVICE}"


def _id_in(instance: str) -> bytes | None:
    match = _INSTANCE.fullmatch(instance.lower())
    return game if match and (game := bytes.fromhex(match[1])) != ANY_GAME else None


@lru_cache(2 * MAX_GAMES)
def _listing_of(text: bytes) -> Listing | None:
    return listing_in(ServiceInfo(SERVICE, instance_of(ANY_GAME), properties=text).properties)


def listings(answer: Answer) -> Iterator[tuple[bytes, Listing]]:
    for record in answer.records:
        if not isinstance(record, DNSText):
            continue
        if (game := _id_in(record.name)) and (listing := _listing_of(record.text)):
            yield game, listing


def goodbyes(answer: Answer) -> Iterator[bytes]:
    for record in answer.withdrawn:
        if isinstance(record, DNSPointer) and (game := _id_in(record.alias)):
            yield game


def ips_of(machine: str, answer: Answer) -> list[IP]:
    ips = []
    for record in answer.records:
        if isinstance(record, DNSAddress) and record.name.lower() == machine.lower():
            with suppress(ValueError):
                ips.append(ip_address(record.address))
    return ips


def whereabouts(game: bytes, answer: Answer) -> tuple[list[IP], int] | None:
    for record in answer.records:
        if isinstance(record, DNSService) and record.port and _id_in(record.name) == game:
            return ips_of(record.server, answer), record.port
    return None


def near(ips: list[IP], ours: list[Interface], sources: set[str]) -> list[str]:
    """Those on a network of ours: a stranger must not aim this program at the internet.

    `sources` are addresses that this machine has had an answer from.
    """
    own = {one.ip for one in ours}
    proved = any(str(ip) in sources for ip in ips)  # never a link-local one, which has a scope
    found: dict[str, tuple[object, ...]] = {}
    for ip in filter(is_one_machine, ips):
        on = [one for one in ours if ip in one.address.network]
        if not needs_scope(ip):
            spellings = [(str(ip), one) for one in on[:1]]
        else:
            spellings = [] if proved else [(f"{ip}%{one.index}", one) for one in on]
            spellings = [each for each in spellings if each[0] in sources] or spellings
        for text, one in spellings:
            # Two machines often have the same address on a private bridge, such as Docker's.
            found[text] = ip in own, text not in sources and proved, ours.index(one), text
    return sorted(found, key=found.__getitem__)[:MAX_ADDRESSES]


@dataclass(slots=True)
class _Seen:
    game: FoundGame | None = None
    sources: set[str] = field(default_factory=set)
    missed: int = 0


class Sightings:
    """Each method that returns a bool says whether `games` has changed."""

    def __init__(self, ours: list[Interface]) -> None:
        self._ours = ours
        self._seen: dict[bytes, _Seen] = {}

    def games(self) -> list[FoundGame]:
        return [seen.game for seen in self._seen.values() if seen.game]

    def add(self, answer: Answer) -> bool:
        changed = any([self._seen.pop(game, None) for game in goodbyes(answer)])  # noqa: C419
        for game, listing in listings(answer):
            where = whereabouts(game, answer)
            if not where or (game not in self._seen and len(self._seen) >= MAX_GAMES):
                continue
            (ips, port), seen = where, self._seen.get(game) or _Seen()
            if answer.source and len(seen.sources) < MAX_ADDRESSES:
                seen.sources.add(answer.source)
            addresses: list[Address] = [(ip, port) for ip in near(ips, self._ours, seen.sources)]
            if addresses:
                found = FoundGame(game, listing, tuple(addresses))
                changed |= found != seen.game
                self._seen[game] = _Seen(found, seen.sources)
        return changed

    def asked_again(self) -> bool:
        """A host that crashed or lost its network says no goodbye."""
        for seen in self._seen.values():
            seen.missed += 1
        before = len(self._seen)
        self._seen = {
            game: seen for game, seen in self._seen.items() if seen.missed <= _MOST_MISSED
        }
        return len(self._seen) < before
