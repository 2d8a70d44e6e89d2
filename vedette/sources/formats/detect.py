"""Recognising a file by its content. Its name only settles what the content leaves open."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from vedette.schema.observation import Item, Record, Rejection
from vedette.sources.formats.arxiv import parse_results
from vedette.sources.formats.arxiv_fallback import ANNOUNCEMENT, parse_announcements, parse_harvest
from vedette.sources.formats.decoding import decode, unpacked
from vedette.sources.formats.documents import parse_json, parse_yaml
from vedette.sources.formats.epss import HEADER, parse_scores
from vedette.sources.formats.feeds import is_json_feed, parse_feed
from vedette.sources.formats.html import read_html
from vedette.sources.formats.leads import NoEvidence
from vedette.sources.formats.listing import is_list
from vedette.sources.formats.markdown import FRONT_MATTER, READER_HEADER, as_html, read_markdown
from vedette.sources.formats.page import Origin, Page, to_observation
from vedette.sources.formats.pdf import is_pdf, read_pdf
from vedette.sources.formats.records import is_json
from vedette.sources.formats.traces import traces
from vedette.sources.formats.walls import is_error_page, wall, wall_in_words
from vedette.sources.portfolio import Portfolio

MAX_FILE_BYTES = 512 * 2**20
_ROOT_TAG = re.compile(
    r"(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>\[]*(?:\[.*?\])?\s*>)*+<(?:\w+:)?([\w-]+)[\s>/]", re.S | re.I
)
_OSV_YAML = re.compile(r"(?m)^(- )?(affected|modified|details|schema_version):")
_MARKDOWN = re.compile(r"(?m)^(#{1,6} \S|={3,}$)|\]\(https?://")
_BY_SUFFIX = {
    ".json": "json",
    ".jsonl": "json",
    ".ndjson": "json",
    ".yaml": "yaml",
    ".yml": "yaml",
    ".md": "markdown",
    ".markdown": "markdown",
    ".html": "html",
    ".htm": "html",
}


def parse_file(raw: bytes, path: Path, origin: Origin, portfolio: Portfolio) -> Iterator[Item]:
    """The file's records. A ValueError says why the rest of it could not be read."""
    raw = unpacked(raw, MAX_FILE_BYTES)
    text = "" if is_pdf(raw) else decode(raw)
    name = Path(path.name.lower().removesuffix(".gz"))
    site = portfolio.site_of(origin.url or "")
    match "pdf" if is_pdf(raw) else _format_of(text, name.suffix):
        case "json":
            yield from parse_json(text, str(path))
        case "yaml":
            yield from parse_yaml(text, str(path))
        case "epss":
            yield from parse_scores(text, str(path))
        case "arxiv":
            yield from _named(parse_results(raw).items, path)
        case "oai-pmh":
            yield from _named(parse_harvest(raw).items, path)
        case "announcements":
            yield from _named(parse_announcements(raw), path)
        case "feed":
            yield from _named(list(parse_feed(raw, origin.url, site)), path)
        case markup:
            page = read_pdf(raw) if markup == "pdf" else _article(text, markup, origin.url)
            observation = to_observation(page, replace(origin, site=site), markup, path.stem)
            yield Record(observation, raw, traces(observation))


def _article(text: str, markup: str, url: str | None) -> Page:
    html = text if markup == "html" else as_html(text)
    found = wall(html)
    if not found:
        page = read_html(text) if markup == "html" else read_markdown(text)
        title = page.title or ""
        found = "an error page" if is_error_page(title, page.text) else wall_in_words([title], page.text)
    if found:
        raise ValueError(f"{found}, saved in place of the article")
    if is_list(html, url or page.claimed_url):
        raise NoEvidence("a list of other pages; `vedette source add URL` watches one")
    return page


def _format_of(text: str, suffix: str) -> str:
    if not text.strip():
        raise ValueError("the file is empty")
    named, head = _BY_SUFFIX.get(suffix), text[:20_000]
    if HEADER.match(head):
        return "epss"
    if is_json(head):
        return "feed" if is_json_feed(text) else "json"
    if root := _ROOT_TAG.match(head):
        return _markup_format(root[1].lower(), head, named)
    if READER_HEADER.match(head) or (FRONT_MATTER.match(head) and named != "yaml"):
        return "markdown"
    if _OSV_YAML.search(head) and re.search(r"(?m)^(- )?id:", text) and "\n```" not in head:
        return "yaml"
    if named or _MARKDOWN.search(head):
        return named or "markdown"
    raise ValueError("not a known format (advisories, EPSS scores, papers, a feed, HTML, Markdown or PDF)")


def _markup_format(root: str, head: str, named: str | None) -> str:
    if root == "feed" and "arxiv.org/schemas/atom" in head and "opensearch" in head:
        return "arxiv"
    if root in ("rss", "feed", "rdf"):
        return "announcements" if ANNOUNCEMENT.search(head) and "oai:arXiv.org" in head else "feed"
    if root == "oai-pmh":
        return root
    if root in ("urlset", "sitemapindex"):
        raise NoEvidence("a sitemap, which only lists addresses; `vedette source add URL` watches one")
    if root != "html" and head.lstrip().startswith("<?xml"):
        raise ValueError(f"XML that is not a feed (its root is <{root}>)")
    return "markdown" if named == "markdown" and root != "html" else "html"


def _named(items: list[Record | Rejection], path: Path) -> Iterator[Record | Rejection]:
    return (
        replace(item, name=f"{path} {item.name}") if isinstance(item, Rejection) else item for item in items
    )
