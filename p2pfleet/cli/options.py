"""The options and kinds of value that several commands share."""

import os
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import Any, Literal, TypeVar

import click
from click.core import ParameterSource

from p2pfleet.failure import Failure
from p2pfleet.wording import parse_own_name
from p2pfleet_protocol.game.errors import GameError, IllegalRules, Unreadable
from p2pfleet_protocol.game.placing import find_fleet
from p2pfleet_protocol.game.presets import PRESETS
from p2pfleet_protocol.game.rules import Answers
from p2pfleet_protocol.game.typed import parse_grid, parse_ships, parse_shots, quoted, tidy

F = TypeVar("F", bound=Callable[..., Any])
Content = Literal["record", "report", "other"]  # of a file to be written

_MOST_SECONDS = 1_000_000  # over 11 days, and well within what any system can wait for


class Typed(click.ParamType[Any]):
    """A value read by one of the game's own parsers, whose message is then the error."""

    def __init__(self, name: str, parse: Callable[[str], Any]) -> None:
        self.name = name
        self._parse = parse

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return self._parse(value) if isinstance(value, str) else value
        except GameError as error:
            self.fail(str(error), param, ctx)


class Word(click.Choice[str]):
    """One of a few words, whatever its case and spacing."""

    def normalize_choice(self, choice: object, ctx: click.Context | None) -> str:
        return "-".join(str(choice).lower().replace("_", " ").split())


class OutputFile(click.Path):
    """A file to write.

    It is checked at once, so that a mistyped folder is found before the work.
    """

    def __init__(self, content: Content = "other") -> None:
        super().__init__(dir_okay=False, writable=True, readable=False, path_type=Path)
        self._content = content

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        # Windows' shells leave `~` to the program, and so do others in `--output=~/page.html`.
        expanded = os.path.expanduser(value)  # noqa: PTH111 - Path's raises for an unknown user
        path = Path(str(super().convert(expanded, param, ctx)))
        if not path.name or not os.path.isdir(path.parent):  # noqa: PTH112 - Path's can raise
            self.fail(f"There is no folder {path.parent} to write {path.name} in.", param, ctx)
        if not (ctx and ctx.resilient_parsing):  # completing a word must write nothing
            from p2pfleet.records.outputs import check_output

            try:
                check_output(path, self._content)
            except Failure as failure:
                self.fail(str(failure), param, ctx)
        return path


def all_of(*options: Callable[[F], F]) -> Callable[[F], F]:
    def decorate(function: F) -> F:
        for option in reversed(options):
            function = option(function)
        return function

    return decorate


def parse_seconds(text: str) -> float:
    """Read a time such as `90`, `90s`, `1.5 min` or `1:30`, and return it in seconds."""
    seconds, typed = 0.0, tidy(text).lower()
    if match := re.fullmatch(r"(\d+):([0-5]\d)", typed):
        seconds = 60 * float(match[1]) + float(match[2])
    elif match := re.fullmatch(r"(.+?) *(?:s|secs?|seconds?|(m|mins?|minutes?))?", typed):
        with suppress(ValueError):
            seconds = float(match[1]) * (60 if match[2] else 1)
    if not seconds > 0:  # so also if it is NaN
        raise Unreadable(f"{quoted(text)} is not a number of seconds above zero.")
    if seconds > _MOST_SECONDS:
        raise Unreadable(f"{quoted(text)} is past the limit of {_MOST_SECONDS:,} seconds.")
    return seconds


SECONDS = Typed("seconds", parse_seconds)


def _bind_address(text: str) -> object:
    from p2pfleet.net.addresses import parse_ip

    return parse_ip("127.0.0.1" if text.strip().lower() == "localhost" else text)


BIND = Typed("address", _bind_address)
bind_option = click.option(
    "--bind",
    type=BIND,
    envvar="P2PFLEET_BIND",
    show_envvar=True,
    help="Keep all traffic, discovery included, to this address of this machine.",
)


def update_data_folder() -> None:
    """Migrate the data folder, if an earlier release made it."""
    # These load only when they are needed, so that `rules` and the menu start quickly.
    from p2pfleet.store.settings import data_folder, is_up_to_date

    if not is_up_to_date(home := data_folder()):
        from p2pfleet.store.folder import Store
        from p2pfleet.store.migration import migrate

        migrate(Store(home))


def _open_players(context: click.Context, _: click.Parameter, name: str | None) -> str | None:
    """Migrate the data folder when `--player` is read, and return the name unchanged.

    Every command that looks a player up has that option.
    """
    if not context.resilient_parsing:  # completing a word must write nothing
        update_data_folder()
    return name


player_option = click.option(
    "--player",
    type=Typed("name", parse_own_name),
    callback=_open_players,
    help="That player of this data folder, with their own key and history. Default: the first.",
)
name_option = click.option(
    "--name",
    type=Typed("name", parse_own_name),
    help="What you are called. Another player's name means that player.",
)
plain_option = click.option(
    "--plain", is_flag=True, help="Lines of text in place of the full screen."
)
browser_option = click.option(
    "--browser", is_flag=True, help="A page in your browser, in place of the full screen."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, for programs.")


_FIELDS = ("ships", "touching", "shots", "extra_shot")


def rules_options(function: Callable[..., Any]) -> Callable[..., Any]:
    """Give a command the options for the rules, and pass it one playable `rules` in their place."""

    @all_of(
        click.option(
            "--rules",
            "preset",
            type=Word(list(PRESETS)),
            default="classic",
            help="The preset; the options below change it. Default: classic.",
        ),
        click.option("--grid", type=Typed("RxC", parse_grid), help="Rows by columns: 8x12."),
        click.option(
            "--ships", type=Typed("ships", parse_ships), help='"Carrier:5,Raft:1", or 5,4,3.'
        ),
        click.option("--touch/--no-touch", "touching", default=None, help="May ships touch?"),
        click.option(
            "--shots", type=Typed("n", parse_shots), help="Shots a turn: 1 to 20, or per-ship."
        ),
        click.option(
            "--extra-shot/--no-extra-shot", default=None, help="Does a hit keep the turn?"
        ),
        click.option(
            "--answers",
            type=Word([kind.value for kind in Answers]),
            help="Does a shooter learn the ship hit, only hit or miss, or only how many hit?",
        ),
    )
    @wraps(function)
    def with_rules(
        preset: str, grid: tuple[int, int] | None, answers: str | None, **others: Any
    ) -> Any:
        changes = {field: value for field in _FIELDS if (value := others.pop(field)) is not None}
        if grid:
            changes["rows"], changes["columns"] = grid
        if answers:
            changes["answers"] = Answers(answers)
        rules = replace(PRESETS[preset], **changes)
        try:
            find_fleet(rules)
        except IllegalRules as error:
            raise click.UsageError(str(error)) from error
        return function(rules=rules, **others)

    return with_rules


def rules_given() -> bool:
    """Whether the command line has any option that chooses the rules."""
    source = click.get_current_context().get_parameter_source
    names = "preset", "grid", "answers", *_FIELDS
    return any(source(name) is ParameterSource.COMMANDLINE for name in names)


def page_option(
    help: str, *, required: bool = False, content: Content = "other"
) -> Callable[[F], F]:
    return click.option("-o", "--output", type=OutputFile(content), required=required, help=help)


def write_page(path: Path, page: str, sources: Iterable[Path] = (), *, err: bool = False) -> None:
    """Write a page to the file of `page_option`.

    Give `err` if standard output is for other text.
    """
    from p2pfleet.records.outputs import save_output
    from p2pfleet.store.user_files import standard_stream

    save_output(path, page.encode(), "Give -o another file.", sources)
    if standard_stream(path) is None:
        click.echo(f"Wrote {path}", err=err)
