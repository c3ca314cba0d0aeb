"""Every speed and memory target: `python -m tests.benchmarks [audit|network|screen|history]...`."""

import compileall
import os
import sys
import tempfile
from importlib import import_module
from pathlib import Path

os.environ["P2PFLEET_BIND"] = "127.0.0.1"
for package in ("p2pfleet", "protocol"):  # as installing does, so that start-up times are fair
    compileall.compile_dir(Path(__file__).parents[2] / package, quiet=1)

met = []
for name in sys.argv[1:] or ["audit", "network", "screen", "history"]:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["P2PFLEET_HOME"] = folder
        met += import_module(f"tests.benchmarks.{name}").figures(Path(folder))
sys.exit(not all(met))
