"""A replay in lines: all at once into a pipe, or a step at a time for a person."""

from p2pfleet.model.replay import ReplayModel
from p2pfleet.records.findings import agreement, heading
from p2pfleet.ui.plain.console import Console
from p2pfleet.ui.plain.verdicts import fleet_line, step_drawn, step_spoken, verdict_line
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.typed.text import bare_word, layout_hint

_KEYS = "Enter: next. back, a turn's number, lie, board, end or quit."


async def replay(console: Console, model: ReplayModel) -> None:
    audit = model.audit
    console.say(heading(audit), *(fleet_line(audit, seat) for seat in Seat))
    if costly := model.costly_lines():
        whose = "Your" if model.viewer else "The"
        console.say(f"{whose} costliest shots:", *(f"  {line}" for line in costly))
    if console.interactive:
        await _step_through(console, model)
    else:
        for at in range(1, model.timeline.end):
            model.go(at)
            console.say(_step_line(model))
    parting = [agreement(audit) or ""] if audit.parts_at else []
    console.say(*model.player_lines(), *parting, verdict_line(audit))


def _step_line(model: ReplayModel) -> str:
    title = [f"{model.step.title}:"] if model.position else []
    return " ".join([*title, *(line.text for line in model.story())])


async def _step_through(console: Console, model: ReplayModel) -> None:
    timeline, prompt = model.timeline, _KEYS
    last = timeline.end - 1
    while (line := await console.ask(prompt)) is not None:
        word = bare_word(line).removeprefix("turn").strip()
        match word:
            case "" | "next" | "n" if model.position < last:
                model.go(model.position + 1)
            case "" | "next" | "n" | "end" | "quit" | "q":
                return
            case "back" | "b":
                model.go(model.position - 1)
            case "lie" if timeline.offence_at:
                model.go(timeline.offence_at)
            case "lie":
                prompt = "No lie was found in this match."
                continue
            case "board":
                console.say(*step_spoken(timeline, model.position))
            case _ if word.isdecimal() and len(word) < 5 and int(word) <= last:
                model.go(int(word))
            case _:
                cause = layout_hint(word) or f"The steps run from 0 to {last}."
                prompt = f"{cause} {_KEYS}"
                continue
        if console.draws:
            console.say(*step_drawn(timeline, model.position))
        prompt = _step_line(model)
