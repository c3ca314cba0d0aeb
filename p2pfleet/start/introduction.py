"""Telling a player, before a match, what their records say of the opponent's key."""

import asyncio
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from p2pfleet.play.events import Event, Notice, Seated, SeatState, View
from p2pfleet.records.cache import Cache
from p2pfleet.records.history import listing, opponent, past_matches
from p2pfleet.records.summary import Summary, summarise
from p2pfleet.store.folder import Store
from p2pfleet.store.players import audit_opening
from p2pfleet.system.background import in_background
from p2pfleet.wording import counted, folded_name
from p2pfleet_protocol.fairplay.verdict import Verdict

T = TypeVar("T")


def introduction(state: SeatState, matches: list[Summary]) -> list[Notice]:
    return [*_cheating(state, matches), *_impostor(state, matches), _greeting(state, matches)]


def _earlier(state: SeatState, matches: list[Summary]) -> list[Summary]:
    assert state.audit.match
    this = state.audit.match.hex()
    return [p for p in matches if p.seat and p.match != this and p.verdict is not Verdict.INVALID]


def _met(state: SeatState, matches: list[Summary]) -> list[Summary]:
    key = state.audit.players[state.seat.other].key.hex()
    return [past for past in _earlier(state, matches) if past.key == key]


def _cheating(state: SeatState, matches: list[Summary]) -> list[Notice]:
    if (met := _met(state, matches)) and (times := opponent(met).cheated):
        text = f"Warning: this key has cheated against you {counted(times, 'time')}."
        return [Notice(text, warning=True)]
    return []


def _impostor(state: SeatState, matches: list[Summary]) -> list[Notice]:
    them = state.audit.players[state.seat.other]
    name = folded_name(them.name)
    keys = {p.key for p in _earlier(state, matches) if folded_name(p.opponent or "") == name}
    if keys and them.key.hex() not in keys:
        text = f"Warning: the {them.name} that you played before had another key."
        return [Notice(text, warning=True)]
    return []


def _greeting(state: SeatState, matches: list[Summary], *, scored: bool = True) -> Notice:
    players = state.audit.players
    name = players[state.seat.other].name
    if players[state.seat].key == players[state.seat.other].key:
        return Notice(f"{state.opponent} has your own key: you share a data folder.")
    if not (met := _met(state, matches)):
        return Notice(
            f"You have not played {'this ' * bool(_impostor(state, matches))}{name} before."
        )
    known = opponent(met)
    alias = "" if known.names[0] == name else f", last as {known.names[0]}"
    owing = f"; {known.left_owing} stopped at their move" if known.left_owing else ""
    score = f": you won {known.won} and lost {known.lost}{owing}" if scored else ""
    return Notice(f"You have played {name} {counted(known.played, 'time')}{alias}{score}.")


def _score(state: SeatState, matches: list[Summary]) -> list[Notice]:
    if not (met := _met(state, matches)):
        return []
    known = opponent(met)
    return [Notice(f"Against {state.opponent} you have won {known.won} and lost {known.lost}.")]


class _Glance(NamedTuple):
    """The history without an audit. Of a record that the cache lacks it knows only who played."""

    matches: list[Summary]
    unaudited: list[Summary]


def _glance(store: Store) -> _Glance:
    cache = Cache(store)
    unaudited = [
        cache.dated(summarise(path.name, opening))
        for path in cache.stale()
        if (opening := audit_opening(path))
    ]
    return _Glance(listing(store, [*cache.summaries(), *unaudited]), unaudited)


class Introducing:
    """A view that adds the introduction. It reads the history aside, and never holds play up.

    Auditing a long history takes minutes, so it audits only this opponent's matches, and if there
    are any it says first what it can tell without them.
    """

    def __init__(self, view: View, store: Store) -> None:
        self._view = view
        self._store = store
        self._glance = in_background(lambda: _glance(store))
        self._closed = False

    def show(self, event: Event) -> None:
        self._view.show(event)
        if isinstance(event, Seated) and not event.resumed and not event.state.audit.offer.previous:
            self._after(self._glance, lambda glance: self._introduce(event.state, glance))

    def close(self) -> None:
        self._closed = True

    def _introduce(self, state: SeatState, glance: _Glance) -> None:
        unaudited = {past.file for past in glance.unaudited}
        if not (due := {past.file for past in _met(state, glance.matches)} & unaudited):
            self._say(introduction(state, glance.matches))
            return
        self._say(
            [*_impostor(state, glance.matches), _greeting(state, glance.matches, scored=False)]
        )

        def audited() -> list[Summary]:
            return past_matches(
                self._store, lambda stale: (p for p in stale if p.name in due and not self._closed)
            )

        self._after(
            in_background(audited),
            lambda matches: self._say([*_cheating(state, matches), *_score(state, matches)]),
        )

    def _say(self, notices: list[Notice]) -> None:
        for notice in notices:
            self._view.show(notice)

    def _after(self, future: asyncio.Future[T], then: Callable[[T], None]) -> None:
        def done(_: Any) -> None:
            if not self._closed:
                then(future.result())

        if future.done():
            done(future)
        else:
            future.add_done_callback(done)
