"""The page's side of the socket with no browser, against a program in this process."""

import asyncio
import json
import secrets
from contextlib import asynccontextmanager, suppress
from ipaddress import ip_address

import aiohttp

from p2pfleet.start.plans import FriendPlan, Options
from p2pfleet.ui.browser.app import BrowserApp
from p2pfleet_protocol.game.squares import ROW_LETTERS
from tests.support.duel import HOST
from tests.support.programs import PATIENCE


def words(value):
    return json.dumps(value, ensure_ascii=False)


class Tab:
    """`scenes` has all that it was sent."""

    def __init__(self, http, address, keys=None):
        self.http = http
        self.origin, _, self.code = address.partition("/#")
        self.keys = keys or [secrets.token_hex(24)]
        self.scenes, self.serial, self.taken = [], 0, 0

    async def open(self):
        self.ws = await self.http.ws_connect(f"{self.origin}/socket", origin=self.origin)
        await self.ws.send_json({"keys": self.keys, "code": self.code})
        return self

    @property
    def scene(self):
        return self.scenes[-1]

    def board(self, use):
        return next(one for one in self.scene["boards"] if one.get("use") == use)

    async def read(self):
        """False once the socket is closed."""
        message = await self.ws.receive()
        if message.type is not aiohttp.WSMsgType.TEXT:
            self.close_code = message.data
            return False
        if "scene" in (sent := json.loads(message.data)):
            self.scenes.append(sent["scene"])
            self.taken = sent["taken"]
            self.serial = max(self.serial, self.taken)
            if self.scene.get("receipt"):
                with suppress(ConnectionError):
                    await self.send("receipt")
        return True

    async def until(self, condition):
        """`condition` is a function of the scene, or words to wait for."""
        holds = condition if callable(condition) else lambda scene: condition in words(scene)
        try:
            async with asyncio.timeout(PATIENCE):
                while not (self.scenes and holds(self.scene)):
                    assert await self.read(), f"closed with {self.close_code}"
        except TimeoutError:
            raise AssertionError(f"gave up on {condition}: {self.scenes[-1:]}") from None
        return self

    async def at(self, screen):
        return await self.until(lambda scene: scene["screen"] == screen)

    async def closed(self):
        async with asyncio.timeout(PATIENCE):
            while await self.read():
                pass
        return self.close_code

    async def send(self, name, **more):
        self.serial += 1
        wish = {"serial": self.serial, "moment": self.scene["moment"], "name": name} | more
        await self.ws.send_json(wish)
        return wish

    async def wish(self, name, **more):
        wish = await self.send(name, **more)
        await self.until(lambda _: self.taken >= wish["serial"])
        return wish

    async def place(self, *starts):
        """Each ship across, from that square."""
        await self.at("placing")
        for ship, start in enumerate(starts):
            await self.wish("select", number=ship)
            if self.board("place")["hulls"][ship]["down"]:
                await self.wish("turn")
            await self.wish("move", square=[-30, -30])
            await self.wish("move", square=square(start))
        await self.wish("ready")

    async def has_turn(self):
        await self.until(lambda scene: any(b.get("active") for b in scene.get("boards", ())))

    async def aim(self, name):
        for character in name:
            await self.wish("type", text=character)

    async def fire(self, name):
        await self.has_turn()
        await self.aim(name)
        before = len(self.scene["log"])
        await self.wish("enter")
        await self.until(lambda scene: f"fired at {name}" in words(scene["log"][before:]))


def may_rematch(scene):
    """Both fleets are revealed, and the match was fair."""
    return scene["screen"] == "result" and scene["actions"][-1]["enabled"]


def square(name):
    return [ROW_LETTERS.index(name[0]), int(name[1:]) - 1]


def options(home, **more):
    return Options(home, bind=ip_address("127.0.0.1"), **more)


@asynccontextmanager
async def running(http, home, start=None, **more):
    """Yields the application, and a tab that has not opened its address yet."""
    app, listening = BrowserApp(options(home, **more), menu=start is None), asyncio.Event()
    task = asyncio.create_task(app.run(start(app) if callable(start) else start, listening.set))
    await listening.wait()
    try:
        yield app, Tab(http, app.server.invitation)
    finally:
        app.quit()
        await task


async def scan(host):
    """A phone that has opened the code on the host's page."""
    await host.until("Or open: ")
    address = host.scene["blocks"][1]["lines"][-1]["text"].split()[-1]
    phone = await Tab(host.http, address).open()
    await host.until(lambda scene: scene["screen"] != "lobby")
    return phone


@asynccontextmanager
async def with_phone(http, home, rules):
    """Yields the host's tab and the phone's. The host starts."""
    plan = FriendPlan(rules, HOST, "Bo", phone=True)
    async with running(http, home, plan, name="Ann") as (_, host):
        yield host, await scan(await host.open())
