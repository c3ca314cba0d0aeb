"""Checking a tournament's files: the organiser's folder, and any other copies beside it."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

from p2pfleet.failure import Failure
from p2pfleet.lookalikes import look_alike
from p2pfleet.records.cache import Cache
from p2pfleet.records.copies import MANY
from p2pfleet.records.standings import LeftOut
from p2pfleet.records.tournament import ComparedLog, Findings, TournamentStandings, differs_text
from p2pfleet.store.records import read_record
from p2pfleet.store.settings import data_folder
from p2pfleet.store.tournament_copies import PlayerCopy, player_copies
from p2pfleet.store.tournaments import TournamentFolder, tournament_at
from p2pfleet.system.pool import on_all_cores
from p2pfleet.system.progress import Tracker, untracked
from p2pfleet_protocol.encoding import encode
from p2pfleet_protocol.fairplay.entries import fingerprint
from p2pfleet_protocol.fairplay.record import audit
from p2pfleet_protocol.link.packets import GAME_ID_SIZE
from p2pfleet_protocol.tournament.evidence import (
    Proof,
    check_record,
    contradicts,
    is_match_of,
    proof_in,
    shared_entries,
    signed_hashes,
    signed_twice_at,
)
from p2pfleet_protocol.tournament.log import record_digest
from p2pfleet_protocol.tournament.state import Pairing, Tournament, read_log

Copy = TournamentFolder | PlayerCopy


class DamagedLog(Failure):
    """Too little of a log can be read to go on."""


def damaged_log(path: Path | str, damage: str | None, hint: str) -> DamagedLog:
    return DamagedLog(f"The log {path} is damaged: {damage}.", hint)


def copies_named(texts: Sequence[str]) -> list[Copy] | None:
    """Return the copies of a tournament that these arguments name, the organiser's first.

    A data folder stands for those of its copies that bear on the tournament. Returns None if the
    arguments are anything else, such as records, or the folders of several tournaments.
    """
    if whole := tournament_at(*texts):
        return [whole]
    folders: list[Copy] = []
    copies: list[Copy] = []
    homes = []
    for text in texts:
        path = Path(os.path.expanduser(text))  # noqa: PTH111 - Path's can raise
        copy = PlayerCopy(path.parent if path.suffix == ".log" else path)
        if folder := tournament_at(text):
            folders.append(folder)
        elif os.path.lexists(copy.log):
            copies.append(copy)
        else:
            homes.append(path)
    if not (named := folders + copies) or len(set(filter(None, map(_id_of, folders)))) > 1:
        return None
    tournament = _tournament_in(named[0])
    for home in homes:
        if not (found := _copies_of(named[0], home) or _with_another_key(tournament, home)):
            return None
        named += found
    return named


def check_copies(
    copies: Sequence[Copy],
    home: Path | None = None,
    track: Tracker = untracked,
    cache_in: Path | None = None,
    name_of: Callable[[Path], str] = str,
) -> TournamentStandings:
    """Return the table of the first copy, with all that the others say against it.

    The copies that the players of the data folder `home` have kept are consulted as well. Audits
    that pass are remembered in the data folder, or else in the folder `cache_in`. If there is no
    table to give, it raises `DamagedLog`, which calls each file what `name_of` does.
    """
    first, findings = copies[0], Findings()
    recorded = first.recorded_pairings() if isinstance(first, TournamentFolder) else []
    tournament, damage = read_log(log := read_record(first.log))  # second, as it may be growing
    own = _copies_of(first, home) if home else []
    by_folder: dict[Path, Copy] = {}
    for copy in (*copies, *own):
        by_folder.setdefault(copy.path.resolve(), copy)
    copies = list(by_folder.values())
    others = (path for copy in copies for path in _logs_in(copy) if path != first.log)
    other_logs = {path: read_record(path) for path in others}
    forks = _forks(log, other_logs)
    if not tournament.entries:
        named_forks = {name_of(path): twice_at for path, twice_at in forks.items()}
        raise damaged_log(name_of(first.log), damage, _hint_without_a_table(named_forks))
    if not damage and (beyond := [n for n in recorded if n >= len(tournament.pairings)]):
        name = TournamentFolder(first.path).record_path(beyond[0]).name
        damage = f"it ends before the pairing of {name}"
    _note_damage(first.log, damage, findings)
    held = {first.log: tournament}
    for path, other in other_logs.items():
        held[path] = _compare(path, other, forks.get(path), tournament, findings)
    for copy in copies:
        if isinstance(copy, TournamentFolder):
            _check_records(
                copy, held[copy.log], tournament, findings, track, cache_in or data_folder()
            )
        else:
            _check_players_copy(copy, tournament, findings)
    findings.has_records = isinstance(first, TournamentFolder)
    if home and not own:
        alike = _with_another_key(tournament, home)
        findings.not_yours = sorted({one for c in alike for one in _other_key(c, tournament)})
    return TournamentStandings(tournament, findings)


# Logs


def _tournament_in(copy: Copy) -> Tournament:
    with suppress(Failure):
        return read_log(read_record(copy.log))[0]
    return Tournament()


def _id_of(copy: Copy) -> bytes | None:
    with suppress(Failure):
        return next(signed_hashes(read_record(copy.log)), None)
    return None


def _copies_of(named: Copy, home: Path) -> list[PlayerCopy]:
    """Return a data folder's copies of the same tournament. Their names are enough to tell."""
    founding = _id_of(named)
    return [one for one in player_copies(home) if founding and one.is_of(founding[:GAME_ID_SIZE])]


def _logs_in(copy: Copy) -> list[Path]:
    return [copy.log, *copy.dropped_logs()] if isinstance(copy, PlayerCopy) else [copy.log]


def _with_another_key(tournament: Tournament, home: Path) -> list[PlayerCopy]:
    return [copy for copy in player_copies(home) if any(_other_key(copy, tournament))]


def _other_key(copy: PlayerCopy, tournament: Tournament) -> Iterator[str]:
    """Yield a sentence if the table has the name of the copy's owner, but not their key."""
    if (owner := copy.owner()) and not tournament.player_with_key(owner.key):
        for player in tournament.players:
            if look_alike(player.name, owner.name):
                yield (
                    f"The {player.name} in this table has the key {fingerprint(player.key)}. "
                    f"That is not {owner.name}'s own key, which is {fingerprint(owner.key)}."
                )


def _note_damage(log: Path, damage: str | None, findings: Findings) -> None:
    if damage:
        findings.damaged.append(LeftOut(str(log), f"The log is damaged: {damage}."))


def _forks(log: bytes, others: dict[Path, bytes]) -> dict[Path, int]:
    """Return the other logs that prove that the organiser signed twice, each with the entry.

    One that only goes further takes the place of `log`, so that cutting `log` short does not hide
    a difference between two of the others.
    """
    longest, forks = list(signed_hashes(log)) if others else [], {}
    for path, other in others.items():
        hashes = list(signed_hashes(other))
        if twice_at := signed_twice_at(longest, hashes):
            forks[path] = twice_at
        elif hashes[: len(longest)] == longest:
            longest = hashes
    return forks


def _hint_without_a_table(forks: dict[str, int]) -> str:
    proofs = [
        f"{path} shows that the organiser has signed two different entries "
        f"to follow entry {twice_at - 1}."
        for path, twice_at in forks.items()
    ]
    return " ".join(proofs) or "The organiser's `p2pfleet tournament` mends it."


def _compare(
    path: Path, log: bytes, twice_at: int | None, tournament: Tournament, findings: Findings
) -> Tournament:
    """Note how another log stands to the tournament's, and return what that other one holds."""
    other, damage = read_log(log)
    _note_damage(path, damage, findings)
    if other.entries or twice_at:
        shared = shared_entries(tournament, other)
        findings.logs.append(ComparedLog(str(path), len(other.entries), shared, twice_at))
    return other


# A player's records


def _check_players_copy(copy: PlayerCopy, tournament: Tournament, findings: Findings) -> None:
    findings.disputes += (LeftOut(str(copy.path), text) for text in _other_key(copy, tournament))
    for pairing in tournament.pairings:
        path, result = copy.record_path(pairing.id), pairing.first_result
        if not (result and path.exists()):
            continue
        audited = audit(read_record(path))
        if audited.damage or not is_match_of(pairing, audited):
            findings.damaged.append(LeftOut(str(path), "This record is damaged."))
        elif proof := proof_in(audited):  # without one, the player may just have missed the end
            findings.proofs.setdefault(pairing.number, proof)
            if contradicts(result, proof):
                findings.disputes.append(LeftOut(str(path), differs_text(pairing, proof)))


# The organiser's records


def _check_records(
    folder: TournamentFolder,
    its_own: Tournament,
    shown: Tournament,
    findings: Findings,
    track: Tracker,
    cache_in: Path,
) -> None:
    """Check a folder's records against its own log. An audit that has passed is not repeated."""
    with closing(Cache(cache_in)) as cache:
        proofs = {one: _known_sound(cache, folder, one) for one in its_own.pairings}
        unchecked = [pairing for pairing, known in proofs.items() if known is None]
        checks = on_all_cores(partial(_check, folder), unchecked, long=len(unchecked) > MANY)
        counted = track(checks, len(unchecked), "Checking the records")
        for pairing, (proof, fault) in zip(unchecked, counted, strict=True):
            proofs[pairing] = (proof,)
            if fault:
                file = str(folder.record_path(pairing.number))
                findings.damaged.append(LeftOut(file, f"This record is damaged: {fault}."))
            elif pairing.result:
                cache.put(_cache_key(pairing), (proof,))
    for pairing, known in proofs.items():
        if known and known[0] and shown.pairing_with_id(pairing.id):
            findings.proofs.setdefault(pairing.number, known[0])


def _cache_key(pairing: Pairing) -> bytes:
    """Return the key of a pairing's audit. It covers the players, the terms and the record."""
    return b"proof of pairing " + pairing.id + encode(pairing.first_result)


def _known_sound(
    cache: Cache, folder: TournamentFolder, pairing: Pairing
) -> tuple[Proof | None] | None:
    """Return what the cache says that a pairing's record proves, or None if it needs an audit.

    The proof may itself be None, so it comes in a tuple of one.
    """
    known: tuple[Proof | None] | None = cache.get(_cache_key(pairing), tuple[Proof | None])
    if pairing.result and known:
        with suppress(Failure):
            record = folder.record(pairing.number)
            if (record and record_digest(record)) == pairing.result.record:
                return known
    return None


def _check(folder: TournamentFolder, pairing: Pairing) -> tuple[Proof | None, str | None]:
    try:
        return check_record(pairing, folder.record(pairing.number))
    except Failure:
        return None, "it cannot be read"
