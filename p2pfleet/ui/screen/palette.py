"""The two colour schemes. Colour only ever repeats what a shape or a word already says."""

from dataclasses import dataclass

from textual.theme import Theme


@dataclass(frozen=True, slots=True)
class Palette:
    name: str
    dark: bool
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
    heat: str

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
            },
        )


NIGHT = Palette(
    name="night",
    dark=True,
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
    heat="#b8531a",
)

DAY = Palette(
    name="day",
    dark=False,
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
    heat="#ffa24d",
)

PALETTES = {palette.name: palette for palette in (NIGHT, DAY)}
