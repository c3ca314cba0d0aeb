"""A tournament: the organiser's page with its rulings, and a player's between matches."""

from collections.abc import Callable
from functools import partial

from p2pfleet.model.lines import Line, problem
from p2pfleet.model.organiser import OrganiserModel
from p2pfleet.model.waiting import WaitingModel
from p2pfleet.records.tournament import TournamentStandings
from p2pfleet.ui.browser.scenes.base import (
    Json,
    NavigableScene,
    Navigator,
    choices_block,
    lines_block,
    lobby_blocks,
    table_block,
)
from p2pfleet.ui.browser.scenes.watch import ProjectorScene
from p2pfleet_protocol.tournament.organiser import NotAllowed

_LOG_LINES = 3


def _table(standings: TournamentStandings) -> list[Json | None]:
    columns, *rows = standings.rows()
    return [table_block(standings.stage, columns, rows), lines_block("", [Line(standings.key)])]


def waiting_drawing(waiting: WaitingModel) -> Json:
    standings = waiting.standings
    blocks = [
        lines_block("", [*waiting.recent, Line(waiting.own_place or standings.rules_text)]),
        *_table(standings),
        lines_block("Playing", waiting.still_playing),
    ]
    drawn = {"screen": "lobby", "title": standings.title, "headline": waiting.status_line}
    return drawn | {"blocks": blocks}


def _refusal(act: Callable[[], None]) -> Line:
    try:
        act()
    except NotAllowed as refusal:
        return problem(refusal)
    return Line("")


class OrganiserScene(ProjectorScene):
    def __init__(self, navigator: Navigator, model: OrganiserModel) -> None:
        super().__init__(navigator, model)
        self.model, self._refused = model, Line("")

    def hall(self) -> Json:
        model, drawn = self.model, super().hall()
        drawn["back"] = self.button("Back", self.navigator.back, ask=model.leaving_question())
        drawn["prompt"] = [problem(model.failure) if model.failure else self._refused]
        if (table := model.table) is None:
            return drawn | {"title": "tournament", "blocks": []}
        actions = []
        if model.in_lobby:
            actions.append(self.button("Start", self._start, key="s", primary=True))
        if model.may_rule:
            rule = partial(self.navigator.open, _RulingScene(self.navigator, model))
            actions.append(self.button("Rulings", rule, key="r"))
        news = [model.away, *list(model.log)[-_LOG_LINES:]]
        return drawn | {
            "title": table.title,
            "badges": [model.code_badge],
            "blocks": [*_table(table), lines_block("", news)],
            "notices": self._notices(table),
            "actions": actions,
        }

    def _notices(self, table: TournamentStandings) -> list[Json | None]:
        """In place of the matches, while there are none."""
        model = self.model
        if champion := model.tournament.champion:
            return [{"kind": "code", "text": champion.name}, lines_block("", ["is the champion"])]
        if not model.lobby:
            name, *pairings = model.round_lines
            return [lines_block(name, pairings)]
        return [
            *lobby_blocks(model.lobby),
            lines_block("", [Line(table.rules_text), Line(model.lobby_prompt, "text", loud=True)]),
        ]

    def _start(self) -> None:
        self._refused = _refusal(self.model.start)


class _RulingScene(NavigableScene):
    """First the match or player, and then what may be decided about them."""

    def __init__(self, navigator: Navigator, model: OrganiserModel) -> None:
        super().__init__(navigator)
        self._model, self._chosen, self._refused = model, "", Line("")

    def compose(self) -> Json:
        subjects = self._model.subjects()
        if self._chosen in subjects:
            buttons = [
                self.button(one.label, partial(self._rule, one.carry_out), ask=one.question)
                for one in self._model.rulings(subjects[self._chosen])
            ]
        else:
            buttons = [self.button(label, partial(self._choose, label)) for label in subjects]
        heading = self._chosen if self._chosen in subjects else "Rule on"
        return self.sheet("rulings", choices_block(heading, buttons), prompt=[self._refused])

    def _choose(self, label: str) -> None:
        self._chosen = label

    def _rule(self, carry_out: Callable[[], None]) -> None:
        self._refused = _refusal(carry_out)
        if not self._refused:
            self.navigator.back()
