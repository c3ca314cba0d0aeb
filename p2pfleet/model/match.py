"""A sitting as any front end has it: what each event tells the player, and what they may do.

A sitting is one plan carried out: a match and its rematches, or a player's part in a tournament.

A front end that only prints and reads lines needs no more. One that draws grids uses `interactive`.
"""

from collections import deque
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import replace
from enum import Enum, auto
from functools import partial

import msgspec

from p2pfleet.model import narration
from p2pfleet.model.ending import Ending
from p2pfleet.model.lines import Line, problem
from p2pfleet.model.waiting import WaitingModel
from p2pfleet.play.events import (
    BetweenMatches,
    Contact,
    Event,
    Handover,
    Hosting,
    LinkStatus,
    Notice,
    OrganiserMissing,
    PhoneStatus,
    Seated,
    SeatState,
    View,
)
from p2pfleet.play.participant import Controls, Participant, Player, Say, Wish
from p2pfleet.play.runner import Outcome
from p2pfleet.records.review import open_chances
from p2pfleet.start.launch import carry_out
from p2pfleet.start.plans import FriendPlan, Options, Plan
from p2pfleet.store.folder import Store
from p2pfleet.store.notes import load_notes, save_notes
from p2pfleet.store.players import Players
from p2pfleet.system.background import in_background
from p2pfleet_protocol.fairplay.verdict import Verdict
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.errors import GameError
from p2pfleet_protocol.game.names import check_text
from p2pfleet_protocol.game.rules import Answers
from p2pfleet_protocol.game.squares import Square, square_names
from p2pfleet_protocol.session.effects import Answered, Chatted, Progress, RematchWishes
from p2pfleet_protocol.session.messages import MAX_CHAT

_LOG_LINES = 2000
_REMIND_EVERY = 30  # seconds of silence between reminders
_SLOW_PROOF = 2000  # squares times ships, from which a fleet's proof is a wait worth explaining
_OUT_OF_REACH = (Contact.UNHEARD, Contact.SILENT, Contact.TURNED_AWAY)
_RECAPPED = 2  # turns that are told again when a match is resumed
UNATTENDED_TIMEOUT = 300.0  # seconds of waiting for the opponent, with nobody there to stop it


ServePhone = Callable[..., AbstractAsyncContextManager[Participant | None]]
"""A `SeatPhone` that takes the host's model as its first argument."""


class Action(Enum):
    """What a player may do besides placing and firing."""

    CHAT = auto()
    HINT = auto()
    GUESS = auto()
    HIDE_FLEET = auto()
    RESIGN = auto()
    STOP_WAITING = auto()
    REMATCH = auto()
    NEW_CODE = auto()


class MatchModel:
    """Receives the runner's events.

    Every new line goes to `on_line`. Lines that are not `plain_only` are also kept in `log`.
    """

    # Set when the first match begins:
    state: SeatState
    seat: Seat  # whoever has the keyboard
    ending: Ending

    def __init__(
        self,
        options: Options,
        on_line: Callable[[Line], None] = lambda line: None,
        serve_phone: "ServePhone | None" = None,
    ) -> None:
        self.options = options
        self.controls = Controls()
        self.log: deque[Line] = deque(maxlen=_LOG_LINES)
        self.hosting: Hosting | None = None
        self.waiting: WaitingModel | None = None  # in a tournament, while no match is being played
        self.phone: PhoneStatus | None = None
        self.status = LinkStatus(Contact.WAITING)
        self.wishes = RematchWishes(False, False)
        self.working: Progress | None = None  # on a proof
        self.hinted: frozenset[Seat] = frozenset()  # who has the handicap, at one keyboard
        self.match_count = 0
        self.leaving = False
        self.places = options.fleet is None  # False while a fleet from the command line is expected
        self._on_line, self._serve_phone = on_line, serve_phone
        self._notices: list[Line] = []  # since the last turn
        self._told_status = Contact.CONNECTED, 0
        self._told_ready = self._told_outage = False
        self._time_up = False  # the clock ran out, and the automatic shot is not yet announced

    async def play(
        self,
        plan: Plan,
        player: Player,
        view: View | None = None,
        *,
        attended: bool = True,
        terminal: bool = True,
        pause: float = 0,
    ) -> Outcome:
        """`view` stands in for the model, and must pass each event on to it."""
        options = self.options
        if isinstance(plan, FriendPlan):
            self.hinted = plan.hinted
        participant = Participant(
            name=options.name or Players(Store(options.home)).named(options.player).name,
            player=player,
            view=view or self,
            controls=self.controls,
            rematches=attended,
            attended=attended,
            lobby_timeout=options.timeout,
            match_timeout=options.timeout or (None if terminal else UNATTENDED_TIMEOUT),
            seat_phone=partial(self._serve_phone, self) if self._serve_phone else None,
        )
        return await carry_out(plan, options, participant, pause)

    @property
    def seated(self) -> bool:
        return self.match_count > 0

    @property
    def name(self) -> str:
        """Of whoever has the keyboard."""
        return self.state.audit.name(self.seat)

    def has(self, action: Action) -> bool:
        """Whether this kind of match has it at all, for whoever has the keyboard."""
        state = self.state
        return {
            Action.CHAT: state.remote,
            Action.HINT: state.against_computer or self.seat in self.hinted,
            Action.GUESS: state.rules.answers is Answers.COUNT,
            Action.HIDE_FLEET: not state.shared,
            Action.NEW_CODE: self.phone is not None and not self.phone.lacks_result,
            Action.STOP_WAITING: state.remote and bool(state.audit.clock) and not state.organiser,
            Action.REMATCH: not state.organiser,
        }.get(action, True)

    def refusal(self, action: Action) -> str | None:
        """Why it cannot be done now; None if it can."""
        audit = self.state.audit
        match action:
            case Action.CHAT if not self.has(action):
                return "Chat is for matches between two machines."
            case Action.HINT if not (self.state.remote or self.has(action)):
                return f"{self.name} plays this match without hints."
            case Action.HINT if not self.has(action):
                return "Hints are for matches against the computer."
            case Action.NEW_CODE if self.phone and not self.has(action):
                return "The match is over, so there is no seat for a new code."
            case Action.RESIGN if audit.battle is None:
                return "That works once both fleets are placed."
            case Action.RESIGN if audit.victor or audit.over:
                return "The match is decided."
            case Action.STOP_WAITING:
                overdue = self.state.remote and (clock := self.state.clock()) and clock.overdue
                return None if overdue else "Nobody is overdue."
            case Action.REMATCH if audit.verdict is not Verdict.FAIR:
                return "There is no rematch until both fleets are shown to be honest."
            case Action.REMATCH if self.leaving:
                return "You are leaving."
            case Action.REMATCH if self.status.contact is Contact.LEFT:
                return f"{self.state.opponent} has left."
        return None if self.has(action) else "This match does not have that."

    def may(self, action: Action) -> bool:
        return self.refusal(action) is None

    def new_code_question(self) -> tuple[str, str]:
        """The question, and its consequence."""
        assert self.phone
        return "Show a new code?", (
            f"The page on {self.phone.friend}'s phone loses its seat, and is told so. "
            "If their fleet is placed, no new page is shown it until the match ends."
        )

    def say(self, text: str) -> None:
        """Raises `GameError` if it cannot be sent."""
        if refusal := self.refusal(Action.CHAT):
            raise GameError(refusal)
        check_text(text := " ".join(text.split()), "What you say", MAX_CHAT)
        self.controls.send(Say(text))

    def rematch(self) -> None:
        if self.may(Action.REMATCH):
            self.controls.send(Wish.REMATCH)

    def stop_waiting(self) -> None:
        if self.may(Action.STOP_WAITING):
            self.controls.send(Wish.STOP_WAITING)

    def leave(self) -> None:
        self.leaving = True
        self.controls.send(Wish.LEAVE)

    async def chances(self, shooter: Seat | None = None) -> dict[Square, float]:
        """For a hint: of a ship on each square that is not yet shot, the likeliest first."""
        battle = self.state.battle  # a copy, since the match goes on meanwhile
        known = battle.after(len(battle.turns)).knowledge[shooter or self.seat]
        return await in_background(lambda: open_chances(known))

    def last_turns(self) -> list[Line]:
        """Each player's latest, in the order fired."""
        latest = {turn.by: turn for turn in self.state.audit.turns}.values()
        in_order = sorted(latest, key=lambda turn: turn.number)
        return [narration.turn_lines(self.state, turn)[0] for turn in in_order]

    def status_lines(self) -> list[str]:
        """Whose turn it is, what is afloat, and the state of the link and the clock."""
        state, audit = self.state, self.state.audit
        if audit.victor or audit.over:
            return [narration.result_text(state).rstrip(".") + "."]
        lines = ["The ships are being placed."]
        if audit.battle:
            shooter = audit.battle.shooter
            whose = "your" if narration.is_you(state, shooter) else narration.whose(state, shooter)
            lines = [f"It is {whose} turn to fire."]
            for seat in self.seat.other, self.seat:
                afloat = narration.afloat_words(state.knowledge(seat.other))
                lines.append(f"{narration.whose(state, seat)} ships afloat: {afloat}.")
        if state.remote:
            lines.append(narration.status_text(state, self.status))
        return [*lines, narration.time_words(state)] if audit.clock else lines

    def note(self, *lines: Line) -> None:
        for line in filter(None, lines):
            if not line.plain_only:
                self.log.append(line)
            self._on_line(line)

    def show(self, event: Event) -> None:
        match event:
            case Hosting():
                self.hosting = event
                self.note(*narration.lobby_lines(event))
            case BetweenMatches():
                self.waiting = WaitingModel(event, self.waiting, first=not self.seated)
                self.note(*self.waiting.news)
            case OrganiserMissing(organiser):
                text = (
                    f"{organiser}'s tournament does not answer. If it is over, {organiser} can run "
                    "the same command again to give you the result, or you can discard your place."
                )
                self.show(Notice(text, warning=True))
            case PhoneStatus():
                self.phone = event
                self.note(*(Line(text, plain_only=True) for text in narration.phone_lines(event)))
            case Notice(text, warning):
                self._notices.append(problem(text) if warning else Line(text))
                self.note(self._notices[-1])
            case Seated(state, resumed):
                self._begin_match(state, resumed)
            case Handover(seat):
                self.seat = seat
            case Answered(turn):
                self._notices.clear()
                self.note(*narration.turn_lines(self.state, turn))
            case Progress():
                self._follow_work(event)
                self.note(*self._progress_lines(event))
            case LinkStatus(contact, seconds):
                self.status, told = event, self._told_status
                self._told_status = contact, seconds // _REMIND_EVERY
                if self._told_status != told:
                    text = narration.status_text(self.state, event)
                    self.note(Line(text, "accent", plain_only=contact is not Contact.LEFT))
                self._explain_outage(contact)
            case Chatted(by, text):
                self.note(Line(f'{narration.who(self.state, by)} said: "{text}"', "primary"))
            case RematchWishes():
                self.wishes = event
                if not self.state.shared:
                    self.note(Line(narration.rematch_text(self.state, event), plain_only=True))

    def _begin_match(self, state: SeatState, resumed: bool) -> None:
        self.state, self.seat, self.ending = state, state.seat, Ending(state, self.options.home)
        self.match_count += 1
        self.wishes, self.working, self._told_ready = RematchWishes(False, False), None, False
        self.log.clear()
        self.log.extend(
            [replace(self.waiting.status_line, plain_only=False)] if self.waiting else []
        )
        self.waiting = None
        self.note(
            *narration.opening_lines(
                state, resumed=resumed, placing=self.places and not state.fleet
            )
        )
        self._keep_hinted()
        self.note(Line(narration.hinted_text(state, self.hinted), "accent"))
        turns = state.audit.turns
        self.log.extend(narration.turn_lines(state, turn)[0] for turn in turns[:-_RECAPPED])
        self.note(
            *(line for turn in turns[-_RECAPPED:] for line in narration.turn_lines(state, turn))
        )
        self.log.extend(self._notices if resumed else ())
        self._notices.clear()

    def _keep_hinted(self) -> None:
        """A resumed match has the handicap in its notes, and a rematch inherits it."""
        if (self.state.shared or self.phone) and (record := self.state.record):
            notes = load_notes(record)
            self.hinted = self.hinted or notes.hinted
            if notes.hinted != self.hinted:
                save_notes(record, msgspec.structs.replace(notes, hinted=self.hinted))

    def _explain_outage(self, contact: Contact) -> None:
        if contact in _OUT_OF_REACH and not (self._told_outage or self.state.audit.over):
            self._told_outage = True
            self.note(Line(narration.outage_text(self.state), "accent"))
        elif contact is Contact.CONNECTED and self._told_outage:
            self._told_outage = False
            self.log.append(Line(f"{self.state.peer} is back.", "good"))

    def _follow_work(self, progress: Progress) -> None:
        if progress in (Progress.PROVING, Progress.CHECKING):
            self.working = progress
        elif not (self.working is Progress.PROVING and progress is Progress.OPPONENT_READY):
            self.working = None

    def _progress_lines(self, progress: Progress) -> list[Line]:
        state, audit, plain = self.state, self.state.audit, partial(Line, plain_only=True)
        match progress:
            case Progress.PROVING | Progress.CHECKING:
                slow = state.rules.area * len(state.rules.ships) >= _SLOW_PROOF
                return [plain(narration.working_text(state, progress))] if slow else []
            case Progress.PLACED if not state.shared:
                waiting = f"Waiting for {state.opponent} to place their ships."
                texts = [*narration.own_fleet(state), "" if state.opponent_ready else waiting]
                return list(map(plain, texts))
            case Progress.OPPONENT_READY if not state.shared and not self._told_ready:
                self._told_ready = True  # it comes again once their proof is checked
                return [plain(f"{state.opponent} is ready.")]
            case Progress.TOSSED:
                starter = "" if audit.offer.first else narration.starter_text(state)
                return [plain("Both fleets are placed."), Line(starter, "text")]
            case Progress.TIME_UP if audit.battle is None:
                return [Line("Time ran out, so the program finished placing for you.", "accent")]
            case Progress.TIME_UP:
                self._time_up = True
            case Progress.FIRED if self._time_up:
                self._time_up = False
                salvo = audit.salvo or audit.turns[-1].salvo  # it may be answered
                fired = f"{square_names(salvo)} {'was' if len(salvo) == 1 else 'were'} fired"
                whom = self.name if state.shared else "you"
                return [Line(f"Time ran out, so {fired} for {whom}.", "accent")]
            case Progress.OVERDUE:
                return [Line(f"{state.opponent} is overdue.", "accent")]
            case Progress.DECIDED:
                return [plain(narration.decided_text(state))]
            case Progress.FINISHED:
                return [plain(narration.result_text(state).rstrip(".") + ".")]
        return []
