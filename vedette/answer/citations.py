"""Works as BibTeX, CSL-JSON and CSV. Fetched text stays text in each."""

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from urllib.parse import quote

from vedette.answer.entry import Entry
from vedette.insight.people import people, without_accents
from vedette.insight.standing import notices
from vedette.schema.observation import Imprint
from vedette.schema.vocabulary import REVIEWED, Form, Status

_COLUMNS = (
    *("id", "title", "evidence_status", "status_basis", "withdrawn", "retracted", "venue", "year"),
    *("authors", "doi", "arxiv", "url", "families", "providers", "held", "notices"),
)
_PARTICLES = {"van", "von", "de", "der", "den", "del", "della", "di", "da", "dos", "le", "la"}
_GROUP = re.compile(r"\b(and|team|group|consortium|collaboration|institute|lab)\b", re.I)
_MATH = re.compile(r"\$[^$]*\\[^$]*\$")
# Letters of other scripts stay as they are, since their macros need packages.
_ENCODED = re.compile(r"[{}]|[^{}\u0400-\u1fff\u2c00-\U0010ffff]+")
# BibTeX counts even an escaped brace.
_BRACES = {"{": r"\textbraceleft{}", "}": r"\textbraceright{}"}
_CSL_TYPES = {"article": "article-journal", "inproceedings": "paper-conference", "misc": "article"}


def bibtex(entries: Sequence[Entry]) -> str:
    from bibtexparser import entrypoint, library, model, writer  # Slow to import

    blocks = [
        model.Entry(
            _kind(entry), key, [model.Field(name, value) for name, value in _fields(entry).items() if value]
        )
        for key, entry in zip(_keys(entries), entries, strict=True)
    ]
    layout = writer.BibtexFormat()  # type: ignore[no-untyped-call]
    layout.indent, layout.block_separator = "  ", "\n"
    return entrypoint.write_string(library.Library([*blocks]), bibtex_format=layout)


def csl(entries: Sequence[Entry]) -> list[dict[str, object]]:
    items = []
    for key, entry in zip(_keys(entries), entries, strict=True):
        imprint, arxiv, kind = _imprint(entry), entry.named("arxiv"), _kind(entry)
        item: dict[str, object] = {
            "id": entry.id,
            "citation-key": key,
            "type": _CSL_TYPES[kind] if entry.cited.current.form == Form.PAPER else "webpage",
            "title": entry.title,
            "author": [_name_parts(author) for author in entry.authors],
            "issued": entry.year and {"date-parts": [[entry.year]]},
            "container-title": entry.venue and entry.cited.current.venue,
            "volume": imprint.volume,
            "issue": imprint.issue,
            "page": imprint.pages,
            "publisher": imprint.publisher or ("arXiv" if arxiv and kind == "misc" else None),
            "number": f"arXiv:{arxiv}" if arxiv and kind == "misc" else None,
            "DOI": entry.named("doi"),
            "URL": entry.url,
            "note": _note(entry),
        }
        items.append({name: value for name, value in item.items() if value})
    return items


def as_csv(entries: Sequence[Entry]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(_COLUMNS)
    writer.writerows([_cell(row[name]) for name in _COLUMNS] for row in map(Entry.as_json, entries))
    return text.getvalue()


def _cell(value: object) -> str:
    """A spreadsheet would run a cell that begins like a formula."""
    text = "; ".join(value) if isinstance(value, list) else "" if value is None else str(value)
    text = text.lower() if isinstance(value, bool) else text
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text


def _kind(entry: Entry) -> str:
    if entry.work.status not in REVIEWED or not entry.venue:
        return "misc"
    return "article" if _imprint(entry).in_journal else "inproceedings"


def _imprint(entry: Entry) -> Imprint:
    return (entry.venue and entry.cited.current.imprint) or Imprint()


def _note(entry: Entry) -> str | None:
    is_preprint = entry.work.status == Status.PREPRINT
    said = notices(entry.work) or [(entry.flag or "").capitalize()]
    return ". ".join(filter(None, ("Preprint" * is_preprint, *said))) or None


def _fields(entry: Entry) -> dict[str, str | None]:
    imprint, arxiv = _imprint(entry), entry.named("arxiv")
    place = {"article": "journal", "inproceedings": "booktitle", "misc": "howpublished"}[_kind(entry)]
    worded = {
        place: entry.venue and entry.cited.current.venue,
        "year": entry.year and str(entry.year),
        "volume": imprint.volume,
        "number": imprint.issue,
        "pages": imprint.pages and re.sub(r"\s*[-–]+\s*", "--", imprint.pages),
        "publisher": imprint.publisher,
        "note": _note(entry),
    }
    literal = {
        "doi": entry.named("doi"),
        "url": entry.url,
        "eprint": arxiv,
        "archiveprefix": arxiv and "arXiv",
    }
    return {
        "title": f"{{{_latex(entry.title)}}}",  # The inner braces keep its capitals.
        "author": " and ".join(map(_bibtex_name, entry.authors)),
        **{name: _latex(value) for name, value in worded.items() if value},
        **{name: quote(value, safe="/:?=&%#+,;()@~<>[]") for name, value in literal.items() if value},
    }


def _latex(text: str) -> str:
    """A title's own LaTeX is first read into plain characters, so that none of it is ever run."""
    from pylatexenc.latex2text import LatexNodes2Text
    from pylatexenc.latexencode import unicode_to_latex

    def as_characters(math: re.Match[str]) -> str:
        try:
            return str(LatexNodes2Text().latex_to_text(math[0]))
        except Exception:  # It raises whatever a malformed formula leads to.
            return math[0]

    plain = re.sub(r'(?<!\w)"(?=\w)', "“", _MATH.sub(as_characters, text))
    return _ENCODED.sub(
        lambda part: _BRACES.get(part[0]) or unicode_to_latex(part[0], unknown_char_warning=False), plain
    )


def _bibtex_name(author: str) -> str:
    is_ambiguous = _GROUP.search(author) or author.count(",") > 1 or author.endswith(",")
    return f"{{{_latex(author)}}}" if is_ambiguous else _latex(author)


def _name_parts(author: str) -> dict[str, str]:
    if _GROUP.search(author):
        return {"literal": author}
    family, comma, given = author.partition(", ")
    if comma:
        return {"family": family, "given": given}
    parts = author.split()
    start = next((at for at, part in enumerate(parts) if at and part in _PARTICLES), len(parts) - 1)
    return (
        {"family": " ".join(parts[start:]), "given": " ".join(parts[:start])}
        if start > 0
        else {"literal": author}
    )


def _keys(entries: Sequence[Entry]) -> list[str]:
    keys, taken = [], Counter[str]()
    for entry in entries:
        surnames = [person.surname for person in people(entry.authors[:1])]
        words = re.findall(r"[a-z0-9]{4,}", without_accents(entry.title).lower())[:1]
        key = re.sub(r"[^a-z0-9]", "", "".join([*surnames, str(entry.year or ""), *words])) or "work"
        taken[key] += 1
        keys.append(key if taken[key] == 1 else f"{key}-{taken[key]}")
    return keys
