"""A page of entries as the lines that a reader sees: how each is set, and whom it names."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import groupby
from typing import Any, NamedTuple, cast

from lxml import etree

from vedette.schema.text import one_line

_BLOCK = re.compile(
    r"h[1-6r]|[oud]l|li|d[dt]|t[rdh]|p|div|table|body|main|section|article|header|details|summary|caption"
    r"|blockquote|center|figure"
)
_UNREAD = {"head", "script", "style", "template", "svg", "select", "pre", "nav", "footer", "aside", "dialog"}
_FURNITURE = re.compile(
    r"(?<!\S)((site|main|page|top)[-_])?(nav|navbar|navigation|menu|footer|sidebar|breadcrumbs?|contentinfo"
    r"|modal|dialog|sr-only|(cookie|consent)s?([-_]?(banner|notice|bar|consent|popup)\S*)?)(?!\S)"
)
_BADGE = re.compile(r"badge(?!\S)")
_ROLE = re.compile(r"title|author|people|abstract|description|presented-by")
_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_BETWEEN_NAMES = re.compile(r"[,;|·•]|\band\b|&")
_NAME_MARKS = re.compile(r"(?<=[^\W\d])\d{1,2}\b|[*∗†‡§¶⁰¹²³⁴-⁹]|\bet al\b\.?")  # noqa: RUF001
_NAME_WORDS = re.compile(r"([^\W\d_]++[-‐.'’ ]*+)++")  # noqa: RUF001
_PARTICLE = re.compile(r"v[ao]n|d[aeiou][lnrs]?|della|l[ae]|te[nr]|bin|ibn|[ae]l|y|zu|u[lr]|(d|al|el)['’-].+")
INSTITUTION = re.compile(
    r"(?i:\b(univ(ersi\w*)?|institut\w*|college|school|academy|lab(s|orator\w+)?|cent(er|re)|research(er)?"
    r"|inc|ltd|corp(oration)?|group|tech|technolog\w+|polytech\w*|google|microsoft|nvidia|amazon|independent"
    r"|united (states|kingdom)|hong kong)\b)|\b(UC|TU|KU|ETH|MIT|IBM|AI|USA|UK|CISPA|EPFL|KAIST)\b"
)
_NO_NAME = re.compile(
    r"\b(\w{3,}(tions?|ities|ware|ility|ments|ically)|attacks?|models?|security|privacy|agents?"
    r"|\w{3,}[cfghkrvz]ing|(learn|poison|train|test|detect|steal|defend|understand)ing"  # Not Xiaoming
    r"|defen[sc]es?|systems?|networks?|data|llms?|prompts?|backdoors?|jailbreaks?|analysis|the|for|with|of"
    r"|papers?|awards?|track|session|cycle|chairs?|details|\w*room|salon|conference|posters?|coming)\b",
    re.I,
)


class Style(NamedTuple):
    href: str = ""
    bold: bool = False
    italic: bool = False
    raised: bool = False
    badge: bool = False
    role: str = ""  # What the nearest telling class name calls it


class Span(NamedTuple):
    text: str
    style: Style


class Place(NamedTuple):
    tag: str = "body"  # The nearest block; whatever is inside a heading or a cell counts as that
    depth: int = 0
    column: int = 0
    record: int = 0  # Tells one list item, row or article from another
    record_depth: int = 0


@dataclass(eq=False)
class TextLine:
    spans: list[Span]
    place: Place
    floor: int  # The depth of the innermost element that holds both this line and the one before

    @cached_property
    def text(self) -> str:
        return one_line("".join(span.text for span in self.spans if not span.style.badge))

    @cached_property
    def words(self) -> int:
        return self.text.count(" ") + bool(self.text)

    @cached_property
    def style(self) -> Style:
        """What all of its words have in common."""
        styles = [style for text, style in self.spans if not style.badge and any(map(str.isalnum, text))]
        if not styles:
            return Style()
        return Style(
            href=styles[0].href if all(each.href for each in styles) else "",
            bold=all(each.bold for each in styles),
            italic=all(each.italic for each in styles),
            role=styles[0].role,
        )

    @property
    def level(self) -> int:
        """Of a heading; 0 for any other line."""
        return int(self.place.tag[1]) if self.place.tag[1:].isdigit() else 0

    @cached_property
    def _credits(self) -> tuple[list[str], bool]:
        """The pieces that could be names, and whether affiliations were taken out from between them."""
        if self.is_prose and (self.style.role == "abstract" or self.text.count(" the ") > 3):
            return [], False
        text = one_line(
            "".join(
                "," if style.raised or (style.italic and not self.style.italic) else text
                for text, style in self.spans
                if not style.badge
            )
        )
        for _ in range(3):  # Affiliations have brackets of their own.
            text = _BRACKETED.sub(lambda found: "," if " " in found[0] else " ", text)
        is_affiliated = len(text) < len(self.text) - 2
        text = re.sub(r"(?i)^[\W_]*(by |authors?(:| :))", "", _NAME_MARKS.sub("", text))
        pieces = [one_line(each).strip("-–— ") for each in _BETWEEN_NAMES.split(re.sub(r"\([^,]*", "", text))]
        pieces = [re.sub(r"(?<=\w{3})\.$", "", each) for each in pieces if each.strip(". ")]
        if not pieces or INSTITUTION.search(pieces[0]):
            return [], False
        people = [each for each in pieces if not INSTITUTION.search(each)]
        return people, is_affiliated or len(people) < len(pieces)

    @cached_property
    def names(self) -> list[str]:
        """Empty unless most of the line is people. Then an odd name among them is a name too."""
        pieces, is_affiliated = self._credits
        is_marked = self.style.role in ("author", "people")
        named = sum(
            _is_name(each.title() if is_marked or (is_affiliated and each.count(" ") == 1) else each)
            for each in pieces
        )
        if not named or 2 * named + (is_affiliated or is_marked) <= len(pieces):
            return []
        if re.search("[:?!]", pieces[0] + pieces[-1]) or any(len(each.split()) > 6 for each in pieces):
            return []
        return [each for each in pieces if _NAME_WORDS.fullmatch(each) and (" " in each or not is_affiliated)]

    @cached_property
    def is_surely_people(self) -> bool:
        """Two capitalised words alone could as well be a title, a town or a room."""
        return bool(self.names) and (
            self._credits[1] or sum(map(_is_name, self.names)) > 1 or ". " in self.names[0]
        )

    @property
    def is_prose(self) -> bool:
        return self.words > 40 or self.text.rstrip("\"”')").endswith((".", "。"))


@lru_cache(maxsize=4096)
def _is_name(text: str) -> bool:
    words = text.split()
    return (
        2 <= len(words) <= 5
        and bool(_NAME_WORDS.fullmatch(text))
        and all(not each.islower() or _PARTICLE.fullmatch(each) for each in words)
        and not _NO_NAME.search(text)
    )


def read_lines(html: str) -> list[TextLine]:
    """Without navigation and footers. No tree is built, so no depth of nesting is too great."""
    reader = _Reader()
    parser = etree.HTMLParser(target=cast(Any, reader), encoding="utf-8", huge_tree=True)
    etree.fromstring(html.encode(errors="replace") + b"<p>", parser)
    return reader.lines


@lru_cache(maxsize=1024)
def _purpose(tag: str, names: str) -> tuple[bool, bool, str]:
    """Whether an element is furniture, whether it is a badge, and its role."""
    names = "" if tag in ("html", "body", "main") else names.lower()  # Theirs describe the whole page.
    role = _ROLE.search(names)
    is_badge = tag in ("a", "span") and bool(_BADGE.search(names))
    return tag in _UNREAD or bool(_FURNITURE.search(names)), is_badge, role[0] if role else ""


class _Reader:
    def __init__(self) -> None:
        self.lines: list[TextLine] = []
        self._open = [(Place(), Style(), False)]
        self._spans: list[Span] = []
        self._floor = self._records = self._column = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        place, style, is_unread = self._open[-1]
        get = dict(attributes).get
        is_furniture, is_badge, role = _purpose(tag, f"{get('class', '')} {get('id', '')} {get('role', '')}")
        if tag == "br" or _BLOCK.fullmatch(tag):
            self._end_line()
            place = self._enter(tag, place)
        style = Style(
            href=get("href", "").strip() if tag == "a" else style.href,
            bold=style.bold or tag in ("b", "strong"),
            italic=style.italic or tag in ("i", "em"),
            raised=style.raised or tag == "sup",
            badge=style.badge or is_badge,
            role=role or style.role,
        )
        self._open.append((place, style, is_unread or is_furniture))
        if tag == "img" and style.href:
            self.data("")

    def _enter(self, tag: str, place: Place) -> Place:
        depth = place.depth + 1
        if tag in ("li", "tr", "article", "details"):
            self._records, self._column = self._records + 1, 0
            return Place(tag, depth, 0, self._records, depth)
        if tag in ("td", "th"):
            self._column += 1
            return place._replace(tag=tag, depth=depth, column=self._column)
        is_wrapper = tag in ("p", "div") and place.tag in ("li", "td", "h1", "h2", "h3", "h4", "h5", "h6")
        return place._replace(tag=place.tag if is_wrapper else tag, depth=depth)

    def end(self, tag: str) -> None:
        if _BLOCK.fullmatch(tag):
            self._end_line()
        if len(self._open) > 1:
            self._open.pop()
        self._floor = min(self._floor, self._open[-1][0].depth)

    def data(self, text: str) -> None:
        _, style, is_unread = self._open[-1]
        if not is_unread and (self._spans or not text.isspace()):
            self._spans.append(Span(text, style))

    def close(self) -> None:
        self._end_line()

    def _end_line(self) -> None:
        if self._spans:
            # The parser hands a text over in pieces, cut at each entity.
            spans = [
                Span("".join(each.text for each in run), style)
                for style, run in groupby(self._spans, key=lambda span: span.style)
            ]
            place = self._open[-1][0]
            self.lines.append(TextLine(spans, place, self._floor))
            self._spans, self._floor = [], place.depth
