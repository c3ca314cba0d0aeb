"""Reads out any page: its text, and then a numbered list of all that can be done there."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from typing import Generic, TypeVar

from p2pfleet.model.blocks import Choices, Entry, Fields, QrCode, Table, commands_in
from p2pfleet.model.command import Command, Prominence
from p2pfleet.model.navigation import Navigation
from p2pfleet.model.page import DeadEnd, Focus, Page
from p2pfleet.ui.plain.block_text import block_lines
from p2pfleet.ui.plain.console import Console, is_help, is_leave, numbers_text
from p2pfleet.ui.plain.qr import draw_qr
from p2pfleet_protocol.game.typed import bare_word

P = TypeVar("P", bound=Page)

_HOW_TO_ANSWER = "Type your answer on one line, or type back."


@dataclass(frozen=True, slots=True)
class _Item:
    """One line of the numbered list."""

    id: str
    text: str
    pick: Callable[[], Awaitable[None]]
    usual: bool = False  # an empty line picks it


def dead_end(navigation: Navigation, page: Page) -> DeadEnd | None:
    """Return how the program must end, if the page asks something that nobody here may answer."""
    if navigation.front_end.attended or not page.dead_end:
        return None
    script_answers = page.dead_end.script_may_answer and not navigation.profile.options.unattended
    return None if script_answers else page.dead_end


def _means_back(line: str) -> bool:
    return bare_word(line) == "back" or is_leave(line)


def command_named(page: Page, words: list[str]) -> Command | None:
    """Return the page's command whose id or label is those words."""
    typed = " ".join(words)
    return next((one for one in page.commands() if typed in (one.id, one.label.lower())), None)


async def press(console: Console, page: Page, command: Command) -> None:
    """Carry out a command, after asking any question that it has."""
    page.stack.press(page, command)
    if (asking := page.stack.asking) and asking.question:
        page.stack.answer(await console.confirm(asking.question))


class PageReader(Generic[P]):
    """Reads a page out, lists what can be done there, and does what the player types.

    A line keeps its number while the list is in view. One that comes later gets the next.
    """

    def __init__(self, console: Console, navigation: Navigation, page: P) -> None:
        self.console, self._navigation, self.page = console, navigation, page
        self._listed: dict[str, _Item] = {}
        self._waiting = False  # for the player to pick a line
        self._obeyed: Focus | None = None
        self._settled = asyncio.Event()
        self._content: list[str] = []

    def content(self) -> list[str]:
        """Return all that the page says, apart from what can be picked."""
        page, draws = self.page, self.console.draws
        blocks = (line for block in page.blocks() for line in block_lines(block, draws=draws))
        return [*filter(None, [page.headline().text]), *blocks]

    def changed(self) -> None:
        (self._settled.clear if self.page.busy else self._settled.set)()
        if self._waiting:
            self._list_new_items()

    async def listen(self) -> None:
        navigation, page, sitting = self._navigation, self.page, self._navigation.sitting
        while True:
            await self._settled.wait()
            if navigation.top is not page or navigation.sitting is not sitting:
                return
            if navigation.ended.done():
                return
            if end := dead_end(navigation, page):
                self.console.say(*end.lines)
                navigation.fail(end.failure)
                return
            if self._content != (content := self.content()):
                self._content = content
                self.console.say(*content)
                for code in (one for one in page.blocks() if isinstance(one, QrCode)):
                    draw_qr(self.console, code.address)
            if page.focus and page.focus is not self._obeyed:
                self._obeyed = page.focus
                await self._ask_for(page.focus.id)
            else:
                await self._offer_list()

    def _entries(self) -> list[Entry]:
        return [one for one in self.page.blocks() if isinstance(one, Entry) and one.shown]

    def _items(self) -> list[_Item]:
        """Return the lines of the list. One that has a digit for its key gets that number."""
        page, blocks = self.page, self.page.blocks()
        commands = [one for one in page.commands() if one.offered]
        main = [one for one in commands if one.prominence is Prominence.MAIN]
        fields = [
            _Item(id, f"{field.label}: {field.shown}", partial(self._change, block, id))
            for block in blocks
            if isinstance(block, Fields)
            for id, field in block.fields.items()
        ]
        lines = [one for block in blocks if isinstance(block, Choices) for one in block.commands]
        lines += [one for block in blocks if isinstance(block, Table) for one in commands_in(block)]
        lines.sort(key=lambda one: not "".join(one.keys).isdecimal())
        last = [one for one in lines if one.prominence is Prominence.MAIN]  # it comes and goes
        growing = any(isinstance(block, Choices) and block.searching for block in blocks)
        others = [one for one in (*lines, *commands) if one.prominence is not Prominence.MAIN]
        rest = [*others, *([] if growing else [page.back()]), *last]
        return [*map(self._item, main), *fields, *map(self._item, rest)]

    def _item(self, command: Command) -> _Item:
        explained = command.does and command.id != self.page.back().id
        text = f"{command.label}: {command.does}" if explained else command.label
        usual = command.prominence is Prominence.MAIN
        return _Item(command.id, text, partial(self._pick, command), usual)

    def _list_new_items(self) -> None:
        for item in self._items():
            if item.id not in self._listed:
                self.console.say(f"{len(self._listed) + 1}. {item.text}")
            self._listed[item.id] = item

    async def _offer_list(self) -> None:
        """List what can be done, and take lines until one of them has done something."""
        page, console, entries = self.page, self.console, self._entries()
        if not entries and [item.id for item in self._items()] == [page.back().id]:
            await press(console, page, page.back())  # there is nothing to do here but read
            return
        self._listed = {}
        self._list_new_items()
        while True:
            items = list(self._listed.values())
            usual = next((at for at, item in enumerate(items) if item.usual), None)
            asked = [f"{page.prompt} {numbers_text(len(items), usual)}"] if items else []
            self._waiting = True
            try:
                line = await self._ask(" ".join([*asked, *(entry.prompt for entry in entries[:1])]))
            finally:
                self._waiting = False
            if line is None or await self._obey(line, usual, entries):
                return

    async def _obey(self, line: str, usual: int | None, entries: list[Entry]) -> bool:
        """Do what a line asks for. Returns False if it means nothing on this page."""
        page, items, word = self.page, list(self._listed.values()), bare_word(line)
        chosen = self.console.meant(line, [item.text for item in items], usual)
        if word in self._listed and not word.isdecimal():
            await self._listed[word].pick()
        elif chosen is not None:
            await items[chosen].pick()
        elif _means_back(line):
            await press(self.console, page, page.back())
        elif entries and is_help(line):
            self.console.say(_HOW_TO_ANSWER)
            return False
        elif entries and not word.isdecimal():
            page.stack.attempt(page, partial(entries[0].submit, line))
        else:
            self.console.say_not_listed(line)
            return False
        return True

    async def _ask(self, prompt: str) -> str | None:
        """Return the next line. At the end of input it ends the program, and returns None."""
        if (line := await self.console.ask(prompt)) is None:
            if end := self.page.dead_end:
                self._navigation.fail(end.failure)
            else:
                self._navigation.quit()
            self._settled.clear()
        return line

    async def _ask_for_text(self, prompt: str) -> str | None:
        """Ask for free text, such as a name. If the player types "help", explain and ask again."""
        while (line := await self._ask(prompt)) is not None and is_help(line):
            self.console.say(_HOW_TO_ANSWER)
        return line

    async def _pick(self, command: Command) -> None:
        chosen: Command | None = command
        if beside := command.beside:
            verb = next(one.verb for one in self.page.blocks() if isinstance(one, Choices))
            ways = [verb.capitalize(), f"{beside.label}: {beside.does}", "Back"]
            way = await self.console.choose("What now?", ways, default=0)
            chosen = None if way is None else [command, beside, None][way]
        if chosen:
            await press(self.console, self.page, chosen)

    async def _ask_for(self, id: str) -> None:
        """Ask for the one field or entry that the page wants next."""
        page = self.page
        for block in page.blocks():
            if isinstance(block, Fields) and id in block.fields:
                await self._change(block, id)
            elif isinstance(block, Entry) and block.id == id:
                if (line := await self._ask_for_text(block.prompt)) is None:
                    return
                if _means_back(line):
                    await press(self.console, page, page.back())
                else:
                    page.stack.attempt(page, partial(block.submit, line))

    async def _change(self, form: Fields, id: str) -> None:
        console, field = self.console, form.fields[id]
        if field.choices:
            values, labels = list(field.choices), list(field.choices.values())
            usual = values.index(field.value) if field.value in values else None
            if (chosen := await console.choose(f"{field.label}?", labels, usual)) is not None:
                form.put(id, values[chosen])
        else:
            typed = await self._ask_for_text(f"{field.label}? Enter keeps it as it is.")
            if typed and not _means_back(typed):
                form.put(id, typed)
        if explained := form.explain(id):
            console.tell(explained)
