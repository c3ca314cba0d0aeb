"""Whether the terminal's own background is light or dark."""

import os


def terminal_is_light() -> bool:
    """Whether the terminal says that its background is pale.

    COLORFGBG ends with the background's number, and 7 and 9 to 15 are pale.
    """
    background = os.environ.get("COLORFGBG", "").rpartition(";")[2].strip()
    return background in map(str, (7, *range(9, 16)))
