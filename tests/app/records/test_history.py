"""The history, derived from the records and the keys in a data folder."""

import json

import pytest
from msgspec.structs import replace

from p2pfleet.failure import Failure
from p2pfleet.model.history import listed_row, result_tone
from p2pfleet.records import cache, history
from p2pfleet.records.findings import past_verdict_text, verdict_text
from p2pfleet.records.history import PastResult
from p2pfleet.records.summary import Conviction, summarise
from p2pfleet.store.folder import Store
from p2pfleet.store.notes import Notes, save_notes
from p2pfleet_protocol.fairplay.record import MAGIC
from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.fairplay.violations import Kind
from tests.support.duel import GUEST, HOST, KEYS, NAMES, NEW_YEAR, Duel
from tests.support.programs import posix_only, run
from tests.support.records import fill, invoke, json_of, keep, keys_of, scripted, won_by


@pytest.fixture
def store(home):
    return fill(home)


def test_opponents_are_told_apart_by_key_and_scored(store):
    matches = history.past_matches(store)
    assert [past.result for past in matches] == ["won", "won", "unfinished", "lost", "won"]
    assert [
        (one.names, one.won, one.lost, one.left_owing, one.cheated)
        for one in history.read_history(store).opponents
    ] == [(["Blue"], 1, 0, 0, 0), (["Blue"], 2, 1, 1, 1)]


def test_a_win_over_a_cheat_is_by_forfeit_and_the_cache_holds_its_kind_and_no_sentence(store):
    matches = history.past_matches(store)
    (past,) = (one for one in matches if one.by_forfeit)
    assert past.result is PastResult.WON
    assert (*listed_row(past)[-2:], result_tone(past)) == ("won by forfeit", "cheated", "bad")
    assert past.summary.convictions == {GUEST: Conviction(Kind.OUT_OF_TURN, None)}
    assert b"Blue (guest)" not in next(store.home.glob("*.cache")).read_bytes()


def test_each_kind_of_cheating_has_a_sentence_of_its_own_that_names_the_turn_and_the_cheat(store):
    (summary,) = (one.summary for one in history.past_matches(store) if one.by_forfeit)
    said = {verdict_text(replace(summary, convictions={GUEST: Conviction(k, 3)})) for k in Kind}
    assert len(said) == len(Kind)
    assert all(one.startswith("Turn 3: Blue (guest) ") for one in said)


def test_each_level_of_the_computer_has_a_row_which_its_name_alone_does_not_enter(home):
    keys = KEYS | {GUEST: Store(home).computer().identity()}
    for seed, level in enumerate(["easy", "hard", "medium", "hard"]):
        winner = GUEST if level == "hard" else HOST
        keep(home, won_by(winner, seed, names=NAMES | {GUEST: f"Computer ({level})"}, keys=keys))
    keep(home, won_by(HOST, 9, names=NAMES | {GUEST: "Computer (hard)"}))  # under a stranger's key
    assert [(one["level"], one["won"], one["lost"]) for one in json_of("history")["opponents"]] == [
        (None, 1, 0),
        ("hard", 0, 2),
        ("medium", 1, 0),
        ("easy", 1, 0),
    ]


def test_whose_match_it_is_follows_from_keys_and_not_file_names(home):
    keep(home, won_by(HOST, 1, **keys_of("Ann", "Bo")))
    keep(home, won_by(HOST, 2), GUEST)
    listed = json_of("history")
    assert [(one["seat"], one["opponent"], one["result"]) for one in listed["matches"]] == [
        ("host", "Blue", "won"),
        (None, "Ann vs Bo", "host won"),
    ]
    assert [one["names"] for one in listed["opponents"]] == [["Blue"]]


def test_last_is_the_last_match_played_here_and_not_the_last_file_dropped_in(home):
    def last():
        return json_of("verify", "last")[0]["file"]

    theirs = keep(home, won_by(HOST, 9, **keys_of("Ann", "Bo")))
    assert last() == str(theirs)  # for want of any other
    assert str(keep(home, won_by(HOST, 1))) == last()
    friends = {seat: Store(home).friend(NAMES[seat]).identity() for seat in KEYS}
    shared = keep(home, won_by(HOST, 2, keys=friends))
    assert last() == str(shared)
    shared.write_bytes(shared.read_bytes()[:40])
    assert (last(), invoke("verify", "last").code) == (str(shared), 4)


def test_what_macos_puts_beside_a_record_is_not_one(home):
    record = keep(home, won_by(HOST))
    record.with_name(f"._{record.name}").write_bytes(b"\0\5\x16\7")
    assert (len(json_of("history")["matches"]), invoke("verify", "last").code) == (1, 0)


def test_a_record_that_could_not_be_read_is_tried_again(home, monkeypatch):
    def locked(path):
        raise Failure(f"Cannot read {path.name}: another program has it open.")

    keep(home, won_by(HOST))
    with monkeypatch.context() as patch:
        patch.setattr(cache, "read", locked)
        out = invoke("history").stdout
    assert ("unreadable" in out, "another program" in out, "damaged" in out) == (True, True, False)
    assert [one["result"] for one in json_of("history")["matches"]] == ["won"]


def test_a_match_with_both_seats_in_one_home_is_listed_once(home):
    duel = won_by(HOST, keys=dict.fromkeys(KEYS, KEYS[HOST]))
    for seat in KEYS:
        keep(home, duel, seat)
    assert [past.opponent for past in history.past_matches(Store(home))] == ["Red vs Blue"]


def test_two_at_one_keyboard_keep_their_score_whoever_hosts(home):
    keys = {name: Store(home).friend(name).identity() for name in ("Ann", "Bo")}
    for seed, names in enumerate([("Ann", "Bo"), ("Bo", "Ann"), ("Bo", "Ann")]):
        seated = dict(zip(KEYS, names, strict=True))
        keep(home, won_by(HOST, seed, names=seated, keys={s: keys[n] for s, n in seated.items()}))
    assert json_of("history")["pairs"] == [{"names": ["Bo", "Ann"], "won": [2, 1]}]
    assert "At this keyboard: Bo 2, Ann 1." in invoke("history").stdout


def test_this_machines_clock_orders_the_history_and_any_date_shows(home):
    times = [253_370_000_000, 86_400, 35_691_019_200, NEW_YEAR]
    for order, time in enumerate(times):
        last = keep(home, won_by(HOST, order, time=time), saved=NEW_YEAR + order)
    years = [one["date"][:4] for one in json_of("history")["matches"]]
    assert years == ["2026", "3101", "1970", "9998"]
    assert invoke("history").stdout.splitlines()[1].startswith("9998-")
    assert json_of("verify", "last")[0]["file"] == str(last)


def test_a_damaged_or_newer_file_is_listed_as_such_and_hides_nothing(store):
    (store.records / "junk.fleet").write_bytes(b"junk")
    (store.records / "folder.fleet").mkdir()
    (store.records / "newer.fleet").write_bytes(MAGIC + b"\x09\x94")
    (store.home / "summaries-2.cache").write_bytes(b"junk")
    out = invoke("history").stdout
    assert (out.count("damaged"), out.count("too new"), out.count(" fair")) == (2, 1, 3)
    assert "Upgrade p2pfleet" in out
    listed = json_of("history")
    assert (len(listed["matches"]), listed["opponents"][1]["left_owing"]) == (8, 1)


@posix_only
def test_odd_file_names_and_dangling_links_are_listed_safely(store):
    (store.records / "junk\x1b.fleet").write_bytes(b"junk")
    (store.records / "dangling.fleet").symlink_to("nowhere")
    out = invoke("history", color=True).stdout
    assert (out.count("damaged"), "\x1b" in out) == (2, False)


def test_the_history_says_that_you_saw_them_leave(home):
    keep(home, scripted("A1", 1, entries=8))
    save_notes(keep(home, scripted("A1", 2, entries=8)), Notes(saw_leave=True))
    save_notes(keep(home, won_by(HOST, 3)), Notes(saw_leave=True))  # and they came back
    assert [one["saw_leave"] for one in json_of("history")["matches"]] == [False, True, False]
    assert invoke("history").stdout.count("You saw Blue leave.") == 1


def test_nobody_is_said_to_have_left_just_because_they_owe_the_next_entry(home):
    def blues_row():
        out = invoke("history").stdout.splitlines()
        (heading,) = (at for at, line in enumerate(out) if "They left" in line)
        return out[heading + 1].split()[-4:]

    record = keep(home, duel := scripted("", entries=3))
    summary = summarise(Audit(duel.referee))
    assert (summary.waiting_for, blues_row()) == (GUEST, ["0", "0", "0", "0"])
    assert past_verdict_text(summary) == "The match stopped before the first answer."
    save_notes(record, Notes(saw_leave=True))
    assert blues_row() == ["0", "0", "1", "0"]


@pytest.mark.parametrize("entries", [2, 3, 6], ids=["placing", "one has placed", "tossed"])
def test_last_passes_over_a_match_that_stopped_before_a_shot_and_says_so(home, entries):
    def last():
        ran = invoke("verify", "--json")
        return json.loads(ran.stdout)["file"], ran.code, ran.stderr

    only = keep(home, scripted("", 1, entries=entries))
    assert last() == (str(only), 3, "")
    played = keep(home, won_by(HOST, 2))
    empty = keep(home, scripted("", 3, entries=entries))
    file, code, note = last()
    assert (file, code, f"later match, {empty.name[:8]}," in note) == (str(played), 0, True)
    assert invoke("verify", empty.name[:8]).code == 3


def test_last_is_a_match_with_one_unanswered_shot_or_with_a_conviction_and_no_shot(home):
    keep(home, won_by(HOST, 1))
    keep(home, scripted("A1", 2, entries=7))
    assert invoke("verify").code == 3
    cheated = scripted("", 3, entries=6)
    keep(home, cheated, tail=cheated.forge(GUEST, b""))
    assert invoke("verify").code == 5


def test_progress_gives_shots_to_win_and_the_trend_of_mistakes(home):
    for seed, shots in enumerate(["D4 C1 D3 C2 A1 C3 A2", "A1 D4 A2", "D4 A1 D3 A2"]):
        keep(home, scripted(shots, seed))
    keep(home, Duel(seed=4, format=1).play())  # other rules, which do not compare
    (blue,) = json_of("history")["opponents"]
    assert (blue["mean_shots"], blue["best_shots"], len(blue["mistakes"])) == (3, 2, 3)
    # The first match has shots in two corners. The last was lost, and counts too.
    assert blue["mistakes"][0] >= 1 >= blue["mistakes"][1]
    assert (blue["early_shots"], len(blue["early_mistakes"])) == (2, 3)
    assert blue["early_mistakes"][0] > blue["early_mistakes"][1]
    assert set(invoke("history").stdout) & set("▁▂▃▄▅▆▇█")
    spoken = invoke("history", env={"P2PFLEET_PLAIN": "1"}).stdout
    assert spoken.isascii()
    assert "took 3.0 shots on average, 2 at best" in spoken


def test_the_history_shows_where_you_put_ships_and_shoot_first(home):
    for seed, winner in enumerate([HOST, HOST, HOST, GUEST]):
        assert (json_of("history")["tendencies"] is None) == (seed < 3)
        keep(home, won_by(winner, seed))
    tendencies = json_of("history")["tendencies"]
    assert tendencies["ships"] == {"A1": 1, "A2": 1}
    assert tendencies["first_shots"] == {"A1": 0.75, "A2": 0.75, "D3": 0.25, "D4": 0.25}
    assert "A ██ ██  ·  ·" in invoke("history").stdout
    spoken = invoke("history", env={"P2PFLEET_PLAIN": "1"}).stdout
    assert "most often A1 (4), A2 (4). The edge is 75% of the grid, and has 100% of" in spoken


def test_a_played_match_is_in_the_cache_before_anyone_lists_it(home):
    run("play", "--grid", "4x4", "--ships", "2", "--level", "easy", stdin="\nresign\n")
    assert len(history.past_matches(Store(home), audit_only=())) == 1


def test_a_personal_best_needs_an_earlier_match_to_beat(home):
    def bests(seed, shots):
        keep(home, duel := scripted(shots, seed))
        return tuple(history.personal_bests(Store(home), Audit(duel.referee), HOST))

    assert bests(1, "A1 A1 D3 A2") == ()
    assert bests(2, "A1 C1 D3 C2 A2") == ("Your first win against Blue.",)
    assert bests(3, "A1 D4 A2") == (
        "Your quickest win under custom 4x4 rules: 2 shots, down from 3.",
        "Your longest streak under custom 4x4 rules: 2, up from 1.",
    )
    assert bests(4, "A2 D4 A1") == ()
