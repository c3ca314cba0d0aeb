"""What a host, or a tournament's organiser, shows to those who are to join."""

import re
from dataclasses import dataclass

from p2pfleet.play.events import Hosting
from p2pfleet.start.finding import terms_text
from p2pfleet.wording import play_sentences, rules_label

ELSEWHERE = "Or, from another network:"  # introduces every command but the first


@dataclass(frozen=True, slots=True)
class Lobby:
    hosting: Hosting
    tournament: bool = False

    @property
    def heading(self) -> str:
        return "Tell your guest this code" if self.hosting.code else "This game is open"

    @property
    def digits(self) -> str:
        """The code, if it can be drawn in large digits."""
        code = self.hosting.code or ""
        return code.replace("-", " ") if re.fullmatch("[0-9-]+", code) else ""

    @property
    def instruction(self) -> str:
        """Introduces the first command."""
        if self.tournament:
            return "Each player chooses Join a game, or runs"
        return "On the other machine, choose Join a game, or run"

    @property
    def terms(self) -> list[str]:
        hosting = self.hosting
        facts = f"{rules_label(hosting.rules)} rules", *terms_text(hosting.clock, hosting.watchers)
        return [" · ".join(facts), " ".join(play_sentences(hosting.rules))]

    @property
    def code_sentence(self) -> str:
        return f"The code is {self.hosting.code}." if self.hosting.code else "It is open to anyone."

    @property
    def command_sentences(self) -> list[str]:
        first, *others = self.hosting.commands
        where = "each player's" if self.tournament else "the other"
        return [f"On {where} machine, run: {first}", *(f"{ELSEWHERE} {one}" for one in others)]
