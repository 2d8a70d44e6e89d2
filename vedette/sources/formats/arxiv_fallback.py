"""What arXiv offers besides its API: OAI-PMH, and the daily announcements."""

import re
from dataclasses import dataclass
from functools import partial

from lxml import etree

from vedette.schema.observation import Observation, Record, Rejection
from vedette.sources.formats.papers import parse_preprint
from vedette.sources.formats.records import attempt
from vedette.sources.formats.xml import local_name, parse_xml

ANNOUNCEMENT = re.compile(r"arXiv:(\S+v\d+) Announce Type: \S+\s+Abstract:")


@dataclass(frozen=True)
class Harvest:
    items: list[Record | Rejection]
    token: str | None


def parse_harvest(raw: bytes) -> Harvest:
    """A reply in the format arXivRaw or arXiv. Errors come with status 200."""
    root = parse_xml(raw, "an OAI-PMH reply")
    if local_name(root) != "OAI-PMH":
        raise ValueError("not an OAI-PMH reply")
    error = root.find("{*}error")
    if error is not None and error.get("code") != "noRecordsMatch":
        raise ValueError(f"OAI-PMH reports {error.get('code')}: {error.text}")
    papers = map(_harvested, root.iterfind(".//{*}metadata/*"))
    return Harvest([_record(each, raw) for each in papers], root.findtext(".//{*}resumptionToken") or None)


def parse_announcements(raw: bytes) -> list[Record | Rejection]:
    """As RSS or Atom."""
    root = parse_xml(raw, "an arXiv feed")
    if local_name(root) not in ("rss", "feed"):
        raise ValueError("not an arXiv feed")
    entries = (*root.iterfind(".//{*}item"), *root.iterfind("{*}entry"))
    return [_record(_announced(entry), raw) for entry in entries]


def _record(fields: dict[str, object], raw: bytes) -> Record | Rejection:
    return attempt(partial(_stand_in, fields), raw, str(fields["arxiv_id"] or "an entry"))


def _stand_in(fields: dict[str, object]) -> Observation:
    return parse_preprint(fields).model_copy(update={"stand_in": True})


def _harvested(paper: etree._Element) -> dict[str, object]:
    def field(name: str) -> str | None:
        return paper.findtext(f"{{*}}{name}")

    versions = paper.findall("{*}version")
    named = paper.iterfind("{*}authors/{*}author")
    return {
        "arxiv_id": field("id"),
        "version": versions[-1].get("version") if versions else None,
        "title": field("title"),
        "abstract": field("abstract"),
        "authors": [
            f"{each.findtext('{*}forenames', '')} {each.findtext('{*}keyname', '')}" for each in named
        ]
        or _names(field("authors")),
        "categories": field("categories"),
        "published": versions[0].findtext("{*}date") if versions else field("created"),
        "updated": versions[-1].findtext("{*}date") if versions else field("updated"),
        "comment": field("comments"),
        "doi": (field("doi") or "").strip().partition(" ")[0],
    }


def _announced(entry: etree._Element) -> dict[str, object]:
    """The entry's date is that of the announcement, so the paper takes the month of its id."""
    summary = entry.findtext("{*}summary") or entry.findtext("{*}description") or ""
    opening = ANNOUNCEMENT.search(summary)
    return {
        "arxiv_id": opening[1] if opening else entry.findtext("{*}id") or entry.findtext("{*}guid"),
        "title": entry.findtext("{*}title"),
        "abstract": summary[opening.end() if opening else 0 :],
        "authors": _names(entry.findtext("{*}creator")),
        "categories": [each.get("term") or each.text or "" for each in entry.iterfind("{*}category")],
    }


def _names(authors: str | None) -> list[str]:
    without_affiliations = re.sub(r"\([^()]*\)", "", authors or "")
    return [name for name in map(str.strip, re.split(r",|\band\b", without_affiliations)) if name]
