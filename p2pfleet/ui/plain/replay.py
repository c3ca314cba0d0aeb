"""A replay in lines: all at once into a pipe, or a step at a time for a person."""

import asyncio
import re

from p2pfleet.model.navigation import Navigation
from p2pfleet.model.pages.replay import ReplayPage
from p2pfleet.model.replay import ReplayModel
from p2pfleet.records.coach import PAR_KEY
from p2pfleet.records.findings import agreement, heading, verdict_line
from p2pfleet.ui.plain.console import Console
from p2pfleet.ui.plain.grids import chances_grid, chances_words, likeliest, picture_lines
from p2pfleet.ui.plain.reader import command_named, press
from p2pfleet.ui.plain.verdicts import fleet_line
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.errors import GameError
from p2pfleet_protocol.game.squares import Square
from p2pfleet_protocol.game.typed import parse_squares
from p2pfleet_protocol.game.typed.text import bare_word, layout_hint


class ReplayDialogue:
    def __init__(self, console: Console, navigation: Navigation, page: ReplayPage) -> None:
        self._console, self._page = console, page
        self._reviewed = asyncio.Event()

    def changed(self) -> None:
        if not self._page.busy:
            self._reviewed.set()

    async def listen(self) -> None:
        await self._reviewed.wait()
        await _replay(self._console, self._page)
        self._page.stack.close(self._page)


async def _replay(console: Console, page: ReplayPage) -> None:
    model, audit = page.model, page.model.audit
    console.say(heading(audit), *(() if console.interactive else _fleets(model)))
    console.say(*model.lessons.lesson_lines())
    if costly := model.lessons.costly_lines():
        title = "Your costliest shots:" if model.viewer else "The costliest shots:"
        console.say(title, *(f"  {line}" for line in costly))
    if console.interactive:
        await _step_through(console, page)
    else:
        for at in range(1, model.timeline.end):
            model.go(at)
            console.say(_step_line(model))
    parting = [agreement(audit) or ""] if audit.parts_at else []
    console.say(*model.lessons.score_lines(), PAR_KEY, *parting, verdict_line(audit))


def _step_line(model: ReplayModel) -> str:
    title = [f"{model.step.title}:"] if model.position else []
    return " ".join([*title, *(line.text for line in model.story())])


def _fleets(model: ReplayModel) -> list[str]:
    return [fleet_line(model.audit, seat) for seat in Seat]


async def _step_through(console: Console, page: ReplayPage) -> None:
    model = page.model
    jumps = "a turn's number" if model.audit.violations else "a shot's number, mistake"
    own = ", ".join(command.id for command in page.commands() if command.offered)
    keys = prompt = f"Enter: next. back, {jumps}, a square to try, chances, {own}, board or end."
    while (line := await console.ask(prompt)) is not None:
        word, last = bare_word(line), model.position >= model.timeline.end - 1
        if word in ("end", "quit", "q", "leave") or (last and word in ("", "next", "n")):
            return
        if (position := _position(model, word)) is not None:
            model.go(position)
            prompt = _tell_step(console, model)
        elif command := command_named(page, word.split()):
            shown = model.ships_shown
            await press(console, page, command)
            prompt = keys if command.refusal else _tell_step(console, model)
            if model.ships_shown != shown:
                console.say(*(_fleets(model) if model.ships_shown else ["The ships are hidden."]))
        else:
            prompt = await _answer(console, model, word) or keys


def _tell_step(console: Console, model: ReplayModel) -> str:
    """Draw the grids, if grids may be drawn, and return the prompt that tells this step."""
    if console.draws:
        console.say(*_grids(model, draws=True))
    mistake = model.turn_review and model.turn_review.is_mistake
    return f"{_step_line(model)} To try again, type a square." if mistake else _step_line(model)


def _position(model: ReplayModel, word: str) -> int | None:
    """Return the step that a word leads to, if there is one."""
    last = model.timeline.end - 1
    if found := re.fullmatch(r"(turn|shot|salvo|) ?(\d{1,4})", word):
        number = int(found[2])
        if found[1] == "turn" or model.audit.violations:
            return number if number <= last else None
        return model.position_of(number)
    mistakes = sorted(review.turn.number for review in model.lessons.costliest())
    later = [at for at in mistakes if at > model.position]
    match word:
        case "" | "next" | "n":
            return model.position + 1
        case "back" | "b":
            return model.position - 1
        case "mistake" | "mistakes" | "m":
            return next(iter(later or mistakes), None)
    return None


async def _answer(console: Console, model: ReplayModel, word: str) -> str:
    """Obey a word that stays at this step, and return the next prompt."""
    match word:
        case "mistake" | "mistakes" | "m":
            return "No mistake was worth going back to."
        case "help" | "?":
            return ""
        case "board":
            console.say(*_grids(model, draws=False))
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
            verdict, model.retry = model.try_again(squares), None
            return verdict.text
    return _step_line(model)


def _grids(model: ReplayModel, *, draws: bool) -> list[str]:
    # Two players may have one name, and so their grids one title.
    host, guest = map(model.grid_title, Seat)
    titles = host, f"{guest} (guest)" if guest == host else guest
    pictures = dict(zip(titles, map(model.picture, Seat), strict=True))
    return picture_lines(model.audit.rules, pictures, draws=draws)


def _chance_lines(model: ReplayModel, chances: dict[Square, float], draws: bool) -> list[str]:
    assert model.step.target
    shot = model.picture(model.step.target).chart
    grid = chances_grid(model.audit.rules, chances, shot) if draws else []
    fired = chances_words(chances, model.step.salvo)
    return [*grid, f"The likeliest were {likeliest(chances)}. Fired at: {fired}."]
