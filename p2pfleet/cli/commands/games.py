"""`p2pfleet games`."""

import json

import click

from p2pfleet.cli.options import bind_option, json_option
from p2pfleet.cli.terminal import run, showing_progress
from p2pfleet.net.addresses import IP, address_text
from p2pfleet.net.lan import Lan
from p2pfleet.net.listing import MAX_GAMES, FoundGame
from p2pfleet.start.finding import GLANCE, MORE, find_games, game_line, none_found


@click.command("games", short_help="List the games on the local network.")
@json_option
@bind_option
def command(as_json: bool, bind: IP | None) -> None:
    """List the games on the local network that wait for a guest, or may be watched."""
    lan = Lan(bind)
    with showing_progress("Looking for games"):
        games = run(find_games(lan, GLANCE, lambda listing: True))
    for game in games:
        click.echo(json.dumps(_fields(game)) if as_json else game_line(game))
    if not games:
        click.echo(str(none_found(lan, "No games are waiting.")), err=as_json)
    elif len(games) >= MAX_GAMES:
        click.echo(MORE, err=as_json)


def _fields(game: FoundGame) -> dict[str, object]:
    listing = game.listing
    return {
        "name": listing.name,
        "rules": listing.rules,
        "needs_code": listing.needs_code,
        "address": address_text(game.addresses[0]),
        "ips": [ip for ip, _ in game.addresses],
        "port": game.addresses[0][1],
        "clock": listing.clock,
        "watchers": listing.watchers,
        "tournament": listing.tournament,
        "waiting": listing.waiting,
        "guest": listing.guest,
        "id": game.id.hex(),
    }
