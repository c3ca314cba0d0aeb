"""`standings`, over the files that a party leaves behind."""

import re

import pytest

from p2pfleet.records.league_table import LeagueTable, MatchResult
from tests.support.duel import GUEST, HOST, KEYS, Duel, key_from
from tests.support.programs import posix_only
from tests.support.records import invoke, json_of, keys_of, party, scripted, won_by


def test_the_table_is_what_happened(tmp_path):
    table = json_of("standings", party(tmp_path / "party"))
    columns = "name", "played", "won", "lost", "mean_shots", "cheated", "unfinished"
    assert [tuple(player[column] for column in columns) for player in table["players"]] == [
        ("Ann", 2, 2, 0, 3, 0, 0),
        ("Bo", 2, 1, 1, None, 0, 0),
        ("Cy", 1, 0, 1, None, 0, 1),
        ("Di", 1, 0, 1, None, 1, 1),
    ]
    assert table["players"][0]["key"] == key_from("Ann").public_key().public_bytes_raw().hex()
    assert [len(table[part]) for part in ("matches", "yet_to_meet", "not_counted")] == [4, 3, 2]


def test_people_see_who_has_yet_to_meet_who_owed_and_which_file_is_damaged(tmp_path):
    result = invoke("standings", folder := party(tmp_path / "party"))
    lines = [" ".join(line.split()) for line in result.stdout.splitlines()]
    assert (result.code, lines[0]) == (0, "4 players, 3 matches decided, 1 unfinished.")
    assert {"A Ann \\ 1-0 1-0 .", "D Di . 0-1 ? \\"} <= set(lines)
    assert lines[lines.index("Yet to meet:") + 1 :][:4] == [
        "Ann: Di.",
        "Bo: Cy.",
        "Cy: Bo and Di (unfinished).",
        "Di: Ann and Cy (unfinished).",
    ]
    for part in ("hits 1-0 of 2; Cy owed the next entry.", "Di (guest)", "1-torn.fleet: This rec"):
        assert part in result.stdout
    spoken = invoke("standings", folder, env={"P2PFLEET_PLAIN": "1"}).stdout
    assert "2. Bo: won 1, lost 1. Against Ann, 0 to 1. Against Di, 1 to 0." in spoken


def test_a_missing_path_is_named_and_hides_nothing(tmp_path):
    result = invoke("standings", tmp_path / "nowhere", party(tmp_path / "party"))
    assert (result.code, "nowhere" in result.stderr, "4 players" in result.stdout) == (
        1,
        True,
        True,
    )


def test_two_keys_with_one_name_are_told_apart(tmp_path):
    twins = keys_of("one", "other") | {"names": {HOST: "Ann", GUEST: "ANN\u200b"}}
    (file := tmp_path / "twins.fleet").write_bytes(won_by(GUEST, **twins).record)
    players = json_of("standings", file)["players"]
    assert [player["label"] for player in players] == [
        f"{name} [{player['key'][:4]}]"
        for name, player in zip(["ANN\u200b", "Ann"], players, strict=True)
    ]


def test_one_key_with_two_names_is_one_player(tmp_path):
    for seed, name in enumerate(["Bob", "Bo"]):
        duel = won_by(GUEST, seed, names={HOST: "Ann", GUEST: name})
        (tmp_path / f"{seed}.fleet").write_bytes(duel.record)
    leader, _ = json_of("standings", tmp_path)["players"]
    assert (leader["name"], leader["won"]) == ("Bo", 2)
    assert re.search(r"Bo also played as Bob.\n.*--player", invoke("standings", tmp_path).stdout)


@pytest.mark.parametrize(
    ("other_branch", "entries", "won"), [("A1 A1 D3 A2", None, [0, 0]), ("A1 A1", 10, [1, 0])]
)
def test_records_that_part_count_once_and_only_for_an_undisputed_winner(
    tmp_path, other_branch, entries, won
):
    (tmp_path / "a.fleet").write_bytes(won_by(HOST).record)
    (tmp_path / "b.fleet").write_bytes(scripted(other_branch, entries=entries).record)
    table = json_of("standings", tmp_path)
    assert ([player["won"] for player in table["players"]], len(table["matches"])) == (won, 1)


def test_those_who_are_level_are_ranked_by_their_own_match_and_two_cheats_both_lose():
    results = [
        MatchResult(("a", "b"), "b", 50),
        MatchResult(("a", "c"), "a", 20),
        MatchResult(("b", "d"), "d", 60),
        MatchResult(("c", "e"), None, forfeits=("c", "e")),
    ]
    table = LeagueTable({name: name for name in "abcde"}, results)
    assert [(line.name, line.won, line.lost) for line in table.players] == [
        ("d", 1, 0),
        ("b", 1, 1),
        ("a", 1, 1),
        ("e", 0, 1),
        ("c", 0, 2),
    ]


def table_of(folder, *duels):
    for number, duel in enumerate(duels):
        (folder / f"{number}.fleet").write_bytes(duel.record)
    return json_of("standings", folder), invoke("standings", folder).stdout


def resigned(winner, loser, seed):
    duel = scripted("A1", seed, entries=8, **keys_of(winner, loser))
    duel.seats[GUEST].resign()
    return duel.play()


def test_games_against_the_computer_are_left_out_and_it_says_so(tmp_path):
    practice = [won_by(HOST, seed, **keys_of("Ann", "Computer (easy)")) for seed in range(3)]
    table, text = table_of(tmp_path, *practice, won_by(GUEST, 3, **keys_of("Ann", "Bo")))
    assert [(one["name"], one["won"]) for one in table["players"]] == [("Bo", 1), ("Ann", 0)]
    assert (len(table["not_counted"]), "3 games against the computer." in text) == (3, True)


def test_rules_are_never_mixed_and_each_table_names_its_own(tmp_path):
    other = Duel(seed=5, **keys_of("Ann", "Bo")).play()
    table, text = table_of(
        tmp_path, other, *(won_by(HOST, n, **keys_of("Ann", "Bo")) for n in (1, 2))
    )
    (rarer,) = table["other_rules"]
    assert [(one["won"], one["mean_shots"]) for one in table["players"]] == [(2, 2), (0, None)]
    assert [len(part["rules"]["ships"]) for part in (table, rarer)] == [1, 2]
    assert (len(rarer["matches"]), text.count("Rules: custom 4x4. Ships: ")) == (1, 2)


def test_a_tie_shares_its_place_and_the_tie_breaks_are_stated(tmp_path):
    table, text = table_of(tmp_path, resigned("Pia", "Quin", 1), resigned("Ray", "Sam", 2))
    assert [one["place"] for one in table["players"]] == [1, 1, 3, 3]
    assert re.findall(r"(?m)^(\d)  [PQRS]", text) == ["1", "1", "3", "3"]
    assert "Places go by wins, then" in text


def test_nobody_leads_until_a_match_is_decided(tmp_path):
    page = tmp_path / "table.html"
    for duel, leaders in (scripted("A1", entries=8), 0), (won_by(HOST, 1), 2):
        (tmp_path / f"{leaders}.fleet").write_bytes(duel.record)
        invoke("standings", tmp_path, "-o", page)
        assert page.read_text("utf-8").count('<tr class="leads">') == leaders  # in both tables
    assert "1-0?" in invoke("standings", tmp_path).stdout  # the unfinished one still shows


def test_one_key_in_both_seats_is_told_the_way_to_a_key_of_its_own(tmp_path):
    table, text = table_of(tmp_path, won_by(HOST, keys=dict.fromkeys(KEYS, KEYS[HOST])))
    assert (table["players"], "--player" in text) == ([], True)


@pytest.mark.parametrize("kept", [0, 0.002, 0.05, 0.6, 0.999])
def test_a_report_that_is_cut_short_is_named_as_damaged(tmp_path, kept):
    (folder := tmp_path / "party").mkdir()
    invoke("report", "-", "-o", page := folder / "page.html", input=won_by(HOST).record)
    page.write_bytes((whole := page.read_bytes())[: int(len(whole) * kept)])
    ((file, reason),) = (one.values() for one in json_of("standings", folder)["not_counted"])
    assert (file, "is damaged" in reason, invoke("verify", page).code) == (str(page), True, 4)


@posix_only
def test_a_pattern_does_not_follow_links_round_in_a_circle(tmp_path):
    folder = party(tmp_path / "d")
    for name in ("one", "other"):
        (folder / name).symlink_to(".")
    assert json_of("standings", tmp_path / "d/**/*.fleet") == json_of("standings", tmp_path / "d")
