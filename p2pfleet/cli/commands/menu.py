"""`p2pfleet` with no command. Front ends load inside the function, for a quick first frame."""

import os

from p2pfleet.cli.options import BIND
from p2pfleet.cli.playing import conclude, play_in_browser, play_in_terminal
from p2pfleet.cli.terminal import full_screen, plain_console, run
from p2pfleet.model.menu import MenuItem, Profile
from p2pfleet.start.plans import Options, TournamentPlan
from p2pfleet.store.settings import data_folder


def open_menu(browser: bool = False) -> int:
    bind = os.environ.get("P2PFLEET_BIND")
    options = Options(data_folder(), bind=BIND(bind) if bind else None)
    if browser:
        return play_in_browser(None, options)
    if full_screen(plain=False):
        from p2pfleet.ui.screen.app import FleetApp

        outcome = run((app := FleetApp(options)).run_until_done())
        code = conclude(outcome, None, told=False) if outcome else 0
        return play_in_browser(None, options) if app.to_browser else code
    from p2pfleet.cli.commands.tournament import organise
    from p2pfleet.cli.commands.watch import project
    from p2pfleet.ui.plain.menu import choose_plan

    plan = run(choose_plan(plain_console(), profile := Profile(options, menu=True)))
    if isinstance(plan, TournamentPlan):
        return organise(plan, profile.options, plain=True)
    if plan is MenuItem.BROWSER:
        return play_in_browser(None, options)
    if isinstance(plan, MenuItem):
        return project(None, profile.options, plain=True)
    return play_in_terminal(plan, profile.options, plain=True, record=None) if plan else 0
