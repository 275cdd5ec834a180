"""Numbered names and counted nouns."""

import unicodedata
from collections.abc import Container, Sequence
from itertools import count


def unused(stem: str, taken: Container[str], separator: str = " ") -> str:
    """The stem, with the lowest number from 2 after it if that is needed to make it new."""
    candidates = (stem if number == 1 else f"{stem}{separator}{number}" for number in count(1))
    return next(candidate for candidate in candidates if candidate not in taken)


def folded(name: str) -> str:
    """The same in any case, and whether accents are typed with their letters or after them."""
    return unicodedata.normalize("NFC", name.casefold())


def listed(words: Sequence[str]) -> str:
    """As in "a, b and c"."""
    return " and ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))


def counted(number: int, noun: str) -> str:
    ending = "" if number == 1 else "es" if noun.endswith("ch") else "s"
    return f"{number:,} {noun}{ending}"
