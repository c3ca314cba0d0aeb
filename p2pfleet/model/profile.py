"""Who is playing at this program, and what they chose last time.

It loads no cryptography until a match or a second player is involved, so the menu comes up at once.
"""

from contextlib import suppress
from dataclasses import replace
from threading import Lock
from typing import TYPE_CHECKING, Any

import msgspec

from p2pfleet.failure import Failure
from p2pfleet.start.plans import Options
from p2pfleet.store.settings import keeps_a_match, load_settings, save_changes
from p2pfleet.system.background import in_background
from p2pfleet.wording import parse_own_name

if TYPE_CHECKING:
    from p2pfleet.start.unfinished import Saved
    from p2pfleet.store.players import Players

# Listing locks each match briefly, so two listings at once would see them as open elsewhere.
_LOOKING = Lock()


class Profile:
    """The player at this program. With a `menu`, that is whoever the menu last switched to."""

    def __init__(self, options: Options, *, menu: bool = False) -> None:
        self.settings = load_settings(options.home)
        self.options = replace(options, player=self.settings.player) if menu else options
        self._key = self._key_of_player() if menu else None

    @property
    def name(self) -> str:
        return self.options.name or self.options.player or self.settings.player_name

    @property
    def has_chosen_name(self) -> bool:
        """Whether `name` is one that the player gave, and not just their login name."""
        return bool(self.options.name or self.options.player or self.settings.name)

    def remember(self, **choices: Any) -> None:
        """Change these settings, now and for next time."""
        changed = msgspec.structs.replace(self.settings, **choices)
        stored = save_changes(self.options.home, self.settings, changed)
        self.settings = msgspec.structs.replace(changed, name=stored.name)  # `Players` sets this

    def follow_renames(self) -> None:
        """Take up the names that players have now, since another open menu may have changed one."""
        if self._key and (player := self._players().with_key(self._key)):
            self.options = replace(self.options, player=None if player.first else player.name)
        stored = load_settings(self.options.home)
        self.settings = msgspec.structs.replace(
            self.settings, name=stored.name, friend=stored.friend, get_hints=stored.get_hints
        )

    def players(self) -> list[str]:
        return [player.name for player in self._players().everyone()]

    def switch(self, typed: str) -> None:
        """Become the player with that name, who is made if new. Raises `GameError` or `Failure`."""
        player = self._players().named(parse_own_name(typed))
        if not player.first:
            player.identity()
        self._become(None if player.first else player.name)

    def rename(self, typed: str) -> None:
        """Rename the player, who keeps their key and history. Raises `GameError` or `Failure`."""
        self.follow_renames()
        if (name := parse_own_name(typed)) == self.name and self.has_chosen_name:
            return
        if self.options.name:  # given for this run alone
            self.options = replace(self.options, name=name)
            return
        players = self._players()
        players.rename(player := players.named(self.options.player), name)
        self._become(None if player.first else name)
        self.follow_renames()

    @property
    def may_resume(self) -> bool:
        """Whether there may be an unfinished match. It is quick, since it reads no file."""
        return keeps_a_match(self.options.home)

    async def unfinished(self, match: str | None, *, all_players: bool = False) -> list["Saved"]:
        """Return the player's unfinished matches, the latest first. Raises `Failure` if none."""
        from p2pfleet.start.unfinished import unfinished_matches
        from p2pfleet.store.folder import Store

        def look() -> list["Saved"]:
            named = self.options.player
            player = None if all_players and not named else self._players().named(named)
            with _LOOKING:
                return unfinished_matches(Store(self.options.home), match, player)

        return await in_background(look)

    async def latest(self) -> "Saved | None":
        """Return the latest unfinished match that no other program has open, if there is one."""
        with suppress(Failure):
            if self.may_resume:
                return (await self.unfinished("last"))[0]
        return None

    def _become(self, player: str | None) -> None:
        self.options = replace(self.options, player=player, name=None)
        self._key = self._key_of_player()
        self.remember(player=player)

    def _key_of_player(self) -> bytes | None:
        """Return the player's public key, or None for the first player, who is found by no name."""
        name = self.options.player
        return self._players().named(name).store.public_key() if name else None

    def _players(self) -> "Players":
        from p2pfleet.store.folder import Store
        from p2pfleet.store.players import Players

        return Players(Store(self.options.home))
