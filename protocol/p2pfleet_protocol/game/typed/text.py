"""Normalises typed text and names, and quotes them safely in messages."""

import re
import unicodedata

from p2pfleet_protocol.game.errors import Unreadable
from p2pfleet_protocol.game.names import check_name, printable

MAX_TYPED = 1000  # in a line: twenty ships with the longest names need under 800 characters

# What chat programs, web pages and editors slip into copied text.
_INVISIBLE = re.compile(r"[\xad\u200b-\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_SCRIPTS = ("CYRILLIC", "GREEK", "HEBREW", "ARABIC", "ARMENIAN", "GEORGIAN", "THAI", "HANGUL")


def tidy(text: str) -> str:
    """A normalised line without outer spaces."""
    return normalised(text).strip()


def normalised(text: str) -> str:
    """A line with full-width and similar forms made ordinary. Refuses one that is too long."""
    if len(text) > MAX_TYPED:
        raise Unreadable(f"That is longer than the limit of {MAX_TYPED:,} characters.")
    return _INVISIBLE.sub("", unicodedata.normalize("NFKC", text))


def bare_word(text: str) -> str:
    """A line as it is compared with a word such as `random`. One that is too long is no word."""
    word = (text if len(text) > MAX_TYPED else tidy(text)).lower()
    return word.strip("/.!") or word


def tidy_name(text: str) -> str:
    """A name with its accents composed and its spaces made single; its letters stay as typed."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def parse_name(text: str) -> str:
    check_name(name := tidy_name(text))
    return name


def quoted(text: str) -> str:
    """Something typed, made fit to repeat in a message."""
    return f'"{printable(text[:30])}{"…" if len(text) > 30 else ""}"'


def layout_hint(text: str) -> str | None:
    """A sentence on the keyboard layout, if `text` has a letter outside A to Z."""
    letter = next((c for c in text if c.isalpha() and not tidy(c).upper().isascii()), None)
    if letter is None:
        return None
    script = unicodedata.name(letter, "").partition(" ")[0]
    if script == "LATIN":  # French and Czech keyboards have these where others have digits
        hint = f'"{letter}" is not A to Z: in this keyboard layout, digits may need Shift.'
        return hint if len(text) <= len("J10") else None  # anything longer is a word
    what = f"{script.title()}, not Latin" if script in _SCRIPTS else "not a Latin letter"
    return f'"{letter}" is {what}: switch your keyboard layout to English.'
