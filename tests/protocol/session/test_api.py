"""The public API is what its page says, and the page's examples run."""

import re
import sys
from pathlib import Path

import p2pfleet_protocol

ROOT = Path(__file__).parents[3]
PAGE = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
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


def test_every_public_name_is_there_and_on_the_page():
    for name in p2pfleet_protocol.__all__:
        assert getattr(p2pfleet_protocol, name) is not None
        assert re.search(rf"`{name}[`(]", PAGE), name
    assert not hasattr(p2pfleet_protocol, "Referee")
