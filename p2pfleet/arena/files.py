"""The files that the arena writes. Each appears whole or not at all."""

import threading
from pathlib import Path

from p2pfleet.store.disk import Disk

saving = threading.Lock()  # a process that is told to end waits for this, and so leaves no draft


def save(path: Path, data: bytes) -> None:
    with saving:
        Disk().write(path, data)
