"""Brings a data folder from release 0.3.0 or earlier up to date, once.

Those releases could leave a player's name nowhere but in their records, and knew the first player
by several names. Now each player has one name, which is stored.
"""

from collections import defaultdict
from contextlib import suppress

from p2pfleet.failure import Failure
from p2pfleet.store.folder import Store
from p2pfleet.store.players import NAME_FILE, Players
from p2pfleet.store.records import audit_opening
from p2pfleet.store.settings import VERSION_FILE, is_up_to_date, load_settings

_VERSION = b"2\n"
_ALIAS_FILE = "owner"  # marked a folder under `friends/` as another name of the first player


def migrate(store: Store) -> None:
    """Store each player's name, and mark the folder as up to date. No key or record is changed.

    If it is interrupted, or the folder cannot be written, it runs again next time.
    """
    if is_up_to_date(store.home):
        return
    with suppress(Failure):
        played_as = _names_in_records(store)
        if name := _name_for_first(store, played_as[store.public_key()]):
            Players(store).name_first(name)
        for folder in store.friends():
            store.disk.remove(folder.home / _ALIAS_FILE)
            if (names := played_as[folder.public_key()]) and not (folder.home / NAME_FILE).exists():
                store.disk.write(folder.home / NAME_FILE, names[0].encode())
        store.disk.write(store.home / VERSION_FILE, _VERSION)


def _names_in_records(store: Store) -> dict[bytes | None, list[str]]:
    """Return the names that each key has played under, the latest first."""
    names: dict[bytes | None, list[str]] = defaultdict(list)
    for opening in filter(None, map(audit_opening, reversed(store.records_by_age()))):
        for player in opening.players.values():
            if player.name not in names[player.key]:
                names[player.key].append(player.name)
    return names


def _name_for_first(store: Store, played_as: list[str]) -> str | None:
    """Return the name that the first player must be given, or None if theirs is right.

    They keep their usual name if they have ever played under it. If it is another player's, they
    take the latest name in their records. If it is just a login name, they take the one name that
    they have always played under, or the one that an earlier release marked as theirs.
    """
    players, settings = Players(store), load_settings(store.home)
    usual = settings.player_name
    if any(players.same_name(name, usual) for name in played_as):
        return None
    free = [name for name in played_as if not store.friend(name).has_key]
    if store.friend(usual).has_key:
        return next(iter(free), None)
    always_one = all(players.same_name(name, played_as[0]) for name in played_as)
    known = (
        name for name in free if always_one or (store.friend(name).home / _ALIAS_FILE).exists()
    )
    return next(known, None) if settings.name is None else None
