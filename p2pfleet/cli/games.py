"""`p2pfleet games`."""

import json

import click

from p2pfleet.cli.params import bind_option, json_option
from p2pfleet.cli.terminal import run
from p2pfleet.net.addresses import IP, address_text
from p2pfleet.net.lan import Lan
from p2pfleet.start.joining import BY_ADDRESS, find_games
from p2pfleet.ui.plain.lists import game_line

# Seconds. A host that has just answered someone else waits up to 1.2 s before it answers again.
_PATIENCE, _SETTLE = 2.0, 1.3


@click.command("games")
@json_option
@bind_option
def command(as_json: bool, bind: IP | None) -> None:
    """List the games waiting on the local network."""
    games = run(find_games(Lan(bind), _PATIENCE, _SETTLE))
    for game in games:
        fields = {
            "name": game.listing.name,
            "rules": game.listing.rules,
            "needs_code": game.listing.needs_code,
            "address": address_text(game.addresses[0]),
            "ips": [ip for ip, _ in game.addresses],
            "port": game.addresses[0][1],
        }
        click.echo(json.dumps(fields) if as_json else game_line(game))
    if not games:
        click.echo(f"No games are waiting. {BY_ADDRESS}", err=as_json)
