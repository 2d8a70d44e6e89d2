"""Telling authors apart, however their names are written."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple
from unicodedata import combining, normalize

_NO_NAME = {"anonymous", "author", "authors", "al", "others"}
_SUFFIXES = {"jr", "sr", "ii", "iii"}
_UNUSUAL = _NO_NAME | _SUFFIXES
_PLAIN_LETTERS = str.maketrans("øłđı", "oldi", "-'’`")


class Person(NamedTuple):
    given: str  # The first given name or its initial; empty if there is none
    surname: str


def people(authors: Iterable[str]) -> list[Person]:
    return [person for author in authors if (person := _person(author))]


def in_common(some: list[Person], others: list[Person]) -> int:
    """An initial matches any name that it begins, and the two names may be in either order."""
    left, found = list(others), 0
    for given, surname in some:
        for other in left:
            is_short_for = other.surname == surname and (
                other.given.startswith(given) or given.startswith(other.given)
            )
            if is_short_for or other == (surname, given):
                left.remove(other)
                found += 1
                break
    return found


def without_accents(text: str) -> str:
    return (
        text if text.isascii() else "".join(each for each in normalize("NFKD", text) if not combining(each))
    )


@lru_cache(maxsize=2**16)
def _person(author: str) -> Person | None:
    parts = author.lower().split()
    if len(parts) == 2 and author.isascii() and "".join(parts).isalpha() and not _UNUSUAL.intersection(parts):
        return Person(*parts)
    plain = re.sub(r"\(.*?\)", " ", without_accents(author).casefold().translate(_PLAIN_LETTERS))
    surname, _, given = plain.partition(",")
    parts = [part for part in re.findall(r"[^\W\d_]+", f"{given} {surname}") if part not in _SUFFIXES]
    if not parts or parts[-1] in _NO_NAME:
        return None
    return Person(parts[0] if parts[1:] else "", parts[-1])
