"""What a player is told of the opponent before a match."""

import asyncio
import threading

import pytest

from p2pfleet.play.events import Notice, Seated
from p2pfleet.records import cache, history
from p2pfleet.start.introduction import IntroductionView, introduction
from tests.support.duel import GUEST, HOST, KEYS, NAMES, Duel, key_from
from tests.support.programs import PATIENCE
from tests.support.records import STRANGER, fill
from tests.support.states import state_of

CHEATED = Notice("Warning: this key has cheated against you 1 time.", warning=True)


def state_with(key, name):
    return state_of(
        HOST, Duel(seed=9, keys=KEYS | {GUEST: key}, names=NAMES | {GUEST: name}, format=1)
    )


@pytest.mark.parametrize(
    ("key", "name", "expected"),
    [
        (
            KEYS[GUEST],
            "Blue",
            [
                CHEATED,
                Notice("You have played Blue 4 times: you won 2 and lost 1."),
            ],
        ),
        (
            STRANGER[GUEST],
            "Green",
            [Notice("You have played Green 1 time, last as Blue: you won 1 and lost 0.")],
        ),
        (key_from("new"), "Green", [Notice("You have not played Green before.")]),
        (
            key_from("new"),
            "ＢＬ\u200bÜE",
            [
                Notice("Warning: the ＢＬ\u200bÜE that you played before had another key.", True),
                Notice("You have not played this ＢＬ\u200bÜE before."),
            ],
        ),
    ],
    ids=["known", "renamed", "new", "impostor"],
)
def test_an_opponent_is_introduced_by_what_the_records_say(home, key, name, expected):
    assert introduction(state_with(key, name), history.past_matches(fill(home))) == expected


async def test_a_slow_history_delays_only_the_score_and_only_by_this_opponents_matches(
    home, monkeypatch
):
    shown, go_on, audited = asyncio.Queue(), threading.Event(), []
    judge = cache.judge

    def slowly(path):
        go_on.wait(PATIENCE)
        audited.append(path)
        return judge(path)

    class View:
        show = shown.put_nowait

    async def next_shown():
        return await asyncio.wait_for(shown.get(), PATIENCE)

    monkeypatch.setattr(cache, "judge", slowly)
    IntroductionView(View, store := fill(home), store).show(
        seated := Seated(state_with(KEYS[GUEST], "Blue"), False)
    )
    assert await next_shown() is seated
    assert (await next_shown(), audited) == (Notice("You have played Blue 4 times."), [])
    go_on.set()
    assert await next_shown() == CHEATED
    assert await next_shown() == Notice("Against Blue you have won 2 and lost 1.")
    assert len(audited) == 4
