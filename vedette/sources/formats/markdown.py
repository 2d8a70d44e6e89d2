"""Markdown articles, with the headers that site generators and capture tools put on them."""

import re
from contextlib import suppress
from typing import Any

from markdown_it import MarkdownIt

from vedette.sources.formats.blocks import article, heading, joined, split_blocks, with_struck_text_marked
from vedette.sources.formats.html import SAVED_FROM
from vedette.sources.formats.loose_yaml import load_yaml
from vedette.sources.formats.page import Page, date_line, first_date, first_url

FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(.*?)\n---[ \t]*\n(?=\s*\S)", re.DOTALL)
READER_HEADER = re.compile(r"\A\s*((?:[A-Z][\w ]*: .*\n+)+)Markdown Content:[ \t]*\n")
_HEADER_LINE = re.compile(r"(?m)^([A-Za-z][\w ]*):[ \t]*(.+)$")
_TEMPLATE_TAG = re.compile(r"\{%-? *(end)?raw *-?%\}")
_CAPTURE_NOTE = re.compile(r"(Source|Source URL|URL):.*https?://\S+.*")
_LINK_TEXT = re.compile(r"\[[^\[\]]{1,600}\]\((?=/|http)")
_renderer = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def as_html(markdown: str) -> str:
    body = _TEMPLATE_TAG.sub("", _split_header(markdown)[1])
    # Capture tools write a linked card as one link over several paragraphs, which Markdown does not allow.
    return str(_renderer.render(_LINK_TEXT.sub(lambda link: re.sub(r"\n\s*\n", "\n", link[0]), body)))


def read_markdown(markdown: str) -> Page:
    header, blocks = _split_header(markdown)[0], split_blocks(with_struck_text_marked(as_html(markdown)))
    text = joined([block for block in article(blocks) if not _CAPTURE_NOTE.fullmatch(block.text)])
    if not text:
        raise ValueError("a Markdown file with no article text")
    comment, title = SAVED_FROM.match(markdown), header.get("title")
    urls = [header.get(key) for key in ("url source", "source_url", "link", "url", "source")]
    return Page(
        text=text,
        title=title if isinstance(title, str) and title.strip() else heading(blocks),
        published=first_date(map(header.get, ("published", "date_published", "published time")))
        or date_line(blocks),
        filed=first_date([header.get("date")]),
        claimed_url=first_url([comment and comment[1], *urls]),
    )


def _split_header(markdown: str) -> tuple[dict[str, Any], str]:
    """A header's summary and tags are not the publisher's words, so it is never part of the text."""
    found = FRONT_MATTER.match(markdown) or READER_HEADER.match(markdown)
    if not found or not _HEADER_LINE.search(found[1]):
        return {}, markdown
    fields: Any = {key: value.strip("\"' ") for key, value in _HEADER_LINE.findall(found[1])}
    if found.re is FRONT_MATTER:
        with suppress(ValueError):  # The plain lines will do.
            fields = next((each for each in load_yaml(found[1]) if isinstance(each, dict)), fields)
    return {str(key).lower(): value for key, value in fields.items()}, markdown[found.end() :]
