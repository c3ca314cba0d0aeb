"""The people who share a data folder. Each has a key, and a match is theirs if that key signed it.

The first player has the folder's own key and the name in the settings. Each of the others has a
folder under `friends/`. A folder there that holds a file `owner` in place of a key stands for
another name of the first player. All their records lie together.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from p2pfleet.failure import Failure, Misuse
from p2pfleet.store.folder import Store
from p2pfleet.store.records import audit_opening
from p2pfleet.store.settings import load_settings, save_settings
from p2pfleet_protocol.game.typed.text import parse_name

_NAME, _OWNER = "name", "owner"


@dataclass(frozen=True, slots=True)
class LocalPlayer:
    name: str
    store: Store  # holds the key
    first: bool = False

    def identity(self) -> Ed25519PrivateKey:
        """Makes the player, on first use."""
        if not self.first and not (self.store.home / _NAME).exists():
            self.store.disk.write(self.store.home / _NAME, self.name.encode())
        return self.store.identity()


class Players:
    def __init__(self, store: Store) -> None:
        self._store = store

    @property
    def first(self) -> LocalPlayer:
        """Release 0.2.0 could give the name in the settings to another key than this one."""
        name = load_settings(self._store.home).player_name
        if self._store.friend(name).has_key and not self._first_has_played_as(name):
            name = next(self._names_of(self._store), name)
        return LocalPlayer(name, self._store, first=True)

    def everyone(self) -> list[LocalPlayer]:
        """The first player, and then the others by name. No two have one name."""
        first = self.first
        others = (self._other(its) for its in self._store.friends() if its.has_key)
        others = (player for player in others if not self._same(player.name, first.name))
        return [first, *sorted(others, key=lambda player: player.name.casefold())]

    def keys(self) -> dict[bytes, Store]:
        """Each player's public key, and where its private half is."""
        stores = *self._store.friends(), self._store
        return {key: its for its in stores if (key := its.public_key())}

    def key_of(self, public_key: bytes) -> Ed25519PrivateKey:
        """To go on with a match that was begun under it."""
        if its := self.keys().get(public_key):
            return its.identity()
        raise Failure(
            "This match was begun under another identity key.",
            f"Put that key back in {self._store.home}, or discard the match.",
        )

    def named(self, name: str | None) -> LocalPlayer:
        """The first player if no name is given. A name that nobody has is a new player's."""
        first = self.first
        if name is None or self._same(name, first.name):
            return first
        if (its := self._store.friend(name)).has_key:
            return self._other(its, name)
        return first if (its.home / _OWNER).exists() else LocalPlayer(name, its)

    def at_keyboard(self, host: str, friend: str) -> tuple[LocalPlayer, LocalPlayer]:
        """The two players whom these names mean. Raises `Misuse` if the names are the same."""
        if self._same(host, friend):
            raise Misuse(f"Both players are called {friend}.", "Give one of them another name.")
        if not self._other_names():
            self._recognise_first(host, friend)
        if self.named(host).first and self.named(friend).first:
            self._tell_apart(host, friend)
        return self.named(host), self.named(friend)

    def rename(self, player: LocalPlayer, name: str) -> None:
        """The player keeps their key, and so their history."""
        disk, its = self._store.disk, self._store.friend(name)
        holder = self.named(name)
        if holder.store.home != player.store.home and (holder.first or its.has_key):
            hint = "To play as them, switch player in the menu."
            raise Failure(f"Another player here is called {holder.name}.", hint)
        if player.first:
            for marker in self._other_names():
                disk.remove(marker)
            if self._store.record_files():  # or the old name would be recognised again
                disk.write(its.home / _OWNER, b"")
            self._name_first(name)
        elif player.store.home.exists():
            if its.home != player.store.home:
                with suppress(OSError):  # what is left of a name that the first player had
                    for folder in (its.records, its.live, its.home):
                        if folder.exists():
                            folder.rmdir()
                disk.rename(player.store.home, its.home)
            disk.write(its.home / _NAME, name.encode())

    def _other_names(self) -> list[Path]:
        markers = (its.home / _OWNER for its in self._store.friends())
        return [marker for marker in markers if marker.exists()]

    def _recognise_first(self, host: str, friend: str) -> None:
        """Someone who has always played under one --name is the first player, whatever their login.

        In a folder in which nobody has played or typed a name, the host is.
        """
        played_as = {self._store.friend(name).home for name in self._names_of(self._store)}
        for its in map(self._store.friend, (host, friend)):
            if played_as == {its.home} and not its.has_key:
                self._store.disk.write(its.home / _OWNER, b"")
        unclaimed = not played_as and load_settings(self._store.home).name is None
        if unclaimed and not self._store.friend(host).has_key and not self.named(friend).first:
            self._name_first(host)

    def _tell_apart(self, *names: str) -> None:
        """Two people are seated under names of the first player. The records say which it is."""
        usual = self.first.name
        if not self._first_has_played_as(usual):
            self._name_first(next(name for name in names if not self._same(name, usual)))
        for marker in self._other_names():
            self._store.disk.remove(marker)
        self._store.disk.write(self._store.friend(self.first.name).home / _OWNER, b"")

    def _first_has_played_as(self, name: str) -> bool:
        return any(self._same(name, played) for played in self._names_of(self._store))

    def _same(self, name: str, other: str) -> bool:
        return self._store.friend(name).home == self._store.friend(other).home

    def _name_first(self, name: str) -> None:
        home = self._store.home
        save_settings(home, msgspec.structs.replace(load_settings(home), name=name))

    def _other(self, its: Store, typed: str = "") -> LocalPlayer:
        """Release 0.2.0 kept no name but those in the records."""
        with suppress(OSError, ValueError):
            return LocalPlayer(parse_name((its.home / _NAME).read_text("utf-8")), its)
        return LocalPlayer(next(self._names_of(its), typed or its.home.name.partition("-")[0]), its)

    def _names_of(self, its: Store) -> Iterator[str]:
        """What the holder of that key was called in each record, the latest first."""
        key = its.public_key()
        records = reversed(self._store.records_by_age()) if key else ()
        for opening in filter(None, map(audit_opening, records)):
            yield from (player.name for player in opening.players.values() if player.key == key)
