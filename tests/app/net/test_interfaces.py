"""Which of a machine's addresses a host shows, and in what order."""

from ipaddress import ip_address

import ifaddr
import pytest

from p2pfleet.net.interfaces import interfaces, on_our_networks
from p2pfleet.net.lan import Lan
from tests.app.net.namespaces import adding, made_boxes


@pytest.fixture
def box(tmp_path):
    with made_boxes(tmp_path, 1) as (box,), box.inside():
        box.ip("link set lo up")
        yield box


def shown():
    return Lan(None).own_addresses()


def test_the_default_route_leads_and_an_adapter_that_is_down_is_left_out(box):
    box.add_adapter("virbr0", "192.168.122.1/24")
    box.add_adapter("eth1", "192.168.9.1/24")
    box.add_adapter("off", "192.168.56.1/24")
    box.ip("link add unplugged type veth peer name far", "addr add 192.168.57.1/24 dev unplugged")
    box.add_adapter("eth0", "10.0.0.23/24")
    box.ip("link set off down", "link set unplugged up", "route add default via 10.0.0.1")
    assert shown() == ["10.0.0.23", "192.168.9.1", "192.168.122.1"]


def test_the_local_network_leads_with_no_default_route_or_with_a_vpn_that_has_it(box):
    box.add_adapter("docker0", "172.17.0.1/16")
    box.add_adapter("wg0", "10.8.0.2/32")
    box.add_adapter("wlan0", "10.0.0.23/24")
    assert shown() == ["10.0.0.23", "10.8.0.2", "172.17.0.1"]
    box.ip("route add default dev wg0")
    assert shown() == ["10.0.0.23", "10.8.0.2", "172.17.0.1"]


def test_an_address_that_replies_would_not_come_from_is_left_out(box):
    box.add_adapter("eth0", "10.0.0.23/24")
    box.ip(*(f"addr add {ip} dev eth0" for ip in ["10.0.0.24/24", "10.0.0.25/32", "10.5.0.1/24"]))
    assert shown() == ["10.0.0.23", "10.5.0.1"]


def test_a_link_local_address_is_shown_only_where_there_is_no_other(box):
    assert shown() == ["127.0.0.1"]
    box.add_adapter("docker0", "172.17.0.1/16")
    box.add_adapter("eth0", "fe80::23/64")
    cable, docker = shown()
    assert (cable[:6], docker) == ("fe80::", "172.17.0.1")
    box.ip(adding("fd00::23/64", "eth0"))
    assert shown() == ["fd00::23", "172.17.0.1"]


def reported_as_by_windows(monkeypatch, prefixes):
    adapters = list(ifaddr.get_adapters())
    for entry in (entry for adapter in adapters for entry in adapter.ips):
        ip = entry.ip if entry.is_IPv4 else entry.ip[0]
        entry.network_prefix = prefixes.get(ip, entry.network_prefix)
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)


@pytest.mark.parametrize("bound", [False, True])
@pytest.mark.parametrize(
    ("ip", "prefix", "neighbour"), [("10.0.0.23", 24, "10.0.0.9"), ("fd00::23", 64, "fd00::9")]
)
def test_an_address_whose_prefix_is_unknown_still_has_neighbours(
    box, monkeypatch, ip, prefix, neighbour, bound
):
    box.add_adapter("eth0", f"{ip}/{prefix}")
    reported_as_by_windows(monkeypatch, {ip: 255})
    bind = ip_address(ip) if bound else None
    assert Lan(bind).own_addresses() == [ip]
    assert on_our_networks([ip_address(neighbour)], interfaces(bind)) == [neighbour]


def test_a_temporary_ipv6_address_is_on_the_network_of_the_lasting_one(box, monkeypatch):
    box.add_adapter("eth0", "fd00::7e39/64")
    box.ip(adding("fd00::23/64", "eth0") + " preferred_lft 0")  # so replies come from the other
    reported_as_by_windows(monkeypatch, {"fd00::7e39": 128})
    assert shown() == ["fd00::7e39"]
    assert on_our_networks([ip_address("fd00::9")], interfaces(None)) == ["fd00::9"]
