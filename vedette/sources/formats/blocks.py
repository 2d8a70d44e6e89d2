"""HTML as a sequence of paragraphs, and those of them that are the article."""

import re
from dataclasses import dataclass, replace
from html.parser import HTMLParser

_HIDDEN = {"script", "style", "svg", "nav", "title", "template", "noscript", "button", "select"}
_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_BREAKS = _HEADINGS | {"p", "div", "li", "tr", "pre", "blockquote", "section", "article", "dd", "dt", "hr"}
_BREAKS |= {"ul", "ol", "table", "figure", "figcaption", "header", "footer", "details", "summary"}
_FOR_SCREEN_READERS = re.compile(r"\u2060?\(opens in a new (window|tab)\)|\u2060")
_FURTHER_READING = re.compile(
    r"(related|recent|latest|popular|more) (content|posts?|articles?|stories|resources|research)\W*"
    r"|keep reading|read (more|next)|you (may|might) also like.*",
    re.IGNORECASE,
)
_STRUCK = re.compile(r"<(s|del|strike)(?:\s[^>]{0,200})?>(.{1,2000}?)</\1>", re.IGNORECASE | re.DOTALL)
_COUNTER = re.compile(
    r"\b(\d[\d,.]*[km]? (views?|reads?|likes?|claps?|shares?|comments?|upvotes?)"
    r"|(\d+|an?) (second|minute|hour|day|week|month|year)s? ago)\b",
    re.IGNORECASE,
)
_LONGEST_BYLINE = 100


@dataclass(frozen=True)
class Block:
    tag: str
    text: str
    linked: int  # Characters inside links

    @property
    def is_prose(self) -> bool:
        return len(self.text) - self.linked > 120 and self.tag not in _HEADINGS

    @property
    def is_menu(self) -> bool:
        return self.linked > 0.8 * len(self.text.replace(" ", ""))


class _Splitter(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.blocks: list[Block] = []
        self._parts: list[str] = []
        self._tag, self._linked, self._in_link = "p", 0, False
        self._hidden_by: str | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in _BREAKS:
            self.end_block()
            self._tag = tag
        self._in_link |= tag == "a"
        self._hidden_by = self._hidden_by or (tag if tag in _HIDDEN else None)
        self._parts.append(" " if tag in ("br", "td", "th") else "")

    def handle_endtag(self, tag: str) -> None:
        if tag in _BREAKS:
            self.end_block()
        self._in_link &= tag != "a"
        self._hidden_by = None if tag == self._hidden_by else self._hidden_by

    def handle_data(self, data: str) -> None:
        if not self._hidden_by:
            self._parts.append(data)
            self._linked += len("".join(data.split())) if self._in_link else 0

    def end_block(self) -> None:
        if text := " ".join(_FOR_SCREEN_READERS.sub("", "".join(self._parts)).split()):
            self.blocks.append(Block(self._tag, text, self._linked))
        self._parts, self._tag, self._linked = [], "p", 0


def split_blocks(html: str) -> list[Block]:
    splitter = _Splitter()
    # The parser asserts on marked sections that it does not know; this makes them comments.
    splitter.feed(re.sub(r"<!\[(?!CDATA\[)", "<! [", html))
    splitter.close()
    splitter.end_block()
    return splitter.blocks


def with_struck_text_marked(html: str) -> str:
    """As plain text, a retracted word would read as if it still stood."""
    return _STRUCK.sub(r"[struck out: \2]", html)


def plain_text(html: str) -> str:
    return joined(split_blocks(html))


def joined(blocks: list[Block]) -> str:
    return "\n\n".join(block.text for block in blocks)


def heading(blocks: list[Block]) -> str | None:
    """The title, if the page opens with one. A lower heading counts only when it reads like a title."""
    top = next((block.text for block in _before_prose(blocks) if block.tag == "h1"), None)
    opens_with_heading = blocks and blocks[0].tag in _HEADINGS and len(blocks[0].text.split()) > 3
    return top or (blocks[0].text if opens_with_heading else None)


def article(blocks: list[Block]) -> list[Block]:
    """Without what precedes the title, menus at either end, and a closing list of other posts."""
    opening = _before_prose(blocks)
    start = next((index + 1 for index, block in enumerate(opening) if block.tag == "h1"), 0)
    body = [block for block in opening[start:] if not block.is_menu] + blocks[len(opening) :]
    half = sum(len(block.text) for block in body) / 2
    for index, block in enumerate(body):
        if half <= 0 and _FURTHER_READING.fullmatch(block.text):
            body = body[:index]
            break
        half -= len(block.text)
    while body and body[-1].is_menu:
        body.pop()
    return [block for block in map(_without_counters, body) if block.text]


def _without_counters(block: Block) -> Block:
    """A byline's views and age change by themselves. In a sentence, such numbers are content."""
    if len(block.text) > _LONGEST_BYLINE or block.text.endswith((".", "!", "?", ":")):
        return block
    return replace(block, text=_COUNTER.sub("", block.text).strip()) if _COUNTER.search(block.text) else block


def _before_prose(blocks: list[Block]) -> list[Block]:
    return blocks[: next((index for index, block in enumerate(blocks) if block.is_prose), len(blocks))]
