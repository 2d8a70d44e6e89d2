"""HTML pages and fragments."""

import re
import warnings
from contextlib import suppress
from threading import Lock

from bs4 import BeautifulSoup

from vedette.schema.dates import read_moment
from vedette.schema.text import meaning
from vedette.sources.formats.blocks import (
    Block,
    article,
    heading,
    joined,
    split_blocks,
    with_struck_text_marked,
)
from vedette.sources.formats.page import Page, date_line, first_date, first_url

SAVED_FROM = re.compile(
    r"\A\s*(?:<!doctype[^>]*>\s*)?<!--\s*(?:saved from url=\(\d+\)|source:)\s*(\S+)\s*-->", re.I
)
_WHOLE_PAGE = re.compile(r"<(html|body)[\s>]", re.IGNORECASE)
_STRUCTURED_DATE = re.compile(r'"datePublished"\s*:\s*"([^"]+)"')
_BOXES = (
    ":is(article, main) :is(aside, [role=alert], [role=note], [class*=alert], [class*=banner], [class*=not])"
)
_NOTICE = re.compile(
    r"\W*(update|correction|edit|editor.s note|retraction|important|warning)[^.:]{0,40}:", re.I
)
_extracting = Lock()  # trafilatura shares one parser and its caches between threads.


def read_html(html: str) -> Page:
    html = with_struck_text_marked(html)
    blocks = split_blocks(html)
    text = joined(article(_main_blocks(html) or blocks))
    if not text:
        raise ValueError("an HTML page with no article text")
    soup = BeautifulSoup(html, "lxml")
    text = "\n\n".join([*_notices(soup, text), text])

    def attribute(selector: str, name: str = "content") -> str | None:
        element = soup.select_one(selector)
        return str(element.get(name) or "").strip() or None if element else None

    saved_from, structured = SAVED_FROM.match(html), _STRUCTURED_DATE.search(html)
    stated = first_date([attribute('meta[property="article:published_time"]'), structured and structured[1]])
    own_links = [attribute('link[rel="canonical"]', "href"), attribute('meta[property="og:url"]')]
    revised = None
    with suppress(ValueError):
        revised = read_moment(attribute('meta[property="article:modified_time"]'))
    return Page(
        text=text,
        # On many blogs the first heading is the site's name.
        title=attribute('meta[property="og:title"]')
        or heading(blocks)
        or (soup.title.text.strip() if soup.title else None),
        published=stated or date_line(blocks),
        revised=revised,
        claimed_url=first_url([saved_from and saved_from[1], *own_links]),
    )


def _notices(soup: BeautifulSoup, text: str) -> list[str]:
    """Updates and corrections in a box of their own, which an extractor takes for a banner."""
    said, found = meaning(text), []
    for box in soup.select(_BOXES):
        words = " ".join(box.get_text(" ").split())
        is_notice = _NOTICE.match(words) and len(words.split()) > 6 and len(box.select("a")) < 3
        if is_notice and meaning(words) not in said:
            found.append(words)
            said += meaning(words)
    return found


def _main_blocks(html: str) -> list[Block]:
    """The main content of a whole page. A fragment is all content."""
    if not _WHOLE_PAGE.search(html):
        return []
    with _extracting:
        # Slow to import, and one of its dependencies warns about a proxy library that nothing here uses.
        with warnings.catch_warnings(record=True):
            import trafilatura
        text = trafilatura.extract(html, include_comments=False, include_tables=True) or ""
    return [Block("p", " ".join(line.split()), 0) for line in text.split("\n") if line.strip()]
