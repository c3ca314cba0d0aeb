"""The identity key, journals and what is kept from earlier releases."""

import os
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from p2pfleet.failure import Failure
from p2pfleet.play.journal_writer import JournalWriter
from p2pfleet.store.disk import Disk
from p2pfleet.store.folder import Store
from p2pfleet.store.locks import InUse
from p2pfleet.store.secrets_file import LocalOpponent, SecretsFile, read_secrets
from p2pfleet.store.settings import Settings, Setup, load_settings, save_settings
from p2pfleet_protocol.encoding import encode
from p2pfleet_protocol.fairplay.record import record_of
from p2pfleet_protocol.game.presets import PRESETS
from p2pfleet_protocol.session.effects import OpenJournal, SaveSecrets, Secrets
from tests.support.curve_cache import each_fleet_proof_is_checked_once  # noqa: F401
from tests.support.disks import on_sync
from tests.support.duel import HOST, Duel
from tests.support.programs import posix_only


def test_racing_programs_come_to_one_identity(home):
    with ThreadPoolExecutor(8) as pool:
        keys = pool.map(lambda _: Store(home).identity().private_bytes_raw(), range(8))
    assert len(set(keys)) == 1


def test_a_damaged_identity_is_never_overwritten(home):
    Store(home).identity()
    (home / "identity.key").write_bytes(b"short")
    with pytest.raises(Failure, match="damaged"):
        Store(home).identity()
    assert (home / "identity.key").read_bytes() == b"short"


@pytest.fixture
def saved(home):
    duel = Duel().play(12)
    with closing(Store(home).journal("00-host")) as journal:
        secrets = Secrets(HOST, bytes(32), duel.secrets[HOST])
        journal.save_secrets(SecretsFile(secrets, LocalOpponent(), ("", 19310)))
        journal.save_record(duel.referee.chain.match, HOST, duel.record)
    return duel, journal.record


def reopened(home, record):
    with closing(Store(home).journal(record.stem)) as journal:
        return len(journal.load().audit.entries)


@posix_only
def test_keys_and_secrets_are_for_the_owner_only(home, saved):
    Store(home).identity()
    paths = [home / "identity.key", home / "unfinished", *Store(home).secret_files()]
    assert [stat.S_IMODE(path.stat().st_mode) for path in paths] == [0o600, 0o700, 0o600]


def test_a_seat_is_held_by_one_program(home, saved):
    with closing(Store(home).journal(saved[1].stem)), pytest.raises(InUse):
        Store(home).journal(saved[1].stem)


def test_a_last_entry_torn_anywhere_is_dropped(home, saved):
    duel, record = saved
    whole, last = record_of(duel.raws[:-1]), duel.raws[-1]
    for cut in range(0, len(last) - 1, 7):
        for filler in (b"", bytes(len(last) - cut)):
            record.write_bytes(whole + last[:cut] + filler)
            assert (reopened(home, record), record.read_bytes()) == (11, whole)


def test_damage_before_the_last_entry_is_never_cut_away(home, saved):
    duel, record = saved
    at = len(record_of(duel.raws[:-1])) - 1
    damaged = duel.record[:at] + bytes([duel.record[at] ^ 1]) + duel.record[at + 1 :]
    record.write_bytes(damaged)
    with pytest.raises(Failure, match="would not be safe"):
        reopened(home, record)
    assert record.read_bytes() == damaged


def test_settings_come_back_and_damaged_ones_give_the_defaults(home):
    chosen = Settings(name="Zoë", setups={"host": Setup(PRESETS["salvo"])}, level="hard")
    save_settings(home, chosen)
    assert load_settings(home) == chosen
    text = (home / "settings.json").read_text(encoding="utf-8")
    for damaged in (
        "",
        "[" * 9999,
        text.replace("hard", "x"),
    ):
        (home / "settings.json").write_text(damaged, encoding="utf-8")
        assert load_settings(home) == Settings()
    (home / "settings.json").write_text(text.replace('"rows": 10', '"rows": 99'), encoding="utf-8")
    assert load_settings(home) == Settings("Zoë", {"host": Setup()}, "hard")


def test_a_whole_last_entry_with_a_flipped_bit_is_not_taken_for_a_torn_one(home, saved):
    duel, record = saved
    record.write_bytes(duel.record[:-20] + bytes([duel.record[-20] ^ 1]) + duel.record[-19:])
    with pytest.raises(Failure, match="would not be safe"):
        reopened(home, record)


def test_what_a_peer_writes_inside_an_entry_does_not_stop_its_tear_being_mended(home, saved):
    duel, record = saved
    record.write_bytes(duel.record + duel.forge(HOST, duel.raws[-1][:32])[:-5])
    assert reopened(home, record) == 12


def test_any_flipped_bit_of_the_secrets_gives_a_sentence_or_is_harmless_to_load(home, saved):
    duel, record = saved
    path, refused = Store(home).secret_files()[0], 0
    good = encode(
        SecretsFile(
            Secrets(HOST, bytes(32), bytes(32), None, duel.fleets[HOST].berths),
            LocalOpponent(),
            ("", 9),
        )
    )
    for at in range(len(good)):
        path.write_bytes(good[:at] + bytes([good[at] ^ 4]) + good[at + 1 :])
        try:
            reopened(home, record)
        except Failure:
            refused += 1
    assert refused >= len(good) - 65  # the two secrets and the port can hold any value


@posix_only
def test_every_write_is_synced_and_a_new_name_after_its_content(home, monkeypatch):
    synced, disk, path = [], Disk(), home / "file"
    disk.make_folder(home)

    def note(descriptor):
        is_folder = stat.S_ISDIR(os.fstat(descriptor).st_mode)
        synced.append(("folder" if is_folder else os.fstat(descriptor).st_size, path.exists()))

    on_sync(monkeypatch, note)
    disk.write(path, b"abc")
    disk.append(path, b"de")
    disk.cut(path, 1)
    disk.rename(path, home / "other")
    assert synced == [(3, False), ("folder", True), (5, True), (1, True), ("folder", False)]


def test_files_of_a_later_release_are_called_newer_and_never_damaged(home, saved):
    duel, record = saved
    (secrets,) = Store(home).secret_files()
    for path, later in ((record, b"p2pfleet\x09" + duel.record[9:]), (secrets, encode([4, "?"]))):
        now = path.read_bytes()
        path.write_bytes(later)
        with pytest.raises(Failure, match=r"newer p2pfleet\. Upgrade"):
            reopened(home, record)
        assert path.read_bytes() == later
        path.write_bytes(now)


def test_an_address_that_could_not_be_read_back_is_not_saved(home):
    keeper = JournalWriter(Store(home), LocalOpponent(), None, None)
    keeper.remember(("10.0.0.1", 19310))
    keeper.store(OpenJournal(bytes(32), HOST))
    keeper.store(SaveSecrets(Secrets(HOST, bytes(32), bytes(32))))
    keeper.remember(("10.0.0.2", 0))
    keeper.close()
    assert read_secrets(Store(home).secret_files()[0].read_bytes()).address == ("10.0.0.1", 19310)
