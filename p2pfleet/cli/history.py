"""`p2pfleet history`."""

import json
from dataclasses import asdict
from functools import partial

import click

from p2pfleet.analysis.history import opponents, read_history
from p2pfleet.cli.params import json_option
from p2pfleet.cli.terminal import progress
from p2pfleet.present.sentences import moment
from p2pfleet.store.folder import Store
from p2pfleet.store.settings import data_folder
from p2pfleet.ui.plain.lists import history_lines


@click.command("history")
@json_option
def command(as_json: bool) -> None:
    """List past matches, and the score against each opponent."""
    store = Store(data_folder())
    matches = read_history(store, partial(progress, least=20)).matches
    if not as_json:
        click.echo("\n".join(history_lines(matches, opponents(matches))))
        return
    rows = [
        {
            "file": str(store.records / past.file),
            "match": past.match,
            "date": moment(past.time).isoformat(),
            "seat": past.seat,
            "opponent": past.opponent,
            "key": past.key,
            "rules": past.rules,
            "result": past.result,
            "verdict": past.verdict,
            "summary": past.summary,
        }
        for past in matches
    ]
    click.echo(json.dumps({"matches": rows, "opponents": list(map(asdict, opponents(matches)))}))
