"""The pages that a source has listed: which are wanted, and which are due for a look."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime, time, timedelta
from urllib.parse import urlsplit

from vedette.schema.dates import now
from vedette.schema.identifiers import canonical_url
from vedette.schema.observation import Record, Trace
from vedette.schema.text import counted
from vedette.schema.vocabulary import Outcome
from vedette.sources.article import NoText
from vedette.sources.fetching.replies import FetchError, OutOfTime
from vedette.sources.formats.leads import Lead
from vedette.sources.formats.traces import shared_slugs, slug_of, traces
from vedette.sources.poll import FAILURES_IN_A_ROW, Poll
from vedette.sources.tracked import LATEST, SOONEST, Tracked, look

FIRST_POLL = 200
_REBUILD = 10  # If most of at least so many stamps change at once, the site was only built again.


class Pages:
    def __init__(self, poll: Poll, usual_cap: int) -> None:
        self._poll = poll
        self._cap = usual_cap if poll.source.articles is None else poll.source.articles
        self._tracked: dict[str, Tracked] = poll.state.setdefault("pages", {})
        self._entry_traces: dict[str, tuple[Trace, ...]] = {}

    @property
    def read_so_far(self) -> int:
        return sum("content" in page for page in self._tracked.values())

    def take(self, listings: dict[str, list[Lead]], teasers: dict[str, Record]) -> set[str]:
        """Note what these listings hold now, and say which of their ids are wanted.

        A first poll wants the newest; later ones want everything that it did not pass over.
        """
        leads = {lead.id: (listing, lead) for listing, listed in listings.items() for lead in listed}
        self._entry_traces = {name: teaser.traces for name, teaser in teasers.items()}
        passed = self._passed_over([lead for _, lead in leads.values()])
        stamps = passed | {name: page["stamp"] for name, page in self._tracked.items()}
        restamped = {name for name, (_, lead) in leads.items() if stamps.get(name, lead.stamp) != lead.stamp}
        is_rebuild = len(restamped) >= max(_REBUILD, len(leads) / 2)
        for name, page in list(self._tracked.items()):
            if listings.get(page["listing"]) and name not in leads:
                self._unlist(name, page)
        for name, (listing, lead) in leads.items():
            is_edited = name in restamped and not is_rebuild
            if name in passed and not is_edited:
                passed[name] = lead.stamp
            else:
                passed.pop(name, None)
                self._track(listing, lead, is_edited, name in teasers)
        return leads.keys() - passed.keys()

    def read(self) -> Iterator[Record]:
        if not self._cap:
            return
        listed = [name for name, page in self._tracked.items() if page["listing"]]
        namesakes = shared_slugs([*listed, *self._poll.state.get("passed", ())])
        for name, record in self._look_at(self._due()):
            site = self._poll.around.portfolio.site_of(name, self._poll.source)
            # A page that redirected to another publisher leaves no trace there.
            is_at_home = record.observation.venue == (site and site.name)
            own = traces(record.observation, has_namesake=slug_of(name) in namesakes) if is_at_home else ()
            yield replace(record, traces=(*record.traces, *self._entry_traces.get(name, ()), *own))
        self._account_for_unread()

    def read_now(self, url: str) -> Iterator[Record]:
        """The one page that is the source."""
        self._track(url, Lead(url), is_edited=False, has_teaser=False)
        self._poll.listed = 1
        yield from look(self._poll, self._tracked[Lead(url).id])
        self._poll.confirmed = 1

    def _passed_over(self, leads: list[Lead]) -> dict[str, str]:
        """The stamps of the pages that were already old when watching began."""
        poll, since = self._poll, self._poll.around.since
        if "passed" not in poll.state and leads:
            newest = sorted(leads, key=lambda lead: lead.day or "9999", reverse=True)
            poll.state["passed"] = {lead.id: lead.stamp for lead in newest[poll.source.limit or FIRST_POLL :]}
            poll.older = 0 if since else len(poll.state["passed"])
        passed: dict[str, str] = poll.state.get("passed", {})
        for lead in leads if since else ():
            if (lead.day or "9999") >= str(since):
                passed.pop(lead.id, None)
        return passed

    def _track(self, listing: str, lead: Lead, is_edited: bool, has_teaser: bool) -> None:
        born = datetime.combine(lead.published.day, time(), UTC) if lead.published else now()
        page = self._tracked.setdefault(
            lead.id, {"due": "", "settled": born.isoformat(), "title": lead.title}
        )
        page.update({"url": lead.url, "listing": listing, "stamp": lead.stamp, "day": lead.day})
        if lead.published:
            page["published"] = lead.published.stored()
        if has_teaser:
            page["teaser"] = len(lead.text)
        if is_edited:
            page["due"] = ""

    def _unlist(self, name: str, page: Tracked) -> None:
        """One that was read is looked at now, since it may have moved."""
        if not self._cap or "#" in name:
            del self._tracked[name]
            return
        page.update({"listing": "", "due": "" if "content" in page else page["due"]})
        if page.get("error") and not page.keys() & {"content", "teaser"}:
            self._poll.remarks.append(f"{page['url']} left the list unread ({page['error']})")

    def _due(self) -> list[str]:
        """Pages that may have moved, then new, edited and failed ones, then routine looks. Newest first."""
        moment = now().isoformat()

        def urgency(name: str) -> tuple[bool, int, bool]:
            page = self._tracked[name]
            failures = page.get("failures", 0)
            is_routine = bool(page["due"]) and not 0 < failures <= FAILURES_IN_A_ROW
            return is_routine, 0 if is_routine else failures, bool(page["listing"])

        # An id with a fragment is one entry of a page that holds many.
        pages = {name: page for name, page in self._tracked.items() if "#" not in name}
        due = [name for name, page in pages.items() if self._poll.around.recheck or page["due"] <= moment]
        return sorted(sorted(due, key=lambda name: pages[name]["day"] or "9999", reverse=True), key=urgency)

    def _look_at(self, due: list[str]) -> Iterator[tuple[str, Record]]:
        poll, failures, tried = self._poll, Counter[str](), 0
        cap = len(due) if poll.around.since or poll.around.recheck else min(len(due), self._cap)
        for name in due:
            host = urlsplit(name).netloc
            if tried == cap or failures[host] >= FAILURES_IN_A_ROW or self._has_moved(name):
                continue
            poll.progress(f"page {tried + 1} of {cap}")
            try:
                yield from ((name, record) for record in look(poll, self._tracked[name]))
            except OutOfTime as error:
                if not tried:  # Otherwise the rest merely wait, as they do beyond the cap.
                    poll.missed("its pages", error)
                return
            except FetchError as error:
                if error.outcome == Outcome.SKIPPED:
                    continue
                self._report(self._tracked[name], error)
                self._put_off(name, error)
                if error.outcome == Outcome.THROTTLED:
                    failures[host] = FAILURES_IN_A_ROW
                elif not (error.final or isinstance(error, NoText)):
                    failures[host] += 1
            else:
                failures[host] = 0
            tried += 1

    def _has_moved(self, name: str) -> bool:
        """If its document now lives at another address of this source, only that one is looked at."""
        held = None if self._tracked[name]["listing"] else self._poll.around.shelf.current(name)
        address = canonical_url(held.url or "") if held else None
        if address != name and address in self._tracked:
            del self._tracked[name]
        return name not in self._tracked

    def _report(self, page: Tracked, error: FetchError) -> None:
        what, is_refusal = f"the article {page['url']}", error.outcome == Outcome.BLOCKED
        if is_refusal:
            self._poll.missed(
                what, error, is_withheld=bool(page.keys() & {"teaser", "content"}), url=page["url"]
            )
        elif "content" in page and error.final:
            if not page.get("failures"):
                self._poll.remarks.append(f"{page['url']} is gone ({error}); its text is kept")
        elif "content" in page or "teaser" not in page or not isinstance(error, NoText):
            self._poll.missed(what, error, is_withheld=error.final, url=page["url"])

    def _put_off(self, name: str, error: FetchError) -> None:
        """A passing fault is tried again at the next polls; one that lasts, ever more rarely."""
        page = self._tracked[name]
        failures = page.get("failures", 0) + 1
        lasts = (
            error.final
            or failures > FAILURES_IN_A_ROW
            or (isinstance(error, NoText) and "content" not in page)
        )
        pause = min(SOONEST * 2 ** min(failures - 1, 10), LATEST) if lasts else timedelta(seconds=error.wait)
        page.update({"failures": failures, "error": str(error), "due": (now() + pause).isoformat()})
        if error.final and failures > FAILURES_IN_A_ROW and not page["listing"]:
            del self._tracked[name]

    def _account_for_unread(self) -> None:
        """A failed page is not tried at every poll, but the source must not look well in between."""
        poll = self._poll
        listed = [page for name, page in self._tracked.items() if page["listing"] and "#" not in name]
        poll.waiting = sum("content" not in page for page in listed)
        failing = [page for page in listed if page.get("error") and "content" not in page]
        if not failing or poll.gaps:
            return
        what = f"{counted(len(failing), 'page')} cannot be read, such as {failing[-1]['url']}"
        unseen = [page for page in failing if "teaser" not in page]
        latest = listed[-FAILURES_IN_A_ROW:]
        if len(unseen) > len(listed) / 2 or all(page in unseen for page in latest):
            poll.missed(what, failing[-1]["error"])
        else:
            poll.standing = f"{what}: {failing[-1]['error']}"
