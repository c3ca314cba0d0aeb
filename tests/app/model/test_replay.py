"""The steps of a replay, and the findings that go with them."""

from datetime import datetime

import pytest
from msgspec.structs import replace

from p2pfleet import wording
from p2pfleet.failure import Failure
from p2pfleet.model.grids import Mark
from p2pfleet.model.pages.replay import ReplayPage
from p2pfleet.model.replay import ReplayModel
from p2pfleet.model.timeline import Timeline, step_picture
from p2pfleet.records.coach import review_match
from p2pfleet.records.findings import checks, honesty_text, verdict_text
from p2pfleet_protocol.fairplay.record import audit
from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.game.squares import square_name
from tests.app.model.person import at
from tests.protocol.fairplay.make_vectors import VECTORS
from tests.support.duel import GUEST, HOST, Duel, squares
from tests.support.records import invoke, scripted, won_by


def timeline_of(name):
    return Timeline(audit((VECTORS / f"{name}.fleet").read_bytes()))


@pytest.mark.parametrize(
    ("name", "title", "text", "offence"),
    [
        ("false-answer", "Turn 11", "Red fired at E3.", '"miss" at E3, but their Cruiser is there'),
        ("bad-proof", "Turn 5", "Red fired at G1.", '"miss" at G1 with a proof that does not'),
        ("shot-repeated", "Turn 4", "Blue fired at J10.", "J10 was shot before"),
        ("liar-wins", "Turn 3", "Red fired at A1, I10, G6, F8, G5: no hits.", "true count is 1"),
        ("false-coin", "The toss", "Each player seals a coin", "tossed a coin other than"),
        (
            "illegal-fleet",
            "The reveal",
            "At the end each player shows",
            "played with an illegal fleet",
        ),
    ],
)
def test_the_offence_has_its_own_step_and_says_what_was_false(name, title, text, offence):
    timeline = timeline_of(f"cheat-{name}")
    step = next(step for step in timeline.steps if step.offence)
    assert (step, step.title) == (timeline.steps[timeline.offence_at], title)
    assert step.text.startswith(text)
    assert step.offence.startswith("Blue (guest) ")
    assert offence in step.offence
    lines = invoke("replay", VECTORS / f"cheat-{name}.fleet").stdout.splitlines()
    assert [line.split(":")[0] for line in lines if offence in line] == [title, "Verdict"]


def test_a_lie_is_marked_from_its_own_step_and_not_the_honest_turn_before():
    timeline = timeline_of("cheat-false-answer")
    assert [timeline.lies(GUEST, at) for at in (10, 11, 12)] == [set(), *[set(squares("E3"))] * 2]
    assert (timeline.lies(HOST, 11), timeline.aimed(GUEST, 11)) == (set(), squares("E3"))


def test_a_ship_is_drawn_sunk_from_the_step_that_says_so():
    timeline = timeline_of("cheat-false-answer")
    assert "Destroyer sunk" in timeline.steps[7].text
    charts = list(timeline.charts(GUEST))
    assert [charts[at][squares("G1")[0]] for at in (6, 7)] == [Mark.HIT, Mark.SUNK]
    assert charts == [step_picture(timeline, GUEST, at).chart for at in range(13)]


def test_in_format_2_a_lie_has_its_step_at_the_answer_that_carries_it():
    duel = scripted("D4 D4 A1", format=2, entries=11)
    true = duel.seats[GUEST].routine()
    lie = duel.forge(GUEST, replace(true, hits=0, marks=(0,)))
    timeline = Timeline(audit(duel.record + lie))
    assert [step.title for step in timeline.steps[timeline.offence_at :]] == ["Turn 3", "Verdict"]
    assert timeline.steps[3].text == "Red fired at A1."
    assert timeline.steps[3].offence.startswith('Blue (guest) answered "miss"')
    assert timeline.lies(GUEST, 3) == set(squares("A1"))
    assert verdict_text(timeline.audit).endswith("Red (host) wins by forfeit.")


def test_a_false_fleet_has_a_step_at_its_commit_and_is_not_called_proved():
    duel = Duel().play(3)
    commit = duel.seats[GUEST].routine()
    found = audit(duel.record + duel.forge(GUEST, replace(commit, fleet=bytes(32))))
    assert [step.title for step in Timeline(found).steps] == ["Start", "Placing", "Verdict"]
    assert [check for check in checks(found) if "legal" in check] == [
        "The sealed fleet of Red is proved legal."
    ]


def test_a_shot_that_waits_for_its_answer_is_a_step():
    timeline = Timeline(Audit(scripted("D4 C4", entries=9).referee))
    assert timeline.steps[2].text == "Blue fired at C4. The record holds no answer."
    assert timeline.steps[2].offence == ""
    assert timeline.offence_at is None


def test_format_2_leaves_nothing_unproved():
    found = Audit(scripted("A1 D4", format=2, entries=10).referee)
    assert honesty_text(found, GUEST).endswith("a fleet proved legal and 1 answer proved true")
    assert "2 answers were proved true of the sealed fleets." in checks(found)
    assert honesty_text(Audit(Duel().referee), HOST) == "has not committed to a fleet"


@pytest.mark.parametrize(
    ("seconds", "shown"),
    [
        (0, "1970-01-01 00:00"),
        (35_691_019_200, "3101-01-02 12:00"),
        (253_370_764_800, "9999-01-01 00:00"),
    ],
)
def test_any_legal_date_shows_where_the_system_refuses_it(monkeypatch, seconds, shown):
    class AsOnWindows(datetime):
        def astimezone(self, tz=None):
            raise OSError(22, "Invalid argument")

        fromtimestamp = astimezone

    assert abs(int(wording.date_text(seconds)[:4]) - int(shown[:4])) <= 1
    monkeypatch.setattr(wording, "datetime", AsOnWindows)
    assert wording.date_text(seconds) == shown


def test_every_false_answer_of_a_liar_is_marked_and_not_only_the_first():
    timeline = timeline_of("cheat-liar-wins")
    fleet = timeline.audit.revealed(GUEST)
    false = [
        turn.number
        for turn in timeline.audit.answers(GUEST)
        if turn.answer.hits != len(fleet.ship_at.keys() & turn.salvo)
    ]
    assert [at for at, step in enumerate(timeline.steps) if step.offence] == false == [3, 5, 7]
    assert timeline.steps[5].offence == "That was false too. The truth: 2 hits."
    assert len(timeline.lies(GUEST, 5)) == 10


def test_in_a_salvo_a_square_that_is_tried_takes_the_place_of_the_costliest(home):
    found = audit((VECTORS / "fair-salvo-fixed.fleet").read_bytes())
    model = ReplayModel(found, home, review_match(found, home))
    model.go(model.lessons.costliest()[0].turn.number)
    worst = max(model.turn_review.slips, key=lambda slip: slip.cost)
    line = model.try_again((worst.better,))
    assert line.text.startswith(f"With {square_name(worst.better)} for {square_name(worst.square)}")
    assert line.tone == "good"
    assert "was fired" in model.try_again((worst.square,)).text
    six = model.timeline.shots_at(model.step.target, model.position - 1).unshot()[:6]
    assert "takes 5 squares" in model.try_again(tuple(six)).text


def test_the_end_of_a_replay_counts_the_winners_own_shots():
    assert Timeline(Audit(won_by(GUEST).referee)).steps[-1].text.startswith("Blue won in 2 shots.")


async def test_a_review_that_fails_says_why_and_leaves_the_replay_open(home, monkeypatch):
    def fail(*_, **__):
        raise Failure("A worker was killed.")

    monkeypatch.setattr("p2pfleet.model.replay.lessons.review_match", fail)
    model = ReplayModel(Audit(won_by(GUEST).referee), home)
    async with at(home, lambda navigator: ReplayPage(navigator, model)) as red:
        await red.reach(ReplayPage)
        assert model.lessons.score_lines() == ["A worker was killed."]
