"""The one line under the grids that says whose turn it is, or what is wrong with the aim."""

from p2pfleet.model.lines import Line, problem
from p2pfleet.model.match import commands, narration
from p2pfleet.model.match.aim import Aim
from p2pfleet.model.match.sitting import Sitting
from p2pfleet.model.match.state import Match
from p2pfleet.play.events import Contact
from p2pfleet_protocol.fairplay.referee import Phase
from p2pfleet_protocol.game.squares import square_name, square_names

_WORDS_SHOWN = 16  # characters, of text that was typed in place of a square


def battle_prompt(sitting: Sitting, match: Match, *, may_fire: bool) -> Line:
    keyboard, aim = match.keyboard, sitting.grid_player.aim
    if match.decided:
        return Line(narration.result_text(keyboard), "accent", loud=True)
    if line := _aim_problem(match, aim) or overdue_line(match):
        return line
    if match.state.resigning:
        return Line("You resign as soon as it is your move.", "accent")
    target = f"{aim.typed}▏" if aim.typed else square_name(aim.cursor)
    # A finger needs no cursor, so a phone names only a square that one more tap would fire at.
    named = not sitting.front_end.is_phone or aim.typed or (aim.armed and not aim.salvos)
    count = f"   {len(aim.marks)} of {aim.allowance} marked" if aim.salvos else ""
    keys = ": Enter fires" if aim.salvos and len(aim.marks) == aim.allowance else ""
    if may_fire:
        text = f"{keyboard.whose(keyboard.seat)} turn" + (f" ▸ {target}" if named else "")
        return Line(text + count, "accent", loud=True, keys=keys)
    text = _awaited(match) + (f" ▹ you aim at {target}" if named else "")
    return _delay(sitting, match) or Line(text + count, keys=keys)


def overdue_line(match: Match) -> Line:
    """Say that the opponent is overdue, or return an empty line if they are not."""
    if not commands.is_overdue(match):
        return Line("")
    text = f"{match.state.opponent} is overdue"
    return Line(text, "accent", loud=True, keys=": press ! to stop waiting.")


def _aim_problem(match: Match, aim: Aim) -> Line:
    if aim.stray_text:
        keys = ": Esc clears it, / says it" if match.state.remote else ": Esc clears it"
        return Line(f"{aim.stray_text[-_WORDS_SHOWN:]}▏ is not a square", "bad", keys=keys)
    pointed = None if aim.typed else aim.turn_under_cursor
    return problem(aim.problem or (pointed and aim.notepad.contradictions().get(pointed)) or "")


def _delay(sitting: Sitting, match: Match) -> Line:
    """Say what else the player is waiting for, if it is more than the opponent's move."""
    if match.working:
        return Line(narration.working_text(match.state, match.working), "primary")
    if held := sitting.grid_player.aim.confirmed:
        return Line(f"Next you fire at {square_names(held)}.", "accent", keys=" Esc cancels.")
    if sitting.link.contact is not Contact.CONNECTED:
        return Line(narration.link_text(match.state, sitting.link), "accent")
    return Line("")


def _awaited(match: Match) -> str:
    opponent = match.state.opponent
    awaited = {Phase.SHOT: f"{opponent}'s turn", Phase.ANSWER: "Waiting for the answer"}
    return awaited.get(match.state.audit.phase, f"Waiting for {opponent} to place their ships")
