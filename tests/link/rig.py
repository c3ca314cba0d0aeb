"""A host and guests joined by hand, with a clock that the test moves."""

from random import Random

from p2pfleet_protocol.link.endpoint import Received
from p2pfleet_protocol.link.guest import GuestLink
from p2pfleet_protocol.link.host import HostLink

CODE = "123456"
HOST_AT = ("10.0.0.1", 19310)
GUEST_AT = ("10.0.0.2", 5000)


class Rig:
    def __init__(self, code=CODE, seed=0):
        self.rng = Random(seed)
        self.now = 0.0
        self.host = HostLink(self.rng.randbytes, code=code)
        self.ends = {HOST_AT: self.host}
        self.seen = {self.host: []}
        self.log = []  # every datagram sent, as (source, target, bytes)
        self.copies = lambda source, datagram: [datagram]

    def guest(self, code=CODE, at=GUEST_AT):
        guest = self.ends[at] = GuestLink(self.rng.randbytes, [HOST_AT], code=code)
        self.seen[guest] = []
        return guest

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
                for datagram, target in end.poll(self.now):
                    self.log.append((source, target, datagram))
                    for copy in self.copies(source, datagram) if target in self.ends else ():
                        self.ends[target].receive(copy, source, self.now)
                self.seen.setdefault(end, []).extend(end.events())

    def events(self, end, kind):
        return [event for event in self.seen[end] if isinstance(event, kind)]

    def received(self, end):
        return [event.message for event in self.events(end, Received)]

    def replies_to(self, datagram, source=("10.6.6.6", 6)):
        self.host.receive(datagram, source, self.now)
        return [reply for reply, target in self.host.poll(self.now) if target == source]
