"""The tree against RFC 6962's recursive definition."""

from hashlib import sha256

import pytest

from p2pfleet_protocol.encoding import digest
from p2pfleet_protocol.fairplay.format1.merkle import MerkleTree, root_from_path


def tree_hash(leaves):
    if len(leaves) == 1:
        return sha256(b"\0" + leaves[0]).digest()
    split = 1 << (len(leaves) - 1).bit_length() - 1
    return sha256(b"\1" + tree_hash(leaves[:split]) + tree_hash(leaves[split:])).digest()


@pytest.mark.parametrize("size", [*range(1, 20), 100, 676])
def test_the_root_is_that_of_the_rfc_and_every_path_leads_to_it(size):
    leaves = [b"%d" % index for index in range(size)]
    tree = MerkleTree(leaves)
    assert tree.root == tree_hash(leaves)
    for index, leaf in enumerate(leaves):
        path = tree.path(index)
        assert root_from_path(leaf, index, size, path) == tree.root
        assert root_from_path(leaf, index, size, (*path, tree.root)) is None
        if size > 1:
            assert root_from_path(leaf, index, size, path[:-1]) is None
            assert root_from_path(leaf, (index + 1) % size, size, path) != tree.root


@pytest.mark.parametrize("index", [-1, 4, 5, 8])
def test_an_index_outside_the_tree_leads_nowhere(index):
    tree = MerkleTree([b"a", b"b", b"c", b"d"])
    for length in range(3):
        assert root_from_path(b"a", index, 4, tree.path(0)[:length]) is None


def test_hashed_fields_cannot_be_split_another_way():
    assert len({digest("x", b"ab", b"c"), digest("x", b"a", b"bc"), digest("xa", b"b", b"c")}) == 3
