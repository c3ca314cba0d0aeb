"""The command in this process, for tests that need no process of its own."""

import sys
from typing import NamedTuple

import pytest

from p2pfleet.cli.main import main


class Ran(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def command(monkeypatch, capsys, tmp_path_factory):
    """Input comes from a real file, since plain mode reads beneath Python's buffers."""

    def call(*arguments, stdin=""):
        lines = tmp_path_factory.mktemp("stdin") / "lines"
        lines.write_bytes(stdin if isinstance(stdin, bytes) else stdin.encode())
        with lines.open(encoding="utf-8") as file, monkeypatch.context() as patch:
            patch.setattr(sys, "argv", ["p2pfleet", *map(str, arguments)])
            patch.setattr(sys, "stdin", file)
            with pytest.raises(SystemExit) as stop:
                main()
        return Ran(stop.value.code, *capsys.readouterr())

    return call
