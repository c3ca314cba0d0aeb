"""The people who share a data folder. Each has a key, and a match is theirs if that key signed it.

The first player has the folder's own key and the name in the settings. Each of the others has a
folder under `friends/`. A folder there that holds a file `owner` in place of a key stands for
another name of the first player. All their records lie together.
"""

from collections.abc import Iterable, Iterator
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
        return LocalPlayer(load_settings(self._store.home).player_name, self._store, first=True)

    def everyone(self) -> list[LocalPlayer]:
        """The first player, and then the others by name."""
        others = (self._other(its) for its in self._store.friends() if its.public_key())
        return [self.first, *sorted(others, key=lambda player: player.name.casefold())]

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
        if name is None:
            return self.first
        if (its := self._store.friend(name)).public_key():
            return self._other(its, name)
        if its.home == self._store.friend(self.first.name).home or (its.home / _OWNER).exists():
            return self.first
        return LocalPlayer(name, its)

    def at_keyboard(self, host: str, friend: str) -> tuple[LocalPlayer, LocalPlayer]:
        """Who is meant by the names of two at one keyboard. Raises `Misuse` if it is one person."""
        if self._store.friend(host).home == self._store.friend(friend).home:
            raise Misuse(f"Both players are called {friend}.", "Give one of them another name.")
        if not self._other_names():
            self._recognise_first(host, friend)
        players = self.named(host), self.named(friend)
        if players[0].first and players[1].first:
            hint = "Say who the other is: with --player NAME, or with Switch player in the menu."
            raise Misuse(f"In this data folder {host} and {friend} are one player.", hint)
        return players

    def rename(self, player: LocalPlayer, name: str) -> None:
        """The player keeps their key, and so their history."""
        disk, its = self._store.disk, self._store.friend(name)
        holder = self.named(name)
        if holder.store.home != player.store.home and (holder.first or its.public_key()):
            hint = "To play as them, switch player in the menu."
            raise Failure(f"Another player here is called {holder.name}.", hint)
        if player.first:
            for marker in self._other_names():
                disk.remove(marker)
            if self._store.record_files():  # or `_recognise_first` would bring the old name back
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
        """Someone who has always played with --name is the first player, whatever their login.

        In a folder in which nobody has played or typed a name, the host is.
        """
        earliest = next(self._names_of(self._store, self._store.records_by_age()), None)
        if earliest:
            its = self._store.friend(earliest)
            seated = (self._store.friend(name).home for name in (host, friend))
            if its.home in seated and not its.public_key():
                self._store.disk.write(its.home / _OWNER, b"")
        elif load_settings(self._store.home).name is None:
            newcomer = not self._store.friend(host).public_key()
            if newcomer and not self.named(friend).first:
                self._name_first(host)

    def _name_first(self, name: str) -> None:
        home = self._store.home
        save_settings(home, msgspec.structs.replace(load_settings(home), name=name))

    def _other(self, its: Store, typed: str = "") -> LocalPlayer:
        """Release 0.2.0 kept no name but those in the records."""
        with suppress(OSError, ValueError):
            return LocalPlayer(parse_name((its.home / _NAME).read_text("utf-8")), its)
        names = self._names_of(its, reversed(self._store.records_by_age()))
        return LocalPlayer(next(names, typed or its.home.name.partition("-")[0]), its)

    def _names_of(self, its: Store, records: Iterable[Path]) -> Iterator[str]:
        """What the holder of that key was called in each of these records."""
        key = its.public_key()
        for opening in filter(None, map(audit_opening, records if key else ())):
            names = [player.name for player in opening.players.values() if player.key == key]
            if len(names) == 1:
                yield names[0]
