"""A LAN party: `python -m tests.benchmarks.party`, as root.

Eight players and a projector, each in a network namespace that loses a fifth of what comes in, play
a round robin. One guest stalls, one cheats, and one host is killed. The projector's standings must
be what the players themselves saw.
"""

import json
import re
import socket
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from secrets import token_bytes

from p2pfleet.net.addresses import DEFAULT_PORT
from p2pfleet.store.folder import Store
from p2pfleet_protocol.link.guest import GuestLink
from tests.app.net.namespaces import switched_boxes
from tests.protocol.session.pair import End
from tests.support.cheats import BY_NAME
from tests.support.duel import GUEST
from tests.support.peers import AS_ROGUE, cheating, play_over_udp
from tests.support.programs import Program, run

NAMES = ["Red", "Orange", "Yellow", "Green", "Blue", "Indigo", "Violet", "Grey"]
CODE = "123456"
MISHAPS = {(0, 0): "stall", (2, 1): "cheat", (4, 2): "crash"}  # by round and table


def rounds(count):
    """The circle method: one stays, and the rest move round."""
    order = list(range(count))
    for _ in range(count - 1):
        yield [(order[at], order[-1 - at]) for at in range(count // 2)]
        order.insert(1, order.pop())


def misbehave(box, name, host_number, host, mishap):
    """Under the player's own key."""
    end = End(GUEST, key=Store(box.home).identity(), name=name, **AS_ROGUE)
    if mishap == "cheat":
        end.tamper = cheating(end, BY_NAME["overlapping ships"])
    link = GuestLink(token_bytes, [(f"10.77.0.{host_number + 1}", DEFAULT_PORT)], code=CODE)
    with box.inside(), socket.socket(type=socket.SOCK_DGRAM) as sock:
        play_over_udp(end, link, sock, lambda: host.process.poll() is not None, shots=5)


def meet(boxes, pair, mishap):
    """The winner's name, by the host's own last words; None if the match was left unfinished."""
    (hosts_box, guests_box), (hosts_name, guests_name) = (
        [each[number] for number in pair] for each in (boxes, NAMES)
    )
    terms = ["--watchers", "--clock", 5, "--code", CODE]
    host = hosts_box.start("host", *terms, "--name", hosts_name, "--auto", "medium")
    host.expect("Waiting for a guest")
    guest = None
    if mishap in ("stall", "cheat"):
        misbehave(guests_box, guests_name, pair[0], host, mishap)
    else:
        player = ["--name", guests_name, "--auto", "easy", "--timeout", 60]
        guest = guests_box.start("join", hosts_name, "--code", CODE, *player)
    if mishap == "crash":
        host.expect("Shot 5:")
        host.kill()
        time.sleep(3)
        host = hosts_box.start("resume", "last", "--auto", "medium")
    assert host.finish() == {"stall": 3, "cheat": 5}.get(mishap, 0), host.out + host.err
    assert guest is None or guest.finish() == 0, guest.out + guest.err
    verdict = host.expect(r"Verdict: (.*)")[1]
    print(f"{hosts_name} vs {guests_name}{f' ({mishap})' if mishap else ''}: {verdict}", flush=True)
    winner = re.search(r"(\w+)(?: \(\w+\))? (?:won on|wins by)", verdict)
    return winner and winner[1]


def party(folder):
    seen = {name: Counter(won=0, lost=0, cheated=0, unfinished=0) for name in NAMES}
    with switched_boxes(folder, len(NAMES) + 1) as (*boxes, screen), ThreadPoolExecutor(4) as pool:
        for box in (*boxes, screen):
            box.drop("meta l4proto udp numgen random mod 100 < 20")
        projector = screen.start("watch", "--all", "--records", folder / "seen")
        projector.expect("Watching every match")
        for number, pairs in enumerate(rounds(len(NAMES))):
            mishaps = [MISHAPS.get((number, table)) for table in range(len(pairs))]
            winners = pool.map(lambda pair, mishap: meet(boxes, pair, mishap), pairs, mishaps)
            for pair, mishap, winner in zip(pairs, mishaps, winners, strict=True):
                for name in (NAMES[player] for player in pair):
                    seen[name]["won" if name == winner else "lost" if winner else "unfinished"] += 1
                seen[NAMES[pair[1]]]["cheated"] += mishap == "cheat"
        projector.interrupt()
        assert projector.finish() == 0
    print(projector.out[projector.out.rindex(" players, ") - 1 :])
    table = json.loads(run("standings", "--json", folder / "seen").out)["players"]
    return {row["name"]: {key: row[key] for key in seen[row["name"]]} for row in table} == seen


if __name__ == "__main__":
    try:
        with tempfile.TemporaryDirectory() as scratch:
            agrees = party(Path(scratch))
    finally:
        for program in Program.running:
            program.kill()
    print(f"The standings {'match' if agrees else 'DO NOT match'} what the players saw.")
    sys.exit(not agrees)
