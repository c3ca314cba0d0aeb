"""`p2pfleet arena`."""

import json
import secrets
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from shutil import get_terminal_size

import click
from rich.cells import cell_len

from p2pfleet.arena.contest import Contest, Played, SetAside
from p2pfleet.arena.entrants import parse_entrants
from p2pfleet.arena.files import save_marks
from p2pfleet.arena.results import MARKS, ArenaTable
from p2pfleet.arena.workers import Workers, play_all, start_workers, try_all
from p2pfleet.bots.bot import MOVE_TIME, FaultKind
from p2pfleet.cli.exits import ExitCode
from p2pfleet.cli.options import SECONDS, OutputFile, json_option, rules_options
from p2pfleet.cli.terminal import showing_progress
from p2pfleet.failure import Failure
from p2pfleet.json_forms import rules_json
from p2pfleet.store.user_files import prepare_folder
from p2pfleet.system.pool import core_count
from p2pfleet.system.progress import Tracker
from p2pfleet.ui.tables import table_lines
from p2pfleet.wording import counted, rules_label
from p2pfleet_protocol.game.names import printable
from p2pfleet_protocol.game.rules import Rules

_GAMES = 100
_SEED_BITS = 128  # too many for a bot to search, which would give it the other fleets
_TOLD = 3  # forfeits of each bot; any more are only counted
_FOLDER = click.Path(file_okay=False, writable=True, path_type=Path)


@click.command("arena")
@click.argument("players", metavar="PLAYER...", nargs=-1)
@click.option("--against", metavar="PLAYER", help="All meet only this one, on the same fleets.")
@rules_options
@click.option("--games", type=click.IntRange(1), help=f"For each pair. Default: {_GAMES}.")
@click.option("--game", type=click.IntRange(1), help="With --seed: play just this game again.")
@click.option("--seed", type=int, help="Repeats the run that had this seed. Default: a new one.")
@click.option(
    "--move-time",
    type=SECONDS,
    default=MOVE_TIME,
    help=f"A bot's time for each answer. Default: {MOVE_TIME:g}.",
)
@click.option("--jobs", type=click.IntRange(1), help="Series to play at once. Default: all cores.")
@click.option("--csv", type=OutputFile(), help="Write the marks here, for a spreadsheet.")
@click.option(
    "--logs",
    type=_FOLDER,
    metavar="DIR",
    help="Keep here what each bot was sent and said, in games that it lost.",
)
@click.option(
    "--records",
    type=_FOLDER,
    metavar="DIR",
    help="Also sign each game, and keep its record here. That is far slower.",
)
@json_option
def command(
    players: tuple[str, ...],
    against: str | None,
    rules: Rules,
    games: int | None,
    game: int | None,
    seed: int | None,
    move_time: float,
    jobs: int | None,
    csv: Path | None,
    logs: Path | None,
    records: Path | None,
    as_json: bool,
) -> int:
    """Play many games among bots and the computer's levels.

    A PLAYER is easy, medium, hard, a bot's file, a folder of them, or NAME=COMMAND, as in: arena
    hard bot.py. Bots are not sandboxed: each runs with all your rights, so enter only programs that
    you trust.
    """
    if game and (games or seed is None):
        raise click.UsageError("--game plays one game of a run again: give --seed, and no --games.")
    records, logs = (folder and folder.expanduser() for folder in (records, logs))
    entries = parse_entrants(players, against, list(filter(None, [csv, logs, records])))
    numbers = range(game or 1, (game or games or _GAMES) + 1)
    seed = secrets.randbits(_SEED_BITS) if seed is None else seed
    for folder in filter(None, [records, logs]):
        prepare_folder(folder)
    contest = Contest(
        entries.entrants, rules, numbers, seed, move_time, entries.against, records, logs
    )
    played: list[Played] = []
    set_aside: list[SetAside] = []
    complete = False
    try:
        with start_workers(jobs or core_count()) as workers, showing_progress("Starting") as track:
            set_aside += () if game else _trials(workers, contest, track)
            rest = contest.without(set_aside)
            played += _telling(track(play_all(workers, rest), rest.total, "Playing"))
            complete = not workers.stopped
    finally:  # whatever ends the run, the games so far are not lost
        table = ArenaTable(contest, played, set_aside)
        if as_json:
            run = {
                "rules": rules_json(rules),
                "seed": str(seed),  # as a number, many readers would round it
                "games": len(played),
                "complete": complete,
            }
            click.echo(json.dumps(table.json() | run))
        else:
            click.echo("\n".join(_lines(contest.without(set_aside), table, len(played))))
        if csv and (played or complete):  # or earlier marks would give way to none
            save_marks(csv, MARKS, table.marks())
            click.echo(printable(f"Marks: {csv}"), err=as_json)
    return 0 if complete else ExitCode.INCOMPLETE


def _trials(workers: Workers, contest: Contest, track: Tracker) -> Iterator[SetAside]:
    trials = track(try_all(workers, contest), len(contest.entrants), "Trying the bots")
    for bot in filter(None, trials):
        _tell(bot.fault.lines(f"{bot.entrant.name} cannot play, and is set aside"))
        yield bot
        if bot.entrant == contest.against:
            raise Failure(f"{bot.entrant.name} cannot play.", "Mend it, or give another --against.")


def _telling(games: Iterable[Played]) -> Iterator[Played]:
    """Pass the games through, and tell of each bot's first forfeits and its first unplayed game."""
    forfeits = Counter[tuple[str, bool]]()
    for game in games:
        if fault := game.fault:
            unplayed = fault.cause is FaultKind.NOT_PLAYED
            forfeits[game.loser, unplayed] += 1
            if forfeits[game.loser, unplayed] <= (1 if unplayed else _TOLD):
                which = "the rest of a series" if unplayed else f"game {game.number}"
                _tell(fault.lines(f"{game.loser} forfeits {which} to {game.winner}"))
        yield game


def _tell(lines: list[str]) -> None:
    # Spaces clear the line of progress, since an old Windows console prints escape codes.
    if sys.stderr and sys.stderr.isatty():
        click.echo(f"\r{' ' * (get_terminal_size().columns - 1)}\r", nl=False, err=True)
    click.echo("\n".join(lines), err=True)


def _lines(contest: Contest, table: ArenaTable, played: int) -> Iterator[str]:
    games = counted(contest.total, "game")
    if played < contest.total:
        games = f"Stopped after {played:,} of {games}"
    if contest.against:
        games += f" against {contest.against.name}"
    yield f"{games}; rules: {rules_label(contest.rules)}; seed: {contest.seed}. Intervals are 95%."
    if table.marked:
        yield ""
        yield from table_lines(table.rows())
    if len(table.marked) > 1 and not contest.against:
        cross = table_lines(table.cross_table())
        fits = max(map(cell_len, cross)) <= get_terminal_size().columns
        yield ""
        yield from cross if fits else ["Each pair's score is too wide to show here; --json has it."]
    yield from table.notes()
    for label, folder in (("Logs", contest.logs), ("Records", contest.records)):
        if folder:
            yield "\n" + printable(f"{label}: {folder}")
