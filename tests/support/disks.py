"""Standing in for the system's call that syncs a file."""

import os
import sys


def on_sync(monkeypatch, action):
    """Call `action` with the descriptor, in place of each sync."""
    monkeypatch.setattr(os, "fsync", action)
    if sys.platform == "darwin":
        import fcntl

        usual = fcntl.fcntl

        def call(descriptor, command, *rest):
            if command == fcntl.F_FULLFSYNC:
                return action(descriptor)
            return usual(descriptor, command, *rest)

        monkeypatch.setattr(fcntl, "fcntl", call)
