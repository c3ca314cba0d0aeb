"""Which page holds a seat: the first to bring the code, and from then on whichever has its key.

An address can be read in the process list or over a shoulder, so the code in it serves once. The
page makes the key and stores it before it sends it, so a reply that is lost cannot lock it out.
"""

import hashlib
import secrets
from typing import Annotated

import msgspec
from msgspec import Meta

_CODE_BYTES = 16
_Key = Annotated[str, Meta(min_length=32, max_length=64)]
Tab = Annotated[str, Meta(min_length=1, max_length=64)]


class PageHello(msgspec.Struct, frozen=True):
    """What a page sends once, when it is loaded."""

    tab: Tab  # tells this page from any other that has the same key
    keys: Annotated[list[_Key], Meta(min_length=1, max_length=4)]  # the newest first
    code: str = ""


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


class Admission:
    """Only hashes are compared, so the time that takes says nothing of a code or a key."""

    def __init__(self, holder: str = "") -> None:
        self.holder = holder  # the `digest` of the key that holds the seat
        self.code: str | None = None

    def new_code(self) -> None:
        self.holder, self.code = "", secrets.token_urlsafe(_CODE_BYTES)

    def admit(self, hello: PageHello) -> str | None:
        """Return the one of the page's keys that holds the seat, if any does."""
        if self.code and digest(hello.code) == digest(self.code):
            self.holder, self.code = digest(hello.keys[0]), None
        return next((key for key in hello.keys if digest(key) == self.holder), None)
