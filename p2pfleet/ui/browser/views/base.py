"""The view of any page, and those of the pages that have no grid to play on."""

import secrets
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace as changed
from functools import partial
from typing import ClassVar, Generic, TypeVar

from msgspec.structs import replace

from p2pfleet.model.blocks import Block, Choices, Entry, Fields, commands_in
from p2pfleet.model.command import Command, Prominence
from p2pfleet.model.page import Focus, Layout, Page
from p2pfleet.model.pages.help import help_command
from p2pfleet.ui.browser import scene
from p2pfleet.ui.browser.parts import button, input_name, parts, texts
from p2pfleet.ui.browser.scene import PageInput, Scene, Screen

P = TypeVar("P", bound=Page)
Gestures = dict[str, Callable[[PageInput], object]]

_IN_VIEW = Prominence.BUTTON, Prominence.MAIN  # in the order in which they stand


class View(Generic[P]):
    """Draws a page as a column of blocks. A subclass adds what is particular to its layout."""

    screen: ClassVar[Screen] = "sheet"
    KEYS: ClassVar[Mapping[str, str]] = {}  # what the keys of its gestures do, for the help

    def __init__(self, page: P) -> None:
        self.page = page
        self.token = secrets.token_hex(4)  # no input carries over to another page, or another run
        self._focus: tuple[Focus | None, int] = None, 0

    @property
    def moment(self) -> str:
        """A tag that changes with this view, so that input for an earlier one can be dropped."""
        return self.token

    def commands(self) -> list[Command]:
        """Return the commands that get a button, either in view or among the tools."""
        page = self.page
        helping = [] if page.layout is Layout.HELP else [help_command(page)]  # or it could pile up
        return [*page.moves(), *page.commands(), *helping]

    def listed_commands(self) -> list[Command]:
        """Return the commands that are drawn as lines of a list."""
        return [command for block in self.blocks() for command in commands_in(block)]

    def blocks(self) -> list[Block]:
        return self.page.blocks()

    def gestures(self) -> Gestures:
        """Return what to do with each input that is not a command, by its name."""
        found: Gestures = {}
        for block in self.blocks():
            if isinstance(block, Fields):
                found |= {input_name(id): partial(_put, block, id) for id in block.fields}
            elif isinstance(block, Entry) and block.shown:
                found[input_name(block.id)] = partial(self._submit, block)
        return found

    def compose(self) -> Scene:
        page, back, commands = self.page, self.page.back(), self.commands()
        tools = [one for one in commands if one.offered and one.prominence not in _IN_VIEW]
        return Scene(
            self.screen,
            id=self.token,
            title=page.title(),
            names=page.names(),
            badges=texts(page.badges()),
            back=button(back) if back.offered else None,
            tools=list(map(button, tools)),
            actions=[
                button(one) for rank in _IN_VIEW for one in commands if one.prominence is rank
            ],
            headline=next(iter(texts([page.headline()])), None),
            prompt=texts([page.message]),
            blocks=parts(self.blocks()),
            focus=self._wanted_focus(),
            wide=page.layout is Layout.HISTORY,
        )

    def _submit(self, entry: Entry, sent: PageInput) -> None:
        self.page.stack.attempt(self.page, partial(entry.submit, sent.text))

    def _wanted_focus(self) -> scene.Focus | None:
        if (focus := self.page.focus) is None:
            return None
        if focus is not self._focus[0]:
            self._focus = focus, self._focus[1] + 1
        return scene.Focus(input_name(focus.id), self._focus[1])


def _put(form: Fields, id: str, sent: PageInput) -> None:
    values: Sequence[object] = list(form.fields[id].choices or ())
    if not values:
        form.put(id, sent.text)
    elif 0 <= sent.number < len(values):
        form.put(id, values[sent.number])


class NoticeView(View[Page]):
    screen = "lobby"


class MenuView(View[Page]):
    """Draws the menu as tiles. Quit has no key, so that one Escape too many ends nothing."""

    screen = "menu"
    _LARGE_TILES = "continue", "computer", "phone"  # the stylesheet needs them first

    def blocks(self) -> list[Block]:
        def large_first(lines: Choices) -> Choices:
            order = sorted(lines.commands, key=lambda one: one.id not in self._LARGE_TILES)
            return changed(lines, commands=order)

        return [large_first(one) if isinstance(one, Choices) else one for one in super().blocks()]

    def commands(self) -> list[Command]:
        return [*super().commands(), changed(self.page.back(), keys=(), prominence=Prominence.TOOL)]

    def compose(self) -> Scene:
        return replace(super().compose(), back=None)
