"""Limits on text that one player writes and the other reads.

The referee applies these, so they list code points and consult no Unicode table: a verdict must
not change with the version of Python.
"""

import re

from p2pfleet_protocol.game.errors import IllegalName

MAX_NAME = 24

UNSAFE = re.compile(
    r"[\x00-\x1f\x7f-\x9f"  # controls, which a terminal would obey
    r"\u2028\u2029"  # line and paragraph separators
    r"\u061c\u200e\u200f\u202a-\u202e\u2066-\u206f"  # changes of direction
    r"\ud800-\udfff\ufeff\ufff9-\ufffb]"  # surrogates, byte order mark, annotations
)


def check_text(text: str, what: str, limit: int) -> None:
    """Raise `IllegalName` unless `text` can be shown as it is. `what` begins the message."""
    if len(text) > limit:
        raise IllegalName(f"{what} can have at most {limit} characters, not {len(text)}.")
    if not text.strip(" "):
        raise IllegalName(f"{what} cannot be empty.")
    if UNSAFE.search(text):
        raise IllegalName(f"{what} cannot hold control or direction-changing characters.")


def check_name(name: str, what: str = "A name") -> None:
    check_text(name, what, MAX_NAME)


def printable(text: str) -> str:
    """Any text made safe to show, for places where refusing it is not an option."""
    return UNSAFE.sub("\ufffd", text)
