"""Which paper is meant by what someone pasted."""

import re
import time
from textwrap import shorten

from vedette.answer.following import BY_TITLE, Trail
from vedette.errors import UsageError, VedetteError
from vedette.insight.identity import Work, origin
from vedette.insight.wording import Title
from vedette.ledger import Ledger, evidence
from vedette.schema.vocabulary import Form
from vedette.sources.fetching.client import Manner
from vedette.sources.fetching.replies import FetchError
from vedette.sources.formats.pasted import cited_as
from vedette.sources.scholarly.inquiry import PROVIDERS
from vedette.sources.scholarly.lists import VENUES, as_record
from vedette.sources.scholarly.query import Answer, Sought

_PAGE_SECONDS = 10
_CITATION = re.compile(r"etal|(19|20)\d\d")  # In what is left of it without the title
# How close a title is: the very one, the name that heads it, within a citation or cut short,
# or else the share of its words
_SAME, _NAMED, _PART, _CLOSE, _WORTH_NAMING = 2, 1.5, 1.2, 0.85, 0.3


class NotFound(VedetteError):
    """No one paper answers to it."""


def locate(ledger: Ledger, trail: Trail, name: str | None, asked: str) -> str:
    """The id to follow. `name` is the id in what was `asked`, if there is one."""
    with ledger.reading() as connection:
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
        reply = trail.inquiry.client.fetch(
            url, Manner(attempts=1, crawls=True), time.monotonic() + _PAGE_SECONDS
        )
        cited = None if reply.body.startswith(b"%PDF") else cited_as(reply.text)
    except (FetchError, ValueError) as error:
        raise NotFound(f"cannot read {url} ({error}); give the paper's title or DOI instead") from None
    if not cited:
        raise NotFound(f"{url} does not say which paper it is; give the paper's title or DOI instead")
    return cited


def _by_title(trail: Trail, title: str) -> str:
    """A top hit is often another paper, so only the title itself will do, or the name that heads it."""
    asked = Title(title)

    def closeness(work: Work) -> float:
        papers = (each for each in work.members if each.current.form == Form.PAPER)
        titles = [Title(each) for paper in papers for each in (paper.current.title, *paper.former_titles)]
        return max((_closeness(asked, each) for each in titles), default=0)

    trail.pool.hold_near(title, trail.lists)
    if max(map(closeness, trail.pool.works()), default=0) < _NAMED:
        trail.by_title(Sought(title), list(BY_TITLE))
    ranked = sorted(
        ((closeness(work), work) for work in trail.pool.works()), key=lambda each: (-each[0], each[1].id)
    )
    best = [work for score, work in ranked if score == ranked[0][0] and score >= _CLOSE]
    if len(best) == 1:
        return origin(best[0].members)
    nearest = best or [work for score, work in ranked if score >= _WORTH_NAMING]
    shown = "; ".join(
        f"{origin(work.members)} ({shorten(work.lead.current.title, 70)})" for work in nearest[:3]
    )
    if best:
        raise NotFound(f"several works are called '{title}'; resolve one by its id: {shown}")
    raise NotFound(f"no paper was found with the title '{title}'" + f". Closest: {shown}" * bool(shown))


def _closeness(asked: Title, title: Title) -> float:
    if asked.key in (title.key, title.name):
        return _SAME if asked.key == title.key else _NAMED
    is_cited = (
        title.length >= 5 and title.key in asked.key and _CITATION.search(asked.key.replace(title.key, " "))
    )
    if is_cited or (asked.length >= 5 and title.key.startswith(asked.key)):
        return _PART
    return min(asked.overlap(title), _WORTH_NAMING) if asked.is_sequel_to(title) else asked.overlap(title)
