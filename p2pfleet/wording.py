"""The words for rules and play, shared by plain mode, the full screen and the report."""

import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import lru_cache

from p2pfleet.computer.levels import Level
from p2pfleet_protocol.game.answers import Answer, Result
from p2pfleet_protocol.game.battle import Turn
from p2pfleet_protocol.game.errors import IllegalName
from p2pfleet_protocol.game.presets import rules_name
from p2pfleet_protocol.game.rules import MAX_SHOTS, PER_SHIP, Answers, Rules
from p2pfleet_protocol.game.squares import Salvo, square_name, square_names
from p2pfleet_protocol.game.typed.text import parse_name

GOAL = (
    "Hide your ships on your grid, then take turns firing at your opponent's. "
    "The first to sink the whole enemy fleet wins."
)

ADVICE = (
    "Placing: keep your ships apart, put one but not all on an edge, and avoid symmetry.",
    "Shooting: start near the centre, spread shots over the grid along diagonals, "
    "and follow a hit along its row or column.",
)

FAIRNESS = (
    "Nobody can move a ship, or lie about a shot. Before the first shot each fleet is locked in "
    "place, and your opponent's program learns nothing of where yours lies.",
    "Your program checks every answer as it comes, so a lie is caught at once, and the liar loses.",
    "Anyone can check a match afterwards, with: p2pfleet verify",
)

_ANSWERS = {
    Answers.NAMED: "A hit names the ship, and a sinking is announced.",
    Answers.PLAIN: "A hit does not name the ship, but a sinking is announced by name.",
    Answers.COUNT: "You learn how many shots hit and which ships sank, but not which squares hit.",
}


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(words: Iterable[str]) -> str:
    *first, last = words
    return f"{', '.join(first)} and {last}" if first else last


def minutes_and_seconds(seconds: int) -> str:
    return f"{seconds // 60}:{seconds % 60:02}"


@lru_cache(maxsize=1024)
def folded_name(name: str) -> str:
    """Return a name in the form in which names are compared.

    Names that differ only in case, width, accents or invisible characters count as one.
    """
    letters = unicodedata.normalize("NFKD", name).casefold()
    return "".join(c for c in letters if unicodedata.category(c)[0] not in "CMZ")


def utc_time(seconds: int) -> datetime:
    """Return a timestamp as a time in UTC. `fromtimestamp` fails on Windows after the year 3000."""
    return datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=seconds)


def date_text(seconds: int) -> str:
    """Write a date in local time, or in UTC if it is too far off for the system's time zones."""
    when = utc_time(seconds)
    with suppress(OSError, OverflowError, ValueError):
        when = when.astimezone()
    return when.replace(tzinfo=None).isoformat(" ", "minutes")


def computer_name(level: Level) -> str:
    """Return the name that a level signs as.

    Records know it by that, so nobody else may have it.
    """
    return f"Computer ({level})"


def level_called(name: str) -> Level | None:
    return _LEVELS.get(folded_name(name))


_LEVELS = {folded_name(computer_name(level)): level for level in Level}


def parse_own_name(text: str) -> str:
    """Read a name for a person to play under. Raises `IllegalName` for one of the computer's."""
    if level_called(name := parse_name(text)):
        raise IllegalName(f"Only the computer is called {name}. Choose another name.")
    return name


def rules_label(rules: Rules) -> str:
    name = rules_name(rules)
    return f"custom {rules.rows}x{rules.columns}" if name == "custom" else name


def fleet_sentence(rules: Rules) -> str:
    return f"Ships: {', '.join(f'{ship.name} ({ship.length})' for ship in rules.ships)}."


def play_sentences(rules: Rules) -> list[str]:
    if rules.shots == PER_SHIP:
        shots = "Each turn is a salvo of one shot for each of your ships afloat."
    elif rules.shots != 1:
        shots = f"Each turn is a salvo of {rules.shots} shots."
    else:
        shots = f"One shot a turn{'; a hit earns another' if rules.extra_shot else ''}."
    touching = "Ships may touch." if rules.touching else "Ships may not touch, even at corners."
    return [touching, shots, _ANSWERS[rules.answers]]


def describe_rules(rules: Rules) -> list[str]:
    grid = f"The grid has {rules.rows} rows and {rules.columns} columns."
    return [grid, fleet_sentence(rules), *play_sentences(rules)]


def turn_noun(rules: Rules) -> str:
    """Return the word for one player's turn under these rules: "shot" or "salvo"."""
    return "shot" if rules.shots == 1 else "salvo"


def ship_names(rules: Rules, ships: Iterable[int]) -> str:
    return listed(rules.ships[ship].name for ship in ships)


def _result_text(rules: Rules, result: Result) -> str:
    if result.ship is not None:
        return f"hit, {rules.ships[result.ship].name}"
    return "hit" if result.hit else "miss"


def _salvo_text(rules: Rules, salvo: Salvo, results: tuple[Result, ...]) -> str:
    hits = [
        square_name(square) + ("" if result.ship is None else f" {rules.ships[result.ship].name}")
        for square, result in zip(salvo, results, strict=True)
        if result.hit
    ]
    return f"hit {', '.join(hits)}" if hits else "all miss"


def answer_text(rules: Rules, salvo: Salvo, answer: Answer) -> str:
    """Say what a salvo was answered: `hit, Cruiser. Cruiser sunk.`"""
    if answer.results is None:
        outcome = counted(answer.hits, "hit") if answer.hits else "no hits"
    elif len(salvo) == 1:
        outcome = _result_text(rules, answer.results[0])
    else:
        outcome = _salvo_text(rules, salvo, answer.results)
    sunk = f" {ship_names(rules, answer.sunk)} sunk." if answer.sunk else ""
    return f"{outcome}.{sunk}"


def turn_sentence(rules: Rules, turn: Turn, shooter: str, most: int = MAX_SHOTS) -> str:
    """Tell a turn: `Bo fired at C5: hit, Cruiser.` More than `most` squares are only counted."""
    shots = len(turn.salvo)
    target = f"at {square_names(turn.salvo)}" if shots <= most else f"{shots} shots"
    return f"{shooter} fired {target}: {answer_text(rules, turn.salvo, turn.answer)}"
