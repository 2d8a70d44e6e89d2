"""Posts that a page lists in JSON rather than in markup, as Next.js and other frameworks do."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from vedette.schema.dates import Dated
from vedette.sources.formats.blocks import plain_text
from vedette.sources.formats.page import first_date
from vedette.sources.formats.records import is_json

_SCRIPT = re.compile(r"<script\b[^>]*>(.*?)</script", re.DOTALL | re.IGNORECASE)
_STREAMED = re.compile(r'__next_f\.push\(\[1,\s*("(?:[^"\\]|\\.)*+")')
_OPENING = re.compile(r'\{\s*"')
# Keys, in lower case and without underscores, best first.
_ADDRESS = ("url", "href", "link", "permalink", "slug", "titlekey", "path")
_TITLE = ("title", "headline")
_SUMMARY = ("summary", "abstract", "description", "excerpt", "content")
_DATE = (
    "publishedon",
    "publishedat",
    "publishdate",
    "publisheddate",
    "datepublished",
    "publicationdate",
    "published",
    "date",
)
_MOST_MISSES = 200  # Then it is a program, not data; and each miss costs time by its place in the script.
_decoder = json.JSONDecoder(strict=False)


@dataclass(frozen=True)
class Post:
    addresses: dict[str, str]  # By key: a URL, a path or only a slug
    title: str
    summary: str
    published: Dated | None


def embedded_posts(text: str) -> Iterator[Post]:
    """From a page's scripts, or from a reply that is all JSON."""
    scripts = [text] if is_json(text) else _SCRIPT.findall(text)
    # Next.js cuts its data anywhere, so the pieces are joined first.
    streamed = "".join(
        each for piece in _STREAMED.findall(text) for each in _values_in(piece, re.compile('"'))
    )
    for script in (streamed, *(each for each in scripts if "__next_f.push" not in each)):
        for value in _values_in(script, _OPENING):
            with suppress(RecursionError):
                yield from _posts(value)


def _values_in(script: str, opening: re.Pattern[str]) -> Iterator[Any]:
    at, misses = 0, 0
    while misses < _MOST_MISSES and (found := opening.search(script, at)):
        try:
            value, at = _decoder.raw_decode(script, found.start())
        except json.JSONDecodeError as error:
            at, misses = max(error.pos, found.end()), misses + 1
        except (RecursionError, ValueError):
            return
        else:
            yield value


def _posts(value: Any, inherited: Dated | None = None) -> Iterator[Post]:
    if isinstance(value, list):
        for each in value:
            yield from _posts(each)
    elif isinstance(value, dict):
        fields = _fields(value)
        parts = [_fields(each) for each in value.values() if isinstance(each, dict)]
        # The date may sit in a sibling or child, such as `meta` or `extra`.
        published = next(filter(None, map(_published, (fields, *parts))), inherited)
        if addresses := {key: found for key in _ADDRESS if (found := _text(fields, key))}:
            yield Post(addresses, _text(fields, *_TITLE), plain_text(_text(fields, *_SUMMARY)), published)
        for each in value.values():
            yield from _posts(each, None if addresses else published)


def _fields(value: dict[str, Any]) -> dict[str, Any]:
    return {key.lower().replace("_", ""): each for key, each in value.items()}


def _text(fields: dict[str, Any], *keys: str) -> str:
    found = (fields.get(key) for key in keys)
    unwrapped = (
        each.get("current") or each.get("rendered") if isinstance(each, dict) else each for each in found
    )
    # "$12" refers to another part of a Next.js stream.
    return next(
        (each.strip() for each in unwrapped if isinstance(each, str) and each[:1] not in ("", "$")), ""
    )


def _published(fields: dict[str, Any]) -> Dated | None:
    def written(value: Any) -> object:
        if isinstance(value, int) and 10**9 < value < 10**13:
            return datetime.fromtimestamp(value / 1000 if value > 10**11 else value, UTC)
        return value if isinstance(value, str) else None

    return first_date(written(fields[key]) for key in _DATE if key in fields)
