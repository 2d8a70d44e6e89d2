"""The grounds for taking two documents for one work."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

from vedette.insight.likeness import SURE, Likeness, Profile, credit
from vedette.insight.matching import matches_among
from vedette.schema.judgement import Join, JoinBasis
from vedette.schema.observation import UNPLACED, Evidence
from vedette.schema.vocabulary import Depth, Form, provider_name

_SHORTEST_COPY = 300  # Characters. Unrelated teasers may be word for word the same.


@dataclass(frozen=True)
class Link:
    one: str
    other: str
    basis: JoinBasis
    confidence: float
    why: str
    likeness: Likeness | None = None

    @property
    def is_inferred(self) -> bool:
        """It rests on less than the same title, or an identifier that the texts bear out."""
        return self.confidence < (SURE if self.basis == "title" else 1)

    def seen_from(self, member: str) -> Join:
        other = self.other if member == self.one else self.one
        return Join(other=other, basis=self.basis, confidence=self.confidence, why=self.why)


def links_among(by_id: dict[str, Evidence]) -> list[Link]:
    """Strongest first, except that records of one publication find each other before they find a preprint.

    So a preprint that a review split from one of them cannot join the next.
    """
    evidence = sorted(by_id.values(), key=lambda each: each.id)
    links = (*_by_identifier(by_id), *_by_alias(evidence), *_by_text(evidence), *_by_likeness(evidence))

    def strength(link: Link) -> tuple[object, ...]:
        has_preprint = link.one.startswith("arxiv:") or link.other.startswith("arxiv:")
        return link.is_inferred or has_preprint, -link.confidence, link.one, link.other

    return sorted(links, key=strength)


def _by_identifier(by_id: dict[str, Evidence]) -> Iterator[Link]:
    """One document names the other. Authors mistype and indexes mix papers up, so papers must also agree."""
    for evidence in by_id.values():
        for other in (by_id[name] for name in evidence.identifiers if name in by_id):
            is_claim = other.current.form == Form.PAPER and evidence.current.depth != Depth.SUMMARY
            confidence = credit(Profile(evidence.current), Profile(other.current)) if is_claim else 1
            why = _who_names(evidence, other.id) + ", though little but the authors agree" * (
                confidence < SURE
            )
            if confidence:
                yield Link(evidence.id, other.id, "identifier", confidence, why)


def _who_names(evidence: Evidence, name: str) -> str:
    namers = (each.provider for each in evidence.standing if name in (*each.aliases, *each.names))
    return f"linked by {provider_name(next(namers, 'baseline'))}"


def _by_alias(evidence: list[Evidence]) -> Iterator[Link]:
    carriers = defaultdict(list)
    for advisory in (each for each in evidence if each.current.form == Form.ADVISORY):
        for name in advisory.identifiers:
            carriers[name].append(advisory.id)
    for name, ids in carriers.items():
        yield from (
            Link(*pair, "alias", 1.0, f"both are also called {name}") for pair in combinations(ids, 2)
        )


def _by_text(evidence: list[Evidence]) -> Iterator[Link]:
    """A page that was added without its address, and again with it."""
    copies = defaultdict(list)
    for page in (each for each in evidence if each.current.form == Form.ARTICLE):
        if len(page.current.text) >= _SHORTEST_COPY:
            copies[page.current.text].append(page)
    for pages in copies.values():
        for one, other in combinations(pages, 2):
            if UNPLACED in (one.current.provider, other.current.provider):
                yield Link(one.id, other.id, "text", 1.0, "the same text")


def _by_likeness(evidence: list[Evidence]) -> Iterator[Link]:
    papers = (
        Profile(each.current, each.former_titles) for each in evidence if each.current.form == Form.PAPER
    )
    for one, other, likeness in matches_among(papers):
        basis: JoinBasis = "title" if likeness.same_title else "similarity"
        yield Link(one.paper.id, other.paper.id, basis, likeness.confidence, likeness.why, likeness)
