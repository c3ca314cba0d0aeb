"""`python -m tests.app.ui.animation docs/play.gif` films the end of a real match over loopback.

The moves are scripted. The effects' clock is moved by hand, so a busy machine loses no frame.
"""

import asyncio
import sys
import tempfile
from pathlib import Path
from unittest.mock import patch

from PIL import Image

from p2pfleet.start.plans import HostPlan, JoinPlan
from p2pfleet.ui.screen import base_app
from p2pfleet.ui.screen.palette import NIGHT
from p2pfleet.ui.screen.widgets import grid as grid_module
from p2pfleet.ui.screen.widgets.animation import FRAMES_A_SECOND
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.presets import CLASSIC
from tests.app.ui.camera import photograph
from tests.app.ui.driving import driving

SIZE = (118, 43)
ANNS_FLEET = "B2 across, D9 down, E2 down, I4 across, E5 across"
BOS_FLEET = "C2 down, A5 across, I6 across, D9 down, E5 across"
ANNS_SHOTS = "d4 g7 e2 d2 c2 b2 f2 g2 c7 a6 a7 a8 a5 h4 e9 d9 f9 j3 i7 i6 i8 f5 e6 e5"
BOS_SHOTS = "f7 c4 g4 f2 e2 g2 h7 a8 j2 d6 c10 h1 b5 b4 j9 d1 g10 a1 h5 c8 f9 e8 e9"
FILMED = 4  # of Ann's turns


class Studio:
    def __init__(self, player):
        self.player, self.now, self.frames = player, 0.0, []

    async def hold(self, seconds):
        await self.player.pilot.pause(2 / FRAMES_A_SECOND)
        self.frames.append((photograph(self.player), round(seconds * 1000)))

    async def roll(self):
        while any(grid.playing for grid in self.player.app.screen.query(grid_module.GridView)):
            await self.hold(1 / FRAMES_A_SECOND)
            self.now += 1 / FRAMES_A_SECOND
            await asyncio.sleep(2 / FRAMES_A_SECOND)

    async def turn(self, shooter, square, filmed):
        await shooter.our_turn()
        await shooter.press(*square)
        if filmed:
            await self.hold(0.7 if shooter is self.player else 0.4)
        await shooter.press("enter")
        name = "You" if shooter is self.player else "Bo"
        await self.player.until(f"{name} fired at {square.upper()}:")
        if filmed:
            await self.roll()
        self.now += 1


async def shoot(home):
    plan = HostPlan(CLASSIC, Seat.HOST, None, 0)
    async with driving(home / "ann", plan, SIZE, effects=True, name="Ann", fleet=ANNS_FLEET) as ann:
        await ann.until("p2pfleet join")
        port = int(ann.sitting.hosting.commands[0].split()[2].rpartition(":")[2])
        joining, studio = JoinPlan((("127.0.0.1", port),)), Studio(ann)
        async with driving(home / "bo", joining, name="Bo", fleet=BOS_FLEET) as bo:
            with patch.object(grid_module, "monotonic", lambda: studio.now):
                await asyncio.gather(ann.reach("BattlePage"), bo.reach("BattlePage"))
                shots, replies = ANNS_SHOTS.split(), BOS_SHOTS.split()
                for at, square in enumerate(shots):
                    left = len(shots) - at
                    await studio.turn(ann, square, left <= FILMED)
                    if left == FILMED:
                        await bo.press("/", *"You'll never find the last one", "enter")
                        await ann.until("never find")
                        await studio.hold(0.8)
                    if left > 1:
                        await studio.turn(bo, replies[at], left <= FILMED)
            await ann.reach("ResultPage")
            await bo.reach("ResultPage")
            await bo.press("r")
            await ann.until("offers a rematch")
            await ann.until(lambda: ann.match.ending.reviewed)
            await studio.hold(4)
    return studio.frames


def save(frames, target):
    """One palette for all, so that each frame need hold only what changed."""
    pictures, durations = zip(*frames, strict=True)
    width, height = pictures[0].size
    samples = pictures[::6] + pictures[-1:]
    sheet = Image.new("RGB", (width, height * len(samples)))
    for at, picture in enumerate(samples):
        sheet.paste(picture, (0, at * height))
    colours = sheet.quantize(128)
    first, *rest = (one.quantize(palette=colours, dither=Image.Dither.NONE) for one in pictures)
    first.save(target, save_all=True, append_images=rest, duration=durations, loop=0)


if __name__ == "__main__":
    base_app.palette_for = lambda *_: NIGHT  # whatever terminal this runs in
    with tempfile.TemporaryDirectory() as folder:
        save(asyncio.run(shoot(Path(folder))), sys.argv[1])
