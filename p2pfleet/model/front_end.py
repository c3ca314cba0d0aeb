"""What the model needs to know about the front end that shows it."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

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

UNATTENDED_TIMEOUT = 300.0  # seconds of waiting for another machine, with nobody there to stop it


class Services(Protocol):
    """Work that needs a web server or templates, which the model does not import."""

    def report_page(
        self, audit: "Audit", home: Path, records: Sequence[bytes], track: Tracker
    ) -> str:
        """Review a match, and return its report with those records inside. It is slow."""

    def tournament_page(self, standings: "TournamentStandings") -> str:
        """Return the page that is shared after a tournament."""

    def seat_phone(
        self,
        options: Options,
        hinted: frozenset[Seat],
        host: "Participant",
        friend: str,
        record: Path | None,
    ) -> AbstractAsyncContextManager["Participant | None"]:
        """Serve the guest's seat to a phone. After its first two arguments it is a `SeatPhone`."""

    def serve_phones(
        self, players: "PhonePlayers", options: Options, report: Callable[[Line], None]
    ) -> AbstractAsyncContextManager["PhoneRoom"]:
        """Serve a tournament's phones. `report` gets what the organiser should be told."""


@dataclass(frozen=True, slots=True)
class FrontEnd:
    services: Services
    changed: Callable[[], None]  # asks it to bring what it shows up to date
    alert: Callable[[], None] = lambda: None  # asks for the player's attention after a long wait
    say: Callable[[Line], None] = lambda line: None  # gets each new line of a log, as it is told
    has_screen: bool = True  # it draws pages, and what it has drawn stays until it is left
    attended: bool = True  # a person is there to answer questions
    can_be_stopped: bool = True  # a person could end a wait, even if a program plays for them
    is_browser: bool = False
    is_phone: bool = False  # it plays one seat, and may use nothing else of this machine
    # The settings that make a difference in it, each with any note of its own.
    settings: Mapping[str, str] = field(default_factory=dict)
    drawn: asyncio.Event | None = None  # is set after the first frame, which slow work waits for

    @property
    def patience(self) -> float | None:
        """How many seconds to wait for another machine by default. None is until stopped."""
        return None if self.can_be_stopped else UNATTENDED_TIMEOUT
