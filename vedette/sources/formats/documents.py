"""JSON, JSON Lines and YAML files of advisories, papers or scores, each record told by its own keys."""

import re
from collections.abc import Iterator
from typing import Any

from vedette.schema.observation import Forecast, Item, Observation, Rejection
from vedette.sources.formats import crossref, dblp, openalex, openreview, semanticscholar
from vedette.sources.formats.avid import parse_avid
from vedette.sources.formats.cve import parse_cve
from vedette.sources.formats.epss import parse_forecast
from vedette.sources.formats.github import parse_github
from vedette.sources.formats.kev import parse_kev
from vedette.sources.formats.leads import NoEvidence
from vedette.sources.formats.loose_yaml import load_yaml
from vedette.sources.formats.nvd import parse_nvd
from vedette.sources.formats.osv import looks_like_osv, parse_advisory
from vedette.sources.formats.papers import parse_preprint, parse_publication
from vedette.sources.formats.records import Parser, load_json, parse_each, parse_one

_WHOLE_LINE = re.compile(r'(?m)^ ?\{\s*".*\}\s*$')
_TELLING_KEYS: list[tuple[set[str], Parser]] = [
    ({"published_id"}, parse_publication),
    ({"ghsa_id"}, parse_github),
    ({"cveMetadata"}, parse_cve),
    ({"cveID"}, parse_kev),
    ({"cve", "epss"}, parse_forecast),
    ({"id", "descriptions"}, parse_nvd),
    ({"data_type", "metadata"}, parse_avid),
    ({"DOI", "type"}, crossref.parse_work),
    ({"authorships"}, openalex.parse_work),
    ({"paperId"}, semanticscholar.parse_paper),
    ({"forum", "content"}, openreview.parse_note),
    ({"key", "ee", "authors"}, dblp.parse_entry),
]
# The key under which a reply holds its records, and another that shows it to be such a reply.
_ENVELOPES = (
    ("vulns", "vulns"),
    ("vulnerabilities", "catalogVersion"),
    ("vulnerabilities", "totalResults"),
    ("cve_items", "cve_items"),
    ("data", "status-code"),
    ("items", "total-results"),
    ("results", "meta"),
    ("data", "total"),
    ("notes", "count"),
)


def parse_json(text: str, name: str) -> Iterator[Item]:
    try:
        document = load_json(text)
    except ValueError:
        if not _WHOLE_LINE.search(text) or text.lstrip().startswith("["):
            raise
        yield from _parse_lines(text, name)
    else:
        yield from parse_document(document, _encoded(text), name)


def parse_yaml(text: str, name: str) -> Iterator[Item]:
    documents = load_yaml(text)
    yield from parse_document(documents[0] if len(documents) == 1 else documents, _encoded(text), name)


def parse_document(document: Any, raw: bytes, name: str) -> Iterator[Item]:
    if isinstance(document, dict) and {"$schema", "properties"} <= document.keys():
        raise NoEvidence("a JSON Schema, which describes records and holds none")
    records = _unwrapped(document)
    yield from (parse_each if isinstance(records, list) else parse_one)(_parse_any, records, raw, name)


def _unwrapped(document: Any) -> Any:
    if not isinstance(document, dict):
        return document
    if "message-type" in document and isinstance(document.get("message"), dict):
        return _unwrapped(document["message"])
    if isinstance(document.get("result"), dict) and "hits" in document["result"]:
        return dblp.entries_of_json(document)
    for key, sign in _ENVELOPES:
        if sign in document and isinstance(document.get(key), list):
            shared = {"dateReleased": document.get("dateReleased")} if sign == "catalogVersion" else {}
            return [shared | each if isinstance(each, dict) else each for each in document[key]]
    return document


def _parse_lines(text: str, name: str) -> Iterator[Item]:
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            try:
                yield from parse_document(load_json(line), _encoded(line), f"{name} line {number}")
            except ValueError as error:
                yield Rejection(f"{name} line {number}", str(error))


def _parse_any(record: dict[str, Any]) -> Observation | Forecast | None:
    if record.get("arxiv_id") and "published_id" not in record:
        return parse_preprint(record)
    if isinstance(record.get("cve"), dict):
        return parse_nvd(record)
    for keys, parse in _TELLING_KEYS:
        if keys <= record.keys():
            return parse(record)
    if record.keys() & {"venue", "arxiv_id"}:
        return parse_publication(record) if "venue" in record else parse_preprint(record)
    if looks_like_osv(record):
        return parse_advisory(record)
    shown = ", ".join(map(str, list(record)[:6])) or "none"
    raise ValueError(f"neither an advisory nor a paper record in a known format (its keys: {shown})")


def _encoded(text: str) -> bytes:
    return text.encode("utf-8", "replace")
