"""The state of a sitting, kept up to date from the runner's events.

A sitting is one plan carried out: a match and its rematches, or a player's part in a tournament.
"""

import asyncio
from collections.abc import Callable
from enum import Enum, auto

import msgspec

from p2pfleet.model.front_end import FrontEnd
from p2pfleet.model.lines import Line
from p2pfleet.model.match.ending import Ending
from p2pfleet.model.match.grid_player import GridPlayer
from p2pfleet.model.match.hints import Hints
from p2pfleet.model.match.keyboard import Keyboard, keyboard_for
from p2pfleet.model.match.narrator import Narrator
from p2pfleet.model.match.state import Match
from p2pfleet.model.match.waiting import Wait
from p2pfleet.play.events import (
    BetweenMatches,
    Contact,
    Event,
    Handover,
    Hosting,
    LinkStatus,
    OrganiserMissing,
    PhoneStatus,
    Progress,
    RematchWishes,
    Seated,
    SeatState,
    View,
)
from p2pfleet.play.participant import Controls, Wish
from p2pfleet.start.plans import Options
from p2pfleet.store.notes import load_notes, save_notes
from p2pfleet_protocol.game.battle import Seat

RESULT_TIME = 8.0  # seconds that a tournament's match stays in view, before the table


class Stage(Enum):
    LOBBY = auto()  # waiting for a guest
    PHONE = auto()  # waiting for a friend's phone
    HANDOVER = auto()  # passing one keyboard to the next who places
    PLACING = auto()
    BATTLE = auto()
    RESULT = auto()
    WAITING = auto()  # in a tournament, between matches
    UNANSWERED = auto()  # a tournament that the player has a place in is not there


class Sitting:
    """Takes the runner's events, and holds all that the pages of a sitting show.

    After each event it calls `on_change`, and then its `listeners`.
    """

    def __init__(self, options: Options, front_end: FrontEnd) -> None:
        self.options, self.front_end = options, front_end
        self.controls = Controls()
        # No commitment protects a phone from the machine that makes it.
        self.narrator = Narrator(front_end.say, tells_locks=not front_end.is_phone)
        self.grid_player = GridPlayer(self.controls, self.changed, front_end.alert)
        self.on_change: Callable[[], None] = front_end.changed
        self.listeners: list[View] = []
        self.match: Match | None = None  # the latest
        self.hosting: Hosting | None = None
        self.waiting: Wait | None = None  # in a tournament, while no match is being played
        self.missing: OrganiserMissing | None = None  # until that tournament answers
        self.phone: PhoneStatus | None = None
        self.link = LinkStatus(Contact.WAITING)
        self.handicap: frozenset[Seat] = frozenset()  # who gets hints against another person
        self.left = asyncio.Event()  # the player has asked to leave
        self._places_manually = options.fleet is None
        self._holding_result = False

    @property
    def leaving(self) -> bool:
        return self.left.is_set()

    @property
    def begun(self) -> bool:
        """Whether the sitting has got far enough to show a match, a code or a wait."""
        return bool(self.match or self.hosting or self.phone or self.waiting or self.missing)

    @property
    def in_running_tournament(self) -> bool:
        if self.waiting:
            return not self.waiting.over
        return bool(self.match and self.match.state.organiser)

    @property
    def stage(self) -> Stage:
        match, grid = self.match, self.grid_player
        if self.missing:
            return Stage.UNANSWERED
        if self.waiting and not self._holding_result:
            return Stage.WAITING
        if self.phone and (self.phone.address or not match):
            return Stage.PHONE
        if not match:
            return Stage.LOBBY
        if match.decided:
            return Stage.RESULT
        if match.state.audit.battle:
            return Stage.BATTLE
        if match.keyboard.passes:
            return Stage.PLACING if grid.uncovered and not grid.confirmed_fleet else Stage.HANDOVER
        placed = match.state.fleet or grid.confirmed_fleet
        return Stage.PLACING if self._places_manually and not placed else Stage.BATTLE

    def changed(self) -> None:
        self._places_manually |= self.grid_player.fleet_wanted  # --fleet serves only one match
        self.on_change()

    def leave(self) -> None:
        """Say goodbye to the opponent, keep any unfinished match, and end the sitting."""
        self.left.set()
        self.controls.send(Wish.LEAVE)
        self.changed()

    def show(self, event: Event) -> None:
        self._update(event)
        self.narrator.tell(event, self.match)
        if self.front_end.has_screen and self.match:
            self.grid_player.show(event)
            self._review_if_settled(self.match)
        self.changed()
        for listener in self.listeners:
            listener.show(event)

    def keyboard_for(self, state: SeatState) -> Keyboard:
        """Return the `Keyboard` that says who plays at this screen in a new match."""
        return keyboard_for(state)

    def _update(self, event: Event) -> None:
        match event:
            case Hosting():
                self.hosting = event
            case OrganiserMissing():
                self.missing = event
            case BetweenMatches():
                self.missing = None
                self.waiting = Wait(event, self.waiting, first=not self.match)
                self.narrator.note(*self.waiting.news)
            case PhoneStatus():
                self.phone = event
            case LinkStatus():
                self.link = event
            case Seated(state, resumed):
                self._begin_match(state, resumed)
            case Handover(seat) if self.match:
                self.match.keyboard.seat = seat
            case RematchWishes() if self.match:
                self.match.wishes = event
            case Progress() if self.match:
                self.match.follow_work(event)
                if event is Progress.FINISHED and self.match.state.organiser:
                    self._hold_result()

    def _begin_match(self, state: SeatState, resumed: bool) -> None:
        self._keep_handicap(state)
        keyboard, hints = self.keyboard_for(state), Hints(state, self.handicap, self.changed)
        self.match = Match(state, keyboard, hints, Ending(keyboard, self.options.home))
        pairing, self.waiting = self.waiting.status_line if self.waiting else Line(""), None
        placing = self._places_manually and not state.fleet
        self.narrator.begin_match(self.match, pairing, resumed=resumed, placing=placing)
        if self.front_end.has_screen:
            self.grid_player.begin_match(self.match)

    def _keep_handicap(self, state: SeatState) -> None:
        """Save who gets hints beside the record, or read that back when a match is resumed."""
        if (state.shared or self.phone) and (record := state.record):
            notes = load_notes(record)
            self.handicap = self.handicap or notes.hinted
            if notes.hinted != self.handicap:
                save_notes(record, msgspec.structs.replace(notes, hinted=self.handicap))

    def _hold_result(self) -> None:
        def release() -> None:
            self._holding_result = False
            self.changed()

        if self.front_end.has_screen:
            self._holding_result = True
            asyncio.get_running_loop().call_later(RESULT_TIME, release)

    def _review_if_settled(self, match: Match) -> None:
        """Start the review once a decided match can get no further entry."""
        if self.front_end.is_phone and match.state.organiser:
            return  # a room's reviews would all run on one machine, and stall those who still play
        settled = match.state.audit.over or self.link.contact is not Contact.CONNECTED
        if match.decided and settled and (review := match.ending.start_review(self.front_end)):
            review.add_done_callback(lambda _: self.changed())
