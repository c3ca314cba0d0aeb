"""The pages of a sitting that show no grid: waiting for a guest, a phone or the next round."""

import asyncio
from dataclasses import replace

from p2pfleet.model.blocks import Block, QrCode, paragraphs
from p2pfleet.model.command import Command, Prominence
from p2pfleet.model.delays import countdown_line
from p2pfleet.model.lines import Line, problem
from p2pfleet.model.lobby import Lobby
from p2pfleet.model.match import commands
from p2pfleet.model.match.narration import phone_lines, unanswered_lines
from p2pfleet.model.match.sitting import Sitting
from p2pfleet.model.match.waiting import Wait
from p2pfleet.model.page import Layout, Page, PageStack
from p2pfleet.model.pages.own_matches import OwnMatchesPage
from p2pfleet.model.saving import Saver
from p2pfleet.model.standings import tournament_table
from p2pfleet.start.finding import terms_text
from p2pfleet.wording import play_sentences, rules_label
from p2pfleet_protocol.game.rules import Rules


class SittingPage(Page):
    """One stage of a sitting. It is replaced by the next stage's page, and leaving it ends both."""

    layout = Layout.NOTICE
    live = True

    def __init__(self, stack: PageStack, sitting: Sitting, title: str = "") -> None:
        super().__init__(stack, title)
        self.sitting = sitting

    def back(self) -> Command:
        leave = commands.leave(self.sitting)
        if self.stack.front_end.is_phone and not self.sitting.in_running_tournament:
            return replace(leave, prominence=Prominence.HIDDEN)  # it has nowhere else to go
        return leave


class LobbyPage(SittingPage):
    """A host's code and terms, until a guest comes."""

    def title(self) -> str:
        return "waiting for a guest" if self.sitting.hosting else ""

    def headline(self) -> Line:
        if (hosting := self.sitting.hosting) is None:
            return Line("Getting ready…", "text")
        open_game = "This game is open: anyone on the network may join"
        return Line("Tell your guest this code" if hosting.code else open_game, "text")

    def rules(self) -> Rules | None:
        return self.sitting.hosting.rules if self.sitting.hosting else None

    def blocks(self) -> list[Block]:
        if (hosting := self.sitting.hosting) is None:
            return []
        facts = f"{rules_label(hosting.rules)} rules", *terms_text(hosting.clock, hosting.watchers)
        terms = " · ".join(facts), " ".join(play_sentences(hosting.rules))
        latest = list(self.sitting.narrator.log)[-1:]
        return [
            *Lobby(hosting).blocks(),
            paragraphs("", map(Line, terms)),
            paragraphs("", [problem(line.text) for line in latest]),
        ]


class PhonePage(SittingPage):
    """The code that a friend's phone scans, or else a word that the phone is awaited."""

    def title(self) -> str:
        return "a friend's phone"

    def headline(self) -> Line:
        assert self.sitting.phone
        return Line(phone_lines(self.sitting.phone)[0], "accent", loud=True)

    def blocks(self) -> list[Block]:
        phone = self.sitting.phone
        assert phone
        return [QrCode(phone.address or ""), paragraphs("", phone_lines(phone)[1:])]

    def commands(self) -> list[Command]:
        return [commands.new_code(self.sitting, Prominence.BUTTON)]


class WaitingPage(SittingPage):
    """A tournament's table, and what comes next for a player who is between matches."""

    def __init__(self, stack: PageStack, sitting: Sitting) -> None:
        super().__init__(stack, sitting)
        assert sitting.waiting
        self._last_wait = sitting.waiting
        self._saver = Saver(self, sitting.options.home)
        self._own_matches = OwnMatchesPage(stack, sitting.options.home)

    @property
    def wait(self) -> Wait:
        """What the player was last known to be waiting for.

        It is kept here, since the sitting forgets it once the next match has begun.
        """
        self._last_wait = self.sitting.waiting or self._last_wait
        return self._last_wait

    def title(self) -> str:
        return self.wait.title

    def names(self) -> list[str]:
        standings = self.wait.standings
        return [standings.tournament.founded.name, *(row.player.name for row in standings.table)]

    def badges(self) -> list[Line]:
        return [Line(self.wait.player.name, "text", loud=True)]

    def headline(self) -> Line:
        return replace(self.wait.status_line, loud=True)

    def rules(self) -> Rules:
        return self.wait.standings.tournament.terms.rules

    def blocks(self) -> list[Block]:
        wait, standings = self.wait, self.wait.standings
        now = asyncio.get_running_loop().time()
        countdown = (
            [countdown_line(wait.countdown, now)] if wait.countdown and wait.connected else []
        )
        place = Line(wait.own_place or standings.rules_text)
        soon = Line("The next round starts by itself." if wait.between_rounds else "")
        return [
            paragraphs("", [*countdown, soon, *wait.recent, *wait.warnings, place]),
            tournament_table(standings, {wait.player: "accent"}),
            paragraphs("Playing", wait.still_playing),
            paragraphs("", map(Line, standings.tie_breaks)),
        ]

    def commands(self) -> list[Command]:
        found = [commands.come_back(self.sitting), commands.discard_place(self.sitting)]
        if self.stack.front_end.is_phone:
            return [*found, self._own_matches.open_command(self.wait)]
        if self.wait.over:
            return [*found, self._saver.tournament_page(self.wait.standings)]
        return found

    async def run(self) -> None:
        while True:
            await asyncio.sleep(1)
            if self.wait.countdown:
                self.stack.changed()


class UnansweredPage(SittingPage):
    """A player has resumed their place, and its tournament is not there. The search goes on."""

    def __init__(self, stack: PageStack, sitting: Sitting) -> None:
        super().__init__(stack, sitting, "tournament")
        assert sitting.missing
        self._headline, self._advice = unanswered_lines(sitting.missing.organiser)

    def headline(self) -> Line:
        return Line(self._headline, "accent", loud=True)

    def blocks(self) -> list[Block]:
        return [paragraphs("", [self._advice])]

    def commands(self) -> list[Command]:
        return [commands.discard_place(self.sitting)]
