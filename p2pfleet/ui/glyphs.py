"""The shape of each mark, so that nothing depends on colour."""

from p2pfleet.present.charts import Mark

GLYPHS = {
    Mark.WATER: "·",
    Mark.DEAD: "~",
    Mark.SHIP: "■",
    Mark.MISS: "○",
    Mark.HIT: "✖",
    Mark.SUNK: "#",
    Mark.UNTOLD: "?",
}
LIE = "!"
GUESSES = {"ship": "s", "water": "w"}  # letters, so that no guess looks like a fact

MEANINGS = {
    Mark.SHIP: "ship",
    Mark.MISS: "miss",
    Mark.HIT: "hit",
    Mark.SUNK: "sunk",
    Mark.DEAD: "no ship can lie here",
    Mark.UNTOLD: "shot, but not told",
}
