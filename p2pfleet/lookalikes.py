"""Names that a reader could mistake for one another, and how to tell them apart."""

import unicodedata
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache

from p2pfleet.wording import folded_name

# Unicode counts these as letters or symbols, though they draw nothing: the Hangul fillers, the
# empty Braille pattern and the null notehead.
_BLANKS = dict.fromkeys(map(ord, "\u115f\u1160\u3164\uffa0\u2800\U0001d159"))


def is_visible(name: str) -> bool:
    return bool(_spelling(name))


def look_alike(one: str, other: str) -> bool:
    """Whether two names are spelt alike, as Ann and ANN are, or drawn alike, as Al and AI are."""
    return _spelling(one) == _spelling(other) or _shape(one) == _shape(other)


def seems_to_end_in(name: str, ending: str) -> bool:
    return _spelling(name).endswith(_spelling(ending)) or _shape(name).endswith(_shape(ending))


def told_apart(names: Mapping[str, str]) -> dict[str, str]:
    """Return each key's name, with as much of the key as it takes to look unlike the others."""
    labels = dict(names)
    for digits in (4, 8, 16, 64):
        spellings = Counter(map(_spelling, labels.values()))
        shapes = Counter(map(_shape, labels.values()))
        for key, label in labels.items():
            if spellings[_spelling(label)] > 1 or shapes[_shape(label)] > 1:
                labels[key] = f"{names[key]} [{key[:digits]}]"
    return labels


def _spelling(name: str) -> str:
    return folded_name(name.translate(_BLANKS))


@lru_cache(maxsize=1024)
def _shape(name: str) -> str:
    """Return the name with one character standing for each set that Unicode lists as confusable."""
    return _spelling("".join(map(_prototype, unicodedata.normalize("NFKD", name))))


def _prototype(character: str) -> str:
    """Return what stands for this character and for all that look like it.

    Unicode's list gives each character its prototype, and each prototype all of its characters.
    """
    twins = _twins(character)
    if len(twins) != 1:
        return character
    (twin,) = twins
    return twin if len(twin) > 1 or len(_twins(twin)) > 1 else min(character, twin)


def _twins(character: str) -> list[str]:
    from confusable_homoglyphs.confusables import is_confusable  # it reads its tables on loading

    found = is_confusable(character)
    return [twin["c"] for twin in found[0]["homoglyphs"]] if found else []
