"""The real command with a bug in it: `python -m tests.app.system.mishaps WHERE ARGUMENTS...`.

The bug strikes when the player's fleet is stored, and every exception quotes the seat's secrets.
"""

import asyncio
import logging
import sys
import threading

from p2pfleet.cli.main import main
from p2pfleet.store.disk import Disk


def fail(secrets):
    try:
        {}[secrets]
    except KeyError as error:
        error.add_note(secrets)
        raise ExceptionGroup(secrets, [ValueError(secrets)]) from error


# As far as a traceback can tell, this is the program's own code.
ours = type(fail)(fail.__code__, {"__name__": "p2pfleet.mishap"})


class Finalised:
    def __init__(self, secrets):
        self.secrets = secrets

    def __del__(self):
        fail(self.secrets)


def log(secrets):
    try:
        fail(secrets)
    except ExceptionGroup:
        logging.getLogger("library").exception(secrets)


async def in_a_task(secrets):
    ours(secrets)


MISHAPS = {
    "directly": ours,
    "thread": lambda secrets: threading.Thread(target=ours, args=[secrets]).start(),
    "callback": lambda secrets: asyncio.get_running_loop().call_soon(ours, secrets),
    "task": lambda secrets: asyncio.ensure_future(in_a_task(secrets)),
    "library": log,
    "finaliser": Finalised,
}

if __name__ == "__main__":
    mishaps, append = [MISHAPS[sys.argv.pop(1)]], Disk.append

    def append_then_fail(disk, path, data):
        append(disk, path, data)
        if mishaps and "computer" not in path.parts:
            (file,) = path.parent.parent.glob("unfinished/*.secret")
            secrets = f"SECRETS {file.read_bytes().hex()}"
            mishaps.pop()(secrets)

    Disk.append = append_then_fail
    main()
