"""Serves the guest's seat, and nothing else, to a friend's phone on the local network."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from msgspec.structs import replace

from p2pfleet.failure import Failure
from p2pfleet.model.front_end import FrontEnd, Services
from p2pfleet.model.match.phone import PhoneSitting
from p2pfleet.model.page import PageStack
from p2pfleet.model.pages.stages import show_stages
from p2pfleet.net.addresses import needs_scope
from p2pfleet.net.interfaces import interfaces, offered_addresses
from p2pfleet.play.events import Event, PhoneStatus, Progress, Seated
from p2pfleet.play.participant import Controls, Participant, Wish
from p2pfleet.start.plans import Options
from p2pfleet.store.folder import Store
from p2pfleet.store.notes import PhoneNote, load_notes, save_notes
from p2pfleet.store.records import SUFFIX, stem_of
from p2pfleet.ui.browser.admission import Admission
from p2pfleet.ui.browser.presenter import Presenter
from p2pfleet.ui.browser.scene import PageInput, Scene, Text
from p2pfleet.ui.browser.seat import PageSeat
from p2pfleet.ui.browser.server import PageServer
from p2pfleet_protocol.game.battle import Seat

PORT = 19311  # the same each time, so that a firewall's rule and the phone's mute last
# Seconds from the end of a match in which a phone that was cut off may come for the result.
# Its page takes six to notice that a request has got no answer.
RETURN_WAIT = 10.0
_QUIET_WAIT = 1.0  # seconds of that before the host is told why the sitting has not ended


class _Phone:
    """The guest's sitting, its pages, and the seat through which the phone sees them."""

    def __init__(
        self, services: Services, home: Path, host: Participant, friend: str, record: Path | None
    ) -> None:
        self.note = note = load_notes(record).phone if record else None
        self.seat = PageSeat(self, Admission(note.holder if note else ""), portable=True)
        self.server = PageServer(self.seat)
        front_end = FrontEnd(
            services, self.seat.changed, self._alert, is_browser=True, is_phone=True
        )
        self.sitting = PhoneSitting(
            home, front_end, fleet_withheld=bool(note and note.fleet_withheld)
        )
        self.sitting.listeners.append(self)
        self.stack = PageStack(front_end)
        show_stages(self.sitting, self.stack)
        self.ended = False
        self._presenter = Presenter(self.stack, has_effects=lambda: not self.ended)
        self._host, self._friend, self._record = host, friend, record
        self._records = Store(home).records
        self._rings = 0
        self._told: PhoneStatus | None = None
        self._result_due: float | None = None  # until the page confirms that it has the result

    @property
    def _match_is_over(self) -> bool:
        return bool(self.sitting.match and self.sitting.match.state.audit.over)

    def draw(self) -> Scene:
        host = self._host.name
        trust = f"{host}'s computer holds your fleet, so you are trusting {host}."
        scene = replace(self._presenter.draw(), rings=self._rings, trust=trust)
        if self.ended and self._match_is_over:
            prompt = [Text("You can close this page.", "muted")]
            return replace(scene, actions=[], tools=[], dialog=None, prompt=prompt, over=True)
        kept = f"{host} has left. This page goes on when they resume the match."
        return replace(scene, away=kept if self.ended else f"Looking for {host}'s computer…")

    def take(self, sent: PageInput) -> None:
        self._presenter.take(sent)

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
        if by_code:
            self.sitting.give_seat_to_new_page()
            self._save()
        self.tell_host()
        self._host.controls.woken.set()

    def new_code(self) -> None:
        if not self.ended:  # it would not be shown, and the page would lose its result
            self.seat.new_code()
            self._save()
            self.tell_host()

    def tell_host(self) -> None:
        invitation = self.server.invitation(self.seat)
        status = PhoneStatus(self._friend, self.seat.present, invitation, self.new_code)
        if status != self._told and not self.ended:
            self._told = status
            self._host.view.show(status)

    def show(self, event: Event) -> None:
        if isinstance(event, Seated):
            if match := event.state.audit.match:
                self._record = self._records / (stem_of(match, Seat.HOST) + SUFFIX)
            self._result_due = None
            self._save()
        elif event is Progress.FINISHED:
            self._result_due = asyncio.get_running_loop().time() + RETURN_WAIT
            self._save()

    def _alert(self) -> None:
        self._rings += 1

    def _save(self) -> None:
        """Note the phone's address and key beside the host's record, until the match is over."""
        if self._record:
            holder, withheld = self.seat.admission.holder, self.sitting.fleet_withheld
            note = None if self._match_is_over else PhoneNote(self.server.address, holder, withheld)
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
    phone = _Phone(services, options.home, host, friend, record)
    seat, sitting, controls = phone.seat, phone.sitting, host.controls
    sitting.handicap = load_notes(record).hinted if record else hinted
    ips, before = _addresses(options), phone.note.address if phone.note else None
    ip, port = before if before and before[0] in ips else (ips[0], PORT)
    async with phone.server.listening(ip, port):
        if phone.server.address != before or not seat.admission.holder:
            phone.new_code()  # no page can come back
        phone.tell_host()
        await _wait(controls, lambda: seat.present or controls.pending, host.lobby_timeout)
        player = sitting.grid_player
        guest = Participant(friend, player, sitting, sitting.controls, True, attended=True)
        try:
            yield guest if seat.present and not controls.pending else None
        finally:
            phone.ended = True
            await phone.stack.stop_work()
        seat.changed()
        await phone.deliver_result()


async def _wait(controls: Controls, done: Callable[[], object], seconds: float | None) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            while not done():
                await controls.woken.wait()
                controls.woken.clear()


def _addresses(options: Options) -> list[str]:
    """Return the addresses that a phone could open, the likeliest first. None has an IPv6 scope."""
    ips = [ip for ip in offered_addresses(interfaces(options.bind)) if not needs_scope(ip)]
    if not ips or (ips[0].is_loopback and not options.bind):
        raise Failure(
            "This machine is on no network that a phone could reach.",
            "Join the phone's Wi-Fi or its hotspot, or play at one keyboard.",
        )
    return list(map(str, ips))
