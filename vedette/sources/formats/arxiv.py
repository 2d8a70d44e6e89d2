"""Result pages of the arXiv API."""

from dataclasses import dataclass
from functools import partial

from lxml import etree

from vedette.schema.observation import Record, Rejection
from vedette.sources.formats.papers import parse_preprint
from vedette.sources.formats.records import attempt
from vedette.sources.formats.xml import parse_xml

_ATOM = "{http://www.w3.org/2005/Atom}"
_ARXIV = "{http://arxiv.org/schemas/atom}"
_TOTAL = "{http://a9.com/-/spec/opensearch/1.1/}totalResults"


@dataclass(frozen=True)
class ResultPage:
    total: int
    items: list[Record | Rejection]


def parse_results(raw: bytes) -> ResultPage:
    root = parse_xml(raw, "an arXiv result page")
    if root.tag != f"{_ATOM}feed":
        raise ValueError("not an arXiv result page: it is not Atom")
    entries = root.findall(f"{_ATOM}entry")
    items = []
    for entry in entries:
        fields = _fields(entry)
        if "/api/errors" in str(fields["arxiv_id"]):
            raise ValueError(f"arXiv reports an error: {fields['abstract']}")
        items.append(attempt(partial(parse_preprint, fields), raw, str(fields["arxiv_id"] or "an entry")))
    return ResultPage(int(root.findtext(_TOTAL) or len(entries)), items)


def _fields(entry: etree._Element) -> dict[str, object]:
    return {
        "arxiv_id": entry.findtext(f"{_ATOM}id"),
        "title": entry.findtext(f"{_ATOM}title"),
        "abstract": entry.findtext(f"{_ATOM}summary"),
        "published": entry.findtext(f"{_ATOM}published"),
        "updated": entry.findtext(f"{_ATOM}updated"),
        "authors": [name.text for name in entry.findall(f"{_ATOM}author/{_ATOM}name") if name.text],
        "categories": [category.get("term", "") for category in entry.findall(f"{_ATOM}category")],
        "comment": entry.findtext(f"{_ARXIV}comment"),
        "journal_ref": entry.findtext(f"{_ARXIV}journal_ref"),
        "doi": entry.findtext(f"{_ARXIV}doi"),
    }
