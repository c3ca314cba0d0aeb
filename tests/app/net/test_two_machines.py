"""Real processes on two machines, with no address typed."""

import pytest

from tests.app.net.namespaces import two_boxes
from tests.support.programs import assert_fair_and_agreeing, every_square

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
    blue = right.start(*JOIN, stdin="2\n\n")
    assert_fair_and_agreeing(red, blue)
    assert "1. Near at" in blue.out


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
