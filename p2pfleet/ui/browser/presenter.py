"""Makes a scene of a stack of pages, and passes the browser's input back to them."""

import asyncio
from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from p2pfleet.model.blocks import Row, Table, paragraphs
from p2pfleet.model.command import Command
from p2pfleet.model.page import Layout, Page, PageStack
from p2pfleet.model.pages.help import HelpPage
from p2pfleet.ui.browser.parts import button, parts
from p2pfleet.ui.browser.scene import Button, Dialog, PageInput, Part, Scene, Text
from p2pfleet.ui.browser.views.base import MenuView, NoticeView, View
from p2pfleet.ui.browser.views.fairness import CheatView, VerdictView, WaysView
from p2pfleet.ui.browser.views.match import (
    BattleView,
    HandoverView,
    MatchView,
    PlacingView,
    ResultView,
)
from p2pfleet.ui.browser.views.replay import ReplayView
from p2pfleet.ui.browser.views.watch import HallView, WatchView

LAST_SHIP_SINKS = 2.2  # seconds that the battle stays in view, once it is decided

# Any other layout gets the plain `View`.
_VIEWS: dict[Layout, Callable[[Any], View[Any]]] = {
    Layout.MENU: MenuView,
    Layout.NOTICE: NoticeView,
    Layout.FOLLOW: NoticeView,
    Layout.HANDOVER: HandoverView,
    Layout.PLACING: PlacingView,
    Layout.BATTLE: BattleView,
    Layout.RESULT: ResultView,
    Layout.REPLAY: ReplayView,
    Layout.WATCH: WatchView,
    Layout.HALL: HallView,
    Layout.TOURNAMENT: HallView,
    Layout.VERDICT: VerdictView,
    Layout.WAYS: WaysView,
    Layout.CHEAT: CheatView,
}
_DIALOGS = Layout.HELP, Layout.READING  # these leave the page beneath them in view


class Presenter:
    """Draws a stack of pages as one scene, and passes input to the page on top.

    `has_effects` says whether the last shot of a match should be seen to land.
    """

    def __init__(self, stack: PageStack, has_effects: Callable[[], bool]) -> None:
        self._stack, self._has_effects = stack, has_effects
        self._views: dict[Page, View[Any]] = {}
        self._drawn: View[Any] | None = None
        self._last_shot: BattleView | None = None  # it is drawn in place of its result

    def draw(self) -> Scene:
        if not (views := self._open_views()):
            return Scene("lobby", headline=Text("Getting ready…", "text"))
        top = views[-1]
        shown = next((one for one in reversed(views) if one.page.layout not in _DIALOGS), top)
        self._hold_last_shot(shown)
        scene = shown.compose()
        if self._last_shot and isinstance(shown, ResultView):
            battle = self._last_shot.compose()
            scene = replace(battle, back=scene.back, tools=scene.tools, chat=scene.chat)
        dialog = self._question() or (None if top is shown else self._reading(top))
        return replace(
            scene, moment=top.moment, dialog=dialog, download=bool(self._stack.downloads)
        )

    def take(self, sent: PageInput) -> None:
        """Act on an input, unless it was meant for another page or an earlier turn."""
        views, stack = self._open_views(), self._stack
        if not views or sent.moment.partition(" ")[0] != (view := views[-1]).token:
            return
        if stack.asking:
            if sent.name in (answers := _answer_names(stack.asking)):
                stack.answer(yes=sent.name == answers[0])
            return
        gestures = view.gestures() if sent.moment == view.moment and not self._last_shot else {}
        if isinstance(view, MatchView):
            gestures |= view.chat_gestures()
        if gesture := gestures.get(sent.name):
            gesture(sent)
            return
        commands = *view.commands(), *view.listed_commands(), view.page.back()
        if command := next((one for one in commands if one.id == sent.name and one.offered), None):
            stack.press(view.page, command)

    def _open_views(self) -> list[View[Any]]:
        known, pages = self._views, self._stack.pages
        self._views = {one: known.get(one) or _VIEWS.get(one.layout, View)(one) for one in pages}
        return list(self._views.values())

    def _hold_last_shot(self, shown: View[Any]) -> None:
        """Keep the battle in view for a moment, if `shown` is its result and has just come."""

        def release() -> None:
            self._last_shot = None
            self._stack.changed()

        before, self._drawn = self._drawn, shown
        if not (isinstance(shown, ResultView) and self._has_effects()):
            self._last_shot = None
        elif (
            isinstance(before, BattleView)
            and before.page.match is shown.page.match  # a locked phone may have missed a match
            and not shown.page.state.audit.resigned
        ):
            self._last_shot = before
            asyncio.get_running_loop().call_later(LAST_SHIP_SINKS, release)

    def _question(self) -> Dialog | None:
        if not ((command := self._stack.asking) and (question := command.question)):
            return None
        yes, no = _answer_names(command)
        return Dialog(
            question.text,
            parts([paragraphs("", [question.consequence])]),
            dismiss=Button(no, question.no, enabled=True),
            actions=[Button(yes, question.yes, enabled=True, primary=True)],
        )

    def _reading(self, view: View[Any]) -> Dialog:
        page, scene = view.page, view.compose()
        blocks = scene.blocks
        if isinstance(page, HelpPage) and page.about_keys and not self._stack.front_end.is_phone:
            blocks = [*_key_table(self._views[page.about]), *blocks]
        return Dialog(
            scene.title, blocks, replace(button(page.back()), label="Close"), scene.actions
        )


def _answer_names(command: Command) -> tuple[str, str]:
    """Return the names of the inputs that answer a command's question: first yes, and then no."""
    return f"yes {command.id}", f"no {command.id}"


def _key_table(view: View[Any]) -> list[Part]:
    """Return a table of all the keys that work on a view."""
    scene, keys = view.compose(), dict(view.KEYS)
    for one in filter(None, [*scene.actions, *scene.tools, scene.back]):
        names = ("Space" if key == " " else key.capitalize() for key in one.keys)
        keys[", ".join(names)] = one.note or one.label.lower()
    keys |= {"/": "chat"} if scene.chat else {}
    return parts([Table("Keys", ("Key", "Does"), [Row(its) for its in keys.items() if its[0]])])
