"""The options that choose a preset and change it."""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import Any

import click

from p2pfleet.cli.params import Typed, Word, all_of
from p2pfleet_protocol.game.errors import IllegalRules
from p2pfleet_protocol.game.placing import find_fleet
from p2pfleet_protocol.game.presets import PRESETS
from p2pfleet_protocol.game.rules import Answers
from p2pfleet_protocol.game.typed import parse_grid, parse_ships, parse_shots

_FIELDS = ("ships", "touching", "shots", "extra_shot")


def rules_options(function: Callable[..., Any]) -> Callable[..., Any]:
    """Adds the options, and passes `function` one playable `rules` in their place."""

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
