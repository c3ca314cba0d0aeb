"""Watching one match, or all of them with the standings."""

import asyncio
from functools import partial

from p2pfleet.failure import Failure
from p2pfleet.model.grids import shots_at
from p2pfleet.model.lines import Line, problem, turn_line
from p2pfleet.model.projector import Projector
from p2pfleet.model.watching import (
    players_text,
    state_text,
    watched_badge,
    watched_grid_title,
    watched_picture,
    watched_prompt,
    watched_shooter,
    watched_title,
)
from p2pfleet.net.lan import Lan
from p2pfleet.play.events import Event, Notice
from p2pfleet.play.participant import Machine
from p2pfleet.play.watching import Watched, WatchEvent
from p2pfleet.records.standings import Standings
from p2pfleet.start.plans import JoinPlan, Options
from p2pfleet.start.watch import watch_one
from p2pfleet.store.folder import Store
from p2pfleet.ui.browser.scenes.base import (
    LOG_SENT,
    Drawing,
    Window,
    WindowScene,
    board,
    lines_block,
    roster,
    table_block,
)
from p2pfleet.wording import counted, rules_label
from p2pfleet_protocol.game.battle import Seat

_DRAW_EVERY = 0.2  # seconds, however many matches move
_NOTHING = "There is no match to watch yet. To be seen here, host with watchers allowed."


def _boards(watched: Watched) -> list[Drawing]:
    audit = watched.audit
    return [
        board(
            seat,
            watched_grid_title(audit, seat),
            audit.rules,
            watched_picture(audit, seat),
            active=watched_shooter(audit) is seat.other,
            salvos=len(audit.answers(seat)),
            roster=roster(shots_at(audit, seat), audit.revealed(seat)),
        )
        for seat in Seat
    ]


def _match(watched: Watched) -> Drawing:
    audit = watched.audit
    return {
        "screen": "watch",
        "match": (audit.match or b"").hex(),
        "title": watched_title(watched),
        "badges": [watched_badge(audit)],
        "boards": _boards(watched),
        "log": [turn_line(audit, t, audit.name(t.by)) for t in audit.turns[-LOG_SENT:]],
        "prompt": watched_prompt(watched),
    }


def standings_blocks(standings: Standings) -> list[Drawing | None]:
    blocks = [
        lines_block("", [(standings.uncounted and f"Still counting {standings.uncounted}…") or ""])
    ]
    for division in standings.divisions:
        columns, *rows = [
            (place, name, won, lost) for place, name, _, won, lost, *_ in division.rows()
        ]
        rules = f": {rules_label(division.rules)}" if division.rules else ""
        cheats = ", ".join(line.name for line in division.table.players if line.forfeits)
        blocks.append(table_block(f"Standings{rules}", columns, rows))
        blocks.append(lines_block("", [problem(f"Cheated: {cheats}")] if cheats else []))
    yet = standings.divisions[0].notes().get("Yet to meet", ())
    return [*blocks, lines_block("Yet to meet", map(Line, yet))]


class WatchScene(WindowScene):
    def __init__(self, window: Window, plan: JoinPlan, options: Options) -> None:
        super().__init__(window)
        self.watched: Watched | None = None
        self.failure: Failure | None = None
        self._plan, self._options = plan, options
        self._notice = "It shows here as soon as the host has a guest."

    async def run(self) -> None:
        options = self._options
        machine, lan, timeout = Machine(Store(options.home)), Lan(options.bind), options.timeout
        try:
            await watch_one(machine, lan, self._plan, self, self._tell, timeout, timeout)
        except Failure as failure:
            self.failure = failure
        if self.failure or not (self.watched and self.watched.audit.over):
            self.window.back()

    def show(self, event: Event) -> None:
        if isinstance(event, Notice):
            self._notice = event.text
            self.window.changed()

    def _tell(self, watched: Watched, _event: WatchEvent) -> None:
        self.watched = watched
        self.window.changed()

    def compose(self) -> Drawing:
        if self.watched:
            return self.sheet("") | _match(self.watched)
        waiting = Line("Waiting for the match", "text")
        return self.sheet(
            "watch", lines_block("", [self._notice]), screen="lobby", headline=waiting
        )


class ProjectorScene(WindowScene):
    def __init__(self, window: Window, projector: Projector, options: Options) -> None:
        super().__init__(window)
        self.failure: Failure | None = None
        self._projector, self._options = projector, options
        self._enlarged: Watched | None = None
        self._due = False
        projector.tell, projector.counted = lambda *_: self._changed(), self._changed

    async def run(self) -> None:
        options = self._options
        try:
            await self._projector.run(Machine(Store(options.home)), Lan(options.bind))
        except Failure as failure:
            self.failure, self._enlarged = failure, None
            self.window.changed()

    def _changed(self) -> None:
        def draw() -> None:
            self._due = False
            self.window.changed()

        if not self._due:
            self._due = True
            asyncio.get_running_loop().call_later(_DRAW_EVERY, draw)

    def _enlarge(self, watched: Watched | None) -> None:
        self._enlarged = watched

    def compose(self) -> Drawing:
        if self._enlarged:
            self._enlarged = self._projector.after(self._enlarged)
            back = self.button("Back", partial(self._enlarge, None), name="all matches")
            return _match(self._enlarged) | {"back": back}
        return self.hall()

    def hall(self) -> Drawing:
        matches = self._projector.in_view(asyncio.get_running_loop().time())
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
        playing = counted(sum(not one.audit.over for one in matches), "match", "matches")
        nothing = Line("" if matches else _NOTHING, "text")
        return self.sheet(
            "watch",
            *standings_blocks(self._projector.standings),
            screen="hall",
            matches=tables,
            badges=[Line(f"{playing} in play", "good")],
            prompt=[
                problem(self.failure) if self.failure else nothing,
                problem(self._projector.warning),
            ],
        )
