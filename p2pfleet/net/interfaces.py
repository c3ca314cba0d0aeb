"""This machine's addresses: which work, which is likeliest to reach a neighbour, and which other
addresses are on their networks."""

import re
import socket
import struct
import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum, auto
from ipaddress import IPv4Interface, IPv6Interface, ip_address, ip_interface

import ifaddr

from p2pfleet.net.addresses import IP, is_one_machine, needs_scope
from p2pfleet_protocol.link.caller import MAX_ADDRESSES

# Reserved for documentation, so only a default route leads there. Nothing is sent to them.
_FAR_AWAY = ip_address("203.0.113.1"), ip_address("2001:db8:ffff::1")

_USUAL_PREFIX = {4: 24, 6: 64}

# By an adapter's name or, on Windows, its description.
_TUNNELS = re.compile(
    r"^(u?tun|tap|wg|ppp|ipsec|zt|nordlynx)|vpn|tunnel|tailscale|wireguard|zerotier|anyconnect",
    re.IGNORECASE,
)
_INSIDE = re.compile(
    r"^(docker|br-|virbr|lx[cd]br|podman|cni|vboxnet|vmnet|vmenet|bridge\d{3}|veth\w{7}|awdl|llw)"
    r"|^(anpi|ap\d)|virtualbox|vmware virtual|hyper-v virtual|wi-fi direct",
    re.IGNORECASE,
)


class Reach(IntEnum):
    """Where an address leads, the likeliest place to find a guest first."""

    DEFAULT_ROUTE = auto()
    NETWORK = auto()
    CABLE = auto()  # link-local: there is no router, or it has given this adapter no address
    TUNNEL = auto()  # a VPN, even one that has taken the default route
    INSIDE = auto()  # to virtual machines and containers
    SPARE = auto()  # link-local, on an adapter that has something better
    LOOPBACK = auto()


@dataclass(frozen=True, slots=True)
class Interface:
    address: IPv4Interface | IPv6Interface
    index: int  # of its adapter
    reach: Reach

    @property
    def ip(self) -> IP:
        return self.address.ip


def interfaces(bind: IP | None) -> list[Interface]:
    """The addresses that may be used, best first."""
    adapters = list(ifaddr.get_adapters())
    if bind and not bind.is_unspecified:
        return [_bound(bind, adapters)]
    defaults = set(map(_source_towards, _FAR_AWAY))
    found = [one for adapter in adapters if _is_up(adapter) for one in _of(adapter, defaults)]
    return sorted(
        (
            one
            for one in found
            if (not bind or one.ip.version == bind.version) and _works(one, found)
        ),
        key=lambda one: (max(one.reach, Reach.NETWORK), one.ip.version, one.reach),
    )


def offered_addresses(ours: list[Interface]) -> list[IP]:
    """Those worth giving to a guest."""
    worthwhile = [
        one.ip
        for one in ours
        if one.reach <= (Reach.CABLE if needs_scope(one.ip) else Reach.INSIDE)
    ]
    return worthwhile or [one.ip for one in ours if one.reach is Reach.LOOPBACK][:1]


def announced_addresses(ours: list[Interface]) -> list[Interface]:
    """Those offered, and the link-local ones beside them, for a guest on another subnet."""
    offered = offered_addresses(ours)
    return [one for one in ours if one.ip in offered or one.reach is Reach.SPARE]


def on_our_networks(ips: Iterable[IP], ours: list[Interface]) -> list[str]:
    """Of a stranger's addresses, which must not aim this program at the internet. Best first."""
    own, ips = {one.ip for one in ours}, list(ips)
    ranks: dict[str, tuple[bool, int]] = {}
    for ip in filter(is_one_machine, (ip_address(ip.packed) for ip in ips)):
        on = [one for one in ours if ip in one.address.network]
        if needs_scope(ip):  # on the adapter where it was heard, if that is known, or else on any
            spellings = {f"{ip}%{one.index}": one for one in on}
            spellings = {
                s: one for s, one in spellings.items() if ip_address(s) in ips
            } or spellings
        else:
            spellings = {str(ip): one for one in on[:1]}
        for text, one in spellings.items():
            # Two machines often have the same address on a private bridge, such as Docker's.
            ranks[text] = ip in own, ours.index(one)
    ranked = sorted(ranks, key=lambda text: (ranks[text], text))
    # A link-local address is a last resort.
    return [text for text in ranked if "%" not in text or "%" in ranked[0]][:MAX_ADDRESSES]


def is_neighbour(ip: IP, scope: int, adapter: list[Interface]) -> bool:
    """Whether it is on a network of that adapter, and a datagram to it would leave by that one."""
    if needs_scope(ip):
        return scope == adapter[0].index
    on_link = any(ip in one.address.network for one in adapter)
    return on_link and _source_towards(ip) in {one.ip for one in adapter}


def _addresses(adapter: ifaddr.Adapter) -> list[IPv4Interface | IPv6Interface]:
    """Each with the prefix of its network, which Windows does not always give.

    It says 255 for a length that it does not know, and 128 for a temporary IPv6 address.
    """
    given = []
    for entry in adapter.ips:
        ip = ip_address(entry.ip if isinstance(entry.ip, str) else entry.ip[0])
        known = entry.network_prefix <= ip.max_prefixlen
        given.append(
            ip_interface((ip, entry.network_prefix if known else _USUAL_PREFIX[ip.version]))
        )

    def widened(address: IPv4Interface | IPv6Interface) -> IPv4Interface | IPv6Interface:
        around = [other.network.prefixlen for other in given if address.ip in other.network]
        return ip_interface((address.ip, min(around)))

    return [widened(one) if one.network.num_addresses == 1 else one for one in given]


def _bound(bind: IP, adapters: list[ifaddr.Adapter]) -> Interface:
    bare, reach = ip_address(bind.packed), Reach.LOOPBACK if bind.is_loopback else Reach.CABLE
    for adapter in adapters:
        for address in _addresses(adapter):
            if address.ip == bare:
                return Interface(address, adapter.index or 0, reach)
    return Interface(ip_interface((bare, 8) if bare.is_loopback else bare), 0, reach)


def _of(adapter: ifaddr.Adapter, defaults: set[IP | None]) -> list[Interface]:
    addresses = _addresses(adapter)

    def reach(ip: IP) -> Reach:
        if any(other.ip.is_loopback for other in addresses) and (ip.is_loopback or needs_scope(ip)):
            return Reach.LOOPBACK
        if needs_scope(ip) and not all(other.ip.is_link_local for other in addresses):
            return Reach.SPARE
        if _TUNNELS.search(adapter.nice_name):
            return Reach.TUNNEL
        if ip in defaults:
            return Reach.DEFAULT_ROUTE
        if _INSIDE.search(adapter.nice_name):
            return Reach.INSIDE
        return Reach.CABLE if ip.is_link_local else Reach.NETWORK

    return [Interface(address, adapter.index or 0, reach(address.ip)) for address in addresses]


def _is_up(adapter: ifaddr.Adapter) -> bool:
    """Linux keeps the routes of an adapter with no carrier. Elsewhere `_works` finds it out."""
    if sys.platform == "linux":
        from fcntl import ioctl

        siocgifflags, iff_running = 0x8913, 0x40
        with suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as sock:  # Android refuses
            answer = ioctl(sock, siocgifflags, struct.pack("40s", adapter.nice_name.encode()))
            return bool(struct.unpack_from("H", answer, 16)[0] & iff_running)
    return True


def _works(one: Interface, everything: list[Interface]) -> bool:
    """Whether replies to a neighbour would come from this address.

    If they come from another, the neighbour's firewall takes them for a stranger's.
    """
    network = one.address.network
    if one.reach is Reach.LOOPBACK:
        return one.ip.is_loopback
    if network.num_addresses <= 2:
        return not any(
            one.ip in other.address.network and other.address.network.num_addresses > 2
            for other in everything
        )
    own = {other.ip for other in everything}
    neighbour = next((ip for ip in network.hosts() if ip not in own), None)
    return neighbour is None or _source_towards(neighbour, one.index) == one.ip


def _source_towards(ip: IP, index: int = 0) -> IP | None:
    """Connecting a UDP socket sends nothing: it only asks the routing table."""
    family = socket.AF_INET if ip.version == 4 else socket.AF_INET6
    try:
        with socket.socket(family, socket.SOCK_DGRAM) as sock:
            sock.connect((str(ip), 9, 0, index) if needs_scope(ip) else (str(ip), 9))
            return ip_address(sock.getsockname()[0].partition("%")[0])
    except OSError:
        return None
