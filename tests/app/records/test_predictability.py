"""The review of matches against a hard level that has learnt from the earlier ones."""

from itertools import islice
from random import Random

from p2pfleet.computer.habits import Habits, Meeting
from p2pfleet.computer.levels import Level
from p2pfleet.computer.player import ComputerPlayer
from p2pfleet.records.coach import review_match
from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.game.presets import CLASSIC
from tests.benchmarks import habits
from tests.benchmarks.coach import SHOOTERS
from tests.support.duel import GUEST, HOST, KEYS, NEW_YEAR, Duel
from tests.support.records import keep

NAMES = {HOST: "Red", GUEST: "Computer (hard)"}


def series(home, placing, shooter, matches, seed=0):
    """Play the host against the hard level, keep the records, and return their audits."""
    (home / "computer").mkdir(parents=True)
    (home / "computer" / "identity.key").write_bytes(KEYS[GUEST].private_bytes_raw())
    rng, audits = Random(seed), []
    computer = ComputerPlayer(Level.HARD, rng)
    computer.habits = Habits(CLASSIC)
    for number, fleet in enumerate(islice(placing(rng), matches)):
        fleets = {HOST: fleet, GUEST: computer.choose_fleet(CLASSIC)}
        duel = Duel(CLASSIC, number, fleets=fleets, names=NAMES, format=1, time=NEW_YEAR + number)
        duel.aim = lambda known, size, referee=duel.referee: (
            SHOOTERS[shooter](known, size, rng)
            if referee.owed is HOST
            else computer.choose_salvo(known, size)
        )
        keep(home, duel.play())
        audits.append(audit := Audit(duel.referee))
        computer.habits.learn(Meeting.of(HOST, fleet, audit.turns))
    return audits


def test_ships_on_the_edges_where_they_were_expected_are_the_first_lesson(home):
    first, *_, last = series(home, habits.edge, "hunts and targets", 3)
    red, computer = review_match(last, home).players.values()
    saved = 43 - computer.score.shots
    assert last.winner is GUEST
    assert saved > 10
    assert (red.lessons[0].topic, red.lessons[0].cost) == ("predictable", saved)
    assert f"expect them along the edges, and saved {saved} shots." in red.lessons[0].text
    assert computer.score.reasons == "It had learnt where to look."
    # The computer knew nothing then, whatever the folder holds now.
    lessons = review_match(first, home).players[HOST].lessons
    assert "predictable" not in [lesson.topic for lesson in lessons]


def test_the_hard_level_owns_up_to_remembering_a_fleet(home):
    *_, last = series(home, habits.repeated, "medium", 2)
    lesson = review_match(last, home).players[HOST].lessons[0]
    assert lesson.topic == "reused"
    assert "it remembered this fleet" in lesson.text


def test_a_quick_loss_with_a_fleet_placed_at_random_is_not_blamed_on_the_placing(home):
    reviews = [
        review_match(one, home).players for one in series(home, habits.uniform, "easy", 3, seed=1)
    ]
    assert min(players[GUEST].score.over_par for players in reviews[1:]) <= -3
    for players in reviews:
        assert not {"predictable", "reused"} & {lesson.topic for lesson in players[HOST].lessons}
        assert "luck" in players[GUEST].score.reasons


def test_a_fleet_hidden_from_the_usual_first_shots_is_not_called_bad_luck(home):
    first, *_, last = series(home, habits.uniform, "medium", 3)
    red = review_match(last, home).players[HOST]
    lost = red.score.shots - red.score.par - red.score.mistakes
    assert red.score.reasons.endswith(f", and the computer's hiding places cost {lost}.")
    assert (red.lessons[0].topic, red.lessons[0].cost) == ("same_opening", lost)
    # Even at a first meeting its fleet is not placed at random.
    red = review_match(first, home).players[HOST]
    assert "luck" not in red.score.reasons
    assert "same_opening" not in [lesson.topic for lesson in red.lessons]
