"""The game in the player's own browser.

It listens on loopback only, since its page may do all that the menu does.
"""

from collections.abc import Callable

from msgspec.structs import replace

from p2pfleet.model.blocks import paragraphs
from p2pfleet.model.front_end import FrontEnd
from p2pfleet.model.lines import Line, problem
from p2pfleet.model.navigation import Navigation, Start
from p2pfleet.start.plans import Options, TournamentPlan
from p2pfleet.ui.browser.admission import Admission
from p2pfleet.ui.browser.parts import parts
from p2pfleet.ui.browser.presenter import Presenter
from p2pfleet.ui.browser.scene import PageInput, Scene, Text
from p2pfleet.ui.browser.seat import PageSeat
from p2pfleet.ui.browser.server import PageServer
from p2pfleet.ui.browser.services import MachineServices

BROWSER_OPENS = 10.0  # seconds that an early failure waits for the page that will show it


class BrowserApp:
    def __init__(self, options: Options, first: Start = None) -> None:
        self.seat = PageSeat(self, Admission())
        self.server = PageServer(self.seat)
        settings = {"effects": ""}  # a page's colours follow the system
        front_end = FrontEnd(
            MachineServices(), self.seat.changed, self._alert, is_browser=True, settings=settings
        )
        self.stack = self.navigation = Navigation(options, front_end, first)
        self._presenter = Presenter(
            self.navigation, lambda: self.navigation.profile.settings.effects
        )
        # A match waits for its page, so that no clock runs while a browser opens.
        self._waits_for_page = not (callable(first) or isinstance(first, TournamentPlan))
        self._arrived = False  # a page has, at some time
        self._rings = 0

    async def run(self, listening: Callable[[], object]) -> Navigation:
        """Serve until the player is done, and return the navigation, which knows how that was."""
        navigation = self.navigation
        async with self.server.serving():
            await self.server.listen_on([("127.0.0.1", 0)])
            self.seat.new_code()
            listening()
            if not self._waits_for_page:
                navigation.open_first_page()
            await navigation.wait_until_ended()
            if navigation.failure and not self._arrived:
                await self.seat.send_last_scene(BROWSER_OPENS)
        return navigation

    def draw(self) -> Scene:
        navigation, settings = self.navigation, self.navigation.profile.settings
        if navigation.ended.done():
            lines = (
                problem(navigation.failure or ""),
                Line("p2pfleet has ended. You can close this tab."),
            )
            blocks = parts([paragraphs("", lines)])
            scene = Scene("closed", headline=Text("Goodbye", "text"), blocks=blocks, over=True)
        else:
            away = "p2pfleet is not answering. Is it still running in its terminal?"
            scene = replace(self._presenter.draw(), away=away)
        return replace(scene, rings=self._rings, muted=settings.muted, still=not settings.effects)

    def take(self, sent: PageInput) -> None:
        if sent.name == "mute":
            self.navigation.profile.remember(muted=bool(sent.number))
        else:
            self._presenter.take(sent)

    def page_changed(self, *, by_code: bool) -> None:
        first, self._arrived = not self._arrived, True
        if first and self._waits_for_page and not self.navigation.ended.done():
            self.navigation.open_first_page()

    def delivered(self, scene: Scene) -> None:
        pass

    def _alert(self) -> None:
        self._rings += 1
