"""The history as rows and sentences."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from p2pfleet.model.grids import Picture
from p2pfleet.model.lines import Line, Tone
from p2pfleet.records.checking import OneMatch
from p2pfleet.records.copies import judge
from p2pfleet.records.findings import past_verdict_text
from p2pfleet.records.history import History, KeyboardScore, Opponent, PastMatch, PastResult
from p2pfleet.records.inputs import read
from p2pfleet.records.stored import stored_copies
from p2pfleet.records.tendencies import Tendencies
from p2pfleet.store.folder import Store
from p2pfleet.store.records import LISTED_DIGITS, short_id
from p2pfleet.wording import counted, date_text, rules_label
from p2pfleet_protocol.fairplay.entries import fingerprint
from p2pfleet_protocol.fairplay.verdict import Verdict
from p2pfleet_protocol.game.names import printable
from p2pfleet_protocol.game.presets import CLASSIC
from p2pfleet_protocol.game.rules import Rules

MATCH_COLUMNS = ("Date", "Match", "Opponent", "Rules", "Result", "Verdict")
LISTED_COLUMNS = ("Date", "Opponent", "Rules", "Result", "Verdict")
OPPONENT_COLUMNS = ("Opponent", "Key", "Won", "Lost", "They left", "Cheated")
PROGRESS_COLUMNS = ("Opponent", "Rules", "Score", "Mean", "Best", "Mistakes")
PROGRESS_KEY = "Mean and best: your shots to win. Mistakes: early shots wasted, oldest first."
NO_MATCHES = "No match has been played yet."
SHADES = "·░▒▓█"  # for a heat map, from never to most often

_RESULTS = {
    PastResult.WON: "won",
    PastResult.LOST: "lost",
    PastResult.HOST_WON: "host won",
    PastResult.GUEST_WON: "guest won",
    PastResult.NO_WINNER: "no winner",
    PastResult.UNFINISHED: "unfinished",
    PastResult.DAMAGED: "damaged",
    PastResult.TOO_NEW: "too new",
    PastResult.UNREADABLE: "unreadable",
}
_FORFEITS = {
    PastResult.WON: "won by forfeit",
    PastResult.LOST: "lost by forfeit",
    PastResult.HOST_WON: "host won by forfeit",
    PastResult.GUEST_WON: "guest won by forfeit",
}
_ORGANISERS_WORDS = {
    PastResult.WON: "won, organiser's word",
    PastResult.LOST: "lost, organiser's word",
    PastResult.NO_WINNER: "void, organiser's word",
}
_BARS = "▁▂▃▄▅▆▇█"
_LEAST_SPAN = 30  # in percent, from the lowest bar to the highest, so that noise looks flat


def history_title(history: History) -> str:
    return f"{history.whose}'s history" if history.whose else "history"


def match_row(past: PastMatch) -> tuple[str, ...]:
    summary = past.summary
    return (
        date_text(past.time),
        short_id(summary.match, LISTED_DIGITS),
        past.opponent or printable(Path(past.file).name),
        rules_label(summary.rules) if summary.rules else "",
        _result_text(past),
        summary.verdict.value,
    )


def _result_text(past: PastMatch) -> str:
    if past.organisers_word:
        return _ORGANISERS_WORDS[past.result]
    return "they left" if past.they_left else _RESULTS[past.result]


def listed_row(past: PastMatch) -> tuple[str, ...]:
    """Return a match's row for a screen, which has no need of its id."""
    date, _id, opponent, rules, result, verdict = match_row(past)
    return date, opponent, rules, _FORFEITS[past.result] if past.by_forfeit else result, verdict


def result_tone(past: PastMatch) -> Tone:
    """Return the tone of a match's result: bad for cheating or damage, and good for a win."""
    if past.summary.verdict in (Verdict.CHEATED, Verdict.INVALID):
        return "bad"
    return "good" if past.won else "text"


def needs_sentence(past: PastMatch) -> bool:
    """Whether `match_sentence` says something important that the match's row does not."""
    unread = past.result in (PastResult.TOO_NEW, PastResult.UNREADABLE)
    return bool(past.saw_leave or past.summary.parts_at) or unread


def match_sentence(past: PastMatch) -> str:
    left = f" You saw {past.opponent} leave." if past.saw_leave else ""
    parts = past.summary.parts_at
    parting = f" Its copies part at entry {parts}." if parts else ""
    word = " The result is the organiser's word, so it is in no score." * bool(past.organisers_word)
    return past_verdict_text(past.summary) + parting + left + word


def audit_again(home: Path, past: PastMatch) -> OneMatch:
    """Audit every copy of a past match. It is slow, and may raise `Failure`."""
    if past.summary.sound:
        files = stored_copies(Store(home), short_id(past.summary.match))
    else:
        files = [Path(past.file)]
    return OneMatch(copies := list(map(read, files)), judge(copies))


def opponent_name(opponent: Opponent) -> str:
    aliases = len(opponent.names) - 1
    return opponent.names[0] + (f" (+{aliases})" if aliases else "")


def key_text(opponent: Opponent) -> str:
    """Return the start of the fingerprint of an opponent's key."""
    return fingerprint(opponent.key)[:19]


def opponent_row(opponent: Opponent) -> tuple[str, ...]:
    counts = opponent.won, opponent.lost, opponent.saw_leave, opponent.cheated
    return opponent_name(opponent), key_text(opponent), *map(str, counts)


def progress_row(opponent: Opponent) -> tuple[str, ...]:
    trend = opponent.early_mistakes
    return (
        opponent_name(opponent),
        opponent.rules or "",
        f"{opponent.won}-{opponent.lost}",
        "-" if opponent.mean_shots is None else f"{opponent.mean_shots:.1f}",
        str(opponent.best_shots or "-"),
        f"{sparkline(trend)} {trend[-1]}%" if trend else "-",
    )


def progress_sentence(opponent: Opponent) -> str:
    """Return the scores against an opponent in sentences, for those who cannot see a chart."""
    parts = [f"Against {opponent_name(opponent)} you won {opponent.won} and lost {opponent.lost}."]
    if opponent.mean_shots and opponent.best_shots:
        mean, best = f"{opponent.mean_shots:.1f} shots", opponent.best_shots
        parts.append(f"A win under {opponent.rules} rules took {mean} on average, {best} at best.")
    if trend := opponent.early_mistakes:
        last = counted(len(trend), "match", "matches")
        first, values = opponent.early_shots, ", ".join(f"{value}%" for value in trend)
        parts.append(f"Of your first {first} shots in the last {last}, mistakes wasted {values}.")
    return " ".join(parts)


def trend_title(opponent: Opponent) -> str:
    """Return the title of a chart of `opponent.early_mistakes`."""
    return (
        f"% of your first {opponent.early_shots} shots wasted against {opponent.names[0]}, "
        f"oldest match first"
    )


def habit_pictures(habits: Tendencies) -> tuple[Rules, dict[str, Picture]]:
    """Return rules of the right size to draw a player's heat maps, and each map by its title."""
    pictures = {}
    for one in habits.ships, habits.first_shots:
        top = max(one.shares.values())
        counts = {s: str(round(share * habits.matches)) for s, share in one.shares.items()}
        heat = {s: share / top for s, share in one.shares.items()}
        pictures[one.title] = Picture(labels=counts, heat=heat)
    return replace(CLASSIC, rows=habits.rows, columns=habits.columns), pictures


def habit_lines(habits: Tendencies) -> list[Line]:
    """Return the lines that explain the heat maps of `habit_pictures`."""
    sentences = (Line(one.sentence, "text") for one in (habits.ships, habits.first_shots))
    return [Line(f"{habits.basis} A number counts the matches."), *sentences]


def pair_sentence(pair: KeyboardScore) -> str:
    (leader, other), (won, lost) = pair.names, pair.won
    return f"At this keyboard: {leader} {won}, {other} {lost}."


def sparkline(values: Sequence[float]) -> str:
    low, high = min(values), max(values)
    span = max(high - low, _LEAST_SPAN)
    floor = max((low + high - span) / 2, 0)
    return "".join(_BARS[round((value - floor) / span * (len(_BARS) - 1))] for value in values)
