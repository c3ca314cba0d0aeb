"""Loads and saves the names and choices that the menu remembers, and finds the data folder."""

import getpass
import os
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal, TypeVar, get_args

import msgspec
from msgspec.structs import asdict
from platformdirs import user_data_path

from p2pfleet.failure import Failure
from p2pfleet.store.disk import Disk
from p2pfleet.store.small_files import MAX_BYTES, TooLarge, read_text
from p2pfleet_protocol.game.errors import GameError
from p2pfleet_protocol.game.names import MAX_NAME, check_name
from p2pfleet_protocol.game.placing import find_fleet
from p2pfleet_protocol.game.presets import CLASSIC
from p2pfleet_protocol.game.rules import MAX_CLOCK, MIN_CLOCK, Rules
from p2pfleet_protocol.game.typed import tidy_name

K = TypeVar("K")
V = TypeVar("V")

_FILE = "settings.json"
# These are here since the menu loads no cryptography.
RECORDS, UNFINISHED, SECRETS_SUFFIX = "records", "unfinished", ".secret"
VERSION_FILE = "version"
PLACE_SUFFIX = ".place"  # of the file that keeps a player's place in a tournament

LevelName = Literal["easy", "medium", "hard"]
Way = Literal["computer", "friend", "host"]
MAX_PORT = 65535
Port = Annotated[int, msgspec.Meta(ge=1, le=MAX_PORT)]


class Setup(msgspec.Struct, frozen=True):
    """What was last chosen for one way to play."""

    rules: Rules = CLASSIC
    first: Literal["toss", "host", "guest"] = "toss"
    clock: Annotated[int, msgspec.Meta(ge=MIN_CLOCK, le=MAX_CLOCK)] | None = None  # s a turn


class Settings(msgspec.Struct, frozen=True):
    name: str | None = None  # the first player's
    setups: dict[Way, Setup] = {}
    level: LevelName = "medium"
    open: bool = False
    address: str = ""
    light: bool | None = None  # None: as the terminal is
    effects: bool = True
    muted: bool = False  # in a browser
    watchers: bool = False
    friend: str = ""  # who last shared the keyboard
    get_hints: tuple[str, ...] = ()  # the names of those who had hints when last they met a friend
    player: str | None = None  # whom the menu last switched to; None for the first player

    def setup(self, way: Way) -> Setup:
        return self.setups.get(way, Setup())

    @property
    def rules(self) -> Rules:
        """The rules that the help describes when no match is being played."""
        return self.setup("computer").rules

    @property
    def player_name(self) -> str:
        return self.name or _login_name()


def data_folder() -> Path:
    if home := os.environ.get("P2PFLEET_HOME"):
        return Path(os.path.expanduser(home)).absolute()  # noqa: PTH111 - Path's can raise
    return user_data_path("p2pfleet", appauthor=False)


def is_up_to_date(home: Path) -> bool:
    """Whether the folder needs no migration, because it has had it or does not exist yet."""
    return os.path.lexists(home / VERSION_FILE) or not os.path.lexists(home)


def keeps_a_match(home: Path) -> bool:
    """Whether the folder may hold an unfinished match. It is quick, since it reads no file."""
    try:
        return any(
            path.suffix in (SECRETS_SUFFIX, PLACE_SUFFIX) for path in (home / UNFINISHED).iterdir()
        )
    except OSError:
        return False


def holds_records(home: Path) -> bool:
    try:
        return any((home / RECORDS).iterdir())
    except OSError:
        return False


def load_settings(home: Path) -> Settings:
    """Read the settings. A missing or damaged file means the defaults.

    Raises `Failure` if the file is too large to be settings, since saving would destroy it.
    """
    try:
        stored = msgspec.json.decode(read_text(home / _FILE), type=dict)
        if "effects" not in stored and stored.get("light") is False:
            del stored["light"]  # release 0.1.0 wrote that for everyone who had made no choice
        if one := {key: stored[key] for key in Setup.__struct_fields__ if key in stored}:
            stored["setups"] = dict.fromkeys(get_args(Way), one)  # up to 0.2.0, one served for all
        settings = _with_hints_by_name(msgspec.convert(stored, Settings), stored.get("hinted"))
        check_name(settings.player_name)
        for name in filter(None, (settings.friend, settings.player)):
            check_name(name)
    except TooLarge as error:
        raise Failure(
            f"{home / _FILE} is larger than the limit of {MAX_BYTES:,} bytes for settings.",
            "Move it away. Your keys and matches are not in it.",
        ) from error
    except (OSError, ValueError, RecursionError, msgspec.MsgspecError):
        return Settings()
    setups = {way: _playable(setup) for way, setup in settings.setups.items()}
    return msgspec.structs.replace(settings, setups=setups)


def _with_hints_by_name(settings: Settings, seats: object) -> Settings:
    """Return the settings with hints given to people. Up to 0.3.0 they were given to seats."""
    people = {"host": settings.player or settings.player_name, "guest": settings.friend}
    names = tuple(name for seat, name in people.items() if name and seats in (seat, "both"))
    return msgspec.structs.replace(settings, get_hints=names or settings.get_hints)


def _playable(setup: Setup) -> Setup:
    try:
        find_fleet(setup.rules)
    except GameError:  # an earlier release allowed more
        return msgspec.structs.replace(setup, rules=CLASSIC)
    return setup


def save_changes(home: Path, before: Settings, after: Settings) -> Settings:
    """Save only what differs between `before` and `after`, and return all that is now stored.

    Another menu may be open on the same folder, and what it has saved meanwhile must stay.
    """
    stored = load_settings(home)
    changes = _changes(asdict(before), asdict(after))
    changes["setups"] = stored.setups | _changes(before.setups, after.setups)
    if (merged := msgspec.structs.replace(stored, **changes)) != stored:
        save_settings(home, merged)
    return merged


def _changes(before: dict[K, V], after: dict[K, V]) -> dict[K, V]:
    return {key: value for key, value in after.items() if before.get(key) != value}


def save_settings(home: Path, settings: Settings) -> None:
    """Replace all the stored settings. A program that stays open must use `save_changes`."""
    with suppress(Failure):  # a full disk is reported when it matters: before a match
        Disk().write(home / _FILE, msgspec.json.format(msgspec.json.encode(settings)))


def _login_name() -> str:
    try:
        name = tidy_name(getpass.getuser())[:MAX_NAME].strip()
        check_name(name)
    except (ImportError, KeyError, OSError, GameError):  # how each Python says "no name"
        return "Player"
    return name
