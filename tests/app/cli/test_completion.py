"""Completion, in a real shell."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.programs import require_program


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("re", {"resume", "replay", "report"}),
        ("play --rules salvo-", {"salvo-fixed", "salvo-advanced"}),
        ("verify la", {"last"}),
    ],
)
def test_bash_completes_commands_values_and_records(typed, offered):
    script = f"""
        eval "$(p2pfleet completion bash)"
        COMP_WORDS=({shlex.join(["p2pfleet", *typed.split()])}); COMP_CWORD={len(typed.split())}
        _p2pfleet_completion p2pfleet; echo "${{COMPREPLY[@]}}"
    """
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    shell = [require_program("bash"), "-c", script]
    done = subprocess.run(shell, env=os.environ | {"PATH": path}, capture_output=True, text=True)
    assert set(done.stdout.split()) == offered
