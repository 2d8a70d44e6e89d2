"""A venue's page of accepted papers, read by its layout, so that one method serves every venue."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from urllib.parse import urldefrag, urlsplit

from vedette.schema.identifiers import canonical_url
from vedette.schema.text import Line, meaning
from vedette.schema.value import Value
from vedette.sources.formats.layout import TextLine, read_lines
from vedette.sources.formats.leads import absolute
from vedette.sources.formats.listed_titles import NO_PAPERS_BELOW, SIDE_KINDS, shape_of, signs, titles_among

_SIDE_HEADING = re.compile(
    rf"\b({SIDE_KINDS}|enigma|student (research|paper|abstract|session|track|forum))s?\b", re.I
)
_SIDE_TITLE = re.compile(rf"\[?({SIDE_KINDS})( abstract| paper| address)?( ?[:\]]| [-–—] )", re.I)
_ML_VENUE = re.compile(r"\b(neurips|nips|icml|iclr|colm|aistats|orals?|spotlights?)\b|accept \(", re.I)
_LINK_LABEL = re.compile(r"\W*((more|view|read) )?(details|more|paper|abstract|doi|pdf|arxiv)\W*", re.I)
_LABELS = re.compile(r"(\W|pdf|paper|code|slides|video|bib|doi|arxiv|abstract|details)*+", re.I)
_NUMBERING = re.compile(r"[(\[#]?\d{1,4}[.):\]]\s+")
_ANTHOLOGY_ID = re.compile(r"/\d{4}\.([a-z0-9]+)-([a-z0-9]+)\.(\d+)(/|\.pdf)?$")
_ANTHOLOGY_MAIN = re.compile(r"(|na|e|a|t)acl|cl|emnlp|ijcnlp|coling|lrec|conll|findings")
_ANTHOLOGY_SIDE = re.compile(r"demos?|srw|tutorials?")


class Listed(Value):
    title: Line
    authors: tuple[Line, ...] = ()
    abstract: Line = ""
    url: Line | None = None
    is_main: bool = True


@dataclass(frozen=True)
class AcceptedList:
    papers: list[Listed]
    # A page can have both: that of NeurIPS 2025 lists one small track, and links to the main volume.
    volumes: list[str]


@dataclass
class _Entry:
    title: TextLine
    headings: list[str]
    below: list[TextLine] = field(default_factory=list)

    def reaches(self, line: TextLine) -> bool:
        """No further than the element that holds its title and authors, unless to an abstract."""
        place, first = self.title.place, self.below[0] if self.below else line
        is_near = line.floor >= min(place.depth - 1, first.floor) or line.style.role == "abstract"
        return is_near and line.floor >= place.record_depth


def read_accepted(html: str, url: str) -> AcceptedList:
    lines = [part for line in read_lines(html) for part in _parted(line)]
    entries = list(_entries(lines, titles_among(lines)))
    links = [_link(entry, url) for entry in entries]
    sharers = Counter(link for link, _ in set(zip(links, (e.title.text for e in entries), strict=True)))
    headings = " ".join({heading for entry in entries for heading in entry.headings})
    are_posters_main = bool(_ML_VENUE.search(f"{url} {headings}"))
    papers: dict[str, Listed] = {}
    for entry, link in zip(entries, links, strict=True):
        anthology = _ANTHOLOGY_ID.search(link or "")
        if anthology and anthology[3] == "0":
            continue
        byline = _byline(entry.below)
        paper = Listed(
            title=_title(entry.title),
            authors=tuple(name for line in byline for name in line.names),
            abstract=_abstract(entry.below, byline),
            url=link if sharers[link] == 1 else None,
            is_main=bool(
                _ANTHOLOGY_MAIN.fullmatch(anthology[1]) and not _ANTHOLOGY_SIDE.fullmatch(anthology[2])
                if anthology
                else _is_main(entry, are_posters_main)
            ),
        )
        key = meaning(paper.title)
        if key not in papers or paper.is_main > papers[key].is_main:
            papers[key] = paper
    return AcceptedList(list(papers.values()), _volumes(lines, url, set(links)))


def _parted(line: TextLine) -> list[TextLine]:
    """A title, and the names or links that share its line, as two lines."""
    if len(line.spans) == 1:
        return [line]
    worded = [
        (at, (style.href, style.bold, style.role, style.italic and not (style.href or style.bold)))
        for at, (text, style) in enumerate(line.spans)
        if not style.badge and any(map(str.isalpha, text))
    ]
    cut = next((at for at, look in worded if look != worded[0][1]), None)
    if cut is None:
        return [line]
    lead = TextLine(line.spans[:cut], line.place, line.floor)
    rest = TextLine(line.spans[cut:], line.place, line.place.depth)
    if line.spans[cut].style.role == "author" != lead.style.role:
        return [lead, rest]
    is_in_series = lead.text.endswith((",", ";", "|", "&", " and")) or re.match(r"[,;|(]|and ", rest.text)
    if rest.text.startswith(":") or (is_in_series and (lead.words <= 3 or lead.names) and line.names):
        return [line]
    is_marked = lead.style.bold or lead.style.href or lead.style.role != rest.style.role
    has_names = rest.names if is_marked else rest.is_surely_people and not lead.names
    return [lead, rest] if has_names or _LABELS.fullmatch(rest.text) else [line]


def _entries(lines: list[TextLine], titles: set[TextLine]) -> Iterator[_Entry]:
    """Each title with the headings over it and the lines under it."""
    sections: list[tuple[int, int, str]] = []  # Level, depth of the element that it governs, text
    entries: list[_Entry] = []
    entry, floor, list_depth = None, 0, 0
    for line, after in zip(lines, [*lines[1:], None], strict=False):
        floor = min(floor, line.floor)
        sections = [each for each in sections if each[1] <= line.floor]
        if line in titles:
            entry = _Entry(line, [text for _, _, text in sections])
            list_depth, floor = floor if entries else 0, line.place.depth
            entries.append(entry)
        elif level := _heading_level(line, entry):
            sections = [each for each in sections if each[0] < level]
            sections.append((level, after.floor if after else 0, line.text[:300]))
            entry = None
        elif entry and line.floor >= list_depth and entry.reaches(line):
            entry.below.append(line)
        else:
            entry = None
    return (each for each in entries if not any(map(NO_PAPERS_BELOW.fullmatch, each.headings[-1:])))


def _heading_level(line: TextLine, entry: _Entry | None) -> int:
    if entry and (
        line.text.lower().strip(":") == "abstract" or (not entry.below and signs(line, entry.title))
    ):
        return 0
    is_set_as_one = line.style.bold or line.place.tag in ("caption", "summary", "th")
    is_within = entry and 0 < entry.title.place.record_depth <= line.floor
    if line.level or not is_set_as_one or is_within or line.style.href:
        return line.level
    is_telling = any(each.search(line.text) for each in (_SIDE_HEADING, _ML_VENUE))
    return 7 if is_telling or re.search(r"(?i)papers|session|track|cycle|committee", line.text) else 0


def _title(line: TextLine) -> str:
    text = line.text[numbering.end() :] if (numbering := _NUMBERING.match(line.text)) else line.text
    text = text.rstrip(" ,-–—☰▾▼[(")
    return text[1:-1] if re.fullmatch(r'["“][^"“”]+["”]', text) else text


def _byline(below: list[TextLine]) -> list[TextLine]:
    """One line of names, or a line for each author. What follows a line of several is their affiliations."""
    worded = [line for line in below if not _LABELS.fullmatch(line.text)]
    if not worded or not worded[0].names:
        return []
    first, byline = worded[0], worded[:1]
    for line in worded[1:]:
        is_alike = shape_of(line) == shape_of(first) and line.floor >= first.place.depth - 1
        if not is_alike or line.spans[0].style.raised:
            break
        is_one_per_line = line.place.column and len(first.names) == len(line.names) == 1
        if is_one_per_line or (line.is_surely_people and "(" in line.text):
            byline.append(line)
    return byline


def _abstract(below: list[TextLine], byline: list[TextLine]) -> str:
    lines = [line for line in below[len(byline) :] if line.text and not line.spans[0].style.raised]
    marked = [line for line in lines if line.style.role in ("abstract", "description")]
    prose = marked or [line for line in lines if line.is_prose and line.words > 3 and _is_running_text(line)]
    return re.sub(r"^Abstract\b[:. ]+(?![a-z])", "", " ".join(line.text for line in prose))


def _is_running_text(line: TextLine) -> bool:
    return line.style.role != "author" and 3 * sum(word.islower() for word in line.text.split()) > line.words


def _link(entry: _Entry, page: str) -> str | None:
    labelled = (s.style.href for line in entry.below for s in line.spans if _LINK_LABEL.fullmatch(s.text))
    links = (_absolute(href, page) for href in (entry.title.style.href, *labelled))
    return next(filter(None, links), None)


def _absolute(href: str, page: str) -> str | None:
    link = absolute(page, href)
    return link if canonical_url(link) not in (None, canonical_url(page)) else None


def _is_main(entry: _Entry, are_posters_main: bool) -> bool:
    kinds = {
        found[1].lower()
        for heading in entry.headings
        if not re.search(r"(?i)\bmain\b|\bpapers (and|&) ", heading)
        for found in _SIDE_HEADING.finditer(heading)
    }
    if prefix := _SIDE_TITLE.match(_title(entry.title)):
        kinds.add(prefix[1].lower())
    is_talk = any(line.style.role == "presented-by" for line in entry.below[:1])
    return not (is_talk or kinds - ({"poster"} if are_posters_main else set()))


def _volumes(lines: list[TextLine], page: str, papers: set[str | None]) -> list[str]:
    """Links to volumes that are filed under the page's own address."""
    parent = f"{canonical_url(page)}/".partition("://")[2]
    hrefs = (span.style.href for line in lines for span in line.spans if "vol" in span.style.href.lower())
    links = (urldefrag(link).url for href in hrefs if (link := _absolute(href, page)) and link not in papers)
    return [
        link
        for link in dict.fromkeys(links)
        if urlsplit(link).scheme == urlsplit(page).scheme
        and re.fullmatch(rf"(?i)https?://{re.escape(parent)}vol(ume)?[-_]?\d[\w-]*(/|\.html?)?", link)
    ]
