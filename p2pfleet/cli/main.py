"""The `p2pfleet` command. Each subcommand's module loads only when it is used."""

import re
import signal
import sys
from importlib import import_module
from itertools import islice

import click

from p2pfleet.cli.crash import CrashGuard
from p2pfleet.cli.exits import ExitCode, complain
from p2pfleet.cli.terminal import on_terminal, respell_what_cannot_be_written
from p2pfleet.failure import Failure, Misuse, refused_by_system

_DASHES = "\u2010\u2011\u2012\u2013\u2014\u2015\u2212\ufe58\ufe63\uff0d"
_OPTION = re.compile(rf"[-{_DASHES}]{{1,2}}([a-zA-Z][-{_DASHES}a-zA-Z]*)(?:(?:=|\s+)(.*))?", re.S)


def hide_arguments(title: str) -> None:
    """Hide the arguments, such as a fleet or a code, from the process list that all users read.

    Windows has no call for this. It shows a command line only to its user and to administrators.
    """
    if sys.platform != "win32":
        from setproctitle import setproctitle

        setproctitle(title)


def as_typed(arguments: list[str], command: click.Command) -> list[str]:
    """Undo what a chat program does to an option: `--` as a dash, a space that does not break.

    An option's value stays as it is, and so does everything after `--`.
    """
    with_value = {
        name
        for option in command.params
        if isinstance(option, click.Option) and not option.is_flag
        for name in option.opts
    }
    typed, rest = [], iter(arguments)
    for argument in rest:
        if not argument.isascii() and (option := _OPTION.fullmatch(argument)):
            name, value = re.sub(f"[{_DASHES}]", "-", option[1]), option[2]
            if len(name) > 1:
                argument = f"--{name}" if value is None else f"--{name}={value}"
            else:
                argument = f"-{name}{value or ''}"
        typed.append(argument)
        if argument == "--":
            typed += rest
        elif argument.lower() in with_value:
            typed += islice(rest, 1)
    return typed


# What the help says of each stands here, so that listing the commands loads none of them.
_COMMANDS = {
    "play": "Play the computer, or a friend beside you.",
    "host": "Wait for a guest on the local network.",
    "join": "Join a game on the local network.",
    "games": "List the games on the local network.",
    "resume": "Continue an unfinished match.",
    "verify": "Check that both players of a match told the truth.",
    "history": "List past matches, your scores, and how you are coming on.",
    "replay": "Step through a match, with what each shot cost.",
    "report": "Write one self-contained web page about a match.",
    "cheat": "Try to cheat the computer, and see how you are caught.",
    "tournament": "Run a tournament that everyone joins once.",
    "watch": "Follow a match, or all of them on a projector.",
    "standings": "Make a league table from the records of several players.",
    "arena": "Play many games among bots and the computer's levels.",
    "rules": "Describe the presets, and how each is played.",
    "sheet": "Write grids to print, for play on paper.",
    "id": "Show your name, key fingerprint and data folder.",
    "completion": "Print the script that completes commands in a shell.",
}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(_COMMANDS.items()))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = import_module(f"p2pfleet.cli.commands.{cmd_name}").command
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        command = self.get_command(ctx, args[0].lower()) if args else None
        return super().parse_args(ctx, as_typed(args, command or self))


@click.group(
    "p2pfleet",
    cls=_LazyGroup,
    invoke_without_command=True,
    context_settings={
        "help_option_names": ["-h", "--help"],
        "token_normalize_func": str.lower,
        "max_content_width": 100,
    },
)
@click.version_option(package_name="p2pfleet")
@click.option("--browser", is_flag=True, help="Open the menu in your browser.")
@click.option("--plain", is_flag=True, help="Open the menu as lines of text, with no full screen.")
@click.pass_context
def cli(context: click.Context, browser: bool, plain: bool) -> int | None:
    """Battleship for two on a local network, with no server and no need to trust the opponent.

    With no command, it opens the menu. For a screen reader, set P2PFLEET_PLAIN=1: everything is
    then said in words, and nothing is drawn.
    """
    if command := context.invoked_subcommand:
        if browser or plain:
            option = "--browser" if browser else "--plain"
            raise click.UsageError(f"Put {option} after the command: {command} {option}.")
        return None
    if browser and plain:
        raise click.UsageError("Only one can show the menu: give --browser or --plain, not both.")
    if not (browser or plain or on_terminal()):
        click.echo(context.get_help())
        return None
    from p2pfleet.cli.commands.menu import open_menu
    from p2pfleet.cli.options import update_data_folder

    update_data_folder()
    return open_menu(plain=plain, browser=browser)


def main() -> None:
    sys.exit(CrashGuard().run(_run_command))


def _run_command() -> int:
    if arguments := sys.argv[1:]:
        command = arguments[0].lower()
        hide_arguments(f"p2pfleet {command}" if command in _COMMANDS else "p2pfleet")
    respell_what_cannot_be_written()
    if sys.platform == "win32":
        signal.signal(signal.SIGBREAK, signal.default_int_handler)
    try:
        # Given the arguments, click does not expand them on Windows, where `*` may be a name.
        return int(cli.main(arguments, "p2pfleet", standalone_mode=False) or 0)
    except click.UsageError as error:
        path = error.ctx.command_path if error.ctx else "p2pfleet"
        return complain(Misuse(error.format_message(), f"See `{path} --help`."))
    except Failure as failure:
        return complain(failure)
    except OSError as error:
        return complain(refused_by_system(error))
    except click.Abort:
        return ExitCode.INCOMPLETE
