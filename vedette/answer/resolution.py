"""From an id, an address or a title to one work: its versions, its publication and how they were matched."""

import re
import time
from dataclasses import dataclass, replace
from textwrap import shorten

from vedette import pipeline
from vedette.answer.changes import difference
from vedette.answer.citations import bibtex
from vedette.answer.entry import Entry
from vedette.answer.following import BY_TITLE, Trail
from vedette.answer.pool import Pool
from vedette.errors import UsageError
from vedette.insight.identity import Work, origin
from vedette.insight.likeness import Title
from vedette.insight.standing import basis
from vedette.ledger import evidence
from vedette.schema.judgement import Join
from vedette.schema.observation import Evidence, Observation, Record
from vedette.schema.results import OFFLINE, Tally
from vedette.schema.vocabulary import Form, Outcome
from vedette.sources.fetching.client import Manner
from vedette.sources.fetching.replies import FetchError
from vedette.sources.formats.pasted import cited_as, pasted_id
from vedette.sources.portfolio import load_portfolio
from vedette.sources.scholarly.inquiry import PROVIDERS, open_inquiry
from vedette.sources.scholarly.lists import CURATION, VENUES, Lists, as_record
from vedette.sources.scholarly.query import Answer, Sought, summed

SECONDS = 10  # For each question
_CLOSE_TITLE = 0.85
_CODE = re.compile(
    r"(?:https?://)?(?:www\.)?(?:github\.com/[\w.-]+/|gitlab\.com/[\w.-]+/|anonymous\.4open\.science/r/"
    r"|huggingface\.co/(?:datasets/|spaces/)?[\w.-]+/|zenodo\.org/records?/)[\w.-]*\w"
)


@dataclass(frozen=True)
class Version:
    id: str
    number: int
    date: str | None
    title: str
    changed: str | None  # Since the version before it; None for the first that is known
    comment: str | None


@dataclass(frozen=True)
class Resolution:
    providers: list[Answer]
    entry: Entry | None = None
    miss: str | None = None  # Why there is no entry
    versions: tuple[Version, ...] = ()
    doubts: tuple[tuple[Join, Evidence], ...] = ()
    code: tuple[tuple[str, str], ...] = ()  # Each link, and who gave it
    unsaved: tuple[Record, ...] = ()
    saved: Tally | None = None

    def as_json(self) -> dict[str, object]:
        rest = {
            "providers": [each.as_json() for each in self.providers],
            "saved": self.saved and self.saved.counts(),
        }
        if not self.entry:
            return {"found": False, "error": self.miss, **rest}
        work = self.entry.work
        row = {key: value for key, value in self.entry.as_json().items() if key != "score"}
        return {
            "found": True,
            **row,
            "abstract": work.lead.current.text if work.lead.current.depth == "abstract" else None,
            "versions": [vars(each) for each in self.versions],
            "records": [
                _described(each) | {"matched": [join.model_dump() for join in work.joins[each.id]]}
                for each in work.members
            ],
            "suggestions": [
                _described(other) | {"confidence": doubt.confidence, "why": doubt.why}
                for doubt, other in self.doubts
            ],
            "code": [{"url": url, "given_by": by} for url, by in self.code],
            "bibtex": bibtex([self.entry]),
            **rest,
        }


def resolve(workspace: pipeline.Workspace, asked: str, save: bool) -> Resolution:
    """What is learnt of a work that the ledger holds is always stored; any other only with `save`."""
    if not re.search(r"\w", asked):
        raise UsageError("give an arXiv id, a DOI, a URL or a title")
    pipeline.judge(workspace)
    settings, name = workspace.settings, pasted_id(asked)
    lists = Lists(settings, load_portfolio(settings).sources)
    typed = [name] if name and name.startswith("http") else []
    with open_inquiry(
        settings, workspace.ledger, SECONDS, True, [*typed, *(each.url for each in lists.venues)]
    ) as inquiry:
        trail = Trail(inquiry, lists, Pool(workspace.ledger))
        trail.answers += filter(None, [lists.refresh(inquiry.client, SECONDS, workspace.progress)])
        workspace.progress("Asking the providers")
        try:
            start = _start(workspace, trail, name, asked)
            work = trail.follow(start)
            if work is None:
                raise LookupError(f"no record of {start} was found")
        except LookupError as miss:
            return _missed(trail, str(miss))
    resolution = _resolution(trail, work)
    if resolution.unsaved and (save or trail.pool.is_held(work)):
        tally = pipeline.keep_records(workspace, resolution.unsaved, "resolve")
        return replace(
            resolution, entry=resolution.entry and replace(resolution.entry, held=True), saved=tally
        )
    return resolution


def _start(workspace: pipeline.Workspace, trail: Trail, name: str | None, asked: str) -> str:
    """The id to follow."""
    with workspace.ledger.reading() as connection:
        held = evidence.judged_by_id(connection, evidence.find(connection, name or asked))
    for document in (each for each, _ in held if each.current.form == Form.PAPER):
        # A preprint that names a DOI is not yet that DOI's paper.
        if document.id == name or not (name or "").startswith(("doi:", "arxiv:")):
            return document.id
    if name is None:
        if held:
            raise UsageError(f"{held[0][0].id} is no paper; `vedette show {held[0][0].id}` shows it")
        return _by_title(trail, asked)
    if listed := trail.lists.known_as(name, VENUES):
        trail.pool.add(Answer.of(VENUES, list(map(as_record, listed))))
    if listed or any(name.startswith(provider.knows) for provider in PROVIDERS.values()):
        return name
    cited = _read_page(trail, name)
    return cited if cited.startswith(("arxiv:", "doi:")) else _by_title(trail, cited)


def _read_page(trail: Trail, url: str) -> str:
    """Only to learn which paper the page is about. The status still comes from the providers."""
    try:
        reply = trail.inquiry.client.fetch(url, Manner(attempts=1, crawls=True), time.monotonic() + SECONDS)
        cited = None if reply.body.startswith(b"%PDF") else cited_as(reply.text)
    except (FetchError, ValueError) as error:
        raise LookupError(f"cannot read {url} ({error}); give the paper's title or DOI instead") from None
    if not cited:
        raise LookupError(f"{url} does not say which paper it is; give the paper's title or DOI instead")
    return cited


def _by_title(trail: Trail, title: str) -> str:
    """A top hit is often another paper, so only the title itself will do, or the name that heads it."""
    asked = Title(title)

    def closeness(work: Work) -> float:
        papers = (each for each in work.members if each.current.form == Form.PAPER)
        titles = [Title(each) for paper in papers for each in (paper.current.title, *paper.former_titles)]
        return max(
            (
                2 if asked.key == each.key else 1.5 if asked.key == each.name else asked.overlap(each)
                for each in titles
            ),
            default=0,
        )

    trail.pool.hold_near(title, trail.lists)
    if max(map(closeness, trail.pool.works()), default=0) < 1.5:
        trail.by_title(Sought(title), list(BY_TITLE))
    ranked = sorted(
        ((closeness(work), work) for work in trail.pool.works()), key=lambda each: (-each[0], each[1].id)
    )
    best = [work for score, work in ranked if score == ranked[0][0] and score >= _CLOSE_TITLE]
    if len(best) == 1:
        return origin(best[0].members)
    nearest = best or [work for score, work in ranked if score >= 0.3]
    shown = "; ".join(
        f"{origin(work.members)} ({shorten(work.lead.current.title, 70)})" for work in nearest[:3]
    )
    if best:
        raise LookupError(f"several works are called '{title}'; resolve one by its id: {shown}")
    raise LookupError(f"no paper was found with the title '{title}'" + f". Closest: {shown}" * bool(shown))


def _missed(trail: Trail, cause: str) -> Resolution:
    providers = summed([_only(set(), answer) for answer in trail.answers])
    if silent := [each.provider for each in providers if each.outcome.is_shortfall]:
        cause += f". That may not be the last word: {', '.join(silent)} did not answer in full"
    elif any(each.error == OFFLINE for each in providers):
        cause += ". VEDETTE_OFFLINE is set, so no remote provider was asked"
    return Resolution(providers, miss=cause)


def _resolution(trail: Trail, work: Work) -> Resolution:
    pool, ids = trail.pool, {member.id for member in work.members}
    listed = [each for each in pool.fresh(sorted(ids)) if each.observation.provider.startswith("proceedings")]
    answers = [*trail.answers, *([Answer.of(VENUES, listed)] if listed else [])]
    # A provider that returned only other papers does not know this one.
    providers = summed([_only(ids, answer) for answer in answers])
    documents = {member.id: member for each in pool.works() for member in each.members}
    doubts = {doubt.other: doubt for each in work.doubts.values() for doubt in each}
    texts = [each.observation for name in sorted(ids) for each in pool.history(name)]
    texts += [each.observation for each in pool.fresh(sorted(ids))]
    found_in = tuple(each.provider for each in providers if each.records)
    return Resolution(
        providers,
        Entry(work, found_in, pool.is_held(work), pool.families(work)),
        versions=tuple(_versions(texts)),
        doubts=tuple((doubt, documents[name]) for name, doubt in sorted(doubts.items())),
        code=tuple(
            _code(
                texts, [each for name in sorted(ids) for each in trail.lists.known_as(name, CURATION)]
            ).items()
        ),
        unsaved=tuple(trail.worth_keeping(work)),
    )


def _only(ids: set[str], answer: Answer) -> Answer:
    own = [each for each in answer.records if each.observation.id in ids]
    return replace(
        answer,
        records=own,
        outcome=Outcome.EMPTY if answer.outcome == Outcome.OK and not own else answer.outcome,
    )


def _versions(texts: list[Observation]) -> list[Version]:
    numbered = {(each.id, each.version): each for each in texts if each.version}
    versions, before = [], None
    for (name, number), text in sorted(numbered.items()):
        changed = None
        if before and before.id == name:
            changed = (
                "nothing in the title or abstract"
                if before.content_hash() == text.content_hash()
                else difference(before, text)
            )
        day = text.revised.date().isoformat() if text.revised else None
        versions.append(Version(name, number, day, text.title, changed, text.comment))
        before = text
    return versions


def _code(texts: list[Observation], pointers: list[Observation]) -> dict[str, str]:
    said = " ".join(f"{each.text} {each.comment or ''}" for each in texts).replace("\\_", "_")
    own = ("https://" + re.sub(r"^(https?://)?(www\.)?|\.git$", "", link) for link in _CODE.findall(said))
    links = dict.fromkeys(own, "its authors")
    return links | {
        link: "a community list" for each in pointers for link in each.references if link not in links
    }


def _described(document: Evidence) -> dict[str, object]:
    current = document.current
    return {
        "id": document.id,
        "title": current.title,
        "evidence_status": current.status.value,
        "status_basis": basis(document),
        "withdrawn": current.withdrawn,
        "venue": current.venue,
        "published": document.published and document.published.iso(),
        "url": current.url,
    }
