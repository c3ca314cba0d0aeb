"""Addresses as people type them, as they are shown, and those of this machine."""

import asyncio
import re
import socket
from ipaddress import (
    IPv4Address,
    IPv4Interface,
    IPv6Address,
    IPv6Interface,
    ip_address,
    ip_interface,
)
from typing import Any

import ifaddr

from p2pfleet.failure import Failure
from p2pfleet_protocol.game.errors import Unreadable
from p2pfleet_protocol.game.typed import quoted, tidy
from p2pfleet_protocol.link.packets import Address

DEFAULT_PORT = 19310

IP = IPv4Address | IPv6Address
Interface = IPv4Interface | IPv6Interface


def parse_address(text: str) -> Address:
    """A name or IP address with an optional port: `den`, `10.0.0.2:4000`, `::1`, `[::1]:4000`."""
    text = re.sub(r"\s*:\s*", ":", tidy(text)).removeprefix("udp://").rstrip("/")
    match = (
        re.fullmatch(r"\[([\w:.%-]+)\](?:[: ](.*))?", text)
        or re.fullmatch(r"([\w.-]+)(?:(?::| +)([^:]*))?", text)
        or re.fullmatch(r"([\w.]*:[\w.]*:[\w:.]*(?:%[\w.-]+)?)()", text)
    )
    if not match:
        raise Unreadable(
            f"{quoted(text)} is not an address such as 192.168.1.20 or den.local:4000."
        )
    host, port = match[1], match[2] or str(DEFAULT_PORT)
    if not port.isdecimal() or not 1 <= int(port) <= 65535:
        raise Unreadable(f"{quoted(port)} is not a port: ports run from 1 to 65535.")
    if ":" in host or re.fullmatch(r"[\d.]+", host):
        # Left to the resolver, 192.168.1 or a code typed by mistake would pass for an address.
        host = str(parse_ip(host))
    return host, int(port)


def parse_ip(text: str) -> IP:
    text = tidy(text).strip("[]")
    if re.fullmatch(r"[\d.]+", text):
        text = re.sub(r"\b0+(?=\d)", "", text.rstrip("."))  # routers show 192.168.001.020
    try:
        return ip_address(text)
    except ValueError:
        raise Unreadable(f"{quoted(text)} is not an IP address such as 192.168.1.20.") from None


def address_text(address: Address) -> str:
    """The shortest form that `parse_address` reads back."""
    host, port = address
    if port == DEFAULT_PORT:
        return host
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def from_sockaddr(sockaddr: tuple[str, int] | tuple[str, int, int, int]) -> Address:
    """One spelling for each peer, whichever kind of socket it came through."""
    host = sockaddr[0].partition("%")[0]
    if "." in host:
        return host.removeprefix("::ffff:"), sockaddr[1]
    scope = sockaddr[3] if len(sockaddr) == 4 else 0
    return f"{host}%{scope}" if scope else host, sockaddr[1]


async def resolve(address: Address) -> list[Address]:
    try:
        found = await asyncio.get_running_loop().getaddrinfo(*address, type=socket.SOCK_DGRAM)
    except (OSError, UnicodeError) as error:
        raise Failure(
            f"No machine called {address[0]} was found.",
            "Check the spelling, or use the address that the host's screen shows.",
        ) from error
    sockaddrs: list[Any] = [entry[4] for entry in found]
    return list(dict.fromkeys(map(from_sockaddr, sockaddrs)))


def interfaces(bind: IP | None) -> list[Interface]:
    """This machine's addresses that may be used, the likeliest to reach a neighbour first."""
    found = [
        ip_interface((ip.ip if isinstance(ip.ip, str) else ip.ip[0], ip.network_prefix))
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
    ]
    if bind and not bind.is_unspecified:
        bare = ip_address(bind.packed)
        return [interface for interface in found if interface.ip == bare] or [ip_interface(bare)]
    return sorted(
        (interface for interface in found if not bind or interface.version == bind.version),
        key=lambda interface: (
            interface.is_loopback,
            interface.version,
            interface.is_link_local,
            not str(interface).startswith("192.168."),  # most homes; VPNs and containers differ
        ),
    )


def offered_addresses(bind: IP | None) -> list[IP]:
    """Those to give a guest. An IPv6 link-local address is no use without the guest's own scope."""
    ips = [i.ip for i in interfaces(bind) if i.version == 4 or not i.is_link_local]
    return [ip for ip in ips if not ip.is_loopback] or ips[:1]
