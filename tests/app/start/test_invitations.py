"""The host's command, and whatever becomes of it on its way to the guest."""

import shlex

import pytest

from p2pfleet.start.invitations import join_command, parse_invitation, with_code
from p2pfleet.start.plans import JoinPlan
from p2pfleet_protocol.game.errors import GameError

AT = (("10.0.0.23", 19310),)
CHOSEN = JoinPlan((("10.0.0.9", 19310), *AT), game=b"thisgame")


@pytest.mark.parametrize("code", ["012345", "abc9", None])
@pytest.mark.parametrize("ip", ["10.0.0.23", "fd00::23", "fe80::23"])
@pytest.mark.parametrize("port", [19310, 4000])
def test_the_hosts_command_means_the_same_in_any_shell_and_any_field(ip, port, code):
    command, plan = join_command((ip, port), code), JoinPlan(((ip, port),), code)
    outside_double_quotes = "".join(command.split('"')[::2])
    assert not set(outside_double_quotes) & set("'[]%$&()<>|;,@{}`^!*?#")
    assert parse_invitation(shlex.split(command)[2]).addresses == plan.addresses
    assert parse_invitation(command) == plan
    assert with_code(JoinPlan((("10.9.9.9", 9),)), command) == plan


@pytest.mark.parametrize(
    "text",
    [
        "On the other machine, run: p2pfleet join 10.0.0.23 --code 123-456",
        "$ p2pfleet join 10.0.0.23 --code=123456\r\n",
        "`p2pfleet join 10.0.0.23 --code 123-456`",
        "try “p2pfleet join 10.0.0.23 —code 123–456”.",
        "p2pfleet join 10.0.0.23 --code 123-456 and hurry",
        "P2pfleet\u00a0join\u00a010.0.0.23\n–code 123 456",
        r"C:\bin\p2pfleet.exe join '10.0.0.23' --name Bo --code 123456 --plain",
        "join 10.0.0.23—code 123456",
        "p2pfleet join --code 123456 10.0.0.23",
        "10.0.0.23 --code 123456",
    ],
)
def test_a_pasted_command_joins_from_either_field(text):
    assert parse_invitation(text) == JoinPlan(AT, "123456")
    assert with_code(CHOSEN, text) == JoinPlan(CHOSEN.addresses, "123456", game=b"thisgame")


@pytest.mark.parametrize("text", ["123 456", "--code 123-456", "p2pfleet join --code 123456"])
def test_a_code_with_no_address_keeps_the_game(text):
    assert with_code(CHOSEN, text) == JoinPlan(CHOSEN.addresses, "123456", game=b"thisgame")


@pytest.mark.parametrize(
    ("text", "plan"),
    [
        ("Amy", JoinPlan((("Amy", 19310),), name="Amy")),
        ("den.local", JoinPlan((("den.local", 19310),), name="den.local")),
        ("den:4000", JoinPlan((("den", 4000),))),
        ("10.0.0.23 4000", JoinPlan((("10.0.0.23", 4000),))),
        (" Ann  O'Neil ", JoinPlan(name="Ann O'Neil")),
        ("Mary-Code", JoinPlan((("Mary-Code", 19310),), name="Mary-Code")),
        ("007", JoinPlan(name="007")),
    ],
)
def test_a_word_is_a_name_first_and_a_machine_second(text, plan):
    assert parse_invitation(text) == plan


@pytest.mark.parametrize("text", ["", "123456", "123-456", "10.0.0", "den:0", "join x --code 1"])
def test_a_mistake_is_not_taken_for_a_name(text):
    with pytest.raises(GameError):
        parse_invitation(text)
