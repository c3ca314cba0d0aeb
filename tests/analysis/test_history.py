"""History, introductions and the review, all derived from records."""

import json
import os
from dataclasses import replace

import pytest

from p2pfleet.analysis import history
from p2pfleet.analysis.acquaintance import introduction
from p2pfleet.analysis.review import review_player, review_turns
from p2pfleet.play.table import Table
from p2pfleet.store.folder import Store
from p2pfleet.store.records import stem_of
from p2pfleet_protocol.fairplay.record import audit
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.presets import name_ships
from tests.support.duel import GUEST, HOST, KEYS, NAMES, NEW_YEAR, SMALL, Duel, key_from, squares
from tests.support.programs import run

STRANGER = KEYS | {GUEST: key_from("stranger")}


def keep(home, duel, seat=HOST, tail=b""):
    (home / "records").mkdir(parents=True, exist_ok=True)
    path = home / "records" / f"{stem_of(duel.referee.chain.match, seat)}.fleet"
    path.write_bytes(duel.record + tail)
    os.utime(path, (duel.referee.offer.time,) * 2)
    (home / "identity.key").write_bytes(KEYS[HOST].private_bytes_raw())
    return path


def resigned_by(seat, seed, **options):
    duel = Duel(seed=seed, first=seat, time=NEW_YEAR + seed, **options).play(6)
    duel.seats[seat].resign()
    return duel.play()


@pytest.fixture
def store(home):
    keep(home, resigned_by(GUEST, 1))
    keep(home, resigned_by(HOST, 2))
    keep(home, Duel(seed=3, first=GUEST, time=NEW_YEAR + 3).play(6))
    cheated = Duel(seed=4, first=HOST, time=NEW_YEAR + 4).play(6)
    keep(home, cheated, tail=cheated.forge(GUEST, b""))
    keep(home, resigned_by(GUEST, 5, keys=STRANGER))
    return Store(home)


def test_opponents_are_told_apart_by_key_and_scored(store):
    matches = history.past_matches(store)
    assert [past.result for past in matches] == ["won", "won", "unfinished", "lost", "won"]
    assert [
        (one.names, one.won, one.lost, one.left_owing, one.cheated)
        for one in history.opponents(matches)
    ] == [(["Blue"], 1, 0, 0, 0), (["Blue"], 2, 1, 1, 1)]


def test_a_match_with_both_seats_in_one_home_is_listed_once(home):
    duel = Duel(keys=dict.fromkeys(KEYS, KEYS[HOST])).play()
    for seat in KEYS:
        keep(home, duel, seat)
    assert [past.opponent for past in history.past_matches(Store(home))] == ["Red vs Blue"]


def test_a_damaged_file_is_listed_as_such_and_hides_nothing(store):
    (store.records / "junk\x1b.fleet").write_text("junk")
    (store.records / "folder.fleet").mkdir()
    (store.records / "dangling.fleet").symlink_to("nowhere")
    (store.home / "history-2.cache").write_text("junk")
    out = run("history").out
    assert (out.count("damaged"), out.count("custom 4x4"), "\x1b" in out) == (3, 5, False)
    listed = json.loads(run("history", "--json").out)
    assert (len(listed["matches"]), listed["opponents"][1]["left_owing"]) == (8, 1)


def test_the_cache_saves_audits_but_never_outlives_a_change(store):
    def listing():
        audited = []
        matches = history.past_matches(store, lambda paths: audited.extend(paths) or paths)
        return len(audited), [past.verdict for past in matches]

    count, verdicts = listing()
    assert (count, listing()) == (5, (0, verdicts))
    keep(store.home, Duel(seed=3, first=GUEST, time=NEW_YEAR + 3).play())
    assert listing() == (1, [*verdicts[:2], "fair", *verdicts[3:]])


@pytest.mark.parametrize(
    ("key", "name", "expected"),
    [
        (KEYS[GUEST], "Blue", ["cheated against you 1 time", "4 matches: you won 2 and lost 1"]),
        (STRANGER[GUEST], "Green", ["in 1 match, last as Blue"]),
        (key_from("new"), "Green", ["not met this key"]),
        (key_from("new"), "ＢＬ\u200bÜE", ["before had another key", "not met this key"]),
    ],
)
def test_an_opponent_is_introduced_by_what_the_records_say(store, key, name, expected):
    duel = Duel(seed=9, keys=KEYS | {GUEST: key}, names=NAMES | {GUEST: name})
    notices = introduction(Table(HOST, duel.referee), history.past_matches(store))
    assert [part in notice.text for part, notice in zip(expected, notices, strict=True)] == [
        True
    ] * len(expected)


def test_the_review_gives_the_chances_that_counting_gives():
    """A ship of 2 has 24 places on a 4x4 grid: 2 cover a corner, and 4 a central square."""
    fleet = Fleet((squares("A1 A2"),))
    duel = Duel(
        replace(SMALL, ships=name_ships([2])), first=HOST, fleets=dict.fromkeys(KEYS, fleet)
    )
    shots = iter(squares("A1 B2 A2"))
    duel.aim = lambda knowledge, allowance: (next(shots),)
    reviews = list(review_turns(audit(duel.play().record)))
    assert [(r.expected, r.best) for r in reviews] == [
        pytest.approx(pair, abs=0.01) for pair in [(2 / 24, 4 / 24), (4 / 24, 4 / 24), (0.5, 0.5)]
    ]
    red = review_player(reviews, HOST)
    assert (red.accuracy, red.luck) == pytest.approx((14 / 16, 2 - 14 / 24), abs=0.02)


def test_a_played_match_is_in_the_cache_before_anyone_lists_it(home):
    run("play", stdin="\nresign\n")
    assert len(history.past_matches(Store(home), track=lambda stale: [])) == 1
