"""Polling one source into the ledger."""

import logging
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from urllib.parse import urlsplit

from filelock import FileLock, Timeout

from vedette.errors import VedetteError
from vedette.guard.egress import Gate, is_loopback
from vedette.ledger import Ledger, polls, runs
from vedette.ledger.observations import Arrival, store
from vedette.schema.dates import now
from vedette.schema.observation import Item, Record
from vedette.schema.results import NO_NETWORK, OFFLINE, Progress, SourceResult, Tally, silent
from vedette.schema.text import one_line
from vedette.schema.vocabulary import Outcome
from vedette.settings import Settings
from vedette.sources.fetching.client import Client
from vedette.sources.fetching.replies import FetchError
from vedette.sources.formats.feeds import CUT_SHORT
from vedette.sources.kinds import POLLERS
from vedette.sources.poll import Poll, Surroundings, state_key
from vedette.sources.source import Group, Source
from vedette.sources.timetable import why_not_now

_BACKFILL_SECONDS = 6 * 3600
_SHOWN = 3

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Round:
    """One run's polls. `poll` may be called from several threads."""

    around: Surroundings
    run_id: int
    sources: list[Source]
    is_forced: bool = False  # They are polled whether due or not
    group: Group | None = None  # Whose schedule started the run
    unreachable: set[str] = field(default_factory=set)  # The ids of remote sources, if there is no network

    @property
    def ledger(self) -> Ledger:
        return self.around.shelf.ledger

    def reason_to_wait(self, source: Source) -> str | None:
        if self.is_forced:
            return None
        with self.ledger.reading() as connection:
            return why_not_now(source, polls.track(connection, source.id), now(), self.group)

    def poll(self, source: Source, progress: Progress = silent) -> SourceResult:
        # Two overlapping polls could store an older text after a newer one.
        lock = FileLock(self.ledger.path.parent / "locks" / f"source-{source.id}")
        try:
            with lock.acquire(timeout=-1 if self.is_forced else 0):
                if reason := self.reason_to_wait(source):
                    return SourceResult(source.id, Outcome.SKIPPED, error=reason)
                if self.around.settings.offline and _is_remote(source):
                    return SourceResult(source.id, Outcome.SKIPPED, error=OFFLINE)
                result = self._fetch_and_store(source, progress)
                if not self.around.since:  # A backfill says nothing of how the watch is going.
                    runs.record_poll(self.ledger, self.run_id, result)
                return result
        except Timeout:
            return SourceResult(source.id, Outcome.SKIPPED, error="another run is polling it")

    def _fetch_and_store(self, source: Source, progress: Progress) -> SourceResult:
        if source.id in self.unreachable:
            return SourceResult(source.id, Outcome.FAILED, error=NO_NETWORK)
        key, seconds = state_key(source), _BACKFILL_SECONDS if self.around.since else source.deadline
        poll = Poll(
            source, self.around, runs.checkpoint(self.ledger, key) or {}, time.monotonic() + seconds, progress
        )
        stopped: list[FetchError] = []
        tally = store(self.ledger, until_failure(poll, stopped), Arrival(self.run_id, source.id, live=True))
        result = result_of(poll, tally, stopped)
        runs.save_checkpoint(self.ledger, key, poll.state)
        return result


def open_client(settings: Settings, urls: list[str]) -> Client:
    """The origins of `urls` are the operator's own choice, and so may be private."""
    return Client(Gate.for_origins(urls, settings.offline), settings.home / "hosts", settings.contact)


def unreachable(client: Client, sources: list[Source]) -> set[str]:
    """One host that does not answer is that source's failure; only several mean that there is no network."""
    remote = list(filter(_is_remote, sources))
    hosts = {urlsplit(source.url).hostname: source.url for source in remote}
    is_down = len(hosts) > 1 and not client.reaches_any(list(hosts.values())[:16])
    return {source.id for source in remote if is_down}


def until_failure(poll: Poll, stopped: list[FetchError]) -> Iterator[Item]:
    """What was read before a failure is still stored."""
    try:
        for item in POLLERS[poll.source.kind](poll):
            if not (poll.source.only_relevant and isinstance(item, Record)) or poll.wants(item.observation):
                yield item
    except FetchError as error:
        stopped.append(error)
    except ValueError as error:
        stopped.append(FetchError(str(error)))
    except VedetteError:
        raise
    except Exception as error:  # A fault that one source triggers must not stop the others.
        logger.debug("polling %s", poll.source.id, exc_info=True)
        stopped.append(FetchError(f"unexpected {type(error).__name__}: {error}"))


def result_of(poll: Poll, tally: Tally, stopped: list[FetchError]) -> SourceResult:
    tally.unchanged = max(tally.unchanged, poll.confirmed - tally.new - tally.revised)
    errors = [*stopped, *(gap.error for gap in poll.gaps)]
    problems = [*map(str, stopped), *map(str, poll.gaps), *map(str, tally.rejections)]
    is_whole = _are_old_news(poll, tally) and not stopped and all(gap.is_withheld for gap in poll.gaps)
    if not problems:
        outcome = Outcome.OK if poll.listed else Outcome.EMPTY
    elif tally.stored or (is_whole and poll.listed > 2 * len(problems) and poll.waiting <= len(problems)):
        outcome = Outcome.PARTIAL
    else:
        outcome = errors[0].outcome if errors else Outcome.FAILED
    more = f"; and {len(problems) - _SHOWN} more" if problems[_SHOWN:] else ""
    return SourceResult(
        poll.source.id,
        outcome,
        tally,
        one_line("; ".join(problems[:_SHOWN]) + more or poll.standing or "") or None,
        succeeded=is_whole and not outcome.is_failure,
        waiting=poll.waiting,
        older=poll.older,
        remarks=tuple(map(one_line, dict.fromkeys(poll.remarks)))[:20],
        not_before=_not_before(poll, stopped),
    )


def _are_old_news(poll: Poll, tally: Tally) -> bool:
    """A few malformed records that the last poll met too are the publisher's to mend, and only a warning."""
    causes = sorted({rejection.cause for rejection in tally.rejections})
    earlier, poll.state["rejected"] = poll.state.get("rejected", []), causes[:_SHOWN]
    is_few = len(tally.rejections) <= min(_SHOWN, poll.listed / 2) and CUT_SHORT not in causes
    return is_few and set(causes) <= set(earlier)


def _not_before(poll: Poll, stopped: list[FetchError]) -> datetime | None:
    """A wait that another site asks for is no reason to stop reading this source."""
    home = urlsplit(poll.source.url).netloc
    own = (gap.error for gap in poll.gaps if not gap.url or urlsplit(gap.url).netloc == home)
    wait = max((error.wait for error in (*stopped, *own)), default=0)
    return now() + timedelta(seconds=wait) if wait else None


def _is_remote(source: Source) -> bool:
    return not is_loopback(urlsplit(source.url).hostname or "")
