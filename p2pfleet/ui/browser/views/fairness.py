"""The views of a verdict, and of trying to cheat."""

from collections.abc import Mapping
from functools import partial
from typing import ClassVar

from msgspec.structs import replace

from p2pfleet.model.blocks import Block, Sum, paragraphs
from p2pfleet.model.lines import Line
from p2pfleet.model.page import Page
from p2pfleet.model.pages.cheat import AttemptPage, ScenePage
from p2pfleet.ui.browser.boards import board, hull, roster
from p2pfleet.ui.browser.parts import button, texts
from p2pfleet.ui.browser.scene import Board, Scene
from p2pfleet.ui.browser.views.base import Gestures, View
from p2pfleet.ui.browser.views.match import ship_gestures
from p2pfleet_protocol.game.knowledge import Knowledge


class VerdictView(View[Page]):
    screen = "verdict"


class WaysView(View[Page]):
    screen = "ways"


class CheatView(View[ScenePage]):
    screen = "cheat"
    KEYS: ClassVar[Mapping[str, str]] = {"Tab": "take the other ship", "Arrows": "move the ship"}

    def gestures(self) -> Gestures:
        return ship_gestures(self.page.handle)

    def blocks(self) -> list[Block]:
        scene = self.page.scene()
        return [paragraphs("", scene.sentences), Sum(scene.working)]

    def compose(self) -> Scene:
        # A button that cannot be used yet still answers, and so says what to do first.
        actions = [replace(button(one), enabled=True) for one in self.page.commands()]
        outcome = "defeat" if self.page.tone() == "bad" else ""  # which has a sound
        prompt = texts([self.page.message or Line(self.page.footnote())])
        return replace(
            super().compose(),
            boards=[self._board()],
            prompt=prompt,
            actions=actions,
            outcome=outcome,
        )

    def _board(self) -> Board:
        page, rules, picture = self.page, self.page.rules(), self.page.picture()
        drawn = board("fleet", page.grid_title, rules, picture)
        if isinstance(page, AttemptPage):  # its ships may overlap
            hulls = map(partial(hull, picture), page.fleet.berths, rules.ships)
            drawn = replace(drawn, hulls=list(hulls), ours=True)
            if page.attempt.shot:  # so that the page shows it landing
                drawn = replace(drawn, salvos=1, hits=1)
        if draft := page.draft:
            ships = roster(Knowledge(rules), None)
            drawn = replace(drawn, held=draft.selected, misplaced=list(draft.faults()))
            return replace(drawn, use="place", labels={}, roster=ships)
        return drawn
