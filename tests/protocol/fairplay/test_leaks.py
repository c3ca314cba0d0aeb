"""Until the reveal, the bytes disclose no more than the rules do."""

from collections import Counter
from dataclasses import replace
from random import Random

import msgpack
import pytest

from p2pfleet_protocol.fairplay.bodies import Commit, ProvedAnswer, read_body
from p2pfleet_protocol.fairplay.commitments import Asked, HiddenFleet, Scope, derive
from p2pfleet_protocol.fairplay.entries import read_entry
from p2pfleet_protocol.game.answers import true_answer
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.placing import random_fleet
from p2pfleet_protocol.game.presets import CLASSIC
from p2pfleet_protocol.game.rules import Answers
from p2pfleet_protocol.proofs.group import G, is_point, subtract, times
from p2pfleet_protocol.proofs.sealed import public
from tests.protocol.proofs.operations import recorded_operations
from tests.support.duel import GUEST, HOST, SMALL, Duel, squares


def shape(value):
    """Everything but the content of hashes, proofs and signatures."""
    if isinstance(value, list):
        return [shape(item) for item in value]
    return f"{len(value)} bytes" if isinstance(value, bytes) else value


def seen_by_host(rules, fleet, salvos, seed):
    duel = Duel(
        rules, seed, first=HOST, fleets={GUEST: fleet, HOST: random_fleet(rules, Random(0))}
    )
    script = {HOST: iter(salvos), GUEST: None}

    def aim(knowledge, allowance):
        own = script[duel.referee.owed]
        return next(own) if own else tuple(knowledge.unshot()[:allowance])

    duel.aim = aim
    duel.play(6)
    while (
        len(duel.referee.battle.knowledge[HOST].history) < len(salvos) and not duel.referee.victor
    ):
        duel.step()
    sent = [raw for raw in duel.raws if read_entry(raw).seat is GUEST]
    return [(len(raw), shape(msgpack.unpackb(read_entry(raw).body))) for raw in sent]


def answers_of(rules, fleet, salvos):
    return [
        true_answer(rules, fleet, {s for earlier in salvos[:i] for s in earlier}, salvo)
        for i, salvo in enumerate(salvos)
    ]


@pytest.mark.parametrize("seed", range(9))
def test_two_fleets_with_the_same_answers_send_the_same_shapes_and_lengths(seed):
    rng = Random(seed)
    rules = replace(SMALL, rows=5, columns=5, shots=2, answers=list(Answers)[seed % 3])
    targets = rng.sample(rules.squares(), 4)
    salvos = [tuple(targets[:2]), tuple(targets[2:])]
    alike = {}
    for _ in range(1000):
        fleet = random_fleet(rules, rng)
        answers = answers_of(rules, fleet, salvos)
        twin = alike.setdefault(tuple(answers), fleet)
        if twin != fleet and any(answer.hits for answer in answers):
            break
    assert twin != fleet
    assert seen_by_host(rules, fleet, salvos, 1) == seen_by_host(rules, twin, salvos, 2)


@pytest.mark.parametrize(
    ("answers", "other", "same"),
    [
        ("plain", ("C1 C2 C3", "A1 A2"), True),  # another ship on the square
        ("named", ("C1 C2 C3", "A1 A2"), False),
        ("count", ("D1 D2 D3", "B4 C4"), True),  # the other square of the salvo
        ("plain", ("D1 D2 D3", "B4 C4"), False),
    ],
)
def test_only_what_the_answers_disclose_tells_two_fleets_apart(answers, other, same):
    rules = replace(SMALL, answers=Answers(answers), shots=2)
    fleets = [Fleet(tuple(map(squares, berths))) for berths in (("A1 A2 A3", "C1 C2"), other)]
    one, two = (seen_by_host(rules, fleet, [squares("A1 B4")], 0) for fleet in fleets)
    assert (one == two) is same


@pytest.mark.parametrize("answers", Answers)
def test_a_record_holds_no_secret_before_the_reveal(answers):
    duel = Duel(replace(SMALL, answers=answers)).play(20)
    for seat, secret in duel.secrets.items():
        key = derive(secret, "proof-key", duel.fleets[seat].berths)
        assert not any(held in duel.record for held in (secret, key, derive(secret, "fleet-salt")))


@pytest.mark.parametrize("answers", Answers)
def test_a_format_1_record_holds_only_the_salts_of_proved_squares(answers):
    duel = Duel(replace(CLASSIC, answers=answers), format=1).play(60)
    for seat, own in duel.seats.items():
        shot = duel.referee.battle.knowledge[seat.other].shot
        opened = {s for s in CLASSIC.squares() if own.hidden.leaf(s).salt in duel.record}
        assert opened == (set() if answers == "count" else set(shot))
        assert duel.secrets[seat] not in duel.record


def words(proof):
    return [proof[at : at + 32] for at in range(0, len(proof), 32)]


def test_no_word_is_sent_twice_though_the_fleet_is_the_same_in_every_match_and_seat():
    rules = replace(SMALL, answers=Answers.PLAIN)
    fleet, sent = random_fleet(rules, Random(0)), []
    for seed in range(2):
        for entry in (
            Duel(rules, seed, fleets={HOST: fleet, GUEST: fleet}).play().referee.chain.entries
        ):
            match read_body(entry.body):
                case Commit(fleet_hash, coin, proof):
                    sent += [fleet_hash, coin, *words(proof)]
                case ProvedAnswer(proof=proof):
                    sent += words(proof)
    assert len(set(sent)) == len(sent) > 500


def a_small_number_apart(one, other):
    return subtract(one, other) in {times(n, G) for n in range(-64, 65)}


def test_two_branches_of_a_match_share_no_blind():
    """An opponent replays a restored seat, and sinks its Destroyer after one more Cruiser hit."""
    rules = replace(SMALL, answers=Answers.PLAIN, extra_shot=True)
    fleet, left_of_cruiser = Fleet((squares("A1 A2 A3"), squares("C1 C2"))), []
    for shots in (squares("C1 C2"), squares("A1 C1 C2")):
        duel = Duel(rules, first=HOST, fleets={GUEST: fleet}).play(6)
        for square in shots:
            duel.seats[HOST].shoot((square,))
            answer = read_body(duel.step().body)
        assert answer.sunk == (1,)
        left_of_cruiser.append(words(answer.proof)[2])
    assert all(map(is_point, left_of_cruiser))
    assert not a_small_number_apart(*left_of_cruiser)


def test_two_fleets_under_one_secret_share_no_blind_even_in_one_context():
    scope = Scope(SMALL, bytes(32), HOST)
    fleets = [random_fleet(SMALL, Random(seed)) for seed in (1, 2)]
    first_seals = []
    for fleet in fleets:
        hidden = HiddenFleet(scope, fleet, bytes(32))
        first_seals.append(words(hidden._prove_fleet(bytes(32)))[0])
    assert fleets[0] != fleets[1]
    assert not a_small_number_apart(*first_seals)


@pytest.mark.parametrize("answers", Answers)
def test_two_fleets_with_the_same_answers_take_the_same_group_operations(answers):
    rules = replace(SMALL, answers=answers, shots=3)
    done = []
    for berths in (("A1 A2 A3", "C1 C2"), ("B4 C4 D4", "C1 C2"), ("A3 B3 C3", "C1 C2")):
        fleet = Fleet(tuple(map(squares, berths)))
        salvo = (*squares("C1 C2"), fleet.berths[0][len(done)])
        public.cache_clear()
        with recorded_operations() as calls:
            hidden = HiddenFleet(Scope(rules, bytes(32), HOST), fleet, bytes(32))
            assert hidden.answer(Asked(bytes(32), 1, salvo, Knowledge(rules))).sunk == (1,)
        done.append(Counter(operation for operation, _ in calls))
    assert done[0] == done[1] == done[2]
    assert done[0].total() > 100
