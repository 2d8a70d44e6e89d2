"""One question to one provider, within its time, budget and cache."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, time, timedelta
from typing import Any, NoReturn
from urllib.parse import urlencode

from vedette.guard.egress import endpoint
from vedette.ledger import Ledger, runs
from vedette.schema.dates import now
from vedette.schema.observation import Item, Rejection
from vedette.schema.vocabulary import Outcome
from vedette.settings import Allowance, Settings
from vedette.sources.fetching.client import Client, Manner
from vedette.sources.fetching.replies import FetchError, Reply, failure_of, throttled
from vedette.sources.formats.records import load_json
from vedette.sources.scholarly.cache import Cache
from vedette.sources.scholarly.query import Query, Sought

Read = Callable[[Reply], list[Item]]


@dataclass(frozen=True)
class Provider:
    name: str
    origin: str | None  # None if the user has to give one
    manner: Callable[[Settings], Manner]
    search: Callable[["Line", Query], list[Item]]
    by_title: Callable[["Line", Sought], list[Item]] | None = None
    by_ids: Callable[["Line", list[str]], list[Item]] | None = None
    knows: tuple[str, ...] = ()  # How the ids begin that it can be asked for
    at_once: int = 1  # Ids in one request
    budget: Callable[[Settings], int | None] = lambda _: None  # Searches a day


@dataclass
class Line:
    provider: Provider
    origin: str
    settings: Settings
    allowance: Allowance
    client: Client
    ledger: Ledger
    deadline: float
    is_fresh: bool  # Cached replies are not used
    cached: datetime | None = field(default=None, init=False)
    remark: str | None = field(default=None, init=False)

    def url(self, path: str, **parameters: object) -> str:
        given = {name: value for name, value in parameters.items() if value not in (None, "")}
        return self.origin + path + (f"?{urlencode(given)}" if given else "")

    def ask(
        self, url: str, read: Read, *, is_search: bool = True, question: object = None, **manner: Any
    ) -> list[Item]:
        """Only a reply that could be read is cached, so neither a bot check nor an outage ever is."""
        cache, key = Cache(self.settings.home), f"{url} {question}"
        if not self.is_fresh and (kept := cache.reply(key, self.allowance.cache)):
            self.cached = kept[1]
            return read(kept[0])
        self.client.check_offline(url)
        # A provider that limits searches may still answer for a single record.
        name = self.provider.name
        pause = f"{name} {endpoint(url)} {is_search} {self.settings.provider_key(name)}"
        if (wait := cache.pause_left(pause)) > 0:
            raise throttled("not asked again yet", wait + 0.5)
        budget = (
            self.provider.budget(self.settings) if self.allowance.budget is None else self.allowance.budget
        )
        if is_search and budget is not None and not runs.spend(self.ledger, name, budget):
            out_of_budget(budget)
        try:
            reply = self.client.fetch(url, self._manner(**manner), self.deadline, question)
        except FetchError as error:
            if error.wait:
                cache.keep_pause(pause, error.wait)
            raise
        items = read(reply)
        if self.allowance.cache and not any(isinstance(item, Rejection) for item in items):
            cache.keep_reply(key, reply, self.allowance.cache)
        return items

    def look_up(self, url: str, read: Read, question: object = None) -> list[Item]:
        """For what is asked for by name, where 404 is an answer."""
        try:
            return self.ask(url, read, is_search=False, question=question)
        except FetchError as error:
            if error.status == 404 and error.outcome == Outcome.FAILED:
                return []
            raise

    def _manner(self, **changes: Any) -> Manner:
        usual = replace(self.provider.manner(self.settings), **changes)
        # A server may echo the request, and a web search's address may hold its key.
        is_secret = bool(usual.credentials) or self.provider.origin is None
        return replace(
            usual,
            pace=usual.pace if self.allowance.pace is None else self.allowance.pace,
            attempts=self.allowance.retries + 1,
            seconds=3600,
            explain=lambda reply: usual.explain(reply) or (None if is_secret else _with_its_reason(reply)),
        )


def out_of_budget(budget: int) -> NoReturn:
    midnight = datetime.combine(now().date() + timedelta(days=1), time(), UTC)
    cause = f"today's budget of {budget:,} searches is spent; it is renewed at midnight UTC"
    raise FetchError(cause, Outcome.THROTTLED, wait=(midnight - now()).total_seconds())


def _with_its_reason(reply: Reply) -> FetchError | None:
    failure = failure_of(reply)
    try:
        said = load_json(reply.text) if failure and reply.status != 429 else None
    except ValueError:
        return failure
    reason = said.get("message") or said.get("error") if isinstance(said, dict) else None
    while isinstance(reason, list | dict):
        reason = reason.get("message") if isinstance(reason, dict) else next(iter(reason), None)
    if failure and reason and str(reason).lower() not in str(failure).lower():
        failure.args = (f"{failure}: {str(reason)[:200]}",)
    return failure
