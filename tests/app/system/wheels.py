"""`make wheels`: does every dependency install with no compiler on Windows and macOS?

pip cannot tell alone. It judges markers by this machine, and with `--only-binary` it falls back to
an old release that has a wheel, where a user's pip would build the newest. So uv chooses the
releases as an installer on each platform would, and pip downloads exactly those as wheels.
"""

import os
import re
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

PYPROJECT = Path(__file__).parents[3] / "pyproject.toml"
PYTHONS = ["3.11", "3.12", "3.13", "3.14"]
PLATFORMS = {  # as uv and as pip name each
    "Windows x64": ("x86_64-pc-windows-msvc", "win_amd64"),
    "Windows ARM": ("aarch64-pc-windows-msvc", "win_arm64"),
    "Intel Mac": ("x86_64-apple-darwin", "macosx_13_0_x86_64"),
    "Apple silicon": ("aarch64-apple-darwin", "macosx_13_0_arm64"),
}

# It compiles only for speed, and does without. Its last wheel for Intel Macs, 0.148, lacks limits
# that later releases put on a stranger's packet.
MAY_BE_BUILT = "zeroconf=="


def tool(*arguments, **env):
    command = [sys.executable, "-m", *arguments]
    return subprocess.run(command, env=os.environ | env, capture_output=True, text=True)


@cache
def builds_with_no_compiler(release, folder):
    options = ["--no-deps", "--no-cache-dir", "--wheel-dir", folder]
    source = ["--no-binary", release.split("==")[0], release]
    return not tool("pip", "wheel", *options, *source, CC="none", CXX="none").returncode


def releases(platform, python):
    target = ["--python-platform", platform, "--python-version", python]
    chosen = tool("uv", "pip", "compile", "--no-header", "--no-annotate", *target, PYPROJECT)
    if chosen.returncode:
        sys.exit(chosen.stderr)
    return chosen.stdout.split()


def without_a_wheel(wanted, platform, python, folder):
    """pip stops at the first, so it is asked again for the rest."""
    options = ["--no-deps", "--only-binary=:all:", "--dest", folder]
    target = ["--platform", platform, "--python-version", python]
    done = tool("pip", "download", *options, *target, *wanted)
    if not done.returncode:
        return []
    if not (missing := re.search(r"No matching distribution found for (\S+)", done.stderr)):
        sys.exit(done.stderr)
    rest = wanted.copy()
    rest.remove(missing[1])
    return [missing[1], *without_a_wheel(rest, platform, python, folder)]


def main():
    complete = True
    with tempfile.TemporaryDirectory() as folder:
        for name, (for_uv, for_pip) in PLATFORMS.items():
            for python in PYTHONS:
                wanted = releases(for_uv, python)
                missing = without_a_wheel(wanted, for_pip, python, folder)
                found = [f"{len(wanted) - len(missing)} wheels"]
                for one in missing:
                    built = one.startswith(MAY_BE_BUILT) and builds_with_no_compiler(one, folder)
                    found.append(f"{one} builds with no compiler" if built else f"NO WHEEL: {one}")
                    complete &= built
                print(f"{name:<15}Python {python}  {'; '.join(found)}", flush=True)
    return complete


if __name__ == "__main__":
    sys.exit(not main())
