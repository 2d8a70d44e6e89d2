"""The landmark works that ship with Vedette, summarised in its own words."""

import json
import tomllib
from collections.abc import Iterator
from importlib.resources import files
from typing import Any

from vedette.schema.dates import read_date
from vedette.schema.identifiers import canonical_url
from vedette.schema.observation import Observation, Record, VersionRange
from vedette.schema.vocabulary import Depth, Form, Status
from vedette.sources.formats.packages import affected_package
from vedette.sources.formats.papers import publication_id


def baseline_records() -> Iterator[Record]:
    for work in tomllib.loads((files(__package__) / "baseline.toml").read_text("utf-8"))["work"]:
        raw = json.dumps(work).encode()
        landmark = _landmark(work)
        yield Record(landmark, raw)
        if "publication" in work:
            yield Record(_publication(landmark, work["publication"]), raw)


def _landmark(work: dict[str, Any]) -> Observation:
    page = canonical_url(work["id"])
    arxiv = work["id"].startswith("arxiv:") and f"https://arxiv.org/abs/{work['id'].removeprefix('arxiv:')}"
    return Observation(
        id=page or work["id"],
        form=work["form"],
        provider="baseline",
        depth=Depth.SUMMARY,
        status=work["status"],
        title=work["title"],
        text=work["summary"],
        url=work["id"] if page else arxiv or work.get("url"),
        names=(work["id"],),
        aliases=work.get("aliases", ()),
        venue=work.get("venue"),
        published=read_date(work.get("published")),
        affected=tuple(
            affected_package(each["ecosystem"], each["name"], [VersionRange(fixed=each.get("fixed"))])
            for each in work.get("affected", ())
        ),
    )


def _publication(preprint: Observation, entry: dict[str, Any]) -> Observation:
    title = entry.get("title", preprint.title)
    return Observation(
        id=publication_id(entry.get("doi"), entry.get("url"), entry["venue"], entry["year"], title),
        form=Form.PAPER,
        provider="baseline",
        depth=Depth.SUMMARY,
        status=Status.PEER_REVIEWED,
        title=title,
        url=entry.get("url"),
        aliases=(preprint.id,),
        venue=entry["venue"],
        published=read_date(entry["year"]),
    )
