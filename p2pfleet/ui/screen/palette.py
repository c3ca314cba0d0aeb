"""The colour schemes: dark and light, for terminals with every colour, with 256 and with 16.

Colour only ever repeats what a shape or a word already says. A terminal with few colours is sent
the nearest that it has, so the smaller palettes hold only colours that it has.
"""

from dataclasses import dataclass, replace

from rich.text import Text
from textual.theme import Theme

from p2pfleet.model.lines import Line
from p2pfleet.ui.background_colour import terminal_is_light

_EVERY_COLOUR = 1 << 24


@dataclass(frozen=True, slots=True)
class Palette:
    name: str
    dark: bool
    colours: int  # that the terminal needs
    background: str
    panel: str
    text: str
    muted: str
    primary: str
    accent: str  # the cursor, and whatever waits for the player
    good: str
    bad: str
    water: tuple[str, str]  # alternating, where squares are large enough
    ripple: str
    miss: str
    hull: tuple[str, str]  # alternating, so that touching ships stay apart
    porthole: str
    hit: str
    wreck: str
    on_strong: str  # on `hit` and `wreck`
    heats: tuple[str, ...]  # backgrounds for `text`, from cool to hot
    flame: str  # on water and on `hit`
    pencil: str  # guesses, on water

    def paint(self, *lines: Line, between: str = "\n") -> Text:
        return Text(between).join(
            Text.assemble((line.text + line.keys, getattr(self, line.tone) + " bold" * line.loud))
            for line in lines
        )

    def theme(self) -> Theme:
        return Theme(
            name=self.name,
            dark=self.dark,
            primary=self.primary,
            secondary=self.muted,
            accent=self.accent,
            warning=self.accent,
            success=self.good,
            error=self.bad,
            foreground=self.text,
            background=self.background,
            surface=self.background,
            panel=self.panel,
            variables={
                "scrollbar-background": self.panel,
                "block-cursor-background": self.primary,
                "block-cursor-foreground": self.background,
                "block-cursor-text-style": "none",
                "footer-key-foreground": self.accent,
                "footer-background": self.panel,
            },
        )


NIGHT = Palette(
    name="night",
    dark=True,
    colours=_EVERY_COLOUR,
    background="#0b1420",
    panel="#172638",
    text="#dbe5ef",
    muted="#8699ad",
    primary="#5cb8e6",
    accent="#ffc857",
    good="#6fd49a",
    bad="#ff7b72",
    water=("#0f2a44", "#12304d"),
    ripple="#456f96",
    miss="#bfe0f5",
    hull=("#9fb1c1", "#8397a9"),
    porthole="#3d4f61",
    hit="#d9402f",
    wreck="#6b2d35",
    on_strong="#fff4ec",
    heats=("#1d4468", "#4b4a66", "#83503c", "#b04d14"),
    flame="#ffd23f",
    pencil="#d2a2ff",
)

DAY = Palette(
    name="day",
    dark=False,
    colours=_EVERY_COLOUR,
    background="#f8f6f0",
    panel="#e3e6e6",
    text="#1b2836",
    muted="#566677",
    primary="#14659c",
    accent="#9a5200",
    good="#1a7340",
    bad="#b5251a",
    water=("#d6eaf6", "#cbe3f2"),
    ripple="#6f9bba",
    miss="#164a70",
    hull=("#55677a", "#6d8093"),
    porthole="#dfe7ee",
    hit="#cf3524",
    wreck="#5d2a30",
    on_strong="#ffffff",
    heats=("#e6e9d8", "#f8e0a8", "#fcc477", "#ffa24d"),
    flame="#f59300",
    pencil="#7a2fb8",
)

NIGHT_256 = replace(
    NIGHT,
    name="night-256",
    colours=256,
    background="#121212",
    panel="#303030",
    text="#eeeeee",
    muted="#949494",
    primary="#5fafd7",
    accent="#ffd75f",
    good="#5fd787",
    bad="#ff8787",
    water=("#00005f", "#00005f"),  # no second blue is near enough to be a calm chequer
    ripple="#5f87af",
    miss="#afd7ff",
    hull=("#b2b2b2", "#8a8a8a"),
    porthole="#444444",
    hit="#d70000",
    wreck="#5f0000",
    on_strong="#ffffff",
    heats=("#005f87", "#5f5f87", "#875f5f", "#af5f00"),
    flame="#ffd700",
    pencil="#d7afff",
)

DAY_256 = replace(
    DAY,
    name="day-256",
    colours=256,
    background="#ffffff",
    panel="#eeeeee",
    text="#262626",
    muted="#626262",
    primary="#005faf",
    accent="#875f00",
    good="#005f00",
    bad="#af0000",
    water=("#afd7ff", "#afd7ff"),
    ripple="#5f87af",
    miss="#00005f",
    hull=("#585858", "#767676"),
    porthole="#eeeeee",
    hit="#d70000",
    wreck="#5f0000",
    heats=("#d7ffff", "#ffffaf", "#ffd787", "#ffaf5f"),
    flame="#ff8700",
    pencil="#8700af",
)

# The sixteen, as Rich knows them. Each terminal has shades of its own, so these palettes put
# text only on black or white, where every terminal's shades are meant to be read.
_BLACK, _GREY, _SILVER, _WHITE = "#000000", "#555555", "#aaaaaa", "#ffffff"
_RED, _BLUE, _MAGENTA, _CYAN = "#aa0000", "#0000aa", "#aa00aa", "#00aaaa"
_BRIGHT_RED, _BRIGHT_GREEN, _YELLOW, _BRIGHT_CYAN = "#ff5555", "#55ff55", "#ffff55", "#55ffff"
_PINK = "#ff55ff"

NIGHT_16 = replace(
    NIGHT,
    name="night-16",
    colours=16,
    background=_BLACK,
    panel=_BLACK,
    text=_WHITE,
    muted=_SILVER,
    primary=_CYAN,
    accent=_YELLOW,
    good=_BRIGHT_GREEN,
    bad=_BRIGHT_RED,
    water=(_BLACK, _BLACK),
    ripple=_CYAN,
    miss=_BRIGHT_CYAN,
    hull=(_SILVER, _WHITE),
    porthole=_BLACK,
    hit=_RED,
    wreck=_GREY,
    on_strong=_WHITE,
    heats=(_BLACK, _BLUE, _MAGENTA, _RED),
    flame=_YELLOW,
    pencil=_PINK,
)

DAY_16 = replace(
    DAY,
    name="day-16",
    colours=16,
    background=_WHITE,
    panel=_WHITE,
    text=_BLACK,
    muted=_GREY,
    primary=_BLUE,
    accent=_MAGENTA,
    good=_BLUE,  # green on white is too faint
    bad=_RED,
    water=(_WHITE, _WHITE),
    ripple=_BLUE,
    miss=_BLUE,
    hull=(_GREY, _BLUE),
    porthole=_WHITE,
    hit=_RED,
    wreck=_BLACK,
    heats=(_WHITE, _BRIGHT_CYAN, _YELLOW, _BRIGHT_RED),
    flame=_PINK,
    pencil=_MAGENTA,
)

PALETTES = {one.name: one for one in (NIGHT, DAY, NIGHT_256, DAY_256, NIGHT_16, DAY_16)}


def palette_for(colour_system: str | None, light: bool | None) -> Palette:
    """Return the palette that suits the terminal's number of colours, and its background.

    `colour_system` is Rich's name for those colours. If `light` is None, the terminal decides.
    """
    colours = {"standard": 16, "windows": 16, "256": 256}.get(colour_system or "", _EVERY_COLOUR)
    if light is None:
        light = terminal_is_light()
    return next(one for one in PALETTES.values() if (one.colours, one.dark) == (colours, not light))
