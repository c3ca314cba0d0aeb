"""The one kind of error that reaches a user."""


class Failure(Exception):
    """Something could not be done: one plain sentence, and a hint at what to try next."""

    def __init__(self, sentence: str, hint: str = "") -> None:
        super().__init__(sentence)
        self.sentence = sentence
        self.hint = hint
