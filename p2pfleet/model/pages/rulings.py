"""The organiser's rulings: first a match or a player is picked, and then what is decided."""

from dataclasses import replace
from functools import partial

from p2pfleet.model.blocks import Block, Choices
from p2pfleet.model.command import Command
from p2pfleet.model.page import Page, PageStack
from p2pfleet.model.rulings import Rulings, Subject, subject_text


class RulingsPage(Page):
    """Lists the matches and players, and then the rulings on the one that is picked.

    The list is fixed when the page opens, so that no line moves from under the cursor.
    """

    prompt = "Which?"

    def __init__(self, stack: PageStack, rulings: Rulings) -> None:
        super().__init__(stack, "rulings")
        self._rulings, self._subjects = rulings, rulings.subjects()
        self._chosen: Subject | None = None

    def blocks(self) -> list[Block]:
        if (chosen := self._chosen) is not None:
            rulings = self._rulings.about(chosen)
            lines = [replace(one, run=partial(self._carry_out, one)) for one in rulings]
            return [Choices(subject_text(chosen), lines)]
        lines = [
            Command(f"subject {number}", subject_text(subject), partial(self._choose, subject))
            for number, subject in enumerate(self._subjects, 1)
        ]
        return [Choices("Rule on", lines)]

    def _choose(self, subject: Subject) -> None:
        self._chosen = subject

    def _carry_out(self, ruling: Command) -> None:
        ruling.run()
        self.stack.close(self)
