"""The menu: what it offers, who is playing, and what they chose last time.

It loads no cryptography until a match or a player is asked about, so that it comes up at once.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from enum import Enum
from threading import Lock
from typing import TYPE_CHECKING, Any

import msgspec

from p2pfleet.failure import Failure
from p2pfleet.start.plans import Options
from p2pfleet.store.settings import holds_records, keeps_a_match, load_settings, save_changes
from p2pfleet.system.background import in_background
from p2pfleet.wording import ADVICE, FAIRNESS, GOAL, describe_rules, parse_own_name, rules_label
from p2pfleet_protocol.game.rules import Rules

if TYPE_CHECKING:
    from p2pfleet.start.unfinished import Saved
    from p2pfleet.store.players import Players

# Listing locks each match briefly, so two listings at once would see them as open elsewhere.
_LOOKING = Lock()


class MenuItem(Enum):
    """In the order in which they are offered, each with the key that opens it."""

    COMPUTER = "1", "Play the computer", "three levels, any rules"
    HOST = "2", "Host a game", "the other joins with a code"
    JOIN = "3", "Join a game", "on this network"
    FRIEND = "4", "Two at one keyboard", "play the friend beside you"
    PHONE = "f", "A friend's phone", "they scan a code, and play"
    WATCH = "5", "Watch", "the matches on this network"
    RESUME = "6", "Resume", "or discard an unfinished match"
    HISTORY = "7", "History", "scores, habits and replays"
    SETTINGS = "8", "Settings", "your name, and how it looks"
    HELP = "9", "How to play", "rules, advice and fairness"
    TOURNAMENT = "0", "Run a tournament", "for up to 64, who join once"
    BROWSER = "b", "Open in a browser", "the same game, with sound"
    PLAYER = "p", "Switch player", "each has their own history"

    def __init__(self, key: str, label: str, does: str) -> None:
        self.key, self.label, self.does = key, label, does


# Where the menu is drawn, the other two stand in its bar.
LISTED_ITEMS = [item for item in MenuItem if item not in (MenuItem.BROWSER, MenuItem.PLAYER)]
NEW_PLAYER = "Someone new"


def help_pages(rules: Rules) -> dict[str, Sequence[str]]:
    """Paragraphs, by the title of their page."""
    about = f"These are {rules_label(rules)} rules.", "\n".join(describe_rules(rules))
    return {"Rules": [GOAL, *about], "Advice": ADVICE, "Fairness": FAIRNESS}


class Profile:
    """The player at this program. From the `menu`, that is whoever it last switched to."""

    def __init__(self, options: Options, *, menu: bool = False) -> None:
        self.settings = load_settings(options.home)
        self.options = replace(options, player=self.settings.player) if menu else options

    @property
    def name(self) -> str:
        return self.options.name or self.options.player or self.settings.player_name

    @property
    def is_new(self) -> bool:
        """Forms ask a new player's name. Once there are records, that would rename their owner."""
        return not self.options.player and not holds_records(self.options.home)

    def remember(self, **choices: Any) -> None:
        """Change these settings, now and for next time."""
        changed = msgspec.structs.replace(self.settings, **choices)
        stored = save_changes(self.options.home, self.settings, changed)
        self.settings = msgspec.structs.replace(changed, name=stored.name)  # `Players` sets this

    def players(self) -> list[str]:
        return [player.name for player in self._players().everyone()]

    def switch(self, typed: str) -> None:
        """To that player, who is made if nobody has the name. Raises `GameError` or `Failure`."""
        player = self._players().named(parse_own_name(typed))
        if not player.first:
            player.identity()
        self._become(None if player.first else player.name)

    def rename(self, typed: str) -> None:
        """The player keeps their key and history. Raises `GameError` or `Failure`."""
        if (name := parse_own_name(typed)) == self.name:
            return
        if self.options.name:  # given for this run alone
            self.options = replace(self.options, name=name)
            return
        players = self._players()
        players.rename(player := players.named(self.options.player), name)
        self._become(None if player.first else name)

    @property
    def may_resume(self) -> bool:
        """A quick look, which reads no file."""
        return keeps_a_match(self.options.home)

    async def unfinished(self, match: str | None, *, all_players: bool = False) -> list["Saved"]:
        """The player's, the latest first. Raises `Failure` if there is none."""
        from p2pfleet.start.unfinished import unfinished_matches
        from p2pfleet.store.folder import Store

        def look() -> list["Saved"]:
            named = self.options.player
            player = None if all_players and not named else self._players().named(named)
            with _LOOKING:
                return unfinished_matches(Store(self.options.home), match, player)

        return await in_background(look)

    async def latest(self) -> "Saved | None":
        """The match to continue, unless it is over after all, or open in another program."""
        with suppress(Failure):
            if self.may_resume:
                return (await self.unfinished("last"))[0]
        return None

    def _become(self, player: str | None) -> None:
        self.options = replace(self.options, player=player, name=None)
        self.remember(player=player)

    def _players(self) -> "Players":
        from p2pfleet.store.folder import Store
        from p2pfleet.store.players import Players

        return Players(Store(self.options.home))
