"""The match runner: the one loop in which a channel, a player's wishes and the matches meet."""

import asyncio
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from math import inf

from p2pfleet.failure import Failure
from p2pfleet.play.catching_up import CatchingUp
from p2pfleet.play.channel import TROUBLE_AFTER, Channel
from p2pfleet.play.context import Machine, Side
from p2pfleet.play.controls import Say, Wish
from p2pfleet.play.events import Chatted, Contact, LinkStatus, Notice
from p2pfleet.play.series import Declined, Series
from p2pfleet.play.table import Table
from p2pfleet_protocol.encoding import Malformed, decode, encode
from p2pfleet_protocol.fairplay.chain import OPENING, Chain
from p2pfleet_protocol.game.names import printable
from p2pfleet_protocol.link.endpoint import Connected, GuessFailed, LinkEvent, Received, Refused
from p2pfleet_protocol.session.messages import (
    MAX_CHAT,
    Chat,
    Goodbye,
    Message,
    Parting,
    Ready,
    Rematch,
    Signed,
    Stored,
    Sync,
    lacking,
)

CONFIRM_WAIT = 5.0  # seconds that a finished seat waits to hear that its last entry arrived
GOODBYE_WAIT = 1.0
_SHORTEST_SLEEP = 0.001


@dataclass(frozen=True, slots=True)
class Outcome:
    table: Table | None  # of the last match that began
    failure: Failure | None = None
    refused: Refused | None = None
    timed_out: bool = False
    undelivered: bool = False  # the match is over, but the other seat may lack its last entry


class Runner:
    def __init__(self, machine: Machine, side: Side, channel: Channel, series: Series) -> None:
        self._machine, self._side, self._channel, self._series = machine, side, channel, series
        self._woken = side.controls.woken
        channel.wake = self._woken.set
        series.send = self._send

        self._pairing: bytes | None = None
        self._paired_at = machine.now()
        self._sync = CatchingUp(machine.now())
        self._peer_left = False
        self._status: LinkStatus | None = None
        self._chats_held: list[Chat] = []  # until the entries that they may follow have been sent
        self._chats_seen: deque[int] = deque(maxlen=256)

        self._leaving = False
        self._leave_by: float | None = None
        self._refused: Refused | None = None
        self._timed_out = False

    async def run(self) -> Outcome:
        failure = None
        try:
            try:
                await self._play()
            except Failure as error:
                failure = error
                self._part(Parting.DECLINED if isinstance(error, Declined) else Parting.LEFT)
            await self._see_goodbye_off()
        finally:
            if self._series.match:
                self._series.match.close()
        match = self._series.latest
        undelivered = bool(match and match.over and not match.confirmed)
        table = match.table if match else None
        return Outcome(table, failure, self._refused, self._timed_out, undelivered)

    async def _play(self) -> None:
        if match := self._series.match:
            match.resume()
        # Whoever resumes a finished match does so to deliver its end, however long that takes.
        delivering = bool(match and match.over)
        while True:
            for event in self._channel.events():
                self._on_event(event)
            while self._side.controls.pending:
                self._on_intention(self._side.controls.pending.popleft())
            self._advance()
            self._show_status()
            now, give_up_at = self._machine.now(), self._give_up_at()
            leave_at = self._leave_at(now, delivering)
            if self._refused or now >= min(leave_at, give_up_at):
                self._timed_out = now >= give_up_at
                break
            await self._channel.flush()
            await self._sleep(min(leave_at, give_up_at))
        self._part(Parting.LEFT)

    async def _sleep(self, until: float) -> None:
        delay = min(until, self._channel.due()) - self._machine.now()
        if delay <= 0 or self._woken.is_set():
            await asyncio.sleep(0)  # the screen and the socket get their turn even in a flood
        else:
            with suppress(TimeoutError):
                async with asyncio.timeout(None if delay == inf else max(delay, _SHORTEST_SLEEP)):
                    await self._woken.wait()
        self._woken.clear()

    def _send(self, message: Message) -> None:
        self._channel.send(encode(message))

    def _advance(self) -> None:
        series = self._series
        if not self._sync.level(self._chain()) or self._leaving:
            return
        assert self._pairing
        if not self._peer_left:
            series.offer_if_due(self._pairing, self._channel.address())
        if series.match and series.match.begun:
            if address := self._channel.address():
                series.match.remember(address)
            series.match.advance()

    def _chain(self) -> Chain:
        return self._series.match.referee.chain if self._series.match else Chain()

    def _on_event(self, event: LinkEvent) -> None:
        match event:
            case Connected():
                self._on_connected(event)
            case Received(data):
                with suppress(Malformed):
                    self._on_message(decode(data, Message))
            case GuessFailed(total):
                tries = "1 try" if total == 1 else f"{total} tries"
                self._side.view.show(Notice(f"{tries} with a wrong code so far.", warning=True))
            case Refused():
                self._refused = event

    def _on_connected(self, connected: Connected) -> None:
        series = self._series
        if series.match and series.match.secrets.pairing != connected.secret:
            series.withdraw_offer()  # another guest has taken the seat of a silent one
        if connected.secret != self._pairing:
            self._pairing, self._paired_at = connected.secret, self._machine.now()
        self._peer_left = False
        self._sync.reconnected(self._machine.now())
        self._send(Sync(len(self._chain()), self._chain().head))
        unconfirmed = (decode(data, Message) for data in connected.unconfirmed)
        self._chats_held[:0] = (message for message in unconfirmed if isinstance(message, Chat))

    def _on_message(self, message: Message) -> None:
        series, current, chain = self._series, self._series.match, self._chain()
        assert self._pairing
        match message:
            case Sync() if self._sync.peer is None:
                self._on_sync(message)
            case Signed(raw) if self._sync.peer and not (self._leaving and not series.latest):
                series.receive(raw, self._pairing, self._channel.address())
                if series.latest:
                    self._channel.seat_taken()
            case Ready(match_id) if current and match_id == chain.match:
                current.opponent_is_ready()
            case Stored(head) if current and current.over and head == chain.head:
                current.confirm()
            case Rematch(match_id) if match_id == chain.match:
                series.wish(theirs=True)
            case Chat() if series.latest and message.id not in self._chats_seen:
                self._chats_seen.append(message.id)
                text = printable(message.text[:MAX_CHAT])
                self._side.view.show(Chatted(series.latest.table.seat.other, text))
            case Goodbye(reason):
                self._on_goodbye(reason)

    def _on_sync(self, peer: Sync) -> None:
        """Entries go first: the rest means nothing to a peer that lacks them."""
        self._sync.peer = peer
        for entry in lacking(self._chain(), peer):
            self._send(Signed(entry.raw))
        self._series.restate()
        while self._chats_held:
            self._send(self._chats_held.pop(0))

    def _on_goodbye(self, reason: Parting) -> None:
        self._peer_left, series, peer = True, self._series, self._sync.peer
        accepted = peer and peer.count == OPENING  # and left before it could send us the accept
        if not accepted and series.withdraw_offer() and reason is Parting.DECLINED:
            self._side.view.show(Notice("The guest declined the offer.", warning=True))
        series.wish(ours=False, theirs=False)

    def _on_intention(self, intention: Wish | Say) -> None:
        match = self._series.latest
        if intention is Wish.LEAVE:
            if self._leaving:
                self._leave_by = -inf  # asked twice: wait for nothing
            self._leaving = True
        elif match is None:
            return
        elif isinstance(intention, Say):
            chat = Chat(int.from_bytes(self._machine.entropy(7)), intention.text)
            (self._send if self._sync.peer else self._chats_held.append)(chat)
            self._side.view.show(Chatted(match.table.seat, intention.text))
        elif intention is Wish.RESIGN:
            match.resign()
        elif not self._peer_left:
            self._series.wish(ours=True)

    def _show_status(self) -> None:
        status, waiting = self._channel.status(), self._sync.waiting_since
        stalled = waiting is not None and self._machine.now() - waiting > TROUBLE_AFTER
        if self._peer_left:
            status = LinkStatus(Contact.LEFT)
        elif stalled and status.contact is Contact.CONNECTED:
            status = LinkStatus(Contact.WAITING)
        match = self._series.latest
        if match and status != self._status and (self._side.rematches or not match.confirmed):
            self._status = status
            self._side.view.show(status)

    def _give_up_at(self) -> float:
        """Heartbeats do not keep a seat waiting for an offer, an accept or a promised entry."""
        if self._series.latest is None:
            timeout, since = self._side.lobby_timeout, self._paired_at
        else:
            waiting = self._sync.waiting_since
            timeout = self._side.match_timeout
            since = self._channel.heard_at() if waiting is None else waiting
        return inf if timeout is None else since + timeout

    def _leave_at(self, now: float, delivering: bool) -> float:
        match = self._series.match
        if match is None or not match.over:
            return now if self._leaving else inf
        if delivering and not match.confirmed:
            return now if self._leaving else inf
        if self._side.rematches and not self._leaving:
            return inf
        if match.confirmed or self._peer_left:
            return now
        if self._leave_by is None:
            self._leave_by = now + CONFIRM_WAIT
        return self._leave_by

    def _part(self, reason: Parting) -> None:
        if self._series.match:
            self._series.match.stop_asking()
        self._send(Goodbye(reason))

    async def _see_goodbye_off(self) -> None:
        """Stay a moment so that the last words arrive, unless nobody is listening."""
        listening = not self._peer_left and self._channel.status().contact is Contact.CONNECTED
        until = self._machine.now() + (GOODBYE_WAIT if listening else 0)
        while True:
            self._channel.events()
            await self._channel.flush()
            if self._channel.delivered() or self._machine.now() >= until:
                return
            await self._sleep(until)
