"""Until the reveal, the bytes disclose no more than the rules do."""

from dataclasses import replace
from random import Random

import msgpack
import pytest

from p2pfleet_protocol.fairplay.entries import read_entry
from p2pfleet_protocol.game.answers import true_answer
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.placing import random_fleet
from p2pfleet_protocol.game.presets import CLASSIC
from p2pfleet_protocol.game.rules import Answers
from tests.support.duel import GUEST, HOST, SMALL, Duel, squares


def shape(value):
    """Everything but the content of hashes, salts and signatures."""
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


@pytest.mark.parametrize("seed", range(30))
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
def test_a_record_holds_no_secret_and_only_the_salts_of_proved_squares(answers):
    duel = Duel(replace(CLASSIC, answers=answers)).play(60)
    for seat, own in duel.seats.items():
        shot = duel.referee.battle.knowledge[seat.other].shot
        opened = {s for s in CLASSIC.squares() if own.opening.prove(s).salt in duel.record}
        assert opened == (set() if answers == "count" else set(shot))
        assert duel.secrets[seat] not in duel.record


def test_the_same_fleet_commits_differently_in_every_match_and_seat():
    fleet = random_fleet(SMALL, Random(0))
    duels = [Duel(seed=seed, fleets={HOST: fleet, GUEST: fleet}) for seed in range(3)]
    commits = [own.opening.commit for duel in duels for own in duel.seats.values()]
    assert len({part for c in commits for part in (c.squares, c.fleet, c.coin)}) == 18
