"""Telling a player, before a match, what their records say of the opponent's key."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from p2pfleet.play.events import Event, Notice, Seated, SeatState, View
from p2pfleet.records.cache import Copy, MatchCopies
from p2pfleet.records.history import PastMatch, as_seen_by, opponent, past_matches, unaudited
from p2pfleet.records.standings import SHARED_KEY
from p2pfleet.records.summary import summarise
from p2pfleet.store.folder import Store
from p2pfleet.store.records import audit_opening
from p2pfleet.system.background import in_background
from p2pfleet.wording import counted, folded_name

T = TypeVar("T")


def introduction(state: SeatState, matches: list[PastMatch]) -> list[Notice]:
    return [*_cheating(state, matches), *_impostor(state, matches), _greeting(state, matches)]


def _earlier(state: SeatState, matches: list[PastMatch]) -> list[PastMatch]:
    return [past for past in matches if past.own and past.summary.match != state.audit.match]


def _met(state: SeatState, matches: list[PastMatch]) -> list[PastMatch]:
    key = state.audit.players[state.seat.other].key
    return [past for past in _earlier(state, matches) if past.key == key]


def _cheating(state: SeatState, matches: list[PastMatch]) -> list[Notice]:
    if (met := _met(state, matches)) and (times := opponent(met).cheated):
        text = f"Warning: this key has cheated against you {counted(times, 'time')}."
        return [Notice(text, warning=True)]
    return []


def _impostor(state: SeatState, matches: list[PastMatch]) -> list[Notice]:
    them = state.audit.players[state.seat.other]
    name = folded_name(them.name)
    keys = {p.key for p in _earlier(state, matches) if folded_name(p.opponent or "") == name}
    if keys and them.key not in keys:
        text = f"Warning: the {them.name} that you played before had another key."
        return [Notice(text, warning=True)]
    return []


def _greeting(state: SeatState, matches: list[PastMatch], *, scored: bool = True) -> Notice:
    players = state.audit.players
    name = players[state.seat.other].name
    if players[state.seat].key == players[state.seat.other].key:
        return Notice(f"{state.opponent} has your own key. {SHARED_KEY}", warning=True)
    if not (met := _met(state, matches)):
        whom = f"this {name}" if _impostor(state, matches) else name
        return Notice(f"You have not played {whom} before.")
    known = opponent(met)
    alias = "" if known.names[0] == name else f", last as {known.names[0]}"
    score = f": you won {known.won} and lost {known.lost}" if scored else ""
    return Notice(f"You have played {name} {counted(known.played, 'time')}{alias}{score}.")


def _score(state: SeatState, matches: list[PastMatch]) -> list[Notice]:
    if not (met := _met(state, matches)):
        return []
    known = opponent(met)
    return [Notice(f"Against {state.opponent} you have won {known.won} and lost {known.lost}.")]


def _at_once(store: Store, player: Store) -> tuple[list[PastMatch], set[bytes | None]]:
    """Return the history that needs no audit, and the matches known only by their players."""
    known = past_matches(store, player, audit_only=())
    openings = [
        Copy(one.file, summarise(opening), one.saved)
        for one in unaudited(store)
        if (opening := audit_opening(Path(one.file)))
    ]
    begun = as_seen_by(store, player, (MatchCopies(copy, [copy]) for copy in openings))
    matches = sorted([*known, *begun], key=lambda past: -past.saved)
    return matches, {past.summary.match for past in begun}


class IntroductionView:
    """A view that adds the introduction. It reads the history aside, and never holds play up.

    Auditing a long history takes minutes, so it audits only this opponent's matches, and if there
    are any it says first what it can tell without them.
    """

    def __init__(self, view: View, store: Store, player: Store) -> None:
        self._view, self._store, self._player = view, store, player
        self._history = in_background(lambda: _at_once(store, player))
        self._closed = False

    def show(self, event: Event) -> None:
        self._view.show(event)
        if isinstance(event, Seated) and not event.resumed and not event.state.audit.offer.previous:
            self._after(self._history, lambda history: self._introduce(event.state, *history))

    def close(self) -> None:
        self._closed = True

    def _introduce(
        self, state: SeatState, matches: list[PastMatch], only_begun: set[bytes | None]
    ) -> None:
        if not (due := {past.summary.match for past in _met(state, matches)} & only_begun):
            self._say(introduction(state, matches))
            return
        self._say([*_impostor(state, matches), _greeting(state, matches, scored=False)])

        self._after(
            in_background(lambda: past_matches(self._store, self._player, due)),
            lambda audited: self._say([*_cheating(state, audited), *_score(state, audited)]),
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
