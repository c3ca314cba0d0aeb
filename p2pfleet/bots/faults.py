"""What a bot did wrong, told so that its author can mend it."""

from dataclasses import dataclass

from p2pfleet_protocol.game.names import printable

_LONGEST_QUOTE = 300
_ERROR_LINES = 8


@dataclass
class Fault(Exception):
    what: str  # completes "The bot ..."
    sent: str = ""
    said: str | None = None
    errors: str = ""  # the end of its standard error

    def lines(self, opening: str) -> list[str]:
        """`opening` says which bot lost which game."""
        lines = [f"{opening}: it {self.what}"]
        if self.sent:
            said = "nothing" if self.said is None else _shortened(self.said) or "an empty line"
            lines += [f"  It was sent: {_shortened(self.sent)}", f"  It said: {said}"]
        if errors := self.errors.expandtabs().splitlines()[-_ERROR_LINES:]:
            lines += ["  Its standard error ended:", *(f"    {_shortened(e)}" for e in errors)]
        return list(map(printable, lines))


def _shortened(text: str) -> str:
    half = _LONGEST_QUOTE // 2
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:half]} … {text[-half:]}"
