"""Suggestions for review, and a person's ruling on whether two documents are one work."""

from dataclasses import dataclass

from sqlalchemy import Connection

from vedette import pipeline
from vedette.errors import UsageError, VedetteError
from vedette.ledger import evidence, reviews
from vedette.ledger.evidence import Judged
from vedette.schema.judgement import Join
from vedette.schema.observation import Evidence
from vedette.schema.vocabulary import Form
from vedette.sources.formats.pasted import pasted_id


@dataclass(frozen=True)
class Suggestion:
    one: Evidence
    other: Evidence
    doubt: Join

    def as_json(self) -> dict[str, object]:
        pair = (self.one, self.other)
        return {
            "ids": [each.id for each in pair],
            "titles": [each.current.title for each in pair],
            "confidence": self.doubt.confidence,
            "why": self.doubt.why,
        }


def suggestions(connection: Connection) -> list[Suggestion]:
    """One for each two works, the likeliest first."""
    doubting = {pair[0].id: pair for pair in evidence.doubting(connection)}
    pairs = [
        Suggestion(document, doubting[doubt.other][0], doubt)
        for document, decision in doubting.values()
        for doubt in decision.doubts
        if document.id < doubt.other
    ]
    by_works: dict[frozenset[str], Suggestion] = {}
    for each in sorted(pairs, key=lambda each: -each.doubt.confidence):
        by_works.setdefault(frozenset(doubting[end.id][1].work for end in (each.one, each.other)), each)
    return list(by_works.values())


def rule(workspace: pipeline.Workspace, names: list[str], same: bool, note: str | None) -> list[list[str]]:
    """Returns the works that the documents now belong to. One name alone is split from all of its work."""
    pipeline.judge(workspace)
    with workspace.ledger.writing() as connection:
        (one, decision), *named = [_document(connection, name) for name in names]
        others = [each for each, _ in named or evidence.judged_by_id(connection, list(decision.same_work_as))]
        if not others:
            raise VedetteError(f"{one.id} is joined to nothing; to refuse a suggestion, name both documents")
        if one.id in (each.id for each in others):
            raise UsageError(f"both names are {one.id}; give two documents")
        if same and len({each.current.form == Form.ADVISORY for each in (one, *others)}) > 1:
            raise UsageError("an advisory can be one work only with another advisory")
        for other in others:
            reviews.add_ruling(connection, one, other, same, note)
    pipeline.judge(workspace)
    with workspace.ledger.reading() as connection:
        now = evidence.judged_by_id(connection, [one.id, *(each.id for each in others)])
    works = dict.fromkeys(tuple(sorted([each.id, *decision.same_work_as])) for each, decision in now)
    return list(map(list, works))


def _document(connection: Connection, name: str) -> Judged:
    ids = evidence.find(connection, name) or evidence.find(connection, pasted_id(name) or name)
    if not ids:
        raise VedetteError(
            f"nothing in the ledger is called '{name}'; `vedette resolve --save` fetches a paper"
        )
    return evidence.judged_by_id(connection, ids[:1])[0]
