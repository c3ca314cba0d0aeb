"""A tournament's table and results, as rows and sentences for a terminal or a page. What rests on
the organiser's word is always marked."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from p2pfleet.json_forms import rules_json
from p2pfleet.lookalikes import told_apart
from p2pfleet.records.league_table import Row
from p2pfleet.records.standings import LeftOut, rules_text
from p2pfleet.wording import counted, listed
from p2pfleet_protocol.fairplay.entries import fingerprint
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.names import printable
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.tournament.evidence import Discrepancy, LogWentBack, Proof, ResultDiffers
from p2pfleet_protocol.tournament.length import estimate_length
from p2pfleet_protocol.tournament.log import Basis, Decided
from p2pfleet_protocol.tournament.state import Competitor, Pairing, Tournament
from p2pfleet_protocol.tournament.table import TableRow, table

REMOVED_MARK, PHONE_MARK = "(removed)", "(phone)"  # after a name

_MARKS = {
    "W": "won",
    "L": "lost",
    "C": "cheated",
    "O": "won by walkover",
    "A": "lost by being away",
    "B": "bye",
    "V": "void",
    "?": "playing",
    "-": "not paired",
    "*": "the organiser's word, so no record proves it",
    "|": "the play-off follows",
}
_LOSERS_MARKS = {Basis.VOID: "V", Basis.CONVICTION: "C", Basis.AWAY: "A", Basis.WALKOVER: "A"}

# The first name is the winner's, and where there is no winner, the host's.
_WON = {
    Basis.PLAY: "{} beat {}",
    Basis.CONVICTION: "{} beat {}, who cheated",
    Basis.TIME: "{} beat {} on time",
    Basis.AWAY: "{} beat {}, who left three turns to the clock",
    Basis.WALKOVER: "{} beat {} by walkover",
    Basis.AWARD: "{} beat {} by the organiser's ruling",
}
_NOBODY_WON = {
    Basis.TIME: "{} and {} both lost on time",
    Basis.AWAY: "{} and {} were both away, and both lost",
    Basis.WALKOVER: "{} and {} both lost by walkover",
    Basis.VOID: "{} vs {} is void, by the organiser's ruling",
}
_NO_RECORDS = (
    "This is a player's copy, which has only their own matches. "
    "The organiser's folder has the records that prove the others."
)


@dataclass(frozen=True, slots=True)
class ComparedLog:
    """Another log, beside the one that the table is made from."""

    file: str
    entries: int
    shared: int  # how many of them the table's log has too
    signed_twice_at: int | None  # the entry of which the organiser signed two versions

    @property
    def agrees(self) -> bool:
        return bool(self.shared) and self.signed_twice_at is None


@dataclass(slots=True)
class Findings:
    """What a check of a tournament's files has found."""

    damaged: list[LeftOut] = field(default_factory=list)
    disputes: list[LeftOut] = field(default_factory=list)  # a player's files against the log
    logs: list[ComparedLog] = field(default_factory=list)
    proofs: dict[int, Proof] = field(default_factory=dict)  # by pairing, of the audited records
    not_yours: list[str] = field(default_factory=list)  # the reader's name, under another key
    has_records: bool = True  # false if the table is from a player's copy

    @property
    def sound(self) -> bool:
        return not (self.damaged or self.disputes) and all(log.agrees for log in self.logs)


def round_name(tournament: Tournament, number: int) -> str:
    """Return what to call a round, given its number from 1."""
    if (extra := number - tournament.played_rounds) > 0:
        return "Play-off" if extra == 1 else f"Play-off, round {extra}"
    return f"Round {number} of {tournament.planned_rounds}"


def length_text(rules: Rules, clock: int, players: int, rounds: int | None) -> str:
    """Say roughly how long a tournament of at least two players will take."""
    length = estimate_length(rules, clock, players, rounds)
    return (
        f"For {players} players that is {counted(length.rounds, 'round')}: about "
        f"{_roughly(length.likely)}, or {_roughly(length.slowest)} if every turn takes the clock."
    )


def _roughly(seconds: float) -> str:
    minutes = max(round(seconds / 60), 1)
    if minutes >= 90:
        return f"{round(minutes / 30) / 2:g} hours"
    return counted(minutes if minutes < 15 else 5 * round(minutes / 5), "minute")


def pairing_text(pairing: Pairing, proof: Proof | None = None) -> str:
    """Say who meets whom, or how that ended, and what the record proves if a ruling overrode it.

    `proof` is for a record that has been audited. Without it, the log's earlier result is quoted.
    """
    host, guest = (player.name for player in pairing.players.values())
    result, first = pairing.result, pairing.first_result
    if result is None or first is None:
        return f"{host} vs {guest}"
    if pairing.replayed:
        text = f"{host} vs {guest} is to be replayed, by the organiser's ruling"
    else:
        text = _result_text(pairing, result)
    if proof and not (result.basis.proved and result.winner is proof.winner):
        return f"{text}. The record proves that {_result_text(pairing, proof)}"
    if first.basis.proved and first is not result:
        return f"{text}. Before that, {_result_text(pairing, first)}"
    return text


def _result_text(pairing: Pairing, result: Decided | Proof) -> str:
    first = result.winner or Seat.HOST
    names = pairing.players[first].name, pairing.players[first.other].name
    return (_WON if result.winner else _NOBODY_WON)[result.basis].format(*names)


def numbered(pairing: Pairing, proof: Proof | None = None) -> str:
    return f"Match {pairing.number + 1}: {pairing_text(pairing, proof)}."


def differs_text(pairing: Pairing, proof: Proof | None) -> str:
    """Say that a player's own record does not bear out the result in the log."""
    assert pairing.first_result
    number, logged = pairing.number + 1, _result_text(pairing, pairing.first_result)
    if proof is None:
        return (
            f"The organiser's log and the player's own record of match {number} differ. "
            f"The log says that {logged}, but the record proves no result."
        )
    return (
        f"The organiser's log and the player's own record of match {number} differ. "
        f"The log says that {logged}, but the record proves that {_result_text(pairing, proof)}."
    )


def discrepancy_text(discrepancy: Discrepancy) -> str:
    """Tell a player what their own program has found wrong with the organiser's log."""
    match discrepancy:
        case ResultDiffers(pairing, proof):
            return differs_text(pairing, proof)
        case LogWentBack(dropped, kept_in):
            return (
                f"The organiser's log has gone back, and lacks {dropped} of the entries that you "
                f"were sent. Your proof of that is in {printable(kept_in)}"
            )


class TournamentStandings:
    """The table as the tournament stands when this is made."""

    def __init__(self, tournament: Tournament, findings: Findings | None = None) -> None:
        self.tournament, self.findings = tournament, findings or Findings()
        self.table = table(tournament)

    @property
    def title(self) -> str:
        return f"{self.tournament.founded.name}'s tournament"

    @property
    def stage(self) -> str:
        tournament = self.tournament
        if tournament.champion or not tournament.rounds:
            return "Final table" if tournament.champion else "Waiting to start"
        return round_name(tournament, len(tournament.rounds))

    @property
    def headline(self) -> str:
        tournament, players = self.tournament, counted(len(self.table), "player")
        if tournament.champion:
            rounds = counted(tournament.played_rounds, "round")
            return f"{tournament.champion.name} is the champion: {players}, {rounds}."
        return f"{self.stage}, {players}."

    @property
    def rules_text(self) -> str:
        terms = self.tournament.terms
        return f"{rules_text(terms.rules)} Each turn has {terms.clock} s."

    def rows(self) -> list[Row]:
        """Return the table, with its heading."""
        rows = [
            (
                str(row.place),
                self.label(row),
                str(row.played),
                str(row.points),
                " ".join(self._marks(row)),
            )
            for row in self.table
        ]
        return [("#", "Player", "Played", "Points", "Results"), *rows]

    @property
    def key(self) -> str:
        """What the marks in the table mean."""
        used = "".join(mark for row in self.table for mark in self._marks(row))
        return "  ".join(f"({mark}) {meaning}" for mark, meaning in _MARKS.items() if mark in used)

    @property
    def tie_breaks(self) -> list[str]:
        """Sentences that say why players with equal points have different places."""
        by_points = defaultdict(list)
        for row in self.table:
            by_points[row.points].append(row)
        return [line for rows in by_points.values() for line in self._tie_breaks_among(rows)]

    def spoken(self) -> list[str]:
        """Return the table for a screen reader."""
        lines = []
        for row in self.table:
            results = (one.result for one in row.pairings if one.result and not one.replayed)
            unproved = sum(not result.basis.proved for result in results)
            facts = [counted(row.points, "point"), f"played {row.played}"]
            facts += [f"won {row.won}", f"lost {row.lost}"]
            if row.byes:
                facts.append(counted(row.byes, "bye"))
            if unproved:
                facts.append(f"{unproved} on the organiser's word")
            lines.append(f"{row.place}. {self.label(row)}: {', '.join(facts)}.")
        return lines

    def label(self, row: TableRow) -> str:
        """Return the player's name with any marks, told apart from any that looks the same."""
        return self._labels[row.player.key.hex()]

    def round_lines(self, number: int) -> list[str]:
        tournament, proofs = self.tournament, self.findings.proofs
        pairings = [pairing for pairing in tournament.pairings if pairing.round == number]
        lines = [numbered(pairing, proofs.get(pairing.number)) for pairing in pairings]
        if (bye := tournament.rounds[number - 1].bye) is not None:
            lines.append(f"{tournament.players[bye].name} has a bye.")
        return lines

    def notes(self, *, paths: bool = True) -> dict[str, list[str]]:
        """Return each round's results, the players' keys and all findings, under headings.

        Without `paths`, files go by name alone: this machine's folders are not for others to read.
        """

        def about(file: str, text: str) -> str:
            return f"{printable(file if paths else Path(file).name)}: {text}"

        findings, numbers = self.findings, range(1, len(self.tournament.rounds) + 1)
        notes = {round_name(self.tournament, n): self.round_lines(n) for n in numbers} | {
            "Keys": [f"{self.label(row)}: {fingerprint(row.player.key)}" for row in self.table],
            "Not your key": findings.not_yours if paths else [],
            "Not checked": [] if findings.has_records else [_NO_RECORDS],
            "Other copies": [about(log.file, self._comparison(log)) for log in findings.logs],
            "Disputed": [about(one.file, one.reason) for one in findings.disputes],
            "Damaged": [about(one.file, one.reason) for one in findings.damaged],
        }
        return {heading: lines for heading, lines in notes.items() if lines}

    @property
    def signed_by(self) -> str:
        founded = self.tournament.founded
        return f"The log is signed by {founded.name}, whose key is {fingerprint(founded.key)}."

    def json(self) -> dict[str, Any]:
        tournament, findings = self.tournament, self.findings
        return {
            "champion": tournament.champion and tournament.champion.name,
            "all_meet": tournament.all_meet,
            "rounds": tournament.played_rounds,
            "planned_rounds": tournament.planned_rounds,
            "organiser": {"name": tournament.founded.name, "key": tournament.founded.key.hex()},
            "rules": rules_json(tournament.terms.rules),
            "clock": tournament.terms.clock,
            "players": list(map(_row_json, self.table)),
            "matches": [
                _pairing_json(pairing, findings.proofs.get(pairing.number))
                for pairing in tournament.pairings
            ],
            "damaged": list(map(asdict, findings.damaged)),
            "disputed": list(map(asdict, findings.disputes)),
            "copies": [asdict(log) | {"agrees": log.agrees} for log in findings.logs],
        }

    @cached_property
    def _labels(self) -> dict[str, str]:
        return told_apart({row.player.key.hex(): _marked_name(row.player) for row in self.table})

    def _tie_breaks_among(self, rows: list[TableRow]) -> Iterator[str]:
        """Explain the places of players who all have the same points."""
        stayed = [row for row in rows if not row.player.removed]
        if len({row.survived for row in stayed}) > 1:
            names = listed(map(self.label, stayed))
            yield f"{names} have equal points, so the play-off decides their order."
        if stayed and stayed[0].player is self.tournament.champion:
            level = [row for row in stayed if row.survived == stayed[0].survived]
            if len(level) > 1:
                yield (
                    f"{listed(map(self.label, level))} are level, and not all were there for a "
                    f"play-off. That {self.label(level[0])} comes first is the organiser's word."
                )
        for row in rows if stayed else ():
            if row.player.removed:
                yield f"{row.player.name} was removed, and so comes after all who were not."

    def _comparison(self, log: ComparedLog) -> str:
        more = log.entries - len(self.tournament.entries)
        if log.signed_twice_at:
            return (
                f"The logs do not agree. {self.tournament.founded.name}, the organiser, has signed "
                f"two different entries to follow entry {log.signed_twice_at - 1}."
            )
        if not log.agrees:
            return "The logs do not agree. This one is of another tournament."
        if more > 0:
            return f"The logs agree, but this one has {counted(more, 'entry', 'entries')} more."
        if more < 0:
            return f"The logs agree, but this one has {counted(-more, 'entry', 'entries')} fewer."
        return "The logs agree."

    def _marks(self, row: TableRow) -> list[str]:
        marks: list[str] = []
        pairings = {pairing.round: pairing for pairing in row.pairings}  # a replay, if there is one
        for number, each in enumerate(self.tournament.rounds, 1):
            bye, pairing = each.bye == row.player.number, pairings.get(number)
            if each.planned or bye or pairing:
                if not each.planned and "|" not in marks:
                    marks.append("|")
                marks.append(_mark(row, pairing) if pairing else "B" if bye else "-")
        return marks


def _marked_name(player: Competitor) -> str:
    marks = [PHONE_MARK] * player.phone + [REMOVED_MARK] * player.removed
    return " ".join([player.name, *marks])


def _mark(row: TableRow, pairing: Pairing) -> str:
    if (result := pairing.result) is None:
        return "?"
    won = "O" if result.basis is Basis.WALKOVER else "W"
    mark = won if pairing.winner is row.player else _LOSERS_MARKS.get(result.basis, "L")
    return mark if result.basis.proved else f"{mark}*"


def _row_json(row: TableRow) -> dict[str, Any]:
    marks = [_mark(row, pairing) for pairing in row.pairings]
    return {
        "name": row.player.name,
        "key": row.player.key.hex(),
        "place": row.place,
        "points": row.points,
        "played": row.played,
        "won": row.won,
        "lost": row.lost,
        "byes": row.byes,
        "cheated": marks.count("C"),
        "unfinished": marks.count("?"),
        "removed": row.player.removed,
        "phone": row.player.phone,
    }


def _pairing_json(pairing: Pairing, proof: Proof | None) -> dict[str, Any]:
    result = pairing.result
    return {
        "number": pairing.number + 1,
        "round": pairing.round,
        "play_off": pairing.play_off,
        "players": {
            seat: {"name": player.name, "key": player.key.hex()}
            for seat, player in pairing.players.items()
        },
        "finished": result is not None,
        "winner": result and result.winner,
        "basis": result and result.basis,
        "replayed": pairing.replayed,
        "proved_winner": proof and proof.winner,
    }
