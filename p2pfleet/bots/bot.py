"""The bot protocol: what a bot is told, how its answers are read, and why it has failed."""

import json
import re
import signal
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Any, NamedTuple, TypeVar

import msgspec

from p2pfleet.bots.commands import other_java_source
from p2pfleet.bots.process import LONGEST_LINE, Children, Ended, Endless, Process, Silent
from p2pfleet.json_forms import fleet_json, rules_json, turn_json
from p2pfleet.system.process_group import Command
from p2pfleet_protocol.game.battle import Seat, Turn
from p2pfleet_protocol.game.errors import GameError, Unreadable
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.names import printable
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.game.squares import Salvo, square_name
from p2pfleet_protocol.game.typed import parse_fleet, parse_salvo

_LONGEST_QUOTE = 300
_ERROR_LINES = 8
_ERRORS_QUOTED = 2000  # bytes
_ERROR = re.compile(r"(?=\S).*(Error\b|Exception\b|: error:)")  # Node and Java go on after it


class FaultKind(StrEnum):
    CRASH = auto()
    TIMEOUT = auto()
    BAD_ANSWER = auto()
    NOT_PLAYED = auto()  # it had failed too often to be started again


@dataclass
class Fault(Exception):
    what: str  # completes "The bot ..."
    cause: FaultKind = FaultKind.CRASH
    sent: str = ""
    said: str | None = None
    errors: str = ""  # the end of its standard error
    follows_a_game: bool = False  # it came at `place`, from a process that had played before

    def lines(self, opening: str) -> list[str]:
        """Return the lines that report this fault. `opening` says which bot lost which game."""
        lines = [f"{opening}: it {self.what}"]
        if self.sent:
            said = "nothing" if self.said is None else _shortened(self.said) or "an empty line"
            lines += [f"  It was sent: {_shortened(self.sent)}", f"  It said: {said}"]
        if errors := self.errors.expandtabs().splitlines()[-_ERROR_LINES:]:
            lines += ["  Its standard error ended:", *(f"    {_shortened(e)}" for e in errors)]
        return list(map(printable, lines))

    @property
    def reason(self) -> str:
        """Why the bot failed, in one line that includes the error that its language reported."""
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
# A bot is not started again once its forfeits in a row weigh this much. Slow ones weigh more.
_MOST_WEIGHT, _TIMEOUT_WEIGHT, _SILENT_START_WEIGHT = 10, 2, 4


class Seating(NamedTuple):
    """What a player is told at the start of a game."""

    rules: Rules
    seat: Seat
    opponent: str
    game: int
    seed: int


class BotExchange(NamedTuple):
    sent: bytes
    said: str | None  # `end` has no answer


class Bot:
    """One bot against one opponent. After a `Fault`, the next game gets a fresh process."""

    _seating: Seating

    def __init__(self, command: Command, children: Children, move_time: float) -> None:
        self._command, self._children, self.move_time = command, children, move_time
        self._process: Process | None = None
        self._weight = 0  # of its forfeits since it last finished a game
        self._open: dict[str, Salvo] = {}  # by name, each square not yet shot
        self._told = 0  # turns
        self.exchanges: list[BotExchange] = []  # this game, and the last if `place` fails
        self._last_game: list[BotExchange] = []
        self._errors = b""  # of a process that failed
        self._errors_before = 0  # bytes that it wrote before this game

    @property
    def errors(self) -> str:
        """The last of what the bot has written to standard error in this game."""
        errors = self._process.errors.tail(self._errors_before) if self._process else self._errors
        return errors.decode(errors="replace")

    def place(self, seating: Seating) -> Fleet | None:
        """Ask the bot for its fleet. Returns None if it wants a random one."""
        return self._ask(self._begin(seating), lambda line: parse_fleet(seating.rules, line))

    def take_over(self, seating: Seating, fleet: Fleet) -> None:
        """Start a game in which the fleet is placed already. Call it in place of `place`."""
        self._ask(self._begin(seating) | {"fleet": fleet_json(seating.rules, fleet)}, str)

    def shoot(self, turns: Sequence[Turn], knowledge: Knowledge, allowance: int) -> Salvo:
        """Ask the bot for its salvo. `turns` are all those of the game so far."""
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
            self._process.tell(sent := _line(message), self.move_time)
            self.exchanges.append(BotExchange(sent, None))
            self._weight = 0

    def close(self) -> None:
        if process := self._process:
            self._process = None
            process.close()

    def _begin(self, seating: Seating) -> dict[str, Any]:
        self._seating, self._told = seating, 0
        self._last_game, self.exchanges, self._errors = self.exchanges, [], b""
        self._errors_before = self._process.errors.written() if self._process else 0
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
        seconds = self.move_time + (TIME_TO_START if fresh else 0)
        said = None
        try:
            said = _text(process.ask(sent, seconds))
            answer = read(said)
        except GameError as error:
            fault = Fault(_why_unplayable(process, read, error), FaultKind.BAD_ANSWER)
        except Endless:
            fault = Fault(
                f"wrote a line of more than {LONGEST_LINE:,} bytes.", FaultKind.BAD_ANSWER
            )
        except Ended:
            fault = Fault(_ending(process.close()), FaultKind.CRASH)
            if fresh and (source := other_java_source(self._command)):
                fault.what += (
                    f" It uses {source.name}, and a bot of several source files needs Java 22 or"
                    " later, or else to be made into a .jar."
                )
        except Silent:
            errors = process.errors.tail()  # what follows would only be about how it was examined
            fault = Fault(_why_silent(process, seconds, fresh), FaultKind.TIMEOUT)
        else:
            self.exchanges.append(BotExchange(sent, said))
            return answer
        process.kill()
        self._process = None
        if fault.cause is FaultKind.TIMEOUT:
            self._weight += _SILENT_START_WEIGHT if fresh else _TIMEOUT_WEIGHT
        else:
            self._weight, errors = self._weight + 1, process.errors.tail()
        self._errors = errors
        fault.sent, fault.said = sent.decode().strip(), said
        fault.errors = errors[-_ERRORS_QUOTED:].decode(errors="replace")
        if said is None and process.unread:
            fault.said = _text(process.unread.split(b"\n")[0])
        rest = process.unread.decode(errors="replace").splitlines()
        all_said = "\n".join(rest if said is None else [said, *rest])
        if message["type"] == "place" and not fresh:
            fault.what += self._blame_on_end()
            fault.follows_a_game = True
            self.exchanges += self._last_game
        self.exchanges.append(BotExchange(sent, all_said or said))
        raise fault

    def _blame_on_end(self) -> str:
        """Return a sentence that blames this fault on the last game, or nothing if that was sound.

        Since `end` has no answer, a fault in it shows only at the next `place`. To tell the two
        apart, a fresh process is sent the last game again, and nothing after it.
        """
        *questions, end = self._last_game
        with suppress(OSError, Silent, Ended, Endless), ExitStack() as stack:
            process = self._children.start(self._command)
            stack.callback(process.kill)
            for number, question in enumerate(questions):
                process.ask(question.sent, self.move_time + (0 if number else TIME_TO_START))
            process.tell(end.sent, self.move_time)
            if process.is_idle() and not process.unread:
                return ""
            return " The cause is the last game's `end`: a bot must read on, and not answer it."
        return " The cause may lie in the last game."

    def _start(self) -> Process:
        if self._weight >= _MOST_WEIGHT:
            raise Fault("kept failing, so it is not started again.", FaultKind.NOT_PLAYED)
        try:
            return self._children.start(self._command)
        except OSError as error:
            raise Fault(f"could not be started: {error.strerror}.") from error


def _why_unplayable(process: Process, read: Callable[[str], object], error: GameError) -> str:
    """Say why an answer cannot be played.

    A line too many puts each later answer behind, so the true one is still to be read.
    """
    process.is_idle()
    for line in filter(None, map(_text, process.unread.splitlines())):
        with suppress(GameError):
            read(line)
            why = "Notes must go to standard error." if isinstance(error, Unreadable) else error
            return f"wrote an extra line, before this answer or after its last. {why}"
    return f"gave an answer that cannot be played. {error}"


def _why_silent(process: Process, seconds: float, fresh: bool) -> str:
    idle, silent = process.is_idle(), f"gave no answer within {seconds:g} s"
    slow = "too slow to start" if fresh else "too slow"
    if b"\n" in process.unread:
        return f"{silent}: it was {slow}, and answered later."
    if not idle:
        return f"{silent}, and was still busy: it is in an endless loop, or {slow}."
    if process.unread:
        return f"{silent}: its line has no newline at the end."
    process.close()
    if process.unread:
        return f"{silent}, until its input ended. It must read line by line, and flush each answer."
    return f"{silent}: it went back to reading without writing one."


def _text(line: bytes) -> str:
    return line.decode(errors="replace").strip("\ufeff\r ")


def _line(message: dict[str, Any]) -> bytes:
    """Encode a message in ASCII, which a bot reads rightly whatever encoding it assumes."""
    line = msgspec.json.encode(message)  # several times as quick as `json`, but it writes UTF-8
    return (line if line.isascii() else json.dumps(message, separators=(",", ":")).encode()) + b"\n"


def _ending(code: int | None) -> str:
    if code is None:
        return "closed its output."
    if code < 0:
        return f"was ended by a signal: {signal.strsignal(-code)}."
    return f"ended, with exit code {code}."
