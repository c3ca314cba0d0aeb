"""Which page holds a seat: the first to bring the code, and from then on whichever has its key.

An address can be read in the process list or over a shoulder, so the code in it serves once. The
page makes the key and stores it before it sends it, so a reply that is lost cannot lock it out.
"""

import hashlib
import secrets
from typing import Annotated

import msgspec
from msgspec import Meta

# Some guests must type the address, so a code has no capitals, and no two signs that look alike.
_CODE_SIGNS, _CODE_LENGTH = "abcdefghjkmnpqrstuvwxyz23456789", 16  # 79 bits
_Key = Annotated[str, Meta(min_length=32, max_length=64)]
Tab = Annotated[str, Meta(min_length=1, max_length=64)]


class PageHello(msgspec.Struct, frozen=True):
    """What a page sends once, when it is loaded."""

    tab: Tab  # tells this page from any other that has the same key
    keys: Annotated[list[_Key], Meta(min_length=1, max_length=4)]  # the likeliest first
    code: str = ""


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def random_code() -> str:
    return "".join(secrets.choice(_CODE_SIGNS) for _ in range(_CODE_LENGTH))


def brings(hello: PageHello, code: str | None) -> bool:
    """Say whether a page has brought that code.

    Only hashes are compared, so the time that this takes says nothing of the code.
    """
    return code is not None and digest(hello.code.lower()) == digest(code)


class Admission:
    def __init__(self, holder: str = "") -> None:
        self.holder = holder  # the `digest` of the key that holds the seat
        self.code: str | None = None  # whoever brings it becomes the holder
        self.ousted = ""  # the holder before the latest new code, whose page may not know yet

    def redeem(self, hello: PageHello) -> bool:
        """Make the page the holder if it has brought the code, and say whether it has."""
        if redeemed := brings(hello, self.code):
            self.holder, self.code = digest(hello.keys[0]), None
        return redeemed
