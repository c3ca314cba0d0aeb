"""The menu. To add a line, add a function that opens its screen, and a row of `_LINES`.

Each screen loads when it is chosen, so that the first frame waits for none of them.
"""

from collections.abc import Callable
from textwrap import indent
from typing import ClassVar, NamedTuple

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Center
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from p2pfleet.failure import Failure
from p2pfleet.start.plans import ResumePlan
from p2pfleet.store.settings import keeps_a_match
from p2pfleet.ui.screen.screens.base import FleetScreen
from p2pfleet.ui.screen.widgets.bars import Words

_SHIP = """\
                     ▄  █
                  ▄▄ █▄███▄ ▄▄
       ━━━▄▄▄  ▄▄█████████████▄▄  ▄▄▄━━━
  ▀▀████████████████████████████████████████▀
      ▀▀██████████████████████████████████▀    """
_WAVES = "~ ~~  ~~~ ~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~ ~~~  ~~ ~"
_WIDTH = 52
_TALL = 30  # lines that hold a long failure as well as the ship


def _play() -> FleetScreen:
    from p2pfleet.ui.screen.screens.setup import PlayScreen

    return PlayScreen()


def _host() -> FleetScreen:
    from p2pfleet.ui.screen.screens.setup import HostScreen

    return HostScreen()


def _join() -> FleetScreen:
    from p2pfleet.ui.screen.screens.join import JoinScreen

    return JoinScreen()


def _friend() -> FleetScreen:
    from p2pfleet.ui.screen.screens.setup import FriendScreen

    return FriendScreen()


def _watch() -> FleetScreen:
    from p2pfleet.ui.screen.screens.projector import ProjectorScreen

    return ProjectorScreen()


def _resume(plan: ResumePlan | None = None) -> FleetScreen:
    from p2pfleet.ui.screen.screens.resume import ResumeScreen

    return ResumeScreen(plan)


def _history() -> FleetScreen:
    from p2pfleet.ui.screen.screens.history import HistoryScreen

    return HistoryScreen()


def _settings() -> FleetScreen:
    from p2pfleet.ui.screen.screens.settings import SettingsScreen

    return SettingsScreen()


class _Line(NamedTuple):
    label: str
    does: str
    screen: Callable[[], FleetScreen] | None  # None: the help


_LINES = [
    _Line("Play the computer", "three levels, any rules", _play),
    _Line("Host a game", "a friend joins with a code", _host),
    _Line("Join a game", "on this network", _join),
    _Line("Two at one keyboard", "play the friend beside you", _friend),
    _Line("Watch", "the matches on this network", _watch),
    _Line("Resume", "or discard an unfinished match", _resume),
    _Line("History", "scores, habits and replays", _history),
    _Line("Settings", "name, colours and effects", _settings),
    _Line("How to play", "rules, advice and fairness", None),
]
_UNFINISHED = "unfinished"  # the id of the line that leads, if there is such a match


class _Lines(OptionList):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "cursor_down", "choose", key_display="↑↓"),
        Binding("enter", "select", "open"),
    ]


class MenuScreen(FleetScreen):
    CSS_PATH = None
    MOUSE = "Click a line, or press its number."
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(str(at + 1), f"open({at})", show=False) for at in range(len(_LINES))),
        Binding("escape,q", "back", "quit"),
    ]

    def __init__(self, note: str = "", failed: bool = False) -> None:
        super().__init__()
        self._note, self._failed = note, failed

    def body(self) -> ComposeResult:
        lines = [
            Option(self._prompt(f"{at + 1}", line.label, line.does), str(at))
            for at, line in enumerate(_LINES)
        ]
        if keeps_a_match(self.game.options.home):
            lines.insert(
                0, Option(self._prompt("▸", "Continue", "your unfinished match"), _UNFINISHED)
            )
            self.call_after_refresh(lambda: self.run_worker(self._describe_unfinished()))
        yield Words(self._banner(), id="banner")
        with Center():
            yield _Lines(*lines)
        yield Words(self._note, id="note", classes="problem" if self._failed else "")

    async def _describe_unfinished(self) -> None:
        """After the first frame, since it takes the referee to read a match."""
        from p2pfleet.model.resuming import unfinished

        lines = self.query_one(_Lines)
        try:
            (latest,) = await unfinished(self.game.options.home, "last")
        except Failure:  # it is over after all, or open in another window
            chosen = lines.highlighted or 0
            lines.remove_option(_UNFINISHED).highlighted = max(chosen - 1, 0)
        else:
            prompt = self._prompt("▸", "Continue", latest.brief or latest.description)
            lines.replace_option_prompt(_UNFINISHED, prompt)

    def arrange_for(self, width: int, height: int) -> None:
        self.query_one("#banner").display = not self._failed or height >= _TALL

    def draw(self) -> None:
        self.query_one("#banner", Words).put(self._banner())

    def _banner(self) -> Text:
        return Text.assemble(
            (f"{indent(_SHIP, '   ')}\n", self.palette.muted),
            (f"{_WAVES:^{_WIDTH}}\n\n", self.palette.primary),
            (f"{'Battleship in which no cheat can win':^{_WIDTH}}", "bold"),
        )

    def _prompt(self, key: str, label: str, does: str) -> Text:
        quiet = "dim" if self.palette.colours > 16 else ""  # sixteen have no shades between
        return Text.assemble(f" {key}  ", (f"{label:<22}", "bold"), (does, quiet))

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if event.option_id == _UNFINISHED:
            self.app.call_later(self.game.show, _resume(ResumePlan("last")))
        else:
            self.action_open(int(event.option_id or 0))

    def action_open(self, line: int) -> None:
        if screen := _LINES[line].screen:
            self.app.call_later(self.game.show, screen())
        else:
            self.game.show_help("rules")
