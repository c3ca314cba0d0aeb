"""The menu."""

from importlib import import_module
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Center, Vertical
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

# The label, what it does, and the screen that it opens.
_ITEMS = [
    ("Play the computer", "three levels, any rules", "setup.PlayScreen"),
    ("Host a game", "a friend joins with a code", "setup.HostScreen"),
    ("Join a game", "on this network", "join.JoinScreen"),
    ("Resume", "an unfinished match", "resume.ResumeScreen"),
    ("History", "scores, replays and reviews", "history.HistoryScreen"),
    ("How to play", "rules, advice and fairness", "help"),
    ("Quit", "", "quit"),
]


class MenuScreen(FleetScreen):
    AUTO_FOCUS = "OptionList"
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(str(at + 1), f"open({at})", show=False) for at in range(len(_ITEMS))),
        Binding("ctrl+t", "app.switch_theme", "light or dark"),
        Binding("escape,q", "back", "quit"),
    ]

    def __init__(self, note: str = "", failed: bool = False) -> None:
        super().__init__()
        self._note, self._failed = note, failed

    def body(self) -> ComposeResult:
        with Vertical(id="middle"):
            yield Words(_SHIP, id="ship")
            yield Words(_WAVES, id="waves")
            yield Words("Battleship in which no cheat can win", id="motto")
            with Center():
                yield OptionList(
                    *(
                        Text.assemble(f" {number}  ", (f"{label:<20}", "bold"), does)
                        for number, (label, does, _) in enumerate(_ITEMS, 1)
                    )
                )
            yield Words(self._note, id="note", classes="problem" if self._failed else "")

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.action_open(event.option_index)

    def action_open(self, item: int) -> None:
        match _ITEMS[item][2].split("."):
            case ["help"]:
                self.action_help()
            case ["quit"]:
                self.action_back()
            case [module, name]:
                screen = getattr(import_module(f"{__package__}.{module}"), name)
                self.app.call_later(self.game.show, screen())
