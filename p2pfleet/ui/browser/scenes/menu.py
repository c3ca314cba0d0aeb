"""The menu, and all that comes between it and a match: forms, joining, resuming and players."""

from collections.abc import Callable
from functools import partial
from typing import Any, Protocol

from p2pfleet.failure import Failure
from p2pfleet.model.forms import FORMS, FieldError, Form, SettingsForm
from p2pfleet.model.joining import JoinModel
from p2pfleet.model.lines import Line, problem
from p2pfleet.model.menu import (
    LISTED_ITEMS,
    NEW_PLAYER,
    MenuItem,
    Profile,
    help_pages,
)
from p2pfleet.model.organiser import OrganiserModel
from p2pfleet.model.projector import Projector
from p2pfleet.model.resuming import ResumeModel, discard_question
from p2pfleet.model.sittings import Sittings
from p2pfleet.net.addresses import address_text
from p2pfleet.report.saving import write_tournament_page
from p2pfleet.start.plans import JoinPlan, ResumePlan, TournamentPlan
from p2pfleet.start.unfinished import Saved
from p2pfleet.ui.browser.scenes.base import (
    Drawing,
    PageWish,
    Scene,
    Window,
    WindowScene,
    choices_block,
    lines_block,
)
from p2pfleet.ui.browser.scenes.history import HistoryScene
from p2pfleet.ui.browser.scenes.tournament import OrganiserScene
from p2pfleet.ui.browser.scenes.watch import ProjectorScene
from p2pfleet_protocol.game.errors import GameError

_LARGE_TILES = MenuItem.COMPUTER, MenuItem.PHONE  # the stylesheet has them first


class OwnWindow(Window, Protocol):
    """On the player's own machine, where a scene may do what the terminal's menu does."""

    profile: Profile
    sittings: Sittings

    def show(self, scene: Scene) -> None:
        """In place of all others."""


class _OwnScene(WindowScene):
    window: OwnWindow

    def __init__(self, window: OwnWindow) -> None:
        super().__init__(window)
        self.profile = window.profile
        self.message = Line("")

    def take_failure(self, failure: Failure) -> bool:
        self.message = problem(failure)
        return True

    def entry(self, label: str, value: str, hint: str, act: Callable[[str], object]) -> Drawing:
        """A line of text to type, and a button that sends it."""
        name = self.offer(label.lower(), lambda wish: act(wish.text))
        return {"kind": "entry", "label": label, "name": name, "value": value, "placeholder": hint}

    def fields(self, form: Form) -> Drawing:
        """A choice is sent as its place in the list."""

        def put(id: str, wish: PageWish) -> None:
            values = list(form.fields[id].choices or ())
            if not values or 0 <= wish.number < len(values):
                form.put(id, values[wish.number] if values else wish.text)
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
    def __init__(self, window: OwnWindow, message: Line | None = None) -> None:
        super().__init__(window)
        self.message = message or self.message
        self._latest: Saved | None = None

    async def run(self) -> None:
        self._latest = await self.profile.latest()
        self.window.changed()

    def compose(self) -> Drawing:
        def button(item: MenuItem, **more: Any) -> Drawing:
            return self.button(item.label, partial(self._open, item), key=item.key, **more)

        listed = sorted(LISTED_ITEMS, key=lambda item: item not in _LARGE_TILES)
        items = [button(item, note=item.does, icon=item.name.lower()) for item in listed]
        if latest := self._latest:
            go_on = partial(self.window.sittings.begin, ResumePlan(latest.stem))
            brief = latest.brief or latest.description
            items.insert(0, self.button("Continue", go_on, note=brief, icon="resume", primary=True))
        return {
            "screen": "menu",
            "title": "",
            "badges": [Line(self.profile.name, "text")],
            "tools": [button(MenuItem.PLAYER), self.button("Quit", self.window.back)],
            "blocks": [choices_block("", items)],
            "prompt": [self.message],
        }

    def _open(self, item: MenuItem) -> None:
        window, options = self.window, self.profile.options
        match item:
            case MenuItem.JOIN:
                window.open(JoinScene(window))
            case MenuItem.WATCH:
                window.open(ProjectorScene(window, Projector(options.home), options))
            case MenuItem.RESUME:
                window.open(ResumeScene(window))
            case MenuItem.HISTORY:
                window.open(HistoryScene(window, options))
            case MenuItem.HELP:
                window.open(HelpScene(window))
            case MenuItem.SETTINGS:  # a page's colours follow the system
                window.open(FormScene(window, SettingsForm(self.profile, ["effects"])))
            case MenuItem.PLAYER:
                window.open(PlayersScene(window))
            case _:
                window.open(FormScene(window, FORMS[item](self.profile)))


class HelpScene(_OwnScene):
    def compose(self) -> Drawing:
        pages = help_pages(self.profile.settings.rules)
        return self.sheet("how to play", *(lines_block(*page) for page in pages.items()))


class FormScene(_OwnScene):
    def __init__(self, window: OwnWindow, form: Form) -> None:
        super().__init__(window)
        self._form = form

    def compose(self) -> Drawing:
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
                options = self.profile.options
                model = OrganiserModel(options, plan, write_tournament_page)
                self.window.show(OrganiserScene(self.window, model, options))
            elif plan:
                self.window.sittings.begin(plan)
            else:
                self.window.back()


class PlayersScene(_OwnScene):
    def compose(self) -> Drawing:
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
            self.window.back()


class JoinScene(_OwnScene):
    def __init__(self, window: OwnWindow, given: JoinPlan | None = None) -> None:
        super().__init__(window)
        begin = window.sittings.begin
        self._model = JoinModel(self.profile, given, lambda _: window.changed(), begin)

    async def run(self) -> None:
        await self._model.run()

    def take_failure(self, failure: Failure) -> bool:
        return self._model.take_failure(failure)

    def compose(self) -> Drawing:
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

    def __init__(self, window: OwnWindow, given: ResumePlan | None = None) -> None:
        super().__init__(window)
        self._model = ResumeModel(self.profile, given, window.sittings.discarded)
        self._anyones = given is not None

    async def run(self) -> None:
        if plan := await self._model.load(anyones=self._anyones):
            self.window.sittings.begin(plan)
        self.window.changed()

    def take_failure(self, failure: Failure) -> bool:
        return self._model.take_failure(failure)

    def compose(self) -> Drawing:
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
        self.window.sittings.begin(self._model.resume(saved))
