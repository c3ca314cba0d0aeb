"""`p2pfleet play`."""

import click

from p2pfleet.cli.options import Typed, bind_option, rules_options
from p2pfleet.cli.playing import (
    LEVEL,
    PLAYING,
    clock_option,
    first_option,
    player_options,
    refuse_together,
)
from p2pfleet.computer.levels import Level
from p2pfleet.start.plans import HINTED, FriendPlan, PlayPlan
from p2pfleet.wording import folded_name, parse_own_name
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.rules import Rules


@click.command("play", context_settings=PLAYING)
@rules_options
@player_options
@click.option("--level", type=LEVEL, default="medium", help="How well it plays. Default: medium.")
@click.option(
    "--friend", type=Typed("name", parse_own_name), help="Play this person, at the same keyboard."
)
@click.option(
    "--hint",
    metavar="WHO",
    help="With --friend: show where ships are likeliest to that name, or host, guest or both.",
)
@click.option("--phone", is_flag=True, help="With --friend: they play on their phone.")
@first_option
@clock_option
@bind_option
def command(
    rules: Rules,
    level: str,
    friend: str | None,
    phone: bool,
    hint: str | None,
    first: Seat | None,
    clock: int | None,
) -> PlayPlan | FriendPlan:
    """Play the computer, or a friend beside you. You are the host."""
    if friend is None and hint:
        raise click.UsageError("--hint needs --friend. Against the computer you always have hints.")
    if friend is None:
        if phone:
            raise click.UsageError("--phone needs --friend NAME: their score is kept under it.")
        return PlayPlan(rules, first, Level(level), clock)
    refuse_together("--friend", ["--level", "--auto", "--bot"], "Two people play, and no program")
    return FriendPlan(rules, first, friend, clock, _hinted(hint or "nobody", friend), phone)


def _hinted(typed: str, friend: str) -> frozenset[Seat]:
    meant = {folded_name(friend): HINTED["guest"]} | HINTED
    if (word := folded_name(typed)) not in meant:
        choices = f"Give {friend} or guest for your friend, host for yourself, or both."
        raise click.BadParameter(choices, param_hint="'--hint'")
    return meant[word]
