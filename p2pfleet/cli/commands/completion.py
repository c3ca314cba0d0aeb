"""`p2pfleet completion`."""

import click
from click.shell_completion import get_completion_class

from p2pfleet.cli.options import Word


@click.command("completion")
@click.argument("shell", type=Word(["bash", "zsh", "fish"]))
@click.pass_context
def command(context: click.Context, shell: str) -> None:
    """Print the script that completes commands in a shell.

    \b
    bash, in ~/.bashrc:    eval "$(p2pfleet completion bash)"
    zsh, in ~/.zshrc:      eval "$(p2pfleet completion zsh)"
    fish, in config.fish:  p2pfleet completion fish | source
    """
    completion = get_completion_class(shell)
    assert completion
    click.echo(
        completion(context.find_root().command, {}, "p2pfleet", "_P2PFLEET_COMPLETE").source()
    )
