"""The forms before a match or a tournament: their fields, and the plan that each gives."""

import os
from contextlib import suppress
from dataclasses import replace
from datetime import date
from itertools import count
from pathlib import Path
from typing import Any

from p2pfleet.computer.levels import Level
from p2pfleet.model.blocks import Field
from p2pfleet.model.command import Refused
from p2pfleet.model.lines import Line, problem
from p2pfleet.model.navigator import Navigator
from p2pfleet.model.pages.form import FormPage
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
from p2pfleet.wording import describe_rules, folded_name, parse_own_name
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
    """Return the text that the grid and ships fields show for these rules."""
    lengths = [ship.length for ship in rules.ships]
    short = name_ships(lengths) == rules.ships
    ships = ", ".join(map(str, lengths)) if short else ships_text(rules.ships)
    return {"grid": f"{rules.rows}x{rules.columns}", "ships": ships}


class SetupForm(FormPage):
    """The rules and terms of a new match, which follow the fields of one way to play."""

    first_field = "preset"
    way: Way  # each way to play remembers its own rules and terms

    def __init__(self, navigator: Navigator, title: str, own_fields: dict[str, Field]) -> None:
        setup = navigator.profile.settings.setup(self.way)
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
            "grid": Field("Grid", typed["grid"], detail=True),
            "ships": Field("Ships", typed["ships"], detail=True),
        }
        for id, (label, choices) in _RULE_CHOICES.items():
            terms[id] = Field(label, getattr(rules, id), choices, detail=True)
        super().__init__(navigator, title, own_fields | terms)

    def rules(self) -> Rules | None:
        with suppress(GameError):
            return self._chosen_rules()
        return None

    def put(self, id: str, value: Any) -> None:
        """Set a field. A preset fills in the rules, and a changed rule renames the preset."""
        super().put(id, value)
        if id == "preset":
            chosen = {field: getattr(PRESETS[value], field) for field in _RULE_CHOICES}
            for field, its in (chosen | _typed_fields(PRESETS[value])).items():
                super().put(field, its)
        rules = self.rules()
        super().put("preset", rules_name(rules) if rules else "custom")

    def explain(self, id: str) -> Line:
        try:
            described = " ".join(describe_rules(self._chosen_rules()))
        except GameError as error:
            return problem(error)
        return super().explain(id) or Line(described, "text")

    def submit(self) -> None:
        find_fleet(rules := self._chosen_rules())
        self.navigator.start(self._finish(rules))

    def _chosen_rules(self) -> Rules:
        """Return the rules that the fields describe. Raises `GameError` if they describe none."""
        rules = Rules(
            *parse_grid(self.fields["grid"].value),
            parse_ships(self.fields["ships"].value),
            **{id: self.fields[id].value for id in _RULE_CHOICES},
        )
        check_rules(rules)
        return rules

    def _finish(self, rules: Rules) -> Plan | TournamentPlan:
        """Return the plan, and remember its rules and terms for next time."""
        first, clock = self.fields["first"].value, self.fields["clock"].value
        plan = self._plan(rules, None if first == "toss" else Seat(first), clock)
        setups = self.profile.settings.setups | {self.way: Setup(rules, first, clock)}
        self.profile.remember(setups=setups)
        return plan

    def _plan(self, rules: Rules, first: Seat | None, clock: int | None) -> Plan:
        """Return the plan for this way to play, and remember the form's own fields."""
        raise NotImplementedError


class ComputerForm(SetupForm):
    way = "computer"

    def __init__(self, navigator: Navigator) -> None:
        note = (
            "Easy fires almost at random, and medium hunts as a careful person does. "
            "Hard weighs every fleet that fits, and learns your habits."
        )
        levels = {level.value: level.value for level in Level}
        level = Field("Level", navigator.profile.settings.level, levels, note)
        super().__init__(navigator, "play the computer", {"level": level})

    def _plan(self, rules: Rules, first: Seat | None, clock: int | None) -> Plan:
        self.profile.remember(level=(level := self.fields["level"].value))
        return PlayPlan(rules, first, Level(level), clock)


class FriendForm(SetupForm):
    way = "friend"
    first_field = "friend"

    def __init__(self, navigator: Navigator, title: str = "two at one keyboard") -> None:
        profile = navigator.profile
        note = (
            "You each place your ships while the other looks away. "
            "For a child, try the quick rules, and give them hints."
        )
        helps = "To even the match: on their turn, that player sees where ships are likeliest."
        last = profile.settings.friend if profile.settings.friend != profile.name else ""
        own_fields = {
            "friend": Field("Your friend", last, None, note, "their name"),
            "hinted": Field("Hints for", "nobody", _HINTED, helps),
        }
        super().__init__(navigator, title, own_fields)
        self._hints_chosen = False
        self._recall_hints()

    def put(self, id: str, value: Any) -> None:
        super().put(id, value)
        self._hints_chosen |= id == "hinted"
        if id == "friend" and not self._hints_chosen:
            self._recall_hints()

    def _people(self) -> dict[Seat, str]:
        return {Seat.HOST: self.profile.name, Seat.GUEST: self.fields["friend"].value.strip()}

    def _recall_hints(self) -> None:
        """Give hints to whichever of the two had them last time, in either seat."""
        helped = set(map(folded_name, self.profile.settings.get_hints))
        seats = {seat for seat, name in self._people().items() if folded_name(name) in helped}
        self.fields["hinted"].value = next(word for word in HINTED if HINTED[word] == seats)

    def _plan(self, rules: Rules, first: Seat | None, clock: int | None) -> FriendPlan:
        if not (typed := self.fields["friend"].value).strip():
            raise Refused("Type your friend's name: their score is kept under it.", "friend")
        try:
            friend = parse_own_name(typed)
        except GameError as error:
            raise Refused(error, "friend") from error
        hinted, people = HINTED[self.fields["hinted"].value], self._people() | {Seat.GUEST: friend}
        playing = set(map(folded_name, people.values()))
        others = [one for one in self.profile.settings.get_hints if folded_name(one) not in playing]
        self.profile.remember(friend=friend, get_hints=(*others, *(people[s] for s in hinted)))
        return FriendPlan(rules, first, friend, clock, hinted)


class PhoneForm(FriendForm):
    def __init__(self, navigator: Navigator) -> None:
        super().__init__(navigator, "a friend's phone")
        self.fields["friend"].note = (
            "They scan a code, and play on their phone, on the same Wi-Fi and with nothing to "
            "install. For a child, try the quick rules, and give them hints."
        )

    def _plan(self, rules: Rules, first: Seat | None, clock: int | None) -> FriendPlan:
        return replace(super()._plan(rules, first, clock), phone=True)


class HostForm(SetupForm):
    way = "host"

    def __init__(self, navigator: Navigator) -> None:
        profile = navigator.profile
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
        super().__init__(navigator, "host a game", {"open": guests, "watchers": watchers})

    def _plan(self, rules: Rules, first: Seat | None, clock: int | None) -> Plan:
        anyone, watchers = self.fields["open"].value, self.fields["watchers"].value
        self.profile.remember(open=anyone, watchers=watchers)
        code = None if anyone else new_code()
        return HostPlan(rules, first, code, clock=clock, watchers=watchers)


_FIELD_SIZES = (*range(2, 13), 16, 20, 24, 32, 48, 64)


class TournamentForm(SetupForm):
    button = "Open"
    way = "host"  # whose rules it starts from

    def __init__(self, navigator: Navigator) -> None:
        from p2pfleet.store.tournaments import TournamentFolder  # loads the cryptography

        today = f"tournament-{date.today()}"
        names = (today if n == 1 else f"{today}-{n}" for n in count(1))
        unused = next(name for name in names if not TournamentFolder(Path(name)).page.exists())
        folder = "The results are kept there. A tournament that it holds already is taken up."
        rounds = "Up to six players meet everyone. More play Swiss: winners meet winners."
        expected = "How many you expect. It only serves to estimate the length."
        phones = "A phone scans a QR code and installs nothing. This machine holds its fleet."
        choices = {None: "as many as it takes"} | {n: str(n) for n in range(1, 11)}
        own = {
            "folder": Field("Folder", unused, None, folder),
            "players": Field("Players", 6, {n: str(n) for n in _FIELD_SIZES}, expected),
            "rounds": Field("Rounds", None, choices, rounds),
            "phones": Field("Who plays", False, {False: "laptops", True: "phones too"}, phones),
        }
        super().__init__(navigator, "run a tournament", own)
        del self.fields["first"]
        self.fields["clock"].choices = {n: label for n, label in _CLOCKS.items() if n}
        self.put("clock", TOURNAMENT_CLOCK)

    def explain(self, id: str) -> Line:
        """Return what to say at a field, after a sentence on the tournament's likely length.

        Nearly every field changes that length.
        """
        from p2pfleet.records.tournament import length_text

        line = super().explain(id)
        if (rules := self.rules()) is None:
            return line
        clock, players, rounds = (self.fields[one].value for one in ("clock", "players", "rounds"))
        return replace(line, text=f"{length_text(rules, clock, players, rounds)} {line.text}")

    def _finish(self, rules: Rules) -> TournamentPlan:
        from p2pfleet.store.tournaments import TournamentFolder

        if not (typed := self.fields["folder"].value.strip().strip("\"'")):
            raise Refused("Type a name for the folder that keeps the results.", "folder")
        folder = Path(os.path.expanduser(typed)).absolute()  # noqa: PTH111 - Path's can raise
        clock, rounds, phones = (self.fields[one].value for one in ("clock", "rounds", "phones"))
        if os.path.lexists(TournamentFolder(folder).log):
            return TournamentPlan(folder, phones=phones)
        return TournamentPlan(folder, rules, clock, rounds, phones=phones)
