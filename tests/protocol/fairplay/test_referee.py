"""The referee on honest play, and on what it must treat as noise."""

from dataclasses import replace
from random import Random

import msgpack
import pytest
from msgspec.structs import replace as edit
from spake2 import ed25519_basic as curve

from p2pfleet_protocol.encoding import encode
from p2pfleet_protocol.fairplay.bodies import Accept, Shot
from p2pfleet_protocol.fairplay.entries import MAX_ENTRY, NO_ENTRY, Unsound, public_key, sign_entry
from p2pfleet_protocol.fairplay.record import MAX_RECORD, audit, record_of
from p2pfleet_protocol.fairplay.referee import Phase, Referee
from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.game.answers import result_name
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.presets import PRESETS, name_ships
from p2pfleet_protocol.game.rules import Answers
from tests.protocol.fairplay.largest import costliest_match
from tests.support.cheats import BY_NAME, run
from tests.support.duel import GUEST, HOST, KEYS, SMALL, Duel, key_from, random_rules, squares
from tests.support.naive import NaiveGame, is_legal


@pytest.mark.parametrize("seed", range(45))
def test_a_match_under_random_rules_follows_the_naive_rules(seed):
    rules = random_rules(Random(seed))
    duel = Duel(rules, seed, format=1 if seed % 3 else 2).play()
    found = audit(duel.record)
    berths = {seat: duel.fleets[seat].berths for seat in Seat}
    assert all(is_legal(rules, fleet) for fleet in berths.values())
    naive = NaiveGame(rules, berths, found.referee.battle.first)
    for turn in found.turns:
        assert (turn.by, len(turn.salvo), None) == (naive.shooter, naive.allowance(), naive.winner)
        answer = turn.answer
        words = answer.results and [result_name(rules, result) for result in answer.results]
        assert (answer.hits, words, list(answer.sunk)) == naive.fire(list(turn.salvo))
    assert (found.verdict, found.winner) == ("fair", naive.winner)


def test_the_last_salvo_is_the_squares_that_remain():
    duel = Duel(replace(SMALL, shots=9), first=HOST)

    def water_first(knowledge, allowance):
        ships = duel.fleets[duel.referee.owed.other].ship_at
        return tuple(sorted(knowledge.unshot(), key=lambda square: square in ships)[:allowance])

    duel.aim = water_first
    assert [len(turn.salvo) for turn in duel.play().referee.battle.turns] == [9, 9, 7]


def test_the_toss_gives_either_seat_the_start():
    starters = [Duel(seed=seed, format=1).play(6).referee.battle.first for seed in range(200)]
    assert 75 <= starters.count(HOST) <= 125


@pytest.mark.parametrize("first", Seat)
def test_an_agreed_starter_overrides_the_toss(first):
    assert {Duel(seed=s, first=first).play(6).referee.battle.first for s in range(6)} == {first}


def test_a_win_counts_only_once_the_winner_has_revealed():
    duel = Duel().play()
    winner = duel.referee.battle.winner
    sunk, revealed = (audit(record_of(duel.raws[:cut])) for cut in (-2, -1))
    assert (sunk.verdict, sunk.winner, sunk.waiting_for) == ("incomplete", None, winner)
    assert (revealed.verdict, revealed.winner) == ("incomplete", winner)
    assert (revealed.status(winner), revealed.status(winner.other)) == ("honest", "unrevealed")


@pytest.mark.parametrize(
    ("answers", "format", "unproved"),
    [("named", 1, 0), ("plain", 1, 1), ("count", 1, 2), ("plain", 2, 0), ("count", 2, 0)],
)
def test_only_format_1_leaves_answers_unproved(answers, format, unproved):
    duel = Duel(replace(SMALL, answers=Answers(answers)), first=HOST, format=format)
    ships = duel.fleets[GUEST].ship_at
    water = [square for square in SMALL.squares() if square not in ships]
    shots = iter([next(iter(ships)), water[0], water[0]])
    duel.aim = lambda knowledge, allowance: (next(shots),)
    found = audit(duel.play(12).record)
    assert (found.unproved(GUEST), found.hits(HOST)) == (unproved, 1)


def test_a_rewound_referee_stands_where_the_first_one_stood():
    duel = Duel(replace(SMALL, answers=Answers.PLAIN)).play()
    earlier = duel.referee.rewound(9)
    assert (len(earlier.chain), len(duel.referee.chain)) == (9, len(duel.raws))
    for raw in duel.raws[9:]:
        earlier.take(raw)
    assert Audit(earlier).verdict == "fair"


def test_rewinding_does_not_forgive_a_false_proof():
    referee = run(BY_NAME["false hit"], GUEST, "plain").referee
    assert referee.rewound(8).violation == referee.violation
    assert referee.rewound(7).violation is None


def noise_for(duel):
    shot = Shot(squares("A1"))
    good = duel.forge(HOST, shot)
    return {
        "junk": b"junk",
        "a repeat": duel.raws[-1],
        "a flipped signature": good[:-1] + bytes([good[-1] ^ 1]),
        "trailing bytes": good + b"\0",
        "a longer envelope": b"\xdc\x00\x04" + good[1:],
        "the other seat's key": sign_entry(
            KEYS[GUEST], HOST, duel.referee.chain.head, encode(shot)
        ),
        "a move from another match": Duel(seed=9, first=HOST).play(7).raws[-1],
        "a second accept": duel.forge(GUEST, b"", duel.referee.chain.entries[0].hash),
        "a second offer": duel.forge(HOST, b"", NO_ENTRY),
        "too large": duel.forge(HOST, bytes(MAX_ENTRY)),
    }


@pytest.mark.parametrize("what", noise_for(Duel(first=HOST).play(6)))
def test_what_is_not_signed_and_chained_changes_nothing(what):
    duel = Duel(first=HOST).play(6)
    with pytest.raises(Unsound):
        duel.referee.take(noise_for(duel)[what])
    assert audit(duel.play().record).verdict == "fair"


def test_damage_after_a_conviction_does_not_undo_it():
    duel = Duel(first=HOST).play(6)
    assert audit(duel.record + duel.forge(GUEST, b"") + b"\xc1 rubbish").verdict == "cheated"


@pytest.mark.parametrize(
    "change",
    [
        {"name": "\x1b[2J"},
        {"name": "x" * 25},
        {"name": "a\u202eb"},
        {"time": 2**60},
        {"version": 1},
        {"version": 0},
        {"clock": 4},
        {"clock": 601},
        {"watchers": 1},
        {"key": key_from("other").public_key().public_bytes_raw()},
    ],
)
def test_an_offer_outside_the_limits_opens_no_match(change):
    offer = edit(Duel().referee.offer, **change)
    found = audit(record_of([sign_entry(KEYS[HOST], HOST, NO_ENTRY, encode(offer))]))
    assert (found.verdict, found.winner) == ("invalid", None)


def small_order_keys():
    rng, points = Random(0), set()
    while len(points) < 8:
        y = rng.randrange(curve.Q)
        if curve.isoncurve(point := [curve.xrecover(y), y]):
            extended = curve.xform_affine_to_extended(point)
            torsion = curve.scalarmult_element_safe_slow(extended, curve.L)
            points.add(curve.encodepoint(curve.xform_extended_to_affine(torsion)))
    return points | {(curve.Q + y).to_bytes(32, "little") for y in (0, 1)}


def test_every_key_of_small_order_is_refused():
    assert [public_key(key) for key in small_order_keys()] == [None] * 10


def test_a_guest_cannot_accept_with_a_key_that_anyone_can_sign_for():
    identity = b"\x01" + bytes(31)
    referee = Referee()
    offer = referee.take(Duel().raws[0])
    body = encode(Accept("Blue", identity, bytes(32)))
    with pytest.raises(Unsound, match="anyone can sign"):
        referee.take(msgpack.packb(["guest", offer.hash, body, identity + bytes(32)]))


def test_both_seats_may_hold_one_key_and_one_name():
    duel = Duel(keys=dict.fromkeys(Seat, KEYS[HOST]), names=dict.fromkeys(Seat, "Red")).play()
    assert audit(duel.record).verdict == "fair"
    assert [duel.referee.name(seat) for seat in Seat] == ["Red (host)", "Red (guest)"]


@pytest.mark.long
def test_the_largest_legal_match_is_within_the_size_limits():
    duel = costliest_match(shots=1)
    assert len(duel.referee.battle.knowledge[HOST].shot) == 676
    assert max(map(len, duel.raws)) < 175_300 < MAX_ENTRY
    assert len(duel.record) < 1_400_000 < MAX_RECORD


def test_the_presets_are_those_of_the_rules():
    assert [(ship.name, ship.length) for ship in PRESETS["classic"].ships] == [
        ("Carrier", 5), ("Battleship", 4), ("Cruiser", 3), ("Submarine", 3), ("Destroyer", 2),
    ]  # fmt: skip
    assert {
        name: (r.rows, r.columns, r.touching, r.shots, r.extra_shot, r.answers)
        for name, r in PRESETS.items()
    } == {
        "classic": (10, 10, True, 1, False, "named"),
        "quick": (6, 6, True, 1, False, "named"),
        "salvo": (10, 10, True, "per-ship", False, "named"),
        "salvo-fixed": (10, 10, True, 5, False, "named"),
        "salvo-advanced": (10, 10, True, 5, False, "count"),
        "russian": (10, 10, False, 1, True, "plain"),
    }
    assert PRESETS["russian"].ships == name_ships([4, 3, 3, 2, 2, 2, 1, 1, 1, 1])


def test_a_finished_match_owes_nothing():
    referee = Duel().play().referee
    assert (referee.phase, referee.owed) == (Phase.OVER, None)
