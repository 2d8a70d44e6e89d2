"""A general web search that the user configures. Its hits are leads: no status, and never evidence."""

from typing import Any
from urllib.parse import quote_plus, urlsplit

from vedette.schema.identifiers import canonical_url
from vedette.schema.observation import Item, Observation
from vedette.schema.vocabulary import Depth, Form, Status
from vedette.sources.fetching.replies import Reply
from vedette.sources.formats.crossref import without_markup
from vedette.sources.formats.pasted import pasted_id
from vedette.sources.scholarly import manners
from vedette.sources.scholarly.line import Line, Provider
from vedette.sources.scholarly.query import Query
from vedette.sources.shapes import json_reply, parsed


def _search(line: Line, query: Query) -> list[Item]:
    address = line.settings.web_url or ""
    if "{query}" not in address:  # As SearXNG takes it
        parts = urlsplit(address)
        path, asked = (
            parts.path.rstrip("/") or "/search",
            f"{parts.query}&q={{query}}&format=json".lstrip("&"),
        )
        address = parts._replace(path=path, query=asked, fragment="").geturl()
    words = " ".join(filter(None, (query.plain(), query.venue)))
    return line.ask(address.replace("{query}", quote_plus(words)), _read)[: query.size]


def _read(reply: Reply) -> list[Item]:
    """As SearXNG, Brave or Google's Programmable Search give them."""
    page = json_reply(reply, "the web search")
    page = page.get("web", page) if isinstance(page, dict) else page
    hits = page.get("results", page.get("items")) if isinstance(page, dict) else page
    if not isinstance(hits, list):
        raise ValueError("not a reply of the web search: it has no 'results' or 'items'")
    return parsed(_lead, hits, reply)


def _lead(hit: dict[str, Any]) -> Observation | None:
    url = canonical_url(str(hit.get("url") or hit.get("link") or ""))
    text = next(filter(None, map(hit.get, ("content", "description", "snippet"))), "")
    if not url:
        return None
    return Observation(
        id=pasted_id(url) or url,
        form=Form.ARTICLE,
        provider="web",
        depth=Depth.TEASER,
        status=Status.UNKNOWN,
        title=without_markup(str(hit.get("title") or "")) or url,
        text=without_markup(str(text)),
        url=url,
    )


PROVIDER = Provider("web", None, manners.web, _search)
