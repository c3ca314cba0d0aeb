"""The menu and its forms, in lines."""

from collections.abc import Callable
from itertools import chain
from typing import TypeVar

from p2pfleet.failure import Failure
from p2pfleet.model.forms import FORMS, FieldError, Form, SettingsForm, name_field
from p2pfleet.model.joining import where_text
from p2pfleet.model.menu import NEW_PLAYER, MenuItem, Profile, help_pages
from p2pfleet.model.resuming import ResumeModel, discard_consequence
from p2pfleet.records.history import read_history
from p2pfleet.start.invitations import parse_invitation
from p2pfleet.start.plans import JoinPlan, Plan, ResumePlan, TournamentPlan
from p2pfleet.store.folder import Store
from p2pfleet.ui.plain.console import Console
from p2pfleet.ui.plain.history import history_lines
from p2pfleet_protocol.game.errors import GameError

T = TypeVar("T")


async def choose_plan(
    console: Console, profile: Profile
) -> Plan | TournamentPlan | MenuItem | None:
    """A match to play, a tournament to run, `MenuItem.WATCH` or `.BROWSER`. None is to quit."""
    items = sorted(MenuItem, key=lambda item: not item.key.isdecimal())  # each keeps its number
    while True:
        does = {MenuItem.PLAYER: f"{profile.name} is playing", MenuItem.SETTINGS: "your name"}
        lines = [*(f"{item.label}: {does.get(item, item.does)}" for item in items), "Quit"]
        if latest := await profile.latest():
            lines.append(f"Continue: {latest.description}")
        default = len(lines) - 1 if latest else None
        chosen = await console.choose("What would you like to do?", lines, default)
        if latest and chosen == default:
            return ResumePlan(latest.stem)
        if chosen is None or chosen == len(items):
            return None
        if plan := await _open(console, profile, items[chosen]):
            return plan


async def _open(
    console: Console, profile: Profile, item: MenuItem
) -> Plan | TournamentPlan | MenuItem | None:
    options = profile.options
    match item:
        case MenuItem.JOIN:
            return await _join(console, profile)
        case MenuItem.SETTINGS:
            await _fill_in(console, SettingsForm(profile, choices=()))
        case MenuItem.WATCH | MenuItem.BROWSER:
            return item
        case MenuItem.PLAYER:
            await _switch_player(console, profile)
        case MenuItem.RESUME:
            return await _resume(console, profile)
        case MenuItem.HISTORY:
            history = read_history(Store(options.home), options.player)
            console.say(*history_lines(history, draws=console.draws))
        case MenuItem.HELP:
            console.say(*chain(*help_pages(profile.settings.rules).values()))
        case _:
            return await _fill_in(console, FORMS[item](profile))
    return None


async def _fill_in(console: Console, form: Form) -> Plan | TournamentPlan | None:
    """Enter takes the form as it stands, and a field's number changes that field."""
    while True:
        lines = [f"{field.label}: {field.shown}" for field in form.fields.values()]
        chosen = await console.choose("Change a line?", [form.button, *lines, "Back"], default=0)
        if chosen == len(lines) + 1 and form.submits_on_leaving:
            chosen = 0
        if chosen is None or chosen > len(lines):
            return None
        id: str | None = list(form.fields)[chosen - 1]
        if chosen == 0:
            try:
                return form.submit()
            except FieldError as error:
                console.say(str(error))
                id = error.field
        if id:
            await _change(console, form, id)


async def _change(console: Console, form: Form, id: str) -> None:
    field = form.fields[id]
    if field.choices:
        values, labels = list(field.choices), list(field.choices.values())
        usual = values.index(field.value) if field.value in values else None
        if (chosen := await console.choose(f"{field.label}?", labels, usual)) is not None:
            form.put(id, values[chosen])
    elif typed := await console.ask(f"{field.label}? Enter keeps it as it is."):
        form.put(id, typed)
    if explained := form.explain(id):
        console.tell(explained)


async def _join(console: Console, profile: Profile) -> JoinPlan | None:
    last = f" Last time: {profile.settings.address}" if profile.settings.address else ""
    prompt = f"Type the host's address or command, or an empty line to look for games.{last}"
    if plan := await _typed(console, prompt, _invitation):
        profile.remember(address=where_text(plan) or profile.settings.address)
        if name_field(profile) and console.interactive:
            prompt = f"What is your name? Enter keeps {profile.name}."
            await _typed(console, prompt, lambda name: profile.rename(name or profile.name))
    return plan


async def _resume(console: Console, profile: Profile) -> ResumePlan | None:
    await (model := ResumeModel(profile)).load()
    if model.saved:
        chosen = await console.choose("Which?", [*(one.description for one in model.saved), "Back"])
        if chosen is None or chosen == len(model.saved):
            return None
        ways = ["Resume it", f"Discard it: {discard_consequence(model.saved[chosen])}", "Back"]
        match await console.choose("What now?", ways, default=0):
            case 0:
                return model.resume(model.saved[chosen])
            case 1:
                model.discard(model.saved[chosen])
    if model.message:
        console.tell(model.message)
    return None


async def _switch_player(console: Console, profile: Profile) -> None:
    names = profile.players()
    chosen = await console.choose("Who is playing?", [*names, NEW_PLAYER])
    if chosen == len(names):
        await _typed(console, "What is your name?", profile.switch)
    elif chosen is not None:
        try:
            profile.switch(names[chosen])
        except (GameError, Failure) as error:
            console.say(str(error))


def _invitation(line: str) -> JoinPlan:
    return parse_invitation(line) if line else JoinPlan()


async def _typed(console: Console, prompt: str, parse: Callable[[str], T]) -> T | None:
    while (line := await console.ask(prompt)) is not None:
        try:
            return parse(line)
        except (GameError, Failure) as error:
            console.say(str(error))
    return None
