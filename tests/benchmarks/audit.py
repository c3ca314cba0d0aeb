"""What auditing costs, and what hostile files cost."""

import time

from p2pfleet_protocol.fairplay.commitments import HiddenFleet
from p2pfleet_protocol.fairplay.record import HEADER, MAX_RECORD, audit
from p2pfleet_protocol.game.presets import CLASSIC
from tests.benchmarks.figures import best_time, figure
from tests.benchmarks.processes import peak_mib
from tests.benchmarks.proofs import bare_operations, bare_signatures
from tests.protocol.fairplay.largest import costliest_match, longest_match
from tests.protocol.fuzz.targets import BOMBS
from tests.support.duel import HOST, Duel


def figures(folder):
    duel = Duel(CLASSIC, 1).play()
    record = duel.record
    operations, signatures = bare_operations(lambda: audit(record)), bare_signatures(duel)
    bare = best_time(operations, 10) + best_time(signatures, 10)
    whole = best_time(lambda: audit(record), 10)
    detail = f"{whole * 1e3:.0f} ms for {len(duel.raws)} entries"
    yield figure(
        "Audit of a classic record / its bare cryptography", whole / bare, "x", 1.3, detail
    )
    yield figure("  its size", len(record) / 1e3, "KB")
    longest = longest_match(CLASSIC).record
    yield figure("  its size if every square is shot", len(longest) / 1e3, "KB")

    largest = costliest_match(shots=1)
    for name, played in (("classic", duel), ("26x26 with 20 ships", largest)):
        held = played.referee.scope(HOST), played.fleets[HOST], played.secrets[HOST]
        making = best_time(lambda held=held: HiddenFleet(*held), 3)
        size = f"{len(played.raws[2]) / 1e3:.1f} KB"
        yield figure(f"Proving a fleet, {name}", making * 1e3, "ms", detail=size)

    costly = [largest.record, costliest_match(shots=2).record]
    yield from _verifying("the costliest record", costly, folder, code=0)
    junk = [HEADER + bomb for bomb in (*BOMBS.values(), bytes(25 * MAX_RECORD))]
    yield from _verifying("the worst junk", junk, folder, code=4)


def _verifying(what, records, folder, code):
    times, memories = [], []
    for record in records:
        (path := folder / "hostile.fleet").write_bytes(record)
        start = time.perf_counter()
        memories.append(peak_mib("verify", path, code=code) * 2**20 / 1e6)
        times.append(time.perf_counter() - start)
    yield figure(f"verify of {what}, whole process", max(times), "s")
    yield figure("  its peak memory", max(memories), "MB", 100)
