"""The menu. Each screen loads when it is chosen, so that the first frame waits for none."""

from textwrap import indent
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Center
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from p2pfleet.model.lines import Line
from p2pfleet.model.menu import LISTED_ITEMS, MenuItem
from p2pfleet.start.plans import ResumePlan
from p2pfleet.ui.screen.screens.base import FleetScreen
from p2pfleet.ui.screen.widgets.bars import TextLabel, TopBar

_SHIP = """\
                     ▄  █
                  ▄▄ █▄███▄ ▄▄
       ━━━▄▄▄  ▄▄█████████████▄▄  ▄▄▄━━━
  ▀▀████████████████████████████████████████▀
      ▀▀██████████████████████████████████▀    """
_WAVES = "~ ~~  ~~~ ~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~ ~~~  ~~ ~"
_WIDTH = 52
_TALL = 30  # lines that hold a long failure as well as the ship


_UNFINISHED = "unfinished"  # the id of the line that leads, if there is such a match


def _binding(item: MenuItem) -> Binding:
    keys = ",".join(dict.fromkeys([item.key, item.key.upper()]))
    if item in LISTED_ITEMS:
        return Binding(keys, f"open('{item.name}')", show=False)
    tooltip = f"{item.label.lower()}: {item.does}"
    return Binding(keys, f"open('{item.name}')", item.name.lower(), tooltip=tooltip)


class _Lines(OptionList):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "cursor_down", "choose", key_display="↑↓"),
        Binding("enter", "select", "open"),
    ]


class MenuScreen(FleetScreen):
    CSS_PATH = None
    MOUSE = "Click a line, or press its number."
    BINDINGS: ClassVar[list[BindingType]] = [
        *map(_binding, MenuItem),
        Binding("escape,q", "back", "quit"),
    ]

    def __init__(self, note: Line | None = None) -> None:
        super().__init__()
        self._note = note or Line("")
        self._failed = self._note.tone == "bad"

    def body(self) -> ComposeResult:
        lines = [
            Option(self._prompt(item.key.upper(), item.label, item.does), item.name)
            for item in LISTED_ITEMS
        ]
        if self.fleet_app.profile.may_resume:
            lines.insert(
                0, Option(self._prompt("▸", "Continue", "your unfinished match"), _UNFINISHED)
            )
            self.call_after_refresh(lambda: self.run_worker(self._describe_unfinished()))
        yield TextLabel(self._banner(), id="banner")
        with Center():
            yield _Lines(*lines)
        yield TextLabel(self._note.text, id="note", classes="problem" if self._failed else "")

    async def _describe_unfinished(self) -> None:
        """After the first frame, since it takes the referee to read a match."""
        lines = self.query_one(_Lines)
        if (latest := await self.fleet_app.profile.latest()) is None:
            chosen = lines.highlighted or 0
            lines.remove_option(_UNFINISHED).highlighted = max(chosen - 1, 0)
        else:
            prompt = self._prompt("▸", "Continue", latest.brief or latest.description)
            lines.replace_option_prompt(_UNFINISHED, prompt)

    def arrange_for(self, width: int, height: int) -> None:
        self.query_one("#banner").display = not self._failed or height >= _TALL

    def draw(self) -> None:
        self.query_one("#banner", TextLabel).put(self._banner())
        self.query_one(TopBar).put(self.HEADING, Text(self.fleet_app.profile.name, "bold"))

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
            from p2pfleet.ui.screen.screens.resume import ResumeScreen

            self._show(ResumeScreen(ResumePlan("last")))
        else:
            self.action_open(str(event.option_id))

    def action_open(self, name: str) -> None:
        match item := MenuItem[name]:
            case MenuItem.BROWSER:
                self.fleet_app.to_browser = True
                self.app.exit()
            case MenuItem.PLAYER:
                from p2pfleet.ui.screen.screens.form import PlayersScreen

                self._show(PlayersScreen())
            case MenuItem.HELP:
                self.fleet_app.show_help("rules")
            case MenuItem.JOIN:
                from p2pfleet.ui.screen.screens.join import JoinScreen

                self._show(JoinScreen())
            case MenuItem.WATCH:
                from p2pfleet.model.projector import Projector
                from p2pfleet.ui.screen.screens.projector import ProjectorScreen

                self._show(ProjectorScreen(Projector(self.fleet_app.options.home)))
            case MenuItem.RESUME:
                from p2pfleet.ui.screen.screens.resume import ResumeScreen

                self._show(ResumeScreen())
            case MenuItem.HISTORY:
                from p2pfleet.ui.screen.screens.history import HistoryScreen

                self._show(HistoryScreen())
            case _:
                from p2pfleet.model.forms import FORMS
                from p2pfleet.ui.screen.screens.form import FormScreen, SettingsScreen

                screen = SettingsScreen if item is MenuItem.SETTINGS else FormScreen
                self._show(screen(FORMS[item](self.fleet_app.profile)))

    def _show(self, screen: FleetScreen) -> None:
        self.app.call_later(self.fleet_app.show, screen)
