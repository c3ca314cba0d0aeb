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

MEANINGS = {
    Mark.SHIP: "ship",
    Mark.MISS: "miss",
    Mark.HIT: "hit",
    Mark.SUNK: "sunk",
    Mark.DEAD: "no ship can lie here",
    Mark.UNTOLD: "shot, but not told",
}
