"""The pages that a source has listed: reading new ones, and looking at old ones ever more rarely."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime, time, timedelta
from typing import TypedDict
from urllib.parse import urlsplit

from vedette.schema.dates import Dated, now
from vedette.schema.identifiers import canonical_url
from vedette.schema.observation import Record
from vedette.schema.text import meaning
from vedette.schema.vocabulary import Outcome
from vedette.sources import article
from vedette.sources.fetching.client import Manner
from vedette.sources.fetching.replies import FetchError, OutOfTime, Reply
from vedette.sources.formats.leads import Lead
from vedette.sources.formats.listing import is_list
from vedette.sources.formats.page import Page
from vedette.sources.formats.pdf import is_pdf
from vedette.sources.poll import FAILURES_IN_A_ROW, Poll, digest

CRAWLING = Manner(pace=0.5, crawls=True)
FIRST_POLL = 200
SOONEST, LATEST = timedelta(hours=6), timedelta(days=60)
_REBUILD = 10  # If most of at least so many stamps change at once, the site was only built again.


class Tracked(TypedDict, total=False):
    url: str
    listing: str  # Where it is listed; empty once it no longer is
    stamp: str
    day: str
    title: str
    published: str
    teaser: int  # The length of the text that the listing gave, if that was stored
    due: str  # Empty for at once
    settled: str  # Since when nothing has changed
    failures: int
    # Once it has been read
    validators: dict[str, str]
    body: str
    content: str
    length: int
    is_whole: bool
    doubted: str


def next_look(settled: datetime, moment: datetime) -> datetime:
    """After half as long again as the page has stood unchanged."""
    return moment + min(max((moment - settled) / 2, SOONEST), LATEST)


class Pages:
    def __init__(self, poll: Poll, usual_cap: int) -> None:
        self._poll = poll
        self._cap = usual_cap if poll.source.articles is None else poll.source.articles
        self._tracked: dict[str, Tracked] = poll.state.setdefault("pages", {})

    @property
    def read_so_far(self) -> int:
        return sum("content" in page for page in self._tracked.values())

    def take(self, listings: dict[str, list[Lead]], with_teasers: set[str]) -> set[str]:
        """Note what these listings hold now, and say which of their ids are wanted.

        A first poll wants the newest; later ones want everything that it did not pass over.
        """
        leads = {
            lead.id: (listing, lead) for listing, listed in listings.items() for lead in reversed(listed)
        }
        passed = self._passed_over([lead for listed in listings.values() for lead in listed])
        stamps = passed | {name: page["stamp"] for name, page in self._tracked.items()}
        restamped = {name for name, (_, lead) in leads.items() if stamps.get(name, lead.stamp) != lead.stamp}
        is_rebuild = len(restamped) >= max(_REBUILD, len(leads) / 2)
        for name, page in self._tracked.items():
            if page["listing"] in listings and name not in leads and leads:
                page.update(
                    {"listing": "", "due": "" if "content" in page else page["due"]}
                )  # It may have moved.
        for name, (listing, lead) in leads.items():
            is_edited = name in restamped and not is_rebuild
            if name in passed and not is_edited:
                passed[name] = lead.stamp
            else:
                passed.pop(name, None)
                self._track(listing, lead, is_edited, name in with_teasers)
        return leads.keys() - passed.keys()

    def read(self) -> Iterator[Record]:
        poll, failures, tried = self._poll, Counter[str](), 0
        due = self._due() if self._cap else []
        cap = len(due) if poll.around.since or poll.around.recheck else self._cap
        for name in due:
            page, host = self._tracked[name], urlsplit(name).netloc
            if tried == cap or failures[host] >= FAILURES_IN_A_ROW or self._has_moved(name):
                continue
            poll.progress(f"page {tried + 1} of {min(len(due), cap)}")
            try:
                yield from self._look(page)
                failures[host] = 0
            except OutOfTime as error:
                poll.missed("its pages", error)
                break
            except FetchError as error:
                if error.outcome == Outcome.SKIPPED:
                    continue
                self._note_failure(page, error)
                failures[host] += FAILURES_IN_A_ROW if error.outcome == Outcome.THROTTLED else not error.final
            tried += 1
        unread = (page for name, page in self._tracked.items() if "content" not in page and "#" not in name)
        poll.waiting = sum(bool(page["listing"]) for page in unread) if self._cap else 0

    def read_now(self, url: str) -> Iterator[Record]:
        """The one page that is the source."""
        self._track(url, Lead(url), is_edited=False, has_teaser=False)
        return self._look(self._tracked[Lead(url).id])

    def _passed_over(self, leads: list[Lead]) -> dict[str, str]:
        """The stamps of the pages that were already old when watching began."""
        state, since = self._poll.state, self._poll.around.since
        if "passed" not in state and leads:
            newest = sorted(leads, key=lambda lead: lead.day or "9999", reverse=True)
            state["passed"] = {
                lead.id: lead.stamp for lead in newest[self._poll.source.limit or FIRST_POLL :]
            }
        passed: dict[str, str] = state.get("passed", {})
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

    def _due(self) -> list[str]:
        """Pages that may have moved, then new and edited ones, then the routine looks. Newest first."""
        moment = now().isoformat()

        def urgency(name: str) -> tuple[int, bool, bool]:
            page = self._tracked[name]
            return page.get("failures", 0), bool(page["due"]), bool(page["listing"])

        # An id with a fragment is one entry of a page that holds many.
        pages = {name: page for name, page in self._tracked.items() if "#" not in name}
        due = [name for name, page in pages.items() if self._poll.around.recheck or page["due"] <= moment]
        return sorted(sorted(due, key=lambda name: pages[name]["day"] or "9999", reverse=True), key=urgency)

    def _has_moved(self, name: str) -> bool:
        """If its document now lives at another address of this source, only that one is looked at."""
        held = None if self._tracked[name]["listing"] else self._poll.around.shelf.current(name)
        address = canonical_url(held.url or "") if held else None
        if address != name and address in self._tracked:
            del self._tracked[name]
        return name not in self._tracked

    def _look(self, page: Tracked) -> Iterator[Record]:
        reply = self._poll.get(page["url"], CRAWLING.adding(page.get("validators", {})))
        is_same = "content" in page and (reply.is_unchanged or digest(reply.body) == page["body"])
        if is_same and not (reply.moved and not page["listing"]):
            self._poll.confirmed = max(self._poll.confirmed, 1)
        else:
            yield from self._changed(
                page, self._poll.get(page["url"], CRAWLING) if reply.is_unchanged else reply
            )
        page.update(
            {"failures": 0, "due": next_look(datetime.fromisoformat(page["settled"]), now()).isoformat()}
        )

    def _changed(self, page: Tracked, reply: Reply) -> Iterator[Record]:
        published = Dated.model_validate_json(page["published"]) if "published" in page else None
        lead, found = Lead(page["url"], page["title"], published=published), article.read_page(reply)
        content = digest(meaning(found.text).encode())
        self._check(page, lead, found, reply, content)
        is_index = self._poll.source.kind in ("sitemap", "list") and not is_pdf(reply.body)
        if not (is_index and is_list(reply.text, reply.url, found.text)):
            is_edit = page.get("content", content) != content
            if not (is_edit and self._only_reads_differently(lead, found, reply)):
                yield article.to_record(self._poll, lead, found, reply)
            if is_edit:
                page["settled"] = now().isoformat()
        page.update(
            {"validators": reply.validators, "body": digest(reply.body), "content": content, "doubted": ""}
        )
        page.update(
            {
                "length": len(found.text),
                "title": found.title or "",
                "is_whole": not article.looks_cut_short(reply),
            }
        )

    def _check(self, page: Tracked, lead: Lead, found: Page, reply: Reply, content: str) -> None:
        """Raises unless this can be taken for the article's present text."""
        was_read = "content" in page
        if self._poll.source.kind not in ("page", "pdf") and not article.is_same_page(
            lead if was_read else replace(lead, title=""), found, reply
        ):
            raise FetchError(f"redirected to another page, {reply.url}", final=True)
        if not was_read and len(found.text) < page.get("teaser", 0) / 2:
            raise article.NoText("it has less text than its listing")
        is_unframed = not reply.headers.keys() & {"content-length", "transfer-encoding"}
        is_cut = article.looks_cut_short(reply) and page.get("is_whole", is_unframed)
        if (is_cut or len(found.text) < page.get("length", 0) / 5) and page.get("doubted") != content:
            page["doubted"] = content
            raise FetchError("it seems cut short, and is not stored unless a second look agrees")

    def _only_reads_differently(self, lead: Lead, found: Page, reply: Reply) -> bool:
        """An upgraded parser is no edit, so the body that is held is read again for comparison."""
        body = self._poll.around.shelf.last_body(lead.id, self._poll.source.id)
        try:
            earlier = article.read_page(replace(reply, body=body)) if body else None
        except FetchError:
            return False
        return earlier is not None and (earlier.title, meaning(earlier.text)) == (
            found.title,
            meaning(found.text),
        )

    def _note_failure(self, page: Tracked, error: FetchError) -> None:
        """A passing fault is tried again at the next polls; one that lasts, ever more rarely."""
        failures = page["failures"] = page.get("failures", 0) + 1
        has_no_text = isinstance(error, article.NoText) and "content" not in page
        lasts = error.final or has_no_text or failures > FAILURES_IN_A_ROW
        pause = min(SOONEST * 2 ** min(failures - 1, 10), LATEST) if lasts else timedelta()
        page["due"] = (now() + pause).isoformat()
        is_refusal = error.outcome == Outcome.BLOCKED
        if "content" in page and error.final and not is_refusal:
            self._poll.remarks.append(f"{page['url']} is gone ({error}); its text is kept")
        elif not (has_no_text and "teaser" in page):
            is_held = "teaser" in page or "content" in page
            self._poll.missed(
                f"the article {page['url']}", error, is_withheld=is_held if is_refusal else error.final
            )
