"""`p2pfleet id`."""

import click

from p2pfleet.store.folder import Store
from p2pfleet.store.settings import data_folder, load_settings
from p2pfleet_protocol.fairplay.entries import fingerprint


@click.command("id")
def command() -> None:
    """Show your name, key fingerprint and data folder."""
    home = data_folder()
    key = Store(home).identity().public_key().public_bytes_raw()
    click.echo(f"Name: {load_settings(home).player_name}")
    click.echo(f"Key: {fingerprint(key)}")
    click.echo(f"Data folder: {home}")
