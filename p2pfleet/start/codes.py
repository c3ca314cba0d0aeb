"""The code that a host shows and a guest types."""

import re
import secrets

from p2pfleet_protocol.game.errors import Unreadable
from p2pfleet_protocol.game.typed import tidy

MIN_CODE, MAX_CODE = 4, 64


def new_code() -> str:
    return f"{secrets.randbelow(10**6):06}"


def parse_code(text: str) -> str:
    """Spaces, dashes and letter case are ignored."""
    code = re.sub(r"[\s\-\u2010-\u2015\u2212]", "", tidy(text)).casefold()
    if not (MIN_CODE <= len(code) <= MAX_CODE and code.isalnum()):
        raise Unreadable(
            f"A code has {MIN_CODE} to {MAX_CODE} digits or letters; "
            "the one that a host shows has six digits."
        )
    return code


def code_text(code: str) -> str:
    """Six digits are easier to read out as two threes."""
    return f"{code[:3]}-{code[3:]}" if len(code) == 6 and code.isdecimal() else code
