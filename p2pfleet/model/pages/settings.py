"""The settings: the player's name, and whatever the front end that shows them obeys."""

from dataclasses import replace
from typing import Any

from p2pfleet.failure import Failure
from p2pfleet.model.blocks import Block, Field
from p2pfleet.model.command import Command, Refused
from p2pfleet.model.navigator import Navigator
from p2pfleet.model.pages.form import FormPage
from p2pfleet_protocol.game.errors import GameError

_CHOICES = {
    "light": Field(
        "Colours",
        None,
        {None: "as the terminal says", False: "dark", True: "light"},
        "Ctrl+T switches on any screen. A terminal that does not say is taken to be dark.",
    ),
    "effects": Field(
        "Effects",
        True,
        {True: "on", False: "off"},
        "Splashes, bursts and sinkings. They never hold up a key.",
    ),
}


class SettingsForm(FormPage):
    """The page of settings. Choices are saved at once, and the name when the page is left.

    Going back from a name that has just been refused keeps the old one.
    """

    button = "Done"

    def __init__(self, navigator: Navigator) -> None:
        profile, obeyed = navigator.profile, navigator.front_end.settings
        name = Field("Your name", profile.name, note="Your opponents see it.")
        if profile.has_chosen_name:
            name.label = "Rename"
            name.note = (
                f"{profile.name} keeps their history under a new name. "
                "For someone else, switch player in the menu."
            )
        choices = {
            id: replace(_CHOICES[id], note=note or _CHOICES[id].note) for id, note in obeyed.items()
        }
        super().__init__(navigator, "settings", {"name": name, **choices})
        self.first_field = list(self.fields)[-1]
        self._name_at_first = profile.name  # another open menu may change the name meanwhile
        self._refused_name: str | None = None

    def blocks(self) -> list[Block]:
        for id in self.fields.keys() & _CHOICES.keys():  # a key can change one from outside
            self.fields[id].value = getattr(self.profile.settings, id)
        return super().blocks()

    def back(self) -> Command:
        back = super().back()
        refused = self.fields["name"].value == self._refused_name
        return back if refused else replace(back, run=self.submit)

    def put(self, id: str, value: Any) -> None:
        super().put(id, value)
        if id in _CHOICES:
            self.profile.remember(**{id: value})

    def submit(self) -> None:
        try:
            if (typed := self.fields["name"].value) != self._name_at_first:
                self.profile.rename(typed)
        except (GameError, Failure) as error:
            self._refused_name = typed
            raise Refused(error, "name") from error
        self.stack.close(self)
