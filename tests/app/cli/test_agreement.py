"""Whatever copies of a match lie in a folder, every command gives the one answer.

What each set of copies comes to is worked out here from the rules, with none of the program's code.
"""

import html
import json
import re
from functools import cache
from itertools import combinations
from random import Random
from typing import NamedTuple

import pytest

from p2pfleet.model.projector import Projector
from p2pfleet.store.disk import Disk
from p2pfleet.store.watched_records import WatchedRecords
from p2pfleet_protocol.fairplay.record import record_of
from tests.support.duel import GUEST, HOST
from tests.support.records import invoke, json_of, keep, scripted


class Copy(NamedTuple):
    record: bytes
    winner: str | None = None
    cheat: str | None = None
    finished: bool = False
    damaged: bool = False


@cache
def copies():
    """Of one match. They part at the guest's first shot, or stop before it."""

    def branch(shots, entries=None):
        return scripted(shots, entries=entries)

    won, lost = branch("A1 D4 A2"), branch("A1 A1 D3 A2")
    before_guests_shot, before_hosts_answer = branch("A1", 8), branch("A1 C3", 9)
    return {
        "host wins": Copy(won.record, "host", finished=True),
        "guest wins": Copy(lost.record, "guest", finished=True),
        "stops early": Copy(before_guests_shot.record),
        "stops on another branch": Copy(branch("A1 B2 B3 B4", 14).record),
        "loser never reveals": Copy(record_of(won.raws[:-1]), "host"),
        "guest cheats": Copy(
            before_guests_shot.record + before_guests_shot.forge(GUEST, b""), cheat="guest"
        ),
        "host cheats": Copy(
            before_hosts_answer.record + before_hosts_answer.forge(HOST, b""), cheat="host"
        ),
        "torn": Copy(won.record[:-5], damaged=True),
    }


def expected(chosen):
    """The verdict and the winner."""
    if cheats := {copy.cheat for copy in chosen if copy.cheat}:
        innocent = {"host", "guest"} - cheats
        return "cheated", innocent.pop() if innocent else None
    sound = [copy for copy in chosen if not copy.damaged]
    winners = {copy.winner for copy in sound if copy.winner}
    verdict = "fair" if any(copy.finished for copy in sound) else "incomplete"
    return verdict if sound else "invalid", winners.pop() if len(winners) == 1 else None


def sets():
    names = [
        *("host wins", "guest wins", "stops early", "stops on another branch"),
        *("loser never reveals", "guest cheats", "host cheats", "torn"),
    ]
    rng = Random(0)
    larger = [rng.sample(names, rng.randint(3, 5)) for _ in range(12)]
    return [*map(list, combinations(names, 2)), *larger, ["host wins"] * 2]


@pytest.mark.parametrize("names", sets(), ids=", ".join)
def test_every_command_says_the_same_of_a_match(home, tmp_path, names):
    chosen = [copies()[name] for name in names]
    Random(str(names)).shuffle(chosen)
    own = keep(home, scripted("A1", entries=8))
    folder, match = own.parent, own.name[:8]
    files = [own.name, own.name.replace("host", "guest"), "A.FLEET", "theirs/y.fleet", "z.fleet"]
    (folder / "theirs").mkdir()
    for file, copy in zip(files, chosen, strict=False):
        (folder / file).write_bytes(copy.record)
    verdict, winner = expected(chosen)

    (by_id,) = json_of("verify", match)
    assert (by_id["verdict"], by_id["winner"]) == (verdict, winner)
    assert json_of("verify", "last") == [by_id]
    assert by_id in json_of("verify", folder)
    assert (invoke("verify", folder).code == 5) == (verdict == "cheated")
    line = f"Verdict: {verdict}. {by_id['summary']}"

    (listed,) = [one for one in json_of("history")["matches"] if one["verdict"] != "invalid"]
    assert (listed["verdict"], listed["summary"]) == (verdict, by_id["summary"])
    assert (listed["result"] == "won") == (winner == "host")
    both_cheated = verdict == "cheated" and not winner
    assert (listed["result"] == "lost") == (winner == "guest" or both_cheated)

    standings = json_of("standings", folder)
    assert [(one["winner"], bool(one["cheated"])) for one in standings["matches"]] == [
        (winner, verdict == "cheated")
    ]
    assert projected(home, folder) == standings

    for named in (match, folder):
        assert invoke("replay", named).stdout.splitlines()[-1] == line
        invoke("report", named, "-o", page := tmp_path / "report.html")
        shown = re.search(r'<p id="verdict".*?</p>', text := page.read_text("utf-8"), re.S)[0]
        assert html.unescape(re.sub("<.*?>", "", shown)) == f"{verdict} {by_id['summary']}"
        assert ("they part at entry" in text) == (by_id["agrees"] is False)
        in_page = json_of("verify", page)[0]
        assert (in_page["verdict"], in_page["winner"]) == (verdict, winner)


def projected(home, folder):
    """With a data folder of its own, so that it shares no cache with the commands."""
    projector = Projector(home.with_name("projector"), WatchedRecords(folder, Disk()))
    projector.count(most_audits=5)
    return json.loads(json.dumps(projector.standings.json()))
