"""Two people on the simulated network, for tests that script what they do."""

import asyncio
from random import Random

from p2pfleet.play.channel import LocalChannel
from p2pfleet.play.events import LinkStatus, Progress
from p2pfleet.play.participant import Wish
from p2pfleet.play.runner import Runner
from p2pfleet_protocol.encoding import decode, encode
from p2pfleet_protocol.session.messages import Message
from p2pfleet_protocol.session.offers import Terms
from tests.app.simulation.network import Air, now, simulate
from tests.app.simulation.people import Person
from tests.support.duel import SMALL


class Scene:
    def __init__(self, home):
        self.air = Air(Random(0))
        self.red = Person(self.air, home, "Red", "10.0.0.1")
        self.blue = Person(self.air, home, "Blue", "10.0.0.2")

    def start(self, rules=SMALL, first=None, think=0.0, clock=None, watchers=False, **options):
        self.red.think = self.blue.think = think
        self.red.launch(self.red.host(rules, first, clock, watchers, **options))
        self.blue.launch(self.blue.join(self.red, **options))

    async def outcomes(self):
        return await asyncio.gather(self.red.program, self.blue.program)

    async def leave(self):
        for person in (self.red, self.blue):
            person.controls.send(Wish.LEAVE)
        return await self.outcomes()


def scene_test(test):
    def run(tmp_path, monkeypatch):
        arguments = [Scene(tmp_path), monkeypatch][: test.__code__.co_argcount]
        simulate(test(*arguments), limit=3000)

    run.__name__ = test.__name__
    return run


async def until(condition):
    while not condition():
        await asyncio.sleep(0.01)


def of(person, kind):
    return [event for event in person.events if isinstance(event, kind)]


def contacts(person):
    seen = [status.contact for status in of(person, LinkStatus)]
    return [contact for at, contact in enumerate(seen) if seen[at - 1 : at] != [contact]]


def cut_off_whoever_finishes_first(scene):
    """So that the last entry is stored, but not delivered. Returns a list that gets that person."""
    first = []
    for person in (scene.red, scene.blue):

        def on_event(event, person=person):
            if event is Progress.FINISHED and not first:
                first.append(person)
                scene.air.cut = {scene.red.card.ip, scene.blue.card.ip}

        person.on_event = on_event
    return first


def tampered(scene, tamper, terms, **options):
    """Red plays honestly, as host if it has `terms`. Blue's messages pass through `tamper`.

    Returns a way to send any bytes as Blue.
    """
    ours, theirs = LocalChannel.pair(bytes(32))
    send = theirs.send
    theirs.send = lambda data: [send(encode(m)) for m in tamper(decode(data, Message))]
    for person, channel, start, given in (
        (scene.red, ours, terms, options),
        (scene.blue, theirs, None if terms else Terms(SMALL), {"attended": True}),
    ):
        runner = Runner(person.machine, person.participant(**given), channel, start)
        person.program = asyncio.ensure_future(runner.run())
    return send


FOREVER = 10**6


async def tossed(scene, **options):
    """Both place at once, and then neither fires."""
    scene.start(**options)
    for person in (scene.red, scene.blue):
        person.on_event = lambda e, p=person: e is Progress.PLACED and setattr(p, "think", FOREVER)
    await until(lambda: all(Progress.TOSSED in p.events for p in (scene.red, scene.blue)))
    return now()
