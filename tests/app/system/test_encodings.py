"""Output that is not UTF-8 can still be read."""

import shlex

import pytest

from p2pfleet.model.grids import GLYPHS
from tests.protocol.fairplay.make_vectors import VECTORS
from tests.support.programs import COMMAND, posix_only, run
from tests.support.terminal import terminals


@pytest.fixture(scope="module")
def in_utf_8():
    return run("verify", VECTORS / "fair-example.fleet").out


@pytest.mark.parametrize("encoding", ["cp1252", "cp437", "cp932"])
def test_each_mark_keeps_its_column_and_a_sign_of_its_own(in_utf_8, encoding):
    narrow = run("verify", VECTORS / "fair-example.fleet", env={"PYTHONIOENCODING": encoding}).out
    signs = set()
    for before, after in zip(in_utf_8.splitlines(), narrow.splitlines(), strict=True):
        if set(before) & set("○X"):
            signs |= {
                pair
                for pair in zip(before, after, strict=True)
                if pair[0] in "".join(GLYPHS.values())
            }
    assert len({mark for mark, _ in signs}) == len({sign for _, sign in signs}) == len(signs) > 2
    assert narrow.count("?") == in_utf_8.count("?")


def test_names_are_respelt_only_where_they_must_be_in_errors_too():
    narrow = {"PYTHONIOENCODING": "cp1252"}
    assert "Zoë Ira" in run("id", "--player", "Zoë Ира", env=narrow).out
    assert "Zoë Ira" in run("verify", "Zoë Ира", env=narrow).err


@posix_only
@pytest.mark.parametrize("how", ["PYTHONIOENCODING=latin-1 {}", "{} 2>/dev/null"])
def test_where_the_full_screen_cannot_be_drawn_plain_mode_plays(how):
    with terminals() as start:
        terminal = start("-c", how.format(shlex.join([*COMMAND, "play"])), command=["sh"])
        terminal.expect("Place your fleet")
        terminal.press("random", "Enter", "resign", "Enter")
        terminal.expect("yes or no")
        assert "\\u" not in terminal.text
