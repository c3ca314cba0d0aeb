"""A tournament of real programs: `python -m tests.benchmarks.tournament [PLAYERS]`, as root.

The organiser and 32 players are each in a network namespace that loses a fifth of what comes in.
The rules are classic. One player is killed in its second match, and resumes.
"""

import json
import re
import resource
import sys
import tempfile
import time
from pathlib import Path
from random import Random

from p2pfleet_protocol.fairplay.record import audit
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.tournament.log import MAX_PLAYERS, Basis, Decided
from p2pfleet_protocol.tournament.schedule import next_step
from tests.app.net.namespaces import switched_boxes
from tests.benchmarks.figures import figure
from tests.protocol.tournament.room import entered, founded, write
from tests.support.programs import Program, run

CODE = "123456"
LONGEST = 3000  # seconds


def slowest_pairing():
    """Of any round of 64 players, in seconds of processor time."""
    tournament, rng, times = founded(), Random(), []
    for number in range(MAX_PLAYERS):
        write(tournament, entered(f"P{number}"))
    while not tournament.champion:
        began = time.process_time()
        step = next_step(tournament, tournament.players)
        times.append(time.process_time() - began)
        write(tournament, step)
        for pairing in tournament.under_way():
            write(tournament, Decided(pairing.number, rng.choice(list(Seat)), Basis.AWARD, None))
    return max(times)


def peak_mib(program):
    status = Path(f"/proc/{program.process.pid}/status").read_text()
    return (peak := re.search(r"VmHWM:\s*(\d+)", status)) and int(peak[1]) / 1024


def children_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def hold(folder, count):
    """The organiser's processor time, and its peak memory by the end of each round."""
    with switched_boxes(folder, count + 1) as (desk, *boxes):
        for box in (desk, *boxes):
            box.drop("meta l4proto udp numgen random mod 100 < 20")
        organiser = desk.start("tournament", folder / "cup", "--players", count, "--code", CODE)
        players = []
        for number, box in enumerate(boxes):
            auto = ["--name", f"P{number}", "--auto", "medium", "--timeout", 300]
            players.append(box.start(*organiser.join_arguments, *auto))
            organiser.expect(f"P{number} has joined")
        memory, killed, give_up_at = {}, False, time.monotonic() + LONGEST
        while "is the champion" not in organiser.out:
            assert time.monotonic() < give_up_at, organiser.out
            assert organiser.process.poll() is None, organiser.err
            memory[len(re.findall(r"(?m)^(Round \d|Play-off)", organiser.out))] = peak_mib(
                organiser
            )
            if not killed and players[0].out.count("Shot 9:") >= 3:
                players[0].kill()
                players[0], killed = boxes[0].start("resume", "--auto", "medium"), True
            time.sleep(0.2)
        assert killed
        before = children_seconds()
        assert organiser.finish() == 0
        seconds = children_seconds() - before
        champion = organiser.expect(r"(\w+) is the champion")[1]
        for player in players:
            assert player.finish() == 0, player.out[-2000:] + player.err
            assert re.search(rf"({champion} is|You are) the champion", player.out)
    return seconds, [memory[round] for round in sorted(memory) if round]


def main(folder, count):
    began = time.monotonic()
    seconds, memory = hold(folder, count)
    minutes = (time.monotonic() - began) / 60
    records = [path.read_bytes() for path in (folder / "cup").glob("*.fleet")]
    began = time.process_time()
    fair = sum(audit(record).verdict == "fair" for record in records)
    auditing = time.process_time() - began
    standings = run("standings", "--json", folder / "cup", home=folder / "reader")
    matches = json.loads(standings.out)["matches"]
    print(f"{count} players, {len(matches)} matches, {fair} fair records, {minutes:.1f} minutes")
    detail = f"{seconds:.1f} s against {auditing:.1f} s"
    by_round = " ".join(f"{mib:.1f}" for mib in memory)
    return all(
        [
            standings.code == 0,
            figure(
                "Matches not decided by play", sum(m["basis"] != "play" for m in matches), "", 0
            ),
            figure(
                "The organiser, against auditing its records", seconds / auditing, "x", 2, detail
            ),
            figure(
                "Its memory at the end, against round 2",
                memory[-1] / memory[1],
                "x",
                1.05,
                by_round,
            ),
            figure("Pairing 64 players", 1000 * slowest_pairing(), "ms"),
        ]
    )


if __name__ == "__main__":
    try:
        with tempfile.TemporaryDirectory() as scratch:
            good = main(Path(scratch), int([*sys.argv, 32][1]))
    finally:
        for program in Program.running:
            program.kill()
    sys.exit(not good)
