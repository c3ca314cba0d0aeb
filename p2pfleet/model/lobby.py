"""What a host, or a tournament's organiser, shows to those who are to join."""

from dataclasses import dataclass

from p2pfleet.model.blocks import Banner, Block, ShellCommands
from p2pfleet.play.events import Hosting

_ELSEWHERE = "Or, from another network:"  # introduces every command but the first


@dataclass(frozen=True, slots=True)
class Lobby:
    hosting: Hosting
    tournament: bool = False
    beside_phones: bool = False  # only those with a computer need the code

    def blocks(self) -> list[Block]:
        """Return the code and the commands that join, for a front end with a screen."""
        introduction = "On the other machine, choose Join a game, or run"
        if self.beside_phones and self.hosting.code:
            introduction = "The six-digit code is only for laptops. Choose Join a game, or run"
        elif self.beside_phones:
            introduction = "On a laptop, choose Join a game, or run"
        elif self.tournament:
            introduction = "Each player chooses Join a game, or runs"
        commands = ShellCommands(introduction, self.hosting.commands, _ELSEWHERE)
        return [Banner(self.hosting.code or ""), commands]

    @property
    def code_sentence(self) -> str:
        if not (code := self.hosting.code):
            return "It is open to anyone."
        return f"The code for laptops is {code}." if self.beside_phones else f"The code is {code}."

    @property
    def command_sentences(self) -> list[str]:
        """The commands that join, in sentences for plain mode."""
        first, *others = self.hosting.commands
        usual = f"On the other machine, run: {first}"
        if self.beside_phones:
            usual = f"On each laptop, run: {first}"
        elif self.tournament:
            usual = f"On each player's machine, run: {first}"
        return [usual, *(f"{_ELSEWHERE} {one}" for one in others)]
