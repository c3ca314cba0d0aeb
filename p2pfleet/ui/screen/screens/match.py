"""What the screens of a match share: who is playing, the link, the clock, the log and chat."""

from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.types import CSSPathType
from textual.widgets import Button, Input

from p2pfleet.model.match import MatchModel
from p2pfleet.model.narration import score_text
from p2pfleet.play.events import Contact
from p2pfleet.play.participant import Say, Wish
from p2pfleet.ui.screen.screens.base import SittingScreen
from p2pfleet.ui.screen.screens.fairness import FairnessScreen
from p2pfleet.ui.screen.screens.question import Question
from p2pfleet.ui.screen.widgets.bars import TopBar, Words
from p2pfleet.ui.screen.widgets.clock import ClockFace
from p2pfleet.ui.screen.widgets.log import MatchLog
from p2pfleet.wording import rules_label
from p2pfleet_protocol.fairplay.verdict import Verdict
from p2pfleet_protocol.game.names import printable
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.session.clock import Reading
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
        key("number_sign", "details", show=False, tooltip="the proofs, the keys and the record"),
        key("exclamation_mark", "stop_waiting", show=False, tooltip="stop waiting for them"),
        key("pageup", "page_log(3)", show=False, key_display="pgup pgdn", tooltip="read the log"),
        key("pagedown", "page_log(-3)", show=False),
        key("question_mark,f1", "help", "help", tooltip="this help"),
        key("escape", "back", "leave", tooltip="leave; an unfinished match is kept"),
    ]

    def __init__(self, model: MatchModel) -> None:
        super().__init__(model)
        self.state = model.state

    @property
    def rules(self) -> Rules:
        return self.state.rules

    @property
    def remote(self) -> bool:
        """The opponent is at another machine."""
        return not (self.state.against_computer or self.state.friend)

    @property
    def overdue(self) -> bool:
        return self.remote and bool((reading := self.state.clock()) and reading.overdue)

    @property
    def overdue_text(self) -> str:
        return f"{self.state.opponent} is overdue: press ! to stop waiting."

    @property
    def chatting(self) -> bool:
        return isinstance(self.focused, Input)

    @property
    def chat_draft(self) -> str | None:
        return self.focused.value if isinstance(self.focused, Input) else None

    def log_row(self) -> ComposeResult:
        yield Horizontal(MatchLog(self.model.log), ClockFace(self._reading), id="log-row")

    def prompt_row(self, *labels: str) -> ComposeResult:
        buttons = (action_button(label, label.lower()) for label in labels)
        yield Horizontal(Words(id="prompt"), *buttons, id="prompt-row")

    def prompt(self, text: Text) -> None:
        self.query_one("#prompt", Words).put(self._brief(text))

    def _brief(self, text: Text) -> Text:
        """A long name gives way, so that the rest of the line shows."""
        for player in self.state.audit.players.values():
            name = Text(player.name)
            name.truncate(_BRIEF_NAME, overflow="ellipsis")
            if name.plain != player.name:
                text = Text(name.plain, text.style).join(text.split(player.name, allow_blank=True))
        return text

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
        if action == "stop_waiting":
            return self.overdue
        return action != "chat" or self.remote

    def draw(self) -> None:
        state = self.state
        players = f"{state.audit.name(state.seat)} vs {state.opponent}"
        series = f" · {score_text(state)}" if any(state.score.values()) else ""
        if state.friend and series:
            players, series = score_text(state), ""
        marks = Text("  ").join(part for part in (self._proof(), self._link()) if part)
        title = Text(f"{players} · {rules_label(self.rules)}{series}")
        if title.cell_len + marks.cell_len + _BESIDE_TITLE > self.app.size.width:
            title = self._brief(title)
        self.query_one(TopBar).put(title.plain, marks)
        self.query_one(MatchLog).catch_up()
        self.query_one(ClockFace).set_going(working=self.model.working is not None)

    def _reading(self) -> Reading | None:
        """Without a limit, only an opponent who cannot be seen is worth timing."""
        if (reading := self.state.clock()) is None:
            return None
        if not self.remote:
            return reading if reading.limit and reading.running else None
        return reading if reading.limit or reading.seat is not self.state.seat else None

    def _proof(self) -> Text:
        audit, palette = self.state.audit, self.palette
        if audit.violations:
            return Text("✖ cheating proved", f"bold {palette.bad}")
        if audit.verdict is Verdict.FAIR:
            return Text("✓ fair", palette.good)
        if not audit.battle:
            return Text()
        if not audit.proves_all:
            return Text("… checked at the end", palette.muted)
        return Text("✓ all proved", palette.good)

    def _link(self) -> Text:
        status, palette = self.model.status, self.palette
        if self.model.leaving:
            return Text("leaving…", palette.muted)
        if not self.remote:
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

    def action_details(self) -> None:
        self.app.push_screen(FairnessScreen(self.state.audit, self.state.record))

    def action_stop_waiting(self) -> None:
        self.model.controls.send(Wish.STOP_WAITING)

    def action_page_log(self, lines: int) -> None:
        self.query_one(MatchLog).go_back(lines)

    def action_chat(self, draft: str = "") -> None:
        chat = self.query_one("#chat", Input)
        chat.disabled = False
        chat.insert_text_at_cursor(draft)
        self.set_focus(chat)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if text := printable(" ".join(event.value.split())):
            self.model.controls.send(Say(text))
        self._close_chat()

    def _close_chat(self) -> None:
        chat = self.query_one("#chat", Input)
        self.set_focus(None)
        chat.value, chat.disabled = "", True

    def action_back(self) -> None:
        if self.chatting:
            self._close_chat()
        elif not self.state.audit.over:
            question = Question("Leave the match?", "It is kept, and you can resume it later.")
            self.app.push_screen(question, lambda yes: self._leave() if yes else None)
        else:
            self._leave()

    def _leave(self) -> None:
        if self.game.sitting:
            self.game.sitting.leave()
