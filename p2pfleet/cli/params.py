"""Kinds of option and argument that several commands share."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click
from click.shell_completion import CompletionItem

from p2pfleet.store.settings import data_folder
from p2pfleet_protocol.game.errors import GameError

F = TypeVar("F", bound=Callable[..., Any])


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
    """Checked at once, so that a mistyped folder does not come to light after the work is done."""

    def __init__(self) -> None:
        super().__init__(dir_okay=False, writable=True, readable=False, path_type=Path)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        path = Path(str(super().convert(value, param, ctx)))
        if not path.name or not os.path.isdir(path.parent):  # noqa: PTH112 - Path's can raise
            self.fail(f"There is no folder {path.parent} to write {path.name} in.", param, ctx)
        return path


def all_of(*options: Callable[[F], F]) -> Callable[[F], F]:
    def decorate(function: F) -> F:
        for option in reversed(options):
            function = option(function)
        return function

    return decorate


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
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, for programs.")
output_option = click.option(
    "-o", "--output", type=OutputFile(), required=True, help="The HTML file to write."
)


def complete_record(_: click.Context, __: click.Parameter, start: str) -> list[CompletionItem]:
    from p2pfleet.store.records import ID_DIGITS, stored_records

    ids = {path.name[:ID_DIGITS] for path in stored_records(data_folder())}
    names = [name for name in ["last", *sorted(ids)] if start and name.startswith(start)]
    return list(map(CompletionItem, names)) or [CompletionItem(start, type="file")]
