"""The grids of a live match or a replay, with the aim, hints and guesses on them."""

from collections.abc import Mapping
from dataclasses import replace

from p2pfleet.model.aim import Aim
from p2pfleet.model.grids import GLYPHS, GUESSES, Mark, Picture, chart, shots_at
from p2pfleet.model.replay import Timeline
from p2pfleet.wording import ship_names
from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.rules import Answers
from p2pfleet_protocol.game.squares import Square


def shots_picture(
    audit: Audit, seat: Seat, fleet: Fleet | None = None, turns: int | None = None
) -> Picture:
    """A seat's grid, after that many turns or after all. Without `fleet` it holds no secret.

    Hits then join into hulls only where the answers say that they are one ship.
    """
    rules, known = audit.rules, shots_at(audit, seat, turns)
    ships = {s: result.ship for s, result in known.results.items() if result.ship is not None}
    if not rules.touching:
        ships = {square: 0 for square, result in known.results.items() if result.hit}
    marks, labels = chart(known, fleet), {}
    if rules.answers is Answers.COUNT and not fleet:
        answered = audit.answers(seat)
        for square, salvo in known.shot.items():
            told = "" if marks[square] is Mark.UNTOLD else GLYPHS[marks[square]]
            labels[square] = f"{told}{answered[salvo].number}"[:3]
    picture = Picture(marks, fleet.ship_at if fleet else ships, labels, fleet_shown=bool(fleet))
    if not known.history:
        return picture
    last, answer = known.history[-1]
    caption = f"{ship_names(rules, answer.sunk)} sunk!" if answer.sunk else ""
    return replace(picture, last=last, caption=caption)


def aiming_picture(shots: Picture, aim: Aim, odds: Mapping[Square, float] | None) -> Picture:
    labels, heat = dict(shots.labels), {}
    if odds and (top := max(odds.values())):
        labels |= {
            square: f"{chance * 100:.0f}"
            for square, chance in odds.items()
            if square not in shots.chart
        }
        heat = {square: (chance / top) ** 2 for square, chance in odds.items()}
    guesses, pointed = aim.notepad.guesses, aim.turn_under_cursor
    for square, guess in guesses.items():
        labels[square] = (GUESSES[guess] + shots.labels.get(square, ""))[:3]
    return replace(
        shots,
        labels=labels,
        heat=heat,
        cursor=aim.cursor,
        selected=pointed.salvo if pointed and pointed.answer.results is None else (),
        marked={*aim.marks, *(aim.confirmed or ()), *aim.in_flight},
        guessed=guesses.keys(),
        doubted={square for turn in aim.notepad.contradictions() for square in turn.salvo},
    )


def step_picture(timeline: Timeline, seat: Seat, at: int, fleet: Fleet | None = None) -> Picture:
    """`fleet` stands in where the record has none, as for a player who never had to reveal."""
    audit, last = timeline.audit, timeline.aimed(seat, at)
    turns = at if at < len(audit.turns) else None
    picture = shots_picture(audit, seat, audit.revealed(seat) or fleet, turns)
    caption = picture.caption if last == picture.last else ""
    return replace(picture, last=last, wrong=timeline.lies(seat, at), caption=caption)
