"""The bot protocol: what a bot is told, and how its answers are read."""

import json
import re
import signal
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

import msgspec

from p2pfleet.bots.process import LONGEST_LINE, Children, Ended, Endless, Process, Silent
from p2pfleet.json_forms import fleet_json, rules_json, turn_json
from p2pfleet.system.process_group import Command
from p2pfleet_protocol.game.battle import Seat, Turn
from p2pfleet_protocol.game.errors import GameError
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.names import printable
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.game.squares import Salvo, square_name
from p2pfleet_protocol.game.typed import parse_fleet, parse_salvo

_LONGEST_QUOTE = 300
_ERROR_LINES = 8
_ERROR = re.compile(r"(?=\S).*(Error\b|Exception\b|: error:)")  # Node and Java go on after it


@dataclass
class Fault(Exception):
    what: str  # completes "The bot ..."
    sent: str = ""
    said: str | None = None
    errors: str = ""  # the end of its standard error

    def lines(self, opening: str) -> list[str]:
        """`opening` says which bot lost which game."""
        lines = [f"{opening}: it {self.what}"]
        if self.sent:
            said = "nothing" if self.said is None else _shortened(self.said) or "an empty line"
            lines += [f"  It was sent: {_shortened(self.sent)}", f"  It said: {said}"]
        if errors := self.errors.expandtabs().splitlines()[-_ERROR_LINES:]:
            lines += ["  Its standard error ended:", *(f"    {_shortened(e)}" for e in errors)]
        return list(map(printable, lines))

    @property
    def reason(self) -> str:
        """In one line, with the error that the bot's language reported."""
        errors = self.errors.strip().splitlines()
        named = list(filter(_ERROR.match, errors)) or (errors if self.said is None else [])
        detail = named[-1].strip() if named else self.said and f"It said: {self.said}"
        return printable(f"It {self.what} {_shortened(detail or '')}".strip())


def _shortened(text: str) -> str:
    half = _LONGEST_QUOTE // 2
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:half]} … {text[-half:]}"


T = TypeVar("T")

MOVE_TIME = 2.0
TIME_TO_START = 5.0  # seconds more for a process's first answer
SEED_BITS = 31  # fits an integer in any language
# A bot that has never spoken in this many starts in a row is not waited for again.
_MUTE_STARTS = 3


class Seating(NamedTuple):
    """What a player is told at the start of a game."""

    rules: Rules
    seat: Seat
    opponent: str
    game: int
    seed: int


class Bot:
    """One bot against one opponent. After a `Fault`, the next game gets a fresh process."""

    _seating: Seating

    def __init__(self, command: Command, children: Children, move_time: float) -> None:
        self._command, self._children, self.move_time = command, children, move_time
        self._process: Process | None = None
        self._mute_starts = 0
        self._open: dict[str, Salvo] = {}  # by name, each square not yet shot
        self._told = 0  # turns

    def place(self, seating: Seating) -> Fleet | None:
        """None if the bot wants a random fleet."""
        return self._ask(self._begin(seating), lambda line: parse_fleet(seating.rules, line))

    def take_over(self, seating: Seating, fleet: Fleet) -> None:
        """In place of `place`, where the fleet is placed already."""
        self._ask(self._begin(seating) | {"fleet": fleet_json(seating.rules, fleet)}, str)

    def shoot(self, turns: Sequence[Turn], knowledge: Knowledge, allowance: int) -> Salvo:
        """`turns` are all those of the game so far."""
        news = self._news(turns)

        def read(line: str) -> Salvo:
            as_given = allowance == 1 and self._open.get(line)  # saves most of a quick bot's turn
            return as_given or parse_salvo(knowledge, allowance, line)

        message = {"type": "shoot", "shots": allowance, "open": list(self._open), "turns": news}
        return self._ask(message, read)

    def end(self, turns: Sequence[Turn], won: bool, fleet: Fleet | None) -> None:
        if self._process:
            revealed = fleet and fleet_json(self._seating.rules, fleet)
            message = {"type": "end", "won": won, "turns": self._news(turns), "fleet": revealed}
            self._process.tell(_line(message), self.move_time)

    def close(self) -> None:
        if process := self._process:
            self._process = None
            process.close()

    def _begin(self, seating: Seating) -> dict[str, Any]:
        self._seating, self._told = seating, 0
        self._open = {square_name(square): (square,) for square in seating.rules.squares()}
        return {"type": "place", **seating._asdict(), "rules": rules_json(seating.rules)}

    def _news(self, turns: Sequence[Turn]) -> list[dict[str, Any]]:
        rules, seat = self._seating.rules, self._seating.seat
        news = [turn_json(rules, turn) for turn in turns[self._told :]]
        self._told = len(turns)
        for turn in news:
            if turn["by"] is seat:
                for name in turn["squares"]:
                    del self._open[name]
        return news

    def _ask(self, message: dict[str, Any], read: Callable[[str], T]) -> T:
        sent, fresh = _line(message), self._process is None
        process = self._process = self._process or self._start()
        seconds = self.move_time + fresh * TIME_TO_START
        try:
            said = process.ask(sent, seconds).decode(errors="replace").strip("\ufeff\r ")
            self._mute_starts = 0
            return read(said)
        except GameError as error:
            process.kill()
            fault = Fault(f"gave an answer that cannot be played. {error}", said=said)
        except Endless:
            process.kill()
            fault = Fault(f"wrote a line of more than {LONGEST_LINE:,} bytes.")
        except Ended:
            fault = Fault(_ending(process.close()))
        except Silent:
            process.kill()
            self._mute_starts += fresh
            advice = "Does it end each answer with a newline, and flush its output?"
            fault = Fault(f"gave no answer within {seconds:g} s. {advice}")
        self._process = None
        if message["type"] == "place" and not fresh:
            fault.what += " Did the last game's `end` cause this? It must read on, and not answer."
        fault.sent, fault.errors = sent.decode().strip(), process.errors.decode(errors="replace")
        if fault.said is None and process.unread:
            fault.said = process.unread.decode(errors="replace")
        raise fault

    def _start(self) -> Process:
        if self._mute_starts >= _MUTE_STARTS:
            raise Fault(f"gave no answer in {_MUTE_STARTS} starts, so it is not started again.")
        try:
            return self._children.start(self._command)
        except OSError as error:
            raise Fault(f"could not be started: {error.strerror}.") from error


def _line(message: dict[str, Any]) -> bytes:
    """In ASCII, which a bot reads rightly whatever encoding its system assumes."""
    line = msgspec.json.encode(message)  # several times as quick as `json`, but it writes UTF-8
    return (line if line.isascii() else json.dumps(message, separators=(",", ":")).encode()) + b"\n"


def _ending(code: int | None) -> str:
    if code is None:
        return "closed its output."
    if code < 0:
        return f"was ended by a signal: {signal.strsignal(-code)}."
    return f"ended, with exit code {code}."
