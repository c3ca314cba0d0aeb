"""The page's side of the server, with no browser, against a program in this process."""

import asyncio
import json
import secrets
from contextlib import asynccontextmanager

import aiohttp
import msgspec

from p2pfleet.start.plans import FriendPlan
from p2pfleet.ui.browser.app import BrowserApp
from p2pfleet.ui.browser.scene import Scene
from p2pfleet.ui.browser.server import KEY_HEADER
from p2pfleet_protocol.game.squares import ROW_LETTERS
from tests.app.model.person import options
from tests.support.duel import HOST
from tests.support.programs import PATIENCE

GONE = "gone"  # in place of a reason, when the program no longer answers


def words(value):
    return json.dumps(value, ensure_ascii=False)


def in_full(value):
    """A scene as dictionaries and lists, with even the fields that the JSON leaves out."""
    if isinstance(value, msgspec.Struct):
        tag = value.__struct_config__.tag
        return ({"kind": tag} if tag else {}) | in_full(msgspec.structs.asdict(value))
    if isinstance(value, dict):
        return {key: in_full(its) for key, its in value.items()}
    return list(map(in_full, value)) if isinstance(value, list | tuple) else value


class Tab:
    """Like a real page it always has a request open. `scenes` has all that it was sent."""

    def __init__(self, http, address, keys=None):
        self.http = http
        self.origin, _, self.code = address.partition("/#")
        self.keys = keys or [secrets.token_hex(24)]
        self.scenes, self.serial, self.seen = [], 0, ""
        self.hidden = False
        self._listening, self._changed = None, asyncio.Event()

    async def open(self):
        """Load the page, or load it again."""
        await self.fall_silent()
        self.id, self.key, self.reason, self.seen = secrets.token_hex(8), "", None, ""
        if entered := await self._ask("/enter", tab=self.id, keys=self.keys, code=self.code):
            self.key = entered["key"]
            self._listening = asyncio.create_task(self._listen())
        return self

    async def fall_silent(self):
        """Ask for nothing more, as a phone that is locked."""
        if self._listening:
            self._listening.cancel()
            await asyncio.wait([self._listening])

    async def hide(self, hidden=True):
        """Go behind another application, where a page may still run for a while."""
        self.hidden = hidden
        await self.wish("nothing")

    def post(self, path, **request):
        headers = {"Origin": self.origin, KEY_HEADER: self.key} | request.pop("headers", {})
        return self.http.post(self.origin + path, headers=headers, **request)

    async def _ask(self, path, **body):
        try:
            async with self.post(path, json=body) as response:
                answer = await response.json() if response.status != 204 else None
        except (aiohttp.ClientError, RuntimeError):  # the second, once the session is closed
            answer = {"reason": GONE}
        self._changed.set()
        self.reason = (answer or {}).get("reason")
        return None if self.reason else answer

    async def _exchange(self, *inputs):
        request = {"tab": self.id, "seen": self.seen, "inputs": inputs, "hidden": self.hidden}
        if answer := await self._ask("/exchange", **request):
            self.seen = answer["tag"]
            self.scenes.append(in_full(msgspec.convert(answer["scene"], Scene)))

    async def _listen(self):
        while not self.reason:
            await self._exchange()

    @property
    def scene(self):
        return self.scenes[-1]

    def board(self, use):
        return next(one for one in self.scene["boards"] if one["use"] == use)

    def buttons(self):
        """Every button of the scene, by its name."""
        found = {}

        def gather(value):
            if isinstance(value, dict) and "enabled" in value:
                found[value["name"]] = value
            if isinstance(value, dict | list):
                for its in value.values() if isinstance(value, dict) else value:
                    gather(its)

        gather(self.scene)
        return found

    async def until(self, condition):
        """`condition` is a function of the scene, or words to wait for."""
        holds = condition if callable(condition) else lambda scene: condition in words(scene)
        try:
            async with asyncio.timeout(PATIENCE):
                while not (self.scenes and holds(self.scene)):
                    assert not self.reason, f"{self.reason}: {self.scenes[-1:]}"
                    await self._next_answer()
        except TimeoutError:
            raise AssertionError(f"gave up on {condition}: {self.scenes[-1:]}") from None
        return self

    async def _next_answer(self):
        self._changed.clear()
        await self._changed.wait()

    async def at(self, screen):
        return await self.until(lambda scene: scene["screen"] == screen)

    async def closed(self):
        """Wait until it is turned away or the program has gone, and return the reason."""
        async with asyncio.timeout(PATIENCE):
            while not self.reason:
                await self._next_answer()
        return self.reason

    async def wish(self, name, **more):
        """Send an input, and return it once the program has taken it."""
        self.serial += 1
        sent = {"serial": self.serial, "moment": self.scene["moment"], "name": name} | more
        await self.fall_silent()
        await self._exchange(sent)
        self._listening = asyncio.create_task(self._listen())
        return sent

    async def confirm(self, name):
        """Press a command, and answer its question with yes."""
        await self.wish(name)
        await self.wish(f"yes {name}")

    async def download(self, name):
        """Press a command that makes a file, and return the file's name and bytes."""
        await self.wish(name)
        await self.until(lambda scene: scene["download"])
        async with self.post("/download") as response:
            file = response.headers["File-Name"], await response.read()
        await self.until(lambda scene: not scene["download"])
        return file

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
        await self.until(lambda scene: any(board["active"] for board in scene["boards"]))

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
    return any(one["name"] == "rematch" and one["enabled"] for one in scene["actions"])


def square(name):
    return [ROW_LETTERS.index(name[0]), int(name[1:]) - 1]


@asynccontextmanager
async def running(http, home, first=None, **more):
    """Yields the application, and a tab that has not opened its address yet."""
    app, listening = BrowserApp(options(home, **more), first), asyncio.Event()
    task = asyncio.create_task(app.run(listening.set))
    await listening.wait()
    try:
        yield app, Tab(http, app.server.invitation(app.seat))
    finally:
        app.navigation.quit()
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
