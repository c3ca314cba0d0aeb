"""One plan being carried out behind the screens: it starts the match and shows the right one."""

from p2pfleet.play.context import Side
from p2pfleet.play.controls import Wish
from p2pfleet.play.runner import Outcome
from p2pfleet.start.launch import carry_out
from p2pfleet.start.plans import Plan
from p2pfleet.ui.screen.game import Game
from p2pfleet.ui.screen.live import Live, Stage
from p2pfleet.ui.screen.screens.base import LiveScreen
from p2pfleet.ui.screen.screens.battle import BattleScreen
from p2pfleet.ui.screen.screens.form import FormScreen
from p2pfleet.ui.screen.screens.handover import HandoverScreen
from p2pfleet.ui.screen.screens.lobby import LobbyScreen
from p2pfleet.ui.screen.screens.placing import PlacingScreen
from p2pfleet.ui.screen.screens.result import ResultScreen
from p2pfleet.ui.screen.screens.table import TableScreen

COMPUTER_PAUSE = 0.6  # seconds: long enough to see one's own shot land before the reply does

_SCREENS: dict[Stage, type[LiveScreen]] = {
    Stage.LOBBY: LobbyScreen,
    Stage.HANDOVER: HandoverScreen,
    Stage.PLACING: PlacingScreen,
    Stage.BATTLE: BattleScreen,
    Stage.RESULT: ResultScreen,
}


class ScreenSitting:
    def __init__(self, app: Game) -> None:
        self._app = app
        self.live = Live(self._changed, app.bell, places=app.options.fleet is None)
        self._screen: LiveScreen | None = None
        self._showing: tuple[Stage | None, int] = None, 0
        self._stale = self._ended = False

    async def run(self, plan: Plan) -> Outcome:
        app, live = self._app, self.live
        timeout = app.options.timeout
        side = Side(
            app.player_name, live, live, live.controls, True, timeout, timeout, attended=True
        )
        try:
            return await carry_out(plan, app.options, side, COMPUTER_PAUSE)
        finally:
            self._ended = True

    def leave(self) -> None:
        self.live.leaving = True
        self.live.controls.send(Wish.LEAVE)
        self._changed()

    def _changed(self) -> None:
        """However many events come at once, the screen is drawn once."""
        if not self._stale:
            self._stale = True
            self._app.call_later(self._draw)

    async def _draw(self) -> None:
        self._stale, live = False, self.live
        if self._ended or not self._app.is_running:
            return
        if not (live.seated or live.hosting):  # until then, the screen that started this stays
            if live.log and isinstance(form := self._app.screen, FormScreen):
                form.tell(live.log[-1].text)
            return
        old, showing = self._screen, (live.stage, live.seatings)
        if old and old.is_mounted and self._showing[1] == live.seatings:
            old.draw()
            if isinstance(old, BattleScreen) and old.lingering:
                return  # the last ship is going down
        if showing == self._showing or (old and len(self._app.screen_stack) > 2):
            return  # keys meant for a help or a question must not land on a new screen
        new = _SCREENS[live.stage](live)
        draft = old.chat_draft if isinstance(old, TableScreen) else None
        self._showing, self._screen = showing, new
        await self._app.show(new)
        if draft is not None and isinstance(new, TableScreen):
            new.action_chat(draft)
