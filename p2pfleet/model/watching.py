"""What a watcher is told and shown of one match."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from p2pfleet.model.grids import Picture, lies, shots_picture
from p2pfleet.model.lines import Line, problem, turn_line
from p2pfleet.model.match.keyboard import shots_title
from p2pfleet.net.lan import Lan
from p2pfleet.play.events import Contact, Event, LinkStatus, Notice
from p2pfleet.play.participant import Machine
from p2pfleet.play.watching import Show, Watched, WatchEvent
from p2pfleet.records.findings import heading, players_verdict_text, verdict_text
from p2pfleet.start.plans import JoinPlan, Options
from p2pfleet.start.watch import watch_one
from p2pfleet.store.folder import Store
from p2pfleet.wording import describe_rules, rules_label
from p2pfleet_protocol.fairplay.referee import Phase
from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.session.effects import Answered, Began, Progress

_TAKEN_BACK = Line("The host has taken back a move that its opponent never answered.", "accent")


def players_text(audit: Audit) -> str:
    return " vs ".join(map(audit.name, Seat))


def first_text(audit: Audit) -> str:
    assert audit.battle
    how = "as agreed" if audit.offer.first else "by the toss"
    return f"{audit.name(audit.battle.first)} starts, {how}."


def link_text(watched: Watched) -> str:
    host = watched.audit.name(Seat.HOST)
    if watched.status.contact is Contact.CONNECTED:
        return f"Connected to {host}."
    if watched.status.contact is not Contact.LEFT:
        return f"Hearing nothing from {host}."
    return f"{host} left." + ("" if watched.audit.over else " The match goes on if they resume it.")


def state_text(watched: Watched) -> str:
    """Say in a few words where the match stands."""
    audit = watched.audit
    if audit.violation:
        return f"{audit.name(audit.violation.by)} cheated"
    if audit.victor:
        return f"{audit.name(audit.victor)} {'wins' if audit.winner else 'must show their fleet'}"
    if watched.status.contact is not Contact.CONNECTED:
        return "stopped" if watched.status.contact is Contact.LEFT else "out of reach"
    if audit.battle is None or audit.waiting_for is None:
        return "placing ships"
    return f"{audit.name(audit.waiting_for)} to {'fire' if audit.phase is Phase.SHOT else 'answer'}"


def outcome_text(audit: Audit) -> str:
    return f"{players_text(audit)}: {audit.verdict}. {verdict_text(audit)}"


def watched_title(watched: Watched) -> str:
    audit, score = watched.audit, watched.score
    parts = [players_text(audit), rules_label(audit.rules)]
    parts += [f"{audit.clock} s a turn"] if audit.clock else []
    parts += [f"{score[Seat.HOST]}–{score[Seat.GUEST]}"] if any(score.values()) else []
    return " · ".join(parts)


def watched_badge(audit: Audit) -> Line:
    if audit.violation:
        return problem("caught cheating")
    return Line("✓ no cheating" if audit.battle else "watching", "good")


def watched_shooter(audit: Audit) -> Seat | None:
    """Return whose turn it is to fire, or None outside the battle."""
    return audit.battle.shooter if audit.battle and not (audit.victor or audit.over) else None


def watched_grid_title(audit: Audit, seat: Seat) -> str:
    if audit.revealed(seat):
        return f"{audit.name(seat)}'s fleet"
    return shots_title(audit.name(seat.other), to_fire=watched_shooter(audit) is seat.other)


def watched_picture(audit: Audit, seat: Seat) -> Picture:
    return replace(shots_picture(audit, seat, audit.revealed(seat)), wrong=lies(audit, seat))


def watched_prompt(watched: Watched) -> list[Line]:
    audit, gone = watched.audit, watched.status.contact is not Contact.CONNECTED
    if audit.over:
        verdict = Line(players_verdict_text(audit), "bad" if audit.violation else "good", loud=True)
        return [verdict, Line(link_text(watched))] if gone else [verdict]
    state = state_text(watched) if audit.battle else "Both are placing ships"
    return [Line(link_text(watched) if gone else state, "accent")]


def event_lines(watched: Watched, event: WatchEvent) -> list[Line]:
    audit, plain = watched.audit, partial(Line, plain_only=True)
    match event:
        case Began(resumed=True):
            return [_TAKEN_BACK]
        case Began():
            clock = [f"Each turn has {audit.clock} s."] if audit.clock else []
            return [plain(heading(audit)), plain(" ".join([*describe_rules(audit.rules), *clock]))]
        case Progress.TOSSED:
            return [plain("Both fleets are placed."), plain(first_text(audit))]
        case Answered(turn):
            return [turn_line(audit, turn, audit.name(turn.by))]
        case LinkStatus():
            return [plain(link_text(watched))]
    return []


class WatchModel:
    """Follows one host's match and its rematches.

    `on_event` gets each event of the match. `on_change` is called for a `notice` about connecting.
    """

    def __init__(self, plan: JoinPlan, options: Options) -> None:
        self.watched: Watched | None = None
        self.notice = Line("It shows here as soon as the host has a guest.", "text")
        self.on_event: Show = lambda watched, event: None
        self.on_change: Callable[[], None] = lambda: None
        self._plan, self._options = plan, options

    async def run(self, silence: float | None = None) -> None:
        """Watch until the host leaves, or is silent for `silence` seconds. Raises `Failure`."""
        options, timeout = self._options, self._options.timeout
        machine, lan = Machine(Store(options.home)), Lan(options.bind)
        await watch_one(machine, lan, self._plan, self, self.take, timeout, timeout or silence)

    @property
    def has_result(self) -> bool:
        """Whether the last match that was watched is over."""
        return bool(self.watched and self.watched.audit.over)

    def show(self, event: Event) -> None:
        if isinstance(event, Notice):
            self.notice = Line(event.text, "text")
            self.on_change()

    def take(self, watched: Watched, event: WatchEvent) -> None:
        self.watched = watched
        if isinstance(event, Began | Answered):
            self.notice = _TAKEN_BACK if event == Began(resumed=True) else Line("")
        self.on_event(watched, event)
