"""Serves the guest's seat, and nothing else, to a friend's phone on the local network."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from msgspec.structs import replace

from p2pfleet.failure import Failure
from p2pfleet.model.front_end import Services
from p2pfleet.model.match.phone import PhoneSitting
from p2pfleet.play.events import Event, PhoneStatus, Progress, Seated
from p2pfleet.play.participant import Controls, Participant, Wish
from p2pfleet.start.plans import Options
from p2pfleet.store.folder import Store
from p2pfleet.store.notes import PhoneNote, load_notes, save_notes
from p2pfleet.store.records import SUFFIX, stem_of
from p2pfleet.system.awake import staying_awake
from p2pfleet.ui.browser.admission import random_code
from p2pfleet.ui.browser.lan import LanListener
from p2pfleet.ui.browser.phone_seat import PhoneSeat
from p2pfleet.ui.browser.scene import Scene, Text
from p2pfleet.ui.browser.server import PageServer
from p2pfleet_protocol.game.battle import Seat

# Seconds from the end of a match in which a phone that was cut off may come for the result.
# Its page takes six to notice that a request has got no answer.
RETURN_WAIT = 10.0
_QUIET_WAIT = 1.0  # seconds of that before the host is told why the sitting has not ended


class _FriendsPhone(PhoneSeat):
    """The guest's seat in a match with the person at this machine, who is told of the phone."""

    sitting: PhoneSitting

    def __init__(
        self, services: Services, home: Path, host: Participant, friend: str, record: Path | None
    ) -> None:
        note = load_notes(record).phone if record else None
        super().__init__(services, *((note.holder, note.fleet_withheld) if note else ()))
        self.page.reached_at = note.address if note else None
        self.server = PageServer(self.page)
        self.sit(PhoneSitting(home, self.stack.front_end))
        self.sitting.listeners.append(self)
        self._host, self._friend, self._record = host, friend, record
        self._records = Store(home).records
        self._told: PhoneStatus | None = None
        self._result_due: float | None = None  # until the page confirms that it has the result

    @property
    def _match_is_over(self) -> bool:
        return bool(self.sitting.match and self.sitting.match.state.audit.over)

    def trust_sentence(self) -> str:
        host = self._host.name
        return f"{host}'s computer holds your fleet, so you are trusting {host}."

    def away_sentence(self) -> str:
        if self.ended:
            return f"{self._host.name} has left. This page goes on when they resume the match."
        return f"Looking for {self._host.name}'s computer…"

    def draw(self) -> Scene:
        scene = super().draw()
        if self.ended and self._match_is_over:
            prompt = [Text("You can close this page.", "muted")]
            return replace(scene, actions=[], tools=[], dialog=None, prompt=prompt, over=True)
        return scene

    def clock_waits(self) -> bool:
        """Say whether neither player can be expected to move.

        A code hides the battle from the host, and with no network the phone cannot be heard.
        """
        return bool(self.page.admission.code) or not self.server.addresses

    def delivered(self, scene: Scene) -> None:
        if scene.outcome and self._result_due:
            self._result_due = None
            self._host.controls.woken.set()

    async def deliver_result(self) -> None:
        """Wait a little until the phone confirms the result. Sending it is no proof of delivery."""
        if not (due := self._result_due):
            return
        controls, now = self._host.controls, asyncio.get_running_loop().time
        controls.pending.clear()  # a host who asks again to leave is not kept

        def done() -> bool:
            return Wish.LEAVE in controls.pending or not self._result_due

        await _wait(controls, done, min(_QUIET_WAIT, due - now()))
        if not done() and now() < due:
            self._host.view.show(
                PhoneStatus(self._friend, False, None, self.new_code, lacks_result=True)
            )
            await _wait(controls, done, due - now())

    def page_changed(self, *, by_code: bool) -> None:
        super().page_changed(by_code=by_code)
        self.update()

    def new_code(self) -> None:
        if not self.ended:  # it would not be shown, and the page would lose its result
            super().new_code()
            self.update()

    def update(self) -> None:
        """Offer a code for as long as no page could come back, and tell the host how things are."""
        admission, addresses = self.page.admission, self.server.addresses
        if admission.holder and (self.page.reached_at in addresses or not addresses):
            admission.code = None
        else:
            admission.code = admission.code or random_code()
        invitation = self.server.invitation(self.page)
        status = PhoneStatus(self._friend, self.page.present, invitation, self.new_code)
        if status != self._told and not self.ended:
            self._told = status
            self._host.view.show(status)
        self._host.controls.woken.set()
        self.wake()

    def show(self, event: Event) -> None:
        if isinstance(event, Seated):
            if match := event.state.audit.match:
                self._record = self._records / (stem_of(match, Seat.HOST) + SUFFIX)
            self._result_due = None
            self.save()
        elif event is Progress.FINISHED:
            self._result_due = asyncio.get_running_loop().time() + RETURN_WAIT
            self.save()

    def save(self) -> None:
        """Note the phone's address and key beside the host's record, until the match is over."""
        if self._record and (address := self.page.reached_at):
            holder, withheld = self.page.admission.holder, self.fleet_withheld
            note = None if self._match_is_over else PhoneNote(address, holder, withheld)
            save_notes(self._record, replace(load_notes(self._record), phone=note))


@asynccontextmanager
async def serve_phone(
    services: Services,
    options: Options,
    hinted: frozenset[Seat],
    host: Participant,
    friend: str,
    record: Path | None,
) -> AsyncIterator[Participant | None]:
    """Wait for the phone, and then yield its player. No clock runs before the phone is there."""
    phone = _FriendsPhone(services, options.home, host, friend, record)
    page, sitting, controls = phone.page, phone.sitting, host.controls
    sitting.handicap = load_notes(record).hinted if record else hinted
    lan = LanListener(phone.server, options.bind, filter(None, [page.reached_at]))
    async with phone.server.serving():
        await lan.listen()
        if not phone.server.addresses:
            raise Failure(
                "This machine is on no network that a phone could reach.",
                "Join the phone's Wi-Fi or its hotspot, or play at one keyboard.",
            )
        phone.stack.spawn(lan.follow(phone.update))
        phone.update()
        guest = Participant(
            friend,
            sitting.grid_player,
            sitting,
            sitting.controls,
            rematches=True,
            attended=True,
            clock_waits=phone.clock_waits,
        )
        try:
            with staying_awake():
                await _wait(controls, lambda: page.present or controls.pending, host.lobby_timeout)
                yield guest if page.present and not controls.pending else None
        finally:
            phone.ended = True
            await phone.stack.stop_work()
        page.changed()
        await phone.deliver_result()


async def _wait(controls: Controls, done: Callable[[], object], seconds: float | None) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            while not done():
                await controls.woken.wait()
                controls.woken.clear()
