"""RSS, Atom and JSON Feed."""

import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from typing import Any
from urllib.parse import quote, urlsplit

import feedparser

from vedette.schema.dates import read_date, read_moment
from vedette.schema.identifiers import canonical_url, fallback_id
from vedette.schema.observation import Observation, Record, Rejection
from vedette.schema.text import one_line
from vedette.schema.vocabulary import Depth, Form
from vedette.sources.formats.blocks import plain_text
from vedette.sources.formats.decoding import decode, legal_xml
from vedette.sources.formats.leads import absolute
from vedette.sources.formats.page import published_by
from vedette.sources.formats.records import attempt, load_json
from vedette.sources.formats.traces import shared_slugs, slug_of, traces
from vedette.sources.source import Site

BLANK, CUT_SHORT = "it has no link, title or text", "it is cut short"
_SHORTEST_FULL_TEXT = 1500
_CLOSING_TAG = re.compile(r"</\s*(\w+:)?(rss|feed|rdf)\s*>", re.IGNORECASE)
_NUMBERED_PART = re.compile(r"(?!more|comment|atom|rss)[a-z]+[-_][\w-]*\d[\w-]*", re.IGNORECASE)
_ENTRY_START = re.compile(r"<(?:\w+:)?(?:item|entry)[\s>]", re.IGNORECASE)
_ENTRY_END = re.compile(r"</\s*(\w+:)?(item|entry)\s*>", re.IGNORECASE)


@dataclass(frozen=True)
class _Entry:
    link: str
    guid: str
    title: str
    text: str
    published: datetime | None
    updated: datetime | None


def is_json_feed(text: str) -> bool:
    return text.lstrip().startswith("{") and bool(
        re.search(r'"version"\s*:\s*"https?:\\?/\\?/jsonfeed\.org', text)
    )


def parse_feed(
    raw: bytes, url: str | None, site: Site | None, charset: str | None = None
) -> Iterator[Record | Rejection]:
    """The entries as the feed gives them. They take their status from `site`, where the feed was found."""
    text = decode(raw, charset)
    is_cut = not is_json_feed(text) and not _CLOSING_TAG.search(text)
    if is_cut:  # Half an entry would be stored as if that were its text.
        ends = [found.end() for found in _ENTRY_END.finditer(text)]
        text = text[: ends[-1]] if ends else _ENTRY_START.split(text)[0]
    home, entries = _json_entries(text) if is_json_feed(text) else _xml_entries(text)
    links = [absolute(url or home, entry.link) for entry in entries]
    guids = Counter(entry.guid for entry in entries)
    namesakes = shared_slugs(filter(None, map(canonical_url, links)))
    for number, (entry, link, own_id) in enumerate(
        zip(entries, links, _ids(entries, links, home), strict=True), 1
    ):
        parse = partial(_observation, entry, own_id, link, canonical_url(url or home) or home, site)
        item = attempt(parse, raw, f"entry {number}")
        # A feed that links to someone else's page cannot say that it has moved.
        if isinstance(item, Record) and own_id and (site is None or site.match(own_id)):
            guid = entry.guid if guids[entry.guid] == 1 else ""
            found = traces(item.observation, has_namesake=slug_of(own_id) in namesakes, guid=guid)
            item = replace(item, traces=found)
        yield item
    if is_cut:
        yield Rejection("the rest of the feed", CUT_SHORT)


def _ids(entries: list[_Entry], links: list[str], home: str) -> Iterator[str | None]:
    """The page's URL. Entries that share a page are told apart by their fragment, or else their guid."""
    parts = [urlsplit(link).fragment or entry.guid for entry, link in zip(entries, links, strict=True)]
    pages = [canonical_url(link) for link in links]
    sharing = Counter(page for page, _ in set(zip(pages, parts, strict=True)))
    fragments = Counter(urlsplit(link).fragment for link in links)
    for page, part in zip(pages, parts, strict=True):
        is_numbered = fragments[part] == 1 and _NUMBERED_PART.fullmatch(part)
        is_shared = page and part and (sharing[page] > 1 or page == canonical_url(home) or is_numbered)
        yield f"{page}#{quote(part, safe='')}" if is_shared else page


def _observation(entry: _Entry, own_id: str | None, link: str, feed: str, site: Site | None) -> Observation:
    title = one_line(entry.title) or one_line(entry.text)[:100] or own_id
    if not title:
        raise ValueError(BLANK)
    published = read_date(entry.published or entry.updated)
    long = len(entry.text) >= _SHORTEST_FULL_TEXT
    return Observation(
        id=own_id or fallback_id(feed, published.day.year if published else None, title),
        form=Form.ARTICLE,
        provider=f"feed:{feed}",
        depth=Depth.FULL if long else Depth.TEASER if entry.text else Depth.TITLE,
        title=title,
        text=entry.text,
        url=link if own_id else None,
        names=(link,) if own_id else (),
        published=published,
        revised=entry.updated,
        **published_by(site),
    )


def _xml_entries(text: str) -> tuple[str, list[_Entry]]:
    # A stream, because feedparser would open bytes that name a local file.
    stream = io.BytesIO(legal_xml(text))
    feed = feedparser.parse(stream, response_headers={"content-type": "application/xml; charset=utf-8"})
    if not feed.get("version"):
        found = "an HTML page" if re.search(r"<html|<!doctype html", text[:2000], re.I) else "something else"
        raise ValueError(f"expected a feed, but found {found if text.strip() else 'nothing'}")
    return feed.feed.get("link") or feed.feed.get("title", ""), [_xml_entry(entry) for entry in feed.entries]


def _xml_entry(entry: Any) -> _Entry:
    def text(detail: Any) -> str:
        value: str = detail.get("value", "")
        return plain_text(value) if "html" in detail.get("type", "") else value

    def moment(key: str) -> datetime | None:
        parts = dict.get(entry, key)  # The entry's own get() passes `published` off as `updated`.
        return read_moment(datetime(*parts[:5], tzinfo=UTC)) if parts and parts[0] > 0 else None  # type: ignore[misc]

    bodies = map(text, [*entry.get("content", []), entry.get("summary_detail", {})])
    title = text(entry.get("title_detail", {}))
    return _Entry(
        entry.get("link", ""),
        entry.get("id", ""),
        title,
        max(bodies, key=len),
        moment("published_parsed"),
        moment("updated_parsed"),
    )


def _json_entries(text: str) -> tuple[str, list[_Entry]]:
    feed = load_json(text)
    items = feed.get("items")
    if not isinstance(items, list):
        raise ValueError("a JSON Feed without a list of items")
    entries = [_json_entry(item if isinstance(item, dict) else {}) for item in items]
    return str(feed.get("home_page_url") or feed.get("title") or ""), entries


def _json_entry(item: dict[str, Any]) -> _Entry:
    def field(key: str) -> str:
        return str(item.get(key) or "")

    def moment(key: str) -> datetime | None:
        try:
            return read_moment(item.get(key))
        except ValueError:
            return None

    text = plain_text(field("content_html")) or field("content_text") or field("summary")
    return _Entry(
        field("url"), field("id"), field("title"), text, moment("date_published"), moment("date_modified")
    )
