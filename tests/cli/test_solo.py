"""Playing the computer in plain mode."""

import re

from tests.support.programs import Program, every_square, run, verified

FLEET = "A1 across, C1 down, E5 across, G5 across, J9 across"


def test_a_whole_match_can_be_piped_in(home):
    played = run("play", "--fleet", FLEET, "--level", "hard", stdin="\n".join(every_square()))
    (found,) = verified(played.record)
    assert (played.code, found["verdict"]) == (0, "fair")
    assert verified(played.expect(r"run: p2pfleet replay (\w+)")[1]) == [found]
    assert found["players"]["host"]["fleet"][4]["squares"] == ["J9", "J10"]
    assert found["players"]["host"]["key"] != found["players"]["guest"]["key"]
    assert [path.name for path in (home / "computer").rglob("*") if path.is_file()] == [
        "identity.key"
    ]


def test_the_words_of_the_prompt_speak_and_cost_no_turn():
    lines = "\nA1\nBoard\nboard a\nboard z\nHELP\nhint\n"
    out = run("play", "--first", "host", stdin=lines).out
    assert re.search(r"Your fleet: Carrier \w+ (across|down), Battleship", out)
    assert re.search(r"\nRow A: (miss|hit) at 1\.\n", out)
    for part in (
        "Their ships afloat: Carrier",
        "Their row A",
        "Name a row",
        "say TEXT",
        "likeliest",
    ):
        assert part in out
    assert out.isascii()
    assert len(verified("last")[0]["turns"]) == 2


def test_a_killed_match_against_the_computer_resumes():
    first = Program("play", "--rules", "russian", stdin=None)
    first.type("\nA1\nA2\nA3\n")
    first.expect("You fired at A3")
    assert "open in another p2pfleet" in run("resume").err
    first.kill()
    resumed = run("resume", "--auto", "medium")
    (found,) = verified(resumed.record)
    assert (resumed.code, found["match"][:16]) == (0, first.expect(r"Match (\w+)")[1])


def test_with_several_unfinished_matches_one_must_be_named(home):
    stems = [run("play", stdin="\n").expect(r"resume (\S+)")[1] for _ in range(2)]
    asked = run("resume")
    assert (asked.code, all(stem in asked.out for stem in stems)) == (1, True)
    assert run("resume", stems[0][:8], "--discard").code == 0
    assert run("resume", stdin="resign\n").code == 0
    assert len(list(home.glob("records/*"))) == 2
    assert list(home.rglob("*.secret")) == []


def test_id_shows_the_key_that_signs():
    shown = run("id").out
    run("play", stdin="")
    key = verified("last")[0]["players"]["host"]["key"]
    assert bytes.fromhex(key[:32]).hex(" ", 2) in shown


def test_commands_load_only_the_libraries_that_they_need():
    for arguments in (["id"], ["verify", "last"], ["history"], ["--help"], ["rules"]):
        imports = run(*arguments, env={"PYTHONPROFILEIMPORTTIME": "1"}).err
        assert re.search(r"\| +click\b", imports)
        assert not re.search(r"\| +(textual|numpy|zeroconf|jinja2)\b", imports), arguments
