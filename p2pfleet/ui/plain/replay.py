"""A replay in lines: all at once into a pipe, or a step at a time for a person."""

import re
from collections.abc import Iterator

from p2pfleet.model.replay import ReplayModel
from p2pfleet.records.coach import PAR_KEY
from p2pfleet.records.findings import agreement, heading
from p2pfleet.ui.plain.console import Console
from p2pfleet.ui.plain.grids import (
    TitledGrid,
    chances_grid,
    chances_words,
    likeliest,
    rows_words,
    two_grids,
)
from p2pfleet.ui.plain.verdicts import fleet_line, verdict_line
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.errors import GameError
from p2pfleet_protocol.game.squares import Square
from p2pfleet_protocol.game.typed import parse_squares
from p2pfleet_protocol.game.typed.text import bare_word, layout_hint


async def replay(console: Console, model: ReplayModel) -> None:
    audit = model.audit
    console.say(heading(audit), *(() if console.interactive else _fleets(model)))
    console.say(*model.lesson_lines())
    if costly := list(model.costly_lines()):
        whose = "Your" if model.viewer else "The"
        console.say(f"{whose} costliest shots:", *(f"  {line}" for line in costly))
    if console.interactive:
        await _step_through(console, model)
    else:
        for at in range(1, model.timeline.end):
            model.go(at)
            console.say(_step_line(model))
    parting = [agreement(audit) or ""] if audit.parts_at else []
    console.say(*model.player_lines(), PAR_KEY, *parting, verdict_line(audit))


def _step_line(model: ReplayModel) -> str:
    title = [f"{model.step.title}:"] if model.position else []
    return " ".join([*title, *(line.text for line in model.story())])


def _fleets(model: ReplayModel) -> list[str]:
    return [fleet_line(model.audit, seat) for seat in Seat]


async def _step_through(console: Console, model: ReplayModel) -> None:
    jumps = "a turn's number, lie" if model.audit.violations else "a shot's number, mistake"
    keys = prompt = f"Enter: next. back, {jumps}, a square to try, chances, ships, board or end."
    while (line := await console.ask(prompt)) is not None:
        word, last = bare_word(line), model.position >= model.timeline.end - 1
        if word in ("end", "quit", "q") or (last and word in ("", "next", "n")):
            return
        if (position := _position(model, word)) is not None:
            model.go(position)
            console.say(*(_drawn(model) if console.draws else ()))
            prompt = _step_line(model)
            if model.turn_review and model.turn_review.is_mistake:
                prompt += " To try again, type a square."
        else:
            prompt = await _answer(console, model, word) or keys


def _position(model: ReplayModel, word: str) -> int | None:
    """The step that the word leads to, if there is one."""
    last = model.timeline.end - 1
    if found := re.fullmatch(r"(turn|shot|salvo|) ?(\d{1,4})", word):
        number = int(found[2])
        if found[1] == "turn" or model.audit.violations:
            return number if number <= last else None
        return model.position_of(number)
    mistakes = sorted(review.turn.number for review in model.costliest)
    later = [at for at in mistakes if at > model.position]
    match word:
        case "" | "next" | "n":
            return model.position + 1
        case "back" | "b":
            return model.position - 1
        case "lie":
            return model.timeline.offence_at
        case "mistake" | "mistakes" | "m":
            return next(iter(later or mistakes), None)
    return None


async def _answer(console: Console, model: ReplayModel, word: str) -> str:
    """Obeys a word that stays at this step, and gives the next prompt."""
    match word:
        case "lie":
            return "No lie was found in this match."
        case "mistake" | "mistakes" | "m":
            return "No mistake was worth going back to."
        case "help" | "?":
            return ""
        case "ships":
            model.toggle_ships()
            console.say(*(_drawn(model) if console.draws else ()))
            console.say(*(_fleets(model) if model.ships_shown else ["The ships are hidden."]))
        case "board":
            console.say(*_spoken(model))
        case "chances" | "hint":
            if not (chances := await model.chances()):
                return "Go to a shot first."
            console.say(*_chance_lines(model, chances, console.draws))
        case _ if re.fullmatch(r"(turn|shot|salvo|) ?\d+", word):
            return "The match was not that long."
        case _:
            try:
                squares = parse_squares(model.audit.rules, re.sub("^try( again)?", "", word))
            except GameError as error:
                meant = word.startswith("try") or any(map(str.isdecimal, word))
                return str(error) if meant else layout_hint(word) or ""
            return model.try_again(squares).text
    return _step_line(model)


def _drawn(model: ReplayModel) -> list[str]:
    pictures = [(model.grid_title(seat), model.picture(seat)) for seat in Seat]
    drawings = (TitledGrid(title, one.chart, one.wrong) for title, one in pictures)
    return two_grids(model.audit.rules, *drawings)


def _spoken(model: ReplayModel) -> Iterator[str]:
    for seat in Seat:
        yield f"{model.grid_title(seat)}:"
        yield from rows_words(model.audit.rules, model.picture(seat).chart) or ["No shots."]


def _chance_lines(model: ReplayModel, chances: dict[Square, float], draws: bool) -> list[str]:
    assert model.step.target
    shot = model.picture(model.step.target).chart
    grid = chances_grid(model.audit.rules, chances, shot) if draws else []
    fired = chances_words(chances, model.step.salvo)
    return [*grid, f"The likeliest were {likeliest(chances)}. Fired at: {fired}."]
