"""The game in the player's own browser: which scene comes next, and how a sitting starts and ends.

It listens on loopback only, since its page may do all that the menu does.
"""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any

from p2pfleet.failure import Failure
from p2pfleet.model.interactive import InteractiveMatch
from p2pfleet.model.lines import Line, problem
from p2pfleet.model.menu import Profile
from p2pfleet.model.sittings import Next, Sittings
from p2pfleet.start.plans import JoinPlan, Options, Plan, ResumePlan
from p2pfleet.ui.browser.admission import Admission
from p2pfleet.ui.browser.phone import serve_phone
from p2pfleet.ui.browser.scenes.base import Json, PageInput, Scene, lines_block
from p2pfleet.ui.browser.scenes.match import MatchScene
from p2pfleet.ui.browser.scenes.menu import JoinScene, MenuScene, ResumeScene
from p2pfleet.ui.browser.server import PageServer


class BrowserApp:
    """From the `menu` it comes back to the menu. Otherwise it does one thing, and ends."""

    def __init__(self, options: Options, *, menu: bool = False) -> None:
        self.profile = Profile(options, menu=menu)
        self.server = PageServer(self, Admission())
        self.sittings = Sittings(self._start_sitting, menu=menu)
        self._scenes: list[tuple[Scene, asyncio.Task[None]]] = []  # the last is shown
        self._sitting: MatchScene | None = None
        self._tasks: set[asyncio.Task[Any]] = set()
        self._arrived = asyncio.Event()  # a page has, at some time
        self._rings = self._match_count = 0

    async def run(self, start: Plan | Scene | None, listening: Callable[[], object]) -> None:
        """Until the player is done. An unexpected exception in any scene comes out of here."""
        self._done: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        async with self.server.listening("127.0.0.1"):
            self.server.new_code()
            self.spawn(self._start(start))
            listening()
            try:
                await self._done
            finally:
                for task in self._tasks:
                    task.cancel()
                await asyncio.gather(*self._tasks, return_exceptions=True)

    async def _start(self, start: Plan | Scene | None) -> None:
        """A match waits for its page, so that no clock runs while a browser opens."""
        if isinstance(start, Scene):
            self.open(start)
            return
        await self._arrived.wait()
        match start:
            case None:
                self.open(MenuScene(self))
            case JoinPlan():
                self.open(JoinScene(self, start))
            case ResumePlan():
                self.open(ResumeScene(self, start))
            case _:
                self.sittings.begin(start)

    def quit(self) -> None:
        if not (self.sittings.leave(and_quit=True) or self._done.done()):
            self._done.set_result(None)

    # The server's presenter

    def draw(self) -> Json:
        settings = self.profile.settings
        drawn: Json = {
            "rings": self._rings,
            "muted": settings.muted,
            "still": not settings.effects,
        }
        if self._done.done():
            failure = self.sittings.outcome and self.sittings.outcome.failure
            lines = [problem(failure or ""), Line("p2pfleet has ended. You can close this tab.")]
            closed = {"headline": Line("Goodbye", "text"), "blocks": [lines_block("", lines)]}
            return drawn | closed | {"screen": "closed", "over": True}
        drawn["away"] = "p2pfleet is not answering. Is it still running in its terminal?"
        return drawn | (self._scenes[-1][0].draw() if self._scenes else {"screen": "lobby"})

    def take(self, sent: PageInput) -> None:
        if sent.name == "mute":
            self.profile.remember(muted=bool(sent.number))
        elif self._scenes:
            self._scenes[-1][0].take(sent)

    def page_changed(self, present: bool, by_code: bool) -> None:
        self._arrived.set()

    # The scenes' navigator

    def changed(self) -> None:
        sitting = self._sitting
        if sitting and not any(scene is sitting for scene, _ in self._scenes):
            if sitting.model.begun:
                self.show(sitting)
        elif sitting and sitting.model.match_count != self._match_count:  # a rematch ends a replay
            while self._scenes[-1][0] is not sitting:
                self._scenes.pop()[1].cancel()
        self._match_count = sitting.model.match_count if sitting else 0
        self.server.changed()

    def open(self, scene: Scene) -> None:
        self._scenes.append((scene, self.spawn(scene.run())))
        self.server.changed()

    def back(self) -> None:
        covered = [scene for scene, _ in self._scenes[:-1]]
        if self._sitting and self._sitting not in covered:
            self.sittings.leave()
        elif not covered and (not self.sittings.menu or isinstance(self._scenes[-1][0], MenuScene)):
            self.quit()
        elif not covered or isinstance(covered[-1], MenuScene):
            self.show(MenuScene(self))
        else:
            self._scenes.pop()[1].cancel()
            self.server.changed()

    def spawn(self, work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
        def ended(task: asyncio.Task[Any]) -> None:
            self._tasks.discard(task)
            if not task.cancelled() and (error := task.exception()) and not self._done.done():
                self._done.set_exception(error)

        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(ended)
        return task

    def _alert(self) -> None:
        self._rings += 1

    def show(self, scene: Scene) -> None:
        while self._scenes:
            self._scenes.pop()[1].cancel()
        self.open(scene)

    def _start_sitting(self, plan: Plan) -> InteractiveMatch:
        model = InteractiveMatch(self.profile.options, self.changed, self._alert, serve_phone)
        self._sitting = MatchScene(self, model)
        self._sitting.holds_last_shot = self.profile.settings.effects
        self.spawn(self._run_sitting(model, plan))
        return model

    async def _run_sitting(self, model: InteractiveMatch, plan: Plan) -> None:
        def take_failure(failure: Failure) -> bool:
            return bool(self._scenes) and self._scenes[-1][0].take_failure(failure)

        outcome = await model.run(plan)
        self._sitting = None
        match self.sittings.end(outcome, take_failure):
            case Next.STAY:
                self.changed()
            case Next.EXIT:
                self.quit()
            case Next.MENU:
                self.show(MenuScene(self, self.sittings.note))
