"""`make play` and `make bench` when something is wrong."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.programs import PATIENCE, posix_only, require_program

pytestmark = posix_only
ROOT = Path(__file__).parents[3]

# A Python with one flaw. Its pip and its game only say that they ran, so nothing is downloaded.
PYTHON = """#!{python}
import pathlib, shutil, sys
{flaw}
match sys.argv[1:]:
    case ["-c", code]:
        exec(code.replace("import pip;", "").replace("ensurepip", "os" if VENV else "none").strip())
    case ["-V"]:
        print("Python %d.%d" % sys.version_info[:2])
    case ["-m", "venv", "--clear", folder]:
        shutil.rmtree(folder, ignore_errors=True)
        pathlib.Path(folder, "bin").mkdir(parents=True)
        for name in ("python", "p2pfleet"):
            shutil.copy(sys.argv[0], pathlib.Path(folder, "bin", name))
    case []:
        print("playing on", sys.version_info[0], sys.version_info[1] >= 11)
"""
FLAWS = {
    "good": "VENV = True",
    "old": "VENV = True; sys.version_info = (3, 9)",
    "bare": "VENV = False",
}

BENCHMARK = """
import subprocess, sys, threading
def figures(folder):
    child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep({seconds})"])
    threading.Thread(target=child.wait).start()
    yield True
    raise RuntimeError("a step failed")
"""


@pytest.fixture
def make_play(tmp_path):
    for name in ("Makefile", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    for name, flaw in FLAWS.items():
        (tmp_path / name).write_text(PYTHON.format(python=sys.executable, flaw=flaw))
        (tmp_path / name).chmod(0o700)

    def make(python):
        command = [require_program("make"), "play", f"PYTHON=./{python}"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    return make


@pytest.mark.parametrize(
    ("python", "cause"),
    [("old", "./old is Python 3.9"), ("none", "./none is missing"), ("bare", "python3-venv")],
)
def test_an_unfit_python_is_named_at_once_and_another_then_works(make_play, python, cause):
    refused = make_play(python)
    sentence, _makes_own_line = refused.stderr.splitlines()
    assert (cause in sentence, "PYTHON=" in sentence, "pip" in refused.stdout) == (
        True,
        True,
        False,
    )
    assert "playing on 3 True" in make_play("good").stdout


def test_a_venv_of_an_old_python_is_made_again(make_play, tmp_path):
    subprocess.run([tmp_path / "old", "-m", "venv", "--clear", tmp_path / ".venv"], check=True)
    assert "playing on 3 True" in make_play("good").stdout


def test_a_benchmark_that_fails_ends_and_ends_its_children(tmp_path):
    (tmp_path / "failing.py").write_text(BENCHMARK.format(seconds=3 * PATIENCE))
    path = os.pathsep.join(map(str, [tmp_path, ROOT]))
    command = [sys.executable, "-m", "tests.benchmarks", "failing"]
    # The child shares this output, which therefore ends only when the child has.
    done = subprocess.run(
        command, env=os.environ | {"PYTHONPATH": path}, capture_output=True, timeout=PATIENCE
    )
    assert (done.returncode, b"a step failed" in done.stderr) == (2, True)
