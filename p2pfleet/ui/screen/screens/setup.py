"""Choosing the rules, before hosting, or playing the computer or a friend."""

from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.widgets import Button

from p2pfleet.computer.levels import Level
from p2pfleet.failure import Failure
from p2pfleet.start.invitations import new_code
from p2pfleet.start.plans import FriendPlan, HostPlan, Plan, PlayPlan
from p2pfleet.ui.screen.screens.form import Choice, ChoosingScreen, Field, row
from p2pfleet.ui.screen.widgets.bars import Words
from p2pfleet.wording import describe_rules
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.errors import GameError
from p2pfleet_protocol.game.placing import find_fleet
from p2pfleet_protocol.game.presets import PRESETS, name_ships, rules_name
from p2pfleet_protocol.game.rules import MAX_SHOTS, PER_SHIP, Answers, Rules, check_rules
from p2pfleet_protocol.game.typed import parse_grid, parse_ships, ships_text

_STARTERS = {"toss": "a coin toss", "host": "you", "guest": "your opponent"}
_CLOCKS = {None: "none"} | {n: f"{n} seconds a turn" for n in (5, 10, 15, 30, 60, 120, 300, 600)}
_NOTES = {
    "level": "Easy fires almost at random, and medium hunts as a careful person does. "
    "Hard weighs every fleet that fits, and learns your habits.",
    "friend": "You each place behind a handover screen. The battle shows only the two target "
    "grids, so nobody need look away. Each name keeps its own score.",
    "open": "With a code, only someone who has read it from your screen can take the other seat.",
    "watchers": "A watcher sees every shot, and the fleets only at the end. They get no chat. "
    "Your guest is told before placing.",
    "clock": "When your time is up, the game fires what you have marked, or at random. "
    "Placing gets longer.",
}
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


class _SetupScreen(ChoosingScreen):
    AUTO_FOCUS = "#preset"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "start", "start")]

    def own_rows(self) -> ComposeResult:
        raise NotImplementedError

    def plan(self, rules: Rules, first: Seat | None, clock: int | None) -> Plan | None:
        """Remembers the screen's own rows. None if one of them has been refused."""
        raise NotImplementedError

    @property
    def rules(self) -> Rules:
        try:
            return self._chosen()
        except GameError:
            return super().rules

    def body(self) -> ComposeResult:
        settings = self.game.settings
        rules, typed = settings.rules, _typed_fields(settings.rules)
        with Vertical(id="middle"), Vertical(id="form"):
            yield row("Your name", Field(self.game.player_name, "name"))
            yield from self.own_rows()
            yield row("Who starts", Choice(_STARTERS, settings.first, "first"))
            yield row("Clock", Choice(_CLOCKS, settings.clock, "clock"))
            yield row(
                "Rules", Choice({name: name for name in PRESETS}, rules_name(rules), "preset")
            )
            yield row("  Grid", Field(typed["grid"], "grid"))
            yield row("  Ships", Field(typed["ships"], "ships"))
            for field, (label, labels) in _RULE_CHOICES.items():
                yield row(f"  {label}", Choice(labels, getattr(rules, field), field))
            yield Words(id="message")
            yield Button("Start", compact=True, action="screen.start")

    def _chosen(self) -> Rules:
        rules = Rules(
            *parse_grid(self.field("grid").value),
            parse_ships(self.field("ships").value),
            **{field: self.choice(field).value for field in _RULE_CHOICES},
        )
        check_rules(rules)
        return rules

    def draw(self) -> None:
        try:
            rules = self._chosen()
        except GameError as error:
            self.choice("preset").put("custom")
            self.tell(str(error), problem=True)
        else:
            self.choice("preset").put(rules_name(rules))
            self.tell(_NOTES.get(self.focused_id) or " ".join(describe_rules(rules)))

    def on_input_changed(self) -> None:
        self.draw()

    def on_choice_changed(self, event: Choice.Changed) -> None:
        if event.choice.id == "preset":
            rules = PRESETS[event.choice.value]
            for field, text in _typed_fields(rules).items():
                self.field(field).value = text
            for field in _RULE_CHOICES:
                self.choice(field).put(getattr(rules, field))
        self.draw()

    def action_start(self) -> None:
        try:
            find_fleet(rules := self._chosen())
        except GameError as error:
            self.tell(str(error), problem=True)
            return
        first, clock = self.choice("first").value, self.choice("clock").value
        starter = None if first == "toss" else Seat(first)
        if self.keep_name() and (plan := self.plan(rules, starter, clock)):
            self.game.remember(rules=rules, first=first, clock=clock)
            self.game.begin(plan)

    def take_failure(self, failure: Failure) -> bool:
        self.tell(str(failure), problem=True)
        return True


class PlayScreen(_SetupScreen):
    HEADING = "play the computer"

    def own_rows(self) -> ComposeResult:
        levels = {level.value: level.value for level in Level}
        yield row("Level", Choice(levels, self.game.settings.level, "level"))

    def plan(self, rules: Rules, first: Seat | None, clock: int | None) -> Plan:
        self.game.remember(level=self.choice("level").value)
        return PlayPlan(rules, first, Level(self.game.settings.level), clock)


class FriendScreen(_SetupScreen):
    HEADING = "two at one keyboard"
    AUTO_FOCUS = "#friend"

    def own_rows(self) -> ComposeResult:
        yield row("Your friend", Field(self.game.settings.friend, "friend", "their name"))

    def plan(self, rules: Rules, first: Seat | None, clock: int | None) -> Plan | None:
        if not self.field("friend").value.strip():
            self.refuse("friend", "Type your friend's name: their score is kept under it.")
        elif friend := self.name_in("friend"):
            self.game.remember(friend=friend)
            return FriendPlan(rules, first, friend, clock)
        return None


class HostScreen(_SetupScreen):
    HEADING = "host a game"

    def own_rows(self) -> ComposeResult:
        settings = self.game.settings
        guests = {False: "whoever has the code", True: "anyone"}
        yield row("Who may join", Choice(guests, settings.open, "open"))
        watchers = {False: "nobody", True: "anyone on the network"}
        yield row("Who may watch", Choice(watchers, settings.watchers, "watchers"))

    def plan(self, rules: Rules, first: Seat | None, clock: int | None) -> Plan:
        anyone, watchers = self.choice("open").value, self.choice("watchers").value
        self.game.remember(open=anyone, watchers=watchers)
        code = None if anyone else new_code()
        return HostPlan(rules, first, code, clock=clock, watchers=watchers)
