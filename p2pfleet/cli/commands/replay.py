"""`p2pfleet replay`."""

import click

from p2pfleet.cli.playing import plain_console
from p2pfleet.cli.record_arguments import RECORD_HELP, one_match, record_arguments
from p2pfleet.cli.terminal import full_screen, progress, run
from p2pfleet.model.replay import ReplayModel
from p2pfleet.start.plans import Options
from p2pfleet.store.settings import data_folder


@click.command("replay", epilog=RECORD_HELP)
@record_arguments("[RECORD]")
@click.option("--plain", is_flag=True, help="Lines of text in place of the full screen.")
def command(names: tuple[str, ...], player: str | None, plain: bool) -> None:
    """Step through a match, with a review of each shot. Default: the last match."""
    _, audit = one_match(names, player)
    if full_screen(plain):
        from p2pfleet.ui.screen.app import FleetApp

        run(FleetApp(Options(data_folder()), audit).sit())
    else:
        from p2pfleet.records.review import review_match
        from p2pfleet.ui.plain.replay import replay

        reviews = list(progress(review_match(audit), len(audit.turns), "Reviewing", least=10))
        run(replay(plain_console(), ReplayModel(audit, data_folder(), reviews)))
