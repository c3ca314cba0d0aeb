"""The one msgpack encoding of every value that is signed, hashed, stored or sent."""

from collections.abc import Hashable
from functools import cache
from hashlib import sha256
from typing import Annotated, Any

import msgpack
import msgspec

Bytes32 = Annotated[bytes, msgspec.Meta(min_length=32, max_length=32)]
Natural = Annotated[int, msgspec.Meta(ge=0)]

# The longest array in the protocol is a ship of 26 squares. Without a limit, a few nested headers
# would make msgpack allocate megabytes.
_MAX_ARRAY = 32


class Malformed(ValueError):
    """Bytes that are not the one encoding of a value of the expected type."""


class Fields(msgspec.Struct, array_like=True, frozen=True):
    """A value that is encoded as the array of its fields, after its tag if it has one."""


def encode(value: object) -> bytes:
    packed: bytes = msgpack.packb(msgspec.to_builtins(value, builtin_types=(bytes,)))
    return packed


def decode(data: bytes, expected: Hashable) -> Any:
    """The value of type `expected` that `data` encodes. Raises `Malformed`."""
    try:
        plain = msgpack.unpackb(data, max_array_len=_MAX_ARRAY, max_map_len=0, max_ext_len=0)
        value = msgspec.convert([plain], _holder(expected), builtin_types=(bytes,)).value
    except (ValueError, msgpack.UnpackException, msgspec.ValidationError) as error:
        raise Malformed("not a value of the expected form") from error
    # msgpack has five ways to write 1, and msgspec forgives spare fields. Neither survives this.
    if encode(value) != data:
        raise Malformed("not the shortest encoding")
    return value


@cache
def _holder(expected: Any) -> Any:
    """msgspec analyses a union anew at every call, but a struct's fields only once."""
    return msgspec.defstruct("Holder", [("value", expected)], array_like=True)


def labelled(label: str, *fields: object) -> bytes:
    """Plain values, framed so that they cannot be split otherwise or mistaken for another use."""
    packed: bytes = msgpack.packb((f"p2pfleet/1/{label}", *fields))
    return packed


def digest(label: str, *fields: object) -> bytes:
    return sha256(labelled(label, *fields)).digest()
