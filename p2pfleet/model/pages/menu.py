"""The menu. Each page that it leads to is imported when chosen, for a quick first frame."""

from functools import partial
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from p2pfleet.model.blocks import Block, Choices
from p2pfleet.model.command import Command, Prominence
from p2pfleet.model.lines import Line
from p2pfleet.model.navigator import Navigator, OwnPage
from p2pfleet.model.page import Layout
from p2pfleet.model.pages.help import HelpPage
from p2pfleet.model.pages.players import PlayersPage
from p2pfleet.start.plans import ResumePlan

if TYPE_CHECKING:
    from p2pfleet.start.unfinished import Saved

# Each line's id, key, label and explanation, and the page in this package that it opens.
_LINES = (
    ("computer", "1", "Play the computer", "three levels, any rules", "setup:ComputerForm"),
    ("host", "2", "Host a game", "the other joins with a code", "setup:HostForm"),
    ("join", "3", "Join a game", "on this network", "join:JoinPage"),
    ("check", "c", "Check a match", "did they tell the truth?", "check:CheckPage"),
    ("friend", "4", "Two at one keyboard", "play the friend beside you", "setup:FriendForm"),
    ("phone", "f", "A friend's phone", "they scan a code, and play", "setup:PhoneForm"),
    ("watch", "5", "Watch", "the matches on this network", "hall:ProjectorPage"),
    ("resume", "6", "Resume", "or discard an unfinished match", "resume:ResumePage"),
    ("history", "7", "History", "scores, habits and replays", "history:HistoryPage"),
    ("settings", "8", "Settings", "your name, and how it looks", "settings:SettingsForm"),
    ("help", "9", "How to play", "rules, advice and fairness", None),
    ("cheat", "t", "Try to cheat", "and see how you are caught", "cheat:WaysPage"),
    ("tournament", "0", "Run a tournament", "for up to 64, who join once", "setup:TournamentForm"),
)


class MenuPage(OwnPage):
    """The menu. `note` says how whatever the player did last has ended."""

    layout = Layout.MENU
    prompt = "What would you like to do?"

    def __init__(self, navigator: Navigator, note: Line | None = None) -> None:
        super().__init__(navigator)
        self.message = note or Line("")
        self.busy = self.profile.may_resume
        self._latest: Saved | None = None

    async def run(self) -> None:
        """Look for a match to continue. That takes the referee, so the menu is drawn first."""
        if self.busy:
            if drawn := self.stack.front_end.drawn:
                await drawn.wait()
            self._latest, self.busy = await self.profile.latest(), False
            self.stack.changed()

    def badges(self) -> list[Line]:
        return [Line(self.profile.name, "text", loud=True)]

    def blocks(self) -> list[Block]:
        lines = [
            Command(id, label, partial(self._open, page), (key,), does, icon=id)
            for id, key, label, does, page in _LINES
        ]
        if self.busy or self._latest:
            latest = self._latest
            which = (latest.brief or latest.description) if latest else "your unfinished match"
            main = Prominence.MAIN
            go_on = Command("continue", "Continue", self._continue, (), which, main, icon="resume")
            lines.insert(0, go_on)
        return [Choices("", lines, verb="open")]

    def commands(self) -> list[Command]:
        navigator = self.navigator
        browser = Command(
            "browser",
            "Open in a browser",
            partial(navigator.quit, to_browser=True),
            keys=("b",),
            does="the same game in a page, with sound",
            prominence=Prominence.TOOL,
        )
        player = Command(
            "player",
            "Switch player",
            lambda: navigator.show(PlayersPage(navigator)),
            keys=("p",),
            does=f"someone other than {self.profile.name}, with their own history",
            prominence=Prominence.TOOL,
        )
        return [player] if navigator.front_end.is_browser else [browser, player]

    def back(self) -> Command:
        return Command("quit", "Quit", self.navigator.quit, ("escape", "q"))

    def _open(self, page: str | None) -> None:
        self.profile.follow_renames()
        if page is None:
            self.navigator.open(HelpPage(self, about_keys=False))
        else:
            self.navigator.show(resolve_name(f"{__package__}.{page}")(self.navigator))

    def _continue(self) -> None:
        from p2pfleet.model.pages.resume import ResumePage

        self.profile.follow_renames()
        plan = ResumePlan(self._latest.stem if self._latest else "last")
        self.navigator.show(ResumePage(self.navigator, plan))
