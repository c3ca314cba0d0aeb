"""One plan being carried out behind the screens: it starts the match and shows the right one."""

import gc
from dataclasses import replace

from p2pfleet.model.interactive import InteractiveMatch, Stage
from p2pfleet.play.runner import Outcome
from p2pfleet.start.plans import Plan
from p2pfleet.ui.phone import seat_phone
from p2pfleet.ui.screen.base_app import BaseApp
from p2pfleet.ui.screen.screens.base import SittingScreen
from p2pfleet.ui.screen.screens.battle import BattleScreen
from p2pfleet.ui.screen.screens.form import FieldsScreen
from p2pfleet.ui.screen.screens.handover import HandoverScreen
from p2pfleet.ui.screen.screens.lobby import LobbyScreen, PhoneScreen
from p2pfleet.ui.screen.screens.match import MatchScreen
from p2pfleet.ui.screen.screens.placing import PlacingScreen
from p2pfleet.ui.screen.screens.result import ResultScreen
from p2pfleet.ui.screen.screens.waiting import WaitingScreen

_SCREENS: dict[Stage, type[SittingScreen]] = {
    Stage.LOBBY: LobbyScreen,
    Stage.PHONE: PhoneScreen,
    Stage.HANDOVER: HandoverScreen,
    Stage.PLACING: PlacingScreen,
    Stage.BATTLE: BattleScreen,
    Stage.RESULT: ResultScreen,
    Stage.WAITING: WaitingScreen,
}
_COLLECT_AFTER = 0.2  # seconds into a match, when its first screen has replaced the last


class ScreenSitting:
    def __init__(self, app: BaseApp) -> None:
        self._app = app
        self.model = InteractiveMatch(app.options, self._changed, app.bell, seat_phone)
        self._screen: SittingScreen | None = None
        self._showing: tuple[Stage | None, int] = None, 0
        self._stale = self._ended = False

    async def run(self, plan: Plan) -> Outcome:
        try:
            return await self.model.run(plan)
        finally:
            self._ended = True

    def _changed(self) -> None:
        """However many events come at once, the screen is drawn once."""
        if not self._stale:
            self._stale = True
            self._app.call_later(self._draw)

    async def _draw(self) -> None:
        self._stale, model = False, self.model
        if self._ended or not self._app.is_running:
            return
        if not model.begun:
            if model.log and isinstance(form := self._app.screen, FieldsScreen):
                form.tell(replace(model.log[-1], tone="text"))
            return
        old, showing = self._screen, (model.stage, model.match_count)
        same_match = self._showing[1] == model.match_count
        if old and old.is_mounted and same_match:
            old.draw()
            if isinstance(old, BattleScreen) and old.lingering:
                return  # the last ship is going down
        # Keys meant for a help or a question must not land on a new screen. But a new match is
        # never left behind one, since its clock runs.
        if showing == self._showing or (old and same_match and len(self._app.screen_stack) > 2):
            return
        new = _SCREENS[model.stage](model)
        if not same_match:
            # Old screens are cycles, and Python would let a dozen matches' worth pile up.
            self._app.set_timer(_COLLECT_AFTER, gc.collect)
        self._showing, self._screen = showing, new
        await self._app.show(new)
        # Only now has the old screen taken its last keys, and those may have sent the line.
        draft = old.chat_draft if isinstance(old, MatchScreen) else None
        if draft is not None and isinstance(new, MatchScreen):
            new.action_chat(draft)
