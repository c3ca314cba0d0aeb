"""Every figure of speed and memory: `python -m tests.benchmarks [NAME]...`.

A benchmark is a module here with a `figures(folder)`. A missed target gives exit code 1 at the end.
A benchmark that fails gives 2 at once, and nothing that it started is left running.
"""

import compileall
import os
import signal
import subprocess
import sys
import tempfile
import time
import traceback
from contextlib import suppress
from importlib import import_module
from pathlib import Path

HERE = Path(__file__).parent
MET, MISSED, FAILED = 0, 1, 2
TIDYING = 10  # seconds for an interrupted benchmark to undo what it has set up


def measure(module, folder):
    try:
        met = list(import_module(module).figures(Path(folder)))
    except BaseException:
        traceback.print_exc()
        sys.stdout.flush()
        os._exit(FAILED)  # an ordinary exit would wait for its threads and their children
    return MET if all(met) else MISSED


def measure_apart(module):
    """In a process group of its own, which ends with it."""
    with tempfile.TemporaryDirectory() as folder:
        step = subprocess.Popen(
            [sys.executable, "-m", "tests.benchmarks", "--measure", module, folder],
            env=os.environ | {"P2PFLEET_HOME": folder, "P2PFLEET_BIND": "127.0.0.1"},
            stdin=subprocess.DEVNULL,
            start_new_session=True,
        )
        try:
            return step.wait()
        finally:
            step.send_signal(signal.SIGINT)
            with suppress(subprocess.TimeoutExpired):
                step.wait(TIDYING)
            with suppress(ProcessLookupError):
                os.killpg(step.pid, signal.SIGKILL)


def main(names):
    files = sorted(HERE.glob("[a-z]*.py"))
    known = [file.stem for file in files if b"\ndef figures(" in file.read_bytes()]
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)
    for package in ("p2pfleet", "protocol"):  # as installing does, so that start-up times are fair
        compileall.compile_dir(HERE.parents[1] / package, quiet=1)
    worst = MET
    for name in names or known:
        began = time.monotonic()
        code = measure_apart(f"tests.benchmarks.{name}" if name in known else name)
        if code not in (MET, MISSED):
            print(f"The benchmark {name} failed. There are: {', '.join(known)}.", file=sys.stderr)
            return FAILED
        print(f"({name} took {time.monotonic() - began:.0f} s)\n", flush=True)
        worst = max(worst, code)
    return worst


if __name__ == "__main__":
    sys.exit(measure(*sys.argv[2:]) if sys.argv[1:2] == ["--measure"] else main(sys.argv[1:]))
