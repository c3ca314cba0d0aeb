"""Try to cheat: the list of ways, an attempt from locking to verdict, and why a hash has a salt."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from enum import Enum, auto
from functools import partial

from p2pfleet.cheat import story
from p2pfleet.cheat.attempt import PLAYER, RULES, Attempt
from p2pfleet.cheat.fleets import NO_SALT, is_legal, search, shortfall
from p2pfleet.cheat.ways import Way
from p2pfleet.model.blocks import Block, Choices, Entry, Grids, Sum, paragraphs
from p2pfleet.model.command import Command, Prominence, Refused
from p2pfleet.model.grids import MARKED, Mark, Picture, chart, lies, shots_at
from p2pfleet.model.lines import Line, Tone
from p2pfleet.model.match.draft import Draft
from p2pfleet.model.navigator import Navigator, OwnPage
from p2pfleet.model.page import Layout
from p2pfleet.model.pages.verdict import VerdictPage
from p2pfleet.model.saving import Saver, evidence_in
from p2pfleet.records.checking import OneMatch
from p2pfleet.records.copies import judge
from p2pfleet.records.findings import verdict_line
from p2pfleet.records.inputs import GivenRecord
from p2pfleet_protocol.fairplay.verdict import Verdict
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.game.typed import parse_placed

_HOW_TO_TYPE = "To move a ship, type its name and place, such as: Destroyer B2 down"


class WaysPage(OwnPage):
    """Lists the ways to cheat.

    With `way`, it goes straight on to that attempt. `keep` gets the record of each attempt that is
    judged.
    """

    layout = Layout.WAYS
    prompt = "How will you cheat?"

    def __init__(
        self,
        navigator: Navigator,
        way: Way | None = None,
        keep: Callable[[bytes], None] = lambda record: None,
    ) -> None:
        super().__init__(navigator, "try to cheat")
        self.keep = keep
        self.caught: set[Way] = set()
        self._first, self.busy = way, way is not None

    async def run(self) -> None:
        if self._first:
            self.busy = False
            self.begin(self._first)

    def headline(self) -> Line:
        if len(self.caught) == len(Way):
            return Line("Four ways, and caught every time", "accent", loud=True)
        return Line("Can you cheat the computer?", "accent", loud=True)

    def blocks(self) -> list[Block]:
        ways = [
            Command(
                way,
                story.WORDS[way].name,
                partial(self.begin, way),
                keys=(str(number),),
                does="caught! Try it again?" if way in self.caught else story.WORDS[way].idea,
                on=way in self.caught or None,
                icon=way,
            )
            for number, way in enumerate(Way, 1)
        ]
        why = "and watch the computer find your ships"
        salt = Command("salt", "Leave out the salt", self._explain_salt, ("5",), why, icon="help")
        about = "The computer cannot see your ships, and nobody is watching. Pick a way to cheat."
        if len(self.caught) == len(Way):
            about = "Every real match is checked in the same way, so no lie gets through."
        return [paragraphs("", [about]), Choices("", [*ways, salt], verb="try")]

    def begin(self, way: Way) -> None:
        self.stack.open(AttemptPage(self, way), over=self)

    def _explain_salt(self) -> None:
        attempt = Attempt(Way.SWAP)
        self.stack.open(SaltPage(self.navigator, attempt, attempt.fleet))


class ScenePage(OwnPage, ABC):
    """One grid, a few sentences and one sum, all of them large."""

    layout = Layout.CHEAT
    live = True
    draft: Draft | None = None  # while the player may move the ships
    grid_title = "Your fleet"

    @abstractmethod
    def scene(self) -> story.Scene: ...

    @abstractmethod
    def picture(self) -> Picture: ...

    def tone(self) -> Tone:
        return "accent"

    def footnote(self) -> str:
        return ""

    def handle(self, gesture: Callable[[Draft], None]) -> None:
        """Apply a gesture to the ships, if they may be moved now."""
        if self.draft:
            self.stack.attempt(self, partial(gesture, self.draft))

    def rules(self) -> Rules:
        return RULES

    def headline(self) -> Line:
        return Line(self.scene().headline, self.tone(), loud=True)

    def blocks(self) -> list[Block]:
        scene = self.scene()
        return [
            Grids("", RULES, {self.grid_title: self.picture()}),
            paragraphs("", scene.sentences),
            Sum(scene.working),
            paragraphs("", [Line(self.footnote())]),
        ]


class Step(Enum):
    LOCKING = auto()
    CHOOSING = auto()  # between the cheat and the truth
    JUDGED = auto()


class AttemptPage(ScenePage):
    def __init__(self, ways: WaysPage, way: Way) -> None:
        super().__init__(ways.navigator, f"try to cheat · {story.WORDS[way].name.lower()}")
        self.attempt, self._ways = Attempt(way), ways
        self.step = Step.CHOOSING if way is Way.OVERLAP else Step.LOCKING
        self._ships = self.draft = Draft(RULES)
        self._ships.fleet = self.attempt.fleet
        self._saver = Saver(self, self.profile.options.home)

    @property
    def fleet(self) -> Fleet:
        """Where the player has put the ships, which is not always where they were locked."""
        return self._ships.fleet

    def scene(self) -> story.Scene:
        match self.step:
            case Step.LOCKING:
                return story.locking(self.attempt, self.fleet)
            case Step.CHOOSING:
                return story.temptation(self.attempt, self.fleet)
            case Step.JUDGED:
                return story.outcome(self.attempt)

    def tone(self) -> Tone:
        tones: dict[Verdict, Tone] = {Verdict.CHEATED: "bad", Verdict.FAIR: "good"}
        return tones.get(self.attempt.audit.verdict, "accent")

    def footnote(self) -> str:
        audit = self.attempt.audit
        return verdict_line(audit) if audit.over else ""

    def picture(self) -> Picture:
        attempt, fleet, held = self.attempt, self.fleet, self._ships.held
        marks = chart(shots_at(attempt.audit, PLAYER, attempt.turns_before), fleet)
        if shot := attempt.shot:
            marks[shot] = Mark.HIT if shot in fleet.ship_at else Mark.MISS
        stacked = set(fleet.berths[0]).intersection(*fleet.berths[1:])
        return Picture(
            marks,
            fleet.ship_at | dict.fromkeys(held, self._ships.selected),
            labels={at: MARKED for at in held if self.draft and marks[at] is Mark.SUNK},
            fleet_shown=True,
            selected=held if self.draft else (),
            last=[shot] if shot else [],
            wrong=stacked | lies(attempt.audit, PLAYER),
        )

    def blocks(self) -> list[Block]:
        if self.draft and not self.stack.front_end.has_screen:
            return [*super().blocks(), Entry("ship", "Ship", self._place_ship, _HOW_TO_TYPE)]
        return super().blocks()

    def moves(self) -> list[Command]:
        if not self.draft:
            return []
        tool = Prominence.TOOL
        return [Command("turn", "Turn", self.draft.turn, ("space", "r"), "turn the ship", tool)]

    def commands(self) -> list[Command]:
        attempt, main = self.attempt, Prominence.MAIN
        words = story.WORDS[attempt.way]
        match self.step:
            case Step.LOCKING:
                refusal = "" if is_legal(self.fleet) else story.SHIPS_OVERLAP
                return [
                    Command("lock", "Lock my fleet", self._lock, ("enter",), "", main, refusal),
                    Command("salt", "Why the salt?", self._explain_salt, ("w",), refusal=refusal),
                ]
            case Step.CHOOSING:
                lacking = shortfall(attempt, self.fleet)
                refusal = story.SHORTFALLS[lacking] if lacking else ""
                return [
                    Command("cheat", words.cheat, self._cheat, ("c",), "", main, refusal),
                    Command("truth", words.truth, self._be_honest, ("t",)),
                ]
            case Step.JUDGED:
                again = partial(self._ways.begin, attempt.way)
                return [
                    Command("another", "Try another way", self.back().run, ("enter",), "", main),
                    Command("again", "Again", again, ("a",), "the same way, with a new match"),
                    Command(
                        "check",
                        "Check the record",
                        self._check,
                        ("v",),
                        "check the record, as a friend could",
                    ),
                    self._saver.record(evidence_in(attempt.audit), Prominence.BUTTON),
                ]

    def _place_ship(self, text: str) -> None:
        if not (placed := parse_placed(RULES, text)):
            raise Refused(_HOW_TO_TYPE)
        berths = dict(enumerate(self.fleet.berths)) | placed
        self._ships.fleet = Fleet(tuple(berths.values()))

    def _explain_salt(self) -> None:
        self.stack.open(SaltPage(self.navigator, self.attempt, self.fleet))

    def _lock(self) -> None:
        attempt, self.step = self.attempt, Step.CHOOSING
        attempt.lock(self.fleet)
        if attempt.shot:
            self._ships.select(self.fleet.ship_at[attempt.shot])
        if attempt.way is Way.LIE:
            self.draft = None

    def _cheat(self) -> None:
        self.attempt.cheat(self.fleet)
        self._judged()

    def _be_honest(self) -> None:
        """Put the ships back, unless the player is still free to lock them where they now lie."""
        if self.attempt.way is not Way.OVERLAP or not is_legal(self.fleet):
            self._ships.fleet = self.attempt.fleet
        self.attempt.be_honest(self.fleet)
        self._judged()

    def _judged(self) -> None:
        attempt, self.step, self.draft = self.attempt, Step.JUDGED, None
        self._ways.keep(attempt.record)
        if attempt.audit.verdict is Verdict.CHEATED:
            self._ways.caught.add(attempt.way)

    def _check(self) -> None:
        copies = [GivenRecord("", self.attempt.record)]
        self.stack.open(VerdictPage(self.navigator, OneMatch(copies, judge(copies))))


class SaltPage(ScenePage):
    """The computer tries to find a fleet from its hash, first with no salt and then with one."""

    grid_title = "What the computer finds"

    def __init__(self, navigator: Navigator, attempt: Attempt, fleet: Fleet) -> None:
        super().__init__(navigator, "try to cheat · why the salt?")
        self._attempt, self._fleet = attempt, fleet
        self._guess(NO_SALT)

    def scene(self) -> story.Scene:
        return story.guessing(self._fleet, self._salt, self._hash, self._search)

    def tone(self) -> Tone:
        return "bad" if self._search.found else "good"

    def picture(self) -> Picture:
        if found := self._search.found:
            return Picture(dict.fromkeys(found.ship_at, Mark.SHIP), found.ship_at, fleet_shown=True)
        return Picture()

    def commands(self) -> list[Command]:
        main = Prominence.MAIN
        if self._salt == NO_SALT:
            add = partial(self._guess, self._attempt.salt)
            return [Command("salt", "Add the salt", add, ("enter",), "", main)]
        return [
            Command("done", "Go on", self.back().run, ("enter",), "", main),
            Command("unsalt", "Leave it out again", partial(self._guess, NO_SALT), ("l",)),
        ]

    def _guess(self, salt: bytes) -> None:
        scope = self._attempt.scope
        self._salt, self._hash = salt, scope.salted_hash(self._fleet, salt)
        self._search = search(scope, self._hash)
