"""`p2pfleet history`."""

import json
from dataclasses import asdict
from datetime import UTC, datetime

import click

from p2pfleet.analysis.history import opponents, past_matches
from p2pfleet.cli.params import json_option
from p2pfleet.cli.terminal import progress
from p2pfleet.store.folder import Store
from p2pfleet.store.settings import data_folder
from p2pfleet.ui.plain.lists import history_lines


@click.command("history")
@json_option
def command(as_json: bool) -> None:
    """List past matches, and the score against each opponent."""
    store = Store(data_folder())
    matches = past_matches(store, lambda new: progress(new, len(new), "Auditing", least=20))
    if not as_json:
        click.echo("\n".join(history_lines(matches, opponents(matches))))
        return
    rows = [
        {
            "file": str(store.records / past.file),
            "match": past.match,
            "date": datetime.fromtimestamp(past.time, UTC).isoformat(),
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
