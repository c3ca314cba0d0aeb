"""A page, and the stack of open pages that a front end shows.

A page says what is shown and what can be done. A front end draws the stack, and passes each
command that the player picks to `PageStack.press`. It decides nothing itself.
"""

import asyncio
from collections.abc import Callable, Coroutine, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import TYPE_CHECKING, Any

from p2pfleet.failure import Failure
from p2pfleet.model.blocks import Block, commands_in
from p2pfleet.model.command import Command, Refused
from p2pfleet.model.front_end import FrontEnd
from p2pfleet.model.lines import Line, problem
from p2pfleet_protocol.game.errors import GameError
from p2pfleet_protocol.game.rules import Rules

if TYPE_CHECKING:  # the menu loads no cryptography
    from p2pfleet.records.inputs import File

REFUSAL_LASTS = 6.0  # seconds, on a page that goes on changing by itself


class Layout(Enum):
    """How a page is arranged. Any page may use the first four."""

    MENU = auto()
    FORM = auto()  # lists, fields and entries, with the page's message under them
    NOTICE = auto()  # something to look at while waiting
    READING = auto()  # a text that may be longer than the screen
    # Each of the rest belongs to one class of page, which a front end may draw in its own way.
    HELP = auto()
    HANDOVER = auto()
    PLACING = auto()
    BATTLE = auto()
    RESULT = auto()
    REPLAY = auto()
    HISTORY = auto()
    WATCH = auto()
    FOLLOW = auto()
    HALL = auto()
    TOURNAMENT = auto()
    VERDICT = auto()
    WAYS = auto()
    CHEAT = auto()


@dataclass(frozen=True, slots=True, eq=False)
class Focus:
    """A request to move the player to the field or entry with this id. Each is obeyed once."""

    id: str


@dataclass(frozen=True, slots=True)
class DeadEnd:
    """How the program ends if nobody answers the page: it prints `lines`, and fails."""

    failure: Failure
    lines: Sequence[str] = ()
    script_may_answer: bool = False  # otherwise only a person may, since a script's lines are moves


class Page:
    """One screen's worth of content and commands. Its methods are asked afresh at each change."""

    layout = Layout.FORM
    prompt = "What now?"  # introduces its commands, where they are read out as a numbered list
    live = False  # it changes by itself, so a refusal soon goes away again

    def __init__(self, stack: "PageStack", title: str = "") -> None:
        self.stack, self._title = stack, title
        self.message = Line("")
        self.focus: Focus | None = None
        self.busy = False  # it is still finding out what to offer
        self.dead_end: DeadEnd | None = None

    def title(self) -> str:
        return self._title

    def badges(self) -> list[Line]:
        """Return the short facts that stand beside the title."""
        return []

    def names(self) -> list[str]:
        """Return the names of the people whom it may mention, so that nothing translates them."""
        return []

    def headline(self) -> Line:
        return Line("")

    def blocks(self) -> list[Block]:
        return []

    def commands(self) -> list[Command]:
        """Return what can be done here, apart from leaving and picking a line of a block."""
        return []

    def moves(self) -> list[Command]:
        """Return the commands that act on a drawn grid. Plain mode has its own words for those."""
        return []

    def back(self) -> Command:
        """Return the command that leaves this page."""
        return Command("back", "Back", lambda: self.stack.close(self), ("escape",), "go back")

    def rules(self) -> Rules | None:
        """Return the rules that the help should describe here, if this page is about any."""
        return None

    async def run(self) -> None:
        """Do the page's background work. It is cancelled when the page closes."""

    def tell(self, line: Line, focus: str | None = None) -> None:
        """Show a message, and move the player to the field or entry `focus` if one is given."""
        self.message, self.focus = line, Focus(focus) if focus else None
        self.stack.changed()

    def take_failure(self, failure: Failure) -> bool:
        """Show why a match could not begin. Returns False if the player cannot try again here."""
        return False


def every_command(page: Page) -> list[Command]:
    """Return all the commands of a page, wherever on it they stand."""
    in_blocks = [command for block in page.blocks() for command in commands_in(block)]
    return [*page.commands(), *page.moves(), *in_blocks, page.back()]


class PageStack:
    """The open pages, of which the last is on top, and any question that lies over them."""

    def __init__(self, front_end: FrontEnd) -> None:
        self.front_end = front_end
        self.pages: list[Page] = []
        self.asking: Command | None = None  # its question waits for `answer`
        self.downloads: list[File] = []  # that a browser has yet to fetch
        self.ended: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._work: dict[Page, asyncio.Task[Any]] = {}
        self._tasks: set[asyncio.Task[Any]] = set()

    @property
    def top(self) -> Page | None:
        return self.pages[-1] if self.pages else None

    def changed(self) -> None:
        self.front_end.changed()

    def open(self, page: Page, over: Page | None = None) -> None:
        """Put a page on top. With `over`, whatever lay above that page is closed first."""
        if over:
            self._drop_from(self.pages.index(over) + 1)
        self.pages.append(page)
        self._work[page] = self.spawn(page.run())
        self.changed()

    def show(self, page: Page) -> None:
        """Close every page, and open this one."""
        self._drop_from(0)
        self.open(page)

    def replace_bottom(self, page: Page) -> None:
        """Swap the lowest page for this one. A help or a question that lies over it stays."""
        self._work.pop(self.pages[0]).cancel()
        self.pages[0], self._work[page] = page, self.spawn(page.run())
        self.changed()

    def close(self, page: Page) -> None:
        """Close a page and all that lie above it."""
        if page in self.pages:
            self._drop_from(self.pages.index(page))
            self.changed()

    def press(self, page: Page, command: Command) -> None:
        """Carry out a command of that page, or refuse it, or ask its question first."""
        if page not in self.pages:
            return
        if command.refusal:
            self._refuse(page, Refused(command.refusal))
        elif command.question:
            self.asking = command
            self.changed()
        else:
            self.attempt(page, command.run)

    def answer(self, yes: bool) -> None:
        """Answer the open question. A command that has become impossible meanwhile is refused."""
        command, self.asking, page = self.asking, None, self.top
        if yes and command and page:
            now = next((one for one in every_command(page) if one.id == command.id), command)
            if now.refusal:
                self._refuse(page, Refused(now.refusal))
            else:
                self.attempt(page, command.run)
        self.changed()

    def attempt(self, page: Page, action: Callable[[], object]) -> None:
        """Do what the player asked for. If it cannot be done, the page shows the reason."""
        if page.live:
            page.message = Line("")
        try:
            action()
        except Refused as refused:
            self._refuse(page, refused)
        except (GameError, Failure) as error:
            self._refuse(page, Refused(error))
        self.changed()

    def spawn(self, work: Coroutine[Any, Any, object]) -> asyncio.Task[Any]:
        """Start work that may outlast its page. An unexpected exception in it ends the program."""

        def finished(task: asyncio.Task[Any]) -> None:
            self._tasks.discard(task)
            if not task.cancelled() and (error := task.exception()) and not self.ended.done():
                self.ended.set_exception(error)

        # Not `create_task`: under Textual that may run the work at once, before its page is open.
        self._tasks.add(task := asyncio.Task(work))
        task.add_done_callback(finished)
        return task

    async def stop_work(self) -> None:
        """Cancel all background work, and wait until it has stopped."""
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _drop_from(self, index: int) -> None:
        while len(self.pages) > index:
            self.asking = None
            self._work.pop(self.pages.pop()).cancel()

    def _refuse(self, page: Page, refused: Refused) -> None:
        def withdraw() -> None:
            if page.message is line:
                page.tell(Line(""))

        page.tell(line := problem(refused), refused.field)
        if page.live:
            asyncio.get_running_loop().call_later(REFUSAL_LASTS, withdraw)
