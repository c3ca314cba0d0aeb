"""What is kept between runs saves audits, and never changes a result."""

import shutil
from contextlib import closing

import pytest

from p2pfleet.records import cache, history
from p2pfleet.records.summary import summarise
from p2pfleet.store.folder import Store
from p2pfleet_protocol.fairplay.verdict import Audit
from tests.support.duel import GUEST, HOST
from tests.support.programs import posix_only
from tests.support.records import fill, json_of, keep, scripted, won_by


@pytest.fixture
def audits(monkeypatch):
    """The number of records in each match that is audited."""
    counts, judge = [], cache.judge
    monkeypatch.setattr(cache, "judge", lambda copies: counts.append(len(copies)) or judge(copies))
    return counts


def verdicts(store):
    return [past.summary.verdict for past in history.past_matches(store)]


def test_only_a_match_whose_copies_have_changed_is_audited_again(home, audits):
    before = verdicts(store := fill(home))
    assert (verdicts(store), audits) == (before, [1] * 5)
    keep(home, scripted("A1 D4 A2", 3), GUEST)
    assert (verdicts(store), audits[5:]) == ([*before[:2], "fair", *before[3:]], [2])


def test_standings_audit_once_wherever_the_files_lie_and_share_the_history_s_work(
    home, tmp_path, audits
):
    verdicts(fill(home))
    elsewhere = shutil.copytree(home / "records", tmp_path / "elsewhere")
    tables = [json_of("standings", folder)["players"] for folder in (home / "records", elsewhere)]
    assert (tables[0], len(audits)) == (tables[1], 5)


def test_a_live_audit_is_remembered_only_for_the_bytes_that_it_judged(home, audits):
    store, whole, behind = Store(home), won_by(HOST, 1), scripted("A1", 2, entries=8)
    keep(home, whole), keep(home, won_by(HOST, 2))
    for duel in (whole, behind):
        history.remember(store, Audit(duel.referee))
    (past,) = history.past_matches(store, audit_only=())
    assert (past.summary.play().turns, audits) == (whole.referee.battle.turns, [])


def test_a_match_in_play_needs_no_audit_and_is_not_kept(home, audits):
    record = keep(home, duel := scripted("A1", entries=8))
    with closing(cache.Cache(home)) as first:
        first.remember(duel.record, summarise(Audit(duel.referee)), lasting=False)
        assert (len(first.matches([first.identify(record)])), audits) == (1, [])
    assert (verdicts(Store(home)), audits) == (["incomplete"], [1])


@pytest.mark.parametrize("damage", [lambda data: b"junk" * 100, lambda data: data[:5000]])
def test_a_damaged_cache_costs_only_time_and_is_made_anew(home, audits, damage):
    before = verdicts(store := fill(home))
    (file,) = home.glob("*.cache")
    file.write_bytes(damage(file.read_bytes()))
    assert [verdicts(store) for _ in range(2)] == [before] * 2
    audits.clear()
    assert (verdicts(store), audits) == (before, [])


@posix_only
def test_only_its_owner_can_read_it(home):
    verdicts(fill(home))
    assert [file.stat().st_mode & 0o077 for file in home.glob("*.cache")] == [0]


def test_no_changed_byte_in_the_cache_changes_a_result(home):
    before, (file,) = history.past_matches(store := fill(home)), home.glob("*.cache")
    whole = file.read_bytes()
    for at in range(start := whole.index(b"incomplete") - 40, start + 400, 9):
        file.write_bytes(whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :])
        assert history.past_matches(store) == before
