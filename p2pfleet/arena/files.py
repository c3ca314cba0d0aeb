"""The files that the arena writes: records, logs and marks. Each appears whole or not at all."""

import csv
import io
import re
import threading
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from p2pfleet.arena.entrants import Entrant
from p2pfleet.bots.bot import Bot
from p2pfleet.records.outputs import save_output
from p2pfleet_protocol.game.names import printable

saving = threading.Lock()  # a process that is told to end waits for this, and so leaves no draft

_LONGEST_FILE_NAME = 255  # bytes
# What some system allows in no file's name, and `%`, which stands for it.
_UNFIT = re.compile(r'[<>:"/\\|?*%]|^\.|\.$|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$)).', re.I)
_MONTH = (
    "(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?"
    "|oct(ober)?|(nov|dec)(ember)?)"
)
# Where a spreadsheet would see a formula, number, truth value or date. In much of Europe it also
# starts a new cell at a semicolon.
_NOT_TEXT = re.compile(
    rf"^(?=[\s=+\-@#]|[\W\d][\W\de]*$|(true|false)$|(\d+\W*{_MONTH}|{_MONTH}\W*\d)[\W\d]*$)"
    r'|(?<=;)(?=[\s"]*[=+\-@])',
    re.I,
)


def save(path: Path, data: bytes) -> None:
    with saving:
        with suppress(OSError):  # writing then says what is wrong
            path.parent.mkdir(exist_ok=True)
        save_output(path, data, "Free some space, or give another place.")


def save_log(folder: Path, entrant: Entrant, game: str, heading: Sequence[str], bot: Bot) -> None:
    """Save two files in the bot's own folder: one to read, and one to feed to the bot."""
    name = _file_name(entrant.name)
    if len(name.encode()) > _LONGEST_FILE_NAME:
        name = _file_name(entrant.short_name)
    path = folder / name / _file_name(game)
    lines = [*heading, f"Its input is in {path.name}.jsonl. Below, > was sent and < was said.", ""]
    for sent, said in bot.exchanges:
        lines.append(f"> {sent.decode().strip()}")
        lines += [] if said is None else [f"< {line}" for line in said.split("\n")]
    if errors := bot.errors:
        lines += ["", "Its standard error:", *errors.expandtabs().splitlines()]
    save(Path(f"{path}.txt"), "".join(f"{printable(line)}\n" for line in lines).encode())
    save(Path(f"{path}.jsonl"), b"".join(sent for sent, _ in bot.exchanges))


def save_marks(path: Path, columns: Sequence[str], rows: Iterable[dict[str, object]]) -> None:
    text = io.StringIO()
    writer = csv.DictWriter(text, columns, extrasaction="ignore")
    writer.writeheader()
    writer.writerows({column: _cell(value) for column, value in row.items()} for row in rows)
    save(path, text.getvalue().encode("utf-8-sig"))  # without the mark, Excel misreads UTF-8


def _cell(value: object) -> object:
    return _NOT_TEXT.sub("'", printable(value)) if isinstance(value, str) else value


def _file_name(name: str) -> str:
    return _UNFIT.sub(lambda found: f"%{ord(found[0]):02X}", name)
