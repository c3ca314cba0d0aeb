"""The Merkle tree of RFC 6962: one hash that commits to many leaves, and a path to prove each."""

from collections.abc import Iterable, Sequence
from hashlib import sha256


def _leaf_hash(leaf: bytes) -> bytes:
    return sha256(b"\x00" + leaf).digest()  # the prefixes keep a node from posing as a leaf


def _node_hash(left: bytes, right: bytes) -> bytes:
    return sha256(b"\x01" + left + right).digest()


class MerkleTree:
    """Built a level at a time. A last node with no sibling moves up as it is."""

    def __init__(self, leaves: Iterable[bytes]) -> None:
        level = [_leaf_hash(leaf) for leaf in leaves]
        self._levels = [level]
        while len(level) > 1:
            unpaired = level[-1:] if len(level) % 2 else []
            level = [*map(_node_hash, level[::2], level[1::2]), *unpaired]
            self._levels.append(level)
        self.root = level[0]

    def path(self, index: int) -> tuple[bytes, ...]:
        """The siblings on the way from a leaf to the root."""
        return tuple(
            level[sibling]
            for height, level in enumerate(self._levels)
            if (sibling := (index >> height) ^ 1) < len(level)
        )


def root_from_path(leaf: bytes, index: int, size: int, path: Sequence[bytes]) -> bytes | None:
    """The root that a path leads to; None unless its length is exactly right for that index."""
    if not 0 <= index < size:
        return None
    node, used = _leaf_hash(leaf), 0
    while size > 1:
        if index ^ 1 < size:
            if used == len(path):
                return None
            node = _node_hash(path[used], node) if index & 1 else _node_hash(node, path[used])
            used += 1
        index, size = index // 2, (size + 1) // 2
    return node if used == len(path) else None
