"""The calls into libsodium that some work makes."""

from contextlib import contextmanager
from unittest.mock import patch

from nacl import bindings

from p2pfleet_protocol.proofs import group


@contextmanager
def recorded_operations():
    """Gives a list that fills with each function called, and its arguments."""
    calls = []

    class Recorder:
        def __getattr__(self, name):
            def call(*arguments):
                calls.append((getattr(bindings, name), arguments))
                return getattr(bindings, name)(*arguments)

            return call

    with patch.object(group, "sodium", Recorder()):
        yield calls
