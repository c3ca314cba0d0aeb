"""The views of one watched match, and of a hall full of them."""

from msgspec.structs import replace

from p2pfleet.model.blocks import Block, paragraphs
from p2pfleet.model.command import Command
from p2pfleet.model.grids import shots_at
from p2pfleet.model.lines import turn_line
from p2pfleet.model.page import Layout
from p2pfleet.model.pages.hall import HallPage
from p2pfleet.model.pages.watch import WatchPage
from p2pfleet.model.watching import watched_grid_title, watched_picture, watched_shooter
from p2pfleet.play.watching import Watched
from p2pfleet.ui.browser.boards import board, roster, under_fire
from p2pfleet.ui.browser.parts import button, parts, texts
from p2pfleet.ui.browser.scene import Board, RadarPart, Scene
from p2pfleet.ui.browser.views.base import View
from p2pfleet.ui.browser.views.match import LOG_SENT
from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.game.battle import Seat


def _board(audit: Audit, seat: Seat) -> Board:
    drawn = board(seat, watched_grid_title(audit, seat), audit.rules, watched_picture(audit, seat))
    drawn = under_fire(drawn, audit.answers(seat), active=watched_shooter(audit) is seat.other)
    return replace(drawn, roster=roster(shots_at(audit, seat), audit.revealed(seat)))


def _small_boards(watched: Watched) -> list[Board]:
    """Return both grids, each under the name of the player whose fleet is on it."""
    audit = watched.audit
    return [replace(_board(audit, seat), title=audit.name(seat)) for seat in Seat]


class WatchView(View[WatchPage]):
    screen = "watch"

    def compose(self) -> Scene:
        audit = self.page.watched.audit
        return replace(
            super().compose(),
            names=list(map(audit.name, Seat)),
            boards=[_board(audit, seat) for seat in Seat],
            log=texts(
                turn_line(audit, turn, audit.name(turn.by)) for turn in audit.turns[-LOG_SENT:]
            ),
            prompt=texts(self.page.state_lines()),
        )


class HallView(View[HallPage]):
    screen = "hall"

    def blocks(self) -> list[Block]:
        return [*super().blocks(), paragraphs("", self.page.news())]

    def listed_commands(self) -> list[Command]:
        numbered = enumerate(self.page.matches(), 1)
        return [
            *(self.page.enlarge_command(one, n) for n, one in numbered),
            *super().listed_commands(),
        ]

    def compose(self) -> Scene:
        page = self.page
        matches = [
            replace(button(page.enlarge_command(one, n)), note=caption, boards=_small_boards(one))
            for n, (one, caption) in enumerate(page.captions().items(), 1)
        ]
        searching = [RadarPart()] if page.layout is Layout.HALL else []
        notices = [] if matches else [*searching, *parts(page.notices())]
        return replace(super().compose(), matches=matches, notices=notices)
