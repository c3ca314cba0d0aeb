"""The p2pfleet protocol. Pure Python: no sockets, files or clocks; randomness is an argument.

The public names are those of `api`. They load on first use, so that a menu which needs only the
rules of the game does not wait for the cryptography.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from p2pfleet_protocol.api import *  # noqa: F403
else:

    def __getattr__(name):
        api = import_module(f"{__name__}.api")
        if name not in ("__all__", *api.__all__):
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(api, name)
