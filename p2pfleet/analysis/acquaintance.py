"""Telling a player, before a match, what their records say of the opponent's key."""

import asyncio
import unicodedata

from p2pfleet.analysis.history import Summary, opponents, past_matches
from p2pfleet.background import in_background
from p2pfleet.play.events import Event, Notice, Seated, View
from p2pfleet.play.table import Table
from p2pfleet.present.sentences import counted
from p2pfleet.store.folder import Store
from p2pfleet_protocol.fairplay.keys import fingerprint


def introduction(table: Table, matches: list[Summary]) -> list[Notice]:
    audit = table.audit
    assert audit.match
    them = audit.players[table.seat.other]
    if them.key == audit.players[table.seat].key:
        return [Notice(f"{table.opponent} has your own key: you share a data folder.")]
    known = opponents(past for past in matches if past.match != audit.match.hex())
    met = next((opponent for opponent in known if opponent.key == them.key.hex()), None)
    name, notices = _folded(them.name), []
    if met and met.cheated:
        times = counted(met.cheated, "time")
        notices.append(Notice(f"Warning: this key has cheated against you {times}.", warning=True))
    if any(name in map(_folded, other.names) for other in known) and not (
        met and name in map(_folded, met.names)
    ):
        text = f"Warning: the {them.name} that you played before had another key."
        notices.append(Notice(text, warning=True))
    if met is None:
        return [*notices, Notice(f"You have not met this key before: {fingerprint(them.key)}.")]
    alias = "" if met.names[0] == them.name else f", last as {met.names[0]}"
    owing = f"; {met.left_owing} stopped at their move" if met.left_owing else ""
    score = f"you won {met.won} and lost {met.lost}{owing}"
    text = f"You have met this key in {counted(met.played, 'match', 'matches')}{alias}: {score}."
    return [*notices, Notice(text)]


def _folded(name: str) -> str:
    """Names that differ only in case, width, accents or invisible characters count as one."""
    letters = unicodedata.normalize("NFKD", name).casefold()
    return "".join(c for c in letters if unicodedata.category(c)[0] not in "CMZ")


class Introducing:
    """A view that adds the introduction. It reads the history aside, and never holds play up."""

    def __init__(self, view: View, store: Store) -> None:
        self._view = view
        self._history = in_background(lambda: past_matches(store))

    def show(self, event: Event) -> None:
        self._view.show(event)
        if isinstance(event, Seated) and not event.resumed and not event.table.audit.offer.previous:
            if self._history.done():
                self._introduce(event.table, self._history)
            else:
                self._history.add_done_callback(lambda done: self._introduce(event.table, done))

    def close(self) -> None:
        self._history.cancel()

    def _introduce(self, table: Table, history: asyncio.Future[list[Summary]]) -> None:
        if not history.cancelled():
            for notice in introduction(table, history.result()):
                self._view.show(notice)
