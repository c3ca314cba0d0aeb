"""Watching one match: waiting for it, and then both grids."""

from collections.abc import Callable

from p2pfleet.failure import Failure
from p2pfleet.model.blocks import Block, paragraphs
from p2pfleet.model.command import Command
from p2pfleet.model.lines import Line
from p2pfleet.model.navigator import Navigator, OwnPage
from p2pfleet.model.page import Layout, Page, PageStack
from p2pfleet.model.watching import WatchModel, watched_badge, watched_prompt, watched_title
from p2pfleet.play.watching import Show, Watched, WatchEvent
from p2pfleet_protocol.game.rules import Rules


class WatchPage(Page):
    """One match as a watcher sees it. Whoever opens it opens another for a rematch.

    `notice` gives a line to add under the grids. `leave` replaces closing the page.
    """

    layout = Layout.WATCH
    live = True

    def __init__(
        self,
        stack: PageStack,
        watched: Watched,
        notice: Callable[[], Line] = lambda: Line(""),
        leave: Callable[[], None] | None = None,
    ) -> None:
        super().__init__(stack)
        self.watched, self._notice, self._leave = watched, notice, leave

    def title(self) -> str:
        return watched_title(self.watched)

    def badges(self) -> list[Line]:
        return [watched_badge(self.watched.audit)]

    def rules(self) -> Rules:
        return self.watched.audit.rules

    def state_lines(self) -> list[Line]:
        """Say whose turn it is or how the match ended, and anything else of note."""
        return list(filter(None, [*watched_prompt(self.watched), self._notice()]))

    def back(self) -> Command:
        return Command("leave", "Leave", self._leave or super().back().run, ("escape", "q"))


class FollowPage(OwnPage):
    """Connects to one host, and then lies under the page of each match that the host plays.

    `on_event` gets every event of those matches, for a front end that tells them one by one.
    """

    layout = Layout.FOLLOW

    def __init__(self, navigator: Navigator, model: WatchModel) -> None:
        super().__init__(navigator, "watch")
        self.model = model
        self.on_event: Show = lambda watched, event: None
        self._shown: Watched | None = None
        model.on_event, model.on_change = self._take, navigator.changed

    async def run(self) -> None:
        front_end = self.stack.front_end
        try:
            await self.model.run(front_end.patience)
        except Failure as failure:
            self.navigator.fail(failure)
        else:
            if not (self.model.has_result and front_end.has_screen):
                self.navigator.finish()

    def headline(self) -> Line:
        return Line("Waiting for the match.", "text")

    def blocks(self) -> list[Block]:
        return [paragraphs("", [self.model.notice])]

    def _take(self, watched: Watched, event: WatchEvent) -> None:
        self.on_event(watched, event)
        if watched is not self._shown and self.stack.front_end.has_screen:
            self._shown = watched
            page = WatchPage(self.stack, watched, lambda: self.model.notice, self.navigator.finish)
            self.stack.open(page, over=self)
        self.stack.changed()
