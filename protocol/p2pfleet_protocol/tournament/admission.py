"""Whether the organiser lets someone in, as a new player or as one who returns."""

from collections.abc import Callable
from dataclasses import dataclass

from p2pfleet_protocol.game.errors import GameError
from p2pfleet_protocol.game.names import check_name
from p2pfleet_protocol.tournament.log import MAX_PLAYERS
from p2pfleet_protocol.tournament.messages import Enter, NotAdmitted, Objection
from p2pfleet_protocol.tournament.state import Tournament


@dataclass(frozen=True, slots=True)
class NamePolicy:
    """Which names the organiser takes. This needs Unicode's tables, which the protocol avoids."""

    admits: Callable[[str], bool] = lambda name: True
    alike: Callable[[str, str], bool] = lambda one, other: one.casefold() == other.casefold()


def objection_to(entry: Enter, tournament: Tournament, names: NamePolicy) -> NotAdmitted | None:
    """Return the reason to refuse this name and key, if there is one."""
    if player := tournament.player_with_key(entry.key):
        if player.removed:
            return NotAdmitted(Objection.REMOVED)
        return None if player.name == entry.name else NotAdmitted(Objection.KEY_TAKEN, player.name)
    return objection_to_newcomer(entry.name, tournament, names)


def objection_to_newcomer(
    name: str, tournament: Tournament, names: NamePolicy
) -> NotAdmitted | None:
    """Return the reason to refuse this name under a key that is new, if there is one."""
    if tournament.past_its_rounds:
        return NotAdmitted(Objection.OVER)
    if len(roster := tournament.roster) >= MAX_PLAYERS:
        return NotAdmitted(Objection.FULL)
    try:
        check_name(name)
    except GameError:
        return NotAdmitted(Objection.BAD_NAME)
    for other in roster:
        if names.alike(other.name, name):
            return NotAdmitted(Objection.NAME_TAKEN, other.name)
    return None if names.admits(name) else NotAdmitted(Objection.BAD_NAME)
