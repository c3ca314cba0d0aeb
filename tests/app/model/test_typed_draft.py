"""Fleets as people draw and save them: the same from a whole text as from its lines, one by one."""

import json
from dataclasses import replace
from random import Random

import pytest

from p2pfleet.json_forms import fleet_json
from p2pfleet.model.grids import Mark, chart
from p2pfleet.model.match.typed_draft import TypedDraft
from p2pfleet.ui.plain.grids import TitledGrid, two_grids
from p2pfleet_protocol.game.errors import GameError
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.placing import random_fleet
from p2pfleet_protocol.game.presets import CLASSIC, PRESETS, name_ships
from p2pfleet_protocol.game.typed import fleet_text, parse_fleet
from tests.support.duel import SMALL, random_rules, squares

BERTHS = ["A1 A2 A3 A4 A5", "C1 D1 E1 F1", "E5 E6 E7", "G5 G6 G7", "J9 J10"]
FLEET = Fleet(tuple(map(squares, BERTHS)))
LIST = "Carrier A1 across\nBattleship C1 down\nCruiser E5 across\nSubmarine G5 h\nDestroyer J9 h"
JSON = fleet_json(CLASSIC, FLEET)
LETTERS, NUMBERS = list("ABCDEFGHIJ"), [str(number) for number in range(1, 11)]


def drawn(marks="XXXXX", water=".", gap=" ", left=None, top=None, row="{}", under=None):
    cells = [[water] * 10 for _ in range(10)]
    for mark, berth in zip(marks, FLEET.berths, strict=True):
        for square in berth:
            cells[square.row][square.column] = mark
    rows = [[label, *line] for label, line in zip(left, cells, strict=True)] if left else cells
    lines = [row.format(gap.join(line)) for line in ([["", *top]] if top else []) + rows]
    return "\n".join([lines[0], *filter(None, [under]), *lines[1:]])


def typed(rules, text):
    """The fleet must come with the last line: one left over would be taken for a shot."""
    draft = TypedDraft(rules)
    *earlier, last = (line.strip(" ") for line in text.splitlines())
    for line in earlier:
        assert draft.take(line) is None, line
        assert draft.progress()
    return draft.take(last)


FORMS = {
    "other names": "Patrol Boat J9-J10\nAircraft Carrier A1 across\nBattle-ship C1 v\n"
    "U-boat G5 h\nHeavy Cruiser E5 h",
    "a box's names": "Carrier A1 h\nBattleship C1 v\nDestroyer E5 h\nSub G5 h\nPatrol Boat J9 h",
    "a box's ends": "Destroyer (3) E5-E7\nCarrier A1 h\nBattleship C1 v\nSub G5 h\nPT boat J9 h",
    "bold names": "- **Carrier** (5 squares): A1 across\nBattleship,4,C1,down\nE5 h\nG5 h\nJ 9-10",
    "a ruled list": LIST.replace("\n", "\n----------\n"),
    "a fence": f"```text\n\n{LIST}\n```",
    "a fence of tildes": f"My fleet:\n~~~\n{LIST}\n~~~",
    "a header": "Ship,Start,Direction\n" + LIST.replace(" ", ","),
    "a header of words": "Ship   Start  Direction\n" + LIST,
    "empty rows": ",,,\nShip;Start;Direction\n" + LIST.replace(" ", ";").replace("\n", "\n;;;\n"),
    "more columns": "#,Notes,Length,Row,Column,Orientation\n1,by B2,2,J,9,H\n2,,3,E,5,H\n"
    '3,"big, slow",5,A,1,H\n4,,4.0,C,1.0,V\n5,,3,G,5,H',
    "a Markdown table": "| Ship | From | To |\n|---|:-:|---|\n| Patrol Boat | J9 | J10 |\n"
    "| Submarine | G5 | G7 |\n| Cruiser | E5 | E7 |\n| Carrier | A1 | A5 |\n| | C1 | F1 |",
    "squares in a cell": 'Name,Squares\nCarrier,"A1,A2,A3,A4,A5"\nBattleship,C1,D1,E1,F1\n'
    "Cruiser,E5 E6 E7\nSubmarine,G5-G7\nDestroyer,J9;J10",
    "JSON": json.dumps(JSON),
    "indented JSON": json.dumps(JSON[::-1], indent=2),
    "JSON after its key": f'"fleet": {json.dumps(JSON, indent=2)},',
    "JSON for a bot": json.dumps({"type": "begin", "name": "[{", "fleet": JSON}, indent=1),
    "JSON of strings": json.dumps(BERTHS, indent=1).replace('"\n]', '"]'),
    "fenced JSON": f"```json\n{json.dumps(JSON, indent=2)}\n```",
    "a drawing": drawn(),
    "no gaps": drawn("#####", gap=""),
    "labels": "My fleet\n" + drawn(left=LETTERS, top=NUMBERS),
    "row labels, no gaps": drawn("CBRSD", "~", "", [f"{letter} " for letter in LETTERS]),
    "letters on top": drawn(left=NUMBERS, top=LETTERS),
    "ones and zeros": drawn("11111", "0", ",", row="[{}],"),
    "lengths": drawn("54332", "0", left=LETTERS),
    "ship numbers": drawn("01234", "-"),
    "rings for ships": drawn("OOOOO", "-", ""),
    "rings for water": drawn("XXXXX", "O"),
    "letters for water": drawn("SSSSS", "w", ""),
    "emoji": drawn(["🚢"] * 5, "⬜\ufe0f", ""),
    "boxes": drawn(water=" ", gap="][", row="[{}]"),
    "a spreadsheet": drawn(water="", gap=",", left=LETTERS, top=NUMBERS),
    "decimals": drawn(["1.0"] * 5, "0.0", ",", LETTERS, [f"{n}.0" for n in NUMBERS]),
    "a bare spreadsheet": drawn(water="", gap="\t"),
    "an offset spreadsheet": ";;;;\n" + drawn("xxxxx", "", ";", LETTERS, NUMBERS, ";{};"),
    "a Markdown grid": drawn("XXXXX", " ", " | ", LETTERS, NUMBERS, "| {} |", "|-" * 11 + "|"),
    "bars between cells": drawn("XXXXX", "", " | ", NUMBERS, LETTERS),
    "a frame": "+" + "-" * 21 + "+\n" + drawn(row="| {} |"),
    "a fenced drawing": f"```\n{drawn(left=LETTERS, top=NUMBERS)}\n\nX = ship\n```",
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_fleet(form):
    assert parse_fleet(CLASSIC, FORMS[form]) == FLEET
    assert parse_fleet(CLASSIC, FORMS[form].replace("\n", "\r\n") + "\r\n\r\n") == FLEET
    assert typed(CLASSIC, FORMS[form]) == FLEET


@pytest.mark.parametrize("form", ["a header", "more columns", "labels", "fenced JSON"])
def test_words_above_and_below_a_saved_fleet_are_passed_over(form):
    assert parse_fleet(CLASSIC, f"Made in 2026 by Ann\n\n{FORMS[form]}\n\nGood luck!") == FLEET


def test_json_may_have_a_title_and_be_longer_than_a_typed_line():
    rules = replace(CLASSIC, rows=26, columns=26, ships=name_ships([13] * 20))
    fleet = Fleet(tuple(tuple(rules.squares()[26 * row :][:13]) for row in range(20)))
    text = json.dumps(fleet_json(rules, fleet))
    assert parse_fleet(rules, f"// saved\n{text}") == typed(rules, text) == fleet


def test_a_row_of_marks_is_not_taken_for_a_word_or_a_fence():
    rules = replace(SMALL, rows=5, columns=5, ships=name_ships([2, 2, 2, 2]))
    text = "ABC~~\nABC~~\n~~~~~\n~~~DD\n~~~~~"
    assert parse_fleet(rules, text) == typed(rules, text)
    assert fleet_text(typed(rules, text)) == "D4 across, A1 down, A3 down, A2 down"


def test_an_initial_tells_apart_two_ships_of_one_length():
    cruiser, submarine = parse_fleet(CLASSIC, drawn("ABSCD")).berths[2:4]
    assert (cruiser, submarine) == (squares("G5 G6 G7"), squares("E5 E6 E7"))


def test_touching_ships_are_read_unless_they_can_lie_in_two_ways():
    assert fleet_text(parse_fleet(SMALL, "XXX.\n..XX\n....\n....")) == "A1 across, B3 across"
    with pytest.raises(GameError, match=r"Ships touch in the drawing.*a letter of its own"):
        parse_fleet(SMALL, "XXX.\nX...\nX...\n....")
    assert fleet_text(parse_fleet(SMALL, "CDD.\nC...\nC...\n....")) == "A1 down, A2 across"


@pytest.mark.parametrize(
    ("rules", "text", "cause"),
    [
        (SMALL, "XXX.\n....\nX...\n....", "4 squares of ships, but the fleet has 5"),
        (SMALL, "XXX.\n....\nX...\n.X..", "does not show straight ships of 3, 2 squares"),
        (SMALL, "XXX.\n.....\nXX..\n....", "Row B of the drawing has 5 squares, not 4"),
        (replace(SMALL, touching=False), "XXX.\n..XX\n....\n....", "that do not touch"),
        (CLASSIC, drawn(water=" ", left=LETTERS, row="{} |"), "Give every square a mark"),
        (CLASSIC, json.dumps(JSON[:4], indent=1), "The Destroyer is not placed"),
        (CLASSIC, json.dumps([{"fleet": JSON}] * 2), 'more than one "fleet"'),
        (CLASSIC, '{"a":' * 1500 + "1" + "}" * 1500, "JSON is not well formed|none of this"),
        (CLASSIC, "Ship,Row,Column,Direction\nCarrier,1,A,down", "Rows are letters"),
        (CLASSIC, "Ship,Start,End\nPorte-avions,A1,A5", "none of this fleet's ships: Carrier"),
    ],
    ids=range(10),
)
def test_a_refusal_names_the_cause(rules, text, cause):
    for read in (parse_fleet, typed):
        with pytest.raises(GameError, match=cause):
            read(rules, text)


def test_a_drawing_with_a_row_too_few_or_too_many_is_refused():
    for rows in (9, 11):
        with pytest.raises(GameError, match=f"needs 10 rows of 10 marks, and has {rows}"):
            parse_fleet(CLASSIC, "\n".join((drawn().splitlines() * 2)[:rows]))


def test_a_solid_block_of_twenty_ships_is_refused():
    rules = replace(CLASSIC, rows=26, columns=26, ships=name_ships(range(2, 22)))
    marks = ("X" * rules.fleet_area).ljust(rules.area, ".")
    with pytest.raises(GameError, match="Ships touch"):
        parse_fleet(rules, "\n".join(marks[at : at + 26] for at in range(0, rules.area, 26)))


def test_a_drawing_that_is_refused_or_undone_can_be_given_again():
    draft = TypedDraft(SMALL)
    for line in ("XXX.", "undo", "XXX.", "....", "X..."):
        draft.take(line)
    assert draft.progress().startswith("The drawing needs 4 rows of 4 marks, and has 3.")
    with pytest.raises(GameError, match="4 squares of ships"):
        draft.take("....")
    *_, fleet = map(draft.take, ("....", "XXX.", "....", "XX.."))
    assert fleet_text(fleet) == "B1 across, D1 across"


@pytest.mark.parametrize("seed", range(24))
def test_the_grids_that_plain_mode_prints_read_back(seed):
    rng = Random(seed)
    rules = replace(PRESETS["russian"], columns=13) if seed < 4 else random_rules(rng)
    fleet = random_fleet(rules, rng)
    own = chart(Knowledge(rules), fleet)
    for square in rng.sample(rules.squares(), seed % 2 * 9):
        own[square] = Mark.HIT if square in fleet.ship_at else Mark.MISS
    *lines, key = two_grids(rules, TitledGrid("Bo's waters", {}), TitledGrid("Your fleet", own))
    try:
        read = parse_fleet(rules, "\n".join([*lines, key]))
    except GameError as error:
        ambiguous = str(error).startswith("Ships touch") and rules.touching
        if not ambiguous:
            raise
    else:
        assert set(read.berths) == set(fleet.berths)
        assert typed(rules, "\n".join(lines)) == read


def test_two_fleets_side_by_side_are_not_guessed_between():
    both = [TitledGrid("Ann's fleet", chart(Knowledge(CLASSIC), FLEET))] * 2
    with pytest.raises(GameError, match="two fleets"):
        parse_fleet(CLASSIC, "\n".join(two_grids(CLASSIC, *both)))
