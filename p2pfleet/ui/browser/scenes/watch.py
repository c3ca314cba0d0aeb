"""Watching one match, or all of them with the standings."""

import asyncio
from collections.abc import Iterator
from functools import partial

from p2pfleet.model.grids import shots_at
from p2pfleet.model.lines import Line, problem, turn_line
from p2pfleet.model.projector import Projector, in_play
from p2pfleet.model.watching import (
    WatchModel,
    players_text,
    state_text,
    watched_badge,
    watched_grid_title,
    watched_picture,
    watched_prompt,
    watched_shooter,
    watched_title,
)
from p2pfleet.play.watching import Watched
from p2pfleet.ui.browser.scenes.base import (
    LOG_SENT,
    Json,
    NavigableScene,
    Navigator,
    board,
    lines_block,
    roster,
    table_block,
)
from p2pfleet_protocol.game.battle import Seat

_DRAW_EVERY = 0.2  # seconds, however many matches move
_NOTHING = "There is no match to watch yet. To be seen here, host with watchers allowed."


def _boards(watched: Watched) -> list[Json]:
    audit = watched.audit
    return [
        board(
            seat,
            watched_grid_title(audit, seat),
            audit.rules,
            watched_picture(audit, seat),
            active=watched_shooter(audit) is seat.other,
            salvos=len(audit.answers(seat)),
            hits=sum(turn.answer.hits for turn in audit.answers(seat)[-1:]),
            roster=roster(shots_at(audit, seat), audit.revealed(seat)),
        )
        for seat in Seat
    ]


def _match(watched: Watched, *notices: Line) -> Json:
    audit = watched.audit
    return {
        "screen": "watch",
        "match": (audit.match or b"").hex(),
        "title": watched_title(watched),
        "badges": [watched_badge(audit)],
        "boards": _boards(watched),
        "log": [turn_line(audit, t, audit.name(t.by)) for t in audit.turns[-LOG_SENT:]],
        "prompt": [*watched_prompt(watched), *notices],
    }


def _standings(projector: Projector) -> Iterator[Json | None]:
    yield lines_block("", [projector.still_counting])
    for table in projector.tables:
        heading = f"Standings: {table.rules}" if table.rules else "Standings"
        yield table_block(heading, table.rows[0], table.rows[1:])
        yield lines_block("", [table.cheats])
    yield lines_block("Yet to meet", projector.yet_to_meet)


class WatchScene(NavigableScene):
    def __init__(self, navigator: Navigator, model: WatchModel) -> None:
        super().__init__(navigator)
        self._model = model
        model.on_event, model.on_change = lambda *_: navigator.changed(), navigator.changed

    async def run(self) -> None:
        await self._model.run()
        if not self._model.has_result:
            self.navigator.back()

    def compose(self) -> Json:
        watched, notice = self._model.watched, self._model.notice
        if watched:
            return self.sheet("") | _match(watched, notice)
        waiting = Line("Waiting for the match", "text")
        return self.sheet("watch", lines_block("", [notice]), screen="lobby", headline=waiting)


class ProjectorScene(NavigableScene):
    def __init__(self, navigator: Navigator, projector: Projector) -> None:
        super().__init__(navigator)
        self._projector = projector
        self._enlarged: Watched | None = None
        self._due = False
        projector.on_event, projector.on_change = lambda *_: self._changed(), self._changed

    async def run(self) -> None:
        await self._projector.run_here(self.profile.options)
        if self._projector.failure and not self.navigator.sittings.menu:
            self.navigator.quit()  # the terminal tells it
        elif self._projector.failure:
            self._enlarged = None
            self.navigator.changed()

    def _changed(self) -> None:
        def draw() -> None:
            self._due = False
            self.navigator.changed()

        if not self._due:
            self._due = True
            asyncio.get_running_loop().call_later(_DRAW_EVERY, draw)

    def _enlarge(self, watched: Watched | None) -> None:
        self._enlarged = watched

    def compose(self) -> Json:
        if self._enlarged:
            self._enlarged = self._projector.latest_of_series(self._enlarged)
            back = self.button("Back", partial(self._enlarge, None), name="all matches")
            return _match(self._enlarged) | {"back": back}
        return self.hall()

    def hall(self) -> Json:
        projector = self._projector
        matches = projector.in_view(asyncio.get_running_loop().time())
        tables = [
            self.button(
                players_text(one.audit),
                partial(self._enlarge, one),
                name=f"enlarge {(one.audit.match or b'').hex()}",
                note=state_text(one),
                key=str(number),
            )
            | {"boards": _boards(one)}
            for number, one in enumerate(matches, 1)
        ]
        nothing = Line("" if matches else _NOTHING, "text")
        state = problem(projector.failure) if projector.failure else nothing
        return self.sheet(
            "watch",
            *_standings(projector),
            screen="hall",
            matches=tables,
            badges=[in_play(matches)],
            prompt=[state, problem(projector.warning)],
        )
