"""The value of `--fleet`: a fleet, or a file that holds one."""

import codecs
import os
import re
from pathlib import Path

from p2pfleet_protocol.game.errors import Unreadable

_MAX_FILE = 16_000  # bytes: the largest fleet, square by square, needs under 4,000
_FILE_NAME = re.compile(r"[^,;]*\.(txt|csv|md|fleet)|(~|\.*|\w:)[/\\].*", re.I)


def fleet_or_file(text: str) -> str:
    """The fleet as text. Whether it fits the rules is known only once they are."""
    path = os.path.expanduser(text)  # noqa: PTH111 - Path's can raise
    if text.strip().lower() == "random" or not (os.path.exists(path) or _FILE_NAME.fullmatch(text)):  # noqa: PTH110
        return text
    try:
        with Path(path).open("rb") as file:
            data = file.read(_MAX_FILE + 1)
    except OSError as error:
        raise Unreadable(f"Cannot read {text}: {error.strerror}.") from error
    if len(data) > _MAX_FILE:
        raise Unreadable(f"{text} is longer than the limit of {_MAX_FILE:,} bytes for a fleet.")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or b"\0" in data:
        raise Unreadable(f"{text} is in UTF-16, or is not text. Save it as UTF-8.")
    try:
        fleet = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise Unreadable(f"{text} is in another encoding than UTF-8. Save it as UTF-8.") from error
    if not fleet.strip():
        raise Unreadable(f"{text} is empty.")
    return fleet
