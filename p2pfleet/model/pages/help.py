"""The help: the rules in play, advice, and how a match stays fair."""

from collections.abc import Sequence

from p2pfleet.model.blocks import Block, paragraphs
from p2pfleet.model.command import Command, Prominence
from p2pfleet.model.navigator import OwnPage
from p2pfleet.model.page import Layout, Page
from p2pfleet.wording import ADVICE, FAIRNESS, GOAL, describe_rules, rules_label
from p2pfleet_protocol.game.presets import CLASSIC
from p2pfleet_protocol.game.rules import Rules


class HelpPage(Page):
    """It lies over the page that it is `about`. A front end adds the keys that work there.

    With `about_keys`, those keys are what the player most likely wants to see first.
    """

    layout = Layout.HELP

    def __init__(self, about: Page, *, about_keys: bool = True) -> None:
        super().__init__(about.stack, "help")
        self.about, self.about_keys = about, about_keys

    def rules(self) -> Rules:
        about = self.about
        last_chosen = about.profile.settings.rules if isinstance(about, OwnPage) else CLASSIC
        return about.rules() or last_chosen

    def topics(self) -> dict[str, Sequence[str]]:
        """Return the paragraphs of each topic, by its title."""
        rules = self.rules()
        in_play = f"These are {rules_label(rules)} rules.", "\n".join(describe_rules(rules))
        topics: dict[str, Sequence[str]] = {"Rules": [GOAL, *in_play], "Advice": ADVICE}
        # No proof protects a phone's player from the machine that makes it.
        return topics if self.stack.front_end.is_phone else topics | {"Fairness": FAIRNESS}

    def blocks(self) -> list[Block]:
        return [paragraphs(title, texts) for title, texts in self.topics().items()]


def help_command(page: Page) -> Command:
    """Return the command that opens the help about a page."""
    return Command(
        "help",
        "Help",
        lambda: page.stack.open(HelpPage(page)),
        keys=("?",),
        does="this help",
        prominence=Prominence.TOOL,
    )
