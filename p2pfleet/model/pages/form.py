"""What every page with a form shares. A subclass gives its fields, and says what they are for."""

from typing import Any

from p2pfleet.model.blocks import Block, Field, Fields
from p2pfleet.model.command import Command, Prominence
from p2pfleet.model.lines import Line
from p2pfleet.model.navigator import Navigator, OwnPage


class FormPage(OwnPage):
    prompt = "Change a line?"
    button = "Start"
    first_field = ""  # where the player most likely wants to begin; by default, at the top

    def __init__(self, navigator: Navigator, title: str, fields: dict[str, Field]) -> None:
        super().__init__(navigator, title)
        self.fields = fields

    def blocks(self) -> list[Block]:
        first = self.first_field or next(iter(self.fields))
        return [Fields(self.fields, self._edit, self.explain, first)]

    def commands(self) -> list[Command]:
        id, main = self.button.lower(), Prominence.MAIN
        return [Command(id, self.button, self.submit, ("enter",), prominence=main)]

    def put(self, id: str, value: Any) -> None:
        """Set a field. A subclass may change other fields to match."""
        self.fields[id].value = value

    def explain(self, id: str) -> Line:
        """Return what to say while the player is at that field."""
        return Line(self.fields[id].note if id in self.fields else "", "text")

    def submit(self) -> None:
        """Act on the fields. Raises `Refused`, with the field to mend, if they will not do."""
        raise NotImplementedError

    def _edit(self, id: str, value: Any) -> None:
        if value != self.fields[id].value:
            self.message = Line("")  # any refusal was about the old value
        self.put(id, value)
        self.stack.changed()
