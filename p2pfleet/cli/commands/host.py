"""`p2pfleet host`."""

import click

from p2pfleet.cli.options import Typed, all_of, bind_option, rules_options
from p2pfleet.cli.playing import (
    PLAYING,
    clock_option,
    first_option,
    player_options,
    refuse_together,
)
from p2pfleet.start.invitations import new_code, parse_code
from p2pfleet.start.plans import HostPlan
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.rules import Rules

listening_options = all_of(
    click.option(
        "--port",
        type=click.IntRange(0, 65535),
        metavar="N",
        help="The UDP port; 0 for any. Default: 19310, or a free one if that is taken.",
    ),
    click.option("--code", type=Typed("code", parse_code), help="Default: six random digits."),
    click.option("--open", "is_open", is_flag=True, help="Let anyone join, with no code."),
)


@click.command("host", context_settings=PLAYING)
@rules_options
@player_options
@listening_options
@first_option
@clock_option
@click.option("--watchers", is_flag=True, help="Let anyone on the network watch.")
@bind_option
def command(
    rules: Rules,
    port: int | None,
    code: str | None,
    is_open: bool,
    first: Seat | None,
    clock: int | None,
    watchers: bool,
) -> HostPlan:
    """Wait for a guest on the local network."""
    refuse_together("--code", ["--open"], "An open game has no code")
    return HostPlan(rules, first, None if is_open else code or new_code(), port, clock, watchers)
