"""Asking a provider for a span of time, with a checkpoint that moves only over spans read in full."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from typing import Any

from vedette.schema.dates import now
from vedette.sources.poll import Poll


@dataclass(frozen=True)
class Window:
    start: datetime
    stop: datetime
    place: dict[str, Any]  # How far the window has been read; the next poll finds it as it was left


@dataclass(frozen=True)
class Reach:
    first: timedelta  # How far back the first poll looks
    overlap: timedelta  # How much of what was read is read again, for records that arrive late
    longest: timedelta = timedelta(days=36_500)


def windows(poll: Poll, name: str, reach: Reach) -> Iterator[Window]:
    """Oldest first, up to now. A window counts as read when the next one is asked for.

    A backfill has a checkpoint of its own, so it can be resumed and leaves the regular one alone.
    """
    since, end = poll.around.since, now().replace(microsecond=0)
    state = poll.state.setdefault(f"{name} since {since}" if since else name, {})
    if unfinished := state.get("unfinished"):
        start, stop = map(datetime.fromisoformat, unfinished["span"])
        yield Window(start, stop, unfinished["place"])
        state.update(read_to=stop.isoformat(), unfinished=None)
    if "read_to" in state:
        start = min(datetime.fromisoformat(state["read_to"]), end) - reach.overlap
    else:
        start = datetime.combine(since, time(), UTC) if since else end - reach.first
    while start < end:
        stop, place = min(start + reach.longest, end), dict[str, Any]()
        state["unfinished"] = {"span": [start.isoformat(), stop.isoformat()], "place": place}
        yield Window(start, stop, place)
        state.update(read_to=stop.isoformat(), unfinished=None)
        start = stop
