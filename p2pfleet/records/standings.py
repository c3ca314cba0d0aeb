"""The standings that a set of records gives, as rows and sentences for a terminal or a page.

Players are keys, a match counts once, and matches under different rules are never mixed.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from enum import Enum, auto
from pathlib import Path
from typing import Any

from p2pfleet.json_forms import rules_json
from p2pfleet.lookalikes import told_apart
from p2pfleet.records.cache import MatchCopies
from p2pfleet.records.findings import conviction_sentences, verdict_text
from p2pfleet.records.league_table import COLUMNS, LeagueTable, MatchResult, Row, Standing
from p2pfleet.records.summary import Summary
from p2pfleet.store.records import LISTED_DIGITS, short_id
from p2pfleet.wording import counted, describe_rules, level_called, listed, rules_label
from p2pfleet_protocol.fairplay.verdict import Verdict
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.names import printable
from p2pfleet_protocol.game.presets import PRESETS
from p2pfleet_protocol.game.rules import Rules

SHARED_KEY = (
    "Two people have one key if a data folder was copied. Each gets a key of their own "
    "by playing with --player and a name that is new to that folder."
)


class Exclusion(Enum):
    """Why a file is in no table."""

    UNSOUND = auto()  # it is damaged, or holds only an offer
    AGAINST_COMPUTER = auto()
    ONE_KEY = auto()


@dataclass(frozen=True, slots=True)
class LeftOut:
    file: str
    reason: str


_REASONS = {
    Exclusion.AGAINST_COMPUTER: "It is a game against the computer.",
    Exclusion.ONE_KEY: "One key played both seats.",
}


class Standings:
    """`divisions` has a table for each set of rules, the commonest first, and at least one."""

    def __init__(self, found: Iterable[MatchCopies], uncounted: int = 0) -> None:
        self.uncounted = uncounted  # matches whose audit is still to come
        self._left_out: list[tuple[Exclusion, LeftOut]] = []
        by_rules: dict[Rules | None, list[Summary]] = defaultdict(list)
        for match in sorted(found, key=lambda match: match.counts.file):
            for copy in match.copies:
                if not copy.summary.sound:
                    unsound = LeftOut(copy.file, _unsound(copy.summary))
                    self._left_out.append((Exclusion.UNSOUND, unsound))
            if (summary := match.counts.summary).sound:
                if why := _why_not(summary):
                    self._left_out.append((why, LeftOut(match.counts.file, _REASONS[why])))
                else:
                    by_rules[summary.rules].append(summary)
        divisions = sorted(map(Division, by_rules.values()), key=lambda one: one.sort_key)
        self.divisions = divisions or [Division([])]

    def notes(self, *, paths: bool = True) -> dict[str, list[str]]:
        """Return lines about the records that no table counts, by their headings.

        Without `paths`, files go by name alone: this machine's folders are not for others to read.
        """
        practice = sum(why is Exclusion.AGAINST_COMPUTER for why, _ in self._left_out)
        lines = [
            f"{printable(one.file if paths else Path(one.file).name)}: {one.reason}"
            for why, one in self._left_out
            if why is not Exclusion.AGAINST_COMPUTER
        ]
        if any(why is Exclusion.ONE_KEY for why, _ in self._left_out):
            lines.append(SHARED_KEY)
        if practice:
            lines.append(f"{counted(practice, 'game')} against the computer.")
        waiting = f"{counted(self.uncounted, 'match is', 'matches are')} not in the table yet."
        notes = {"Not counted": lines, "Still counting": [waiting] if self.uncounted else []}
        return {heading: lines for heading, lines in notes.items() if lines}

    def json(self) -> dict[str, Any]:
        commonest, *others = (division.json() for division in self.divisions)
        left_out = [asdict(one) for _, one in self._left_out]
        return commonest | {"not_counted": left_out, "other_rules": others}


class Division:
    """The matches under one set of rules."""

    def __init__(self, matches: Iterable[Summary]) -> None:
        self.matches = sorted(matches, key=lambda one: (one.time, one.match))
        self.rules = self.matches[0].rules if self.matches else None
        self.unfinished = [one for one in self.matches if not _result(one).finished]
        self._names = {p.key.hex(): p.name for one in self.matches for p in one.seats.values()}
        self._labels = told_apart(self._names)
        self.table = LeagueTable(self._labels, map(_result, self.matches))

    @property
    def sort_key(self) -> tuple[int, int, bytes | None]:
        """The key that sorts divisions: the most played first, then the one that began first."""
        return -len(self.matches), self.matches[0].time, self.matches[0].match

    @property
    def headline(self) -> str:
        done, open_ = len(self.matches) - len(self.unfinished), len(self.unfinished)
        players, matches = counted(len(self._names), "player"), counted(done, "match", "matches")
        return f"{players}, {matches} decided{f', {open_} unfinished' if open_ else ''}."

    @property
    def rules_text(self) -> str:
        return rules_text(self.rules) if self.rules else ""

    def leads(self, line: Standing) -> bool:
        return line.place == 1 and line.won > 0

    def rows(self) -> list[Row]:
        """The table, with its heading."""
        rows = [
            (str(line.place), *line.row(), str(line.forfeits), str(line.unfinished))
            for line in self.table.players
        ]
        return [("#", *COLUMNS, "Cheated", "Unfinished"), *rows]

    def notes(self) -> dict[str, list[str]]:
        """Return lines on what the tables leave unsaid, by their headings. No heading is empty."""
        notes = {
            "Yet to meet": self._yet_to_meet(),
            "Unfinished": list(map(self._unfinished, self.unfinished)),
            "Convictions": [
                f"{self._title(one)}: {message}"
                for one in self.matches
                for message in conviction_sentences(one)
            ],
            "Copies that part": [
                f"{self._title(one)}: they part at entry {one.parts_at}."
                for one in self.matches
                if one.parts_at
            ],
            "Other names": self._other_names(),
        }
        return {heading: lines for heading, lines in notes.items() if lines}

    def json(self) -> dict[str, Any]:
        table = self.table
        return {
            "rules": self.rules and rules_json(self.rules),
            "players": [
                line.json()
                | {
                    "name": self._names[line.player],
                    "label": line.name,
                    "key": line.player,
                    "place": line.place,
                    "cheated": line.forfeits,
                    "unfinished": line.unfinished,
                }
                for line in table.players
            ],
            "matches": list(map(_match_json, self.matches)),
            "yet_to_meet": [[one.player, other.player] for one, other in table.yet_to_meet()],
        }

    def _label(self, summary: Summary, seat: Seat) -> str:
        return self._labels[summary.seats[seat].key.hex()]

    def _title(self, summary: Summary) -> str:
        players = " vs ".join(self._label(summary, seat) for seat in Seat)
        return f"{players} ({short_id(summary.match, LISTED_DIGITS)})"

    def _yet_to_meet(self) -> list[str]:
        table, lines = self.table, []
        for one in table.players:
            if others := [
                other.name + (" (unfinished)" if table.begun(one.player, other.player) else "")
                for other in table.players
                if other is not one and not table.score(one.player, other.player)
            ]:
                lines.append(f"{one.name}: {listed(others)}.")
        return lines

    def _other_names(self) -> list[str]:
        others: dict[str, dict[str, None]] = {}
        for player in (player for one in self.matches for player in one.seats.values()):
            if player.name != self._names[key := player.key.hex()]:
                others.setdefault(self._labels[key], {})[player.name] = None
        lines = [f"{label} also played as {listed(names)}." for label, names in others.items()]
        return [*lines, SHARED_KEY] if lines else []

    def _unfinished(self, summary: Summary) -> str:
        assert summary.rules
        if summary.disputed or not summary.waiting_for:
            return f"{self._title(summary)}: its records part, and each player wins in one."
        hits = "-".join(str(player.shooting.hits) for player in summary.seats.values())
        owing = self._label(summary, summary.waiting_for)
        return (
            f"{self._title(summary)}: hits {hits} of {summary.rules.fleet_area}; "
            f"{owing} owed the next entry."
        )


def rules_text(rules: Rules) -> str:
    """Return the rules in words: a preset by its name alone, and any others in full."""
    custom = describe_rules(rules)[1:] if rules not in PRESETS.values() else []
    return " ".join([f"Rules: {rules_label(rules)}.", *custom])


def _unsound(copy: Summary) -> str:
    if copy.verdict is not Verdict.INVALID:
        return "This record holds only an offer."
    players = f" It is of {' vs '.join(copy.names.values())}." if copy.match else ""
    return verdict_text(copy) + players


def _why_not(summary: Summary) -> Exclusion | None:
    host, guest = summary.seats.values()
    if level_called(guest.name):  # the computer is always the guest
        return Exclusion.AGAINST_COMPUTER
    return Exclusion.ONE_KEY if host.key == guest.key else None


def _winners_shots(summary: Summary) -> int | None:
    return summary.seats[summary.winner].shooting.shots if summary.winner and summary.sank else None


def _result(summary: Summary) -> MatchResult:
    keys = {seat: player.key.hex() for seat, player in summary.seats.items()}
    return MatchResult(
        (keys[Seat.HOST], keys[Seat.GUEST]),
        summary.winner and keys[summary.winner],
        _winners_shots(summary),
        tuple(keys[seat] for seat in summary.convictions),
    )


def _match_json(summary: Summary) -> dict[str, Any]:
    return {
        "match": summary.match and summary.match.hex(),
        "players": {
            seat: {"name": player.name, "key": player.key.hex(), "hits": player.shooting.hits}
            for seat, player in summary.seats.items()
        },
        "finished": _result(summary).finished,
        "winner": summary.winner,
        "shots": _winners_shots(summary),
        "cheated": list(summary.convictions),
        "waiting_for": summary.waiting_for,
    }
