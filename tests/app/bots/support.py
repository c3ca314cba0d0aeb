"""Small bots, written for one test each."""

import json
import re
import sys
import time
from pathlib import Path
from textwrap import indent

_FRAME = """\
import json, os, sys, time
log = open(__file__ + ".log", "a", buffering=1)
for line in sys.stdin:
    message = json.loads(line)
    kind = message["type"]
    game = message["game"] if kind == "place" else game
    print(json.dumps(message | {{"pid": os.getpid()}}), file=log)
{mischief}
    if kind == "place":
        print("random", flush=True)
    elif kind == "shoot":
        print(*message["open"][: message["shots"]], flush=True)
"""


class Script:
    """Shoots in reading order, and logs what it is told. `mischief` runs on each message."""

    def __init__(self, folder, mischief="", name="a bot"):
        self.path = folder / f"{name}.py"
        self.path.write_text(_FRAME.format(mischief=indent(mischief, "    ")), encoding="utf-8")
        self.command = f'"{sys.executable}" -S "{self.path}"'

    @property
    def heard(self):
        log = Path(f"{self.path}.log")
        text = log.read_text(encoding="utf-8") if log.exists() else ""
        return [json.loads(line) for line in text.split("\n")[:-1]]


def from_the_manual(language):
    manual = (Path(__file__).parents[3] / "docs" / "bots.md").read_text(encoding="utf-8")
    return re.search(rf"```{language}\n(.*?)```", manual, re.DOTALL)[1]


def heartbeat(folder):
    """Mischief: start a process that appends to a file for a minute, and then hang likewise."""
    write = f"open({str(folder / 'beat')!r}, 'a').write('.')"
    beat = f"import time\nfor _ in range(3000): {write}; time.sleep(0.02)"
    start = f"import subprocess; subprocess.Popen([sys.executable, '-S', '-c', {beat!r}])"
    return f"{start}; exec({beat!r})"


def has_stopped(folder):
    """Whether nothing beats any more. A process that lives on fails this, however it is hidden."""
    before = (folder / "beat").stat().st_size
    time.sleep(0.3)
    return (folder / "beat").stat().st_size == before
