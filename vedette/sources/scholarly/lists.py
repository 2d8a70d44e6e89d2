"""Venues' accepted papers and communities' reading lists. They are cached whole, and are no evidence."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta

from vedette.schema.dates import now
from vedette.schema.identifiers import arxiv_id
from vedette.schema.observation import Observation, Record
from vedette.schema.results import OFFLINE
from vedette.schema.text import one_line, some_of
from vedette.schema.venues import is_at
from vedette.schema.vocabulary import Depth, Form, Lane, Outcome, Status
from vedette.settings import Settings
from vedette.sources.fetching.client import Client, Manner
from vedette.sources.fetching.replies import FetchError, Reply
from vedette.sources.formats.accepted import Listed, read_accepted
from vedette.sources.formats.curated import read_curated
from vedette.sources.formats.papers import parse_publication
from vedette.sources.scholarly.cache import Cache
from vedette.sources.scholarly.query import WORD, Answer, Query
from vedette.sources.source import Source

VENUES, CURATION = "venues", "curation"
_MOST_VOLUMES = 6
_LEFT_ALONE = timedelta(hours=6)
_STALE = timedelta(weeks=2)


def accepted_papers(source: Source, get: Callable[[str], Reply]) -> list[Observation]:
    reply = get(source.url)
    page = read_accepted(reply.text, reply.url)
    volumes = (read_accepted(get(url).text, url).papers for url in page.volumes[:_MOST_VOLUMES])
    return [_accepted(source, each) for papers in (page.papers, *volumes) for each in papers]


def curated_papers(reply: Reply) -> list[Observation]:
    """Leads: whatever else the list says of a paper is left out."""
    return [
        Observation(
            id=each.id,
            form=Form.ARTICLE,
            provider=CURATION,
            depth=Depth.TITLE,
            status=Status.UNKNOWN,
            title=each.title or each.id,
            references=(each.code,) if each.code else (),
        )
        for each in read_curated(reply.text)
    ]


def keep(settings: Settings, source: Source, papers: Sequence[Observation]) -> None:
    """A page that lists nothing, as after a redesign, does not replace one that did."""
    if papers:
        Cache(settings.home).keep_list(_key(source), papers)


def as_record(paper: Observation) -> Record:
    """With its own entry as its body, so that a venue's whole page is never stored."""
    return Record(paper, paper.stored().encode())


class Lists:
    def __init__(self, settings: Settings, sources: Sequence[Source]) -> None:
        self._settings, self._cache = settings, Cache(settings.home)
        self.venues = [each for each in sources if each.kind == "proceedings"]
        self._curated = [each for each in sources if (each.lane, each.kind) == (Lane.CURATION, "list")]

    def held(self) -> list[str]:
        """The names of the two kinds, where a list of that kind has been read."""
        read = self._cache.lists()
        return [name for name in (VENUES, CURATION) if any(_key(each) in read for each in self._of(name))]

    def search(self, name: str, query: Query) -> Answer:
        if name not in self.held():
            return Answer(name, Outcome.SKIPPED, error="no list has been read yet; `vedette run` reads them")
        sources = [
            each
            for each in self._of(name)
            if name == CURATION
            or (
                (not query.venue or is_at(each.site.name, query.venue))
                and (not query.years or each.year in query.years)
            )
        ]
        match = f"{{title text}}: ({query.boolean()})"
        found = self._cache.listed(list(map(_key, sources)), match, query.size)
        return Answer.of(name, list(map(as_record, found)))

    def near(self, title: str) -> Answer:
        """The accepted papers whose titles are closest, for the matcher to weigh."""
        found = self._cache.listed(list(map(_key, self.venues)), any_word_of(title), 5)
        return Answer.of(VENUES, list(map(as_record, found)))

    def known_as(self, name: str, kind: str) -> list[Observation]:
        return self._cache.listed_as(list(map(_key, self._of(kind))), name)

    def refresh(self, client: Client, seconds: float, reading: Callable[[str], None]) -> Answer | None:
        """Reads the venues' lists that no poll has read lately. None if there are no venues."""
        read = self._cache.lists()
        due = [each for each in self.venues if _is_stale(each, read.get(_key(each)))]
        if due:
            reading(f"Reading the accepted papers of {some_of([each.id for each in due], 2)}")
        with ThreadPoolExecutor(max(len(due), 1)) as pool:
            errors = list(pool.map(lambda source: self._read(source, client, seconds), due))
        failures = {source.id: error for source, error in zip(due, errors, strict=True) if error}
        missed = {name: error for name, error in failures.items() if error.outcome != Outcome.SKIPPED}
        is_any_held = VENUES in self.held()
        if missed:
            first = next(iter(missed.values()))
            cause = one_line(f"{some_of(list(missed), 3)}: {first}")
            return Answer(VENUES, Outcome.PARTIAL if is_any_held else first.outcome, error=cause)
        if failures and not is_any_held:
            return Answer(VENUES, Outcome.SKIPPED, error=OFFLINE)
        return Answer(VENUES, Outcome.EMPTY) if self.venues else None

    def _read(self, source: Source, client: Client, seconds: float) -> FetchError | None:
        """One that could not be read is left to `vedette run` for a while, so that no command waits on it."""
        manner = Manner(pace=source.pace or 0, attempts=1, seconds=source.timeout, crawls=True)
        deadline = time.monotonic() + seconds
        try:
            client.check_offline(source.url)
            if self._cache.pause_left(_key(source)) > 0:
                return FetchError("it could not be read earlier; `vedette run --source ID` tries again")
            if papers := accepted_papers(source, lambda url: client.fetch(url, manner, deadline)):
                keep(self._settings, source, papers)
                return None
            failure = FetchError("no paper could be read on its page")
        except (FetchError, ValueError) as error:
            failure = error if isinstance(error, FetchError) else FetchError(str(error))
        if failure.outcome != Outcome.SKIPPED:
            self._cache.keep_pause(_key(source), _LEFT_ALONE.total_seconds())
        return failure

    def _of(self, name: str) -> list[Source]:
        return self.venues if name == VENUES else self._curated


def any_word_of(title: str) -> str:
    """An FTS5 query."""
    words = Query(" ".join(WORD.findall(title))).terms[:20]
    return "title: (" + " OR ".join(f'"{word}"' for word in words) + ")" if words else ""


def _is_stale(source: Source, read: datetime | None) -> bool:
    return read is None or now() - read > max(_STALE, 2 * (source.cadence or timedelta()))


def _key(source: Source) -> str:
    return f"{source.id} {source.url} {source.name} {source.year}"


def _accepted(source: Source, listed: Listed) -> Observation:
    preprint = arxiv_id(listed.url or "")
    entry = {
        **listed.model_dump(include={"title", "authors", "abstract"}),
        "url": None if preprint else listed.url,
        "venue": source.name,
        "year": source.year,
        "status": "accepted",
        "track": "" if listed.is_main else "workshop",
    }
    paper = parse_publication(entry)
    return paper.model_copy(
        update={"url": paper.url or source.url, "aliases": preprint[:1] if preprint else ()}
    )
