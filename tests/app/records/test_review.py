"""What shots cost, par, and the lessons, in positions whose answers follow from the rules."""

from dataclasses import replace
from random import Random

import pytest

from p2pfleet.computer import par
from p2pfleet.records.coach import Rest, Score, review_match, score_of
from p2pfleet.records.lessons import Lesson, lessons_for
from p2pfleet.records.review import Flaw, early_mistakes, review_seat, review_turn, review_turns
from p2pfleet_protocol.fairplay.record import audit
from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.game.answers import true_answer
from p2pfleet_protocol.game.battle import Turn
from p2pfleet_protocol.game.placing import random_fleet
from p2pfleet_protocol.game.presets import CLASSIC, PRESETS, name_ships
from p2pfleet_protocol.game.rules import Ship
from p2pfleet_protocol.game.typed import parse_fleet
from tests.app.computer.support import after, custom
from tests.benchmarks.coach import HABITS, SHOOTERS, turns_of
from tests.benchmarks.shooters import at_random, play
from tests.protocol.fairplay.make_vectors import VECTORS
from tests.support.duel import GUEST, HOST, Duel, random_rules, squares
from tests.support.records import ONE_SHIP, json_of, scripted

FLEET = "A6 across, J1 across, E3 across, G7 down, C9 down"
SALVOS = PRESETS["salvo-fixed"]


def judged(rules, salvo, *before):
    known, salvo = after(rules, FLEET, *before), squares(salvo)
    answer = true_answer(rules, parse_fleet(rules, FLEET), known.shot, salvo)
    return review_turn(known, Turn(len(before) + 1, HOST, salvo, answer))


def test_a_shot_where_no_ship_can_lie_costs_one_shot():
    review = judged(CLASSIC, "A1", "A2", "B1")
    assert review.cost == 1
    assert review.sentence.startswith("No ship could be at A1. It cost 1 shot; ")
    in_salvo = judged(SALVOS, "A1 D4 F6 H4 E9", "A2 B1 C5 H2 I9")
    assert {slip.square: slip.cost for slip in in_salvo.slips}[squares("A1")[0]] == 1


def test_a_sure_hit_may_be_taken_now_or_left_for_later():
    """The Cruiser has been hit at both ends, so E4 is sure."""
    assert judged(CLASSIC, "E4", "E3", "E5").cost == 0
    (search,) = judged(CLASSIC, "A1", "E3", "E5", "E4").better
    assert (
        judged(CLASSIC, "ABCDEFGHIJ"[search.row] + str(search.column + 1), "E3", "E5").cost < 0.01
    )
    # The Carrier is sure to cover A7, and may go on to A5 or A9.
    assert judged(CLASSIC, "A9", "A6", "A8").cost < 0.05


def test_the_better_salvo_costs_little_and_the_order_of_a_salvo_nothing():
    before = "E3 B2 C5 H2 I9"
    review = judged(SALVOS, "A1 A2 A3 E4 J10", before)
    assert review.cost == judged(SALVOS, "J10 E4 A3 A1 A2", before).cost > 1
    mended = replace(review.turn, salvo=review.better)
    assert len(set(review.better)) == 5
    assert review_turn(after(SALVOS, FLEET, before), mended).cost < 0.3


def test_squares_that_only_fill_a_salvo_cost_nothing():
    rules = custom(4, 4, [2], shots=5)
    known = after(rules, "A1 across", "A1 D1 D2 D3 D4")
    answer = true_answer(
        rules, parse_fleet(rules, "A1 across"), known.shot, squares("C4 A2 B1 C3 C2")
    )
    assert review_turn(known, Turn(2, HOST, squares("C4 A2 B1 C3 C2"), answer)).cost == 0


@pytest.mark.parametrize(("shooter", "topic"), [*HABITS.items(), ("hard", "none")])
def test_the_first_lesson_names_the_habit_and_a_turn_that_shows_it(shooter, topic):
    turns = turns_of(shooter, CLASSIC, "test", 0)
    reviews = review_seat(CLASSIC, turns, HOST)
    lesson = lessons_for(CLASSIC, turns, HOST, reviews)[0]
    assert lesson.topic == topic
    if lesson.turn:
        assert f"on shot {lesson.turn}, " in lesson.text
        assert reviews[lesson.turn - 1].is_mistake


def reviews_of(shots):
    return [judged(CLASSIC, name, *shots.split()[:n]) for n, name in enumerate(shots.split())]


def first_lesson(shots):
    """With the turn that shows it."""
    reviews = reviews_of(shots)
    lesson = lessons_for(CLASSIC, [review.turn for review in reviews], HOST, reviews)[0]
    return lesson, reviews[lesson.turn - 1] if lesson.turn else None


@pytest.mark.parametrize(
    ("shooter", "topic"),
    [("searches the edge last", "skipped_edge"), ("searches the top half first", "one_side")],
)
def test_a_search_that_leaves_out_the_part_with_the_ships_is_told_so(shooter, topic):
    fleet = parse_fleet(CLASSIC, "J1 across, J7 across, F1 down, F10 down, H5 across")
    turns = play(SHOOTERS[shooter], CLASSIC, fleet, Random(0))
    assert lessons_for(CLASSIC, turns, HOST, review_seat(CLASSIC, turns, HOST))[0].topic == topic


def test_a_square_beside_the_misses_round_a_ship_is_not_bunched():
    """C8 and B9 were fired at the Destroyer, and are no part of the search."""
    assert Flaw.BUNCHED not in reviews_of("C9 C8 B9 D9 B8")[-1].slips[0].flaws
    assert Flaw.BUNCHED in reviews_of("C8 B9 B8")[-1].slips[0].flaws


def test_a_sure_hit_on_one_ship_does_not_excuse_leaving_another():
    """E4 is sure, and the Carrier at A8 is left alone."""
    lesson, shown = first_lesson("E3 E5 A8 G1 G2 G3 H1 H2 H3")
    assert lesson.topic == "left_ship"
    assert shown.slips[0].better_finishes


def test_a_lesson_on_searching_does_not_offer_a_sure_hit_as_the_better_square():
    lesson, shown = first_lesson("G2 G3 G4 H3 H4 H2 E3 E5 F2 F3 F4 I3")
    assert lesson.topic == "bunched"
    assert shown.better != squares("E4")


def test_counted_salvos_under_par_are_not_said_to_have_been_slow():
    found = audit((VECTORS / "cheat-liar-wins.fleet").read_bytes())
    reviews = review_seat(found.rules, found.turns, GUEST)
    assert sum(len(review.slips) for review in reviews) > 3
    for over_par, topic in (0, "none"), (1, "long_shot"):
        (lesson,) = lessons_for(found.rules, found.turns, GUEST, reviews, over_par=over_par)
        assert lesson.topic == topic


def test_ships_that_were_found_together_are_a_lesson():
    rules = custom(6, 6, [3, 2])

    def topics(fleet_text, shots):
        fleet, script = parse_fleet(rules, fleet_text), iter(squares(shots))
        turns = play(lambda *_: (next(script),), rules, fleet, None)
        return [(one.topic, one.turn) for one in lessons_for(rules, turns, GUEST, [], fleet=fleet)]

    assert topics("A1 across, B2 across", "A2 B2 B3 A1 A3") == [("touching", 2)]
    assert topics("A1 across, B2 across", "A1 A2 A3 B2 B3") == []


def test_the_costliest_lesson_is_first_whether_it_is_on_placing_or_on_shooting():
    turns = turns_of("fires where no ship fits", CLASSIC, "test", 0)
    reviews = review_seat(CLASSIC, turns, HOST)
    wasted = sum(Flaw.NO_ROOM in slip.flaws for review in reviews for slip in review.slips)

    def topics(saved):
        placing = Lesson("predictable", "", cost=saved)
        return [one.topic for one in lessons_for(CLASSIC, turns, HOST, reviews, others=[placing])]

    assert topics(wasted + 1) == ["predictable", "no_room"]
    assert topics(wasted - 1) == ["no_room", "predictable"]


def test_a_player_whose_shot_is_pointed_out_is_not_told_that_they_made_no_mistakes(home):
    found = audit((VECTORS / "format-2" / "cheat-bad-proof.fleet").read_bytes())
    player = review_match(found, home).players[HOST]
    assert player.costliest[0].comparison.startswith("J10 cost 0.4 of a shot")
    assert player.score.reasons.startswith("Mistakes cost under 1, and ")
    assert player.lessons[0].text == "No habit to mend: your slips were small ones."


def test_the_measure_of_progress_is_the_same_however_soon_the_match_is_lost():
    reviews = review_seat(CLASSIC, turns_of("fires at random", CLASSIC, "test", 0)[:40], HOST)
    wasted = round(100 * sum(review.cost for review in reviews[:17]) / 17)
    assert wasted > 10
    assert [early_mistakes(CLASSIC, reviews[:shots]) for shots in (40, 26, 17)] == [wasted] * 3
    assert early_mistakes(CLASSIC, reviews[:16]) is None


def test_the_score_adds_up_for_the_winner_and_par_is_for_less_for_the_loser():
    whole = json_of("replay", VECTORS / "fair-classic.fleet")
    for seat, player in whole["players"].items():
        turns = [turn for turn in whole["turns"] if turn["by"] == seat]
        assert player["shots"] == len(turns) == player["par"] + player["mistakes"] + player["luck"]
        assert player["mistakes"] == pytest.approx(sum(turn["cost"] for turn in turns), abs=0.6)
        assert all(
            turn["better"] not in ([], turn["squares"]) for turn in turns if turn["cost"] > 0.1
        )
        assert (player["par"] == 43) == player["sank"] == (seat == whole["winner"])
        assert player["lessons"]


def test_a_loser_gets_credit_for_ships_found_and_not_yet_sunk():
    def par_after(shots):
        return score_of(CLASSIC, reviews_of(shots), par.preset_par(CLASSIC)).par

    to_hit = par.preset_par(CLASSIC).to_hit
    assert par_after("C9 D9") == to_hit[2]  # the Destroyer, sunk
    assert par_after("A6 J1") == to_hit[9] - 7  # the Carrier and the Battleship


def test_a_score_reads_as_its_figures():
    assert Score(58, 17, True, 43, False, 11).text("You") == (
        "You took 58 shots; par is 43. Mistakes cost 11, and bad luck cost 4."
    )
    assert Score(20, 12, False, 27, True, 0).text("Bo") == (
        "Bo made 12 hits in 20 shots. A strong player needs about 27 for that. "
        "No mistakes, and good luck saved 7."
    )


@pytest.mark.parametrize(
    ("shots", "reasons"),
    [
        (62, "Mistakes cost 3, and the computer's hiding places cost 16."),
        (46, "Mistakes cost 3."),
        (41, "Mistakes cost 3, and finding the ships early saved 5."),
    ],
)
def test_nothing_is_called_luck_against_a_fleet_that_was_not_placed_at_random(shots, reasons):
    assert Score(shots, 17, True, 43, False, 3, Rest.HIDING).reasons == reasons


def test_someone_who_never_fired_gets_no_word_on_luck():
    assert Score(0, 0, False, 0, False, 0, Rest.CHEATING).text("Bo") == "Bo had no shot answered."


def test_counted_salvos_get_par_but_no_costs():
    found = audit((VECTORS / "fair-salvo-advanced.fleet").read_bytes())
    reviews = list(review_turns(found.rules, found.turns[:1]))
    score = score_of(found.rules, reviews, par.preset_par(found.rules))
    assert (reviews[0].cost, score.mistakes, score.luck, score.reasons) == (None, None, None, "")


def test_par_for_custom_rules_is_played_out_and_the_same_every_time():
    """No one can expect to find a ship of one square among 16 sooner than at 8.5."""
    rules = custom(4, 4, [1])
    first = par.played_par(rules)
    assert first.rough
    assert first.to_hit in [(0, 8), (0, 9)]
    assert par.measure(ONE_SHIP, 5) == par.measure(ONE_SHIP, 5)
    renamed = replace(CLASSIC, ships=(*name_ships([2, 3, 3, 4]), Ship("Ark", 5)), extra_shot=True)
    assert par.preset_par(renamed) == par.preset_par(CLASSIC)
    assert not par.preset_par(renamed).rough


def test_par_is_played_out_once_for_each_way_of_shooting_in_a_data_folder(home, monkeypatch):
    monkeypatch.setattr("p2pfleet.records.coach.played_par", par.played_par)

    def review(duel, folder=home):
        """Return the host's par, and whether it had to be played out."""
        stages = []

        def track(results, total, label):
            stages.append(label)
            return results

        found = review_match(Audit(duel.referee), folder, track)
        return found.players[HOST].score.par, "Working out par" in stages

    shots, played = review(scripted("A1 D4 A2"))
    assert played
    assert review(scripted("A2 C3 A1", 1)) == (shots, False)
    assert review(Duel(format=1).play())[1]  # other ships
    assert review(scripted("A1 D4 A2"), home / "another") == (shots, True)


@pytest.mark.parametrize("seed", range(12))
def test_any_rules_give_costs_in_range_and_a_better_salvo_that_may_be_fired(seed):
    rules = random_rules(rng := Random(seed), largest=6)
    turns, shot = play(at_random, rules, random_fleet(rules, rng), rng), set()
    reviews = review_seat(rules, turns, HOST)
    for review in reviews:
        assert 0 <= (review.cost or 0) <= len(review.turn.salvo)
        assert len(set(review.better) - shot) in (0, len(review.turn.salvo))
        shot.update(review.turn.salvo)
    assert 1 <= len(lessons_for(rules, turns, HOST, reviews)) <= 2


def test_a_review_in_batches_is_the_same_as_in_one_go(home):
    found = Audit(Duel(format=1, seed=1).play().referee)
    assert len(found.turns) > 8
    assert review_match(found, home).turns == list(review_turns(found.rules, found.turns))
