"""Following one paper through the providers: first by its identifiers, then by its title."""

from dataclasses import dataclass, field

from vedette.answer.pool import Pool
from vedette.insight.identity import Work
from vedette.schema.observation import Observation, Record
from vedette.schema.vocabulary import REVIEWED, Status
from vedette.sources.scholarly.inquiry import Inquiry
from vedette.sources.scholarly.lists import Lists
from vedette.sources.scholarly.query import Answer, Sought

BY_ID = ("arxiv", "crossref", "openalex", "semanticscholar")
BY_TITLE = (*BY_ID, "openreview", "dblp")
_HOPS = 3  # From an arXiv id to a DOI, and from there to a version that the publisher links
_MOST_VERSIONS = 20


@dataclass
class Trail:
    inquiry: Inquiry
    lists: Lists
    pool: Pool
    is_frugal: bool = False  # One of many: it spends no search budget, and asks arXiv for no old versions
    answers: list[Answer] = field(default_factory=list)
    _titles: set[tuple[str, str]] = field(default_factory=set)

    def follow(self, name: str) -> Work | None:
        """None if nobody knows the id."""
        self.pool.hold([name])
        is_unknown = self.work_of(name) is None
        self._take(self.inquiry.by_ids([name], [*BY_ID, *["openreview"] * is_unknown]))
        if not (work := self._by_identifiers(name)):
            return None
        if not self.is_frugal:
            self._earlier_versions(work)
        work = self.work_of(name) or work
        for title in (work.lead.current.title, *work.lead.former_titles):
            self.pool.hold_near(title, self.lists)
        work = self.work_of(name) or work
        if providers := self._worth_asking(work):
            self.by_title(Sought(work.lead.current.title, work.lead.current.authors), providers)
        return self._by_identifiers(name)

    def by_title(self, sought: Sought, providers: list[str]) -> None:
        asked = [
            name for name in providers if (name, sought.plain.lower()) not in self._titles and sought.plain
        ]
        self._titles.update((name, sought.plain.lower()) for name in asked)
        self._take(self.inquiry.by_title(sought, asked))

    def work_of(self, name: str) -> Work | None:
        """A record that only names the id stands in for it, until one that bears it turns up."""
        works = self.pool.works()
        bearing = (work for work in works if any(member.id == name for member in work.members))
        naming = (
            work
            for work in works
            if any(name in each.identifiers and not each.id.startswith("arxiv:") for each in work.members)
        )
        return next(bearing, None) or next(naming, None)

    def worth_keeping(self, work: Work) -> list[Record]:
        """Its own records, and publications that may be it, so that a review can join them."""
        doubted = {doubt.other for doubts in work.doubts.values() for doubt in doubts}
        candidates = [
            each for each in self.pool.fresh(sorted(doubted)) if each.observation.status in REVIEWED
        ]
        return [*self.pool.fresh(member.id for member in work.members), *candidates]

    def _by_identifiers(self, name: str) -> Work | None:
        followed: set[str] = set()
        for _ in range(_HOPS):
            work = self.work_of(name)
            ids = {each for record in (work.records if work else ()) for each in (record.id, *record.aliases)}
            if ids <= followed:
                return work
            # Once it has given the bridge, the other end adds nothing.
            is_bridged = work and any(record.provider == "semanticscholar" for record in self._heard(work))
            self._take(self.inquiry.by_ids(sorted(ids - followed), BY_ID[:-1] if is_bridged else BY_ID))
            followed |= ids
        return self.work_of(name)

    def _heard(self, work: Work) -> list[Observation]:
        return [record.observation for record in self.pool.fresh(member.id for member in work.members)]

    def _earlier_versions(self, work: Work) -> None:
        for preprint in (each for each in self._heard(work) if each.provider == "arxiv"):
            held = {each.observation.version for each in self.pool.history(preprint.id)}
            if missing := sorted(set(range(1, preprint.version or 1)) - held)[:_MOST_VERSIONS]:
                self._take([self.inquiry.versions(preprint.id, missing)])

    def _worth_asking(self, work: Work) -> list[str]:
        has_preprint = any(member.id.startswith("arxiv:") for member in work.members)
        has_doi = any(each.id.startswith("doi:") and each.current.status in REVIEWED for each in work.members)
        is_settled = work.status == Status.PEER_REVIEWED
        asks = {
            "arxiv": not has_preprint and not self.is_frugal,
            "crossref": not (is_settled and has_doi),
            "openalex": not is_settled and not self.is_frugal,
            "semanticscholar": not any(each.provider == "semanticscholar" for each in self._heard(work))
            and not self.is_frugal,
            "openreview": not is_settled,
            "dblp": not is_settled,
        }
        return [name for name in BY_TITLE if asks[name]]

    def _take(self, answers: list[Answer]) -> None:
        self.answers += answers
        self.pool.add(*answers)
