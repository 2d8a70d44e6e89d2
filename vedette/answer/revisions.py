"""What changed between two revisions of a document, word by word."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from difflib import SequenceMatcher
from typing import Literal

from vedette.answer.changes import difference
from vedette.answer.document import Document
from vedette.errors import UsageError
from vedette.ledger.evidence import Sighting
from vedette.schema.identifiers import without_tracking
from vedette.schema.observation import Observation
from vedette.schema.text import meaning

Span = tuple[Literal["same", "removed", "added"], str]
_CONTEXT = 12  # Words on each side of a change


@dataclass(frozen=True)
class FieldChange:
    field: str
    removed: list[str]
    added: list[str]


@dataclass(frozen=True)
class Side:
    revision: int
    seen: datetime
    source: str
    content_hash: str


@dataclass(frozen=True)
class Diff:
    id: str
    title: str
    before: Side | None  # None if there is nothing to compare with
    after: Side
    summary: str | None
    fields: list[FieldChange]
    passages: list[list[Span]]


def compare(document: Document, first: int | None, last: int | None, provider: str | None = None) -> Diff:
    """By default the latest revision against the one before it; with `provider`, that one's own texts."""
    texts = _of_provider(document.history, provider) if provider else _revisions(document.history)
    for asked in (each for each in (first, last) if each is not None and each not in texts):
        raise UsageError(f"{document.evidence.id} has no revision {asked}; its latest is {max(texts)}")
    last = last or max(texts)
    after = texts[last][-1]
    if first is None and last - 1 in texts:
        # What the revision itself changed, apart from any fuller text that arrived around it.
        after = texts[last][0]
        own = [each for each in texts[last - 1] if each.observation.provider == after.observation.provider]
        first, before = last - 1, (own or texts[last - 1])[-1]
    elif first is None:
        return Diff(document.evidence.id, after.observation.title, None, _side(last, after), None, [], [])
    else:
        before = texts[first][-1]
    old, new = before.observation, after.observation
    return Diff(
        document.evidence.id,
        new.title,
        _side(first, before),
        _side(last, after),
        difference(old, new) if before.content_hash != after.content_hash else None,
        list(_field_changes(old, new)),
        list(_passages(old.text, new.text)),
    )


def _revisions(history: list[Sighting]) -> dict[int, list[Sighting]]:
    texts: dict[int, list[Sighting]] = {}
    for each in history:
        if each.revision:
            texts.setdefault(each.revision, []).append(each)
    return texts


def _of_provider(history: list[Sighting], provider: str) -> dict[int, list[Sighting]]:
    standing = [each for each in history if each.stands]
    texts: dict[int, list[Sighting]] = {}
    for each in (each for each in standing if each.provider == provider):
        is_same = texts and texts[len(texts)][-1].content_hash == each.content_hash
        texts.setdefault(len(texts) + (not is_same), []).append(each)
    if not texts:
        raise UsageError(
            f"--provider: it has texts from {', '.join(sorted({each.provider for each in standing}))}"
        )
    return texts


def _side(revision: int, sighting: Sighting) -> Side:
    return Side(revision, sighting.seen, sighting.source_id, sighting.content_hash)


def _field_changes(old: Observation, new: Observation) -> Iterator[FieldChange]:
    before, after = _fields(old), _fields(new)
    for name in before:
        removed = [each for each in before[name] if each not in after[name]]
        added = [each for each in after[name] if each not in before[name]]
        if removed or added:
            yield FieldChange(name, removed, added)


def _fields(observation: Observation) -> dict[str, list[str]]:
    packages = observation.affected
    fields: dict[str, Sequence[object]] = {
        "title": [observation.title],
        "version": [observation.version and f"v{observation.version}"],
        "withdrawn": ["yes" if observation.withdrawn else "no"],
        "comment": [observation.comment],
        "notices": [f"{each.kind} {each.id}" for each in observation.notices],
        "affects": list(map(str, packages)),
        "fix": [f"{each.name} {span.fixed}" for each in packages for span in each.ranges if span.fixed],
        "versions": [
            f"{each.name} {one}" for each in packages if not each.release_ranges for one in each.versions
        ],
        "severity": [observation.severity],
        "scores": observation.scores,
        "weakness": observation.weaknesses,
        "aliases": observation.aliases,
        "links": list(map(without_tracking, observation.references)),
    }
    return {name: [str(each) for each in values if each] for name, values in fields.items()}


def _passages(old: str, new: str) -> Iterator[list[Span]]:
    """Paragraphs are matched first, which keeps a long text fast and a change inside its own paragraph."""
    before, after = ([each for each in re.split(r"\n\s*\n", text) if each.strip()] for text in (old, new))
    paragraphs = SequenceMatcher(None, _keys(before), _keys(after), autojunk=False)
    for kind, old_from, old_to, new_from, new_to in paragraphs.get_opcodes():
        if kind != "equal":
            yield from _word_changes(
                " ".join(before[old_from:old_to]).split(), " ".join(after[new_from:new_to]).split()
            )


def _word_changes(before: list[str], after: list[str]) -> Iterator[list[Span]]:
    words = SequenceMatcher(None, _keys(before), _keys(after), autojunk=len(after) > 2000)
    for group in words.get_grouped_opcodes(_CONTEXT):
        spans: list[Span] = []
        for kind, old_from, old_to, new_from, new_to in group:
            removed, added = " ".join(before[old_from:old_to]), " ".join(after[new_from:new_to])
            spans += [("same", added)] if kind == "equal" else [("removed", removed), ("added", added)]
        yield [span for span in spans if span[1]]


def _keys(texts: list[str]) -> list[str]:
    return [meaning(without_tracking(text)) for text in texts]
