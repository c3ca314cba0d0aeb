"""`p2pfleet rules`."""

import click

from p2pfleet.cli.options import Word
from p2pfleet.wording import ADVICE, GOAL, describe_rules
from p2pfleet_protocol.game.presets import PRESETS


@click.command("rules")
@click.argument("preset", type=Word(list(PRESETS)), metavar="[PRESET]", required=False)
def command(preset: str | None) -> None:
    """Describe the presets, and how each is played."""
    click.echo(f"{GOAL}\nRows are letters and columns are numbers: A1 is top left.")
    for name in [preset] if preset else PRESETS:
        click.echo("\n  ".join([f"\n{name}", *describe_rules(PRESETS[name])]))
    click.echo("\n".join(["", *ADVICE, "Options change a preset: see `p2pfleet play --help`."]))
