"""The `p2pfleet` command. Each subcommand's module loads only when it is used."""

import io
import sys
from importlib import import_module
from importlib.util import find_spec

import click

from p2pfleet.cli.exits import ExitCode, complain
from p2pfleet.cli.terminal import on_terminal
from p2pfleet.failure import Failure, Misuse

_COMMANDS = [
    *("play", "host", "join", "games", "resume"),
    *("verify", "history", "replay", "report"),
    *("watch", "standings", "arena"),
    *("rules", "sheet", "id", "completion"),
]
_COMMANDS = [name for name in _COMMANDS if find_spec(f"p2pfleet.cli.{name}")]


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return _COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = import_module(f"p2pfleet.cli.{cmd_name}").command
        return command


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
@click.pass_context
def cli(context: click.Context) -> int | None:
    """Battleship for two on a local network, with no server and no need to trust the opponent.

    With no command, it opens the menu.
    """
    if context.invoked_subcommand:
        return None
    if not on_terminal():
        click.echo(context.get_help())
        return None
    from p2pfleet.cli.sitting import open_menu

    return open_menu()


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a name must not fail on a narrow encoding
    try:
        code = cli.main(prog_name="p2pfleet", standalone_mode=False, windows_expand_args=False)
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "p2pfleet"
        code = complain(Misuse(error.format_message(), f"See `{command} --help`."))
    except Failure as failure:
        code = complain(failure)
    except OSError as error:
        where = f" ({error.filename})" if error.filename else ""
        code = complain(Failure(f"The system refused: {error.strerror or error}{where}."))
    except click.Abort:
        code = ExitCode.INCOMPLETE
    sys.exit(int(code or 0))
