"""What a check of one match has found: the answer, the grids, and then all that was checked."""

from dataclasses import replace

from p2pfleet.model.blocks import Block, Grids, Sum, paragraphs
from p2pfleet.model.command import Command, Prominence
from p2pfleet.model.grids import Picture
from p2pfleet.model.lines import Line, Tone
from p2pfleet.model.navigator import Navigator, OwnPage
from p2pfleet.model.page import Layout
from p2pfleet.model.pages.replay import ReplayPage
from p2pfleet.model.replay import ReplayModel
from p2pfleet.model.saving import Saver, evidence_in
from p2pfleet.model.timeline import Timeline, step_picture
from p2pfleet.records.checking import OneMatch
from p2pfleet.records.commitments import ABOUT_COMMITMENTS, commitments
from p2pfleet.records.findings import (
    UNWRAPPED,
    agreement,
    checks,
    heading,
    honesty_text,
    short_answer,
    verdict_line,
)
from p2pfleet_protocol.fairplay.entries import fingerprint
from p2pfleet_protocol.fairplay.verdict import Verdict
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.names import printable
from p2pfleet_protocol.game.rules import Rules

TONES: dict[Verdict, Tone] = {
    Verdict.FAIR: "good",
    Verdict.CHEATED: "bad",
    Verdict.INCOMPLETE: "accent",
    Verdict.INVALID: "bad",
}


class VerdictPage(OwnPage):
    layout = Layout.VERDICT

    def __init__(self, navigator: Navigator, match: OneMatch) -> None:
        super().__init__(navigator, "check a match")
        self.match, self.audit = match, match.audit
        self._saver = Saver(self, self.profile.options.home)
        self._blocks = self._findings()

    def headline(self) -> Line:
        return Line(short_answer(self.audit), TONES[self.audit.verdict], loud=True)

    def badges(self) -> list[Line]:
        return [Line(self.audit.verdict.value, TONES[self.audit.verdict], loud=True)]

    def rules(self) -> Rules | None:
        return self.audit.rules if self.audit.entries else None

    def blocks(self) -> list[Block]:
        return self._blocks

    def commands(self) -> list[Command]:
        if not self.audit.match:
            return []
        evidence, main = evidence_in(self.match), Prominence.MAIN
        return [
            Command("replay", "Replay", self._replay, ("v", "enter"), "step through it", main),
            self._saver.record(evidence, Prominence.BUTTON),
            self._saver.report(evidence, Prominence.BUTTON),
        ]

    def _findings(self) -> list[Block]:
        audit = self.audit
        workings = commitments(audit)
        players = (
            f"{audit.name_and_seat(seat)}, key {fingerprint(player.key)}: "
            f"{honesty_text(audit, seat)}."
            for seat, player in audit.players.items()
        )
        return [
            paragraphs("", [verdict_line(audit), agreement(audit) or ""]),
            *([Grids("", audit.rules, self._pictures())] if audit.battle else []),
            paragraphs("What was checked", checks(audit)),
            paragraphs("The commitments", [" ".join(ABOUT_COMMITMENTS)] if workings else []),
            *(Sum(working, whole=True) for working in workings),
            paragraphs("The players", players),
            paragraphs("Files", [*self._files(), heading(audit) if audit.entries else ""]),
        ]

    def _pictures(self) -> dict[str, Picture]:
        audit, timeline = self.audit, Timeline(self.audit)
        return {
            f"{audit.name(seat)}'s {'fleet' if audit.revealed(seat) else 'waters'}": replace(
                step_picture(timeline, seat, timeline.end), caption=""
            )
            for seat in Seat
        }

    def _files(self) -> list[str]:
        """Name each copy with its own verdict, since only the one that counts is shown."""
        lines = []
        for given, audit in zip(self.match.copies, self.match.judged.audits, strict=True):
            remarks = [audit.damage or "", UNWRAPPED[given.wrapping] if given.wrapping else ""]
            if given.file:
                lines.append(" ".join([f"{printable(given.file)}: {audit.verdict}.", *remarks]))
        return [line.strip() for line in lines]

    def _replay(self) -> None:
        model = ReplayModel(self.audit, self.profile.options.home)
        self.stack.open(ReplayPage(self.stack, model, evidence=evidence_in(self.match)))
