"""This machine's addresses: which of them work, and which is likeliest to reach a neighbour."""

import re
import socket
import struct
import sys
from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum, auto
from ipaddress import IPv4Interface, IPv6Interface, ip_address, ip_interface

import ifaddr

from p2pfleet.net.addresses import IP, needs_scope

# Reserved for documentation, so only a default route leads there. Nothing is sent to them.
_FAR_AWAY = ip_address("203.0.113.1"), ip_address("2001:db8:ffff::1")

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


def _addresses(adapter: ifaddr.Adapter) -> list[IPv4Interface | IPv6Interface]:
    return [
        ip_interface((ip.ip if isinstance(ip.ip, str) else ip.ip[0], ip.network_prefix))
        for ip in adapter.ips
    ]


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
