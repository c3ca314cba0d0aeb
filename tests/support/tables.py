"""A table for views to read, with no runner behind it."""

from p2pfleet.play.table import Table
from p2pfleet_protocol.fairplay.verdict import Audit


def table_of(seat, match, **fields):
    """`match` is an audit or a duel."""
    return Table(seat, Audit(match.referee), **fields)
