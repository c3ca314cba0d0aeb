"""The columns of the history, for both kinds of screen."""

from p2pfleet.analysis.history import Opponent, Summary
from p2pfleet.present.sentences import date_text
from p2pfleet_protocol.fairplay.keys import fingerprint
from p2pfleet_protocol.game.names import printable

MATCH_COLUMNS = ("Date", "Match", "Opponent", "Rules", "Result", "Verdict")
OPPONENT_COLUMNS = ("Opponent", "Key", "Won", "Lost", "Left owing", "Cheated")


def match_row(past: Summary) -> tuple[str, ...]:
    match = (past.match or "")[:8]
    who = past.opponent or printable(past.file)
    return date_text(past.time), match, who, past.rules or "", past.result, past.verdict.value


def opponent_row(opponent: Opponent) -> tuple[str, ...]:
    aliases = len(opponent.names) - 1
    name = opponent.names[0] + (f" (+{aliases})" if aliases else "")
    counts = opponent.won, opponent.lost, opponent.left_owing, opponent.cheated
    return name, fingerprint(bytes.fromhex(opponent.key))[:19], *map(str, counts)
