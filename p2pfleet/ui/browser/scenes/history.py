"""Past matches, opponents and habits, and the replay of one match."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from functools import partial

from p2pfleet.failure import Failure
from p2pfleet.model.grids import Picture
from p2pfleet.model.history import (
    MATCH_COLUMNS,
    PROGRESS_COLUMNS,
    PROGRESS_KEY,
    match_row,
    pair_sentence,
    progress_row,
    replayed,
)
from p2pfleet.model.lines import Line, problem
from p2pfleet.model.replay import ReplayModel
from p2pfleet.records.coach import PAR_KEY
from p2pfleet.records.history import History, PastMatch, read_history
from p2pfleet.records.tendencies import Tendencies
from p2pfleet.start.plans import Options
from p2pfleet.store.folder import Store
from p2pfleet.system.background import in_background
from p2pfleet.ui.browser.scenes.base import (
    Drawing,
    Window,
    WindowScene,
    board,
    choices_block,
    lines_block,
    table_block,
)
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.presets import CLASSIC
from p2pfleet_protocol.game.squares import Square

_AT_A_TIME = 8  # matches
_PLAY_EVERY = 0.9  # seconds: time for a shot to land
_CHANCES_KEY = (
    "Numbers are the chances that the shooter could know, in %. Crosshairs mark a better shot."
)


class HistoryScene(WindowScene):
    def __init__(self, window: Window, options: Options) -> None:
        super().__init__(window)
        self._options = options
        self._history = History(None, [], [], [], None)
        self._message = Line("Reading the records…")
        self._listed = _AT_A_TIME
        self._wanted: asyncio.Queue[PastMatch] = asyncio.Queue()  # to replay

    async def run(self) -> None:
        options = self._options
        self._history = await in_background(
            lambda: read_history(Store(options.home), options.player)
        )
        self._tell(Line("" if self._history.matches else "No match has been played yet."))
        while True:
            past = await self._wanted.get()
            try:
                audit = await in_background(partial(replayed, options.home, past))
            except Failure as failure:
                self._tell(problem(failure.sentence))
            else:
                if self._wanted.empty() and audit.match:
                    self._tell(Line(""))
                    self.window.open(ReplayScene(self.window, ReplayModel(audit, options.home)))

    def compose(self) -> Drawing:
        history, listed = self._history, self._history.matches[: self._listed]
        kept = [at for at, column in enumerate(MATCH_COLUMNS) if column != "Match"]
        replays = [
            self.button("Replay", partial(self._replay, past), name=f"replay {at}")
            if past.summary.match
            else None
            for at, past in enumerate(listed)
        ]
        rows = [[row[at] for at in kept] for row in map(match_row, listed)]
        notes = [Line(PROGRESS_KEY)] if history.opponents else []
        more = len(history.matches) > len(listed)
        return self.sheet(
            f"{history.whose}'s history" if history.whose else "history",
            table_block("Opponents", PROGRESS_COLUMNS, list(map(progress_row, history.opponents))),
            lines_block("", [*notes, *map(pair_sentence, history.pairs)]),
            table_block("Matches", [MATCH_COLUMNS[at] for at in kept], rows, replays),
            choices_block("", [self.button("Older matches", self._list_more)] if more else []),
            *(_habits(history.tendencies) if history.tendencies else ()),
            prompt=[self._message],
            wide=True,
        )

    def _list_more(self) -> None:
        self._listed *= 3

    def _tell(self, line: Line) -> None:
        self._message = line
        self.window.changed()

    def _replay(self, past: PastMatch) -> None:
        self._tell(Line("Auditing the record…"))
        self._wanted.put_nowait(past)


def _habits(habits: Tendencies) -> list[Drawing | None]:
    grid, maps = replace(CLASSIC, rows=habits.rows, columns=habits.columns), []
    for one in habits.ships, habits.first_shots:
        top = max(one.shares.values())
        counts = {s: str(round(share * habits.matches)) for s, share in one.shares.items()}
        picture = Picture(labels=counts, heat={s: n / top for s, n in one.shares.items()})
        maps.append(board(one.title, one.title, grid, picture))
    basis = Line(f"{habits.basis} A number counts the matches.")
    return [
        {"kind": "boards", "heading": "Habits", "boards": maps},
        lines_block("", [habits.ships.sentence, habits.first_shots.sentence, basis]),
    ]


class ReplayScene(WindowScene):
    def __init__(self, window: Window, model: ReplayModel) -> None:
        super().__init__(window)
        self.model = model
        self._playing = False
        self._moved = asyncio.Event()

    async def run(self) -> None:
        await asyncio.gather(self.model.work_out(self.window.changed), self._follow())

    async def _follow(self) -> None:
        """Plays on, or works out the chances where the viewer has stopped."""
        model, timeline = self.model, self.model.timeline
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(_PLAY_EVERY if self._playing else None):
                    await self._moved.wait()
            if not self._moved.is_set():
                model.go(model.position + 1)
                self._playing = model.position not in (timeline.end, timeline.offence_at)
            self._moved.clear()
            if not self._playing:
                await model.chances()
            self.window.changed()

    def compose(self) -> Drawing:
        model, audit = self.model, self.model.audit
        self.offer("go", lambda wish: self._go(wish.number))
        self.offer("move", lambda wish: self._move(*wish.square))
        self.offer("click", lambda wish: self._try(Square(*wish.square)))
        turns = audit.turns[: model.position]
        boards = [
            board(
                seat,
                model.grid_title(seat),
                audit.rules,
                model.picture(seat),
                salvos=sum(turn.by is not seat for turn in turns),
                active=model.step.target is seat,
                use="try" if model.step.target is seat and model.may_try else "",
            )
            for seat in Seat
        ]
        costly = [
            self.button(text, partial(self._go, review.turn.number), key=str(rank + 1))
            for rank, (review, text) in enumerate(
                zip(model.costliest, model.costly_lines(), strict=True)
            )
        ]
        return self.sheet(
            model.title,
            lines_block("", [Line(_CHANCES_KEY)] if model.step.turn and not model.cursor else []),
            lines_block("Lessons", model.lesson_lines()),
            choices_block("The costliest shots", costly),
            lines_block("The score", [*model.player_lines(), Line(PAR_KEY * model.reviewed)]),
            screen="replay",
            boards=boards,
            prompt=model.story(),
            actions=self._actions(),
            slider={"at": model.position, "end": model.timeline.end, "label": model.where},
        )

    def _actions(self) -> list[Drawing]:
        model, lie = self.model, self.model.timeline.offence_at
        if cursor := model.cursor:
            judge = self.button("Try it", partial(self._try, cursor), key="Enter")
            return [judge, self.button("Done", model.stop_trying, key="t")]
        play = partial(self._go, model.position % model.timeline.end, playing=not self._playing)
        return [
            self.button("Play", play, key=" ", on=self._playing),
            self.button("Ships", self._show_ships, key="s", on=model.ships_shown),
            self.button("The lie", partial(self._go, lie), key="l")
            if lie is not None
            else self.button("Try again", self._try, key="t", enabled=model.may_try),
        ]

    def _go(self, position: int, *, playing: bool = False) -> None:
        self.model.go(position)
        self._playing = playing
        self._moved.set()

    def _move(self, rows: int, columns: int) -> None:
        if self.model.cursor:
            self.model.move(rows, columns)
        else:
            self._go(self.model.position + columns + 10 * rows)

    def _try(self, square: Square | None = None) -> None:
        self._go(self.model.position)
        self.model.start_trying()
        if square and self.model.cursor and self.model.audit.rules.contains(square):
            self.model.try_again((square,))

    def _show_ships(self) -> None:
        self.model.ships_shown = not self.model.ships_shown
