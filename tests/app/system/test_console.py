"""Lines as other systems end and encode them."""

import io
import sys

import pytest

from p2pfleet.failure import Failure
from p2pfleet.ui.plain.console import Console
from p2pfleet_protocol.game.typed import MAX_TYPED
from tests.support.programs import run


@pytest.fixture
def lines_of(monkeypatch):
    async def read(data, terminal=None):
        stdin = io.TextIOWrapper(io.BufferedReader(io.BytesIO(data)), terminal or "cp1252")
        monkeypatch.setattr(sys, "stdin", stdin)
        console, lines = Console(interactive=bool(terminal), draws=False), []
        while (line := await console.read()) is not None:
            lines.append(line)
        return lines

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"], ids=["LF", "CRLF", "CR"])
async def test_every_line_end_gives_the_same_lines(lines_of, end, encoding):
    lines = ["", "A1", "", "", "say Zoë", "B2"]
    assert await lines_of(end.join(lines).encode(encoding)) == lines
    assert await lines_of(end.join([*lines, ""]).encode(encoding)) == lines


@pytest.mark.parametrize("end", [b"\r\n", b"\r"], ids=["CRLF", "CR"])
async def test_an_endless_line_is_one_line_past_the_limit(lines_of, end):
    long, after = await lines_of(b"x" * 10 * MAX_TYPED + end + b"A1" + end)
    assert (MAX_TYPED < len(long) < 5 * MAX_TYPED, after) == (True, "A1")


@pytest.mark.parametrize("mark", ["", "\ufeff"], ids=["bare", "marked"])
@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("text", ["random\r\nA1\r\n", "\nA1\n"], ids=["word", "empty"])
async def test_utf_16_is_named(lines_of, text, encoding, mark):
    with pytest.raises(Failure, match="UTF-16"):
        await lines_of((mark + text).encode(encoding))


async def test_a_terminal_is_read_in_its_own_encoding(lines_of):
    assert await lines_of("say Zoë\n".encode("latin-1"), terminal="latin-1") == ["say Zoë"]


def test_a_match_that_was_given_utf_16_says_so_and_can_be_resumed():
    moves = "random\rresign\r"
    refused = run("play", stdin=moves.encode("utf-16"))
    assert (refused.code, "UTF-16" in refused.err) == (1, True)
    assert run("resume", stdin=moves).code == 0
