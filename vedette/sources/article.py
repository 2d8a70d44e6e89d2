"""From a fetched page or PDF to a record, unless it is something else in the page's place."""

import re
from dataclasses import replace
from urllib.parse import urlsplit

from vedette.schema.identifiers import canonical_url
from vedette.schema.observation import Record
from vedette.schema.text import meaning
from vedette.schema.vocabulary import Outcome
from vedette.sources.fetching.replies import FetchError, Reply
from vedette.sources.formats.html import read_html
from vedette.sources.formats.leads import Lead, is_under
from vedette.sources.formats.markdown import read_markdown
from vedette.sources.formats.page import Origin, Page, to_observation
from vedette.sources.formats.pdf import is_pdf, read_pdf
from vedette.sources.formats.traces import traces
from vedette.sources.formats.walls import is_error_page, wall_in_words
from vedette.sources.poll import Poll


class NoText(FetchError):
    """The link leads to something other than an article, such as a picture or an application."""


def is_markdown(reply: Reply) -> bool:
    is_plain = reply.headers.get("content-type", "").startswith(("text/plain", "text/markdown"))
    is_html = re.match(rb"\s*<(!doctype|html|head|body|article)", reply.body, re.IGNORECASE)
    return not is_html and (is_plain or urlsplit(reply.url).path.endswith(".md"))


def read_page(reply: Reply) -> Page:
    try:
        if is_pdf(reply.body):
            return read_pdf(reply.body)
        page = read_markdown(reply.text) if is_markdown(reply) else read_html(reply.text)
    except ValueError as error:
        raise (FetchError if is_pdf(reply.body) else NoText)(str(error)) from None
    except Exception as error:  # One page that trips a parser must not cost the others.
        raise FetchError(f"cannot be parsed ({type(error).__name__})", final=True) from error
    if found := wall_in_words([page.title or ""], page.text):
        raise FetchError(f"answered with {found}", Outcome.BLOCKED)
    if is_error_page(page.title or "", page.text):
        raise FetchError(f"answered with an error page ({page.title})")
    return page


def looks_cut_short(reply: Reply) -> bool:
    return b"<html" in reply.body[:2000].lower() and not re.search(rb"(?i)</(html|body)\s*>", reply.body)


def to_record(poll: Poll, lead: Lead, page: Page, reply: Reply) -> Record:
    """Known by the address under which it was listed; its status comes from where it was found."""
    portfolio = poll.around.portfolio
    site, listed_site = (portfolio.site_of(url, prefer=poll.source) for url in (reply.url, lead.url))
    is_card = is_pdf(reply.body)
    # A listing that links to someone else's page has no say in that page's date. A card bears its own.
    is_own = site == poll.source.site and not (is_card and page.published)
    origin = Origin(url=lead.url, site=site, published=lead.published if is_own else None)
    observation = to_observation(page, origin, "pdf" if is_card else "page", fallback_title=lead.id)
    target = canonical_url(reply.url)
    if not (reply.moved and target and target != lead.id and is_same_page(lead, page, reply)):
        return Record(observation, reply.body, traces(observation))
    moved = observation.model_copy(update={"url": reply.url, "names": (lead.url, target)})
    stayed = urlsplit(target).hostname == urlsplit(lead.id).hostname if site is None else site == listed_site
    record = Record(moved, reply.body, traces(moved.model_copy(update={"id": target})))
    # Otherwise any site could take a vendor's page for its own, by redirecting to it.
    return replace(record, traces=(target, *record.traces) if stayed else ())


def is_same_page(lead: Lead, page: Page, reply: Reply) -> bool:
    """Sites redirect what they have dropped to an index or a landing page."""
    target = canonical_url(reply.url) or ""
    if target.rpartition("/")[2] == lead.id.rpartition("/")[2]:
        return True
    return not is_under(lead.id, target) and (not lead.title or resembles(lead.title, page.title or ""))


def resembles(one: str, other: str) -> bool:
    words, others = set(meaning(one).split()), set(meaning(other).split())
    return 2 * len(words & others) >= min(len(words), len(others))
