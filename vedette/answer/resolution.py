"""From an id, an address or a title to one work: its versions, its publication and how they were matched."""

import re
from dataclasses import dataclass, replace

from vedette import pipeline
from vedette.answer.changes import difference
from vedette.answer.citations import bibtex
from vedette.answer.entry import Entry
from vedette.answer.following import Trail
from vedette.answer.locating import NotFound, locate
from vedette.answer.pool import Pool
from vedette.errors import UsageError
from vedette.insight.identity import Work
from vedette.insight.standing import basis
from vedette.schema.judgement import Join
from vedette.schema.observation import Evidence, Observation, Record
from vedette.schema.results import OFFLINE, Tally
from vedette.schema.vocabulary import Outcome
from vedette.sources.formats.pasted import pasted_id
from vedette.sources.portfolio import load_portfolio
from vedette.sources.scholarly.inquiry import open_inquiry
from vedette.sources.scholarly.lists import CURATION, VENUES, Lists
from vedette.sources.scholarly.query import Answer, summed

SECONDS = 10  # For each question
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
            start = locate(workspace.ledger, trail, name, asked)
            work = trail.follow(start)
            if work is None:
                raise NotFound(f"no record of {start} was found")
        except NotFound as miss:
            return _missed(trail, str(miss))
    resolution = _resolution(trail, work)
    if resolution.unsaved and (save or trail.pool.is_held(work)):
        tally = pipeline.keep_records(workspace, resolution.unsaved, "resolve")
        return replace(
            resolution, entry=resolution.entry and replace(resolution.entry, held=True), saved=tally
        )
    return resolution


def _missed(trail: Trail, cause: str) -> Resolution:
    providers = summed([_only(set(), answer) for answer in trail.answers])
    if silent := [each.provider for each in providers if each.outcome.is_shortfall]:
        cause += f". That may not be the last word: {', '.join(silent)} did not answer in full"
    elif any(each.error == OFFLINE for each in providers):
        cause += ". VEDETTE_OFFLINE is set, so not every provider was asked"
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
