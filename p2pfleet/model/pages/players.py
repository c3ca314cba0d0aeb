"""Who is playing: switching between the players of a data folder, and a first player's name."""

from collections.abc import Callable
from functools import partial

from p2pfleet.failure import Failure
from p2pfleet.model.blocks import Block, Choices, Entry, paragraphs
from p2pfleet.model.command import Command, Refused
from p2pfleet.model.lines import Line
from p2pfleet.model.navigator import Navigator, OwnPage
from p2pfleet.model.page import Focus
from p2pfleet_protocol.game.errors import GameError

_NUMBER_KEYS = 9


class PlayersPage(OwnPage):
    prompt = "Who is playing?"

    def __init__(self, navigator: Navigator) -> None:
        super().__init__(navigator, "switch player")
        self.message = Line("Each player has a history of their own.", "text")
        self._names = self.profile.players()

    def blocks(self) -> list[Block]:
        players = [
            Command(
                f"player {number}",
                name,
                partial(self._switch, name),
                keys=(str(number),) if number <= _NUMBER_KEYS else (),
            )
            for number, name in enumerate(self._names, 1)
        ]
        prompt = "Or type the name of someone new."
        return [
            Choices(self.prompt, players),
            Entry("newcomer", "Someone new", self._switch, prompt, "", "their name", "switch"),
        ]

    def _switch(self, name: str) -> None:
        self.profile.switch(name)
        self.stack.close(self)


class NamePage(OwnPage):
    """Asks a player's name, once, before they first meet another person. `then` goes on."""

    def __init__(self, navigator: Navigator, then: Callable[[], None]) -> None:
        super().__init__(navigator, "your name")
        self.focus, self._then = Focus("name"), then

    def blocks(self) -> list[Block]:
        usual = self.profile.name
        why = "Your opponents see it. You are asked only once, and Settings can change it."
        prompt = f"Type your name, or an empty line to play as {usual}."
        return [
            paragraphs("What is your name?", [why]),
            Entry("name", "Your name", self._rename, prompt, placeholder=usual, verb="play"),
        ]

    def _rename(self, typed: str) -> None:
        try:
            self.profile.rename(typed.strip() or self.profile.name)
        except (GameError, Failure) as error:
            raise Refused(error, "name") from error
        self._then()
