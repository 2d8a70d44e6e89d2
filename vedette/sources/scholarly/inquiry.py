"""Asking the providers side by side. One that fails is named, and costs the others nothing."""

import logging
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from urllib.parse import urlsplit

from vedette.batching import batches
from vedette.errors import UsageError
from vedette.ledger import Ledger
from vedette.schema.observation import Item, Observation, Record, Rejection
from vedette.schema.text import one_line
from vedette.schema.vocabulary import Outcome
from vedette.settings import Settings, load_allowance
from vedette.sources.fetching.client import Client
from vedette.sources.fetching.replies import FetchError, OutOfTime
from vedette.sources.polling import open_client
from vedette.sources.scholarly import arxiv, crossref, dblp, openalex, openreview, semanticscholar, web
from vedette.sources.scholarly.line import Line
from vedette.sources.scholarly.query import Answer, Query, Sought
from vedette.sources.source import fetchable

PROVIDERS = {
    module.PROVIDER.name: module.PROVIDER
    for module in (arxiv, crossref, openalex, semanticscholar, openreview, dblp, web)
}
Question = Callable[[Line], list[Item]]

logger = logging.getLogger(__name__)


class Inquiry:
    """The questions of one command. A provider that refuses or is silent is not asked the like again."""

    def __init__(
        self, settings: Settings, ledger: Ledger, client: Client, seconds: float, is_fresh: bool
    ) -> None:
        self.client, self.origins = client, origins(settings)
        self._line = partial(Line, settings=settings, client=client, ledger=ledger, is_fresh=is_fresh)
        self._allowances = {name: load_allowance(name) for name in PROVIDERS}
        self._seconds = seconds
        self._given_up: dict[tuple[str, str], Answer] = {}
        self._looked_up: dict[tuple[str, str], Answer] = {}

    def search(self, query: Query, names: Iterable[str]) -> list[Answer]:
        return self._side_by_side("words", [(name, partial(_search, query)) for name in names])

    def by_title(self, sought: Sought, names: Iterable[str]) -> list[Answer]:
        return self._side_by_side("title", [(name, partial(_by_title, sought)) for name in names])

    def by_ids(self, ids: Sequence[str], names: Iterable[str], seconds: float | None = None) -> list[Answer]:
        """An answer for each id that each provider could know. None is asked for twice."""
        wanted = [(name, each) for name in names for each in ids if each.startswith(PROVIDERS[name].knows)]
        requests = [
            (name, batch)
            for name, provider in PROVIDERS.items()
            for batch in batches(
                (each for by, each in wanted if by == name and (by, each) not in self._looked_up),
                provider.at_once,
            )
        ]
        questions = [(name, partial(_by_ids, batch)) for name, batch in requests]
        for (name, batch), answer in zip(requests, self._side_by_side("id", questions, seconds), strict=True):
            self._looked_up |= {(name, each): _part_about(each, answer) for each in batch}
        return [self._looked_up[key] for key in wanted]

    def versions(self, preprint: str, numbers: Iterable[int]) -> Answer:
        asked = partial(_by_ids, [f"{preprint}v{number}" for number in numbers])
        return _part_about(preprint, self._answer("id", "arxiv", asked, None))

    def _side_by_side(
        self, kind: str, questions: Sequence[tuple[str, Question]], seconds: float | None = None
    ) -> list[Answer]:
        """Each provider has a thread of its own, and takes its questions one by one."""
        pools = {name: ThreadPoolExecutor(1) for name, _ in questions}
        try:
            asked = [pools[name].submit(self._answer, kind, name, each, seconds) for name, each in questions]
            return [each.result() for each in asked]
        finally:
            for pool in pools.values():
                pool.shutdown(wait=False, cancel_futures=True)

    def _answer(self, kind: str, name: str, question: Question, seconds: float | None) -> Answer:
        if earlier := self._given_up.get((name, kind)) or self._given_up.get((name, "any")):
            return earlier
        allowance = self._allowances[name]
        seconds = seconds or allowance.timeout or self._seconds
        line = self._line(
            PROVIDERS[name], self.origins[name], allowance=allowance, deadline=time.monotonic() + seconds
        )
        try:
            items = question(line)
        except FetchError as error:
            cause = (
                f"timed out: no answer in {seconds:g} s"
                if isinstance(error, OutOfTime)
                else one_line(str(error))
            )
            answer = Answer(name, error.outcome, error=cause)
            if error.outcome != Outcome.FAILED or error.status is None:
                self._given_up[name, kind if error.outcome != Outcome.FAILED else "any"] = answer
            return answer
        except ValueError as error:
            return Answer(name, Outcome.FAILED, error=one_line(str(error)))
        except Exception as error:  # A fault that one provider triggers must not lose the others' answers.
            logger.debug("asking %s", name, exc_info=True)
            return Answer(name, Outcome.FAILED, error=one_line(f"unexpected {type(error).__name__}: {error}"))
        return replace(_of_items(name, items), remark=line.remark, cached=line.cached)


@contextmanager
def open_inquiry(
    settings: Settings, ledger: Ledger, seconds: float, is_fresh: bool, also_configured: Iterable[str] = ()
) -> Iterator[Inquiry]:
    """`seconds` is for one question, unless a provider has a timeout of its own."""
    with closing(open_client(settings, [*origins(settings).values(), *also_configured])) as client:
        yield Inquiry(settings, ledger, client, seconds, is_fresh)


def origins(settings: Settings) -> dict[str, str]:
    """Of the providers that have one."""
    found = {}
    for name, provider in PROVIDERS.items():
        if address := settings.provider_url(name) or provider.origin:
            try:
                parts = urlsplit(fetchable(address))
            except ValueError as error:
                raise UsageError(f"VEDETTE_{name.upper()}_URL: {error}") from None
            found[name] = f"{parts.scheme}://{parts.netloc}"
    return found


def _search(query: Query, line: Line) -> list[Item]:
    return line.provider.search(line, query)


def _by_title(sought: Sought, line: Line) -> list[Item]:
    return line.provider.by_title(line, sought) if line.provider.by_title else []


def _by_ids(ids: list[str], line: Line) -> list[Item]:
    return line.provider.by_ids(line, ids) if line.provider.by_ids else []


def _of_items(name: str, items: list[Item]) -> Answer:
    records = [item for item in items if isinstance(item, Record)]
    if rejections := [item for item in items if isinstance(item, Rejection)]:
        more = f"; and {len(rejections) - 1} more" if rejections[1:] else ""
        cause = one_line(f"could not read {rejections[0]}{more}")
        return Answer(name, Outcome.PARTIAL if records else Outcome.FAILED, records, cause)
    return Answer.of(name, records)


def _names(paper: Observation) -> tuple[str, ...]:
    return paper.id, *paper.aliases, *paper.names


def _part_about(name: str, answer: Answer) -> Answer:
    """A record of anything but what was asked for is dropped."""
    own = [each for each in answer.records if name in _names(each.observation)]
    if not own and answer.outcome != Outcome.OK:
        return replace(answer, records=[])
    return replace(Answer.of(answer.provider, own), cached=answer.cached)
