"""`p2pfleet history`."""

import json
from dataclasses import asdict
from typing import Any

import click

from p2pfleet.cli.options import json_option, player_option
from p2pfleet.cli.terminal import showing_progress, words_only
from p2pfleet.records.findings import verdict_text
from p2pfleet.records.history import PastMatch, read_history
from p2pfleet.records.tendencies import HeatMap, Tendencies
from p2pfleet.store.folder import Store
from p2pfleet.store.settings import data_folder
from p2pfleet.ui.plain.history import history_lines
from p2pfleet.wording import rules_label, utc_time
from p2pfleet_protocol.game.squares import square_name


@click.command("history")
@player_option
@json_option
def command(player: str | None, as_json: bool) -> None:
    """List past matches, your scores, and how you are coming on."""
    with showing_progress("Reading the records") as track:
        history = read_history(Store(data_folder()), player, track)
    if not as_json:
        click.echo("\n".join(history_lines(history, draws=not words_only())))
        return
    whole = {
        "matches": list(map(_match_json, history.matches)),
        "opponents": [asdict(one) | {"key": one.key.hex()} for one in history.opponents],
        "pairs": list(map(asdict, history.pairs)),
        "tendencies": history.tendencies and _tendencies_json(history.tendencies),
    }
    click.echo(json.dumps(whole))


def _match_json(past: PastMatch) -> dict[str, Any]:
    summary = past.summary
    return {
        "file": past.file,
        "match": summary.match and summary.match.hex(),
        "date": utc_time(past.time).isoformat(),
        "seat": past.seat,
        "opponent": past.opponent,
        "key": past.key and past.key.hex(),
        "rules": rules_label(summary.rules) if summary.match and summary.rules else None,
        "result": past.result.value,
        "verdict": summary.verdict,
        "summary": verdict_text(summary),
        "shots": past.shooting.shots if past.seat else None,
        "hits": past.shooting.hits if past.seat else None,
        "saw_leave": past.saw_leave,
        "organisers_word": past.organisers_word is not None,
    }


def _tendencies_json(tendencies: Tendencies) -> dict[str, Any]:
    def shares(heat: HeatMap) -> dict[str, float]:
        return {square_name(s): round(share, 3) for s, share in sorted(heat.shares.items())}

    return {
        "rows": tendencies.rows,
        "columns": tendencies.columns,
        "matches": tendencies.matches,
        "ships": shares(tendencies.ships),
        "first_shots": shares(tendencies.first_shots),
    }
