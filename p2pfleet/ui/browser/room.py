"""Serves a tournament's phones: one code lets them in, and one server holds all their seats."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

from p2pfleet.lookalikes import look_alike
from p2pfleet.model.front_end import Services
from p2pfleet.model.lines import Line, problem
from p2pfleet.net.addresses import IP
from p2pfleet.start.phones import PhonePlayers
from p2pfleet.system.open_files import allow_open_files
from p2pfleet.ui.browser.admission import PageHello, brings, digest, random_code
from p2pfleet.ui.browser.guest import Guest
from p2pfleet.ui.browser.lan import LanListener
from p2pfleet.ui.browser.seat import PageSeat, Reason, TurnedAway
from p2pfleet.ui.browser.server import PageServer
from p2pfleet_protocol.tournament.log import MAX_PLAYERS

MOST_UNNAMED = 72  # pages at the entrance: a full tournament that scans at once, and a few more
# One phone cannot fill the roster, though a large party can still come through one router or proxy.
MOST_FROM_ONE_ADDRESS = MAX_PLAYERS // 2
FAREWELL = 15.0  # seconds that it stays after the end, for pages that lack the final table
_TICK = 0.25  # seconds
_OPEN_FILES = 2048  # each phone has a socket, two locks and a few connections


class PhoneRoom:
    """Lets phones in, and holds their seats. `report` tells the organiser of any trouble."""

    def __init__(
        self, services: Services, players: PhonePlayers, report: Callable[[Line], None]
    ) -> None:
        self.players, self.report = players, report
        self.server = PageServer(door=self._let_in)
        self.phones: list[Guest] = []
        self._services = services
        self._code = players.folder.code() or random_code()
        self._stood_still = False
        self._organiser_may_play = False

    @property
    def invitation(self) -> str | None:
        return self.server.link_with(self._code)

    @property
    def stranded(self) -> list[Guest]:
        return [guest for guest in self.phones if guest.stranded]

    @property
    def trust_sentence(self) -> str:
        organiser = self.players.tournament.founded.name
        whom = f"{organiser}, who may also be playing" if self._organiser_may_play else organiser
        return (
            f"{organiser}'s computer holds your fleet, and the Wi-Fi carries this page "
            f"unencrypted, so you are trusting this network and {whom}."
        )

    async def open(self, bind: IP | None) -> None:
        """Take up every seat that was there before, and listen. Raises `Failure`."""
        folder = self.players.folder
        folder.save_code(self._code)
        files, damaged = folder.load()
        for file in files:
            self._add(Guest(self._services, self, file))
        for path in damaged:
            self.report(problem(f"{path} is damaged, so that phone has lost its seat."))
        self._keep_in_step()
        self._lan = LanListener(self.server, bind, filter(None, (one.address for one in files)))
        await self._lan.listen()

    def dismiss(self, guest: Guest) -> None:
        """Forget a page that has no name."""
        self.phones.remove(guest)
        self.server.remove(guest.page)

    def has_had_its_share(self, page: PageSeat) -> bool:
        """Say whether this page's address has already entered as many players as it may."""
        named = (one for one in self.phones if one.file and not (one.player and one.player.removed))
        held = sum(one.page.came_from == page.came_from for one in named)
        return page.distant and held >= MOST_FROM_ONE_ADDRESS

    async def attend(self, changed: Callable[[], None]) -> None:
        """Look after the phones until cancelled. A seat's unexpected exception is raised here."""
        await asyncio.gather(self._lan.follow(changed), self._keep_looking(changed))

    async def _keep_looking(self, changed: Callable[[], None]) -> None:
        while True:
            for guest in self.phones:
                if guest.stack.ended.done():
                    guest.stack.ended.result()
            self._keep_in_step()
            changed()
            await asyncio.sleep(_TICK)

    async def deliver_final_tables(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(FAREWELL):
                while any(one.taking_part and not one.has_final_table for one in self.phones):
                    await asyncio.sleep(_TICK)

    async def close(self) -> None:
        """Stop every player where they are."""
        for guest in self.phones:
            guest.ended = True
        await asyncio.gather(*(guest.stack.stop_work() for guest in self.phones))

    def _add(self, guest: Guest) -> None:
        self.phones.append(guest)
        self.server.seats.append(guest.page)

    def _let_in(self, hello: PageHello) -> PageSeat:
        """Give a page with the code a seat at the entrance.

        If that is crowded, the address that has the most pages there loses its oldest.
        """
        if not brings(hello, self._code):
            raise TurnedAway(Reason.WRONG_CODE)
        unnamed = {one: one.page.came_from for one in self.phones if not one.file}
        if len(unnamed) >= MOST_UNNAMED:
            pages = Counter(unnamed.values())
            self.dismiss(max(unnamed, key=lambda one: pages[unnamed[one]]))
        self._add(guest := Guest(self._services, self))
        guest.page.admission.holder = digest(hello.keys[0])
        return guest.page

    def _keep_in_step(self) -> None:
        """Tell the organiser which phones need the network, and the phones what concerns them."""
        organiser, named = self.players.organiser, [one for one in self.phones if one.file]
        distant = [guest for guest in named if guest.page.distant]
        organiser.count_as_distant(guest.key for guest in distant)
        if any(guest.page.present for guest in distant):
            self.players.organising.hear_a_phone()
        now = organiser.time_stands_still, self._has_player_like_the_organiser()
        if now != (self._stood_still, self._organiser_may_play):
            self._stood_still, self._organiser_may_play = now
            for guest in self.phones:
                guest.wake()

    def _has_player_like_the_organiser(self) -> bool:
        """Say whether a player has the organiser's key or name, or sits at this machine.

        None of these shows that it is the organiser in person who plays.
        """
        tournament = self.players.tournament
        founded, nearby = tournament.founded, self.players.organiser.nearby
        return any(
            one.key == founded.key
            or look_alike(one.name, founded.name)
            or (one.key in nearby and not one.phone)
            for one in tournament.roster
        )


@asynccontextmanager
async def serve_phones(
    services: Services, players: PhonePlayers, bind: IP | None, report: Callable[[Line], None]
) -> AsyncIterator[PhoneRoom]:
    """Serve the room for as long as the tournament runs. Raises `Failure`."""
    allow_open_files(_OPEN_FILES)
    room = PhoneRoom(services, players, report)
    async with room.server.serving():
        try:
            await room.open(bind)
            yield room
            await room.deliver_final_tables()
        finally:
            await room.close()
