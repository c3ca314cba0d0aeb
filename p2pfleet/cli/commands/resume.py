"""`p2pfleet resume`."""

from functools import partial

import click

from p2pfleet.cli.exits import complain
from p2pfleet.cli.front_ends import Mode, show
from p2pfleet.cli.options import Typed, bind_option
from p2pfleet.cli.playing import PLAYING, player_options
from p2pfleet.model.pages.resume import ResumePage
from p2pfleet.net.addresses import parse_address
from p2pfleet.start.plans import Options, ResumePlan
from p2pfleet.start.unfinished import Saved, discard, resumable_files
from p2pfleet.store.folder import Store
from p2pfleet.store.settings import data_folder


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

    def discard_it(saved: Saved) -> None:
        record = discard(Store(home), saved.stem)
        click.echo(f"Discarded {saved.stem}." + (f" Its record stays: {record}" if record else ""))

    choose = partial(ResumePage, given=ResumePlan(match), of_all_players=True, instead=discard_it)
    failure = show(Mode.PLAIN, Options(home, player=player), choose).failure
    return complain(failure) if failure else 0
