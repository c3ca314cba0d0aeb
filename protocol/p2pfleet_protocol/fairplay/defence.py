"""Replaced by `Audit.proved`."""

from p2pfleet_protocol.game.answers import Answer
from p2pfleet_protocol.game.rules import Rules


def proved_on_arrival(rules: Rules, answer: Answer) -> bool:
    return True
