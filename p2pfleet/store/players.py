"""The people who share a data folder. Each has one name and one key, which signs their matches.

The first player has the folder's own key, and the name in the settings or else the login name. Each
of the others has a folder under `friends/`. All their records lie together.
"""

from contextlib import suppress
from dataclasses import dataclass

import msgspec
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from p2pfleet.failure import Failure, Misuse
from p2pfleet.store.folder import Store
from p2pfleet.store.settings import Settings, holds_records, load_settings, save_settings
from p2pfleet.store.small_files import read_text
from p2pfleet_protocol.game.typed.text import parse_name

NAME_FILE = "name"  # in the folder of each player but the first


@dataclass(frozen=True, slots=True)
class LocalPlayer:
    name: str
    store: Store  # holds the key
    first: bool = False

    def identity(self) -> Ed25519PrivateKey:
        """Return the player's private key. A new player's key and name are saved first."""
        if not self.first and not (self.store.home / NAME_FILE).exists():
            self.store.disk.write(self.store.home / NAME_FILE, self.name.encode())
        return self.store.identity()


class Players:
    """Looks up and names the players of one data folder."""

    def __init__(self, store: Store) -> None:
        self._store = store

    @property
    def first(self) -> LocalPlayer:
        return LocalPlayer(load_settings(self._store.home).player_name, self._store, first=True)

    def everyone(self) -> list[LocalPlayer]:
        """Return the first player, and then the others in order of name."""
        first = self.first
        others = (_other_player(folder) for folder in self._store.friends() if folder.has_key)
        others = (player for player in others if not self.same_name(player.name, first.name))
        return [first, *sorted(others, key=lambda player: player.name.casefold())]

    def keys(self) -> dict[bytes, Store]:
        """Return each player's public key, with the folder that holds its private key."""
        folders = *self._store.friends(), self._store
        return {key: folder for folder in folders if (key := folder.public_key())}

    def key_of(self, public_key: bytes) -> Ed25519PrivateKey:
        """Return the private key for a public one. Raises `Failure` if no player here has it."""
        if folder := self.keys().get(public_key):
            return folder.identity()
        raise Failure(
            "This match was begun under another identity key.",
            f"Put that key back in {self._store.home}, or discard the match.",
        )

    def with_key(self, public_key: bytes) -> LocalPlayer | None:
        """Return the player who has that key, whatever they are called now."""
        return next((one for one in self.everyone() if one.store.public_key() == public_key), None)

    def named(self, name: str | None) -> LocalPlayer:
        """Return the player with that name, or the first player if no name is given.

        A name that nobody has gives a new player, who is saved only when their key is asked for.
        """
        first = self.first
        if name is None or self.same_name(name, first.name):
            return first
        folder = self._store.friend(name)
        return _other_player(folder, name) if folder.has_key else LocalPlayer(name, folder)

    def playing_as(self, player: str | None, name: str | None) -> LocalPlayer:
        """Return the player whom `--player` and `--name` mean.

        `--player` decides. Without it, a `--name` means the player who has that name, and if nobody
        has it, the first player.
        """
        if player is None and name and self._store.friend(name).has_key:
            return self.named(name)
        return self.named(player)

    def at_keyboard(self, host: str, friend: str) -> tuple[LocalPlayer, LocalPlayer]:
        """Return the two players for a match at one keyboard. Raises `Misuse` if they are one."""
        if self.same_name(host, friend):
            raise Misuse(f"Both players are called {friend}.", "Give one of them another name.")
        if not self.named(friend).first:
            self.name_newcomer(host)
        return self.named(host), self.named(friend)

    def name_newcomer(self, name: str) -> None:
        """Give the first player this name, if they have chosen none and nobody has played yet."""
        home = self._store.home
        is_new = not holds_records(home) and load_settings(home).name is None
        if is_new and not self._store.friend(name).has_key and not self.named(name).first:
            self.name_first(name)

    def name_first(self, name: str) -> None:
        """Save a name for the first player, without asking whether another player has it."""
        settings = load_settings(self._store.home)
        if not self._store.friend(settings.player_name).has_key:  # else the old name stays in use
            settings = self._renamed_in(settings, settings.player_name, name)
        save_settings(self._store.home, msgspec.structs.replace(settings, name=name))

    def rename(self, player: LocalPlayer, name: str) -> None:
        """Rename a player, who keeps their key and history. Raises `Failure` if it is taken."""
        holder, folder = self.named(name), self._store.friend(name)
        if holder.store.home != player.store.home and (holder.first or folder.has_key):
            hint = "To play as them, switch player in the menu."
            raise Failure(f"Another player here is called {holder.name}.", hint)
        if player.first:
            self.name_first(name)
        elif player.store.home.exists():
            if folder.home != player.store.home:
                with suppress(OSError):  # left empty, if the first player was a guest by that name
                    for leftover in (folder.records, folder.live, folder.home):
                        if leftover.exists():
                            leftover.rmdir()
                self._store.disk.rename(player.store.home, folder.home)
            self._store.disk.write(folder.home / NAME_FILE, name.encode())
            home = self._store.home
            save_settings(home, self._renamed_in(load_settings(home), player.name, name))

    def same_name(self, name: str, other: str) -> bool:
        """Whether two names mean the same player. Letter case and spaces do not matter."""
        return self._store.friend(name).home == self._store.friend(other).home

    def _renamed_in(self, settings: Settings, old: str, new: str) -> Settings:
        """Return the settings with the new name wherever they mention the player."""

        def renamed(name: str) -> str:
            return new if self.same_name(name, old) else name

        return msgspec.structs.replace(
            settings,
            friend=renamed(settings.friend),
            get_hints=tuple(map(renamed, settings.get_hints)),
            player=settings.player and renamed(settings.player),
        )


def _other_player(folder: Store, typed: str = "") -> LocalPlayer:
    """Return the player kept in that folder. If their name is lost, the typed one stands in."""
    with suppress(OSError, ValueError):
        return LocalPlayer(parse_name(read_text(folder.home / NAME_FILE)), folder)
    return LocalPlayer(typed or folder.home.name.partition("-")[0], folder)
