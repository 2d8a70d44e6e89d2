"""From a fetched page or PDF to a record, unless it is something else in the page's place."""

import re
from urllib.parse import urlsplit

from vedette.schema.identifiers import canonical_url
from vedette.schema.observation import Record, Trace
from vedette.schema.text import meaning
from vedette.schema.vocabulary import Outcome
from vedette.sources.fetching.replies import FetchError, Reply
from vedette.sources.formats.html import read_html
from vedette.sources.formats.leads import Lead, is_under
from vedette.sources.formats.markdown import read_markdown
from vedette.sources.formats.page import Origin, Page, to_observation
from vedette.sources.formats.pdf import is_pdf, read_pdf
from vedette.sources.formats.traces import slug_of
from vedette.sources.formats.walls import is_error_page, wall_in_words
from vedette.sources.poll import Poll

_LONGEST_SHELL = 300
_NEEDS_A_BROWSER = re.compile(
    r"(enable|requires?|turn on) javascript|javascript (is|must be) \w+|^loading\W*$", re.I
)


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
    if len(page.text) < _LONGEST_SHELL and _NEEDS_A_BROWSER.search(page.text):
        raise NoText("it is drawn in the browser")
    if is_error_page(page.title or "", page.text):
        raise FetchError(f"answered with an error page ({page.title})")
    return page


def lacks_its_end(reply: Reply) -> bool:
    return b"<html" in reply.body[:2000].lower() and not re.search(rb"(?i)</(html|body)\s*>", reply.body)


def to_record(poll: Poll, lead: Lead, page: Page, reply: Reply) -> Record:
    """Known by the address under which it was listed; its status comes from where it was found."""
    portfolio = poll.around.portfolio
    site, listed_site = (portfolio.site_of(url, prefer=poll.source) for url in (reply.url, lead.url))
    # A listing that links to someone else's page has no say in that page's date. A card bears its own.
    is_own = site == poll.source.site and not (is_pdf(reply.body) and page.published)
    origin = Origin(url=lead.url, site=site, published=lead.published if is_own else None)
    observation = to_observation(page, origin, "page", fallback_title=lead.id)
    target = canonical_url(reply.url)
    if not (reply.moved and target and target != lead.id):
        return Record(observation, reply.body)
    stayed = urlsplit(target).hostname == urlsplit(lead.id).hostname if site is None else site == listed_site
    if not stayed:  # No move, or any site could take a vendor's page for its own by redirecting to it.
        return Record(observation.model_copy(update={"names": (lead.url, target)}), reply.body)
    moved = observation.model_copy(update={"url": reply.url, "names": (lead.url, target)})
    return Record(moved, reply.body, (Trace(target, target),))


def went_elsewhere(lead: Lead, reply: Reply) -> bool:
    """It was redirected to a page of another name."""
    asked, found = (urlsplit(url) for url in (lead.url, reply.url))
    if asked.path.strip("/") and slug_of(asked.path) == slug_of(found.path):
        return False
    return slug_of(lead.id) != slug_of(canonical_url(reply.url) or "")


def is_same_article(lead: Lead, page: Page, reply: Reply, held_text: str | None) -> bool:
    """After a redirect. Sites send what they have dropped to an index, a landing page or its successor."""
    target = canonical_url(reply.url) or ""
    if is_under(lead.id, target) or not slug_of(target):
        return False
    if held_text is not None:
        is_retitled = meaning(lead.title) != meaning(page.title or "")
        return not is_retitled or (
            shares_words(held_text, page.text, 0.8) and shares_words(page.text, held_text, 0.8)
        )
    if urlsplit(lead.id).hostname != urlsplit(target).hostname:  # A link shortener or counter
        return True
    named = f"{page.title} {slug_of(target)}"
    if lead.title or len(re.findall(r"[a-z]{2,}", slug_of(lead.id))) > 1:
        return any(shares_words(clue, named, 0.8) for clue in (lead.title, slug_of(lead.id)))
    return slug_of(target).count("-") > 1


def shares_words(one: str, other: str, part: float) -> bool:
    """So large a part of the first one's words is in the other."""
    words, others = set(meaning(one).split()), set(meaning(other).split())
    return bool(words) and len(words & others) >= part * len(words)
