"""Scholarly search: every provider side by side, one row for each work, ranked by fusion."""

import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

from vedette import pipeline
from vedette.answer.entry import Entry
from vedette.answer.filters import Wanted, choices, words_of
from vedette.answer.pool import LEADS, Pool
from vedette.batching import batches
from vedette.errors import UsageError
from vedette.insight.identity import Work, work_as_judged
from vedette.insight.wording import Title
from vedette.ledger import evidence
from vedette.schema.observation import Record
from vedette.schema.results import Tally
from vedette.schema.text import counted
from vedette.schema.vocabulary import Form, Outcome, Status
from vedette.sources.formats.pasted import pasted_id
from vedette.sources.portfolio import load_portfolio
from vedette.sources.scholarly.inquiry import PROVIDERS, Inquiry, open_inquiry
from vedette.sources.scholarly.lists import CURATION, VENUES, Lists
from vedette.sources.scholarly.query import Answer, Query

LEDGER = "ledger"
SECONDS = 5  # For each provider, so that a whole search ends within ten
_FUSION = 60  # Reciprocal rank fusion's usual constant
_DEEPEST = 3000  # Of the ledger's hits, to find some that pass the filters
_CONFIRMED = 40  # The leading works, whose publication is sought
_LEAST_SECONDS = 2.5


@dataclass(frozen=True)
class Results:
    entries: list[Entry]
    providers: list[Answer]
    filtered_out: int
    unsaved: list[Record]  # What `save` would store

    def as_json(self) -> dict[str, object]:
        return {
            "results": [entry.as_json() for entry in self.entries],
            "providers": [answer.as_json() for answer in self.providers],
            "filtered_out": self.filtered_out,
        }


def search(
    workspace: pipeline.Workspace, wanted: Wanted, providers: list[str], is_fresh: bool = False
) -> Results:
    settings, query, ends = workspace.settings, wanted.query, time.monotonic() + SECONDS
    lists, pool = Lists(settings, load_portfolio(settings).sources), Pool(workspace.ledger)
    with (
        open_inquiry(settings, workspace.ledger, SECONDS, is_fresh) as inquiry,
        ThreadPoolExecutor(1) as waiting,
    ):
        names = _chosen(providers, inquiry, lists)
        workspace.progress(f"Asking {', '.join(names)}")
        remote = waiting.submit(inquiry.search, query, [name for name in names if name in PROVIDERS])
        answers = [_from_ledger(workspace, wanted, pool)] if LEDGER in names else []
        answers += [lists.search(name, query) for name in (VENUES, CURATION) if name in names]
        answers = sorted([*answers, *remote.result()], key=lambda each: names.index(each.provider))
        pool.add(*(each for each in answers if each.provider != LEDGER))
        unsettled = [
            each.work for each in _fused(pool, answers, query)[:_CONFIRMED] if _is_unsettled(each.work)
        ]
        for work in (each for each in unsettled if not pool.is_held(each)):
            pool.hold_near(work.lead.current.title, lists)
        answers = [
            _confirmed(inquiry, pool, unsettled, each, ends - time.monotonic())
            if each.provider == "crossref"
            else each
            for each in answers
        ]
    ranked = _fused(pool, answers, query)
    admitted = [each for each in ranked if wanted.admits(each.work, pool.families)]
    entries = [replace(each, families=pool.families(each.work)) for each in admitted[: wanted.limit]]
    unsaved = pool.fresh(member.id for entry in entries for member in entry.work.members)
    return Results(entries, answers, len(ranked) - len(admitted), unsaved)


def save(workspace: pipeline.Workspace, results: Results) -> tuple[Results, Tally]:
    tally = pipeline.keep_records(workspace, results.unsaved, "search")
    stored = {record.observation.id for record in results.unsaved}
    entries = [
        replace(each, held=each.held or any(member.id in stored for member in each.work.members))
        for each in results.entries
    ]
    return replace(results, entries=entries), tally


def _chosen(given: list[str], inquiry: Inquiry, lists: Lists) -> list[str]:
    order = [LEDGER, *(name for name in PROVIDERS if name not in LEADS), VENUES, *LEADS]
    named = choices("--provider", [LEDGER if each.lower() == "local" else each for each in given], order)
    if "web" in named and "web" not in inquiry.origins:
        raise UsageError("--provider web needs VEDETTE_WEB_URL, the address of a web search")
    return [name for name in order if name in (named or [LEDGER, *inquiry.origins, *lists.held()])]


def _from_ledger(workspace: pipeline.Workspace, wanted: Wanted, pool: Pool) -> Answer:
    query, size = wanted.query, max(wanted.query.size, wanted.limit)
    found: dict[str, Record] = {}
    with workspace.ledger.reading() as connection:
        named = evidence.find(connection, pasted_id(query.words) or query.words) if query.words else []
        matches = evidence.matching(connection, query.boolean(), max(_DEEPEST, 2 * size))
        for batch in batches([*named, *matches], 2 * size):
            hits = evidence.judged_by_id(connection, batch)
            others = [name for _, decision in hits for name in decision.same_work_as]
            by_id = {pair[0].id: pair[0] for pair in (*hits, *evidence.judged_by_id(connection, others))}
            for document, decision in hits:
                work = work_as_judged(by_id[name] for name in (document.id, *decision.same_work_as))
                if len(found) < size and wanted.admits(work, lambda _, own=decision.families: own):  # type: ignore[misc]
                    found.setdefault(decision.work, Record(document.current, b""))
            if len(found) >= size:
                break
    pool.hold(record.observation.id for record in found.values())
    return Answer.of(LEDGER, list(found.values()))


def _is_unsettled(work: Work) -> bool:
    return work.status != Status.PEER_REVIEWED and work.lead.current.form == Form.PAPER


def _confirmed(inquiry: Inquiry, pool: Pool, works: list[Work], crossref: Answer, seconds: float) -> Answer:
    """In the time left, Crossref is asked about DOIs that only an author or Semantic Scholar has named."""
    records = [record for work in works for record in work.records]
    named = {name for record in records for name in (record.id, *record.aliases) if name.startswith("doi:")}
    known = {each.id for each in records if each.status != Status.UNKNOWN or each.provider == "crossref"}
    dois = sorted(named - known)[:_CONFIRMED]
    if not dois or crossref.outcome.is_shortfall or crossref.outcome == Outcome.SKIPPED:
        return crossref
    unchecked = f"{counted(len(dois), 'claimed DOI')} could not be checked"
    if seconds < _LEAST_SECONDS:
        return replace(crossref, remark=f"{unchecked} in time; `vedette resolve` checks one")
    answers = inquiry.by_ids(dois, ["crossref"], seconds)
    pool.add(*answers)
    if failure := next((each for each in answers if each.outcome.is_failure), None):
        return replace(crossref, outcome=Outcome.PARTIAL, error=f"{unchecked}: {failure.error}")
    return crossref


def _fused(pool: Pool, answers: list[Answer], query: Query) -> list[Entry]:
    """Works that only a web search or a community list knows come last."""
    work_of = {member.id: work for work in pool.works() for member in work.members}
    ranks: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for answer in answers:
        listed = dict.fromkeys(work_of[record.observation.id].id for record in answer.records)
        for rank, name in enumerate(listed, 1):
            ranks[name][answer.provider] = rank
    entries = []
    for name, own in ranks.items():
        work = work_of[name]
        score = sum(1 / (_FUSION + rank) for provider, rank in own.items() if provider not in LEADS)
        entries.append(Entry(work, tuple(own), pool.is_held(work), score=score * _fit(work, query)))
    return sorted(entries, key=lambda each: (-each.score, min(ranks[each.work.id].values()), each.id))


def _fit(work: Work, query: Query) -> float:
    """Some providers return whatever shares one word, and a rank alone would put that near the top."""
    asked = Title(query.words)
    if not asked.terms:
        return 1
    titles = [Title(member.current.title) for member in work.members]
    if any(asked.key in (title.key, title.name) for title in titles):
        return 10
    in_title = max(len(asked.terms & title.terms) for title in titles) / len(asked.terms)
    anywhere = len(asked.terms & Title(" ".join(set(words_of(work)))).terms) / len(asked.terms)
    return 0.1 + 0.6 * max(anywhere, in_title) ** 2 + 0.3 * in_title
