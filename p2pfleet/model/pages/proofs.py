"""The details behind a match's one mark of fairness: the keys, the record and every proof."""

from p2pfleet.model.blocks import Block, Sum, paragraphs
from p2pfleet.model.command import Command, Prominence
from p2pfleet.model.lines import Line
from p2pfleet.model.page import Layout, Page, PageStack
from p2pfleet.play.events import SeatState
from p2pfleet.records.commitments import ABOUT_COMMITMENTS, commitments
from p2pfleet.records.findings import checks, honesty_text
from p2pfleet.wording import turn_sentence
from p2pfleet_protocol.fairplay.entries import fingerprint
from p2pfleet_protocol.game.battle import Seat, Turn
from p2pfleet_protocol.game.names import printable
from p2pfleet_protocol.game.rules import Rules


class ProofsPage(Page):
    layout = Layout.READING

    def __init__(self, stack: PageStack, state: SeatState) -> None:
        super().__init__(stack, "what is proved")
        self._state = state

    def rules(self) -> Rules:
        return self._state.rules

    def blocks(self) -> list[Block]:
        state, audit = self._state, self._state.audit
        keys = (f"{audit.name_and_seat(s)}: {fingerprint(audit.players[s].key)}" for s in Seat)
        listed = audit.turns if self.stack.front_end.has_screen else ()  # too long to read out
        workings = commitments(audit)
        about = paragraphs("The commitments", [" ".join(ABOUT_COMMITMENTS)] if workings else [])
        sums: list[Block] = [about, *map(Sum, workings)]
        facts = [
            paragraphs("Checked", [*self._fleets(), *checks(audit)]),
            paragraphs("Keys", keys),
            paragraphs("Record", [printable(str(state.record))] if state.record else []),
        ]
        answers = paragraphs("Answers", map(self._answer, reversed(listed)))
        return [*sums, *facts, answers] if audit.over else [*facts, *sums, answers]

    def back(self) -> Command:
        return Command("close", "Close", super().back().run, ("escape", "enter", "#"))

    def _fleets(self) -> list[str]:
        """Say what is known so far of whether both fleets are honest."""
        audit = self._state.audit
        if audit.over:
            return [f"{audit.name(seat)}: {honesty_text(audit, seat)}." for seat in Seat]
        if audit.battle and audit.proves_all:
            return ["Both fleets are proved legal."]
        return ["This older match checks the fleets only at the end."] if audit.battle else []

    def _answer(self, turn: Turn) -> Line:
        audit = self._state.audit
        what = f"{turn.number:>4} {turn_sentence(audit.rules, turn, audit.name(turn.by))}"
        if audit.proved(turn):
            return Line(f"✓ proved   {what}", "text")
        return Line(f"… at reveal{what}")


def proofs_command(stack: PageStack, state: SeatState) -> Command:
    return Command(
        "keys",
        "What is proved",
        lambda: stack.open(ProofsPage(stack, state)),
        keys=("#",),
        does="the commitments, what is checked, keys and the record",
        prominence=Prominence.RARE,
    )
