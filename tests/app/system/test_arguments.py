"""Command lines that have been through a chat program, or through no shell."""

import pytest

from p2pfleet.cli.commands import host
from p2pfleet.cli.main import as_typed
from tests.support.programs import run, verified


@pytest.mark.parametrize(
    ("pasted", "typed"),
    [
        ("—code 1234", "--code 1234"),
        ("–code 1234 ––open", "--code 1234 --open"),
        ("−−code=1234 －－open", "--code=1234 --open"),
        ("-–code 1234", "--code 1234"),
        ("—move‑time 3 –h", "--move-time 3 -h"),
        ("--code\u00a01234", "--code=1234"),
        ("—name —Zoë—", "--name —Zoë—"),
        ("—name —open —open", "--name —open --open"),
        ("--name=—open", "--name=—open"),
        ("—a.fleet — -- —open", "—a.fleet — -- —open"),
    ],
    ids=range(10),
)
def test_dashes_are_mended_in_options_and_nowhere_else(pasted, typed):
    assert as_typed(pasted.split(" "), host.command) == typed.split(" ")


def test_a_pasted_command_plays_and_a_star_is_a_name():
    played = run("play", "—name", "*", "–fleet", "random", stdin="resign\n")
    assert verified(played.record)[0]["players"]["host"]["name"] == "*"


def test_a_misspelt_option_is_named_with_its_dashes_mended():
    assert "--code" in run("join", "—cod", "1234").err
