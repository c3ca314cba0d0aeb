"""`p2pfleet join`."""

import click

from p2pfleet.cli.params import Typed, bind_option
from p2pfleet.cli.player_options import player_options
from p2pfleet.net.addresses import parse_address
from p2pfleet.start.codes import parse_code
from p2pfleet.start.plans import JoinPlan


@click.command("join")
@click.argument("address", type=Typed("address", parse_address), required=False)
@click.option("--code", type=Typed("code", parse_code), help="The code on the host's screen.")
@player_options
@bind_option
def command(address: tuple[str, int] | None, code: str | None) -> JoinPlan:
    """Join a game, found on the network or at ADDRESS[:PORT]."""
    return JoinPlan((address,) if address else (), code)
