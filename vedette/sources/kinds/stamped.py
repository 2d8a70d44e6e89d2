"""Databases that publish a file for each record, and a list that stamps each with its last change."""

from collections.abc import Callable, Iterator

from vedette.schema.observation import Item, Rejection
from vedette.schema.vocabulary import Outcome
from vedette.sources.fetching.client import Manner
from vedette.sources.fetching.replies import FetchError, OutOfTime
from vedette.sources.formats.records import Parser, load_json, parse_one
from vedette.sources.poll import FAILURES_IN_A_ROW, Poll

FILES = Manner(pace=0.05)
FIRST_POLL = 300


def changed_since_horizon(poll: Poll, listed: dict[str, str]) -> list[str]:
    """`listed` has times for stamps. The first poll takes the newest, and so sets the horizon."""
    read: dict[str, str] = poll.state.setdefault("read", {})
    names = sorted(listed, key=listed.__getitem__, reverse=True)
    if "floor" not in poll.state and names:
        limit = poll.source.limit or FIRST_POLL
        poll.state["floor"] = listed[names[limit]] if names[limit:] else None
        read.update(dict.fromkeys(names[:limit], "unread"))
        poll.older = 0 if poll.around.since else len(names[limit:])
    floor, since = poll.state.get("floor"), poll.around.since
    if since:
        read.update({name: "unread" for name in names if name not in read and listed[name] >= str(since)})
    in_scope = (name for name in names if name in read or floor is None or listed[name] > floor)
    return [name for name in in_scope if read.get(name) != listed[name]]


def read_records(
    poll: Poll, wanted: dict[str, str], url_of: Callable[[str], str], parse: Parser
) -> Iterator[Item]:
    """Each by its name. state["read"] has the stamps that they were read at, least recently read first."""
    read: dict[str, str] = poll.state.setdefault("read", {})
    failures = 0
    try:
        for number, (name, stamp) in enumerate(wanted.items(), 1):
            poll.progress(f"advisory {number} of {len(wanted)}")
            was_read = read.get(name) == stamp
            try:
                items = list(one_record(poll, url_of(name), name, parse))
            except FetchError as error:
                if isinstance(error, OutOfTime) and number > 1:
                    return
                failures = 0 if error.final else failures + 1
                if _ends_the_poll(error) or failures >= FAILURES_IN_A_ROW:
                    raise
                poll.missed(name, error, is_withheld=error.final)
                is_read = was_read
            else:
                yield from items
                failures, is_read = 0, not any(isinstance(item, Rejection) for item in items)
            if is_read:
                read.pop(name, None)
                read[name] = stamp
    finally:
        poll.waiting = sum(read.get(name) != stamp for name, stamp in wanted.items())


def _ends_the_poll(error: FetchError) -> bool:
    return isinstance(error, OutOfTime) or error.outcome in (Outcome.THROTTLED, Outcome.SKIPPED)


def one_record(poll: Poll, url: str, name: str, parse: Parser) -> Iterator[Item]:
    reply = poll.get(url, FILES)
    try:
        record = load_json(reply.text)
    except ValueError as error:
        raise FetchError(str(error), status=reply.status) from None
    return parse_one(parse, record, reply.body, name)
