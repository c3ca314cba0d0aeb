"""What plain mode reads and says."""

import asyncio
import re
import socket
from contextlib import nullcontext
from dataclasses import replace
from unittest.mock import patch

import pytest

from p2pfleet.cli.terminal import run
from p2pfleet.computer.levels import Level
from p2pfleet.model.navigation import Navigation
from p2pfleet.model.pages.replay import ReplayPage
from p2pfleet.model.profile import Profile
from p2pfleet.model.replay import ReplayModel
from p2pfleet.start.plans import FriendPlan, HostPlan, JoinPlan, Options, PlayPlan, ResumePlan
from p2pfleet.store.settings import Settings, load_settings, save_settings
from p2pfleet.ui.plain import player
from p2pfleet_protocol.fairplay.record import audit
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.presets import CLASSIC, PRESETS, name_ships
from p2pfleet_protocol.game.rules import Answers, Ship
from p2pfleet_protocol.game.typed import fleet_text
from tests.app.ui.typist import TINY, Typist, organiser, skip_time
from tests.protocol.fairplay.make_vectors import VECTORS
from tests.support.duel import squares
from tests.support.programs import PATIENCE, posix_only
from tests.support.records import scripted
from tests.support.terminal import terminals

SOLO = PlayPlan(TINY, Seat.HOST, Level.EASY)
TOGETHER = FriendPlan(TINY, Seat.HOST, "Bo")
ANNS, BOS = "A1 across, C1 across", "B2 across, D3 across"
ANN_WINS = [ANNS, BOS, "B2", "D1", "B3", "D2", "B4", "D3", "D3", "D4", "D4"]


@pytest.fixture(autouse=True)
def no_real_terminal(monkeypatch):
    monkeypatch.setattr(player, "no_echo", nullcontext)


def piped(plan, home, *lines, **options):
    async def play():
        typist = Typist(*lines, None)
        outcome = await typist.sit(plan, home, **options)
        assert outcome.failure is None
        return outcome.state, typist.text

    return run(play())


@pytest.mark.parametrize(
    "lines",
    [
        ["A1 across", "C1 across"],
        ["My fleet:", "", "Destroyer C1 C2", "", "A3-A1"],
        ["D1 across", "# no", "undo", "A1 across", "A2 down", "help", "C1 across"],
        ["D1 across", "Your fleet: Cruiser A1 across, Destroyer C1 across."],
    ],
)
def test_a_fleet_may_come_over_several_lines(home, lines):
    table, text = piped(SOLO, home, *lines, "D4")
    assert (fleet_text(table.fleet), table.audit.turns[0].salvo) == (ANNS, squares("D4"))
    assert "1 ship is not placed. Next: the " in text


@pytest.mark.parametrize(
    "lines",
    [
        ["```", "X X X .", ". . . .", "X X . .", ". . . .", "```"],
        ["Ship,Start,Direction", "Patrol Boat,C1,across", "Cruiser,A1,across"],
    ],
)
def test_no_line_of_a_pasted_fleet_is_taken_for_a_shot(home, lines):
    table, text = piped(SOLO, home, *lines, "D4")
    assert (fleet_text(table.fleet), table.audit.turns[0].salvo) == (ANNS, squares("D4"))
    assert text.count("Your turn") == 2


def test_random_places_the_rest(home):
    assert piped(SOLO, home, "Destroyer D3 h", "random")[0].fleet.berths[1] == squares("D3 D4")


@pytest.mark.parametrize("random", ["ｒａｎｄｏｍ", "\u200bRandom\u200e", "random.", "\u200b"])
def test_a_word_is_read_however_it_was_pasted(home, random):
    table, _ = piped(SOLO, home, random, "D4")
    assert table.audit.turns[0].salvo == squares("D4")


def test_stray_signs_do_not_ask_for_a_random_fleet(home):
    table, _ = piped(SOLO, home, "...", "/", "D1 across", "ｕｎｄｏ", ANNS)
    assert fleet_text(table.fleet) == ANNS


def test_a_rematch_answered_in_another_layout_gets_a_hint(home):
    async def play():
        typist = Typist(ANNS, "resign", "yes", "н", "x" * 2000, "Ｎｏ.", interactive=True)
        await typist.sit(SOLO, home)
        return typist.text.partition("Rematch?")[2]

    text = run(play())
    assert ("switch your keyboard layout" in text, text.count("Rematch?")) == (True, 2)


def test_a_ship_called_say_is_placed_and_not_sent_as_chat(home):
    plan = replace(SOLO, rules=replace(TINY, ships=(Ship("Say", 2),)))
    table, text = piped(plan, home, "Say A1 down")
    assert (fleet_text(table.fleet), "said" in text) == ("A1 down", False)


def test_the_first_prompt_and_any_unknown_word_point_to_help(home):
    _, text = piped(SOLO, home, "state", ANNS, "state", "what now?", "помощь", "K1")
    assert "for a random one. Type help for more.\n" in text
    assert (text.count("Type help for more"), text.count("Type help for the words")) == (1, 3)
    assert "switch your keyboard layout" in text


def test_board_says_where_your_ships_are_and_keys_what_the_match_does_not(home):
    table, text = piped(SOLO, home, ANNS, "board", "keys")
    match, asked = text.split("Your turn", 1)
    assert "Your fleet: Cruiser A1 to A3, Destroyer C1 to C2." in asked
    for part in (table.audit.players[Seat.GUEST].key[:4].hex(" ", 2), str(table.record)):
        assert (part in match, part in asked) == (False, True)


def test_two_at_one_keyboard_are_named_and_no_fleet_shows_before_the_end(home):
    lines = ["A1 across, A2 down", *ANN_WINS[:3], "board", "board c", *ANN_WINS[3:]]
    table, text = piped(TOGETHER, home, *lines)
    during, end = re.sub(r"as in: .*", "", text).split("Ann wins in 5 shots.\n")
    assert (table.audit.verdict, table.audit.winner) == ("fair", Seat.HOST)
    assert re.findall(r"(\w+)(?:: Place|'s turn)", during)[:5] == ["Ann", "Ann", "Bo", "Ann", "Bo"]
    assert not re.search(r"A[123]|C[12]|across|unhit", during)
    assert "Bo's Cruiser goes down. Still afloat: Destroyer." in during
    assert during.count("Both fleets are placed") == 1
    assert end.splitlines()[:2] == [
        "Bo made 0 hits in 4 shots.",
        "Ann took 5 shots.",
    ]
    assert end.splitlines()[-2].startswith("Verdict: fair.")
    assert end.endswith(f"Record: {table.record}\n")


def test_the_ledger_counts_salvos_as_the_log_does_and_names_what_sank(home):
    plan = replace(TOGETHER, rules=replace(TINY, shots=2, answers=Answers.COUNT))
    _, text = piped(plan, home, ANNS, BOS, "D3 A1", "B1 B2", "D4 A2", "B3 B4", "ledger")
    assert re.findall(r"Ledger.*", text) == [
        "Ledger, salvo 1: 1 hit among D3, A1.",
        "Ledger, salvo 2: 1 hit among D4, A2; sank the Destroyer.",
    ]


def test_a_person_gets_par_lessons_and_a_personal_best(home, monkeypatch):
    monkeypatch.setattr("p2pfleet.ui.plain.sitting.REVIEW_WAIT", None)

    async def play():
        slower = [ANNS, BOS, "A1", "B1", *ANN_WINS[2:]]
        for lines in (slower, ANN_WINS):
            typist = Typist(*lines, "no", interactive=True)
            await typist.sit(TOGETHER, home)
        return typist.text

    assert re.search(
        r"Bo made .*\nAnn took 5 shots; par is about \d+\. .* good luck saved \d+\.\n"
        r"Ann: Your quickest win under custom 4x4 rules: 5 shots, down from 6\.\n"
        r"Bo: .*\nAnn: .*\n"
        r"(?s:.*)Verdict: .*\nRecord: .*\nRematch",
        run(play()),
    )


def test_only_a_large_fleet_is_a_wait_worth_explaining(home, monkeypatch):
    monkeypatch.setattr("p2pfleet.model.match.narrator.SLOW_PROOF", 40)
    large = replace(SOLO, rules=replace(TINY, rows=5))
    assert ["Locking" in piped(plan, home, "")[1] for plan in (SOLO, large)] == [False, True]


@pytest.mark.parametrize("late", [[], ["A1-A3", "C1", "F6"], ["[", '"A1"', "random", "resign"]])
def test_after_time_runs_out_in_placing_nothing_is_fired_until_an_empty_line(home, late):
    async def play():
        rules = replace(TINY, rows=6, columns=6, ships=name_ships([3, 1, 1]))
        sitting = (ann := Typist()).sit(replace(SOLO, rules=rules, clock=600), home)
        await ann.expect("Place your fleet")
        skip_time(1800)
        await ann.expect(r"Time ran out(?s:.*)Give an empty line to go on")
        ann.type(*late, "", "D4", None)
        assert (await sitting).state.audit.turns[0].salvo == squares("D4")
        assert ann.text.count("That was ignored") == len(late)

    run(play())


def test_no_line_of_a_late_fleet_is_held_in_the_opponents_turn(home):
    async def play():
        ann, bo = Typist(interactive=True), Typist(BOS, interactive=True)
        anns = ann.sit(HostPlan(TINY, Seat.GUEST, None, 0, clock=600), home)
        port = int((await ann.expect(r"On the other machine, run: .*:(\d+)"))[1])
        bos = bo.sit(JoinPlan((("127.0.0.1", port),)), home.with_name("bo"), "Bo")
        await ann.expect("Bo is ready")
        skip_time(1800)
        await ann.expect(r"Time ran out(?s:.*)Both fleets are placed")
        ann.type("A1", "C1", "", "D4")
        await ann.expect("That is held for your turn")
        bo.type("B1")
        assert (await ann.expect("You fired at (..)"))[1] == "D4"
        for typist in ann, bo:
            typist.type("leave")
        await asyncio.gather(anns, bos)

    run(play())


@pytest.mark.parametrize(("lines", "options"), [([ANNS, BOS], {}), ([BOS], {"fleet": ANNS})])
def test_two_at_one_keyboard_are_told_once_how_to_give_a_fleet(home, lines, options):
    assert piped(TOGETHER, home, *lines, **options)[1].count("Give each ship's top left") == 1


def test_the_clock_is_told_and_a_late_line_is_never_taken_in_silence(home):
    async def play():
        ann = Typist("Destroyer D3 across")
        sitting = ann.sit(replace(SOLO, clock=600), home)
        await ann.expect(r"600 seconds a turn(?s:.*)Next: the Cruiser.* 1\d\d\d s left")
        skip_time(1800)
        await ann.expect(r"Time ran out(?s:.*)Destroyer D3 to D4")
        ann.type("A1 across", "")
        await ann.expect(r"That was ignored(?s:.*)Your turn.* \d+ s left")
        skip_time(600)
        fired = await ann.expect(r"Time ran out, so (..) was fired for you(?s:.*)Your turn")
        ann.type(late := "A2" if fired[1] == "A1" else "A1", None)
        await ann.expect("came after time ran out, so it is taken for this turn")
        turns = (await sitting).state.audit.turns
        assert turns[0].salvo + turns[2].salvo == squares(f"{fired[1]} {late}")

    run(play())


@pytest.mark.parametrize("late", ["A4", "yes"])
def test_a_late_line_does_not_act_for_the_other_player(home, late):
    async def play():
        both = Typist(ANNS, BOS, "resign", interactive=True)
        sitting = both.sit(replace(TOGETHER, clock=600), home)
        await both.expect("Ann, resign?")
        skip_time(600)
        await both.expect(r"was fired for Ann(?s:.*)Give an empty line")
        both.type(late, "", "D1", None)
        await both.expect(r"That was ignored(?s:.*)Bo's turn")
        assert (await sitting).state.audit.turns[1].salvo == squares("D1")

    run(play())


async def seated(home, **terms):
    """Ann waits at a terminal for Bo, who has pasted her whole line at the code prompt."""
    ann, bo = Typist(interactive=True), Typist(interactive=True)
    anns = ann.sit(HostPlan(TINY, Seat.GUEST, "123456", 0, **terms), home)
    line = await ann.expect(r"On the other machine, run: .*:(\d+).*")
    bo.type(line[0], BOS)
    bos = bo.sit(JoinPlan((("127.0.0.1", int(line[1])),)), home.with_name("bo"), "Bo")
    await ann.expect("Place your fleet")
    ann.type(ANNS)
    await bo.expect("Your turn")
    await ann.expect("Both fleets are placed")
    assert ann.text.count("Bo is ready") == 1
    return ann, anns, bo, bos


def test_words_work_in_the_opponents_turn_and_moves_are_held(home):
    async def play():
        ann, anns, bo, bos = await seated(home)
        ann.type("A4", "undo", "B2", "time", "stop", "say your go")
        await bo.expect('Ann said: "your go"')
        await ann.expect(r"held for your turn(?s:.*)Bo has taken \d+ s(?s:.*)Nobody is overdue")
        bo.type("D4")
        await ann.expect("Shot 1: You fired at B2")
        ann.type("leave")
        await bo.expect("Ann left")
        bo.type(None)
        assert [len(one.state.audit.turns) for one in await asyncio.gather(anns, bos)] == [2, 2]

    run(play())


def test_out_of_turn_resign_asks_at_once_and_no_held_line_answers_it(home):
    async def play():
        ann, anns, bo, bos = await seated(home)
        ann.type("brb 5", "d4", "resign")
        await ann.expect(r"is neither a row.*\nThat is held.*\nResign\?")
        bo.type("D4")
        await ann.expect("Bo fired at D4")
        ann.type("y")
        await asyncio.gather(bo.expect("You win by resignation"), ann.expect("Rematch"))
        ann.type("no")
        assert [len(one.state.audit.turns) for one in await asyncio.gather(anns, bos)] == [1, 1]
        assert ann.text.count("Resign?") == 1

    run(play())


def test_enter_twice_at_one_keyboard_neither_places_nor_fires_for_the_other(home):
    async def play():
        both = Typist(ANNS, "", BOS, "", "B2", "", "D1", None, interactive=True)
        return (await both.sit(TOGETHER, home)).state.audit.turns, both.text

    turns, text = run(play())
    assert [(turn.salvo, turn.answer.hits) for turn in turns] == [
        (squares("B2"), 1),
        (squares("D1"), 0),
    ]
    assert "Bo: Place your fleet, or type random" in text


def test_last_status_score_and_a_column_are_told_and_the_prompt_is_terse(home):
    lines = [ANNS, BOS, "last", "B3", "D1", "D3", "A3", "last", "status", "score", "board 3"]
    table, text = piped(TOGETHER, home, *lines, "board 5")
    assert text.split("Shot 2: Bo fired at A3: hit, Cruiser.\n", 1)[1].split("Ann's turn.\n") == [
        "",
        "Shot 2: Ann fired at D3: hit, Destroyer.\nShot 2: Bo fired at A3: hit, Cruiser.\n",
        "It is Ann's turn to fire.\nBo's ships afloat: Cruiser and Destroyer.\n"
        "Ann's ships afloat: Cruiser and Destroyer.\n",
        "Ann: 0 of 2 ships sunk, with 2 hits in 2 shots.\n"
        "Bo: 0 of 2 ships sunk, with 1 hit in 2 shots.\n",
        "Their column 3: hit at B, D.\nYour column 3: hit at A.\n",
        "Name a row from A to D or a column from 1 to 4, as in: board C\n",
        "",
    ]
    assert "Nobody has fired yet." in text
    assert table.record.stem[:6] not in text


def test_a_hint_is_for_its_player_alone_and_outlasts_a_resume_and_a_rematch(home):
    table, first = piped(
        replace(TOGETHER, hinted=frozenset({Seat.GUEST})), home, *ANN_WINS[:4], "hint"
    )
    assert re.findall(r"Hint for (\w+)", first) == ["Bo"]
    assert "Ann plays this match without hints." in first

    async def play():
        lines = [*ANN_WINS[4:], "yes", ANNS, BOS, "A1", "D4", None]
        both = Typist(*lines, interactive=True)
        await both.sit(ResumePlan(table.record.stem), home)
        return both.text.split("Rematch?")

    for text in run(play()):
        assert set(re.findall(r"Hint for (\w+)", text)) == {"Bo"}
    assert {"A2", "B1"} < set(re.findall(r"Hint for Bo.*", text)[-1].split())  # beside their hit


def test_one_word_stops_waiting_for_an_overdue_opponent(home):
    async def play():
        ann, anns, bo, bos = await seated(home, clock=600, watchers=True)
        assert re.search(r"600 seconds a turn(?s:.*)may watch(?s:.*)Place your fleet", bo.text)
        bo.type("leave")
        await asyncio.gather(bos, ann.expect("Bo left"))
        skip_time(700)
        await ann.expect(r"Bo is overdue.\nType stop")
        ann.type("stop")
        assert (await anns).timed_out

    run(play())


def chosen(home, *lines):
    """The plan that those lines lead to from the menu, and all that was said."""
    plans = [None]

    def start(navigation, plan):
        plans.append(plan)
        navigation.quit()

    async def choose():
        await (typist := Typist(*lines, None, interactive=True)).sit(None, home, name=None)
        return plans[-1], typist.text

    with patch.object(Navigation, "start", start):
        return run(choose())


def test_the_menu_takes_words_a_friend_and_a_pasted_command(home):
    assert chosen(home, "friend", "", "Bo", "")[0] == FriendPlan(CLASSIC, None, "Bo")
    assert chosen(home, "1", "rules", "Salvo", "level", "hard", "")[0] == PlayPlan(
        PRESETS["salvo"], None, Level.HARD
    )
    plan, text = chosen(home, "3", "p2pfleet join 127.0.0.1:4000 --code 123-456")
    assert (plan.addresses, plan.code, "Continue" in text) == (
        (("127.0.0.1", 4000),),
        "123456",
        False,
    )


def test_enter_continues_an_unfinished_match_and_every_line_keeps_its_number(home):
    save_settings(home, Settings("Ann"))  # or the first match would change the name in the menu
    before = re.findall(r"\d+\. .*", chosen(home)[1])
    table, _ = piped(SOLO, home, "")
    plan, text = chosen(home, "")
    *usual, last = re.findall(r"\d+\. .*", text)
    assert (plan, ". Continue: " in last) == (ResumePlan(table.record.stem), True)
    assert usual == before


def test_a_listed_player_who_cannot_be_switched_to_is_explained(home):
    save_settings(home, Settings("Computer (hard)"))
    assert "Only the computer is called" in chosen(home, "switch", "1")[1]


@pytest.mark.parametrize("word", ["/leave", "Leave.", "ｑｕｉｔ"])
async def test_between_a_tournaments_matches_leave_is_read_as_in_a_match(home, word):
    async with organiser(home / "olga") as (_, plan):
        ann = Typist(interactive=True)
        sitting = ann.sit(plan, home, timeout=PATIENCE)
        await ann.expect("Waiting for Olga's tournament to start")
        ann.type(word, None)
        await sitting
    assert "Type leave to stop" not in ann.text


@posix_only
def test_on_a_terminal_neither_of_two_fleets_is_echoed():
    with terminals() as terminal:
        both = terminal(
            *(
                "play",
                "--plain",
                "--name",
                "Ann",
                "--friend",
                "Bo",
                "--grid",
                "4x4",
                "--ships",
                "3,2",
            ),
            size=(120, 100),
        )
        both.expect("is not shown")
        both.press("a1-a3, c1-c2", "Enter", "b2-b4, d3-d4", "Enter")
        both.expect("'s turn")
        both.press("leave", "Enter")
        both.expect("exit code 3")
        assert not re.search(r"[a-d]\d-[a-d]\d|■", both.text)
        assert "\nleave" in both.text


def test_joining_remembers_the_address(home):
    chosen(home, "3", "127.0.0.1:4000")
    assert "Last time: 127.0.0.1:4000" in chosen(home, "3")[1]


async def test_a_new_player_is_asked_their_name_and_the_menu_comes_back_after_a_match(home):
    lines = "friend", "Your friend", "Bo", "", "Zoë", "leave", "quit"
    await (zoe := Typist(*lines, interactive=True)).sit(None, home, name=None)
    assert Profile(Options(home)).name == "Zoë"
    assert re.search(r"Zoë: Place your fleet(?s:.*)The match is kept(?s:.*)Continue", zoe.text)


async def replayed(home, record, *lines, draws=False):
    model, typist = ReplayModel(audit(record), home), Typist(*lines, interactive=True)
    typist.draws = draws
    await typist.sit(lambda navigator: ReplayPage(navigator, model), home)
    return typist.text


async def test_a_replay_steps_to_the_lie_and_back(home):
    record = (VECTORS / "cheat-false-answer.fleet").read_bytes()
    text = await replayed(home, record, "lie", "back", "Turn ７.", "99", "и", "end", draws=True)
    steps = re.findall(r"^(Turn \d+: \w+|The match was|\"и\" is Cyrillic|.*the lie)", text, re.M)
    assert "the lie" in steps[0]
    assert steps[1:] == [
        *("Turn 11: Red", "Turn 10: Blue", "Turn 7: Red"),
        *("The match was", '"и" is Cyrillic'),
    ]


async def test_a_replay_hides_the_ships_and_says_what_another_square_would_cost(home):
    typed = "try b1", "2", "board", "chances", "B 1", "try again c3", "A1", "ships", "end"
    text = await replayed(home, scripted("A1 B2 D4 C3 A2").record, *typed)
    hidden, shown = text.split("Red's fleet: Destroyer A1")
    for words in (
        "Go to a shot first.",
        "Shot 2: Red fired at D4: miss. No ship could be at D4. It cost 1 shot",
        "The likeliest were A2 50%, B1 50%",
        "B1 would have cost nothing; D4 cost 1 shot.",
        "C3 would have cost 1 shot",
        "A1 was shot before.",
    ):
        assert words in hidden
    assert "unhit ship" not in hidden
    assert "Red took 3 shots" in shown


async def test_an_organiser_is_asked_before_a_ruling(home):
    async with organiser(home / "olga") as (olga, plan):
        sitting = Typist().sit(plan, home, timeout=PATIENCE)
        await olga.expect("Ann has joined")
        olga.type("remove Ann", "no")
        await olga.expect(r"Remove Ann\? They cannot come back.*\nNothing was done")
        assert "is removed" not in olga.text
        olga.type("remove Ann", "yes")
        await olga.expect("Ann is removed")
        await sitting


async def test_a_ruling_with_words_that_do_not_fit_its_match_is_refused(home):
    async with organiser(home / "olga") as (olga, plan):
        players = {name: Typist(interactive=True) for name in ("Ann", "Bo", "Cy")}
        sittings = []
        for name, typist in players.items():
            sittings.append(typist.sit(plan, home / name, name, timeout=PATIENCE))
            await olga.expect(f"{name} has joined")
        olga.type("start")
        (resting,) = players.keys() - (await olga.expect(r"Match 1: (\w+) vs (\w+)")).groups()
        olga.type("void 1 2", f"replay 1 {resting}", "void match 1.", "no")
        await olga.expect(rf'called "2".\n{resting} is not in match 1.\nVoid match 1\?')
        for typist in players.values():
            typist.type("leave")
        await asyncio.gather(*sittings)


async def test_a_host_who_waits_for_a_guest_is_heard(home):
    ann = Typist("resign", "leave", interactive=True)
    outcome = await asyncio.wait_for(ann.sit(HostPlan(TINY, Seat.HOST, None, 0), home), PATIENCE)
    assert (outcome.state, outcome.failure) == (None, None)
    assert "Nobody has joined yet" in ann.text


async def test_a_guest_is_told_whom_they_wait_for_and_how_to_stop(home):
    bo = Typist(interactive=True)
    with socket.socket(type=socket.SOCK_DGRAM) as silent:
        silent.bind(("127.0.0.1", 0))
        sitting = bo.sit(JoinPlan((silent.getsockname(),)), home, timeout=PATIENCE)
        await bo.expect(r"Connecting to .*127\.0\.0\.1.* Ctrl-C stops")
        bo.navigation.quit()
        await sitting


@pytest.mark.discovery
@pytest.mark.parametrize("name", [None, "Amy"])
async def test_a_guest_who_looks_for_a_game_is_told_once_how_to_stop(home, name):
    bo = Typist(interactive=True)
    sitting = bo.sit(JoinPlan(name=name), home, timeout=PATIENCE)
    await bo.expect(f"Looking for {name or 'games on this network'}… Ctrl-C stops")
    bo.navigation.quit()
    await sitting
    assert bo.text.count("Looking for") == 1


@pytest.mark.parametrize("word", ["back", "Leave"])
async def test_a_word_for_help_or_for_going_back_is_never_taken_for_a_name(home, word):
    save_settings(home, Settings("Ann"))
    ann = Typist("settings", "rename", "help", word, "back", None, interactive=True)
    await ann.sit(None, home, None)
    assert ann.text.count("Rename? Enter keeps") == 2
    assert load_settings(home).name == "Ann"


@pytest.mark.parametrize("word", ["help", "?"])
async def test_help_at_a_list_that_also_takes_a_name_makes_no_player(home, word):
    save_settings(home, Settings("Ann"))
    ann = Typist("switch", word, "back", None, interactive=True)
    await ann.sit(None, home, None)
    assert "Type your answer on one line, or type back." in ann.text
    assert load_settings(home) == Settings("Ann")


async def test_hiding_the_fleet_says_so_and_keeps_it_out_of_the_board(home):
    ann = Typist(ANNS, "hide", "board", "hide", None)
    await ann.sit(SOLO, home)
    hidden = await ann.expect("(?s)Your fleet is hidden.(.*)Your fleet is shown again.")
    assert ("Your ships afloat" in hidden[1], "A1" in hidden[1]) == (True, False)
