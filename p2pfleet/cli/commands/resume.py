"""`p2pfleet resume`."""

import click

from p2pfleet.cli.options import Typed, bind_option
from p2pfleet.cli.playing import PLAYING, player_options
from p2pfleet.cli.terminal import plain_console, run
from p2pfleet.net.addresses import parse_address
from p2pfleet.start.plans import Options, ResumePlan
from p2pfleet.start.unfinished import discard, resumable_files
from p2pfleet.store.folder import Store
from p2pfleet.store.settings import data_folder
from p2pfleet.ui.plain.sitting import PlainSitting


def _complete(_: click.Context, __: click.Parameter, start: str) -> list[str]:
    stems = (path.stem for path in resumable_files(Store(data_folder())))
    return [stem for stem in stems if stem.startswith(start)]


@click.command("resume", context_settings=PLAYING)
@click.argument("match", required=False, shell_complete=_complete)
@player_options
@click.option("--address", type=Typed("address", parse_address), help="Where the host is now.")
@click.option("--discard", "give_up", is_flag=True, help="Give it up for good. Its record stays.")
@bind_option
def command(match: str | None, address: tuple[str, int] | None, give_up: bool) -> ResumePlan | int:
    """Continue an unfinished match.

    MATCH is the start of its id. Add -host or -guest where both seats are on this machine.
    """
    if not give_up:
        return ResumePlan(match, address)
    home, player = data_folder(), click.get_current_context().params["player"]
    stem = run(PlainSitting(plain_console(), Options(home, player=player)).choose_match(match))
    record = discard(Store(home), stem)
    click.echo(f"Discarded {stem}." + (f" Its record stays: {record}" if record else ""))
    return 0
