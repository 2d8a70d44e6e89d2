"""What is asked of a provider, and what it answers."""

import re
from dataclasses import dataclass, field
from datetime import datetime

from vedette.schema.observation import Record
from vedette.schema.vocabulary import Outcome

WORD = re.compile(r"[^\W_]+(?:[-.][^\W_]+)*")
_PHRASE = re.compile(r'["“]([^"“”]+)["”]|(\S+)')
_FILLER = frozenset(
    """a about an and any are as at be by can do does for from how in is it of on or that the there to
    what with""".split()  # noqa: SIM905
)


@dataclass(frozen=True)
class Query:
    words: str
    any_of: tuple[str, ...] = ()  # The phrases of a query cluster
    venue: str | None = None
    years: range | None = None
    size: int = 25  # Hits to take from each provider

    @property
    def terms(self) -> list[str]:
        """The words and quoted phrases that must all occur. None holds what a provider reads as syntax."""
        terms = [
            term
            for phrase, word in _PHRASE.findall(self.words.lower())
            for term in ([" ".join(WORD.findall(phrase))] if phrase else WORD.findall(word))
            if term
        ]
        return [term for term in terms if term not in _FILLER] or terms

    def plain(self) -> str:
        """For a provider that ranks loose words and knows no OR."""
        return " ".join([*self.terms, *self.any_of[: 1 if self.terms else 3]])

    def boolean(self, prefix: str = "") -> str:
        either = " OR ".join(f'{prefix}"{phrase}"' for phrase in self.any_of)
        return " AND ".join(
            [*(f'{prefix}"{term}"' for term in self.terms), *([f"({either})"] if either else [])]
        )


@dataclass(frozen=True)
class Sought:
    """One paper, known by its title."""

    title: str
    authors: tuple[str, ...] = ()

    @property
    def plain(self) -> str:
        return " ".join(WORD.findall(re.sub(r"\\[a-z]+", " ", self.title)))


@dataclass(frozen=True)
class Answer:
    provider: str
    outcome: Outcome
    records: list[Record] = field(default_factory=list)  # Best first
    error: str | None = None
    remark: str | None = None
    cached: datetime | None = None  # When a cached reply was fetched

    @classmethod
    def of(cls, provider: str, records: list[Record]) -> "Answer":
        return cls(provider, Outcome.OK if records else Outcome.EMPTY, records)

    def __str__(self) -> str:
        said = "; ".join(filter(None, (self.error, self.remark)))
        return f"{self.provider}: {self.outcome}" + (f" ({said})" if said else "")

    def as_json(self) -> dict[str, object]:
        return {
            "id": self.provider,
            "outcome": self.outcome.value,
            "hits": len(self.records),
            "error": self.error,
            "remark": self.remark,
            "cached": self.cached and self.cached.isoformat(),
        }


def none_answered(answers: list[Answer]) -> bool:
    asked = [each for each in answers if each.outcome != Outcome.SKIPPED]
    return bool(asked) and all(each.outcome.is_failure for each in asked)


def summed(answers: list[Answer]) -> list[Answer]:
    """One for each provider. A failure is never hidden behind another request that worked."""
    sums = []
    for provider in dict.fromkeys(each.provider for each in answers):
        own = [each for each in answers if each.provider == provider]
        records = list({record.observation.id: record for each in own for record in each.records}.values())
        worst = min(own, key=lambda each: (not each.outcome.is_shortfall, not each.records))
        outcome = Outcome.PARTIAL if records and worst.outcome.is_shortfall else worst.outcome
        sums.append(Answer(provider, outcome, records, worst.error, worst.remark))
    return sums
