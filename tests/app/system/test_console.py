"""Lines as other systems end and encode them."""

import io
import sys

import pytest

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


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"], ids=["LF", "CRLF", "CR"])
async def test_every_line_end_gives_the_same_lines(lines_of, end, encoding):
    lines = ["", "A1", "", "", "say Zoë", "B2"]
    assert await lines_of(end.join(lines).encode(encoding)) == lines
    assert await lines_of(end.join([*lines, ""]).encode(encoding)) == lines


@pytest.mark.parametrize("end", [b"\r\n", b"\r"], ids=["CRLF", "CR"])
async def test_an_endless_line_is_one_line_past_the_limit(lines_of, end):
    long, after = await lines_of(b"x" * 10 * MAX_TYPED + end + b"A1" + end)
    assert (MAX_TYPED < len(long) < 5 * MAX_TYPED, after) == (True, "A1")


async def test_either_order_of_bytes_is_read_and_half_a_mark_is_only_a_bad_character(lines_of):
    assert await lines_of("\ufeffA1\r\nsay Ċ🚢".encode("utf-16-be")) == ["A1", "say Ċ🚢"]
    assert await lines_of(b"\xff\nA1\n") == ["\ufffd", "A1"]


async def test_a_terminal_is_read_in_its_own_encoding(lines_of):
    assert await lines_of("say Zoë\n".encode("latin-1"), terminal="latin-1") == ["say Zoë"]


def test_a_match_is_played_from_a_file_that_powershell_wrote():
    moves = "random\r\nresign\r\n".encode("utf-16")
    assert run("play", "--grid", "4x4", "--ships", "2", "--level", "easy", stdin=moves).code == 0
