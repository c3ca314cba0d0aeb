"""Keys as keyboards really send them."""

from textual.events import Key

# Under the kitty protocol the number pad's signs have names of their own. Its digits do not.
_NUMBER_PAD = {
    "add": ("plus", "+"),
    "subtract": ("minus", "-"),
    "multiply": ("asterisk", "*"),
    "divide": ("slash", "/"),
    "equal": ("equals_sign", "="),
    "decimal": ("full_stop", "."),
    "separator": ("comma", ","),
}


def as_main_key(event: Key) -> Key:
    """The key of the main keyboard that means the same."""
    if event.key in _NUMBER_PAD:
        return Key(*_NUMBER_PAD[event.key])
    return event
