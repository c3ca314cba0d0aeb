"""What auditing costs, and what hostile files cost."""

import time
from dataclasses import replace

from p2pfleet_protocol.encoding import labelled
from p2pfleet_protocol.fairplay.record import HEADER, MAX_RECORD, audit
from p2pfleet_protocol.game.presets import CLASSIC
from tests.benchmarks.figures import best_time, figure
from tests.benchmarks.processes import peak_mib
from tests.fairplay.test_referee import longest_match
from tests.fuzz.test_hostile_input import BOMBS
from tests.support.duel import KEYS, Duel


def figures(folder):
    duel = Duel(CLASSIC, 1).play()
    record, keys = duel.record, {seat: key.public_key() for seat, key in KEYS.items()}
    signed = [
        (keys[e.seat], e.signature, labelled("signature", e.seat.value, e.previous, e.body))
        for e in duel.referee.chain.entries
    ]
    bare = best_time(lambda: [key.verify(*pair) for key, *pair in signed], 30)
    whole = best_time(lambda: audit(record), 30)
    detail = f"{whole * 1e3:.1f} ms for {len(signed)} entries"
    yield figure("Audit of a classic record / bare signature checks", whole / bare, "x", 2, detail)

    per_entry = []
    for side in (10, 26):
        longest = longest_match(replace(CLASSIC, rows=side, columns=side))
        data = longest.record
        per_entry.append(best_time(lambda data=data: audit(data), 7) / len(longest.raws))
    detail = " and ".join(f"{seconds * 1e6:.0f} µs" for seconds in per_entry)
    yield figure("Time per entry, 26x26 / 10x10", per_entry[1] / per_entry[0], "x", 1.5, detail)

    costs = []
    for number, bomb in enumerate([*BOMBS.values(), bytes(50 * MAX_RECORD)]):
        with (path := folder / str(number)).open("wb") as file:
            file.writelines([HEADER, bomb])
        start = time.perf_counter()
        memory = peak_mib("verify", path, code=4)
        costs.append((time.perf_counter() - start, memory * 2**20 / 1e6))
    yield figure("verify of the worst hostile file, whole process", max(costs)[0], "s", 1)
    yield figure("  its peak memory", max(memory for _, memory in costs), "MB", 100)
