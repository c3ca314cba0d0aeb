"""Past matches, opponents and habits, and the replay of one match."""

import asyncio
from contextlib import suppress
from functools import partial

from p2pfleet.failure import Failure
from p2pfleet.model.history import (
    LISTED_COLUMNS,
    NO_MATCHES,
    OPPONENT_COLUMNS,
    PROGRESS_COLUMNS,
    PROGRESS_KEY,
    audit_for_replay,
    habit_lines,
    habit_pictures,
    history_title,
    listed_row,
    match_sentence,
    needs_sentence,
    opponent_row,
    pair_sentence,
    progress_row,
)
from p2pfleet.model.lines import Line, problem
from p2pfleet.model.replay import ReplayModel
from p2pfleet.records.coach import PAR_KEY
from p2pfleet.records.history import History, PastMatch, read_history
from p2pfleet.records.tendencies import Tendencies
from p2pfleet.store.folder import Store
from p2pfleet.system.background import in_background
from p2pfleet.ui.browser.scenes.base import (
    Json,
    NavigableScene,
    Navigator,
    board,
    choices_block,
    lines_block,
    table_block,
)
from p2pfleet.wording import date_text
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.squares import Square

_AT_A_TIME = 8  # matches
_PLAY_EVERY = 0.9  # seconds: time for a shot to land


class HistoryScene(NavigableScene):
    def __init__(self, navigator: Navigator) -> None:
        super().__init__(navigator)
        self._history = History(None, [], [], [], None)
        self._message = Line("Reading the records…")
        self._listed = _AT_A_TIME
        self._wanted: asyncio.Queue[PastMatch] = asyncio.Queue()  # to replay

    async def run(self) -> None:
        options = self.profile.options
        self._history = await in_background(
            lambda: read_history(Store(options.home), options.player)
        )
        self._tell(Line("" if self._history.matches else NO_MATCHES))
        while True:
            past = await self._wanted.get()
            try:
                audit = await in_background(partial(audit_for_replay, options.home, past))
            except Failure as failure:
                self._tell(problem(failure.sentence))
            else:
                if self._wanted.empty() and audit.match:
                    self._tell(Line(""))
                    self.navigator.open(
                        ReplayScene(self.navigator, ReplayModel(audit, options.home))
                    )

    def compose(self) -> Json:
        history, listed = self._history, self._history.matches[: self._listed]
        replays = [
            self.button("Replay", partial(self._replay, past), name=f"replay {at}")
            if past.summary.match
            else None
            for at, past in enumerate(listed)
        ]
        opponents = history.opponents
        remarks = [
            f"{date_text(past.time)}: {match_sentence(past)}"
            for past in listed
            if needs_sentence(past)
        ]
        more = len(history.matches) > len(listed)
        return self.sheet(
            history_title(history),
            table_block("Opponents", OPPONENT_COLUMNS, list(map(opponent_row, opponents))),
            table_block("Progress", PROGRESS_COLUMNS, list(map(progress_row, opponents))),
            lines_block(
                "", [Line(PROGRESS_KEY if opponents else ""), *map(pair_sentence, history.pairs)]
            ),
            table_block("Matches", LISTED_COLUMNS, list(map(listed_row, listed)), replays),
            lines_block("", remarks),
            choices_block("", [self.button("Older matches", self._list_more)] if more else []),
            *(_habits(history.tendencies) if history.tendencies else ()),
            prompt=[self._message],
            wide=True,
        )

    def _list_more(self) -> None:
        self._listed *= 3

    def _tell(self, line: Line) -> None:
        self._message = line
        self.navigator.changed()

    def _replay(self, past: PastMatch) -> None:
        self._tell(Line("Auditing the record…"))
        self._wanted.put_nowait(past)


def _habits(habits: Tendencies) -> list[Json | None]:
    rules, pictures = habit_pictures(habits)
    maps = [board(title, title, rules, picture) for title, picture in pictures.items()]
    return [
        {"kind": "boards", "heading": "Habits", "boards": maps},
        lines_block("", habit_lines(habits)),
    ]


class ReplayScene(NavigableScene):
    def __init__(self, navigator: Navigator, model: ReplayModel) -> None:
        super().__init__(navigator)
        self.model = model
        self._moved = asyncio.Event()

    async def run(self) -> None:
        await asyncio.gather(self.model.work_out(self.navigator.changed), self._follow())

    async def _follow(self) -> None:
        """Plays on, or works out the chances where the viewer has stopped."""
        model = self.model
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(_PLAY_EVERY if model.playing else None):
                    await self._moved.wait()
            if not self._moved.is_set():
                model.tick()
            self._moved.clear()
            if not model.playing:
                await model.chances()
            self.navigator.changed()

    def compose(self) -> Json:
        model, audit = self.model, self.model.audit
        self.offer("go", lambda sent: self._go(sent.number))
        self.offer("move", lambda sent: self._move(*sent.square))
        self.offer("click", lambda sent: model.try_at(Square(*sent.square)))
        turns = audit.turns[: model.position]
        boards = [
            board(
                seat,
                model.grid_title(seat),
                audit.rules,
                model.picture(seat),
                salvos=sum(turn.by is not seat for turn in turns),
                hits=sum(turn.answer.hits for turn in turns[-1:] if turn.by is not seat),
                active=model.step.target is seat,
                use="try" if model.step.target is seat and model.may_try else "",
            )
            for seat in sorted(Seat, key=lambda seat: seat is model.viewer)  # as in the battle
        ]
        costly = [
            self.button(text, partial(self._go, review.turn.number), key=str(rank + 1))
            for rank, (review, text) in enumerate(
                zip(model.costliest, model.costly_lines(), strict=True)
            )
        ]
        return self.sheet(
            model.title,
            lines_block("", [Line(model.chances_key("The square in the crosshairs"))]),
            lines_block("Lessons", model.lesson_lines()),
            choices_block("The costliest shots", costly),
            lines_block(
                "The score", [*model.player_lines(), Line(PAR_KEY if model.reviewed else "")]
            ),
            screen="replay",
            boards=boards,
            prompt=model.story(),
            actions=self._actions(),
            clears=bool(model.cursor and self.offer("clear", lambda _: model.stop_trying())),
            slider={"at": model.position, "end": model.timeline.end, "label": model.where},
        )

    def _actions(self) -> list[Json]:
        model, lie = self.model, self.model.timeline.offence_at
        if cursor := model.cursor:
            judge = self.button("Try it", partial(model.try_at, cursor), key="Enter")
            return [judge, self.button("Done", model.stop_trying, key="t")]
        return [
            self.button("Play", self._toggle_play, key=" ", on=model.playing),
            self.button("Ships", model.toggle_ships, key="s", on=model.ships_shown),
            self.button("The lie", partial(self._go, lie), key="l")
            if lie is not None
            else self.button("Try again", model.start_trying, key="t", enabled=model.may_try),
        ]

    def _toggle_play(self) -> None:
        self.model.toggle_play()
        self._moved.set()

    def _go(self, position: int) -> None:
        self.model.go(position)
        self._moved.set()

    def _move(self, rows: int, columns: int) -> None:
        if self.model.cursor:
            self.model.move(rows, columns)
        else:
            self._go(self.model.position + columns + 10 * rows)
