"""Joining a game: the list of those that wait, a typed address, and then the code."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import partial

from p2pfleet.failure import Failure
from p2pfleet.model.forms import FieldError, Form, name_field
from p2pfleet.model.lines import Line, problem
from p2pfleet.model.menu import Profile
from p2pfleet.net.addresses import address_text
from p2pfleet.net.lan import Lan
from p2pfleet.net.listing import MAX_GAMES, FoundGame
from p2pfleet.start.finding import MORE, candidates, none_found, plan_for
from p2pfleet.start.invitations import parse_invitation, with_code
from p2pfleet.start.network_errors import CodeWanted, place
from p2pfleet.start.plans import JoinPlan
from p2pfleet_protocol.game.errors import GameError

_LOOKING = "Looking for games on this network…"
_ADVISE_AFTER = 3.0  # seconds


@dataclass(frozen=True, slots=True)
class ListedGame:
    game: FoundGame
    gone: bool = False

    @property
    def obstacle(self) -> str:
        """Why it cannot be joined, if it cannot."""
        other = self.game.listing.from_another_release
        return "gone" if self.gone else "another release of p2pfleet" if other else ""

    @property
    def facts(self) -> list[str]:
        listing = self.game.listing
        facts = [
            "tournament" if listing.tournament else "",
            listing.rules,
            "code" if listing.needs_code else "open",
            f"{listing.clock} s" if listing.clock else "",
            "watchers" if listing.watchers else "",
        ]
        return list(filter(None, facts))


class Focus(Enum):
    """What the player should attend to next."""

    GAME = auto()
    CODE = auto()
    NAME = auto()


class JoinModel:
    """`begin` is given the plan once nothing is missing from it. `given` is the command line's."""

    def __init__(
        self,
        profile: Profile,
        given: JoinPlan | None,
        changed: Callable[[Focus | None], None],
        begin: Callable[[JoinPlan], None],
    ) -> None:
        self.plan = given or JoinPlan()
        # Rows never move: one that came under the cursor just before Enter would be joined.
        self.games: list[ListedGame] = []
        self.message = Line(_LOOKING, "text")
        self.needs_code = False
        self.name_form = Form(profile, name_field(profile))  # empty, unless the player is new
        self._profile, self._changed, self._begin = profile, changed, begin
        self._given = given  # and not yet corrected by the player
        self._lan = Lan(profile.options.bind)
        self._searching: asyncio.Task[None] | None = None

    @property
    def address(self) -> str:
        """What the address field starts with."""
        return where_text(self.plan) or self._profile.settings.address

    async def run(self) -> None:
        """Keeps the list current, until cancelled."""
        advice = asyncio.get_running_loop().call_later(_ADVISE_AFTER, self._advise)
        try:
            listing = not self.plan.chosen
            if self._given:
                self._follow(self._given)
            with suppress(OSError):
                if listing:
                    await self._lan.browse(self._list)
            self._advise()
            await asyncio.Future()
        finally:
            advice.cancel()
            if self._searching:
                self._searching.cancel()

    def choose(self, row: int) -> None:
        if self.games[row].gone:
            self.tell(problem("That game is no longer waiting."))
        else:
            self._choose(self.games[row].game)

    def enter_address(self, text: str) -> None:
        if plan := self._read(partial(parse_invitation, text)):
            self._profile.remember(address=where_text(plan))
            self._follow(plan)

    def enter_code(self, text: str) -> None:
        if plan := self._read(partial(with_code, self.plan, text)):
            self._follow(plan)

    def take_failure(self, failure: Failure) -> bool:
        """False if the command line asked for this game, so that the program should end."""
        if isinstance(failure, CodeWanted):
            self._ask_code(f"{failure.sentence} Type the one on the host's screen.", failure.wrong)
        elif self._given:
            return False
        else:
            self.tell(problem(failure))
        return True

    def tell(self, line: Line, asks: Focus | None = None) -> None:
        self.message = line
        self._changed(asks)

    @property
    def _undecided(self) -> bool:
        return not self.plan.addresses and not self.plan.name

    def _read(self, parse: Callable[[], JoinPlan]) -> JoinPlan | None:
        self._given = None
        try:
            return parse()
        except GameError as error:
            self.tell(problem(error))
            return None

    def _advise(self) -> None:
        if self._undecided and not self.games:
            self.tell(Line(str(none_found(self._lan, "No game found yet.")), "text"))

    def _list(self, found: list[FoundGame]) -> None:
        waiting = {game.id: game for game in found if game.listing.waiting}
        old = self.games if waiting else []
        fresh = dict(waiting)
        self.games = [
            *(ListedGame(fresh.pop(r.game.id, r.game), r.game.id not in waiting) for r in old),
            *map(ListedGame, fresh.values()),
        ]
        if self._undecided:
            several = len(waiting) > 1
            choose = f"Choose one of {len(waiting)} games." if several else "Choose a game."
            more = f" {MORE}" if len(found) >= MAX_GAMES else ""
            self.message = Line(choose + more if waiting else _LOOKING, "text")
        self._changed(None)

    def _follow(self, plan: JoinPlan) -> None:
        self.plan = plan
        if plan.chosen:
            self._connect()
            return
        if self._searching:
            self._searching.cancel()
        self._searching = asyncio.create_task(self._search(plan))

    async def _search(self, plan: JoinPlan) -> None:
        """Goes on by itself only where there is no doubt, and the player has not acted since."""
        if plan.name:
            self.tell(Line(f"Looking for {plan.name}…", "text"))
        try:
            games = await candidates(self._lan, plan, self._profile.options.timeout)
        except Failure as failure:
            if self.plan is plan and plan.name:
                self.tell(problem(failure))
            return
        if self.plan is not plan:
            return
        if not games:
            self._follow(replace(plan, name=None))
        elif len(games) == 1:
            self._choose(games[0])
        elif plan.name:
            self.tell(Line(f"{len(games)} games have that name. Choose one.", "text"), Focus.GAME)

    def _choose(self, game: FoundGame) -> None:
        # A code that was typed for one game is not tried on another.
        code = None if self.plan.chosen else self.plan.code
        self._given = None
        try:
            self.plan = plan_for(game, code)
        except Failure as failure:
            self.tell(problem(failure))
            return
        if game.listing.needs_code and not code:
            self._ask_code(f"Type the code on {game.listing.name}'s screen.")
        else:
            self._connect()

    def _connect(self) -> None:
        try:
            self.name_form.submit()
        except FieldError as error:
            self.tell(problem(error), Focus.NAME)
            return
        self.tell(Line(f"Connecting to {place(self.plan.addresses[0])}…", "text"))
        self._begin(self.plan)

    def _ask_code(self, why: str, wrong: bool = False) -> None:
        self.needs_code = True
        self.tell(problem(why) if wrong else Line(why, "text"), Focus.CODE)


def where_text(plan: JoinPlan) -> str:
    return plan.name or (address_text(plan.addresses[0]) if plan.addresses else "")
