"""What the screens of a match share: who is playing, the link, the clock, the log and chat."""

from contextlib import suppress
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.types import CSSPathType
from textual.widgets import Button, Input

from p2pfleet.model.interactive import InteractiveMatch
from p2pfleet.model.lines import Line
from p2pfleet.model.match import Action
from p2pfleet.ui.screen.screens.base import SittingScreen
from p2pfleet.ui.screen.screens.fairness import FairnessScreen
from p2pfleet.ui.screen.screens.lobby import NEW_CODE
from p2pfleet.ui.screen.widgets.bars import TextLabel, TopBar
from p2pfleet.ui.screen.widgets.clock import ClockFace
from p2pfleet.ui.screen.widgets.log import MatchLog
from p2pfleet_protocol.game.errors import GameError
from p2pfleet_protocol.game.names import printable
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.session.messages import MAX_CHAT

# Priority bindings, like `take_character`, act before the next key is read. Others wait their turn
# in a queue, and a burst of keys could then fire at the wrong square.
key = partial(Binding, priority=True)

_BRIEF_NAME = 17  # columns
_BESIDE_TITLE = 14  # columns, for the program's name and the margins


def action_button(label: str, action: str) -> Button:
    """For the mouse only, so that it never takes Enter or Space from the screen."""
    button = Button(label, compact=True, id=action, action=f"screen.{action}")
    button.can_focus = False
    return button


class MatchScreen(SittingScreen):
    CSS_PATH: ClassVar[CSSPathType | None] = ["../screens.tcss", "../match.tcss"]
    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        key("slash", "chat", "chat", tooltip="say something to your opponent"),
        key("number_sign", "details", show=False, tooltip="how this match is checked"),
        key("exclamation_mark", "stop_waiting", show=False, tooltip="stop waiting for them"),
        key(*NEW_CODE, show=False, tooltip="show a new code, for a phone that has lost its page"),
        key(
            "pageup", "page_log(True)", show=False, key_display="pgup pgdn", tooltip="read the log"
        ),
        key("pagedown", "page_log(False)", show=False),
        key("question_mark,f1", "help", "help", tooltip="this help"),
        key("escape", "back", "leave", tooltip="leave; an unfinished match is kept"),
    ]

    def __init__(self, model: InteractiveMatch) -> None:
        super().__init__(model)
        self.state = model.state
        self._chat = Input(
            placeholder="Say something: Enter sends, Esc cancels",
            id="chat",
            compact=True,
            max_length=MAX_CHAT,
            select_on_focus=False,
            disabled=True,
        )

    @property
    def rules(self) -> Rules:
        return self.state.rules

    @property
    def chatting(self) -> bool:
        return isinstance(self.focused, Input)

    @property
    def chat_draft(self) -> str | None:
        """What is typed and not sent, if the chat is open. It outlasts the screen."""
        return None if self._chat.disabled else self._chat.value

    def log_row(self) -> ComposeResult:
        yield Horizontal(MatchLog(self.model.log), ClockFace(self.model.clock), id="log-row")

    def prompt_row(self, *labels: str) -> ComposeResult:
        buttons = (action_button(label, label.lower()) for label in labels)
        yield Horizontal(TextLabel(id="prompt"), *buttons, id="prompt-row")

    def prompt(self, *lines: Line) -> None:
        text = self.palette.paint(*lines, between="   ")
        self.query_one("#prompt", TextLabel).put(self._brief(text))

    def _brief(self, text: Text) -> Text:
        """A long name gives way, so that the rest of the line shows."""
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

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if self.chatting:
            return action == "back"
        if action == "new_code":
            return self.model.has(Action.NEW_CODE)
        if action == "stop_waiting":
            return self.model.may(Action.STOP_WAITING)
        return action != "chat" or self.model.has(Action.CHAT)

    def draw(self) -> None:
        title, badges = Text(self.model.title), self.palette.paint(*self.model.badges, between="  ")
        if title.cell_len + badges.cell_len + _BESIDE_TITLE > self.app.size.width:
            title = self._brief(title)
        self.query_one(TopBar).put(title.plain, badges)
        self.query_one(MatchLog).catch_up()
        self.query_one(ClockFace).set_going(working=self.model.working is not None)

    def action_details(self) -> None:
        self.app.push_screen(FairnessScreen(self.state))

    def action_stop_waiting(self) -> None:
        self.model.stop_waiting()

    def action_page_log(self, back: bool) -> None:
        self.query_one(MatchLog).turn_page(back)

    def action_chat(self, draft: str = "") -> None:
        self._chat.disabled = False
        self._chat.insert_text_at_cursor(draft)
        self.set_focus(self._chat)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        with suppress(GameError):  # it is empty
            self.model.say(printable(event.value))
        self._close_chat()

    def _close_chat(self) -> None:
        self.set_focus(None)
        self._chat.value, self._chat.disabled = "", True

    def action_back(self) -> None:
        if self.chatting:
            self._close_chat()
        else:
            super().action_back()
