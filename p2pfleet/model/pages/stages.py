"""Keeps the page of a sitting's current stage at the bottom of a stack."""

from dataclasses import replace

from p2pfleet.model.match.sitting import Sitting, Stage
from p2pfleet.model.match.state import Match
from p2pfleet.model.page import PageStack
from p2pfleet.model.pages.battle import BattlePage
from p2pfleet.model.pages.placing import HandoverPage, PlacingPage
from p2pfleet.model.pages.result import ResultPage
from p2pfleet.model.pages.sitting import (
    LobbyPage,
    PhonePage,
    SittingPage,
    UnansweredPage,
    WaitingPage,
)

_PAGES: dict[Stage, type[SittingPage]] = {
    Stage.LOBBY: LobbyPage,
    Stage.PHONE: PhonePage,
    Stage.HANDOVER: HandoverPage,
    Stage.PLACING: PlacingPage,
    Stage.BATTLE: BattlePage,
    Stage.RESULT: ResultPage,
    Stage.WAITING: WaitingPage,
    Stage.UNANSWERED: UnansweredPage,
}


def show_stages(sitting: Sitting, stack: PageStack) -> None:
    """Make the stack follow the sitting from now on.

    Until the sitting has something to show, the page that started it stays, and gets its notices.
    Within a match, a help or a question stays open while the stage changes beneath it. A new match
    closes them, since its clock runs.
    """
    shown: tuple[Stage, Match | None] | None = None

    def follow() -> None:
        nonlocal shown
        before, stage, log = shown, sitting.stage, sitting.narrator.log
        if not sitting.begun:
            if log and stack.top and stack.front_end.has_screen:
                stack.top.tell(replace(log[-1], tone="text"))
        elif before != (shown := (stage, sitting.match)):
            page = _PAGES[stage](stack, sitting)
            same_match = before and before[1] is sitting.match
            (stack.replace_bottom if same_match else stack.show)(page)
        stack.changed()

    sitting.on_change = follow
