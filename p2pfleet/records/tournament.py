"""A tournament's table and results, as rows and sentences for a terminal or a page, and the check
of its folder. What rests on the organiser's word is always marked."""

from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from p2pfleet.failure import Failure
from p2pfleet.json_forms import rules_json
from p2pfleet.records.cache import Cache, Tracker, untracked
from p2pfleet.records.copies import MANY
from p2pfleet.records.league_table import Row
from p2pfleet.records.standings import LeftOut, rules_text
from p2pfleet.store.records import read_record
from p2pfleet.store.settings import data_folder
from p2pfleet.store.tournaments import TournamentFolder
from p2pfleet.system.pool import on_all_cores
from p2pfleet.wording import counted
from p2pfleet_protocol.encoding import encode
from p2pfleet_protocol.fairplay.entries import fingerprint
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.names import printable
from p2pfleet_protocol.tournament.log import Basis, record_digest
from p2pfleet_protocol.tournament.state import Pairing, Tournament, read_log, record_fault
from p2pfleet_protocol.tournament.table import TableRow, table

_MARKS = {
    "W": "won",
    "L": "lost",
    "C": "cheated",
    "B": "bye",
    "V": "void",
    "?": "playing",
    "-": "not paired",
    "*": "on time or by the organiser's ruling, so no record proves it",
    "|": "the play-off follows",
}


def round_name(tournament: Tournament, number: int) -> str:
    """`number` is from 1."""
    if (extra := number - tournament.played_rounds) > 0:
        return "Play-off" if extra == 1 else f"Play-off, round {extra}"
    return f"Round {number} of {tournament.planned_rounds}"


def pairing_text(pairing: Pairing) -> str:
    """Who meets whom, or how that ended."""
    host, guest = (player.name for player in pairing.players.values())
    result = pairing.result
    if result is None:
        return f"{host} vs {guest}"
    if result.basis is Basis.VOID:
        ruling = "to be replayed" if pairing.replayed else "void"
        return f"{host} vs {guest} is {ruling}, by the organiser's ruling"
    if result.winner is None:
        return f"{host} and {guest} both lost on time"
    winner, loser = (host, guest) if result.winner is Seat.HOST else (guest, host)
    how = {
        Basis.CONVICTION: ", who cheated",
        Basis.TIME: " on time",
        Basis.AWARD: " by the organiser's ruling",
    }
    return f"{winner} beat {loser}{how.get(result.basis, '')}"


def numbered(pairing: Pairing) -> str:
    return f"Match {pairing.number + 1}: {pairing_text(pairing)}."


class TournamentStandings:
    """As the tournament stands when this is made."""

    def __init__(self, tournament: Tournament, damaged: Sequence[LeftOut] = ()) -> None:
        self.tournament, self.damaged = tournament, damaged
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
        """The table, with its heading."""
        rows = [
            (str(row.place), self.label(row), str(row.points), " ".join(self._marks(row)))
            for row in self.table
        ]
        return [("#", "Player", "Points", "Results"), *rows]

    @property
    def key(self) -> str:
        """What the marks in the table mean."""
        used = "".join(mark for row in self.table for mark in self._marks(row))
        return "  ".join(f"({mark}) {meaning}" for mark, meaning in _MARKS.items() if mark in used)

    def spoken(self) -> list[str]:
        """The table for a screen reader."""
        lines = []
        for row in self.table:
            results = (one.result for one in row.pairings if one.result and not one.replayed)
            ruled = sum(not result.basis.proved for result in results)
            facts = [counted(row.points, "point"), f"won {row.won}", f"lost {row.lost}"]
            if row.byes:
                facts.append("a bye")
            if ruled:
                facts.append(f"{ruled} on time or by a ruling")
            lines.append(f"{row.place}. {self.label(row)}: {', '.join(facts)}.")
        return lines

    def label(self, row: TableRow) -> str:
        return f"{row.player.name} (removed)" if row.player.removed else row.player.name

    def round_lines(self, number: int) -> list[str]:
        tournament = self.tournament
        lines = [numbered(pairing) for pairing in tournament.pairings if pairing.round == number]
        if (bye := tournament.rounds[number - 1].bye) is not None:
            lines.append(f"{tournament.players[bye].name} has a bye.")
        return lines

    def notes(self, *, paths: bool = True) -> dict[str, list[str]]:
        """Each round's results, and then any damage, under headings."""
        numbers = range(1, len(self.tournament.rounds) + 1)
        notes = {round_name(self.tournament, n): self.round_lines(n) for n in numbers}
        lines = [
            f"{printable(one.file if paths else Path(one.file).name)}: {one.reason}"
            for one in self.damaged
        ]
        return notes | ({"Damaged": lines} if lines else {})

    @property
    def signed_by(self) -> str:
        founded = self.tournament.founded
        return f"The log is signed by {founded.name}, whose key is {fingerprint(founded.key)}."

    def json(self) -> dict[str, Any]:
        tournament = self.tournament
        return {
            "champion": tournament.champion and tournament.champion.name,
            "rounds": tournament.played_rounds,
            "planned_rounds": tournament.planned_rounds,
            "organiser": {"name": tournament.founded.name, "key": tournament.founded.key.hex()},
            "rules": rules_json(tournament.terms.rules),
            "clock": tournament.terms.clock,
            "players": list(map(_row_json, self.table)),
            "matches": list(map(_pairing_json, tournament.pairings)),
            "damaged": list(map(asdict, self.damaged)),
        }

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


def _mark(row: TableRow, pairing: Pairing) -> str:
    if (result := pairing.result) is None:
        return "?"
    lost = {Basis.VOID: "V", Basis.CONVICTION: "C"}.get(result.basis, "L")
    mark = "W" if pairing.winner is row.player else lost
    return mark if result.basis.proved else f"{mark}*"


def _row_json(row: TableRow) -> dict[str, Any]:
    marks = [_mark(row, pairing) for pairing in row.pairings]
    return {
        "name": row.player.name,
        "key": row.player.key.hex(),
        "place": row.place,
        "points": row.points,
        "played": row.won + row.lost,
        "won": row.won,
        "lost": row.lost,
        "byes": row.byes,
        "cheated": marks.count("C"),
        "unfinished": marks.count("?"),
        "removed": row.player.removed,
    }


def _pairing_json(pairing: Pairing) -> dict[str, Any]:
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
    }


class DamagedLog(Failure):
    """Too little of it can be read to go on."""


def damaged_log(folder: TournamentFolder, damage: str | None, hint: str) -> DamagedLog:
    return DamagedLog(f"The log {folder.log} is damaged: {damage}.", hint)


def check_folder(
    folder: TournamentFolder, track: Tracker = untracked, cache_in: Path | None = None
) -> TournamentStandings:
    """The table that the log gives, and each file that is not as the organiser left it."""
    recorded = folder.recorded_pairings()  # first, since the tournament may be going on
    tournament, damage = read_log(read_record(folder.log))
    if not tournament.entries:
        raise damaged_log(folder, damage, "Get another copy of it.")
    if not damage and (beyond := [n for n in recorded if n >= len(tournament.pairings)]):
        damage = f"it ends before the pairing of {folder.record_path(beyond[0]).name}"
    damaged = [LeftOut(str(folder.log), f"The log is damaged: {damage}.")] if damage else []
    with closing(Cache(cache_in or data_folder())) as cache:
        unchecked = [one for one in tournament.pairings if not _known_sound(cache, folder, one)]
        faults = on_all_cores(partial(_fault, folder), unchecked, long=len(unchecked) > MANY)
        for pairing, fault in zip(unchecked, track(faults, len(unchecked), ""), strict=True):
            if fault:
                file = str(folder.record_path(pairing.number))
                damaged.append(LeftOut(file, f"This record is damaged: {fault}."))
            elif pairing.result:
                cache.put(_cache_key(pairing), True)
    return TournamentStandings(tournament, damaged)


def _cache_key(pairing: Pairing) -> bytes:
    """The id covers the players and the terms, and the result covers the record's bytes."""
    assert pairing.result
    return b"pairing " + pairing.id + encode(pairing.result)


def _known_sound(cache: Cache, folder: TournamentFolder, pairing: Pairing) -> bool:
    if pairing.result and cache.get(_cache_key(pairing), bool):
        with suppress(Failure):
            record = folder.record(pairing.number)
            return (record and record_digest(record)) == pairing.result.record
    return False


def _fault(folder: TournamentFolder, pairing: Pairing) -> str | None:
    try:
        return record_fault(pairing, folder.record(pairing.number))
    except Failure:
        return "it cannot be read"
