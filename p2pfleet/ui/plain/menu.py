"""The menu in lines."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from p2pfleet.computer.levels import Level
from p2pfleet.failure import Failure
from p2pfleet.records.history import read_history
from p2pfleet.start.invitations import new_code, parse_invitation
from p2pfleet.start.plans import FriendPlan, HostPlan, JoinPlan, Options, Plan, PlayPlan, ResumePlan
from p2pfleet.start.unfinished import unfinished_matches
from p2pfleet.store.folder import Store
from p2pfleet.ui.plain.console import Console
from p2pfleet.ui.plain.history import history_lines
from p2pfleet.wording import ADVICE, FAIRNESS, GOAL, describe_rules, play_sentences
from p2pfleet_protocol.game.errors import GameError
from p2pfleet_protocol.game.presets import CLASSIC, PRESETS
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.game.typed import parse_name

T = TypeVar("T")

_CHOICES = [
    "Play the computer",
    "Host a game",
    "Join a game",
    "Play a friend: two at this keyboard",
    "History",
    "How to play",
    "Quit",
]


async def choose_plan(console: Console, options: Options) -> Plan | None:
    """None if the person quits."""
    store = Store(options.home)
    unfinished = _unfinished(store)
    while True:
        chosen = await console.choose("What would you like to do?", [*unfinished, *_CHOICES])
        if chosen is None:
            return None
        match chosen - len(unfinished):
            case 0:
                return await _play(console)
            case 1:
                rules = await _rules(console)
                return HostPlan(rules, None, new_code()) if rules else None
            case 2:
                prompt = "Type the host's address or command, or an empty line to look for games."
                return await _typed(console, prompt, _invitation)
            case 3:
                return await _friend(console)
            case 4:
                console.say(*history_lines(read_history(store), draws=console.draws))
            case 5:
                console.say(GOAL, *describe_rules(CLASSIC), *ADVICE, *FAIRNESS)
            case 6:
                return None
            case _:
                return list(unfinished.values())[chosen]


def _unfinished(store: Store) -> dict[str, ResumePlan]:
    """The latest, and a way to the others."""
    with suppress(Failure):  # there is none
        latest, *others = unfinished_matches(store, None)
        choices = {f"Resume: {latest.description}": ResumePlan(latest.stem)}
        return choices | {"Resume another": ResumePlan()} if others else choices
    return {}


async def _rules(console: Console) -> Rules | None:
    choices = [f"{name}: {' '.join(play_sentences(rules))}" for name, rules in PRESETS.items()]
    chosen = await console.choose("Which rules?", choices, default=0)
    return None if chosen is None else list(PRESETS.values())[chosen]


async def _play(console: Console) -> PlayPlan | None:
    if rules := await _rules(console):
        level = await console.choose("Which level?", list(Level), default=1)
        return None if level is None else PlayPlan(rules, None, list(Level)[level])
    return None


async def _friend(console: Console) -> FriendPlan | None:
    name = await _typed(console, "What is your friend's name?", parse_name)
    rules = await _rules(console) if name else None
    return FriendPlan(rules, None, name) if name and rules else None


def _invitation(line: str) -> JoinPlan:
    return parse_invitation(line) if line else JoinPlan()


async def _typed(console: Console, prompt: str, parse: Callable[[str], T]) -> T | None:
    while (line := await console.ask(prompt)) is not None:
        try:
            return parse(line)
        except GameError as error:
            console.say(str(error))
    return None
