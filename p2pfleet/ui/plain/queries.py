"""The words that ask about a match in plain mode, in place of looking at a screen."""

from collections.abc import Mapping

from p2pfleet.model.match import narration
from p2pfleet.model.match.sitting import Sitting
from p2pfleet.model.match.state import Match
from p2pfleet.model.page import Page
from p2pfleet.ui.plain.grids import (
    board_words,
    chances_grid,
    ledger_words,
    likeliest,
    row_or_column,
)
from p2pfleet.wording import ADVICE, describe_rules
from p2pfleet_protocol.game.rules import Answers, Rules
from p2pfleet_protocol.game.squares import Square

_PLACING = (
    "Give a ship's top left square and direction (B2 across), its ends (B2-B4) or all its squares.",
    "Put commas between ships, or give one a line. Named ships may come in any order.",
    "random: place the rest at random. undo: take back the last line.",
    ADVICE[0],
)
_SHOOTING = ("Type a square such as B7, or a salvo such as A1 B2 C3.", ADVICE[1])


async def answer(sitting: Sitting, match: Match, words: list[str], *, draws: bool) -> list[str]:
    """Answer a word that asks about the match. Returns no lines if it is not such a word."""
    state, keyboard = match.state, match.keyboard
    match words:
        case ["time"]:
            return [narration.time_text(keyboard)]
        case ["status"]:
            return narration.status_lines(keyboard, sitting.link)
        case ["score"]:
            return narration.tally_lines(keyboard)
        case ["last"]:
            lines = narration.last_turn_lines(keyboard)
            return [line.numbered for line in lines] or ["Nobody has fired yet."]
        case ["board" | "ledger" | "hint", *_] if state.fleet is None:
            return ["That works once your fleet is placed."]
        case ["board"]:
            return board_words(keyboard)
        case ["board", *rest]:
            return row_or_column(keyboard, "".join(rest))
        case ["ledger"]:
            return ledger_words(state, keyboard.seat) or ["None of your shots has hit yet."]
        case ["hint"] if not match.hints.refusal(keyboard.seat):
            return _hint(state.rules, await match.hints.chances(keyboard.seat), draws)
    return []


def help_lines(page: Page, match: Match | None) -> list[str]:
    """Return the rules, how to move, and every word that works on this page of a sitting."""
    offered = (one for one in (*page.commands(), page.back()) if one.offered)
    commands = [f"  {one.id}: {one.does or one.label}." for one in offered]
    if match is None:
        return commands
    state = match.state
    words = {
        "board: both grids in words. board C, board 3: one row or column.": True,
        "last: each player's latest shot.": True,
        "status: whose turn it is, and what is afloat.": True,
        "score: ships sunk and hits so far.": True,
        "ledger: your salvos that hit, and what they sank.": state.rules.answers is Answers.COUNT,
        "say TEXT: chat.": state.remote,
        "time: how long this move has taken, or has left.": True,
    }
    how = () if match.decided else _SHOOTING if state.audit.battle else _PLACING
    queries = (f"  {word}" for word, applies in words.items() if applies)
    return [*describe_rules(state.rules), *how, *queries, *commands]


def _hint(rules: Rules, chances: Mapping[Square, float], draws: bool) -> list[str]:
    grid = ["The chance of a ship, in percent:", *chances_grid(rules, chances, {})] if draws else []
    return [*grid, f"The likeliest squares: {likeliest(chances)}."]
