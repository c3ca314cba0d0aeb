"""Serves the guest's seat, and nothing else, to a friend's phone on the local network."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from msgspec.structs import replace

from p2pfleet.failure import Failure
from p2pfleet.model.lines import Line
from p2pfleet.model.match import MatchModel
from p2pfleet.model.phone import PhoneModel
from p2pfleet.net.addresses import needs_scope
from p2pfleet.net.interfaces import interfaces, offered_addresses
from p2pfleet.play.events import Event, PhoneStatus, Progress, Seated
from p2pfleet.play.participant import Controls, Participant, Wish
from p2pfleet.start.plans import Options
from p2pfleet.store.folder import Store
from p2pfleet.store.notes import PhoneNote, load_notes, save_notes
from p2pfleet.store.records import SUFFIX, stem_of
from p2pfleet.ui.browser.admission import Admission
from p2pfleet.ui.browser.scenes.base import Json, PageInput
from p2pfleet.ui.browser.scenes.match import SeatScene
from p2pfleet.ui.browser.server import PageServer
from p2pfleet_protocol.game.battle import Seat

PORT = 19311  # the same each time, so that a firewall's rule and the phone's mute last
# Seconds from the end of a match in which a phone that was cut off may come for the result.
# Its page takes five to notice that a socket is dead.
_RETURN_WAIT = 10.0
_QUIET_WAIT = 1.0  # seconds of that before the host is told why the sitting has not ended


class _Phone:
    """The guest's view, and the presenter of its one scene."""

    def __init__(self, options: Options, host: Participant, friend: str, record: Path | None):
        self.note = load_notes(record).phone if record else None
        self.server = PageServer(self, Admission(self.note.holder if self.note else ""))
        self.model = PhoneModel(options, host.name, self.changed, self._alert)
        self.model.fleet_withheld = bool(self.note and self.note.fleet_withheld)
        self.scene = SeatScene(self.model, self.changed)
        self.ended = False
        self._host, self._friend, self._record = host, friend, record
        self._records = Store(options.home).records
        self._rings = 0
        self._told: PhoneStatus | None = None
        self._result_due: float | None = None  # until the page confirms that it has the result

    def changed(self) -> None:
        self.server.changed()

    def draw(self) -> Json:
        model = self.model
        drawn = self.scene.draw() | {"rings": self._rings, "trust": model.trust}
        if self._result_due and drawn["screen"] == "result":
            drawn["receipt"] = True
        if self.ended and model.seated and model.state.audit.over:
            return drawn | {
                "actions": [],
                "over": True,
                "prompt": [Line("You can close this page.")],
            }
        kept = f"{model.host} has left. This page goes on when they resume the match."
        return drawn | {"away": kept if self.ended else f"Looking for {model.host}'s computer…"}

    def take(self, sent: PageInput) -> None:
        if sent.name != "receipt":
            self.scene.take(sent)
        elif sent.moment == self.scene.turn_token:
            self._result_due = None
            self._host.controls.woken.set()

    async def deliver_result(self) -> None:
        """An open socket does not show that the page has it: a dead one looks the same."""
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

    def page_changed(self, present: bool, by_code: bool) -> None:
        if by_code:
            self.model.change_page()
            self._save()
        self.tell_host()
        self._host.controls.woken.set()

    def new_code(self) -> None:
        if not self.ended:  # it would not be shown, and the page would lose its result
            self.server.new_code()
            self._save()
            self.tell_host()

    def tell_host(self) -> None:
        server = self.server
        status = PhoneStatus(self._friend, server.present, server.invitation, self.new_code)
        if status != self._told and not self.ended:
            self._told = status
            self._host.view.show(status)

    def show(self, event: Event) -> None:
        self.model.show(event)
        if isinstance(event, Seated) and (match := event.state.audit.match):
            self._record = self._records / (stem_of(match, Seat.HOST) + SUFFIX)
        if isinstance(event, Seated):
            self._result_due = None
            self._save()
        elif event is Progress.FINISHED:
            self._result_due = asyncio.get_running_loop().time() + _RETURN_WAIT
            self._save()

    def _alert(self) -> None:
        self._rings += 1

    def _save(self) -> None:
        """Beside the host's record, until the match is over."""
        if self._record:
            server, model = self.server, self.model
            note = PhoneNote(server.address, server.admission.holder, model.fleet_withheld)
            over = model.seated and model.state.audit.over
            notes = replace(load_notes(self._record), phone=None if over else note)
            save_notes(self._record, notes)


@asynccontextmanager
async def serve_phone(
    hosts_model: MatchModel, host: Participant, friend: str, record: Path | None
) -> AsyncIterator[Participant | None]:
    """A `SeatPhone`. The match waits for the phone, so that no clock runs before it is there."""
    options = hosts_model.options
    phone = _Phone(options, host, friend, record)
    phone.model.hinted = load_notes(record).hinted if record else hosts_model.hinted
    ips, before = _addresses(options), phone.note.address if phone.note else None
    ip, port = before if before and before[0] in ips else (ips[0], PORT)
    async with phone.server.listening(ip, port):
        if phone.server.address != before or not phone.server.admission.holder:
            phone.new_code()  # no page can come back
        phone.tell_host()
        controls = host.controls
        await _wait(controls, lambda: phone.server.present or controls.pending, host.lobby_timeout)
        guest = Participant(friend, phone.model, phone, phone.model.controls, True, attended=True)
        try:
            yield guest if phone.server.present and not controls.pending else None
        finally:
            phone.ended, phone.scene.holds_last_shot = True, False
        phone.changed()
        await phone.deliver_result()


async def _wait(controls: Controls, done: Callable[[], object], seconds: float | None) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            while not done():
                await controls.woken.wait()
                controls.woken.clear()


def _addresses(options: Options) -> list[str]:
    """Those that a phone could open, the likeliest first. A browser takes no IPv6 scope."""
    ips = [ip for ip in offered_addresses(interfaces(options.bind)) if not needs_scope(ip)]
    if not ips or (ips[0].is_loopback and not options.bind):
        raise Failure(
            "This machine is on no network that a phone could reach.",
            "Join the phone's Wi-Fi or its hotspot, or play at one keyboard.",
        )
    return list(map(str, ips))
