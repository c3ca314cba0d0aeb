"""Keeping tests that run at the same time from finding each other's games.

Every host on loopback announces itself to every search on loopback. Where the system allows, each
worker therefore gets a network of its own. Elsewhere a test marked `discovery` runs alone.
"""

import ctypes
import os
import socket
import struct
import sys
from contextlib import ExitStack, contextmanager

from filelock import FileLock

_CLONE_NEWNET, _SIOCSIFFLAGS, _IFF_UP = 0x4000_0000, 0x8914, 1


def enter_own_network():
    """This thread, and all that it starts, then has loopback and nothing else. Needs root."""
    if sys.platform != "linux" or ctypes.CDLL(None).unshare(_CLONE_NEWNET):
        return False
    import fcntl

    with socket.socket(type=socket.SOCK_DGRAM) as any_socket:
        fcntl.ioctl(any_socket, _SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", _IFF_UP))
    return True


@contextmanager
def turn(folder, alone):
    """A worker holds its own lock while it runs a test. To be alone is to hold everyone's."""
    everyone = [f"gw{n}" for n in range(int(os.environ["PYTEST_XDIST_WORKER_COUNT"]))]
    with ExitStack() as held:
        with FileLock(folder / "queue.lock"):
            for worker in everyone if alone else [os.environ["PYTEST_XDIST_WORKER"]]:
                held.enter_context(FileLock(folder / f"{worker}.lock"))
        yield
