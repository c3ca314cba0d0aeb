"""Plain mode's one loop: it finds the dialogue for the top page, and runs it until that changes."""

import asyncio
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Protocol

from p2pfleet.model.front_end import FrontEnd
from p2pfleet.model.lines import Line
from p2pfleet.model.navigation import Navigation, Start
from p2pfleet.model.page import Layout, Page
from p2pfleet.start.plans import Options
from p2pfleet.system.signals import on_signals
from p2pfleet.ui.browser.services import MachineServices
from p2pfleet.ui.plain.console import Console
from p2pfleet.ui.plain.reader import PageReader, dead_end

if TYPE_CHECKING:
    from p2pfleet.model.match.sitting import Sitting
    from p2pfleet.play.participant import Player
    from p2pfleet.ui.plain.sitting import PlainSitting


class Dialogue(Protocol):
    """What plain mode says and hears while one page is open."""

    def changed(self) -> None:
        """Tell whatever is new. It is called at every change, even while another page is on top."""

    async def listen(self) -> None:
        """Take the player's lines, for as long as the page is on top."""


# The pages that tell a stream of events, or have words of their own. Any other gets a `PageReader`.
_DIALOGUES = {
    Layout.HISTORY: "history:HistoryReader",
    Layout.REPLAY: "replay:ReplayDialogue",
    Layout.FOLLOW: "watch:PlainWatcher",
    Layout.HALL: "watch:PlainProjector",
    Layout.TOURNAMENT: "tournament:PlainOrganiser",
}


class PlainApp:
    def __init__(self, console: Console, options: Options, first: Start = None) -> None:
        front_end = FrontEnd(
            MachineServices(),
            self._changed,
            say=console.tell,
            has_screen=False,
            attended=console.interactive and not options.unattended,
            can_be_stopped=console.interactive,
        )
        self.navigation = Navigation(options, front_end, first, self._take_seat)
        self._console = console
        self._dialogues: dict[Page, Dialogue] = {}
        self._sitting: PlainSitting | None = None  # until it has said its last word
        self._told = Line("")
        self._woken = asyncio.Event()

    async def run(self) -> Navigation:
        """Run until the player is done, and return the navigation, with how it ended."""
        navigation = self.navigation
        with on_signals(self._interrupt):
            navigation.open_first_page()
            navigation.spawn(self._talk())
            try:
                await navigation.wait_until_ended()
            finally:
                await self._finish_sitting()
        return navigation

    def _interrupt(self) -> None:
        if self._sitting:
            self._sitting.skip_review()
        self.navigation.quit()

    def _take_seat(self, sitting: "Sitting") -> "Player":
        from p2pfleet.ui.plain.sitting import PlainSitting  # the menu loads no cryptography

        self._sitting = PlainSitting(self._console, self.navigation, sitting, self._read_open_pages)
        self._woken.set()
        return self._sitting.player

    async def _finish_sitting(self) -> None:
        if self._sitting:
            await self._sitting.finish()
            self._sitting = None

    def _changed(self) -> None:
        navigation, known = self.navigation, self._dialogues
        sitting, page = navigation.sitting, navigation.top
        pages = navigation.pages[1:] if sitting and sitting.begun else navigation.pages
        self._dialogues = {one: known.get(one) or self._dialogue_for(one) for one in pages}
        if page and page.message is not self._told and not dead_end(navigation, page):
            self._told = page.message
            if page.message and not navigation.ended.done():
                self._console.tell(page.message)
        for dialogue in self._dialogues.values():
            dialogue.changed()
        self._woken.set()

    def _dialogue_for(self, page: Page) -> Dialogue:
        name = _DIALOGUES.get(page.layout)
        kind = resolve_name(f"{__package__}.{name}") if name else PageReader
        dialogue: Dialogue = kind(self._console, self.navigation, page)
        return dialogue

    async def _talk(self) -> None:
        """Hand the player's lines to whichever page is on top, until the program ends.

        A sitting reads its own lines, so this waits while there is one.
        """
        navigation = self.navigation
        while not navigation.ended.done():
            while navigation.sitting:
                await self._next_change()
            await self._finish_sitting()
            if not navigation.ended.done():
                await self._listen_to_top_page()

    async def _read_open_pages(self) -> None:
        """Attend to any page that a command has opened over a sitting, until it is closed."""
        try:
            while self.navigation.pages[1:]:
                await self._listen_to_top_page()
        finally:  # the match wants an answer to something else
            for page in self.navigation.pages[1:2]:
                self.navigation.close(page)

    async def _listen_to_top_page(self) -> None:
        navigation = self.navigation
        page, sitting = navigation.top, navigation.sitting
        assert page
        listening = navigation.spawn(self._dialogues[page].listen())
        try:
            while navigation.top is page and navigation.sitting is sitting:
                await self._next_change()
        finally:
            listening.cancel()

    async def _next_change(self) -> None:
        await self._woken.wait()
        await asyncio.sleep(0)  # so that everyone who waits has been woken
        self._woken.clear()
