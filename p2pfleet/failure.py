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


def refused_by_system(error: OSError) -> Failure:
    """Return the failure for an error of the system that nothing nearer to it could explain."""
    where = f" ({error.filename})" if error.filename else ""
    return Failure(f"The system refused: {error.strerror or error}{where}.")
