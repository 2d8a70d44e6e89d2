"""What every kind of source is given for one poll."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from vedette.guard.egress import Refused, endpoint
from vedette.ledger.shelf import Shelf
from vedette.schema.observation import Item, Observation
from vedette.schema.results import Progress, silent
from vedette.schema.vocabulary import Outcome
from vedette.settings import Settings
from vedette.sources.fetching.client import Client, Manner
from vedette.sources.fetching.replies import FetchError, Reply
from vedette.sources.portfolio import Portfolio
from vedette.sources.source import SITE_KINDS, Source

FAILURES_IN_A_ROW = 3
"""After this many, a host is left alone until the next run."""

_ASKS = {"kind", "url", "limit", "prefixes", "link", "only_relevant"}
# A site's texts take their status from the entry, so they are read again when that changes.
_ASKS_OF_A_SITE = _ASKS | {"include", "exclude", "name", "lane", "authority", "category", "at"}


@dataclass(frozen=True)
class Surroundings:
    """What the polls of one run share."""

    settings: Settings
    portfolio: Portfolio
    client: Client
    shelf: Shelf
    is_relevant: Callable[[Observation], bool]
    resembling: Callable[[Sequence[Observation], Iterable[Observation]], list[Observation]]
    since: date | None = None  # A backfill
    recheck: bool = False  # Read held pages again, whether they are due or not


@dataclass(frozen=True)
class Gap:
    """Something that a poll missed, and went on without."""

    what: str
    error: FetchError
    is_withheld: bool  # Nothing more can be had, and what there is of it is held
    url: str | None = None  # If it may be on another site

    def __str__(self) -> str:
        return f"{self.what}: {self.error}"


@dataclass
class Poll:
    """A poller yields items and notes its progress in `state`, which is saved once they are stored.

    It raises FetchError or ValueError when it cannot go on, and calls `missed` when it can.
    """

    source: Source
    around: Surroundings
    state: dict[str, Any]
    deadline: float
    progress: Progress = silent
    gaps: list[Gap] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    listed: int = 0  # Items that the source lists, whether they were wanted or not
    confirmed: int = 0  # Held items that it listed again without their being stored again
    waiting: int = 0
    older: int = 0  # Items that a first poll passed over
    standing: str | None = None  # An earlier failure that still holds, though this poll met none

    def get(self, url: str, manner: Manner, question: object = None) -> Reply:
        source = self.source
        try:
            is_home = endpoint(url) == endpoint(source.url)
        except Refused as refusal:
            raise FetchError(str(refusal), final=True) from None
        manner = replace(
            manner,
            pace=manner.pace if source.pace is None else source.pace,
            seconds=source.timeout,
            credentials=manner.credentials if is_home else {},
        )
        return self.around.client.fetch(url, manner, self.deadline, question)

    def get_if_changed(self, url: str, manner: Manner) -> Reply | None:
        """None if it is as it was when `remember` was last called."""
        known = None if self.around.since or self.around.recheck else self.state.get("replies", {}).get(url)
        reply = self.get(url, manner.adding(known["validators"]) if known else manner)
        if not known or not (reply.is_unchanged or digest(reply.body) == known["digest"]):
            return reply
        known["validators"] = reply.validators or known["validators"]
        self.listed += known["listed"]
        self.confirmed += known["kept"]
        return None

    def remember(self, url: str, reply: Reply, listed: int, kept: int) -> None:
        """Call once everything in the reply has been read. `kept` counts the documents that it gave."""
        known = {"validators": reply.validators, "digest": digest(reply.body), "listed": listed, "kept": kept}
        self.state.setdefault("replies", {})[url] = known

    def missed(
        self,
        what: str,
        cause: FetchError | ValueError | str,
        *,
        is_withheld: bool = False,
        url: str | None = None,
    ) -> None:
        self.gaps.append(
            Gap(what, cause if isinstance(cause, FetchError) else FetchError(str(cause)), is_withheld, url)
        )

    def missed_unless_refused(self, what: str, error: FetchError | ValueError) -> None:
        """One of several requests to a host failed. If the host refuses or is silent, the rest would too."""
        if isinstance(error, FetchError) and (error.outcome != Outcome.FAILED or error.status is None):
            raise error
        self.missed(what, error)

    def in_turn(self, names: Iterable[str]) -> Iterator[str]:
        """The one tried longest ago first, so that neither a deadline nor one that fails starves the rest."""
        turns: dict[str, int] = self.state.setdefault("turns", {})
        for name in sorted(names, key=lambda each: turns.get(each, 0)):
            turns[name] = max(turns.values(), default=0) + 1
            yield name

    def wants(self, observation: Observation) -> bool:
        """It is about AI security, or is news of a document that is held."""
        names = (observation.id, *observation.aliases)
        return self.around.is_relevant(observation) or self.around.shelf.knows(names)

    def url(self, usual_path: str, **parameters: object) -> str:
        """The source's URL, which may be only an origin, with these parameters beside its own."""
        parts = urlsplit(self.source.url)
        query = parameters | dict(parse_qsl(parts.query, keep_blank_values=True))
        return parts._replace(
            path=parts.path if parts.path.strip("/") else usual_path, query=urlencode(query)
        ).geturl()


Poller = Callable[[Poll], Iterator[Item]]


def state_key(source: Source) -> str:
    """A source that now asks for something else starts afresh."""
    asked = source.model_dump_json(
        include=_ASKS_OF_A_SITE if source.kind in SITE_KINDS else _ASKS, exclude_defaults=True
    )
    return f"source:{source.id}:{digest(asked.encode())}"


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]
