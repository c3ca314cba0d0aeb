"""Data folders that releases 0.1.0 and 0.2.0 made. Their files are frozen: never edit them.

`format-2/history.json` is what 0.2.0 printed for Ann's folder. She has played the computer, Di over
the network, and Bo at her keyboard, where Bo has also played Cy. Four matches are unfinished.
"""

import json
import os
import shutil
from pathlib import Path

import msgpack
import pytest

from tests.support.duel import NEW_YEAR
from tests.support.programs import Program, every_square, run, verified
from tests.support.records import json_of

FROZEN = Path(__file__).with_name("format-2")
PRINTED = json.loads((FROZEN / "history.json").read_text())
SHOTS = [square for square in every_square(5, 5) if square not in ("E5", "E4", "C5")]


@pytest.fixture
def ann(home):
    """Git keeps no file times, so they are set again in the order that the history had."""
    shutil.copytree(FROZEN / "ann", home)
    for age, match in enumerate(PRINTED["matches"]):
        os.utime(home / "records" / match["file"], (NEW_YEAR - age,) * 2)
    return home


def keys_in(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("identity.key")}


def test_every_score_and_verdict_is_as_0_2_0_gave_it(ann):
    history = json_of("history")
    for match in history["matches"]:
        match["file"] = Path(match["file"]).name
    for part in ("matches", "opponents"):
        kept = [key for key in PRINTED[part][0] if key != "accuracy"]
        now, then = ([[one[key] for key in kept] for one in h[part]] for h in (history, PRINTED))
        assert now == then
    assert (history["pairs"], history["tendencies"]) == (PRINTED["pairs"], PRINTED["tendencies"])


@pytest.mark.parametrize(
    ("match", "lines"),
    [
        ("22a6", [*SHOTS, "C5"]),
        ("3423", ["random", *every_square(5, 5)]),
        ("375e", [square for square in SHOTS for _ in range(2)]),
    ],
    ids=["against the computer", "before placing", "between two friends"],
)
def test_an_unfinished_match_on_this_machine_ends_fair(ann, match, lines):
    assert run("resume", match, stdin="\n".join(lines)).code == 0
    assert [one["verdict"] for one in json_of("verify", match)] == ["fair"]
    assert keys_in(ann) == keys_in(FROZEN / "ann")


@pytest.mark.parametrize(("match", "committed"), [("22a6", True), ("3423", False)])
def test_a_stored_secret_is_revealed_only_if_it_was_committed_with(ann, match, committed):
    (path,) = ann.glob(f"unfinished/{match}*.secret")
    version, (_, _, secret, *_), *rest = msgpack.unpackb(path.read_bytes())
    assert run("resume", match, stdin="").code == 3
    now, (_, _, kept, *_, seed), *same = msgpack.unpackb(path.read_bytes())
    assert (version, now, same, kept) == (2, 3, [*rest, None], secret if committed else None)
    record = Path(run("resume", match, "--auto", "easy").record).read_bytes()
    assert (secret in record, seed in record) == (committed, False)


def test_an_unfinished_network_match_ends_fair(ann, tmp_path):
    di = shutil.copytree(FROZEN / "di", tmp_path / "di")
    host = Program("resume", "d974", "--auto", "easy")
    port = host.expect(r"UDP port (\d+)")[1]
    guest = Program("resume", "--auto", "easy", "--address", f"127.0.0.1:{port}", home=di)
    assert (host.finish(), guest.finish()) == (0, 0)


@pytest.mark.parametrize(
    ("host", "friend", "pair"),
    [("Ann", "Bo", ["Bo", "Ann"]), ("Cy", "Bo", ["Cy", "Bo"]), ("Bo", "ANN", ["Bo", "ANN"])],
)
def test_the_same_names_play_on_under_the_same_keys(ann, host, friend, pair):
    rules = "--grid", "4x4", "--ships", "2", "--first", "host"
    run("play", "--name", host, "--friend", friend, *rules, stdin="random\nrandom\nresign\n")
    pairs = json_of("history")["pairs"]
    assert (len(pairs), sorted(pairs[0]["names"])) == (2, sorted(pair))
    assert keys_in(ann) == keys_in(FROZEN / "ann")


def test_a_data_folder_of_format_1_opens_whole(home):
    """The folder is frozen. If this fails, write a migration; never remake the folder."""
    shutil.copytree(Path(__file__).with_name("format-1"), home)
    (before,) = verified("last")
    resumed = run("resume", "--auto", "easy")
    (after,) = verified(resumed.record)
    assert (before["verdict"], after["verdict"]) == ("incomplete", "fair")
    assert after["turns"][:4] == before["turns"]
