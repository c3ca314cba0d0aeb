"""The pages of a tournament's phone while it is not taking part: before it enters, and after."""

from collections.abc import Callable
from dataclasses import replace
from typing import assert_never

from p2pfleet.model.blocks import Block, Entry, paragraphs
from p2pfleet.model.command import Command, Prominence
from p2pfleet.model.lines import Line
from p2pfleet.model.page import Focus, Layout, Page, PageStack
from p2pfleet.records.tournament import TournamentStandings
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.tournament.log import MAX_PLAYERS
from p2pfleet_protocol.tournament.messages import NotAdmitted, Objection
from p2pfleet_protocol.tournament.state import Tournament


def refusal_sentence(refusal: NotAdmitted) -> str:
    match refusal.objection:
        case Objection.NAME_TAKEN | Objection.KEY_TAKEN:
            return (
                f"{refusal.holder} is taken, so choose another name or, if that is you, "
                "ask the organiser for a new code."
            )
        case Objection.FULL:
            return f"The tournament is full, since it has {MAX_PLAYERS} players."
        case Objection.BAD_NAME:
            return "Nobody can enter under that name, so choose another."
        case Objection.REMOVED:
            return "The organiser has removed you from the tournament."
        case Objection.OVER:
            return "The tournament has had its last round, so nobody more can enter."
        case _:
            assert_never(refusal.objection)


class _GuestPage(Page):
    """A page with the tournament's title and rules, and nothing beneath it to go back to."""

    layout = Layout.NOTICE

    def __init__(self, stack: PageStack, tournament: Tournament) -> None:
        standings = TournamentStandings(tournament)
        super().__init__(stack, standings.title)
        self._rules, self._rules_text = tournament.terms.rules, standings.rules_text
        self._organiser = tournament.founded.name

    def names(self) -> list[str]:
        return [self._organiser]

    def rules(self) -> Rules:
        return self._rules

    def back(self) -> Command:
        return replace(super().back(), prominence=Prominence.HIDDEN)


class EntrancePage(_GuestPage):
    """Asks for a name. `notes` gives what the guest should know before they enter."""

    def __init__(
        self,
        stack: PageStack,
        tournament: Tournament,
        enter: Callable[[str], None],
        notes: Callable[[], list[Line]],
    ) -> None:
        super().__init__(stack, tournament)
        self._enter, self._notes = enter, notes
        self.focus = Focus("name")

    def headline(self) -> Line:
        return Line("Type your name to play", "text")

    def blocks(self) -> list[Block]:
        name = Entry("name", "Your name", self._enter, "What is your name?")
        said = paragraphs("", [self.message])  # beside the box, since a keyboard covers the rest
        return [name, said, paragraphs("", [*self._notes(), Line(self._rules_text)])]


class OutsidePage(_GuestPage):
    """Says why the player is out. With `resume`, they can take their place again."""

    def __init__(
        self,
        stack: PageStack,
        tournament: Tournament,
        reason: str,
        resume: Callable[[], None] | None,
    ) -> None:
        super().__init__(stack, tournament)
        self._reason, self._resume = reason, resume

    def headline(self) -> Line:
        return Line(self._reason, "text")

    def commands(self) -> list[Command]:
        if self._resume is None:
            return []
        does = "take up your place"
        return [Command("resume", "Resume", self._resume, ("enter",), does, Prominence.MAIN)]
