"""A bot that is seated again and again, as in a tournament."""

import asyncio

from p2pfleet.bots.commands import parse_command
from p2pfleet.bots.player import BotPlayer
from p2pfleet.play.events import Seated, SeatState
from p2pfleet.play.participant import Controls, Participant
from p2pfleet_protocol.fairplay.record import audit
from tests.app.bots.support import Script
from tests.support.duel import HOST
from tests.support.programs import PATIENCE
from tests.support.records import won_by


def test_after_a_match_with_no_end_the_next_has_a_fresh_process(tmp_path):
    script, match = Script(tmp_path), audit(won_by(HOST).record)

    async def two_matches():
        participant = Participant("Ann", None, None, Controls())
        bot = BotPlayer(parse_command(script.command), PATIENCE, participant)
        for _ in range(2):
            bot.show(Seated(SeatState(HOST, match), resumed=False))
            await bot.place(match.rules)
        await bot.close()

    asyncio.run(two_matches())
    assert len({message["pid"] for message in script.heard}) == 2
