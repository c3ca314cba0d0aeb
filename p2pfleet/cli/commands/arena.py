"""`p2pfleet arena`."""

import json
import secrets
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from shutil import get_terminal_size

import click

from p2pfleet.arena.contest import Contest, Played, SetAside
from p2pfleet.arena.entrants import parse_entrants
from p2pfleet.arena.results import ArenaTable
from p2pfleet.arena.workers import play_all, try_all
from p2pfleet.bots.bot import MOVE_TIME
from p2pfleet.cli.exits import ExitCode
from p2pfleet.cli.options import SECONDS, json_option, rules_options
from p2pfleet.cli.terminal import progress
from p2pfleet.json_forms import rules_json
from p2pfleet.system.pool import core_count, streaming
from p2pfleet.ui.plain.grids import table_lines
from p2pfleet.wording import counted, rules_label
from p2pfleet_protocol.game.rules import Rules

_SEED_BITS = 128  # too many for a bot to search, which would give it the other fleets
_TOLD_IN_FULL = 3  # forfeits of each bot; any more get one line each


@click.command("arena")
@click.argument("players", metavar="PLAYER PLAYER...", nargs=-1)
@rules_options
@click.option("--games", type=click.IntRange(1), default=100, help="For each pair. Default: 100.")
@click.option("--seed", type=int, help="Repeats the run that had this seed. Default: a new one.")
@click.option(
    "--move-time",
    type=SECONDS,
    default=MOVE_TIME,
    help=f"A bot's time for each answer. Default: {MOVE_TIME:g}.",
)
@click.option("--jobs", type=click.IntRange(1), help="Series to play at once. Default: all cores.")
@click.option(
    "--records",
    type=click.Path(file_okay=False, writable=True, path_type=Path),
    metavar="DIR",
    help="Also sign each game, and keep its record here. That is far slower.",
)
@json_option
def command(
    players: tuple[str, ...],
    rules: Rules,
    games: int,
    seed: int | None,
    move_time: float,
    jobs: int | None,
    records: Path | None,
    as_json: bool,
) -> int:
    """Play a round robin among bots and the computer's levels.

    A PLAYER is easy, medium, hard, or NAME=FILE for a bot, as in: arena hard mine=bot.py. Bots are
    not sandboxed: each runs with all your rights, so enter only programs that you trust.
    """
    seed = secrets.randbits(_SEED_BITS) if seed is None else seed
    contest = Contest(parse_entrants(players), rules, games, seed, move_time, records)
    if records:
        records.mkdir(parents=True, exist_ok=True)
    played: list[Played] = []
    set_aside: list[SetAside] = []
    complete = False
    try:
        with streaming(jobs or core_count()) as stream:
            trials = progress(try_all(stream, contest), len(contest.entrants), "Trying", least=3)
            for bot in filter(None, trials):
                set_aside.append(bot)
                _tell(bot.fault.lines(f"{bot.name} cannot play, and is set aside"))
            contest = contest.without(set_aside)
            playing = progress(play_all(stream, contest), contest.total, "Playing", least=2)
            for game in _telling_faults(playing):
                played.append(game)
            complete = not stream.stopped
    finally:  # whatever ends the run, the games so far are not lost
        set_aside.sort(key=lambda bot: bot.name.casefold())
        _print_table(contest.without(set_aside), played, set_aside, complete, as_json)
    return 0 if complete else ExitCode.INCOMPLETE


def _print_table(
    contest: Contest,
    played: Sequence[Played],
    set_aside: Sequence[SetAside],
    complete: bool,
    as_json: bool,
) -> None:
    table = ArenaTable([entrant.name for entrant in contest.entrants], played)
    if as_json:
        run = {
            "set_aside": [{"name": bot.name, "reason": bot.fault.reason} for bot in set_aside],
            "rules": rules_json(contest.rules),
            "seed": str(contest.seed),  # as a number, many readers would round it
            "games": len(played),
            "complete": complete,
        }
        click.echo(json.dumps(table.json() | run))
    else:
        click.echo("\n".join(_lines(contest, table, played, set_aside)))


def _tell(lines: list[str]) -> None:
    # Spaces clear the progress bar's line, since an old Windows console prints escape codes.
    if sys.stderr and sys.stderr.isatty():
        click.echo(f"\r{' ' * (get_terminal_size().columns - 1)}\r", nl=False, err=True)
    click.echo("\n".join(lines), err=True)


def _telling_faults(games: Iterable[Played]) -> Iterator[Played]:
    forfeits = Counter[str]()
    for game in games:
        if game.fault:
            forfeits[game.loser] += 1
            lines = game.fault.lines(f"{game.loser} forfeits game {game.number} to {game.winner}")
            _tell(lines if forfeits[game.loser] <= _TOLD_IN_FULL else lines[:1])
        yield game


def _lines(
    contest: Contest, table: ArenaTable, played: Sequence[Played], set_aside: Sequence[SetAside]
) -> Iterator[str]:
    games = counted(contest.total, "game")
    if len(played) < contest.total:
        games = f"Stopped after {len(played)} of {games}"
    yield f"{games}; rules: {rules_label(contest.rules)}; seed: {contest.seed}. Intervals are 95%."
    for rows in (table.rows(), table.cross_table()) if table.players else ():
        yield ""
        yield from table_lines(rows)
    if set_aside:
        yield "\nSet aside, since they could not finish one game:"
        yield from (f"  {bot.name}: {bot.fault.reason}" for bot in set_aside)
    if contest.records:
        yield f"\nRecords: {contest.records}"
