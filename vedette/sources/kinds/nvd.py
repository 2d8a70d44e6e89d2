"""Kind `nvd`: the CVEs that NVD has modified."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta

from vedette.schema.dates import now
from vedette.schema.observation import Item
from vedette.sources.fetching.client import Manner
from vedette.sources.fetching.replies import FetchError, Reply, throttled
from vedette.sources.formats.nvd import parse_nvd
from vedette.sources.formats.records import parse_each
from vedette.sources.poll import Poll
from vedette.sources.shapes import json_object
from vedette.sources.windows import Reach, Window, windows

PAGE_SIZE = 500
RECENT = Reach(first=timedelta(days=1), overlap=timedelta(hours=2), longest=timedelta(days=30))
# NVD has left changed CVEs out of a window, and listed them in it later.
RECONCILE_EVERY = timedelta(days=7)


def poll_nvd(poll: Poll) -> Iterator[Item]:
    key = poll.around.settings.provider_key("nvd")
    manner = Manner(pace=0.7 if key else 6.5, credentials={"apiKey": key} if key else {}, explain=_refusal)
    for window in windows(poll, "recent", RECENT):
        yield from _modified(poll, manner, window)
    last = datetime.fromisoformat(poll.state.setdefault("reconciled_at", now().isoformat()))
    if now() - last >= RECONCILE_EVERY and not poll.around.since:
        for window in windows(poll, "reconciled", replace(RECENT, first=now() - last + RECENT.first)):
            yield from _modified(poll, manner, window)
        poll.state["reconciled_at"] = now().isoformat()


def _modified(poll: Poll, manner: Manner, window: Window) -> Iterator[Item]:
    span = {"lastModStartDate": window.start.isoformat(), "lastModEndDate": window.stop.isoformat()}
    while True:
        start = window.place.get("start", 0)
        poll.progress(f"changes since {window.start:%Y-%m-%d}, from result {start:,}")
        reply = poll.get(
            poll.url("/rest/json/cves/2.0", **span, startIndex=start, resultsPerPage=PAGE_SIZE), manner
        )
        page = json_object(reply, "totalResults", "NVD")
        records, total = page.get("vulnerabilities") or [], int(page["totalResults"])
        if not records and start < total:
            raise ValueError(f"NVD returned an empty page at result {start} of {total}")
        poll.listed += len(records)
        yield from parse_each(parse_nvd, records, reply.body)
        window.place["start"] = start + len(records)
        if window.place["start"] >= total:
            return


def _refusal(reply: Reply) -> FetchError | None:
    if reply.status == 404 and "message" in reply.headers:
        return FetchError(f"NVD refused the request: {reply.headers['message']}", status=404)
    if reply.status in (403, 503) and "retry-after" not in reply.headers:
        return throttled(f"HTTP {reply.status}, which is how NVD throttles", status=reply.status)
    return None
