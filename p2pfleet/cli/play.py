"""`p2pfleet play`."""

import click

from p2pfleet.cli.player_options import LEVEL, first_option, player_options
from p2pfleet.cli.rules_options import rules_options
from p2pfleet.computer.levels import Level
from p2pfleet.start.plans import PlayPlan
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.rules import Rules


@click.command("play")
@rules_options
@player_options
@click.option("--level", type=LEVEL, default="medium", help="How well it plays. Default: medium.")
@first_option
def command(rules: Rules, level: str, first: Seat | None) -> PlayPlan:
    """Play the computer. You are the host; no network is used."""
    return PlayPlan(rules, first, Level(level))
