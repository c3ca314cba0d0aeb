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


def _play() -> FleetScreen:
    from p2pfleet.ui.screen.screens.setup import PlayScreen

    return PlayScreen()


def _host() -> FleetScreen:
    from p2pfleet.ui.screen.screens.setup import HostScreen

    return HostScreen()


def _join() -> FleetScreen:
    from p2pfleet.ui.screen.screens.join import JoinScreen

    return JoinScreen()


def _resume() -> FleetScreen:
    from p2pfleet.ui.screen.screens.resume import ResumeScreen

    return ResumeScreen()


def _history() -> FleetScreen:
    from p2pfleet.ui.screen.screens.history import HistoryScreen

    return HistoryScreen()


class _Line(NamedTuple):
    label: str
    does: str
    screen: Callable[[], FleetScreen]


_LINES = [
    _Line("Play the computer", "three levels, any rules", _play),
    _Line("Host a game", "a friend joins with a code", _host),
    _Line("Join a game", "on this network", _join),
    _Line("Resume", "an unfinished match", _resume),
    _Line("History", "scores, replays and reviews", _history),
]


class MenuScreen(FleetScreen):
    CSS_PATH = None
    MOUSE = "Click a line, or press its number."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "down", "choose", key_display="↑↓", priority=True),
        Binding("enter", "select", "open", priority=True),
        *(Binding(str(at + 1), f"open({at})", show=False) for at in range(len(_LINES))),
        Binding("escape,q", "back", "quit"),
    ]

    def __init__(self, note: str = "", failed: bool = False) -> None:
        super().__init__()
        self._note, self._failed = note, failed

    def body(self) -> ComposeResult:
        yield Words(self._banner(), id="banner")
        with Center():
            yield OptionList(
                *(Text(f" {at}  {line.label:<21}{line.does}") for at, line in enumerate(_LINES, 1)),
                id="lines",
            )
        yield Words(self._note, id="note", classes="problem" if self._failed else "")

    def draw(self) -> None:
        self.query_one("#banner", Words).put(self._banner())

    def _banner(self) -> Text:
        return Text.assemble(
            (f"{indent(_SHIP, '   ')}\n", self.palette.muted),
            (f"{_WAVES:^{_WIDTH}}\n\n", self.palette.primary),
            (f"{'Battleship in which no cheat can win':^{_WIDTH}}", "bold"),
        )

    def action_down(self) -> None:
        self.query_one(OptionList).action_cursor_down()

    def action_select(self) -> None:
        self.query_one(OptionList).action_select()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.action_open(event.option_index)

    def action_open(self, line: int) -> None:
        self.app.call_later(self.game.show, _LINES[line].screen())
