"""The computer's view of where ships are likeliest, for a hint or a review."""

from random import Random

from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.squares import Square


def open_chances(knowledge: Knowledge, care: float = 1) -> dict[Square, float]:
    """The chance of a ship on each unshot square, the likeliest first. The same every time.

    All fleets count as equally likely, whatever is known of the opponent.
    """
    from p2pfleet.computer.chances import chances  # NumPy loads only for those who ask

    grid = chances(knowledge, Random(len(knowledge.history)), care)
    found = {square: float(grid[square]) for square in knowledge.unshot()}
    return dict(sorted(found.items(), key=lambda item: -item[1]))
