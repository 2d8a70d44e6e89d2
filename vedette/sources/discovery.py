"""From any address of a site to the best way to watch it."""

import re
import time
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import urljoin

from bs4 import BeautifulSoup

from vedette.schema.vocabulary import Outcome
from vedette.sources.fetching.client import Client
from vedette.sources.fetching.replies import FetchError, Reply
from vedette.sources.formats.feeds import parse_feed
from vedette.sources.formats.leads import absolute
from vedette.sources.formats.listing import read_list
from vedette.sources.formats.pdf import is_pdf
from vedette.sources.formats.sitemap import parse_sitemap
from vedette.sources.source import Kind
from vedette.sources.tracked import CRAWLING

_SECONDS = 90
_FEWEST_POSTS = 3
_USUAL_FEEDS = ("feed", "rss.xml", "index.xml", "feed.xml", "atom.xml")
_FEED_TYPE = re.compile(r"application/(rss\+xml|atom\+xml|feed\+json)", re.IGNORECASE)


def discover(client: Client, url: str) -> tuple[Kind, str]:
    """A feed if the site has one; else the page as a list; else its sitemap; else the page alone."""
    deadline = time.monotonic() + _SECONDS
    reply = client.fetch(url, CRAWLING, deadline)
    if is_pdf(reply.body):
        return "pdf", url
    if kind := _listing_kind(reply):
        return kind, reply.url if reply.moved else url

    def first_of(kind: Kind, candidates: list[str]) -> str | None:
        for candidate in dict.fromkeys(candidates):
            try:
                if _listing_kind(client.fetch(candidate, CRAWLING, deadline), may_be_empty=False) == kind:
                    return candidate
            except FetchError as error:
                if error.outcome == Outcome.THROTTLED:
                    raise
        return None

    folder, root = reply.url.partition("?")[0].rstrip("/") + "/", urljoin(reply.url, "/")
    if feed := first_of("feed", [*_announced_feeds(reply), *(folder + name for name in _USUAL_FEEDS)]):
        return "feed", feed
    if len(read_list(reply.text, reply.url)) >= _FEWEST_POSTS:
        return "list", url
    if folder != root:
        return "page", url
    sitemap = first_of("sitemap", [*client.sitemaps(reply.url, CRAWLING, deadline)[:3], f"{root}sitemap.xml"])
    return ("sitemap", sitemap) if sitemap else ("page", url)


def _listing_kind(reply: Reply, may_be_empty: bool = True) -> Kind | None:
    with suppress(ValueError):
        if list(parse_feed(reply.body, reply.url, None, reply.charset)) or may_be_empty:
            return "feed"
    with suppress(ValueError):
        if parse_sitemap(reply.body, reply.url).leads or may_be_empty:
            return "sitemap"
    return None


def _announced_feeds(reply: Reply) -> Iterator[str]:
    soup = BeautifulSoup(reply.text, "lxml")
    declared = [each for each in soup.select("link[href]") if _FEED_TYPE.match(str(each.get("type", "")))]
    linked = [
        each
        for each in soup.select("a[href]")
        if re.search(r"(?i)/(feed|rss|atom)(\.xml|/)?$", str(each["href"]))
    ]
    for element in (declared + linked)[:5]:
        if "comment" not in f"{element['href']} {element.get('title')}".lower():
            yield absolute(reply.url, str(element["href"]))
