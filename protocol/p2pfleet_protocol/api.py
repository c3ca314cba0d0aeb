"""The public API of docs/developers/api.md. Import these from `p2pfleet_protocol` itself."""

from p2pfleet_protocol.fairplay.comparison import compare
from p2pfleet_protocol.fairplay.entries import fingerprint
from p2pfleet_protocol.fairplay.record import audit
from p2pfleet_protocol.fairplay.verdict import Audit, Verdict
from p2pfleet_protocol.fairplay.violations import Violation
from p2pfleet_protocol.game.answers import Answer, Result
from p2pfleet_protocol.game.battle import Seat, Turn
from p2pfleet_protocol.game.errors import GameError
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.placing import random_fleet
from p2pfleet_protocol.game.presets import PRESETS
from p2pfleet_protocol.game.rules import Answers, Rules, Ship
from p2pfleet_protocol.game.squares import Salvo, Square, square_name
from p2pfleet_protocol.game.typed import parse_fleet, parse_salvo
from p2pfleet_protocol.session import effects
from p2pfleet_protocol.session.effects import PlaceFleet, Secrets, Send, Shoot
from p2pfleet_protocol.session.offers import Terms
from p2pfleet_protocol.session.session import Session

__all__ = [
    "PRESETS",
    "Answer",
    "Answers",
    "Audit",
    "Fleet",
    "GameError",
    "Knowledge",
    "PlaceFleet",
    "Result",
    "Rules",
    "Salvo",
    "Seat",
    "Secrets",
    "Send",
    "Session",
    "Ship",
    "Shoot",
    "Square",
    "Terms",
    "Turn",
    "Verdict",
    "Violation",
    "audit",
    "compare",
    "effects",
    "fingerprint",
    "parse_fleet",
    "parse_salvo",
    "random_fleet",
    "square_name",
]
