"""Tells each event of a match in a line."""

from p2pfleet.model import narration
from p2pfleet.model.grids import chart
from p2pfleet.play.events import (
    Answered,
    Chatted,
    Contact,
    Event,
    Handover,
    Hosting,
    LinkStatus,
    Notice,
    Progress,
    RematchWishes,
    Seated,
    SeatState,
)
from p2pfleet.ui.plain.console import Console
from p2pfleet.ui.plain.grids import (
    Drawing,
    afloat_words,
    ledger_words,
    own_fleet,
    shown_fleet,
    two_grids,
)
from p2pfleet.wording import counted, describe_rules, rules_label, ship_names
from p2pfleet_protocol.game.battle import Seat, Turn
from p2pfleet_protocol.game.rules import Answers
from p2pfleet_protocol.game.squares import square_names

_REMIND_EVERY = 30  # seconds of silence between reminders
_SLOW_PROOF = 2000  # squares times ships, from which a fleet's proof is a wait worth explaining


class PlainView:
    state: SeatState  # once seated
    seat: Seat  # whose hands are on the keyboard

    def __init__(self, console: Console, *, attended: bool) -> None:
        self.draws = console.draws
        self._console, self._attended = console, attended
        self._status: tuple[Contact, int] = (Contact.CONNECTED, 0)
        self._told_ready = False
        self._time_up = False  # and what the program chose is not told yet

    @property
    def name(self) -> str:
        return self.state.audit.name(self.seat)

    def show(self, event: Event) -> None:
        if lines := [line for line in self._lines(event) if line]:
            self._console.say(*lines)

    def picture(self) -> list[str]:
        """What a shooter looks at. For two, each grid keeps its side as the turn passes."""
        state, seat = self.state, self.state.seat
        ours = f"{state.audit.name(seat)}'s waters" if state.friend else "Your fleet"
        grids = two_grids(
            state.rules,
            Drawing(f"{state.opponent}'s waters", chart(state.knowledge(seat), None)),
            Drawing(ours, chart(state.knowledge(seat.other), shown_fleet(state))),
        )
        counting = state.rules.answers is Answers.COUNT
        return [*grids, *(ledger_words(state, self.seat) if counting else ())]

    def _lines(self, event: Event) -> list[str]:
        match event:
            case Hosting():
                return _lobby(event)
            case Notice(text):
                return [text]
            case Seated():
                self.state, self.seat = event.state, event.state.seat
                self._told_ready = False
                return self._seated(event.resumed)
            case Handover(seat):
                self.seat = seat
            case Progress():
                return self._progress(event)
            case Answered(turn):
                return self._turn(turn)
            case LinkStatus():
                status = event.contact, event.seconds // _REMIND_EVERY
                changed, self._status = status != self._status, status
                return [narration.status_text(self.state, event)] if changed else []
            case Chatted(by, text):
                return [f'{narration.who(self.state, by)} said: "{text}"']
            case RematchWishes() if not self.state.friend:
                return [narration.rematch_text(self.state, event)]
        return []

    def _seated(self, resumed: bool) -> list[str]:
        state, audit = self.state, self.state.audit
        assert audit.match
        who = f"between {self.name} and" if state.friend else "against"
        series = f" The series stands at {narration.score_text(state)}."
        return [
            f"{'Resuming match' if resumed else 'Match'} {audit.match.hex()[:16]} "
            f"{who} {state.opponent}.{series if any(state.score.values()) else ''}",
            f"Rules: {rules_label(state.rules)}. {' '.join(describe_rules(state.rules))}",
            narration.terms_text(state),
            narration.starter_text(state),
            *own_fleet(state),
            *(line for turn in audit.turns[-2:] for line in self._turn(turn)),
        ]

    def _turn(self, turn: Turn) -> list[str]:
        state = self.state
        lines = [f"Turn {turn.number}: {narration.turn_text(state, turn)}"]
        if (sunk := turn.answer.sunk) and (known := state.knowledge(turn.by)).afloat():
            lines.append(
                f"{narration.whose(state, turn.by.other)} {ship_names(state.rules, sunk)} "
                f"{'goes' if len(sunk) == 1 else 'go'} down. Still afloat: {afloat_words(known)}."
            )
        return lines

    def _progress(self, progress: Progress) -> list[str]:
        state = self.state
        match progress:
            case Progress.PROVING | Progress.CHECKING:
                slow = state.rules.area * len(state.rules.ships) >= _SLOW_PROOF
                return [narration.progress_text(state, progress)] if slow else []
            case Progress.PLACED if not state.friend:
                waiting = f"Waiting for {state.opponent} to place their ships."
                return [*own_fleet(state), "" if state.opponent_ready else waiting]
            case Progress.OPPONENT_READY if not state.friend and not self._told_ready:
                self._told_ready = True  # it comes again once their proof is checked
                return [f"{state.opponent} is ready."]
            case Progress.TOSSED:
                starter = "" if state.audit.offer.first else narration.starter_text(state)
                return [narration.proof_text(state.audit), starter]
            case Progress.TIME_UP if state.audit.battle is None:
                return ["Time ran out, so the ships that you had not placed lie at random."]
            case Progress.TIME_UP:
                self._time_up = True
            case Progress.FIRED if self._time_up:
                self._time_up = False
                who = self.name if state.friend else "you"
                salvo = state.audit.salvo or state.audit.turns[-1].salvo  # it may be answered
                return [
                    f"Time ran out, so {square_names(salvo)} "
                    f"{'was' if len(salvo) == 1 else 'were'} fired for {who}.",
                    "Press Enter before the next shot." if state.friend else "",
                ]
            case Progress.OVERDUE:
                how = " Type stop to stop waiting, or wait on." if self._attended else ""
                return [narration.progress_text(state, progress) + how]
            case Progress.DECIDED:
                return [narration.decided_text(state)]
            case Progress.FINISHED:
                return [narration.result_text(state).rstrip(".") + "."]
        return []


def _lobby(hosting: Hosting) -> list[str]:
    code = f"The code is {hosting.code}." if hosting.code else "It is open to anyone."
    return [
        f"Hosting a game of {rules_label(hosting.rules)} rules. {code}",
        f"The clock gives {counted(hosting.clock, 'second')} a turn." if hosting.clock else "",
        "Anyone on the network may watch, with: p2pfleet watch" if hosting.watchers else "",
        f"On the other machine, run: {hosting.commands[0]}",
        *(f"Or, from another network: {command}" for command in hosting.commands[1:]),
        "Waiting for a guest.",
    ]
