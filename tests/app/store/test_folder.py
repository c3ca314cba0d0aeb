"""Where the data folder keeps things, and people who share a keyboard."""

import re

import pytest

from p2pfleet.store.folder import Store

AWKWARD = ["CON", "nul.txt", "..", ".", "a/b", "a\\b", "C:", "*", "?", "Ann.", "Ann", "Änn", "安"]


def key(store):
    return store.identity().private_bytes_raw()


@pytest.mark.parametrize(
    "names",
    [("Mary Ann", " mary  ANN ", "MaryAnn", "Mary\u00a0Ann"), ("Zoë", "ZOE\u0308"), ("Ира", "ИРА")],
)
def test_a_friend_is_the_same_in_any_case_or_spacing(home, names):
    assert len({key(Store(home).friend(name)) for name in names}) == 1


def test_any_name_has_a_safe_folder_and_a_key_of_its_own(home):
    store = Store(home)
    assert store.friends() == []
    keys = {key(store.friend(name)) for name in AWKWARD}
    assert len(keys - {key(store)}) == len(AWKWARD)
    (home / "friends" / ".DS_Store").touch()
    assert {key(friend) for friend in store.friends()} == keys
    for friend in store.friends():
        assert friend.home.parent == home / "friends"
        assert re.fullmatch(r"[a-z0-9]{1,12}-[0-9a-f]{16}", friend.home.name)


def test_a_friends_folder_keeps_its_name_in_every_release(home):
    assert Store(home).friend("Mary Ann").home.name == "maryann-16b3f07f0ec2f9dd"


def test_a_friend_with_files_but_no_key_is_listed(home):
    (friend := Store(home).friend("Ann")).check_writable()
    assert [one.home for one in Store(home).friends()] == [friend.home]


def test_what_macos_puts_beside_a_file_on_fat_is_no_match(home):
    store = Store(home)
    for name in ("00-host.secret", "._00-host.secret"):
        store.disk.write(store.live / name, b"")
    assert store.secret_files() == [store.live / "00-host.secret"]
