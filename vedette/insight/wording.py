"""Titles and abstracts as sets of words, where those that most papers of the field use count for less."""

import re
from functools import cached_property, lru_cache

from vedette.insight.people import without_accents

_MARKUP = re.compile(r"\\(?:text\w+|math\w+|emph|underline|bf|it|sc)\b|[\\${}]")
_EDITION = re.compile(
    r"\W+(?:an? |the )?(?:extended|full|long|short|technical)(?: \w+)? (?:version|report|paper|abstract)\W*$"
    r"|^(?:\[extended\]|retracted(?: article)?:|withdrawn:)\s*"
)
_WORD = re.compile(r"[^\W_]+")
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|ion|e|ie|y)?s?$")
_NUMBER = re.compile(r"v?\d+|i{2,3}|iv")
_FILLER = frozenset(
    """a against all an and are as at be by can do does for from has have how in into is it its of on or
    our over such than that the their these this through to toward towards under using via we what when
    which while with without you your""".split()  # noqa: SIM905
)
_COMMON_WEIGHT = 0.4


class Title:
    def __init__(self, title: str) -> None:
        plain = _EDITION.sub("", _MARKUP.sub("", without_accents(title).casefold().replace("++", "2")))
        parts = _WORD.findall(plain)
        self.key, self.length = "".join(parts), len(parts)
        self.words = [_stem(part) for part in parts if part not in _FILLER]
        head, colon, rest = plain.partition(":")
        self.name = (
            "".join(_WORD.findall(head)) if colon and head not in ("sok", "position", "poster") else ""
        )
        self.subtitle = "".join(_WORD.findall(rest))

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(self.words)

    @cached_property
    def weight(self) -> float:
        return _weight(self.terms)

    def overlap(self, other: "Title") -> float:
        return 2 * _weight(self.terms & other.terms) / (self.weight + other.weight or 1)

    def agreement(self, other: "Title") -> float:
        """The overlap, or more where the name before the colon stayed, came, went or is all that is left."""
        if (self.key == other.subtitle or other.key == self.subtitle) and min(self.weight, other.weight) >= 3:
            return max(self.overlap(other), 0.95)
        if self.key == other.name or other.key == self.name:
            return max(self.overlap(other), 0.8)
        return min(self.overlap(other) + 0.2 * (self.name == other.name != ""), 1)

    def is_sequel_to(self, other: "Title") -> bool:
        """Such as Part II, a reply, a denial, or a method's name with a suffix."""
        shorter, longer = sorted((self.name, other.name), key=len)
        differing = self.terms ^ other.terms
        ends = {word for title in (self, other) for word in title.words[:1] + title.words[-1:]}
        is_marked = any(map(_NUMBER.fullmatch, differing)) or differing & ends & _ANSWERING
        is_renamed = shorter and shorter != longer and longer.startswith(shorter)
        is_marked = is_marked or differing & {"not", "no", "cannot"}
        return bool(is_renamed or (is_marked and self.overlap(other) >= 0.6))

    @cached_property
    def is_commonplace(self) -> bool:
        return len(self.terms - _COMMON) < 2


def terms_of(text: str) -> frozenset[str]:
    return frozenset(map(_stem, set(_WORD.findall(text.casefold())) - _FILLER))


def overlap_of(some: frozenset[str], others: frozenset[str]) -> float | None:
    return 2 * _weight(some & others) / (_weight(some) + _weight(others)) if some and others else None


def _weight(terms: frozenset[str]) -> float:
    return len(terms) - (1 - _COMMON_WEIGHT) * len(terms & _COMMON)


@lru_cache(maxsize=2**16)
def _stem(word: str) -> str:
    """Crude, and enough for 'poisoned' to meet 'poisoning'."""
    return _ENDING.sub("", word)[:8] if word.isalpha() else word


def _stems(words: str) -> frozenset[str]:
    return frozenset(map(_stem, words.split()))


_COMMON = _stems(
    """adversarial ai analysis approach attack based data deep defense detection efficient framework
    language large learning llm machine method model network neural novel privacy robust secure security
    study system"""
)
_ANSWERING = _stems("beyond revisiting comments reply erratum corrigendum")
