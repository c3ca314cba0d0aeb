"""The standings that a set of records gives. Players are keys, and a match counts once."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from p2pfleet.records.copies import fullness
from p2pfleet.records.findings import summary
from p2pfleet.records.league_table import COLUMNS, LeagueTable, MatchResult, Row
from p2pfleet.records.summary import Shooting, sank_the_fleet
from p2pfleet.wording import counted, folded_name, listed
from p2pfleet_protocol.fairplay.verdict import Audit, Verdict
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.names import printable


@dataclass(frozen=True, slots=True)
class Meeting:
    """What the standings need of one match."""

    match: str
    time: int
    keys: dict[Seat, str]
    names: dict[Seat, str]
    hits: dict[Seat, int]
    fleet_area: int
    winner: Seat | None
    shots: int | None  # the winner's, if they sank the whole fleet
    convictions: dict[Seat, str]
    waiting_for: Seat | None

    @property
    def result(self) -> MatchResult:
        keys = self.keys
        return MatchResult(
            (keys[Seat.HOST], keys[Seat.GUEST]),
            self.winner and keys[self.winner],
            self.shots,
            tuple(keys[seat] for seat in self.convictions),
        )


@dataclass(frozen=True, slots=True)
class LeftOut:
    file: str
    reason: str


def meetings(files: Sequence[str], copies: Sequence[Audit]) -> list[Meeting | LeftOut]:
    """From the compared copies of one match: that match, once, and the files that cannot count."""
    reasons = list(map(_why_not, copies))
    found: list[Meeting | LeftOut] = [
        LeftOut(file, reason) for file, reason in zip(files, reasons, strict=True) if reason
    ]
    if sound := [copy for copy, reason in zip(copies, reasons, strict=True) if not reason]:
        found.append(_meeting(max(sound, key=fullness)))
    return found


def _why_not(copy: Audit) -> str | None:
    if copy.verdict is Verdict.INVALID:
        players = f" It is of {' vs '.join(map(copy.name, Seat))}." if copy.match else ""
        return summary(copy) + players
    if not copy.match:
        return "This record holds only an offer."
    if copy.players[Seat.HOST].key == copy.players[Seat.GUEST].key:
        return "One key played both seats."
    return None


def _meeting(audit: Audit) -> Meeting:
    assert audit.match
    winner = audit.winner
    return Meeting(
        audit.match.hex(),
        audit.offer.time,
        {seat: player.key.hex() for seat, player in audit.players.items()},
        {seat: player.name for seat, player in audit.players.items()},
        {seat: audit.hits(seat) for seat in Seat},
        audit.rules.fleet_area,
        winner,
        Shooting.of(audit.turns, winner).shots if winner and sank_the_fleet(audit) else None,
        {violation.by: violation.message for violation in audit.violations},
        audit.waiting_for,
    )


class Standings:
    """Rows and sentences, for a terminal or a page."""

    def __init__(self, found: Iterable[Meeting | LeftOut]) -> None:
        found = list(found)
        self.left_out = [one for one in found if isinstance(one, LeftOut)]
        self.meetings = sorted(
            (one for one in found if isinstance(one, Meeting)), key=lambda m: (m.time, m.match)
        )
        self.unfinished = [one for one in self.meetings if not one.result.finished]
        self._names = {one.keys[seat]: one.names[seat] for one in self.meetings for seat in Seat}
        self._labels = _told_apart(self._names)
        self.table = LeagueTable(self._labels, (one.result for one in self.meetings))

    @property
    def headline(self) -> str:
        done, open_ = len(self.meetings) - len(self.unfinished), len(self.unfinished)
        players, matches = counted(len(self._names), "player"), counted(done, "match", "matches")
        return f"{players}, {matches} decided{f', {open_} unfinished' if open_ else ''}."

    def rows(self) -> list[Row]:
        """The table, with its heading."""
        rows = [
            (str(place), *line.row(), str(line.forfeits), str(line.unfinished))
            for place, line in enumerate(self.table.players, 1)
        ]
        return [("#", *COLUMNS, "Cheated", "Unfinished"), *rows]

    def notes(self, *, paths: bool = True) -> dict[str, list[str]]:
        """All that the tables leave unsaid, under headings. None is empty.

        Without `paths`, files go by name alone: this machine's folders are not for others to read.
        """
        notes = {
            "Yet to meet": self._yet_to_meet(),
            "Unfinished": list(map(self._unfinished, self.unfinished)),
            "Convictions": [
                f"{self._title(one)}: {message}"
                for one in self.meetings
                for message in one.convictions.values()
            ],
            "Other names": self._other_names(),
            "Not counted": [
                f"{printable(one.file if paths else Path(one.file).name)}: {one.reason}"
                for one in self.left_out
            ],
        }
        return {heading: lines for heading, lines in notes.items() if lines}

    def _label(self, meeting: Meeting, seat: Seat) -> str:
        return self._labels[meeting.keys[seat]]

    def _title(self, meeting: Meeting) -> str:
        return f"{' vs '.join(self._label(meeting, seat) for seat in Seat)} ({meeting.match[:8]})"

    def _yet_to_meet(self) -> list[str]:
        others: dict[str, list[str]] = {}
        for one, other in self.table.yet_to_meet():
            others.setdefault(one.name, []).append(other.name)
        return [f"{name}: {listed(names)}." for name, names in others.items()]

    def _other_names(self) -> list[str]:
        others: dict[str, dict[str, None]] = {}
        for meeting in self.meetings:
            for seat, key in meeting.keys.items():
                if meeting.names[seat] != self._names[key]:
                    others.setdefault(self._labels[key], {})[meeting.names[seat]] = None
        return [f"{label} also played as {listed(names)}." for label, names in others.items()]

    def _unfinished(self, meeting: Meeting) -> str:
        hits = f"hits {meeting.hits[Seat.HOST]}-{meeting.hits[Seat.GUEST]} of {meeting.fleet_area}"
        if seat := meeting.waiting_for:
            return (
                f"{self._title(meeting)}: {hits}; {self._label(meeting, seat)} owed the next entry."
            )
        return f"{self._title(meeting)}: its records part, and each player wins in one."

    def json(self) -> dict[str, Any]:
        table = self.table
        return {
            "players": [
                line.json()
                | {
                    "name": self._names[line.player],
                    "label": line.name,
                    "key": line.player,
                    "cheated": line.forfeits,
                    "unfinished": line.unfinished,
                }
                for line in table.players
            ],
            "matches": list(map(_meeting_json, self.meetings)),
            "yet_to_meet": [[one.player, other.player] for one, other in table.yet_to_meet()],
            "not_counted": [{"file": one.file, "reason": one.reason} for one in self.left_out],
        }


def _meeting_json(meeting: Meeting) -> dict[str, Any]:
    return {
        "match": meeting.match,
        "players": {
            seat: {"name": meeting.names[seat], "key": key, "hits": meeting.hits[seat]}
            for seat, key in meeting.keys.items()
        },
        "finished": meeting.result.finished,
        "winner": meeting.winner,
        "shots": meeting.shots,
        "cheated": list(meeting.convictions),
        "waiting_for": meeting.waiting_for,
    }


def _told_apart(names: Mapping[str, str]) -> dict[str, str]:
    """Each key's name, with as much of the key as it takes to look unlike the others."""
    labels = dict(names)
    for digits in (4, 8, 16, 64):
        times = Counter(map(folded_name, labels.values()))
        for key, label in labels.items():
            if times[folded_name(label)] > 1:
                labels[key] = f"{names[key]} [{key[:digits]}]"
    return labels
