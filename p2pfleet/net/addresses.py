"""Addresses as people type them, as they are shown, and as a socket gives them."""

import re
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address

from p2pfleet_protocol.game.errors import Unreadable
from p2pfleet_protocol.game.typed import quoted, tidy
from p2pfleet_protocol.link.packets import Address

DEFAULT_PORT = 19310
QUOTES = "'\"`‘’“”«»"

IP = IPv4Address | IPv6Address


def parse_address(text: str) -> Address:
    """A name or IP address with an optional port: `den`, `10.0.0.2:4000`, `::1`, `[::1]:4000`."""
    text = re.sub(r"\s*:\s*", ":", tidy(text)).removeprefix("udp://").rstrip("/")
    text = text.strip(QUOTES)  # cmd.exe hands single quotes on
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
        if not is_one_machine(ip := unmapped(parse_ip(host))):
            raise Unreadable(f"{ip} is no machine's address: use the one on the host's screen.")
        host = str(ip)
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


@lru_cache(1024)
def from_sockaddr(sockaddr: tuple[str, int] | tuple[str, int, int, int]) -> Address | None:
    """One spelling for each peer, whichever kind of socket it came through.

    None for a source that only a forged packet has: it could be neither answered nor resumed with.
    """
    ip, port = unmapped(ip_address(sockaddr[0].partition("%")[0])), sockaddr[1]
    if not port or not is_one_machine(ip):
        return None
    if needs_scope(ip):
        return (f"{ip}%{sockaddr[3]}", port) if len(sockaddr) == 4 and sockaddr[3] else None
    return str(ip), port


def unmapped(ip: IP) -> IP:
    return ip.ipv4_mapped or ip if isinstance(ip, IPv6Address) else ip


def is_one_machine(ip: IP) -> bool:
    return not (ip.is_unspecified or ip.is_multicast or ip == IPv4Address("255.255.255.255"))


def needs_scope(ip: IP) -> bool:
    """Every adapter has the IPv6 link-local network, so such an address must say which it is on."""
    return ip.version == 6 and ip.is_link_local
