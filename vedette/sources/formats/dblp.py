"""Publications as DBLP gives them: its search in JSON or XML, and its SPARQL service."""

import html
import re
from typing import Any

from vedette.schema.dates import read_date
from vedette.schema.identifiers import canonical_url
from vedette.schema.observation import Imprint, Observation
from vedette.schema.vocabulary import Status
from vedette.sources.formats.papers import paper, paper_id, reviewed_status
from vedette.sources.formats.wire import Wire
from vedette.sources.formats.xml import parse_xml

_RECORD = "https://dblp.org/rec/"
_NO_PAPER = ("Editorship", "Books and Theses", "Data and Artifacts", "Proceedings", "Book", "Phdthesis")
_INFORMAL = ("journals/corr/", "journals/iacr/", "journals/eccc/")
_CORR_KEY = re.compile(r"journals/corr/abs-(\d{4})-(\d{4,5})")


class _Entry(Wire):
    key: str
    title: str = ""
    type: str = ""
    authors: list[str] = []
    venue: str = ""
    year: int | None = None
    doi: str = ""
    ee: str = ""
    volume: str | None = None
    number: str | None = None
    pages: str | None = None


def entries_of_json(document: Any) -> list[dict[str, Any]]:
    try:
        if "results" in document:
            return [_of_binding(each) for each in document["results"]["bindings"]]
        hits = document["result"]["hits"]
        entries = [_of_hit(each["info"]) for each in _listed(hits.get("hit"))]
        if not entries and int(hits.get("@total", 0)):
            raise ValueError(f"DBLP returned an empty page, of {hits['@total']} results")
    except (KeyError, TypeError, AttributeError):
        raise ValueError("not a list of results from DBLP") from None
    return entries


def entries_of_xml(raw: bytes) -> list[dict[str, Any]]:
    root = parse_xml(raw, "a list of results from DBLP")
    if root.find("hits") is None:
        raise ValueError("not a list of results from DBLP")
    return [
        {field.tag: field.text for field in reversed(info)}
        | {"authors": [each.text for each in info.findall("authors/author") if each.text]}
        for info in root.findall("hits/hit/info")
    ]


def parse_entry(record: dict[str, Any]) -> Observation | None:
    """None for a thesis, a data set or a whole volume."""
    entry = _Entry.model_validate(record)
    title, venue = html.unescape(entry.title).strip().removesuffix("."), html.unescape(entry.venue)
    if entry.type in _NO_PAPER or not title:
        return None
    on_arxiv = _CORR_KEY.fullmatch(entry.key)
    own_id = paper_id(".".join(on_arxiv.groups()) if on_arxiv else entry.doi or entry.ee)
    return paper(
        own_id or canonical_url(entry.ee) or _RECORD + entry.key,
        "dblp",
        _status(entry, venue, title),
        title,
        "",
        authors=[re.sub(r" \d{4}$", "", html.unescape(each)) for each in entry.authors],
        names=(_RECORD + entry.key,),
        venue=re.sub(r" \(\d+\)$", "", venue) or None,
        published=read_date(entry.year),
        withdrawn=entry.type == "Withdrawn Items",
        imprint=Imprint(
            in_journal=entry.key.startswith("journals/"),
            volume=entry.volume,
            issue=entry.number,
            pages=entry.pages,
        ),
    )


def _status(entry: _Entry, venue: str, title: str) -> Status:
    """DBLP types a preprint as an article, so its key decides."""
    if entry.key.startswith(_INFORMAL) or entry.type.startswith("Informal"):
        return Status.PREPRINT
    is_placed = venue and entry.key.startswith(("conf/", "journals/")) and entry.type != "Withdrawn Items"
    return reviewed_status(venue, title) if is_placed else Status.UNKNOWN


def _of_hit(info: dict[str, Any]) -> dict[str, Any]:
    authors = _listed(info.get("authors", {}).get("author"))
    return info | {
        "authors": [each if isinstance(each, str) else each["text"] for each in authors],
        "venue": ", ".join(_listed(info.get("venue"))),
        "ee": next(iter(_listed(info.get("ee"))), ""),
    }


def _of_binding(binding: dict[str, Any]) -> dict[str, Any]:
    row = {name: cell["value"] for name, cell in binding.items()}
    signatures = (each.partition("~") for each in row.get("authors", "").split("|"))
    placed = sorted((int(place), name) for place, _, name in signatures if place.isdecimal())
    return row | {
        "key": row["p"].removeprefix(_RECORD),
        "type": row.get("type", "").rpartition("#")[2],
        "authors": [name for _, name in placed],
    }


def _listed(value: Any) -> list[Any]:
    """DBLP leaves out a list of none, and writes a list of one as its item."""
    return value if isinstance(value, list) else [value] if value else []
