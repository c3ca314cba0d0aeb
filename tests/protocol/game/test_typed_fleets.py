"""Fleets as people type them, and as the program prints them."""

import json
import re
from dataclasses import replace
from random import Random

import pytest
from hypothesis import assume, example, given
from hypothesis import strategies as st

from p2pfleet.json_forms import fleet_json
from p2pfleet_protocol.game.errors import GameError, IllegalRules
from p2pfleet_protocol.game.placing import random_fleet
from p2pfleet_protocol.game.presets import CLASSIC, PRESETS, name_ships
from p2pfleet_protocol.game.rules import Ship, check_rules
from p2pfleet_protocol.game.squares import square_name
from p2pfleet_protocol.game.typed import fleet_text, fleet_words, parse_fleet, parse_placed
from tests.support.duel import random_rules, squares

FLEET = "A1 across, C1 down, E5 across, G5 across, J9 across"
BERTHS = ["A1 A2 A3 A4 A5", "C1 D1 E1 F1", "E5 E6 E7", "G5 G6 G7", "J9 J10"]


def with_ships(*ships, **changes):
    named = [Ship(*ship) if isinstance(ship, tuple) else ship for ship in ships]
    return replace(CLASSIC, ships=name_ships(named), **changes)


def read(rules, text):
    return [" ".join(map(square_name, berth)) for berth in parse_fleet(rules, text).berths]


@pytest.mark.parametrize(
    "text",
    [
        FLEET,
        FLEET.upper() + "\r\n",
        "a1h;c1v;e5h;g5h;j9h;",
        "1aacross, 1cv, e-5 across, g 5 h, J09 H",
        "A1 across C1 down E5 across G5 across J9 across",
        "across from A1, down from C1, E7 left, G5 east and J10 west",
        "A1-A5, C1-F1, E5-E7, G5-G7, J9-J10",
        "A1–A5 C1–F1 E5–E7 G5–G7 J9–J10",
        "A5 to A1; F1..C1; E5->E7; G5:G7; J9→J10",
        "A1-5 C1-F1 E5-7, G5-7, J9-10",
        "A1 A5, C1 F1, E5 E7, G5 G7, J9 J10",
        "J9-J10, E5-E7, A1-A5, G5-G7, C1-F1",
        ", ".join(BERTHS),
        " / ".join(BERTHS).replace(" A", "-A"),
        ", ".join(BERTHS).replace(", ", " ").replace(" ", ","),
        "\r".join(berth.replace(" ", ", ") for berth in BERTHS),
        "A1,A5\nC1,F1\nE5,E7\nG5,G7\nJ9,J10",
        "destroyer J9 h, SUB g5 h, the Carrier at A1 going right, Cruiser: E5-E7, battle F1 up",
        "Carrier A1 across Battleship C1 down Cruiser E5 h Submarine G5 h Destroyer J9 h",
        "A1-A5 (Carrier), C1-F1 (Battleship), G5-G7 (Submarine), E5-E7 (Cruiser), J9-J10",
        "Carrier,A1,across\nBattleship,C1,F1\nSubmarine,G5,G6,G7\nCruiser (3)\tE5\th\nJ9,h",
        "Carrier;A1;across\nC1,down,Battleship\n| Cruiser | E5 | E7 |\nG5;G7\nJ9 h",
        "My fleet:\n\n1. A1 across\n2) C1 down\n# the small ones\n- E5 h\n* G5 h\n• J9 h\n\n",
        "C1 down, A1-A5, E5 across, G5 G6 G7, Destroyer J9 h",
        "\ufeff“Ａ１ across，C1\xa0down、E5 h, G5 h, J9 h.”",
    ],
)
def test_every_spelling_of_a_fleet_is_the_same(text):
    assert read(CLASSIC, text) == BERTHS


@pytest.mark.parametrize(
    ("rules", "text", "berths"),
    [
        (with_ships(2, 2, 1), "h1 h, d1 d, a1", ["H1 H2", "D1 E1", "A1"]),
        (with_ships(2, 2), "-----\nC05-C06\nA:3..A:4,,,", ["C5 C6", "A3 A4"]),
        (with_ships(2, 2), "# mine\n3cv,,,\nJ 9-10", ["C3 D3", "J9 J10"]),
        (with_ships(1, 1), "a1 h, c3", ["A1", "C3"]),
        (with_ships(2, 1, 1), "a1, a2, c1-c2", ["C1 C2", "A1", "A2"]),
        (with_ships(2, 1, touching=False), "a1, a2\nc5", ["A1 A2", "C5"]),
        (with_ships(5, 5), "Carrier 2 a1 h, Carrier 2c h", ["C2 C3 C4 C5 C6", "A1 A2 A3 A4 A5"]),
        (with_ships(("A", 2), ("B", 2)), "B b1 h, A a1 h", ["A1 A2", "B1 B2"]),
        (with_ships(("A1", 2), ("Down", 2)), "A1 down, C1 down", ["A1 B1", "C1 D1"]),
        (with_ships(("Ёрш", 2), ("航母", 2)), "航母C1 h, ёрш a1 h", ["A1 A2", "C1 C2"]),
        (with_ships(("U-96", 2), ("Oh, no", 2)), "oh, no c1 h, u-96 a1 h", ["A1 A2", "C1 C2"]),
    ],
)
def test_one_square_ships_and_odd_names_are_not_mistaken(rules, text, berths):
    assert read(rules, text) == berths


def test_a_name_that_could_be_a_square_is_not_guessed_at():
    with pytest.raises(GameError, match="two ways, because a ship's name looks like a square"):
        parse_fleet(with_ships(("A1", 1), 2), "A1 A2, C1 h")


@pytest.mark.parametrize("text", ["", " Random ", "random\r\n\r\n"])
def test_a_fleet_can_be_left_to_chance(text):
    assert parse_fleet(CLASSIC, text) is None


def test_a_fleet_can_be_read_as_far_as_it_goes():
    assert parse_placed(CLASSIC, "Destroyer J9 h\nA1 h") == {
        0: squares(BERTHS[0]),
        4: squares(BERTHS[4]),
    }


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("J9", "J10", "The Destroyer runs off the grid"),
        ("C1 down", "C1 up", "The Battleship runs off the grid from C1"),
        ("C1", "A3", "The Battleship overlaps the Carrier at A3"),
        ("E5 across", "E5", "Cruiser: say across or down"),
        ("E5 across", "E5 sideways", '"sideways" is not a ship of this fleet, a square, or a dir'),
        ("A1", "A,1", "Row A has no column"),
        ("A1", "K1", "rows run from A to J"),
        ("A1", "А1", "Cyrillic, not Latin: switch your keyboard layout"),
        (", J9 across", "", "The Destroyer is not placed"),
        ("J9 across", "J9 h, I1 h", "6 ships, but the fleet has 5"),
        ("A1 across", "A1-A6", r"No ship has 6 squares, and the Carrier \(5\) is not placed"),
        ("A1 across, C1 down", "A1-A4, C1-F1", "Too many ships have 4 squares, and the Carrier"),
        ("A1 across", "Carrier A1-A4", "The Carrier must have 5 squares, not 4"),
        ("A1 across", "A1-E5", "Carrier: its squares are not in one row or column"),
        ("A1 across", "A1 A2 A4 A5", "Carrier: a square is missing or repeated"),
        ("A1 across", "A1-A5 down", "Carrier: its squares do not run down"),
        ("A1 across, C1 down", "A1 A5 C1 F1", "put a comma between ships"),
        ("A1 across, C1", "Carrier A1 h, carrier C1", "The Carrier is placed twice"),
        ("J9 across", "Destroyer", "Destroyer: say which square"),
        ("J9 across", "Destroyer J8-J10", "The Destroyer must have 2 squares, not 3"),
        ("E5 across", "Cruiser (4) E5 across", "The Cruiser has 3 squares, not 4"),
        ("C1 down", "H1 down", "runs off the grid from H1. Rows are letters"),
        ("A1 across", "A1 down", "overlaps the Carrier at C1. Rows are letters"),
    ],
)
def test_a_bad_fleet_names_the_cause_and_at_most_one_of_its_squares(old, new, cause):
    with pytest.raises(GameError, match=cause) as refused:
        parse_fleet(CLASSIC, FLEET.replace(old, new))
    assert len(re.findall(r"[A-Z]\d", str(refused.value).partition("This form works")[0])) <= 1


@pytest.mark.parametrize("rules", [*PRESETS.values(), with_ships(6, 2, columns=4)])
@pytest.mark.parametrize("text", ["VD 1", "somewhere", "A", "{]", "[{}, 3]", "# to do"])
def test_a_refusal_shows_a_form_that_works(rules, text):
    with pytest.raises(GameError) as refused:
        parse_fleet(rules, text)
    (form,) = re.findall(r'This form works.*"(.*)"', str(refused.value))
    assert list(parse_placed(rules, form)) == [0]


def test_the_echo_gives_both_ends():
    rules = with_ships(5, 1)
    echo = fleet_words(rules, parse_fleet(rules, "F3 down, A1"))
    assert echo == "Carrier F3 to J3, Gunboat A1"


def test_a_name_of_the_rules_comes_before_a_synonym():
    rules = with_ships(("Destroyer", 3), ("Patrol Boat", 2), ("U-Boat", 2))
    text = "patrol boat c1 h, submarine e1 h, destroyer a1 h"
    assert read(rules, text) == ["A1 A2 A3", "C1 C2", "E1 E2"]


def test_a_short_name_must_fit_one_ship():
    with pytest.raises(GameError, match="could be the Carrier or the Caravel"):
        parse_fleet(with_ships(5, ("Caravel", 2)), "car a1 h, c1 h")


def test_a_forgotten_direction_is_not_taken_for_a_one_square_ship():
    with pytest.raises(GameError, match="Cruiser: say across or down"):
        parse_fleet(with_ships(4, 3, 1), "a1 h, c1, e1")


def test_commas_between_squares_are_named_where_a_square_alone_can_be_a_ship():
    rules, text = with_ships(5, 4, 3, 2, 1), "A1,A2,A3,A4,A5\nC1,C2,C3,C4\nE1,E2,E3\nG1,G2\nI1"
    with pytest.raises(
        GameError, match=r"15 ships.*a comma after a square ends a ship. Put spaces"
    ):
        parse_fleet(rules, text)
    assert read(rules, text.replace(",", " ")) == text.replace(",", " ").splitlines()


def drawing(gap, water, rows=range(10), columns=range(10), labels=False, without=None):
    """A classic fleet that leaves the outer rows and columns empty."""
    ships = squares("B2 B3 B4 B5 B6 D2 E2 F2 G2 D5 D6 D7 F5 F6 F7 H4 H5")
    table = [["X" if (row, column) in ships else water for column in columns] for row in rows]
    if labels:
        table = [["ABCDEFGHIJ"[row], *cells] for row, cells in zip(rows, table, strict=True)]
        table.insert(0, ["", *(str(column + 1) for column in columns)])
    return "\n".join(gap.join("" if cell == without else cell for cell in row) for row in table)


@pytest.mark.parametrize(("gap", "water"), [(" ", "."), (",", ""), ("\t", "")])
@pytest.mark.parametrize(
    ("cut", "cause"),
    [
        ({"rows": range(1, 8), "columns": range(1, 7)}, "has 7. Empty rows and columns must be"),
        ({"columns": range(7)}, "has 7 columns, not 10. Empty rows and columns must be"),
        ({"rows": range(8), "columns": range(7), "labels": True}, "column 8, 9, 10. Draw all 10"),
        ({"labels": True, "without": "1"}, "no label for column 1."),
        ({"labels": True, "without": "5"}, "no label for column 5."),
        ({"labels": True, "without": "10"}, "no label for column 10."),
        ({"labels": True, "without": "E"}, "no label for row E."),
    ],
)
def test_a_drawing_that_is_cut_down_or_lacks_a_label_says_so(gap, water, cut, cause):
    assert read(CLASSIC, drawing(gap, water, labels=True))[0] == "B2 B3 B4 B5 B6"
    with pytest.raises(GameError, match=re.escape(cause)):
        parse_fleet(CLASSIC, drawing(gap, water, **cut))


def test_ships_that_meet_at_a_corner_touch():
    rules = replace(PRESETS["russian"], ships=name_ships([2, 1]))
    with pytest.raises(GameError, match="The Gunboat touches the Destroyer at A2"):
        parse_fleet(rules, "a1 h, b3")


@pytest.mark.parametrize("seed", range(60))
def test_any_mixture_of_forms_in_any_order_is_the_same_fleet(seed):
    rng = Random(seed)
    rules = random_rules(rng)
    fleet, typed = random_fleet(rules, rng), []
    for berth, start in zip(fleet.berths, fleet_text(fleet).split(", "), strict=True):
        names = list(map(square_name, berth[:: rng.choice([1, -1])]))
        ends = rng.choice(["-", " ", " to "]).join(dict.fromkeys([names[0], names[-1]]))
        typed.append(rng.choice([start, ends, " ".join(names)]))
    named = [f"{ship.name} {text}" for ship, text in zip(rules.ships, typed, strict=True)]
    mixed = list(map(rng.choice, zip(typed, named, strict=True)))
    for ships in (typed, mixed, rng.sample(named, len(named))):
        assert parse_fleet(rules, rng.choice([", ", "; ", "\n"]).join(ships)) == fleet


SENTENCES = ["{}", "Your fleet: {}.", "Bo, 2nd's fleet: {}.\n"]
CONFUSING = [*"AaBh12,;:.-#() é\xa0\u200b李я", "A1", "B2 down", "across", "random", "fleet: "]
CONFUSING += ["{", "[", "]", '"', "```", "....", "Ship,Start"]
NAMES = st.text(min_size=1, max_size=24) | st.lists(st.sampled_from(CONFUSING), min_size=1).map(
    lambda pieces: "".join(pieces)[:24]
)


@given(st.lists(st.tuples(NAMES, st.integers(1, 3)), min_size=1, max_size=4), st.integers(0, 99))
@example([("A1 across, B", 2), (",", 1), ("2", 1), ("Your fleet: ", 3)], 0)
def test_whatever_is_printed_as_a_fleet_reads_back(ships, seed):
    rules = with_ships(*ships, rows=5, columns=5)
    try:
        check_rules(rules)
    except IllegalRules:
        assume(False)
    fleet = random_fleet(rules, Random(seed))
    words = fleet_words(rules, fleet)
    for text in (
        fleet_text(fleet),
        json.dumps(fleet_json(rules, fleet)),
        *(form.format(words) for form in SENTENCES),
    ):
        assert parse_fleet(rules, text) == parse_fleet(rules, text.strip()) == fleet
