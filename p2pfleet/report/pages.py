"""Fills in a page's template. Every value is escaped, so players' text stays text."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from p2pfleet.records.league_table import CROSS_KEY, SELF, TIE_BREAKS
from p2pfleet.records.standings import Standings
from p2pfleet.records.tournament import TournamentStandings
from p2pfleet_protocol.game.rules import Ship
from p2pfleet_protocol.game.squares import ROW_LETTERS, square_name

_SUBMARINE_LENGTHS = range(2, 7)


def ship_shape(ship: Ship) -> str:
    """Its id in `shapes.html`."""
    dives = "submarine" in ship.name.casefold() and ship.length in _SUBMARINE_LENGTHS
    return f"{'submarine' if dives else 'ship'}-{ship.length}"


_ENVIRONMENT = Environment(
    loader=PackageLoader("p2pfleet.report"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_ENVIRONMENT.globals.update(
    row_letters=ROW_LETTERS,
    square_name=square_name,
    ship_shape=ship_shape,
    submarine_lengths=_SUBMARINE_LENGTHS,
)


def render(template: str, **values: object) -> str:
    return _ENVIRONMENT.get_template(template).render(**values)


def shared_drawing() -> tuple[str, str]:
    """For the game's page: the colours in CSS, and the shapes of every mark and ship in SVG."""
    return render("colours.css"), render("shapes.html", lengths=range(1, len(ROW_LETTERS) + 1))


def standings_page(standings: Standings) -> str:
    return render(
        "standings.html",
        standings=standings,
        cross_key=CROSS_KEY,
        tie_breaks=TIE_BREAKS,
        own_cell=SELF,
    )


def tournament_page(standings: TournamentStandings) -> str:
    return render("tournament.html", standings=standings)
