"""`p2pfleet replay`."""

import json
from functools import partial
from typing import Any

import click

from p2pfleet.cli.front_ends import Mode, choose_mode, show
from p2pfleet.cli.options import browser_option, json_option, plain_option
from p2pfleet.cli.playing import refuse_together
from p2pfleet.cli.record_arguments import RECORD_HELP, one_match, record_arguments
from p2pfleet.cli.terminal import showing_progress
from p2pfleet.json_forms import turn_json
from p2pfleet.model.pages.replay import ReplayPage
from p2pfleet.model.replay import ReplayModel
from p2pfleet.records.coach import MatchReview, PlayerReview, review_match
from p2pfleet.start.plans import Options
from p2pfleet.store.settings import data_folder
from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.game.squares import square_name


@click.command("replay", epilog=RECORD_HELP)
@record_arguments("[RECORD]")
@plain_option
@browser_option
@json_option
def command(
    names: tuple[str, ...], player: str | None, plain: bool, browser: bool, as_json: bool
) -> None:
    """Step through a match, with what each shot cost. Default: the last match."""
    refuse_together("--browser", ["--plain", "--json"], "A replay is shown in one way")
    home, mode, review = data_folder(), choose_mode(plain=plain, browser=browser), None
    with showing_progress("Checking the record") as track:
        records, audit = one_match(names, player)
        if as_json or mode is Mode.PLAIN:  # a screen shows the match while the review is worked out
            review = review_match(audit, home, track)
    if as_json and review:
        click.echo(json.dumps(_review_json(audit, review)))
    else:
        model = ReplayModel(audit, home, review)
        page = partial(ReplayPage, model=model, evidence=lambda: (audit, records))
        show(mode, Options(home), page)


def _review_json(audit: Audit, review: MatchReview) -> dict[str, Any]:
    turns = [
        {"turn": one.turn.number}
        | turn_json(audit.rules, one.turn)
        | {"cost": one.cost and round(one.cost, 2), "better": list(map(square_name, one.better))}
        for one in review.turns
    ]
    return {
        "match": audit.match and audit.match.hex(),
        "verdict": audit.verdict,
        "winner": audit.winner,
        "turns": turns,
        "players": {
            seat: {"name": audit.players[seat].name} | _player_json(player)
            for seat, player in review.players.items()
        },
    }


def _player_json(player: PlayerReview) -> dict[str, Any]:
    score = player.score
    return {
        "shots": score.shots,
        "hits": score.hits,
        "sank": score.sank,
        "par": score.par,
        "mistakes": score.mistakes,
        "luck": score.luck,
        "caveat": score.caveat or None,
        "lessons": [lesson.text for lesson in player.lessons],
        "topics": [{"topic": lesson.topic, "turn": lesson.turn} for lesson in player.lessons],
    }
