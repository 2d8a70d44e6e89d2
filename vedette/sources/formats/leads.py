"""What a feed, sitemap or list says of a page before the page is read."""

import re
from dataclasses import dataclass
from posixpath import splitext
from urllib.parse import urljoin, urlsplit

from vedette.schema.dates import Dated
from vedette.schema.identifiers import canonical_url

ASSETS = {".css", ".js", ".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".ico", ".woff", ".woff2"}
_NOT_PAGES = ASSETS | {".xml", ".rss", ".atom", ".json", ".zip", ".gz", ".mp3", ".mp4"}
_ABOUT_THE_SITE = re.compile(
    r"/(tags?|categor(y|ies)|authors?|topics?|teams?|page)(/|$)|[?&](page|paged|tag|category)="
    r"|/(about|contact|careers|jobs|pricing|privacy|terms|legal|search|archives?|feed|rss|faq|subscribe|404"
    r"|log-?in|sign-?(in|up))(-(us|policy|of-\w+))?(\.html?)?/?$",
    re.IGNORECASE,
)


class NoEvidence(ValueError):
    """A file that is sound, but of a kind that holds no records or article."""


@dataclass(frozen=True)
class Lead:
    url: str
    title: str = ""
    text: str = ""
    published: Dated | None = None
    stamp: str = ""  # Changes when the listing says that the page has
    part: str = ""  # For one entry of a page that holds many

    @property
    def id(self) -> str:
        return (canonical_url(self.url) or self.url) + (f"#{self.part}" if self.part else "")

    @property
    def day(self) -> str:
        """For choosing the newest; empty if nothing is known."""
        return self.published.day.isoformat() if self.published else self.stamp.partition(" ")[0][:10]


def absolute(base: str, link: str) -> str:
    try:
        return urljoin(base, link.strip()) if link.strip() else ""
    except ValueError:
        return ""


def could_be_article(url: str) -> bool:
    if not canonical_url(url):
        return False
    parts = urlsplit(url)
    place = parts.path + (f"?{parts.query}" if parts.query else "")
    return (
        bool(place.strip("/"))
        and splitext(parts.path)[1].lower() not in _NOT_PAGES
        and not _ABOUT_THE_SITE.search(place)
    )


def is_pdf_link(url: str) -> bool:
    return urlsplit(url).path.lower().endswith(".pdf")


def is_under(url: str, folder: str) -> bool:
    return url.startswith((f"{folder}/", f"{folder}?"))
