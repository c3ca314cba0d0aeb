"""One page's place at the server: it sends input, and waits for the next scene.

The page always has one request open. One that brings input is answered at once, and any other is
held until the scene changes. Each answer is the whole scene, so a page that comes back needs
nothing that it missed.
"""

import asyncio
import hashlib
from contextlib import suppress
from enum import StrEnum, auto
from typing import Protocol

import msgspec

from p2pfleet.model.page import PageStack
from p2pfleet.ui.browser.admission import Admission, Tab, random_code
from p2pfleet.ui.browser.scene import PageInput, Scene

HOLD = 3.0  # seconds. An empty answer then shows the page that the program is still there.
GONE_AFTER = 2.0  # seconds with no request open, after which the page counts as away
INPUTS_A_SECOND, INPUTS_AT_ONCE = 100, 300  # a held key repeats some 30 times a second


class Reason(StrEnum):
    """Why a page is turned away. After any but the last, it does not try again by itself."""

    NO_SEAT = auto()
    WRONG_CODE = auto()
    OTHER_TAB = auto()
    NEW_CODE = auto()
    TOO_FAST = auto()


class TurnedAway(Exception):
    def __init__(self, reason: Reason) -> None:
        super().__init__(reason)
        self.reason = reason


class Exchange(msgspec.Struct, frozen=True):
    """A page's request."""

    tab: Tab
    seen: str  # the tag of the last scene that reached it
    inputs: list[PageInput] = []
    hidden: bool = False  # the screen is locked, or shows something else


class Occupant(Protocol):
    """What a seat shows, and whom it tells."""

    @property
    def stack(self) -> PageStack: ...

    def draw(self) -> Scene: ...

    def take(self, sent: PageInput) -> None: ...

    def page_changed(self, *, by_code: bool) -> None:
        """Note that a page has come or gone. With `by_code`, a new page has taken the seat."""

    def delivered(self, scene: Scene) -> None:
        """Note that the page has confirmed that it has this scene."""


class PageSeat:
    """Takes input from the one page that holds a seat, and answers it with scenes.

    A `portable` seat's page keeps its key in its address, to move to another browser with it.
    """

    def __init__(self, occupant: Occupant, admission: Admission, *, portable: bool = False) -> None:
        self.admission, self.portable = admission, portable
        self.present = self.hidden = False
        self.reached_at: tuple[str, int] | None = None  # the address that its page last came to
        self.came_from = ""  # the IP address that its page last came from
        self.distant = False  # that is another machine's
        self._occupant, self._loop = occupant, asyncio.get_running_loop()
        self._tab: str | None = None
        self._last_serial = 0  # of the input that was last acted on
        self._sent: tuple[str, Scene] | None = None  # the latest scene, and its tag
        self._stale = True
        self._request = self._open_requests = 0  # the number of the latest, and how many wait
        self._woken, self._answered = asyncio.Event(), asyncio.Event()
        self._leaving: asyncio.TimerHandle | None = None
        self._allowance, self._counted_at = float(INPUTS_AT_ONCE), self._loop.time()

    @property
    def stack(self) -> PageStack:
        return self._occupant.stack

    def changed(self) -> None:
        """Send the page a new scene. However many changes come at once, it is sent only one."""
        self._stale = True
        self._answered.clear()
        self._woken.set()

    def new_code(self) -> None:
        """Take the seat from any page that has it, and give it to whoever brings a new code."""
        self.admission.ousted = self.admission.holder or self.admission.ousted
        self.admission.code = random_code()
        self.hand_to("")

    def hand_to(self, holder: str) -> None:
        """Take the seat from any page that has it, and give it to the key with that digest."""
        self.admission.holder, self._tab, self.present = holder, None, False
        self._woken.set()

    def enter(self, tab: str, *, by_code: bool) -> None:
        """Give the seat to a page that has just loaded, and has shown its right to it."""
        self._give_to(tab)
        self._note_presence(by_code=by_code)
        self._expect_return()

    async def exchange(self, request: Exchange) -> bytes | None:
        """Take a page's input, and return its next scene as JSON, or None if there is no new one.

        Raises `TurnedAway`.
        """
        if self._tab is None:  # the page has outlived the program that it entered
            self._give_to(request.tab)
        self._check_holder(request.tab)
        self._ration(1 + len(request.inputs))
        self.hidden = request.hidden
        self._request = number = self._request + 1
        self._woken.set()  # which ends any earlier request
        self._open_requests += 1
        try:
            if not self.present:
                self._note_presence(by_code=False)
            self._take(request)
            answer = self._news(request.seen)
            with suppress(TimeoutError):
                async with asyncio.timeout(HOLD):
                    while not (answer or request.inputs):
                        self._woken.clear()
                        await self._woken.wait()
                        self._check_holder(request.tab)
                        if number != self._request:
                            return None
                        answer = self._news(request.seen)
            return answer
        finally:
            self._open_requests -= 1
            self._expect_return()

    async def send_last_scene(self, patience: float) -> None:
        """Wait at most that many seconds, until the page has been sent the scene as it now is."""
        self.changed()
        with suppress(TimeoutError):
            async with asyncio.timeout(patience):
                await self._answered.wait()

    def _give_to(self, tab: str) -> None:
        if tab != self._tab:
            self._tab, self._last_serial = tab, 0
            self._woken.set()

    def _check_holder(self, tab: str) -> None:
        if tab != self._tab:
            if not self.admission.holder:
                raise TurnedAway(Reason.NEW_CODE if self.admission.code else Reason.NO_SEAT)
            raise TurnedAway(Reason.OTHER_TAB)

    def _ration(self, cost: int) -> None:
        now = self._loop.time()
        earned = (now - self._counted_at) * INPUTS_A_SECOND
        self._allowance, self._counted_at = min(self._allowance + earned, INPUTS_AT_ONCE), now
        if cost > self._allowance:
            raise TurnedAway(Reason.TOO_FAST)
        self._allowance -= cost

    def _take(self, request: Exchange) -> None:
        if self._sent and self._sent[0] == request.seen:
            self._occupant.delivered(self._sent[1])
        for sent in request.inputs:
            if sent.serial > self._last_serial:  # after a cut, the page sends some input again
                self._last_serial, self._stale = sent.serial, True
                self._occupant.take(sent)

    def _news(self, seen: str) -> bytes | None:
        """Return the scene and its tag as JSON, or None if it is the one that the page has."""
        if not self._stale and self._sent and self._sent[0] == seen:
            return None
        self._stale, scene = False, self._occupant.draw()
        encoded = msgspec.json.encode(scene)
        self._sent = (tag := hashlib.sha256(encoded).hexdigest()[:16]), scene
        self._answered.set()
        return (
            None
            if tag == seen
            else msgspec.json.encode({"tag": tag, "scene": msgspec.Raw(encoded)})
        )

    def _note_presence(self, *, by_code: bool) -> None:
        self.present = True
        self._occupant.page_changed(by_code=by_code)

    def _expect_return(self) -> None:
        def give_up() -> None:
            if self.present and not self._open_requests:
                self.present = False
                self._occupant.page_changed(by_code=False)

        if self._leaving:
            self._leaving.cancel()
        self._leaving = self._loop.call_later(GONE_AFTER, give_up)
