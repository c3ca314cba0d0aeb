"""The menu in lines."""

from p2pfleet.analysis.history import opponents, past_matches
from p2pfleet.computer.levels import Level
from p2pfleet.net.addresses import parse_address
from p2pfleet.present.sentences import ADVICE, FAIRNESS, GOAL, describe_rules, play_sentences
from p2pfleet.start.codes import new_code
from p2pfleet.start.plans import HostPlan, JoinPlan, Options, Plan, PlayPlan, ResumePlan
from p2pfleet.store.folder import Store
from p2pfleet.ui.plain.console import Console
from p2pfleet.ui.plain.lists import history_lines
from p2pfleet_protocol.game.errors import GameError
from p2pfleet_protocol.game.presets import CLASSIC, PRESETS
from p2pfleet_protocol.game.rules import Rules

_CHOICES = ["Play the computer", "Host a game", "Join a game", "Resume", "History", "How to play"]


async def choose_plan(console: Console, options: Options) -> Plan | None:
    """None if the person quits."""
    while True:
        match await console.choose("What would you like to do?", [*_CHOICES, "Quit"]):
            case 0:
                return await _play(console)
            case 1:
                rules = await _rules(console)
                return HostPlan(rules, None, new_code()) if rules else None
            case 2:
                return await _join(console)
            case 3:
                return ResumePlan()
            case 4:
                matches = past_matches(Store(options.home))
                console.say(*history_lines(matches, opponents(matches)))
            case 5:
                console.say(GOAL, *describe_rules(CLASSIC), *ADVICE, *FAIRNESS)
            case _:
                return None


async def _rules(console: Console) -> Rules | None:
    choices = [f"{name}: {' '.join(play_sentences(rules))}" for name, rules in PRESETS.items()]
    chosen = await console.choose("Which rules?", choices, default=0)
    return None if chosen is None else list(PRESETS.values())[chosen]


async def _play(console: Console) -> PlayPlan | None:
    if rules := await _rules(console):
        level = await console.choose("Which level?", list(Level), default=1)
        return None if level is None else PlayPlan(rules, None, list(Level)[level])
    return None


async def _join(console: Console) -> JoinPlan | None:
    prompt = "Type the host's address, or an empty line to look for games."
    while (line := await console.ask(prompt)) is not None:
        try:
            return JoinPlan((parse_address(line),) if line else ())
        except GameError as error:
            console.say(str(error))
    return None
