"""A host and guests joined by hand, with a clock that the test moves."""

from random import Random

from p2pfleet_protocol.link.endpoint import Received, Refused
from p2pfleet_protocol.link.guest import GuestLink
from p2pfleet_protocol.link.host import HostLink
from p2pfleet_protocol.link.watcher import WatcherLink

CODE = "123456"
HOST_AT = ("10.0.0.1", 19310)
GUEST_AT = ("10.0.0.2", 5000)
GAME = b"thisgame"


class Rig:
    def __init__(self, code=CODE, seed=0, watchers=False):
        self.rng = Random(seed)
        self.now = 0.0
        self.host = HostLink(self.rng.randbytes, code=code, game=GAME, watchers=watchers)
        self.ends = {HOST_AT: self.host}
        self.seen = {self.host: []}
        self.log = []  # every datagram sent, as (source, target, bytes)
        self.copies = lambda source, datagram: [datagram]

    def guest(self, code=CODE, at=GUEST_AT, addresses=(HOST_AT,), game=None):
        return self.add(at, GuestLink(self.rng.randbytes, addresses, code=code, game=game))

    def watcher(self, number=0, game=None):
        return self.add(("10.0.1.1", 1 + number), WatcherLink(self.rng.randbytes, [HOST_AT], game))

    def add(self, at, end):
        self.ends[at], self.seen[end] = end, []
        return end

    def paired(self):
        guest = self.guest()
        self.run(0.2)
        assert self.host.connection
        self.host.close_gate()
        return guest

    def run(self, seconds, step=0.01):
        for _ in range(round(seconds / step)):
            self.now += step
            for source, end in list(self.ends.items()):
                gallery = end.gallery if isinstance(end, HostLink) else None
                for datagram, target in end.poll(self.now) + (
                    gallery.poll(self.now) if gallery else []
                ):
                    self.log.append((source, target, datagram))
                    for copy in self.copies(source, datagram) if target in self.ends else ():
                        self.ends[target].receive(copy, source, self.now)
                self.seen.setdefault(end, []).extend(
                    end.events() + (gallery.events() if gallery else [])
                )

    def events(self, end, kind):
        return [event for event in self.seen[end] if isinstance(event, kind)]

    def obstacles(self, end):
        return [event.obstacle for event in self.events(end, Refused)]

    def received(self, end):
        return [event.message for event in self.events(end, Received)]

    def replies_to(self, datagram, source=("10.6.6.6", 6)):
        self.host.receive(datagram, source, self.now)
        return [reply for reply, target in self.host.poll(self.now) if target == source]
