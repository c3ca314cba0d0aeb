"""One guest at a tournament, from the moment at which their phone has scanned its code."""

import asyncio
import re
from collections.abc import Callable
from secrets import compare_digest
from typing import Protocol

from msgspec.structs import replace

from p2pfleet.failure import Failure
from p2pfleet.model.command import Refused
from p2pfleet.model.front_end import Services
from p2pfleet.model.lines import Line, problem
from p2pfleet.model.match.phone import PhoneSitting
from p2pfleet.model.match.sitting import Stage
from p2pfleet.model.pages.guest import EntrancePage, OutsidePage, refusal_sentence
from p2pfleet.play.events import Event, Seated
from p2pfleet.play.participant import Participant
from p2pfleet.play.runner import Outcome
from p2pfleet.start.phones import PhonePlayers, public_key_of
from p2pfleet.store.phones import PhoneFile
from p2pfleet.ui.browser.phone_seat import PhoneSeat
from p2pfleet.ui.browser.scene import Scene, Text
from p2pfleet.ui.browser.seat import PageSeat
from p2pfleet.ui.browser.server import PageServer
from p2pfleet.wording import parse_own_name
from p2pfleet_protocol.encoding import digest
from p2pfleet_protocol.game.typed import tidy
from p2pfleet_protocol.tournament.messages import NotAdmitted, Objection
from p2pfleet_protocol.tournament.state import Competitor

_NUMBER_DIGITS = 12
_LOOK_EVERY = 0.25  # seconds between looks for a ruling after the end
_TROUBLE = "The organiser's computer had trouble with your seat. Ask the organiser."
_TOO_MANY = "Too many players have entered from your address, so join the organiser's own Wi-Fi."


class Room(Protocol):
    """What a guest needs of the room."""

    players: PhonePlayers
    server: PageServer
    report: Callable[[Line], None]  # tells the organiser

    @property
    def trust_sentence(self) -> str: ...

    @property
    def stranded(self) -> list["Guest"]: ...

    def dismiss(self, guest: "Guest") -> None: ...

    def has_had_its_share(self, page: PageSeat) -> bool: ...


class Guest(PhoneSeat):
    """The seat of one phone in a tournament.

    It has a `file`, and a player who runs in this program, once the guest has given a name.
    """

    def __init__(self, services: Services, room: Room, file: PhoneFile | None = None) -> None:
        super().__init__(services, *((file.holder, file.fleet_withheld) if file else ()))
        self.file, self.key = file, public_key_of(file) if file else b""
        self.has_final_table = False  # its page has confirmed that
        self._room, self._players, self._tournament = room, room.players, room.players.tournament
        self._left = bool(file and file.left)
        self._final_table: Scene | None = None
        self._entrance = EntrancePage(self.stack, self._tournament, self._enter, self._notes)
        if file:
            self.page.reached_at, self.page.distant = file.address, file.distant
            self.stack.spawn(self._take_part())
        else:
            self.stack.show(self._entrance)

    # What the organiser's screen and the room may know

    @property
    def player(self) -> Competitor | None:
        return self._tournament.player_with_key(self.key)

    @property
    def taking_part(self) -> bool:
        return bool((player := self.player) and not (player.removed or self._left))

    @property
    def asleep(self) -> bool:
        return self.taking_part and (self.page.hidden or not self.page.present)

    @property
    def stranded(self) -> bool:
        page, addresses = self.page, self._room.server.addresses
        lost = addresses and page.admission.holder and page.reached_at not in addresses
        return bool(lost) and self.taking_part

    @property
    def invitation(self) -> str | None:
        return self._room.server.invitation(self.page)

    # The page

    def trust_sentence(self) -> str:
        return self._room.trust_sentence

    def away_sentence(self) -> str:
        organiser = self._tournament.founded.name
        if self.ended:
            return f"{organiser} has stopped the tournament. This page goes on when it does."
        if not self.file:
            return f"Looking for {organiser}'s computer…"
        number = "\N{NO-BREAK SPACE}".join(re.findall("....", self._return_number()))
        return (
            f"Looking for {organiser}'s computer… If its screen says that it has a new address, "
            f"scan again, and give {number} as your name."
        )

    def draw(self) -> Scene:
        scene, sitting = super().draw(), self.sitting
        if self.stack.top is self._entrance:  # it shows its message itself
            return replace(scene, prompt=[])
        if self._tournament.champion and sitting and sitting.waiting and sitting.waiting.over:
            if self.ended:
                organiser = self._tournament.founded.name
                farewell = f"You can close this page. {organiser} has the record of every match."
                prompt = [*scene.prompt, Text(farewell, "muted")]
                scene = replace(scene, actions=[], tools=[], dialog=None, prompt=prompt, over=True)
            self._final_table = scene if sitting.stage is Stage.WAITING else None
        return scene

    def delivered(self, scene: Scene) -> None:
        self.has_final_table = scene is self._final_table

    def show(self, event: Event) -> None:
        if isinstance(event, Seated):  # a new match's fleet is no longer withheld
            self.save()

    def save(self) -> None:
        try:
            self._save(self.file)
        except Failure as failure:
            self._room.report(problem(failure.sentence))

    def _save(self, file: PhoneFile | None) -> None:
        if file:
            file = replace(
                file,
                holder=self.page.admission.holder,
                address=self.page.reached_at,
                distant=self.page.distant,
                fleet_withheld=self.fleet_withheld,
                left=self._left,
            )
            if file != self.file:
                self._players.folder.save(file)
                self.file = file

    # Entering

    def _notes(self) -> list[Line]:
        back = "If you were playing already, type the number that your old page shows."
        return [Line(back if self._room.stranded else "", "accent"), Line(self.trust_sentence())]

    def _enter(self, typed: str) -> None:
        """Take what was typed at the entrance. Raises `Refused` or `GameError`."""
        if self.file or self.page not in self._room.server.seats:  # a second tap
            return
        if re.fullmatch(f"[0-9]{{{_NUMBER_DIGITS}}}", digits := re.sub(r"[\s.-]", "", tidy(typed))):
            self._return_with(digits)
            return
        if refusal := self._players.objection_to(name := parse_own_name(typed)):
            raise Refused(refusal_sentence(refusal), "name")
        if self._room.has_had_its_share(self.page):
            raise Refused(_TOO_MANY)
        try:
            self._save(file := self._players.new_player(name))
        except Failure as failure:  # its sentence names a path of this machine
            self._room.report(problem(failure.sentence))
            raise Refused(_TROUBLE) from failure
        self.key = public_key_of(file)
        self._entrance.tell(Line(f"Entering as {name}…"))
        self.stack.spawn(self._take_part())

    def _return_number(self) -> str:
        """Return the number that only this seat's page is told.

        A browser keeps a page's key under the address that it came from, so when this machine's
        address changes, the key cannot follow. The guest carries this number over instead.
        """
        assert self.file
        secret = digest("return", self.file.seed, self.page.admission.holder.encode())
        return f"{int.from_bytes(secret) % 10**_NUMBER_DIGITS:0{_NUMBER_DIGITS}}"

    def _return_with(self, number: str) -> None:
        """Move this page to the stranded seat that has that number."""
        for guest in self._room.stranded:
            if compare_digest(guest._return_number(), number):
                guest.page.hand_to(self.page.admission.holder)
                guest.page.reached_at = self.page.reached_at
                guest.save()
                self._room.dismiss(self)
                return
        raise Refused("No seat is waiting under that number, so check it, or type a name.", "name")

    # Taking part

    async def _take_part(self) -> None:
        """Play until the room closes, or go back to the entrance if the guest gets no place."""
        tournament, removed = self._tournament, NotAdmitted(Objection.REMOVED)
        while True:
            if self._left:
                await self._wait_outside("You have left the tournament.")
            outcome = await self._play()
            if (player := self.player) is None:  # someone else was quicker
                assert self.file
                refusal = self._players.objection_to(self.file.name)
                return self._back_to_entrance(refusal_sentence(refusal) if refusal else _TROUBLE)
            if player.removed and not tournament.rounds:  # perhaps only for a mistyped name
                return self._back_to_entrance(refusal_sentence(removed))
            if player.removed:
                self.stand_up()
                page = OutsidePage(self.stack, tournament, refusal_sentence(removed), None)
                return self.stack.show(page)
            if outcome.failure:
                self._room.report(problem(f"{player.name}'s phone: {outcome.failure}"))
                await self._wait_outside(_TROUBLE)
            elif outcome.tournament and outcome.tournament.champion:
                while tournament.head == outcome.tournament.head:
                    await asyncio.sleep(_LOOK_EVERY)
            elif self.sitting and self.sitting.leaving:
                self._left = True
                self.save()

    async def _play(self) -> Outcome:
        file = self.file
        assert file
        home = self._players.folder.store(file).home
        self.sit(sitting := PhoneSitting(home, self.stack.front_end))
        sitting.listeners.append(self)
        player = Participant(
            file.name, sitting.grid_player, sitting, sitting.controls, attended=True
        )
        try:
            return await self._players.play(file, player)
        except Failure as failure:
            return Outcome(None, failure)

    async def _wait_outside(self, reason: str) -> None:
        resumed = asyncio.Event()
        self.stand_up()
        self.stack.show(OutsidePage(self.stack, self._tournament, reason, resumed.set))
        await resumed.wait()
        self._left = False
        self.save()

    def _back_to_entrance(self, reason: str) -> None:
        assert self.file
        self._players.folder.forget(self.file)
        self.file, self.key = None, b""
        self.stand_up()
        self.stack.show(self._entrance)
        self._entrance.tell(problem(reason), "name")
