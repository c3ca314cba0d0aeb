"""Timing, and how a figure is printed."""

import time


def best_time(work, rounds):
    """The least of several runs, which is the one least disturbed by other programs."""
    times = []
    for _ in range(rounds):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def guard(documented):
    """Return the limit for a ratio that must merely not get worse: a fifth above today's."""
    return round(1.2 * documented, 2)


def figure(what, value, unit, limit=None, detail=""):
    """Only a ratio from one run, memory or a count has a `limit`: times depend on the machine."""
    target = "" if limit is None else f"{'ok' if value <= limit else 'MISSED'}, at most {limit:g}"
    print(f"{what:<52}{value:>8.3g} {unit:<4}{target:<22}{detail}", flush=True)
    return limit is None or value <= limit
