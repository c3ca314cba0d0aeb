"""The public API is what its page says, and the page's examples run."""

import re
import sys
from pathlib import Path

import pytest

import p2pfleet_protocol
from p2pfleet_protocol import Seat, audit

ROOT = Path(__file__).parents[3]
PAGE = (ROOT / "docs" / "developers" / "api.md").read_text(encoding="utf-8")
EXAMPLE = (ROOT / "protocol" / "vectors" / "format-2" / "fair-example.fleet").read_bytes()
AUDITING, PLAYING = re.findall(r"```python\n(.*?)```", PAGE, re.S)


def test_the_example_that_audits_a_record(capsys, monkeypatch):
    record = ROOT / "protocol" / "vectors" / "cheat-false-answer.fleet"
    monkeypatch.setattr(sys, "argv", ["example", str(record)])
    exec(AUDITING, {})
    verdict, lie, winner = capsys.readouterr().out.splitlines()
    assert (verdict, winner) == ("cheated after 10 turns", "Red wins")
    assert 'answered "miss" at E3' in lie


def test_the_example_that_plays_a_match(capsys):
    exec(PLAYING, {})
    assert capsys.readouterr().out == "fair\n"


@pytest.mark.parametrize("length", [4, 9, 400])
def test_all_that_the_page_lists_of_an_audit_can_be_read_whatever_the_bytes(length):
    found = audit(EXAMPLE[:length])
    row = re.search(r"(?m)^\| `Audit` \|(.*)", PAGE)[1]
    for name, of_seat in re.findall(r"`(\w+)(\(seat\))?`", row):
        if name not in ("bytes", "None", "Fleet", "compare"):
            value = getattr(found, name)
            for seat in Seat if of_seat else ():
                value(seat)
    assert (found.rules.rows, len(found.rules.ships)) == ((4, 2) if found.entries else (0, 0))


def test_a_players_key_is_the_one_that_signed():
    assert audit(EXAMPLE).key(Seat.HOST).hex().startswith("a958907a")
    assert audit(b"junk").key(Seat.HOST) is None


def test_every_public_name_is_there_and_on_the_page():
    for name in p2pfleet_protocol.__all__:
        assert getattr(p2pfleet_protocol, name) is not None
        assert re.search(rf"`{name}[`(.]", PAGE), name
    assert not hasattr(p2pfleet_protocol, "Referee")
