"""The web pages that any front end may need: a report, a tournament's page, a phone's seat.

Each loads its libraries on first use.
"""

from collections.abc import Callable, Sequence
from contextlib import AbstractAsyncContextManager
from pathlib import Path
from typing import TYPE_CHECKING

from p2pfleet.model.lines import Line
from p2pfleet.start.plans import Options
from p2pfleet.system.progress import Tracker
from p2pfleet_protocol.game.battle import Seat

if TYPE_CHECKING:  # the menu loads no cryptography
    from p2pfleet.model.phones import PhoneRoom
    from p2pfleet.play.participant import Participant
    from p2pfleet.records.tournament import TournamentStandings
    from p2pfleet.start.phones import PhonePlayers
    from p2pfleet_protocol.fairplay.verdict import Audit


class MachineServices:
    def report_page(
        self, audit: "Audit", home: Path, records: Sequence[bytes], track: Tracker
    ) -> str:
        from p2pfleet.records.coach import review_match
        from p2pfleet.report.match_page import match_page

        return match_page(audit, review_match(audit, home, track), records)

    def tournament_page(self, standings: "TournamentStandings") -> str:
        from p2pfleet.report.pages import tournament_page

        return tournament_page(standings)

    def seat_phone(
        self,
        options: Options,
        hinted: frozenset[Seat],
        host: "Participant",
        friend: str,
        record: Path | None,
    ) -> AbstractAsyncContextManager["Participant | None"]:
        from p2pfleet.ui.browser.phone import serve_phone

        return serve_phone(self, options, hinted, host, friend, record)

    def serve_phones(
        self, players: "PhonePlayers", options: Options, report: Callable[[Line], None]
    ) -> AbstractAsyncContextManager["PhoneRoom"]:
        from p2pfleet.ui.browser.room import serve_phones

        return serve_phones(self, players, options.bind, report)
