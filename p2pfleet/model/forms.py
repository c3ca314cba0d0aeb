"""The forms before a match, and the settings: their fields, what each means, and what they give."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import count
from pathlib import Path
from typing import Any

from p2pfleet.computer.levels import Level
from p2pfleet.failure import Failure
from p2pfleet.model.lines import Line, problem
from p2pfleet.model.menu import MenuItem, Profile
from p2pfleet.start.invitations import new_code
from p2pfleet.start.plans import (
    HINTED,
    TOURNAMENT_CLOCK,
    FriendPlan,
    HostPlan,
    Plan,
    PlayPlan,
    TournamentPlan,
)
from p2pfleet.store.settings import Setup, Way
from p2pfleet.wording import describe_rules, parse_own_name
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.errors import GameError
from p2pfleet_protocol.game.placing import find_fleet
from p2pfleet_protocol.game.presets import PRESETS, name_ships, rules_name
from p2pfleet_protocol.game.rules import MAX_SHOTS, PER_SHIP, Answers, Rules, check_rules
from p2pfleet_protocol.game.typed import parse_grid, parse_ships, ships_text

_STARTERS = {"toss": "a coin toss", "host": "you", "guest": "your opponent"}
_HINTED = {"nobody": "nobody", "guest": "your friend", "host": "you", "both": "both of you"}
_CLOCKS = {None: "none"} | {n: f"{n} seconds a turn" for n in (5, 10, 15, 30, 60, 120, 300, 600)}
_RULE_CHOICES: dict[str, tuple[str, dict[Any, str]]] = {
    "touching": ("Touching", {True: "ships may touch", False: "ships keep apart"}),
    "shots": (
        "Shots",
        {n: f"{n} a turn" for n in range(1, MAX_SHOTS + 1)} | {PER_SHIP: "one per ship afloat"},
    ),
    "extra_shot": ("Extra shot", {False: "no", True: "a hit keeps the turn"}),
    "answers": (
        "Answers",
        {
            Answers.NAMED: "name the ship hit",
            Answers.PLAIN: "only hit or miss",
            Answers.COUNT: "only how many hit",
        },
    ),
}


def _typed_fields(rules: Rules) -> dict[str, str]:
    lengths = [ship.length for ship in rules.ships]
    short = name_ships(lengths) == rules.ships
    ships = ", ".join(map(str, lengths)) if short else ships_text(rules.ships)
    return {"grid": f"{rules.rows}x{rules.columns}", "ships": ships}


@dataclass(slots=True)
class Field:
    label: str
    value: Any
    choices: Mapping[Any, str] | None = None  # each value's label; None for typed text
    note: str = ""
    placeholder: str = ""
    of_rules: bool = False  # it changes the preset above it

    @property
    def shown(self) -> str:
        return str((self.choices or {}).get(self.value, self.value))


class FieldError(Exception):
    """The message names the cause. `field` is where to mend it, if that is one field."""

    def __init__(self, message: object, field: str | None = None) -> None:
        super().__init__(str(message))
        self.field = field


class Form:
    title: str
    button = "Start"
    first_field: str  # where a player most likely wants to begin
    submits_on_leaving = False

    def __init__(self, profile: Profile, fields: dict[str, Field]) -> None:
        self.profile, self.fields = profile, fields

    def put(self, id: str, value: Any) -> None:
        """Other fields may change with it."""
        self.fields[id].value = value

    def explain(self, id: str) -> Line:
        """What to say while the player is at that field."""
        return Line(self.fields[id].note if id in self.fields else "", "text")

    def submit(self) -> Plan | TournamentPlan | None:
        """Remembers the choices, and gives the match to start, if any. Raises `FieldError`."""
        if field := self.fields.get("name"):
            try:
                self.profile.rename(field.value)
            except (GameError, Failure) as error:
                raise FieldError(error, "name") from error
        return None


def name_field(profile: Profile) -> dict[str, Field]:
    return {"name": Field("Your name", profile.name)} if profile.is_new else {}


class SetupForm(Form):
    """The rules and terms of a new match, after the fields of one way to play."""

    first_field = "preset"
    way: Way  # each remembers its own rules and terms

    def __init__(self, profile: Profile, own_fields: dict[str, Field]) -> None:
        setup = profile.settings.setup(self.way)
        rules = setup.rules
        typed, presets = _typed_fields(rules), {name: name for name in PRESETS}
        clock = (
            "When your time is up, the game fires what you have marked, or at random. "
            "Placing gets longer."
        )
        terms = {
            "first": Field("Who starts", setup.first, _STARTERS),
            "clock": Field("Clock", setup.clock, _CLOCKS, clock),
            "preset": Field("Rules", rules_name(rules), presets),
            "grid": Field("Grid", typed["grid"], of_rules=True),
            "ships": Field("Ships", typed["ships"], of_rules=True),
        }
        for id, (label, choices) in _RULE_CHOICES.items():
            terms[id] = Field(label, getattr(rules, id), choices, of_rules=True)
        super().__init__(profile, name_field(profile) | own_fields | terms)

    @property
    def rules(self) -> Rules:
        """Raises `GameError` while the fields do not make any."""
        rules = Rules(
            *parse_grid(self.fields["grid"].value),
            parse_ships(self.fields["ships"].value),
            **{id: self.fields[id].value for id in _RULE_CHOICES},
        )
        check_rules(rules)
        return rules

    def put(self, id: str, value: Any) -> None:
        super().put(id, value)
        if id == "preset":
            chosen = {field: getattr(PRESETS[value], field) for field in _RULE_CHOICES}
            for field, its in (chosen | _typed_fields(PRESETS[value])).items():
                super().put(field, its)
        try:
            super().put("preset", rules_name(self.rules))
        except GameError:
            super().put("preset", "custom")

    def explain(self, id: str) -> Line:
        try:
            described = " ".join(describe_rules(self.rules))
        except GameError as error:
            return problem(error)
        return super().explain(id) or Line(described, "text")

    def submit(self) -> Plan | TournamentPlan:
        try:
            find_fleet(rules := self.rules)
        except GameError as error:
            raise FieldError(error) from error
        super().submit()
        return self._finish(rules)

    def _finish(self, rules: Rules) -> Plan | TournamentPlan:
        first, clock = self.fields["first"].value, self.fields["clock"].value
        plan = self._plan(rules, None if first == "toss" else Seat(first), clock)
        setups = self.profile.settings.setups | {self.way: Setup(rules, first, clock)}
        self.profile.remember(setups=setups)
        return plan

    def _plan(self, rules: Rules, first: Seat | None, clock: int | None) -> Plan:
        """Remembers the form's own fields."""
        raise NotImplementedError


class ComputerForm(SetupForm):
    title = "play the computer"
    way = "computer"

    def __init__(self, profile: Profile) -> None:
        note = (
            "Easy fires almost at random, and medium hunts as a careful person does. "
            "Hard weighs every fleet that fits, and learns your habits."
        )
        levels = {level.value: level.value for level in Level}
        super().__init__(profile, {"level": Field("Level", profile.settings.level, levels, note)})

    def _plan(self, rules: Rules, first: Seat | None, clock: int | None) -> Plan:
        self.profile.remember(level=(level := self.fields["level"].value))
        return PlayPlan(rules, first, Level(level), clock)


class FriendForm(SetupForm):
    title = "two at one keyboard"
    way = "friend"
    first_field = "friend"

    def __init__(self, profile: Profile) -> None:
        note = (
            "You each place your ships while the other looks away. "
            "For a child, try the quick rules, and give them hints."
        )
        helps = "To even the match: on their turn, that player sees where ships are likeliest."
        last = profile.settings.friend if profile.settings.friend != profile.name else ""
        own_fields = {
            "friend": Field("Your friend", last, None, note, "their name"),
            "hinted": Field("Hints for", profile.settings.hinted, _HINTED, helps),
        }
        super().__init__(profile, own_fields)

    def _plan(self, rules: Rules, first: Seat | None, clock: int | None) -> FriendPlan:
        if not (typed := self.fields["friend"].value).strip():
            raise FieldError("Type your friend's name: their score is kept under it.", "friend")
        try:
            friend = parse_own_name(typed)
        except GameError as error:
            raise FieldError(error, "friend") from error
        self.profile.remember(friend=friend, hinted=(hinted := self.fields["hinted"].value))
        return FriendPlan(rules, first, friend, clock, HINTED[hinted])


class PhoneForm(FriendForm):
    title = "a friend's phone"

    def __init__(self, profile: Profile) -> None:
        super().__init__(profile)
        self.fields["friend"].note = (
            "They scan a code, and play on their phone, on the same Wi-Fi and with nothing to "
            "install. For a child, try the quick rules, and give them hints."
        )

    def _plan(self, rules: Rules, first: Seat | None, clock: int | None) -> FriendPlan:
        return replace(super()._plan(rules, first, clock), phone=True)


class HostForm(SetupForm):
    title = "host a game"
    way = "host"

    def __init__(self, profile: Profile) -> None:
        guests = Field(
            "Who may join",
            profile.settings.open,
            {False: "whoever has the code", True: "anyone"},
            "With a code, only someone who has read it from your screen can take the other seat.",
        )
        watchers = Field(
            "Who may watch",
            profile.settings.watchers,
            {False: "nobody", True: "anyone on the network"},
            "A watcher sees every shot, and the fleets only at the end. They get no chat. "
            "Your guest is told before placing.",
        )
        super().__init__(profile, {"open": guests, "watchers": watchers})

    def _plan(self, rules: Rules, first: Seat | None, clock: int | None) -> Plan:
        anyone, watchers = self.fields["open"].value, self.fields["watchers"].value
        self.profile.remember(open=anyone, watchers=watchers)
        code = None if anyone else new_code()
        return HostPlan(rules, first, code, clock=clock, watchers=watchers)


class TournamentForm(SetupForm):
    title = "run a tournament"
    button = "Open"
    way = "host"  # whose rules it starts from

    def __init__(self, profile: Profile) -> None:
        from p2pfleet.store.tournaments import TournamentFolder  # loads the cryptography

        today = f"tournament-{date.today()}"
        names = (today if n == 1 else f"{today}-{n}" for n in count(1))
        unused = next(name for name in names if not TournamentFolder(Path(name)).page.exists())
        folder = "The results are kept there. A tournament that it holds already is taken up."
        rounds = "Up to six players meet everyone. More play Swiss: winners meet winners."
        choices = {None: "as many as it takes"} | {n: str(n) for n in range(1, 11)}
        own = {
            "folder": Field("Folder", unused, None, folder),
            "rounds": Field("Rounds", None, choices, rounds),
        }
        super().__init__(profile, own)
        del self.fields["first"]
        self.fields["clock"].choices = {n: label for n, label in _CLOCKS.items() if n}
        self.put("clock", TOURNAMENT_CLOCK)

    def _finish(self, rules: Rules) -> TournamentPlan:
        from p2pfleet.store.tournaments import TournamentFolder

        if not (typed := self.fields["folder"].value.strip().strip("\"'")):
            raise FieldError("Type a name for the folder that keeps the results.", "folder")
        folder = Path(os.path.expanduser(typed)).absolute()  # noqa: PTH111 - Path's can raise
        if os.path.lexists(TournamentFolder(folder).log):
            return TournamentPlan(folder)
        return TournamentPlan(
            folder, rules, self.fields["clock"].value, self.fields["rounds"].value
        )


class SettingsForm(Form):
    """A choice takes effect as it is made, and the name when the form is left.

    `choices` are those that make a difference in the front end that shows it.
    """

    title = "settings"
    button = "Done"
    first_field = "effects"
    submits_on_leaving = True

    def __init__(self, profile: Profile, choices: Sequence[str] = ("light", "effects")) -> None:
        name = Field("Your name", profile.name, note="Your opponents see it.")
        if not profile.is_new:
            name.label = "Rename"
            name.note = (
                f"{profile.name} keeps their history under a new name. "
                "For someone else, switch player in the menu."
            )
        light = Field(
            "Colours",
            profile.settings.light,
            {None: "as the terminal says", False: "dark", True: "light"},
            "Ctrl+T switches on any screen. A terminal that does not say is taken to be dark.",
        )
        effects = Field(
            "Effects",
            profile.settings.effects,
            {True: "on", False: "off"},
            "Splashes, bursts and sinkings. They never hold up a key.",
        )
        fields = {"name": name, "light": light, "effects": effects}
        super().__init__(profile, {id: fields[id] for id in ("name", *choices)})

    def put(self, id: str, value: Any) -> None:
        super().put(id, value)
        if id != "name":
            self.profile.remember(**{id: value})


FORMS: dict[MenuItem, Callable[[Profile], Form]] = {
    MenuItem.COMPUTER: ComputerForm,
    MenuItem.HOST: HostForm,
    MenuItem.FRIEND: FriendForm,
    MenuItem.PHONE: PhoneForm,
    MenuItem.SETTINGS: SettingsForm,
    MenuItem.TOURNAMENT: TournamentForm,
}
