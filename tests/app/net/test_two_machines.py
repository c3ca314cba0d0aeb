"""Real processes on two machines, with no address typed."""

import re
from ipaddress import ip_address

import pytest

from p2pfleet.net.addresses import address_text
from tests.app.net.namespaces import adding, made_boxes, two_boxes
from tests.support.programs import (
    LISTENING_LONGER,
    Program,
    assert_fair_and_agreeing,
    every_square,
    require_program,
    wait_until,
)

pytestmark = pytest.mark.long

RULES = ["--grid", "4x4", "--ships", "2", "--first", "host", "--code", "123456"]
JOIN = ["join", "--code", "123456", "--timeout", "50"]
FLEET = ["--fleet", "D3 across"]  # the last two squares, so the match takes all sixteen rounds
SHOTS = [f"{square}\n" for square in every_square(4, 4)]


@pytest.fixture
def boxes(tmp_path):
    with two_boxes(tmp_path) as made:
        yield made


def test_a_match_survives_loss_a_cut_link_moves_and_a_kill_of_each_side(boxes):
    left, right = boxes
    for box in boxes:
        box.drop("meta l4proto udp numgen random mod 100 < 30")
    red, blue = left.start("host", *RULES, *FLEET), right.start(*JOIN, *FLEET)
    rounds = enumerate(SHOTS, 1)

    def a_round(meanwhile=lambda: None):
        number, shot = next(rounds)
        for player in (red, blue):
            player.type(shot)
        meanwhile()
        for player in (red, blue):
            player.expect(f"(?s)Shot {number}:.*Shot {number}:")

    def mend():
        red.expect("Hearing nothing")
        left.ip("link set cable up")

    a_round()
    left.ip("link set cable down")
    a_round(mend)
    right.set_address("10.77.0.22/24")
    a_round()
    left.set_address("10.77.0.11/24")
    a_round()
    blue.kill()
    blue = right.start("resume")
    a_round()
    red.kill()
    left.set_address("10.77.0.111/24")  # now only discovery can find it
    red = left.start("resume")
    a_round()
    for _, shot in rounds:
        for player in (red, blue):
            player.type(shot)
    assert len(assert_fair_and_agreeing(red, blue)["turns"]) == 31


@pytest.mark.parametrize("address", ["10.77.0.{}/24", "fd77::{}/64", None])
def test_the_chosen_host_is_reached_past_a_game_at_its_other_address(boxes, address):
    """With no address, the cable has only IPv6 link-local ones. The guest's firewall is strict."""
    left, right = boxes
    for number, box in enumerate(boxes, 1):
        box.set_address(address and address.format(number))
        box.add_adapter("docker0", "172.17.0.1/16")
    right.drop("iif cable meta l4proto udp udp dport != 5353 ct state new")
    red = left.start("host", *RULES, "--name", "Red", stdin="\nresign\n")
    near = right.start("host", *RULES, "--name", "Near")
    assert red.join_arguments[1].startswith((address or "fe80::")[:6])
    near.expect("Waiting for a guest")
    blue = right.start(*JOIN, stdin="2\n\n", command=LISTENING_LONGER)
    assert_fair_and_agreeing(red, blue)
    assert "1. Near: " in blue.out


def test_the_hosts_command_works_on_a_bare_cable(boxes):
    for box in boxes:
        box.set_address(None)
    boxes[1].add_adapter("other", "10.5.0.1/24")
    red = boxes[0].start("host", *RULES, "--port", "4000", stdin="\nresign\n")
    assert_fair_and_agreeing(red, boxes[1].start(*red.join_arguments, stdin="\n"))


def test_where_multicast_is_blocked_the_message_says_that_an_address_works(boxes):
    left, right = boxes
    for box in boxes:
        box.drop("udp dport 5353")
    red = left.start("host", *RULES, stdin="\nresign\n")
    lost = right.start("join", "--timeout", "1")
    assert (lost.finish(), "joining by address still works" in lost.err) == (1, True)
    assert red.join_arguments[:2] == ["join", "10.77.0.1"]
    assert_fair_and_agreeing(red, right.start(*red.join_arguments, stdin="\n"))


def test_bind_keeps_the_game_and_its_announcement_off_other_interfaces(boxes):
    left, right = boxes
    red = left.start("host", "--bind", "127.0.0.1", "--open")
    red.expect("Waiting for a guest")
    looking = right.start("games")
    knocking = right.start("join", "10.77.0.1", "--timeout", "1")
    assert (looking.finish(), knocking.finish()) == (0, 1)
    assert looking.out.startswith("No games")


def test_a_machine_whose_firewall_lets_nothing_out_says_so(boxes):
    boxes[1].drop("meta l4proto udp", hook="output")
    lost = boxes[1].start("join", "--timeout", "0.5")
    assert (lost.finish(), "This machine cannot send" in lost.err) == (1, True)


def test_a_host_that_gets_a_new_address_while_it_waits_is_found_there(boxes):
    left, right = boxes
    red = left.start("host", *RULES, stdin="\nresign\n")
    red.expect("Waiting for a guest")
    for number, box in enumerate(boxes, 1):
        box.set_address(f"10.88.0.{number}/24")
        box.ip("addr flush dev cable scope link")
    blue = right.start(*JOIN, stdin="\n")
    assert_fair_and_agreeing(red, blue)
    assert "at 10.88.0.1" in blue.out


def test_each_network_is_told_only_the_hosts_addresses_on_it(boxes, tmp_path):
    """The VPN's network takes in the cable's, and both adapters have one link-local address."""
    host, neighbour = boxes
    lan, vpn = ["10.77.0.1", "fd77::1"], ["10.8.0.1", "fd08::1"]
    with made_boxes(tmp_path, 1) as (colleague,):
        host.ip(f"link add wg0 type veth peer name wg0 netns {colleague.name}")
        for number, box in (1, host), (2, colleague):
            addresses = f"10.8.0.{number}/8", f"fd08::{number}/64", f"fe80::{number}/64"
            box.ip("link set wg0 addrgenmode none", "link set lo up", "link set wg0 up")
            box.ip(*(adding(address, "wg0") for address in addresses))
        for number, box in enumerate(boxes, 1):
            box.ip("addr flush dev cable scope link", adding(f"fe80::{number}/64", "cable"))
            box.ip(adding(f"fd77::{number}/64", "cable"))
        for box in host, colleague:
            box.until_up("wg0")
        with neighbour.capture("cable") as on_lan, colleague.capture("wg0") as on_vpn:
            red = host.start("host", *RULES)
            red.expect("Waiting for a guest")
            for ours, box in (lan, neighbour), (vpn, colleague):
                guest = box.start("join", "--timeout", "50", stdin=None)  # it has no code
                assert guest.expect(r"Joining .* at (\S+):")[1] == ours[0]
            red.interrupt()
            red.finish()  # with its goodbyes
    for frames, own in (on_lan, lan), (on_vpn, vpn):
        payloads = b"".join(frame for frame in frames if b"_p2pfleet" in frame)
        assert [ip for ip in lan + vpn if ip_address(ip).packed in payloads] == own


# With a /run and processes of its own, which all end when it does.
AVAHI_BROWSE = """
mount -t tmpfs none /run && mkdir /run/dbus && dbus-daemon --system --nosyslog || exit
printf '[server]\\nhost-name=den\\n' >/run/avahi.conf
avahi-daemon --file /run/avahi.conf --no-drop-root --no-chroot --no-rlimits --daemonize || exit
exec stdbuf -oL avahi-browse --all --resolve --parsable
"""


def test_avahi_lists_a_game_at_an_address_that_works_and_its_machine_is_found_by_name(boxes):
    for name in "dbus-daemon", "avahi-daemon", "avahi-browse":
        require_program(name)
    left, right = boxes
    left.add_adapter("wg0", "10.8.0.1/24")
    red = left.start("host", *RULES, "--name", "Red", stdin="\nresign\n")
    red.expect("Waiting for a guest")
    apart = ["unshare", "--mount", "--pid", "--kill-child", "--mount-proc"]
    avahi = Program(AVAHI_BROWSE, prefix=right.prefix, command=[*apart, "sh", "-c"])
    # Over either IP version, avahi gives whichever of the host's addresses it heard first.
    found = avahi.expect(r"=;cable;IPv.;\w+;_p2pfleet._udp;local;[\w.]+;([^;]+);(\d+);.*name=Red")

    def called_by_name():  # again if need be, since avahi may still be claiming its name
        by_name = left.start("join", "den.local", "--timeout", "0.2")
        assert by_name.finish() == 1
        return re.search(r"offered at ([\w.:]+)", by_name.err)

    called = wait_until(called_by_name)[1]  # IPv4 or IPv6 may answer first
    assert f" {called}/" in right.ip("addr show cable")
    blue = right.start(
        "join", address_text((found[1], int(found[2]))), "--code", "123456", stdin="\n"
    )
    assert_fair_and_agreeing(red, blue)
