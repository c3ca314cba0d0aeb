"""The one kind of error that reaches a user."""


class Failure(Exception):
    """Something could not be done: one plain sentence, and a hint at what to try next."""

    def __init__(self, sentence: str, hint: str = "") -> None:
        super().__init__(sentence)
        self.sentence = sentence
        self.hint = hint

    def __str__(self) -> str:
        return f"{self.sentence} {self.hint}".strip()


class Misuse(Failure):
    """The command line asked for something that cannot be, found out only later."""
