"""The standings, to put on a wall or send round."""

from p2pfleet.analysis.standings import CROSS_KEY, SELF
from p2pfleet.analysis.tournament import Tournament
from p2pfleet.report.rendering import render


def standings_page(tournament: Tournament) -> str:
    return render("standings.html", tournament=tournament, cross_key=CROSS_KEY, own_cell=SELF)
