"""The log of a sitting: which lines each event adds to it."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from p2pfleet.model.blocks import QrCode
from p2pfleet.model.lines import Line, problem
from p2pfleet.model.lobby import Lobby
from p2pfleet.model.match import narration
from p2pfleet.model.match.state import Match
from p2pfleet.play.events import (
    Contact,
    Event,
    Hosting,
    LinkStatus,
    Notice,
    OrganiserMissing,
    PhoneStatus,
)
from p2pfleet.records.commitments import start_of
from p2pfleet.wording import counted, describe_rules, play_sentences, rules_label
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.session.effects import Answered, Chatted, Progress, RematchWishes

_LOG_LINES = 2000
_REMIND_EVERY = 30  # seconds of silence between reminders
SLOW_PROOF = 2000  # squares times ships, from which a fleet's proof is a wait worth explaining
_OUT_OF_REACH = (Contact.UNHEARD, Contact.SILENT, Contact.TURNED_AWAY)
_RECAPPED = 2  # turns that are told again when a match is resumed

_plain = partial(Line, plain_only=True)


def proof_is_slow(rules: Rules) -> bool:
    """Say whether a fleet's proof takes long enough under these rules to need explaining."""
    return rules.area * len(rules.ships) >= SLOW_PROOF


class Narrator:
    """Every new line goes to `say`. Those that are not `plain_only` are also kept in `log`."""

    def __init__(self, say: Callable[[Line], None], *, tells_locks: bool = True) -> None:
        self.log: deque[Line] = deque(maxlen=_LOG_LINES)
        self._say, self._tells_locks = say, tells_locks
        self._notices: list[Line] = []  # since the last turn
        self._told_link = Contact.CONNECTED, 0
        self._told_ready = self._told_outage = False
        self._told_locked: set[Seat] = set()
        self._reunion = ""  # what to say when the opponent is next connected
        self._time_up = False  # the clock ran out, and the automatic shot is not yet announced

    def note(self, *lines: Line) -> None:
        """Tell these lines, except for any that are empty."""
        for line in filter(None, lines):
            if not line.plain_only:
                self.log.append(line)
            self._say(line)

    def begin_match(self, match: Match, first: Line, *, resumed: bool, placing: bool) -> None:
        """Start the log afresh, with the line `first` if it is not empty, and any turns so far."""
        state, keyboard = match.state, match.keyboard
        self._told_ready = False
        self._told_locked = set(filter(state.audit.committed, Seat))
        self.log.clear()
        self.log.extend([replace(first, plain_only=False)] if first else [])
        self.note(*_opening_lines(match, resumed=resumed, placing=placing))
        told = [narration.turn_lines(keyboard, turn) for turn in state.audit.turns]
        self.log.extend(lines[0] for lines in told[:-_RECAPPED])
        self.note(*(line for lines in told[-_RECAPPED:] for line in lines))
        self.log.extend(self._notices if resumed else ())
        self._notices.clear()
        if resumed and state.remote and not state.audit.over:
            self._reunion = "You are both back, and the match goes on."

    def tell(self, event: Event, match: Match | None) -> None:
        """Add the lines for an event. `match` has already been brought up to date with it."""
        if match and self._tells_locks and isinstance(event, Progress):
            self._tell_locks(match)
        match event:
            case Hosting():
                self.note(*map(_plain, _lobby_sentences(event)))
            case PhoneStatus(address=address):
                link = [QrCode(address).caption] if address else []
                self.note(*map(_plain, [*narration.phone_lines(event), *link]))
            case OrganiserMissing(organiser):
                self.note(*map(_plain, narration.unanswered_lines(organiser)))
            case Notice(text, warning):
                self._notices.append(problem(text) if warning else Line(text))
                self.note(self._notices[-1])
            case Answered(turn) if match:
                self._notices.clear()
                self.note(*narration.turn_lines(match.keyboard, turn))
            case Progress() if match:
                self.note(*self._progress_lines(event, match))
            case LinkStatus() if match:
                self._tell_link(event, match)
            case Chatted(by, text) if match:
                self.note(Line(f'{match.keyboard.who(by)} said: "{text}"', "primary"))
            case RematchWishes() if match and not match.keyboard.passes:
                self.note(_plain(narration.rematch_text(match.state, event)))

    def _tell_locks(self, match: Match) -> None:
        """Give the start of each commitment that has been made since the last event."""
        for seat in Seat:
            if seat not in self._told_locked and (hashed := match.state.audit.commitment(seat)):
                self._told_locked.add(seat)
                whose = match.keyboard.whose(seat)
                self.note(Line(f"{whose} fleet is locked. Its hash is {start_of(hashed, 4)}"))

    def _tell_link(self, link: LinkStatus, match: Match) -> None:
        state, contact, before = match.state, link.contact, self._told_link
        self._told_link = contact, link.seconds // _REMIND_EVERY
        if self._told_link != before:
            text = narration.link_text(state, link)
            self.note(Line(text, "accent", plain_only=contact is not Contact.LEFT))
        if contact is Contact.CONNECTED:
            self.note(Line(self._reunion, "good"))
            self._reunion, self._told_outage = "", False
        elif contact is Contact.LEFT:
            self._reunion = f"{state.peer} is back, and the match goes on."
        elif contact in _OUT_OF_REACH and not (self._told_outage or state.audit.over):
            self._told_outage, self._reunion = True, self._reunion or f"{state.peer} is back."
            self.note(Line(narration.outage_text(state), "accent"))

    def _progress_lines(self, progress: Progress, match: Match) -> list[Line]:
        state, audit, keyboard = match.state, match.state.audit, match.keyboard
        opponent_unseen = state.seat.other not in keyboard.people
        match progress:
            case Progress.PROVING | Progress.CHECKING if proof_is_slow(state.rules):
                return [_plain(narration.working_text(state, progress))]
            case Progress.PLACED if opponent_unseen:
                waiting = f"Waiting for {state.opponent} to place their ships."
                texts = narration.own_fleet_lines(keyboard)
                return list(map(_plain, texts if state.opponent_ready else [*texts, waiting]))
            case Progress.OPPONENT_READY if opponent_unseen and not self._told_ready:
                self._told_ready = True  # it comes again once their proof is checked
                return [_plain(f"{state.opponent} is ready.")]
            case Progress.TOSSED:
                starter = "" if audit.offer.first else narration.starter_text(keyboard)
                return [_plain("Both fleets are placed."), Line(starter, "text")]
            case Progress.TIME_UP if audit.battle is None:
                return [Line("Time ran out, so the program finished placing for you.", "accent")]
            case Progress.TIME_UP:
                self._time_up = True
            case Progress.FIRED if self._time_up:
                self._time_up = False
                salvo = audit.salvo or audit.turns[-1].salvo  # it may be answered already
                return [Line(narration.timed_out_text(keyboard, salvo), "accent")]
            case Progress.OVERDUE:
                return [Line(f"{state.opponent} is overdue.", "accent")]
            case Progress.DECIDED:
                return [_plain(narration.decided_text(keyboard))]
            case Progress.FINISHED:
                return [_plain(narration.result_sentence(keyboard))]
        return []


def _opening_lines(match: Match, *, resumed: bool, placing: bool) -> list[Line]:
    """Return what is said as a match begins. A placing screen shows the terms without the log."""
    keyboard, audit, rules = match.keyboard, match.state.audit, match.state.rules
    players = f"{keyboard.opening_sentence(resumed=resumed)} {narration.series_text(keyboard)}"
    starter_known = audit.offer.first or audit.battle
    return [
        _plain(players.strip()),
        Line(f"Rules: {rules_label(rules)}. {' '.join(play_sentences(rules))}", plain_only=placing),
        _plain(" ".join(describe_rules(rules)[:2])),
        Line(narration.terms_text(match.state), "accent", plain_only=placing),
        Line(narration.starter_text(keyboard), "text", plain_only=not starter_known),
        *map(_plain, narration.own_fleet_lines(keyboard)),
        Line(narration.handicap_text(match.state, match.hints.handicap), "accent"),
    ]


def _lobby_sentences(hosting: Hosting) -> list[str]:
    lobby = Lobby(hosting)
    return [
        f"Hosting a game of {rules_label(hosting.rules)} rules. {lobby.code_sentence}",
        f"The clock gives {counted(hosting.clock, 'second')} a turn." if hosting.clock else "",
        "Anyone on the network may watch, with: p2pfleet watch" if hosting.watchers else "",
        *lobby.command_sentences,
        "Waiting for a guest.",
    ]
