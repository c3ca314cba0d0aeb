"""`p2pfleet join`."""

from dataclasses import replace

import click

from p2pfleet.cli.options import Typed, bind_option
from p2pfleet.cli.playing import PLAYING, player_options
from p2pfleet.start.invitations import parse_invitation, with_code
from p2pfleet.start.plans import JoinPlan


@click.command("join", short_help="Join a game on the local network.", context_settings=PLAYING)
@click.argument(
    "where", metavar="[NAME | ADDRESS]", type=Typed("address", parse_invitation), required=False
)
@click.option(
    "--code",
    type=Typed("code", lambda text: with_code(JoinPlan(), text)),
    help="The code on the host's screen.",
)
@player_options
@bind_option
def command(where: JoinPlan | None, code: JoinPlan | None) -> JoinPlan:
    """Join a game: the one on the network, NAME's, or the one at ADDRESS[:PORT]."""
    if where and code:
        return replace(where, code=code.code)
    return where or code or JoinPlan()
