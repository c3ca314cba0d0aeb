"""`p2pfleet id`."""

import click

from p2pfleet.cli.options import player_option
from p2pfleet.store.folder import Store
from p2pfleet.store.players import Players
from p2pfleet.store.settings import data_folder
from p2pfleet_protocol.fairplay.entries import fingerprint


@click.command("id")
@player_option
def command(player: str | None) -> None:
    """Show your name, key fingerprint and data folder."""
    players = Players(Store(home := data_folder()))
    chosen = players.named(player)
    key = chosen.identity().public_key().public_bytes_raw()
    click.echo(f"Name: {chosen.name}\nKey: {fingerprint(key)}\nData folder: {home}")
    if len(everyone := players.everyone()) > 1:
        click.echo(f"Players: {', '.join(one.name for one in everyone)}")
