"""The menu, and all that comes between it and a match: forms, joining, resuming and players."""

from collections.abc import Callable
from functools import partial
from typing import Any

from p2pfleet.failure import Failure
from p2pfleet.model.forms import FORMS, FieldError, Form, SettingsForm
from p2pfleet.model.joining import JoinModel
from p2pfleet.model.lines import Line, problem
from p2pfleet.model.menu import LISTED_ITEMS, NEW_PLAYER, MenuItem, help_pages
from p2pfleet.model.organiser import OrganiserModel
from p2pfleet.model.projector import Projector
from p2pfleet.model.resuming import ResumeModel, discard_question
from p2pfleet.net.addresses import address_text
from p2pfleet.report.saving import write_tournament_page
from p2pfleet.start.plans import JoinPlan, ResumePlan, TournamentPlan
from p2pfleet.start.unfinished import Saved
from p2pfleet.ui.browser.scenes.base import (
    Json,
    NavigableScene,
    Navigator,
    PageInput,
    choices_block,
    lines_block,
)
from p2pfleet.ui.browser.scenes.history import HistoryScene
from p2pfleet.ui.browser.scenes.tournament import OrganiserScene
from p2pfleet.ui.browser.scenes.watch import ProjectorScene
from p2pfleet_protocol.game.errors import GameError

_LARGE_TILES = MenuItem.COMPUTER, MenuItem.PHONE  # the stylesheet has them first


class _OwnScene(NavigableScene):
    message = Line("")

    def take_failure(self, failure: Failure) -> bool:
        self.message = problem(failure)
        return True

    def entry(self, label: str, value: str, hint: str, act: Callable[[str], object]) -> Json:
        """A line of text to type, and a button that sends it."""
        name = self.offer(label.lower(), lambda sent: act(sent.text))
        return {"kind": "entry", "label": label, "name": name, "value": value, "placeholder": hint}

    def fields(self, form: Form) -> Json:
        """A choice is sent as its place in the list."""

        def put(id: str, sent: PageInput) -> None:
            values = list(form.fields[id].choices or ())
            if not values or 0 <= sent.number < len(values):
                form.put(id, values[sent.number] if values else sent.text)
                self.message = Line("")

        drawn = [
            {
                "name": self.offer(f"put {id}", partial(put, id)),
                "label": field.label,
                "value": field.shown,
                "choices": field.choices and list(field.choices.values()),
                "note": field.note,
                "placeholder": field.placeholder,
                "detail": field.of_rules,
            }
            for id, field in form.fields.items()
        ]
        return {"kind": "fields", "fields": drawn}


class MenuScene(_OwnScene):
    def __init__(self, navigator: Navigator, message: Line | None = None) -> None:
        super().__init__(navigator)
        self.message = message or self.message
        self._latest: Saved | None = None

    async def run(self) -> None:
        self._latest = await self.profile.latest()
        self.navigator.changed()

    def compose(self) -> Json:
        def button(item: MenuItem, **more: Any) -> Json:
            return self.button(item.label, partial(self._open, item), key=item.key, **more)

        listed = sorted(LISTED_ITEMS, key=lambda item: item not in _LARGE_TILES)
        items = [button(item, note=item.does, icon=item.name.lower()) for item in listed]
        if latest := self._latest:
            go_on = partial(self.navigator.sittings.begin, ResumePlan(latest.stem))
            brief = latest.brief or latest.description
            items.insert(0, self.button("Continue", go_on, note=brief, icon="resume", primary=True))
        return {
            "screen": "menu",
            "title": "",
            "badges": [Line(self.profile.name, "text")],
            "tools": [button(MenuItem.PLAYER), self.button("Quit", self.navigator.back)],
            "blocks": [choices_block("", items)],
            "prompt": [self.message],
        }

    def _open(self, item: MenuItem) -> None:
        navigator = self.navigator
        match item:
            case MenuItem.JOIN:
                navigator.open(JoinScene(navigator))
            case MenuItem.WATCH:
                navigator.open(ProjectorScene(navigator, Projector(self.profile.options.home)))
            case MenuItem.RESUME:
                navigator.open(ResumeScene(navigator))
            case MenuItem.HISTORY:
                navigator.open(HistoryScene(navigator))
            case MenuItem.HELP:
                navigator.open(HelpScene(navigator))
            case MenuItem.SETTINGS:  # a page's colours follow the system
                navigator.open(FormScene(navigator, SettingsForm(self.profile, ["effects"])))
            case MenuItem.PLAYER:
                navigator.open(PlayersScene(navigator))
            case _:
                navigator.open(FormScene(navigator, FORMS[item](self.profile)))


class HelpScene(_OwnScene):
    def compose(self) -> Json:
        pages = help_pages(self.profile.settings.rules)
        return self.sheet("how to play", *(lines_block(*page) for page in pages.items()))


class FormScene(_OwnScene):
    def __init__(self, navigator: Navigator, form: Form) -> None:
        super().__init__(navigator)
        self._form = form

    def compose(self) -> Json:
        form = self._form
        drawn = self.sheet(
            form.title,
            self.fields(form),
            lines_block("", [form.explain("")]),
            prompt=[self.message],
            actions=[self.button(form.button, self._submit, primary=True, key="Enter")],
        )
        if form.submits_on_leaving:
            drawn["back"] = self.button("Back", self._submit)
        return drawn

    def _submit(self) -> None:
        try:
            plan = self._form.submit()
        except FieldError as error:
            self.message = problem(error)
        else:
            if isinstance(plan, TournamentPlan):
                model = OrganiserModel(self.profile.options, plan, write_tournament_page)
                self.navigator.show(OrganiserScene(self.navigator, model))
            elif plan:
                self.navigator.sittings.begin(plan)
            else:
                self.navigator.back()


class PlayersScene(_OwnScene):
    def compose(self) -> Json:
        players = [
            self.button(name, partial(self._switch, name), name=f"player {at}")
            for at, name in enumerate(self.profile.players())
        ]
        return self.sheet(
            MenuItem.PLAYER.label,
            choices_block("Who is playing?", players),
            self.entry(NEW_PLAYER, "", "their name", self._switch),
            prompt=[self.message or Line("Each player has a history of their own.")],
        )

    def _switch(self, name: str) -> None:
        try:
            self.profile.switch(name)
        except (GameError, Failure) as error:
            self.message = problem(error)
        else:
            self.navigator.back()


class JoinScene(_OwnScene):
    def __init__(self, navigator: Navigator, given: JoinPlan | None = None) -> None:
        super().__init__(navigator)
        begin = navigator.sittings.begin
        self._model = JoinModel(self.profile, given, lambda _: navigator.changed(), begin)

    async def run(self) -> None:
        await self._model.run()

    def take_failure(self, failure: Failure) -> bool:
        return self._model.take_failure(failure)

    def compose(self) -> Json:
        model = self._model
        games = [
            self.button(
                listed.game.listing.name,
                partial(model.choose, row),
                name=f"game {listed.game.id.hex()}",
                enabled=not listed.obstacle,
                note=listed.obstacle
                or " · ".join([*listed.facts, address_text(listed.game.addresses[0])]),
                icon="host",
            )
            for row, listed in enumerate(model.games)
        ]
        code = self.entry("Code", "", "from the host's screen", model.enter_code) | {"focus": True}
        hint = "a name, an address, or the host's command"
        return self.sheet(
            "join a game",
            self.fields(model.name_form) if model.name_form.fields else None,
            choices_block("Games on this network", games) or {"kind": "radar"},
            self.entry("Or type", model.address, hint, model.enter_address),
            code if model.needs_code else None,
            prompt=[model.message],
        )


class ResumeScene(_OwnScene):
    """`given` is the command line's, which may mean any player's match."""

    def __init__(self, navigator: Navigator, given: ResumePlan | None = None) -> None:
        super().__init__(navigator)
        self._model = ResumeModel(self.profile, given, navigator.sittings.discarded)
        self._anyones = given is not None

    async def run(self) -> None:
        if plan := await self._model.load(all_players=self._anyones):
            self.navigator.sittings.begin(plan)
        self.navigator.changed()

    def take_failure(self, failure: Failure) -> bool:
        return self._model.take_failure(failure)

    def compose(self) -> Json:
        matches = [
            self.button(
                one.brief or one.stem,
                partial(self._resume, one),
                name=f"resume {one.stem}",
                note=one.description,
                icon="resume",
                beside=self.button(
                    "Discard",
                    partial(self._model.discard, one),
                    name=f"discard {one.stem}",
                    ask=discard_question(one),
                ),
            )
            for one in self._model.saved
        ]
        block = choices_block("Unfinished matches", matches)
        return self.sheet("resume", block, prompt=[self._model.message])

    def _resume(self, saved: Saved) -> None:
        self.navigator.sittings.begin(self._model.resume(saved))
