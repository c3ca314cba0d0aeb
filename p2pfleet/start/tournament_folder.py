"""Making a tournament's folder ready for its organiser: founding it, or mending and checking it."""

from collections.abc import Iterator
from contextlib import suppress

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from p2pfleet.failure import Failure, Misuse
from p2pfleet.play.events import Notice
from p2pfleet.play.participant import Machine
from p2pfleet.records.tournament_check import damaged_log
from p2pfleet.start.plans import TOURNAMENT_CLOCK, TournamentPlan
from p2pfleet.store.folder import Store
from p2pfleet.store.records import read_record
from p2pfleet.store.tournament_copies import spare_folder, spare_folders
from p2pfleet.store.tournaments import TournamentFolder
from p2pfleet.wording import rules_label
from p2pfleet_protocol.fairplay.bodies import RulesFields
from p2pfleet_protocol.game.presets import CLASSIC
from p2pfleet_protocol.link.pairing import pairing_tag
from p2pfleet_protocol.tournament.evidence import goes_on_from
from p2pfleet_protocol.tournament.log import LOG_FORMAT, Format, Founded, record_digest, sign_fact
from p2pfleet_protocol.tournament.state import Tournament, is_newer_log, is_torn_log, read_log


def finished_by_another(plan: TournamentPlan, key: Ed25519PrivateKey) -> Tournament | None:
    """Return the folder's tournament if it is over and is someone else's, so can only be shown."""
    tournament = _sound_log(TournamentFolder(plan.folder))
    if tournament and tournament.champion and tournament.founded.key != _public(key):
        _check_same(plan, tournament)
        return tournament
    return None


def open_tournament(
    machine: Machine, plan: TournamentPlan, name: str, key: Ed25519PrivateKey
) -> tuple[Tournament, list[Notice]]:
    """Return the folder's tournament and what had to be mended. With none there, found one.

    Call it with the folder locked. Raises `Failure`.
    """
    folder = TournamentFolder(plan.folder, machine.store.disk)
    notices = list(_mend_log(folder, machine.store))
    if not folder.log.exists():
        if folder.recorded_pairings():
            sentence = f"{folder.path} has a tournament's records, but not its log."
            raise Failure(sentence, f"Put {folder.log.name} back, or choose another folder.")
        folder.write(folder.log, _founded(machine, plan, name, key).log)
    tournament, damage = read_log(log := read_record(folder.log))
    if damage and not is_torn_log(tournament, log):
        hint = (
            "This data folder has no copy to mend it from. Use the one that the tournament was run "
            f"from, or put a player's copy.log in its place as {folder.log.name}."
        )
        raise damaged_log(folder.log, damage, hint)
    _check_same(plan, tournament)
    _check_can_go_on(folder, tournament, key)
    if damage:
        folder.write(folder.log, tournament.log)  # less the torn entry
    spare = _updated_spare(machine.store, tournament)
    return tournament, [*notices, *_mend_records(folder, spare, tournament)]


def _public(key: Ed25519PrivateKey) -> bytes:
    return key.public_key().public_bytes_raw()


def _founded(
    machine: Machine, plan: TournamentPlan, name: str, key: Ed25519PrivateKey
) -> Tournament:
    rules, clock = RulesFields.of(plan.rules or CLASSIC), plan.clock or TOURNAMENT_CLOCK
    nonce, time, tournament = machine.entropy(32), int(machine.date()), Tournament()
    founded = Founded(name, _public(key), nonce, time, rules, clock, plan.rounds)
    for fact in (founded, Format(LOG_FORMAT)):
        tournament.take(sign_fact(key, tournament.head, fact))
    return tournament


def _check_same(plan: TournamentPlan, tournament: Tournament) -> None:
    terms, rounds = tournament.terms, tournament.founded.rounds
    for asked, founded, text in (
        (plan.rules, terms.rules, f"{rules_label(terms.rules)} rules"),
        (plan.clock, terms.clock, f"a clock of {terms.clock} s"),
        (plan.rounds, rounds, f"--rounds {rounds}" if rounds else "no --rounds"),
    ):
        if asked not in (None, founded):
            raise Misuse(
                f"{plan.folder} holds a tournament with {text}.",
                "Leave that option out to take it up, or choose another folder for a new one.",
            )


def _check_can_go_on(
    folder: TournamentFolder, tournament: Tournament, key: Ed25519PrivateKey
) -> None:
    if tournament.founded.key != _public(key):
        raise Failure(
            f"The tournament in {folder.path} was founded by {tournament.founded.name}, "
            "with another key.",
            "Take it up from that data folder, or choose another folder for a new tournament.",
        )
    later = [number for number in folder.recorded_pairings() if number >= len(tournament.pairings)]
    if later and not tournament.champion:
        first = folder.record_path(later[0]).name
        raise Failure(
            f"The log {folder.log} is an older copy: it ends before the pairing of {first}.",
            "Put back a later copy. To go on from this one, move that record and those after it "
            "out of the folder; their results are lost, and the players are told so.",
        )


# Mending


def _sound_log(folder: TournamentFolder) -> Tournament | None:
    """Return the folder's tournament, unless its log is missing or is worse than torn."""
    with suppress(Failure):
        tournament, damage = read_log(log := read_record(folder.log))
        if not damage or is_torn_log(tournament, log):
            return tournament
    return None


def _mend_log(folder: TournamentFolder, store: Store) -> Iterator[Notice]:
    """Replace a log that is damaged, missing or old with the organiser's own copy of it."""
    log = read_record(folder.log) if folder.log.exists() else b""
    found, damage = read_log(log)
    kept = _spare_of(found, log, folder, store)
    if kept is None or (is_newer_log(log) and len(log) > len(kept.log)):
        return
    is_whole = not damage or is_torn_log(found, log)
    if is_whole and (goes_on_from(found, kept) or not goes_on_from(kept, found)):
        return
    text = f"{folder.log.name} was damaged, missing or old, and is mended from this machine's copy."
    if log and not is_whole:
        text += f" The damaged file is kept as {folder.set_aside(folder.log).name}."
    folder.write(folder.log, (found if goes_on_from(found, kept) else kept).log)
    yield Notice(text, warning=True)


def _spare_of(
    found: Tournament, log: bytes, folder: TournamentFolder, store: Store
) -> Tournament | None:
    """Find the organiser's copy. If the log has lost its id, any entry or record identifies it."""
    if found.entries:
        return _sound_log(spare_folder(store, found.id))
    records = [folder.record(number) or b"" for number in folder.recorded_pairings()[:3]]
    for kept in filter(None, map(_sound_log, spare_folders(store) if log or records else [])):
        tags = [pairing_tag(pairing.id) for pairing in kept.pairings]
        in_a_record = any(tag in record for tag in tags for record in records)
        if in_a_record or any(entry in log for entry in kept.entries):
            return kept
    return None


def _updated_spare(store: Store, tournament: Tournament) -> TournamentFolder:
    spare = spare_folder(store, tournament.id)
    store.disk.make_folder(spare.path)
    if (kept := _sound_log(spare)) and not goes_on_from(tournament, kept):
        spare.set_aside(spare.log)
    spare.write(spare.log, tournament.log)
    return spare


def _mend_records(
    folder: TournamentFolder, spare: TournamentFolder, tournament: Tournament
) -> Iterator[Notice]:
    """Give both folders each record that the log has signed for, if either of them has it."""
    for pairing in tournament.pairings:
        if not (pairing.result and pairing.result.record):
            continue
        number, signed_for = pairing.number, pairing.result.record
        shared, kept = folder.record(number), spare.record(number)
        if shared and record_digest(shared) == signed_for:
            if kept != shared:
                spare.write(spare.record_path(number), shared)
        elif kept and record_digest(kept) == signed_for:
            path = folder.record_path(number)
            if shared and not kept.startswith(shared):
                folder.set_aside(path)
            folder.write(path, kept)
            text = f"{path.name} was damaged or missing, and is mended from this machine's copy."
            yield Notice(text, warning=True)
