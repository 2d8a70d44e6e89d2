"""One look at one page, against what earlier looks found."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from typing import TypedDict

from vedette.schema.dates import Dated, now
from vedette.schema.observation import Record
from vedette.schema.text import meaning
from vedette.sources import article
from vedette.sources.fetching.client import Manner
from vedette.sources.fetching.replies import FetchError, Reply
from vedette.sources.formats.leads import Lead
from vedette.sources.formats.listing import is_list
from vedette.sources.formats.page import Page
from vedette.sources.formats.pdf import is_pdf
from vedette.sources.poll import Poll, digest

CRAWLING = Manner(pace=0.5, crawls=True)
SOONEST, LATEST = timedelta(hours=6), timedelta(days=60)
_BRIEF = 250  # Characters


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
    error: str
    doubted: str  # The digest of a text that awaits a second look
    # Once it has been read
    content: str
    body: str
    validators: dict[str, str]
    length: int
    is_whole: bool
    is_pdf: bool
    is_reparsed: bool  # The ledger holds what an older parser made of this same text.


def look(poll: Poll, page: Tracked) -> Iterator[Record]:
    """The page's record, unless it is as it was. The next look is after half as long as it has stood."""
    reply = poll.get(page["url"], CRAWLING.adding(page.get("validators", {})))
    is_same = "content" in page and (reply.is_unchanged or digest(reply.body) == page["body"])
    has_just_moved = reply.moved and not page["listing"]
    if has_just_moved or not is_same:
        yield from _read(poll, page, poll.get(page["url"], CRAWLING) if reply.is_unchanged else reply)
    pause = min(max((now() - datetime.fromisoformat(page["settled"])) / 2, SOONEST), LATEST)
    page.update({"failures": 0, "error": "", "due": (now() + pause).isoformat()})


def _read(poll: Poll, page: Tracked, reply: Reply) -> Iterator[Record]:
    published = Dated.model_validate_json(page["published"]) if "published" in page else None
    lead, found = Lead(page["url"], page["title"], published=published), article.read_page(reply)
    content = digest(meaning(found.text).encode())
    _refuse_another_page(poll, page, lead, found, reply)
    _doubt_a_cut(page, found, reply, content)
    is_edit = page.get("content", content) != content
    if _is_an_index(poll, page, found, reply):
        poll.remarks.append(f"{page['url']} was passed over, as a list of other pages")
    elif (is_edit or page.get("is_reparsed")) and _only_reads_differently(poll, lead, found, reply):
        page["is_reparsed"] = True
    else:
        yield article.to_record(poll, lead, found, reply)
        page.update({"is_reparsed": False, "settled": now().isoformat() if is_edit else page["settled"]})
    page.update({"content": content, "body": digest(reply.body), "validators": reply.validators})
    page.update({"title": found.title or "", "length": len(found.text), "doubted": ""})
    page.update({"is_whole": not article.lacks_its_end(reply), "is_pdf": is_pdf(reply.body)})


def _refuse_another_page(poll: Poll, page: Tracked, lead: Lead, found: Page, reply: Reply) -> None:
    was_read, is_named = "content" in page, poll.source.kind in ("page", "pdf")
    if page.get("is_pdf", poll.source.kind == "pdf") and not is_pdf(reply.body):
        raise FetchError("it is not a PDF" + " any more" * was_read)
    if article.went_elsewhere(lead, reply) and (was_read or not is_named):
        held = poll.around.shelf.current(lead.id) if was_read else None
        if not article.is_same_article(lead, found, reply, held.text if held else None):
            raise FetchError(f"redirected to another page, {reply.url}", final=True)
    is_retitled = bool(lead.title) and not article.shares_words(lead.title, found.title or "", 0.5)
    if was_read and is_retitled and len(found.text) < page["length"] / 2:
        raise FetchError(f"answered with another page ({found.title or 'untitled'})")
    is_stub = is_retitled and len(found.text) < _BRIEF and b"<article" not in reply.body
    if not was_read and (is_stub or len(found.text) < page.get("teaser", 0) / 2):
        raise article.NoText("it does not hold the article that was listed")


def _doubt_a_cut(page: Tracked, found: Page, reply: Reply, content: str) -> None:
    """HTML may leave its closing tags out, so their absence alone proves nothing."""
    is_unframed = not reply.headers.keys() & {"content-length", "transfer-encoding"}
    should_end = page.get("is_whole", is_unframed or not reply.body.rstrip().endswith(b">"))
    is_cut = (should_end and article.lacks_its_end(reply)) or len(found.text) < page.get("length", 0) / 5
    if is_cut and page.get("doubted") != content:
        page["doubted"] = content
        raise FetchError("it seems cut short, and is not stored unless a second look agrees")


def _is_an_index(poll: Poll, page: Tracked, found: Page, reply: Reply) -> bool:
    """Sitemaps and menus lead to those too. What was listed with a title and date is a post."""
    may_be = poll.source.kind in ("sitemap", "list") and "teaser" not in page and not is_pdf(reply.body)
    return may_be and is_list(reply.text, reply.url)


def _only_reads_differently(poll: Poll, lead: Lead, found: Page, reply: Reply) -> bool:
    """An upgraded parser is no edit, so the body that is held is read again for comparison."""
    body = poll.around.shelf.last_body(lead.id, poll.source.id)
    try:
        earlier = article.read_page(replace(reply, body=body)) if body else None
    except FetchError:
        return False
    return earlier is not None and (earlier.title, meaning(earlier.text)) == (
        found.title,
        meaning(found.text),
    )
