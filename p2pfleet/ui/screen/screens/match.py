"""What the screens of a match share: who is playing, the link, the clock, the log and chat."""

from functools import partial
from typing import Any, ClassVar, TypeVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.types import CSSPathType
from textual.widgets import Button, Input

from p2pfleet.model.command import Command
from p2pfleet.model.lines import Line
from p2pfleet.model.pages.match import MatchPage
from p2pfleet.ui.screen.screens.base import PageScreen
from p2pfleet.ui.screen.widgets.bars import TextLabel, TopBar
from p2pfleet.ui.screen.widgets.clock import ClockFace
from p2pfleet.ui.screen.widgets.log import MatchLog
from p2pfleet_protocol.session.messages import MAX_CHAT

M = TypeVar("M", bound=MatchPage)

# Priority bindings, like `take_character`, act before the next key is read. Others wait their turn
# in a queue, and a burst of keys could then fire at the wrong square.
key = partial(Binding, priority=True)

_BRIEF_NAME = 17  # columns
_BESIDE_TITLE = 14  # columns, for the program's name and the margins


def mouse_button(label: str, id: str, action: str) -> Button:
    """Return a button that cannot take the focus, and so never takes Enter or Space."""
    button = Button(label, compact=True, id=id, action=f"screen.{action}")
    button.can_focus = False
    return button


class MatchScreen(PageScreen[M]):
    CSS_PATH: ClassVar[CSSPathType | None] = ["../screens.tcss", "../match.tcss"]
    AUTO_FOCUS = ""
    KEYS_ACT_AT_ONCE = True
    BUTTONS: ClassVar[tuple[str, ...]] = ()  # the ids of the commands that the mouse can reach
    BINDINGS: ClassVar[list[BindingType]] = [
        key("slash", "chat", "chat", tooltip="say something to your opponent"),
        key(
            "pageup", "page_log(True)", show=False, key_display="pgup pgdn", tooltip="read the log"
        ),
        key("pagedown", "page_log(False)", show=False),
        key("question_mark,f1", "help", "help", tooltip="this help"),
    ]

    def __init__(self, page: M) -> None:
        super().__init__(page)
        self.match, self.state, self.rules = page.match, page.state, page.state.rules
        self._chat = Input(
            placeholder="Say something: Enter sends, Esc cancels",
            id="chat",
            compact=True,
            max_length=MAX_CHAT,
            select_on_focus=False,
            disabled=True,
        )

    @property
    def chatting(self) -> bool:
        return isinstance(self.focused, Input)

    def take_over_from(self, old: PageScreen[Any]) -> None:
        if isinstance(old, MatchScreen) and not old._chat.disabled:
            self._open_chat(old._chat.value)

    def log_row(self) -> ComposeResult:
        yield Horizontal(MatchLog(self.page.log), ClockFace(self.page.clock), id="log-row")

    def buttons(self) -> list[Button]:
        labels = {command.id: command.label for command in super().commands()}
        return [mouse_button(labels[id], id, f"command({id!r})") for id in self.BUTTONS]

    def prompt_row(self) -> ComposeResult:
        yield Horizontal(TextLabel(id="prompt"), *self.buttons(), id="prompt-row")

    def prompt(self, *lines: Line) -> None:
        text = self.palette.paint(*lines, between="   ")
        self.query_one("#prompt", TextLabel).put(self._brief(text))

    def _brief(self, text: Text) -> Text:
        """Shorten the players' names in a text, so that the rest of its line shows."""
        for player in self.state.audit.players.values():
            name = Text(player.name)
            name.truncate(_BRIEF_NAME, overflow="ellipsis")
            if name.plain != player.name:
                style = text.spans[-1].style if text.spans else ""
                text = Text.assemble((name.plain, style)).join(
                    text.split(player.name, allow_blank=True)
                )
        return text

    def compose(self) -> ComposeResult:
        yield from super().compose()
        yield self._chat

    def commands(self) -> list[Command]:
        return [] if self.chatting else super().commands()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return not self.chatting and (action != "chat" or self.page.has_chat)

    def draw_top_bar(self) -> None:
        title = Text(self.page.title())
        badges = self.palette.paint(*self.page.badges(), between="  ")
        if title.cell_len + badges.cell_len + _BESIDE_TITLE > self.app.size.width:
            title = self._brief(title)
        self.query_one(TopBar).put(title.plain, badges)

    def draw(self) -> None:
        self.query_one(MatchLog).catch_up()
        self.query_one(ClockFace).set_going(working=self.match.working is not None)
        for command in super().commands():
            if command.id in self.BUTTONS:
                button = self.query_one(f"#{command.id}")
                button.visible, button.disabled = command.offered, bool(command.refusal)

    def action_page_log(self, back: bool) -> None:
        self.query_one(MatchLog).turn_page(back)

    def action_chat(self) -> None:
        self._open_chat(self.page.take_stray_words())
        self.update()

    def _open_chat(self, draft: str) -> None:
        self._chat.disabled = False
        self._chat.insert_text_at_cursor(draft)
        self.set_focus(self._chat)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.page.say(event.value)
        self._close_chat()

    def _close_chat(self) -> None:
        self.set_focus(None)
        self._chat.value, self._chat.disabled = "", True

    def action_back(self) -> None:
        if self.chatting:
            self._close_chat()
        else:
            super().action_back()
