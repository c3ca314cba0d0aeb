"""The state of each ship in a fleet."""

from collections.abc import Sequence

from rich.text import Text
from textual.widget import Widget

from p2pfleet.model.grids import GLYPHS, Mark, ship_states
from p2pfleet.ui.screen.palette import Palette
from p2pfleet.ui.screen.widgets.grid import fit_grids
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.knowledge import Knowledge

MAX_LINES = 4
_LEAST_WIDTH = 37
_MORE_LOG = 2  # lines beyond its least, which the log gets before squares grow


def roster(known: Knowledge, fleet: Fleet | None, width: int, palette: Palette) -> list[Text]:
    """With names if they fit, else hulls alone, else only the lengths still afloat."""
    inks = {Mark.SHIP: palette.hull[0], Mark.HIT: palette.bad, Mark.SUNK: palette.muted}
    hulls = [
        Text.assemble(*((GLYPHS[mark], inks[mark]) for mark in state))
        for state in ship_states(known, fleet)
    ]
    named = [
        Text.assemble((ship.name, f"strike {palette.muted}" if at in known.sunk else ""), " ", hull)
        for at, (ship, hull) in enumerate(zip(known.rules.ships, hulls, strict=True))
    ]
    for lines in (_columns(named, width), _flow(named, width), _flow(hulls, width)):
        if len(lines) <= MAX_LINES and all(line.cell_len <= width for line in lines):
            return lines
    lengths = (Text(str(known.rules.ships[ship].length)) for ship in known.afloat())
    return _flow([Text("Afloat:"), *lengths], width)


def fit_sides(screen: Widget, known: Knowledge, width: int, height: int, palette: Palette) -> int:
    """Fit a screen's two `.side`s, each a grid over a `.roster`. Returns a roster's width."""
    for lines in range(1, MAX_LINES + 1):  # the rosters take as few lines as they can
        taken = max(fit_grids(screen, width, height - lines, _MORE_LOG), _LEAST_WIDTH)
        if len(roster(known, None, taken, palette)) <= lines:
            break
    for side in screen.query(".side"):
        side.styles.width = taken + 1
        side.query_one(".roster").styles.height = lines
    return taken


def _columns(items: Sequence[Text], width: int) -> list[Text]:
    widest = max(item.cell_len for item in items)
    across = max((width + 2) // (widest + 2), 1)
    padded = [item + " " * (widest - item.cell_len) for item in items]
    return [Text("  ").join(padded[at : at + across]) for at in range(0, len(items), across)]


def _flow(items: Sequence[Text], width: int) -> list[Text]:
    lines = [items[0].copy()]
    for item in items[1:]:
        if lines[-1].cell_len + 2 + item.cell_len <= width:
            lines[-1].append("  ").append(item)
        else:
            lines.append(item.copy())
    return lines
