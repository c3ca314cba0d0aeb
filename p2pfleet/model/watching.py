"""What a watcher is told of one match, and what a projector shows of all of them."""

from pathlib import Path

from p2pfleet.play.events import Contact
from p2pfleet.play.watching import Watched
from p2pfleet.records.copies import audit_copies, by_match
from p2pfleet.records.findings import summary
from p2pfleet.records.inputs import GivenRecord, given_records
from p2pfleet.records.standings import LeftOut, Meeting, Standings, meetings
from p2pfleet_protocol.fairplay.referee import Phase
from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.game.battle import Seat


def players_text(audit: Audit) -> str:
    return " vs ".join(map(audit.name, Seat))


def starter_text(audit: Audit) -> str:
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
    """Where the match stands, in a few words."""
    audit = watched.audit
    if audit.violation:
        return f"{audit.name(audit.violation.by)} cheated"
    if audit.victor:
        return f"{audit.name(audit.victor)} {'wins' if audit.winner else 'must reveal'}"
    if watched.status.contact is not Contact.CONNECTED:
        return "stopped" if watched.status.contact is Contact.LEFT else "out of reach"
    if audit.battle is None or audit.waiting_for is None:
        return "placing ships"
    return f"{audit.name(audit.waiting_for)} to {'fire' if audit.phase is Phase.SHOT else 'answer'}"


def result_text(audit: Audit) -> str:
    return f"{players_text(audit)}: {audit.verdict}. {summary(audit)}"


# Seconds after its last move that a match stays in view.
_AFTER_THE_END, _OUT_OF_REACH = 15, 60


def earlier_meetings(folder: Path) -> list[Meeting | LeftOut]:
    """Of the records that are in the folder already. It audits them all, so it may be slow."""
    records = [one for one in given_records(folder, str(folder)) if isinstance(one, GivenRecord)]
    groups = ([records[at] for at in positions] for positions in by_match(records))
    return [
        found
        for copies in groups
        for found in meetings([copy.file for copy in copies], audit_copies(copies))
    ]


class Projector:
    def __init__(self) -> None:
        self.earlier: list[Meeting | LeftOut] = []
        self._matches: dict[bytes | None, Watched] = {}  # by id, in the order first seen
        self._settled: dict[bytes | None, list[Meeting | LeftOut]] = {}

    def note(self, watched: Watched) -> None:
        """A match that is followed afresh is shown only once it has caught up."""
        known = self._matches.get(watched.audit.match)
        ahead = known and len(known.audit.entries) > len(watched.audit.entries)
        if not (ahead and known and known.status.contact is not Contact.CONNECTED):
            self._matches[watched.audit.match] = watched

    def in_view(self, now: float) -> list[Watched]:
        def stays(watched: Watched) -> bool:
            if watched.audit.over:
                return now - watched.moved_at < _AFTER_THE_END
            connected = watched.status.contact is Contact.CONNECTED
            return connected or now - watched.moved_at < _OUT_OF_REACH

        return list(filter(stays, self._matches.values()))

    def after(self, watched: Watched) -> Watched:
        """The same match as it is followed now, or the latest rematch of it."""
        watched = self._matches.get(watched.audit.match, watched)
        for later in self._matches.values():
            if later.audit.offer.previous == watched.audit.match:
                watched = later
        return watched

    def tournament(self) -> Standings:
        """Where a match was also seen earlier, the copy that tells more counts."""
        found = [*self.earlier, *(one for w in self._matches.values() for one in self._of(w))]
        played = sorted((one for one in found if isinstance(one, Meeting)), key=_telling)
        left_out = [one for one in found if isinstance(one, LeftOut)]
        return Standings([*{one.match: one for one in played}.values(), *left_out])

    def _of(self, watched: Watched) -> list[Meeting | LeftOut]:
        audit = watched.audit
        found = self._settled.get(audit.match) or meetings([str(watched.record or "")], [audit])
        if audit.over:
            self._settled[audit.match] = found
        return found


def _telling(meeting: Meeting) -> tuple[bool, bool, int]:
    return bool(meeting.convictions), meeting.result.finished, sum(meeting.hits.values())
