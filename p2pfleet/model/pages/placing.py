"""Placing a fleet, and passing one keyboard to the player who places next."""

from p2pfleet.model.blocks import Block, paragraphs
from p2pfleet.model.command import Command, Prominence
from p2pfleet.model.grids import MARKED, Mark, Picture
from p2pfleet.model.lines import Line, problem
from p2pfleet.model.match import narration
from p2pfleet.model.match.draft import Draft
from p2pfleet.model.match.sitting import Sitting
from p2pfleet.model.page import Layout, PageStack
from p2pfleet.model.pages.match import MatchPage
from p2pfleet.wording import play_sentences


class HandoverPage(MatchPage):
    """It shows nothing of either fleet."""

    layout = Layout.HANDOVER

    def headline(self) -> Line:
        if not self.sitting.grid_player.fleet_wanted:
            return Line("Nothing secret is on the screen", "accent", loud=True)
        return Line(f"Pass the keyboard to {self.match.keyboard.name}", "accent", loud=True)

    def blocks(self) -> list[Block]:
        keyboard, working = self.match.keyboard, self.match.working
        if not self.sitting.grid_player.fleet_wanted:
            return [
                paragraphs("", [narration.working_text(self.state, working)] if working else [])
            ]
        other = self.state.audit.name(keyboard.seat.other)
        caution = [
            f"{other}, look away until this screen or the battle comes back.",
            f"{keyboard.name}, press Space when only you can see.",
            narration.terms_text(self.state),
        ]
        return [paragraphs("", caution)]

    def moves(self) -> list[Command]:
        player = self.sitting.grid_player
        # Not Enter: that ends the placing before this, and one too many would show the next fleet.
        place = Command(
            "place",
            "Place my fleet",
            player.uncover,
            keys=("space",),
            does="show your grid, and place your fleet",
            prominence=Prominence.MAIN if player.fleet_wanted else Prominence.HIDDEN,
        )
        return [place]


class PlacingPage(MatchPage):
    """The fleet starts out random and legal, so Enter is enough."""

    layout = Layout.PLACING

    def __init__(self, stack: PageStack, sitting: Sitting) -> None:
        super().__init__(stack, sitting)
        self._player = sitting.grid_player

    @property
    def draft(self) -> Draft:
        return self._player.draft

    @property
    def covered(self) -> bool:
        """Whether the draft must go out of sight at once, since one keyboard is being passed on."""
        return self.match.keyboard.passes and self not in self.stack.pages

    def picture(self) -> Picture:
        draft = self.draft
        ships = draft.fleet.ship_at | dict.fromkeys(draft.held, draft.selected)
        return Picture(
            chart=dict.fromkeys(ships, Mark.SHIP),
            ships=ships,
            labels=dict.fromkeys(draft.held, MARKED),
            fleet_shown=True,
            selected=draft.held,
            wrong=() if (ship := draft.misplaced) is None else draft.fleet.berths[ship],
        )

    def terms(self) -> str:
        """Say how the match is played. A starter who was agreed is named in the log instead."""
        toss = [] if self.state.audit.offer.first else [narration.starter_text(self.match.keyboard)]
        return " ".join([*play_sentences(self.state.rules), *toss])

    def opponent_line(self) -> Line:
        """Say how far the opponent is with their own fleet."""
        state, match = self.state, self.match
        if state.seat.other in match.keyboard.people:
            return Line("")
        if match.working:
            return Line(narration.working_text(state, match.working))
        if state.opponent_ready:
            return Line(f"✓ {state.opponent} is ready", "good")
        return Line(f"… {state.opponent} is placing")

    def prompt_line(self) -> Line:
        if (ship := self.draft.misplaced) is not None:
            return problem(self.draft.faults()[ship])
        return Line("Arrange your ships", "accent", keys=", or press Enter to play as they lie.")

    def moves(self) -> list[Command]:
        draft = self.draft
        fault = "" if draft.misplaced is None else draft.faults()[draft.misplaced]
        return [
            Command(
                "shuffle", "Shuffle", draft.shuffle, ("s",), "a new random fleet", icon="shuffle"
            ),
            Command("turn", "Turn", draft.turn, ("space", "r"), "turn the ship", icon="turn"),
            Command(
                "ready",
                "Ready",
                lambda: self._player.confirm_fleet(draft.fleet),
                keys=("enter",),
                does="play with this fleet",
                prominence=Prominence.MAIN,
                refusal=fault,
            ),
        ]
