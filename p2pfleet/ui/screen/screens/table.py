"""What the screens of a match share: who is playing, the link's state, the log and chat."""

from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Input

from p2pfleet.play.controls import Say
from p2pfleet.play.events import Contact
from p2pfleet.play.table import Table
from p2pfleet.present.narration import score_text
from p2pfleet.present.sentences import rules_label
from p2pfleet.ui.screen.screens.base import LiveScreen
from p2pfleet.ui.screen.screens.question import Question
from p2pfleet.ui.screen.widgets.bars import TopBar
from p2pfleet.ui.screen.widgets.log import MatchLog
from p2pfleet_protocol.game.names import printable
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.session.messages import MAX_CHAT

# Priority bindings, like `take_character`, act before the next key is read. Others wait their turn
# in a queue, and a burst of keys could then fire at the wrong square.
key = partial(Binding, priority=True)

_BRIEF_NAME = 18  # columns


class TableScreen(LiveScreen):
    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        key("slash", "chat", "chat", tooltip="say something to your opponent"),
        key("pageup", "page_log(3)", show=False, key_display="pgup pgdn", tooltip="read the log"),
        key("pagedown", "page_log(-3)", show=False),
        key("question_mark,f1", "help", "help", tooltip="this help"),
        key("escape", "back", "leave", tooltip="leave; an unfinished match is kept"),
    ]

    @property
    def table(self) -> Table:
        return self.live.table

    @property
    def rules(self) -> Rules:
        return self.table.rules

    @property
    def chatting(self) -> bool:
        return isinstance(self.focused, Input)

    @property
    def chat_draft(self) -> str | None:
        return self.focused.value if isinstance(self.focused, Input) else None

    def brief(self, text: Text) -> Text:
        """For a single line: a long name gives way, so that the rest of the sentence shows."""
        name = Text(self.table.opponent)
        name.truncate(_BRIEF_NAME, overflow="ellipsis")
        if name.plain == self.table.opponent:
            return text
        return Text(name.plain, text.style).join(text.split(self.table.opponent, allow_blank=True))

    def compose(self) -> ComposeResult:
        yield from super().compose()
        hint = "Say something: Enter sends, Esc cancels"
        yield Input(
            placeholder=hint,
            id="chat",
            compact=True,
            max_length=MAX_CHAT,
            select_on_focus=False,
            disabled=True,
        )

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if self.chatting:
            return action == "back"
        return action != "chat" or not self.table.against_computer

    def draw(self) -> None:
        table = self.table
        players = f"{table.audit.name(table.seat)} vs {table.opponent}"
        series = f" · {score_text(table)}" if any(table.score.values()) else ""
        self.query_one(TopBar).put(f"{players} · {rules_label(self.rules)}{series}", self._link())
        self.query_one(MatchLog).catch_up()

    def _link(self) -> Text:
        status, palette = self.live.status, self.palette
        if self.live.leaving:
            return Text("leaving…", palette.muted)
        if self.table.against_computer:
            return Text()
        trip = "" if status.milliseconds is None else f" {max(status.milliseconds, 1)} ms"
        return {
            Contact.WAITING: Text("○ waiting for them", palette.accent),
            Contact.CONNECTED: Text(f"● connected{trip}", palette.good),
            Contact.UNHEARD: Text(f"◐ not heard for {status.seconds} s", palette.accent),
            Contact.SILENT: Text(f"○ hearing nothing for {status.seconds} s", palette.bad),
            Contact.TURNED_AWAY: Text("○ looking for them", palette.accent),
            Contact.LEFT: Text("✖ they left", palette.bad),
        }[status.contact]

    def action_page_log(self, lines: int) -> None:
        self.query_one(MatchLog).go_back(lines)

    def action_chat(self, draft: str = "") -> None:
        chat = self.query_one("#chat", Input)
        chat.disabled = False
        chat.insert_text_at_cursor(draft)
        self.set_focus(chat)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if text := printable(" ".join(event.value.split())):
            self.live.controls.send(Say(text))
        self._close_chat()

    def _close_chat(self) -> None:
        chat = self.query_one("#chat", Input)
        self.set_focus(None)
        chat.value, chat.disabled = "", True

    def action_back(self) -> None:
        if self.chatting:
            self._close_chat()
        elif not self.table.audit.over:
            question = Question("Leave the match?", "It is kept, and you can resume it later.")
            self.app.push_screen(question, lambda yes: self._leave() if yes else None)
        else:
            self._leave()

    def _leave(self) -> None:
        if self.game.sitting:
            self.game.sitting.leave()
