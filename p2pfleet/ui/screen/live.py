"""The player and the view behind the screens: it holds what they draw, and what they decide."""

import asyncio
from collections import deque
from collections.abc import Callable
from enum import Enum, auto

from p2pfleet.play.controls import Controls
from p2pfleet.play.events import (
    Answered,
    Chatted,
    Contact,
    Event,
    Hosting,
    LinkStatus,
    Notice,
    Progress,
    RematchWishes,
    Seated,
)
from p2pfleet.play.table import Table
from p2pfleet.present import narration
from p2pfleet.present.sentences import play_sentences, rules_label, turn_sentence
from p2pfleet.ui.screen.aim import Aim
from p2pfleet.ui.screen.widgets.log import Line, Tone
from p2pfleet_protocol.fairplay.defence import proved_on_arrival
from p2pfleet_protocol.game.battle import Turn
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.game.squares import Salvo

LONG_WAIT = 10.0  # seconds, after which the player has probably looked away
_LOG_LINES = 2000
_SQUARES_LOGGED = 5  # a longer list would push the turn before out of sight


class Stage(Enum):
    LOBBY = auto()
    PLACING = auto()
    BATTLE = auto()
    RESULT = auto()


class Live:
    table: Table  # these three from the first `Seated` on
    aim: Aim
    _fleet: asyncio.Future[Fleet]

    def __init__(self, changed: Callable[[], None], ring: Callable[[], None], places: bool) -> None:
        self.controls = Controls()
        self.log: deque[Line] = deque(maxlen=_LOG_LINES)
        self.hosting: Hosting | None = None
        self.status = LinkStatus(Contact.WAITING)
        self.wishes = RematchWishes(False, False)
        self.seated = False
        self.leaving = False
        self.fleet_hidden = False
        self._places = places  # False while a fleet from the command line is expected
        self.changed, self._ring = changed, ring
        self._salvo: asyncio.Future[Salvo] | None = None
        self._waiting_since = asyncio.get_running_loop().time()

    @property
    def stage(self) -> Stage:
        if not self.seated:
            return Stage.LOBBY
        if self.table.audit.victor or self.table.audit.over:
            return Stage.RESULT
        return Stage.PLACING if self._places and not self.placed else Stage.BATTLE

    @property
    def placed(self) -> Fleet | None:
        """The fleet, even while a lost connection keeps the match from taking it."""
        chosen = self._fleet.done() and not self._fleet.cancelled()
        return self.table.fleet or (self._fleet.result() if chosen else None)

    def set_fleet(self, fleet: Fleet) -> None:
        if not self._fleet.done():
            self._fleet.set_result(fleet)
            self._wait_begins()

    @property
    def our_turn(self) -> bool:
        return self._salvo is not None and not self._salvo.done()

    def fire_if_confirmed(self) -> None:
        if self._salvo and self.our_turn and (salvo := self.aim.take()):
            self._salvo.set_result(salvo)
            self._wait_begins()

    async def place(self, rules: Rules) -> Fleet:
        self._places = True
        self.changed()
        return await self._fleet

    async def shoot(self, knowledge: Knowledge, allowance: int) -> Salvo:
        self._wait_ends()
        self._salvo = asyncio.get_running_loop().create_future()
        self.fire_if_confirmed()
        return await self._salvo

    def show(self, event: Event) -> None:
        match event:
            case Hosting():
                self.hosting = event
            case Notice(text, warning):
                self.log.append(Line(text, "bad" if warning else "muted"))
            case Seated():
                self._seat(event)
            case Answered(turn):
                self.log.append(self._turn_line(turn))
            case Progress.TOSSED if not self.table.audit.offer.first:
                self.log.append(Line(narration.starter_text(self.table), "text"))
            case Progress.FINISHED:
                self._note_reveals()
                self._wait_ends()
            case LinkStatus():
                if event.contact is Contact.LEFT:
                    self.log.append(Line(narration.status_text(self.table, event), "accent"))
                self.status = event
            case Chatted(by, text):
                self.log.append(Line(f"{narration.who(self.table, by)}: {text}", "primary"))
            case RematchWishes():
                self.wishes = event
        self.changed()

    def _seat(self, seated: Seated) -> None:
        self._wait_ends()
        self.log.clear()
        self.table = table = seated.table
        self.seated, self.aim, self.wishes = True, Aim(table), RematchWishes(False, False)
        self._fleet = asyncio.get_running_loop().create_future()
        if not self._places:  # they will not see the rules beside the ships
            rules = f"Rules: {rules_label(table.rules)}. {' '.join(play_sentences(table.rules))}"
            self.log.append(Line(rules))
        if table.audit.offer.first:
            self.log.append(Line(narration.starter_text(table), "text"))
        self.log.extend(map(self._turn_line, table.battle.turns))

    def _turn_line(self, turn: Turn) -> Line:
        tone: Tone = "text"
        if turn.answer.hits:
            tone = "good" if turn.by is self.table.seat else "bad"
        table = self.table
        proved = proved_on_arrival(table.rules, turn.answer) or table.audit.cleared(turn.by.other)
        text = turn_sentence(table.rules, turn, narration.who(table, turn.by), _SQUARES_LOGGED)
        return Line(text, tone, turn.number, proved)

    def _note_reveals(self) -> None:
        turns, lines = self.table.battle.turns, list(self.log)
        self.log.clear()
        self.log.extend(self._turn_line(turns[old.turn - 1]) if old.turn else old for old in lines)

    def _wait_begins(self) -> None:
        self._waiting_since = asyncio.get_running_loop().time()
        self.changed()

    def _wait_ends(self) -> None:
        if asyncio.get_running_loop().time() - self._waiting_since > LONG_WAIT:
            self._ring()
        self._wait_begins()
