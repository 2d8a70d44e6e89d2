"""OSV advisories."""

import re
from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from pydantic import Field

from vedette.schema.dates import Dated, read_date
from vedette.schema.identifiers import advisory_id
from vedette.schema.observation import Affected, Observation, VersionRange
from vedette.sources.formats.advisory import ID, Reference, advisory
from vedette.sources.formats.packages import affected_package
from vedette.sources.formats.wire import Day, Moment, Wire

_LATE_CVE = timedelta(days=120)


class _Package(Wire):
    ecosystem: str
    name: str


class _Event(Wire):
    introduced: str | None = None
    fixed: str | None = None
    last_affected: str | None = None


class _Range(Wire):
    type: str = "ECOSYSTEM"
    repo: str | None = None
    events: list[_Event] = []


class _Score(Wire):
    score: str = ""


class _Affected(Wire):
    package: _Package | None = None
    ranges: list[_Range] = []
    versions: list[str] = []
    severity: list[_Score] = []


class _Advisory(Wire):
    id: str = Field(pattern=ID)
    modified: Moment = None
    published: Day = None
    withdrawn: str | None = None
    aliases: list[str] = []
    summary: str = ""
    details: str = ""
    severity: list[_Score] = []
    affected: list[_Affected] = []
    references: list[Reference] = []
    database_specific: dict[str, Any] = {}


def looks_like_osv(record: dict[str, Any]) -> bool:
    return (
        bool(record.keys() & {"modified", "affected", "details", "schema_version"})
        or {"id", "summary"} <= record.keys()
    )


def parse_advisory(record: dict[str, Any]) -> Observation:
    flaw = _Advisory.model_validate(record)
    affected = tuple(filter(None, map(_affected, flaw.affected)))
    if not (flaw.summary or flaw.details or affected or flaw.withdrawn):
        raise ValueError("it has no summary, details or affected package")
    own_id = advisory_id(flaw.id)
    severity, weaknesses = (flaw.database_specific.get(key) for key in ("severity", "cwe_ids"))
    scores = [*flaw.severity, *(score for each in flaw.affected for score in each.severity)]
    return advisory(
        own_id,
        "osv",
        flaw.summary,
        flaw.details,
        url=f"https://osv.dev/vulnerability/{own_id}",
        aliases=flaw.aliases,
        published=_disclosed(flaw, own_id, [advisory_id(alias) for alias in flaw.aliases]),
        revised=flaw.modified,
        withdrawn=flaw.withdrawn is not None,
        affected=affected,
        severity=severity.lower() if isinstance(severity, str) else None,
        scorers=(("", score.score) for score in scores),
        weaknesses=map(str, weaknesses) if isinstance(weaknesses, list) else (),
        references=(reference.url for reference in flaw.references),
    )


def _affected(entry: _Affected) -> Affected | None:
    repository = next((each.repo for each in entry.ranges if each.repo), None)
    package = entry.package or (
        repository and _Package(ecosystem="GIT", name=repository.rpartition("://")[2])
    )
    if not package:
        return None
    ranges = [interval for each in entry.ranges for interval in _intervals(each)]
    return affected_package(package.ecosystem, package.name, ranges, entry.versions)


def _intervals(span: _Range) -> Iterator[VersionRange]:
    introduced = None
    for event in span.events:
        if introduced is not None and event.introduced is not None:
            yield VersionRange(scheme=span.type, introduced=introduced)
        introduced = event.introduced or introduced
        if event.fixed or event.last_affected:
            yield VersionRange(
                scheme=span.type, introduced=introduced, fixed=event.fixed, last_affected=event.last_affected
            )
            introduced = None
    if introduced is not None:
        yield VersionRange(scheme=span.type, introduced=introduced)


def _disclosed(flaw: _Advisory, own_id: str, aliases: list[str]) -> Dated | None:
    """Databases stamp an old flaw with the day on which they copied it; such a date is marked."""
    try:
        at_nvd = read_date(flaw.database_specific.get("nvd_published_at"))
    except ValueError:
        at_nvd = None
    dated = min(filter(None, (flaw.published, at_nvd)), key=lambda each: each.day, default=None)
    if dated is None or at_nvd:
        return dated
    is_copy = not own_id.startswith(("GHSA-", "CVE-")) and any(alias.startswith("GHSA-") for alias in aliases)
    cve_years = [int(year[1]) for alias in aliases if (year := re.match(r"CVE-(\d{4})-", alias))]
    is_late = bool(cve_years) and max(cve_years) < (dated.day - _LATE_CVE).year
    return dated.model_copy(update={"basis": "database"}) if is_copy or is_late else dated
