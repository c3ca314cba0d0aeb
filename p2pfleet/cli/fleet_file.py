"""Reads the value of `--fleet`, which is either a fleet or the name of a file that holds one."""

import os
import re
from pathlib import Path

from p2pfleet.system.text import encoding_of
from p2pfleet_protocol.game.errors import Unreadable
from p2pfleet_protocol.game.typed import MAX_FLEET

_FILE_NAME = re.compile(
    r"[^,;]*\.(txt|csv|tsv|json|md|fleet|xlsx?|ods|docx?|rtf)|(~|\.*|\w:)[/\\].*", re.I
)
# How they start: .xlsx, .docx, .ods and .numbers; the older .xls and .doc; RTF; and PDF.
_DOCUMENTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf", b"%PDF")
_MOST_BYTES = 4 * (MAX_FLEET + 1)  # no character takes more than four, and nor does a mark


def fleet_or_file(text: str) -> str:
    """Return the fleet as text, reading it from a file if `text` names one.

    Raises `Unreadable`. Whether the fleet fits the rules is checked later, once they are known.
    """
    path = os.path.expanduser(text)  # noqa: PTH111 - Path's can raise
    is_file = os.path.exists(path) or _FILE_NAME.fullmatch(text)  # noqa: PTH110
    if text.strip().lower() == "random" or not is_file:
        return text
    try:
        with Path(path).open("rb") as file:
            data = file.read(_MOST_BYTES + 1)
    except OSError as error:
        raise Unreadable(f"Cannot read {text}: {error.strerror}.") from error
    if data.startswith(_DOCUMENTS):
        raise Unreadable(
            f"{text} is a spreadsheet or a formatted document. Save it as CSV or as plain text."
        )
    fleet = data.decode(encoding_of(data), "replace")
    if len(fleet) > MAX_FLEET:
        raise Unreadable(
            f"{text} is longer than the limit of {MAX_FLEET:,} characters for a fleet."
        )
    if "\N{REPLACEMENT CHARACTER}" in fleet or "\0" in fleet:
        raise Unreadable(f"{text} is not text in an encoding that is read. Save it as UTF-8.")
    if not fleet.strip():
        raise Unreadable(f"{text} is empty.")
    return fleet
