"""The organiser's page: the hall, with the tournament's code, its table and the rulings."""

from dataclasses import replace
from functools import partial

from p2pfleet.model.blocks import Banner, Block, paragraphs
from p2pfleet.model.command import Command, Prominence, Question
from p2pfleet.model.lines import Line, Tone
from p2pfleet.model.lobby import Lobby
from p2pfleet.model.navigator import Navigator
from p2pfleet.model.organiser import OrganiserModel
from p2pfleet.model.page import Layout
from p2pfleet.model.pages.hall import HallPage
from p2pfleet.model.pages.phones import phone_commands
from p2pfleet.model.pages.rulings import RulingsPage
from p2pfleet.model.rulings import Rulings
from p2pfleet.model.saving import Saver
from p2pfleet.model.standings import tournament_table
from p2pfleet.net.lan import Lan
from p2pfleet.play.participant import Machine
from p2pfleet.play.watching import Watched
from p2pfleet.start.plans import TournamentPlan
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.tournament.organiser import Organiser
from p2pfleet_protocol.tournament.state import Competitor

_NEWS = 2  # lines of the log


class OrganiserPage(HallPage):
    layout = Layout.TOURNAMENT
    enlarged_gives_way = True

    def __init__(self, navigator: Navigator, plan: TournamentPlan) -> None:
        super().__init__(navigator, "tournament")
        self.model = OrganiserModel(self.profile.options, plan, navigator.front_end)
        self.rulings = Rulings(self.model)
        self._saver = Saver(self, self.profile.options.home)
        self.hears_rulings = True  # plain mode clears this when it has no more input to wait for
        self.model.on_event, self.model.spawn = self.take_event, navigator.spawn
        self.model.stays = lambda: self.hears_rulings or self.stack.asking is not None

    async def gather(self, machine: Machine, network: Lan) -> None:
        await self.model.run(machine, network)

    def matches(self) -> list[Watched]:
        return self.model.in_view()

    def captions(self) -> dict[Watched, str]:
        clocks = self.model.clocks()
        return {one: clocks.get(one) or state for one, state in super().captions().items()}

    def headline(self) -> Line:
        delay, call = self.model.delay_line, self.model.phones and self.model.phones.call
        return Line(f"{call} {delay.text}".strip(), "accent", loud=True) if call else delay

    def title(self) -> str:
        table = self.model.table
        return f"{table.title} · {table.stage}" if table else super().title()

    def badges(self) -> list[Line]:
        """Return the code, for those who come late or come back."""
        code = self.model.hosting and not self.model.over and self.model.hosting.code
        text = f"laptop code {code}" if self.model.phones else f"code {code}"
        return [Line(text, "accent")] if code else []

    def rules(self) -> Rules | None:
        return self.model.tournament.terms.rules if self.model.table else None

    def notices(self) -> list[Block]:
        model = self.model
        if model.table is None:
            return []
        if champion := model.tournament.champion:
            stars = paragraphs("", [Line("★ ★ ★", "accent")])
            return [stars, Banner(champion.name), paragraphs("", ["is the champion"])]
        if model.hosting and model.in_lobby:
            here = Line(model.lobby_prompt, "text", loud=True, keys=" Press S to start now.")
            lobby = Lobby(model.hosting, tournament=True, beside_phones=bool(model.phones)).blocks()
            length = Line(model.likely_length)
            if model.phones:  # the QR code leaves no room for the rules, which each phone shows
                return [*model.phones.blocks(), *lobby, paragraphs("", [here, length])]
            terms = paragraphs("", [Line(model.table.rules_text), length])
            return [*lobby, terms, paragraphs("", [here])]
        name, *pairings = model.round_lines
        return [Banner(model.countdown_time), paragraphs(name, pairings)]

    def blocks(self) -> list[Block]:
        model = self.model
        if model.table is None:
            return []
        away: dict[Competitor, Tone] = dict.fromkeys(model.absent, "muted")
        notes = [model.away_line, *map(Line, model.table.tie_breaks)]
        blocks: list[Block] = []
        if phones := model.phones:
            away |= dict.fromkeys(phones.called, "accent")
            blocks += phones.blocks() if phones.moved and not model.in_lobby else []
        return [*blocks, tournament_table(model.table, away), paragraphs("", notes)]

    def news(self) -> list[Line]:
        return list(self.model.log)[-_NEWS:]

    def commands(self) -> list[Command]:
        model, hidden = self.model, Prominence.HIDDEN
        start = Command(
            "start",
            "Start",
            lambda: model.do(Organiser.start),
            keys=("s",),
            does="begin with those who are here",
            prominence=Prominence.MAIN if model.in_lobby else hidden,
            refusal="" if model.in_lobby else "The tournament has started already.",
        )
        rulings = Command(
            "rulings",
            "Rulings",
            lambda: self.stack.open(RulingsPage(self.stack, self.rulings)),
            keys=("r",),
            does="award, void or replay a match; remove a player",
            prominence=Prominence.BUTTON if model.may_rule else hidden,
            refusal="" if model.may_rule else "There is nothing to rule on.",
        )
        found = [start, *self._countdown_commands(), rulings]
        found += phone_commands(self.stack, model.phones)
        if model.table and model.over and self.stack.front_end.is_browser:
            return [*found, self._saver.tournament_page(model.table)]
        return found  # a terminal's log names the page in the tournament's folder

    def _countdown_commands(self) -> list[Command]:
        countdown = self.model.presence.countdown
        held = bool(countdown and countdown.held)
        command = partial(
            Command,
            prominence=Prominence.BUTTON if countdown else Prominence.HIDDEN,
            refusal="" if countdown else "There is no countdown.",
        )
        hold = command(
            "hold",
            "Run on" if held else "Hold",
            partial(self.model.do, partial(Organiser.hold_countdown, held=not held)),
            keys=("h",),
            does="let the countdown run on" if held else "stop the countdown, and wait for longer",
        )
        consequence = "Whoever is still absent misses their match, and may lose the title by it."
        skip = command(
            "skip",
            "Skip",
            partial(self.model.do, Organiser.skip_wait),
            keys=("k",),
            does="end the countdown, and go on without them",
            question=Question("Skip the countdown?", consequence, "Skip it", "Keep waiting"),
        )
        return [hold, skip]

    def back(self) -> Command:
        folder = self.model.plan.folder
        if self.model.over:
            kept = f"The table is kept in {folder}. Open that folder to see it or rule on it again."
            question = Question("Close the tournament?", kept, "Close it", "Keep it open")
            return replace(super().back(), question=question)
        if not self.model.running:
            return super().back()
        kept = f"It waits in {folder}, and nobody loses time. Open that folder to go on."
        question = Question("Stop the tournament?", kept, "Stop it", "Keep it running")
        note = Line(f"The tournament waits in {folder}.")
        return replace(super().back(), run=lambda: self.navigator.finish(note), question=question)
