"""A community's list of papers, in Markdown or as GitHub renders it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from vedette.schema.text import Line, meaning, one_line
from vedette.schema.value import Value
from vedette.sources.formats.layout import TextLine, read_lines
from vedette.sources.formats.markdown import as_html
from vedette.sources.formats.pasted import pasted_id

_RENDERED = re.compile(r"\A\s*<(!doctype|html)|<(article|div) class=\"markdown-(body|heading)", re.I)
_ADDRESS = re.compile(r"https?://[^\s<>\"\]]+|\barxiv: ?\d{4}\.\d{4,5}(?:v\d+)?|\bdoi: ?10\.\d+/\S+", re.I)
_REPOSITORY = re.compile(
    r"https?://(?:www\.)?(?:github\.com|gitlab\.com|huggingface\.co)/"
    r"(?!papers/|user-attachments/|topics/|sponsors/)([\w.-]+(?:/[\w.-]+)?)",
    re.I,
)
_IMAGE = re.compile(r"\.(svg|png|jpe?g|gif|webp)(\?|$)", re.I)
_OWN_REPOSITORY = re.compile(
    r"(?:shields\.io/github/[\w-]+/|og:url\" content=\"https://github\.com/|repository_nwo\" content=\")"
    r"([\w.-]+/[\w.-]+)"
)
_LABEL = (
    r"paper|pdf|link|url|arxiv|doi|code|repo(sitory)?|github|project|(home)?page|(web)?site|data(set)?|models?"
    r"|demo|slides|video|poster|blog|here|abs|论文|代码|链接|原文"
)
_LINK_LABEL = re.compile(rf"(\W|{_LABEL}|official|read|the|view|on|full)*+", re.I)
_FIELD = re.compile(
    rf"\W*({_LABEL}|paper link|authors?|venue|date|year|abstract|summary|tl;?dr|keywords?|tags?|notes?"
    r"|作者|摘要|关键词)\s*[:\uff1a]",
    re.I,
)
_DATE = r"20\d\d([-./]\d\d?){0,2}"
_VENUE = r"(?:[A-Z][\w&@-]*[A-Z][\w()]*|arXiv)(?: [A-Z]\w+)?(?: ?['’]| 20| )\d\d\b"
_LEADING = re.compile(
    rf"(\[[^\[\]]{{0,40}}\]|\((?:{_DATE}|{_VENUE})\)|{_DATE}(?=\W\W)|\d+\. |[^\w\"“(\[$])*+"
)
_TRAILING = re.compile(
    rf"\[[^\[\]]*\]$|\(({_DATE}|{_VENUE}[^()]*|\W*)\)$|(?:[,.|]| [-–—]) ({_DATE}|{_VENUE})$"
)
_QUOTED = re.compile(r'["“](.+?)["”](?=[,.]| [\[(]|$)')
_LINK_TEXT = "\ue000"  # Stands where a link's label was, so that a title ends there.


class Pointer(Value):
    id: Line
    title: Line = ""
    code: Line | None = None


@dataclass
class _Entry:
    title: str
    first: TextLine
    lines: list[TextLine] = field(default_factory=list)


def read_curated(text: str) -> list[Pointer]:
    lines = read_lines(text if _RENDERED.search(text) else as_html(text))
    own = _own_names(text, lines)
    pointers: dict[str, Pointer] = {}
    for entry in _entries(lines):
        for new in _pointers(entry, own):
            old = pointers.get(new.id, new)
            pointers[new.id] = Pointer(id=new.id, title=old.title or new.title, code=old.code or new.code)
    return list(pointers.values())


def _entries(lines: list[TextLine]) -> list[_Entry]:
    """A row, item, paragraph or heading starts an entry, unless it only adds to the one over it."""
    entries: list[_Entry] = []
    for _, run in groupby(lines, key=lambda line: line.place.record if _is_item(line) else line):
        group = list(run)
        first, title = group[0], _title(group)
        if not (entries and _adds_to(entries[-1], group, title)):
            entries.append(_Entry(title, first))
        entries[-1].lines += group
    return entries


def _adds_to(entry: _Entry, group: list[TextLine], title: str) -> bool:
    above, first = entry.first, group[0]
    if first.level or (_is_item(above) and first.floor < above.place.record_depth):
        return False
    if not title:
        return True
    is_set_as_title = first.style.bold or (_is_item(first) and not _is_item(above))
    return (
        bool(entry.title) and above.place != first.place and not (is_set_as_title or any(map(_papers, group)))
    )


def _is_item(line: TextLine) -> bool:
    return line.place.tag in ("li", "td", "th", "summary")


def _pointers(entry: _Entry, own: set[str]) -> Iterator[Pointer]:
    papers = [paper for line in entry.lines for paper in _papers(line)]
    ids = list(dict.fromkeys(name for name, _ in papers))
    # A preprint and its DOI are one paper. Two preprints are two, and the entry is about the first at most.
    firsts = {name.partition(":")[0]: name for name in reversed(ids)}.values()
    is_section = entry.first.level and len(ids) > len(firsts) and not _papers(entry.first)
    links = (link for line in entry.lines for link, _ in _links(line))
    code = next((link for link in links if _is_code(link, own)), None)
    for name, label in papers:
        if name in firsts and not is_section:
            yield Pointer(id=name, title=entry.title, code=code)
        else:
            yield Pointer(id=name, title=title if len((title := _cleaned(label)).split()) > 3 else "")


def _links(line: TextLine) -> Iterator[tuple[str, str]]:
    for href, run in groupby(line.spans, key=lambda span: span.style.href):
        text = "".join(span.text for span in run)
        if href:
            yield href, text
        else:
            yield from ((_unpunctuated(address), "") for address in _ADDRESS.findall(text))


def _unpunctuated(address: str) -> str:
    address = address.replace(" ", "").rstrip(".,;")
    return address.rstrip(")") if address.count(")") > address.count("(") else address


def _papers(line: TextLine) -> list[tuple[str, str]]:
    return [(name, label) for link, label in _links(line) if (name := _paper_id(link))]


def _paper_id(link: str) -> str | None:
    name = "" if _IMAGE.search(link) else pasted_id(link) or ""
    # Zenodo's DOIs are those of artifacts, or of the list itself.
    return name if name.startswith(("arxiv:", "doi:")) and not name.startswith("doi:10.5281/") else None


def _own_names(text: str, lines: list[TextLine]) -> set[str]:
    """What the list's own repository is called, going by its heading and by the badges over its entries."""
    opening = re.split(r"arxiv\.org/|doi\.org/|\n##|\n[-*|] ", text, maxsplit=1)[0]
    heading = [line.text for line in lines if line.level == 1][:1]
    return {meaning(name.replace("-", " ")) for name in (*_OWN_REPOSITORY.findall(opening), *heading)}


def _is_code(link: str, own: set[str]) -> bool:
    found = _REPOSITORY.match(link)
    if not found or _IMAGE.search(link):
        return False
    path = found[1].replace("-", " ")
    name = meaning(path.rpartition("/")[2])
    return not (name.startswith("awesome") or {name, meaning(path)} & own)


def _title(group: list[TextLine]) -> str:
    """In a row, the first cell that is marked as a title, or else the first that reads as one."""
    cells = [line for line in group if line.place.tag != "th"]
    titles = [(title, is_marked) for line in cells for title, is_marked in _readings(line) if title]
    sure = [title for title, is_marked in titles if len(title.split()) > 2 and is_marked]
    long = [title for title, _ in titles if len(title.split()) > 2]
    short = [title for title, is_marked in titles if is_marked]
    return next(iter(sure + long + short if cells[:1] and cells[0].place.column else long + short), "")


def _readings(line: TextLine) -> Iterator[tuple[str, bool]]:
    """What could be the line's title, likeliest first, and whether the list marks it as one."""
    if named := re.match(r"(?i)\W*title ?: ?(.+)", line.text):
        yield _cleaned(named[1]), True
    pieces, marked = [], []
    for href, run in groupby(line.spans, key=lambda span: span.style.href):
        text = "".join(span.text for span in run)
        is_label = href and (_LINK_LABEL.fullmatch(text) or not _cleaned(text) or _ADDRESS.match(text))
        pieces.append(_LINK_TEXT if is_label else _ADDRESS.sub(_LINK_TEXT, text))
        if href and not is_label and not text.islower() and _paper_id(href):
            marked.append(_cleaned(text))
    yield from ((title, True) for title in marked if len(title.split()) > 2)
    if _FIELD.match(line.text):
        return
    whole = one_line("".join(pieces))
    if quoted := _QUOTED.match(_unprefixed(whole)):
        yield quoted[1].rstrip(",."), True
    for is_bold, run in groupby(line.spans, key=lambda span: span.style.bold):
        title = _cleaned("".join(span.text for span in run)) if is_bold else ""
        if title and len(title.split()) > 2 and (not line.is_prose or _unprefixed(whole).startswith(title)):
            yield title, True
            break
    is_sentence = line.is_prose and _LINK_TEXT not in whole
    is_section = line.level and len(whole.split()) < 3
    is_summary = line.place.tag == "summary"
    is_byline = line.is_surely_people and not (line.level or is_summary)
    if marked or (line.style.bold and not is_section):
        yield (marked[0] if marked else _cleaned(whole)), True
    elif not (is_sentence or is_byline or (line.is_prose and line.place.tag == "p")):
        yield _cleaned(_unprefixed(whole).partition(_LINK_TEXT)[0]), is_summary


def _unprefixed(text: str) -> str:
    found = _LEADING.match(text)
    return text[found.end() :] if found else text


def _cleaned(text: str) -> str:
    title = _unprefixed(one_line(text))
    if len(title) > 400:
        return ""
    while True:
        shorter = _TRAILING.sub("", re.sub(r"([^\w?!)\]\"”'’+$%]|\ufe0f)+$", "", title))
        if shorter == title:
            break
        title = shorter
    if quoted := _QUOTED.fullmatch(title):
        title = quoted[1]
    is_tag = _LINK_LABEL.fullmatch(title) or re.fullmatch(rf"{_DATE}|{_VENUE}.{{0,12}}|[\d.v]+", title)
    return "" if is_tag or _ADDRESS.match(title) else title
