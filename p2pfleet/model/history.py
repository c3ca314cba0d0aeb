"""The columns of the history, for both kinds of screen."""

from collections.abc import Sequence

from p2pfleet.records.history import KeyboardScore, Opponent
from p2pfleet.records.summary import Summary
from p2pfleet.wording import counted, date_text
from p2pfleet_protocol.fairplay.entries import fingerprint
from p2pfleet_protocol.game.names import printable

MATCH_COLUMNS = ("Date", "Match", "Opponent", "Rules", "Result", "Verdict")
OPPONENT_COLUMNS = ("Opponent", "Key", "Won", "Lost", "Left owing", "Cheated")
PROGRESS_COLUMNS = ("Opponent", "Rules", "Score", "Mean", "Best", "Accuracy")
PROGRESS_KEY = "Mean and best are your shots to win. Accuracy runs from older matches to the last."
SHADES = "·░▒▓█"  # for a heat map, from never to most often

_BARS = "▁▂▃▄▅▆▇█"
_LEAST_SPAN = 0.2  # of accuracy, from the lowest bar to the highest, so that noise looks flat


def match_row(past: Summary) -> tuple[str, ...]:
    match = (past.match or "")[:8]
    who = past.opponent or printable(past.file)
    result = "they left" if past.saw_leave and not past.winner else past.result
    return date_text(past.time), match, who, past.rules or "", result, past.verdict.value


def match_sentence(past: Summary) -> str:
    return f"{past.summary} You saw {past.opponent} leave." if past.saw_leave else past.summary


def opponent_name(opponent: Opponent) -> str:
    aliases = len(opponent.names) - 1
    return opponent.names[0] + (f" (+{aliases})" if aliases else "")


def opponent_row(opponent: Opponent) -> tuple[str, ...]:
    counts = opponent.won, opponent.lost, opponent.left_owing, opponent.cheated
    key = fingerprint(bytes.fromhex(opponent.key))[:19]
    return opponent_name(opponent), key, *map(str, counts)


def progress_row(opponent: Opponent) -> tuple[str, ...]:
    trend = opponent.accuracy
    return (
        opponent_name(opponent),
        opponent.rules or "",
        f"{opponent.won}-{opponent.lost}",
        "-" if opponent.mean_shots is None else f"{opponent.mean_shots:.1f}",
        str(opponent.best_shots or "-"),
        f"{sparkline(trend)} {trend[-1]:.0%}" if trend else "-",
    )


def progress_sentence(opponent: Opponent) -> str:
    """`progress_row` for those who cannot see a chart."""
    parts = [f"Against {opponent_name(opponent)} you won {opponent.won} and lost {opponent.lost}."]
    if opponent.mean_shots and opponent.best_shots:
        mean, best = f"{opponent.mean_shots:.1f} shots", opponent.best_shots
        parts.append(f"A win under {opponent.rules} rules took {mean} on average, {best} at best.")
    if trend := opponent.accuracy:
        last = counted(len(trend), "match", "matches")
        values = ", ".join(f"{value:.0%}" for value in trend)
        parts.append(f"Accuracy in the last {last}, oldest first: {values}.")
    return " ".join(parts)


def pair_sentence(pair: KeyboardScore) -> str:
    (leader, other), (won, lost) = pair.names, pair.won
    return f"At this keyboard: {leader} {won}, {other} {lost}."


def sparkline(values: Sequence[float]) -> str:
    low, high = min(values), max(values)
    span = max(high - low, _LEAST_SPAN)
    floor = (low + high - span) / 2
    return "".join(_BARS[round((value - floor) / span * (len(_BARS) - 1))] for value in values)
