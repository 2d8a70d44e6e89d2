"""What providers said, together with what the ledger holds of the same papers, grouped into works."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain

from vedette.batching import batches
from vedette.insight.identity import Work, group_works
from vedette.insight.relevance import classify
from vedette.ledger import Ledger, evidence, reviews
from vedette.ledger.evidence import Judged, Sighting
from vedette.ledger.unstored import as_evidence
from vedette.schema.judgement import Decision
from vedette.schema.observation import Evidence, Observation, Record
from vedette.schema.vocabulary import Family, Form
from vedette.sources.scholarly.lists import CURATION, Lists, any_word_of
from vedette.sources.scholarly.query import Answer

LEADS = (CURATION, "web")
"""These only point to papers. What they say is used where nothing else is known, and is never stored."""


class Pool:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        with ledger.reading() as connection:
            self._rulings = reviews.rulings(connection)
        self.held: dict[str, Judged] = {}
        self._histories: dict[str, list[Sighting]] = {}
        self._fresh: defaultdict[str, list[Record]] = defaultdict(list)
        self._leads: dict[str, Observation] = {}

    def hold(self, ids: Iterable[str]) -> None:
        """Also takes in their works, and whatever a review or a doubt sets beside them."""
        wanted = set(ids) - self.held.keys()
        with self._ledger.reading() as connection:
            while wanted:
                found = [
                    pair for batch in batches(wanted) for pair in evidence.judged_by_id(connection, batch)
                ]
                self.held |= {pair[0].id: pair for pair in found}
                wanted = {other for pair in found for other in self._related(*pair)} - self.held.keys()

    def hold_near(self, title: str, lists: Lists) -> None:
        """The papers with the closest titles, in the ledger and on venues' lists."""
        with self._ledger.reading() as connection:
            ids = evidence.matching(connection, any_word_of(title), 5)
        self.hold(ids)
        self.add(lists.near(title))

    def add(self, *answers: Answer) -> None:
        papers = [record.observation for answer in answers for record in answer.records]
        self.hold(name for each in papers for name in (each.id, *each.aliases))
        for answer in answers:
            for record in answer.records:
                paper = record.observation
                if answer.provider in LEADS:
                    self._leads.setdefault(paper.id, paper)
                elif not self._is_outdated(paper, answer):
                    kept = [each for each in self._fresh[paper.id] if _slot(each.observation) != _slot(paper)]
                    self._fresh[paper.id] = sorted(
                        [*kept, record], key=lambda each: each.observation.version or 0
                    )

    def works(self) -> list[Work]:
        documents = {name: as_evidence([lead]) for name, lead in self._leads.items()}
        documents |= {name: each for name, (each, _) in self.held.items()}
        for name, records in self._fresh.items():
            documents[name] = as_evidence((each.observation for each in records), self.history(name))
        judged = {name: decision.work for name, (_, decision) in self.held.items()}
        return group_works(documents.values(), self._rulings, judged)

    def history(self, name: str) -> list[Sighting]:
        if name in self.held and name not in self._histories:
            with self._ledger.reading() as connection:
                self._histories[name] = evidence.history(connection, name)
        return self._histories.get(name, [])

    def fresh(self, ids: Iterable[str]) -> list[Record]:
        return [record for name in ids for record in self._fresh.get(name, ())]

    def is_held(self, work: Work) -> bool:
        return any(member.id in self.held for member in work.members)

    def families(self, work: Work) -> tuple[Family, ...]:
        for member in work.members:
            if member.id in self.held and self.held[member.id][1].relevant:
                return self.held[member.id][1].families
        found = classify(work.lead.current) if work.lead.current.form == Form.PAPER else None
        return found.families if found and found.relevant else ()

    def _related(self, document: Evidence, decision: Decision) -> list[str]:
        pairs = ((each.one, each.other) for each in self._rulings if document.id in (each.one, each.other))
        return [
            *decision.same_work_as,
            *(each.other for each in decision.doubts),
            *chain.from_iterable(pairs),
        ]

    def _is_outdated(self, paper: Observation, answer: Answer) -> bool:
        """A cached reply must not undo a retraction that a poll has seen since."""
        later = (each for each in self.history(paper.id) if answer.cached and each.seen > answer.cached)
        return any(each.observation.provider == paper.provider for each in later)


def _slot(paper: Observation) -> tuple[str, int | None]:
    return paper.provider, paper.version
