"""A waiting game as a line of text."""

from p2pfleet.net.addresses import address_text
from p2pfleet.net.listing import FoundGame


def game_line(game: FoundGame) -> str:
    listing = game.listing
    code = "needs a code" if listing.needs_code else "open"
    return f"{listing.name} at {address_text(game.addresses[0])}: {listing.rules}, {code}."
