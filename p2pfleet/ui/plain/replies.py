"""What the words that only ask something are told."""

from math import ceil

from p2pfleet.analysis.hints import open_chances
from p2pfleet.background import in_background
from p2pfleet.play.table import Table
from p2pfleet.present.narration import is_you
from p2pfleet.present.sentences import ADVICE, describe_rules
from p2pfleet.ui.plain.grids import grid_lines
from p2pfleet.ui.plain.view import PlainView
from p2pfleet.ui.plain.words import board_words, ledger_words, one_row
from p2pfleet_protocol.fairplay.keys import fingerprint
from p2pfleet_protocol.game.errors import Unreadable
from p2pfleet_protocol.game.rules import Answers
from p2pfleet_protocol.game.squares import ROW_LETTERS, Square, square_name

_HINTS = 5
_PLACING = (
    "Give a ship's top left square and direction (B2 across), its ends (B2-B4) or all its squares.",
    "Put commas between ships, or give one a line. Named ships may come in any order.",
    "random: place the rest at random. undo: take back the last line.",
    ADVICE[0],
)
_SHOOTING = ("Type a square such as B7, or a salvo such as A1 B2 C3.", ADVICE[1])


async def reply(view: PlainView, words: list[str]) -> list[str]:
    """Nothing, if these are not such words."""
    table = view.table
    match words:
        case ["help" | "?"]:
            return _help(table)
        case ["keys"]:
            return _keys(table)
        case ["time"]:
            return [time_words(table)]
        case ["board" | "ledger" | "hint", *_] if table.fleet is None:
            return ["That works once your fleet is placed."]
        case ["board"]:
            return board_words(table, view.seat)
        case ["board", *rest]:
            rows = list(ROW_LETTERS[: table.rules.rows])
            if (letter := "".join(rest).removeprefix("row").upper()) not in rows:
                raise Unreadable(f"Name a row from A to {rows[-1]}, as in: board C")
            return one_row(table, view.seat, rows.index(letter))
        case ["ledger"]:
            return ledger_words(table, view.seat) or ["None of your shots has hit yet."]
        case ["hint"] if table.against_computer:
            return await _hint(table, view.draws)
        case ["hint"]:
            return ["Hints are for matches against the computer."]
    return []


def time_left(table: Table) -> int | None:
    """Whole seconds, for whoever is awaited. None without a clock."""
    reading = table.clock()
    if reading is None or reading.limit is None or (table.friend and table.audit.battle is None):
        return None
    return max(ceil(reading.limit - reading.spent), 0)


def time_words(table: Table) -> str:
    if (reading := table.clock()) is None or (table.friend and table.audit.battle is None):
        return "No clock is running."
    who = "You have" if is_you(table, reading.seat) else f"{table.audit.name(reading.seat)} has"
    if (left := time_left(table)) is None:
        return f"{who} taken {reading.spent:.0f} s so far. There is no limit."
    if reading.overdue:
        return f"{who} run out of time. Type stop to stop waiting."
    return f"{who} {left} s left.{'' if reading.running else ' The clock is paused.'}"


def _help(table: Table) -> list[str]:
    words = {
        "board: both grids in words. board C: row C alone.": True,
        "ledger: your salvos that hit, and what they sank.": table.rules.answers is Answers.COUNT,
        "hint: where ships are likeliest.": table.against_computer,
        "say TEXT: chat.": not table.friend,
        "time: how long this move has taken, or has left.": True,
        "keys: both players' keys, and where the record is.": True,
        "stop: stop waiting for an opponent who is overdue.": table.audit.clock and remote(table),
        "resign: give the match up.": True,
        "leave: stop, keeping the match for later.": True,
    }
    how = _SHOOTING if table.audit.battle else _PLACING
    return [*describe_rules(table.rules), *how, *(f"  {word}" for word in words if words[word])]


def remote(table: Table) -> bool:
    """Whether the opponent is across the network."""
    return not table.friend and not table.against_computer


def _keys(table: Table) -> list[str]:
    audit = table.audit
    return [
        *(f"{one.name}, {seat}, key {fingerprint(one.key)}" for seat, one in audit.players.items()),
        f"Every move is signed with its player's key, and kept in {table.record}",
    ]


async def _hint(table: Table, draws: bool) -> list[str]:
    chances = await in_background(lambda: open_chances(table.knowledge(table.seat)))

    def percent(square: Square) -> str:
        return f"{chances[square] * 100:.0f}" if square in chances else "·"

    best = (f"{square_name(square)} {chances[square]:.0%}" for square in list(chances)[:_HINTS])
    words = f"The likeliest squares: {', '.join(best)}."
    if draws:
        return ["The chance of a ship, in percent:", *grid_lines(table.rules, percent), words]
    return [words]
