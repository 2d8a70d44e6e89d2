"""CVE records in JSON 5."""

import re
from collections.abc import Iterator
from typing import Any

from pydantic import Field

from vedette.schema.observation import PRODUCT, Affected, Observation, VersionRange
from vedette.sources.formats.advisory import Phrase, Reference, Weakness, advisory, in_english, own_ghsa
from vedette.sources.formats.packages import affected_package, merged, numbers, read_ranges
from vedette.sources.formats.wire import Day, Moment, Wire

CVE_PATTERN = r"^\s*(?i:CVE)-\d{4}-\d{4,}\s*$"
_NOT_GIVEN = {"", "n/a", "unspecified", "unknown", "*", "-", "0", "latest", "all"}
_REGISTRIES = {
    "pypi.": "PyPI",
    "npmjs.": "npm",
    "pkg.go.dev": "Go",
    "maven.": "Maven",
    "nuget.org": "NuGet",
    "rubygems.org": "RubyGems",
    "crates.io": "crates.io",
    "packagist.org": "Packagist",
}


class _Change(Wire):
    at: str
    status: str


class _Version(Wire):
    version: str = ""
    status: str = "affected"
    versionType: str = ""
    lessThan: str = ""
    lessThanOrEqual: str = ""
    changes: list[_Change] = []


class Product(Wire):
    """NVD passes these on as they are."""

    vendor: str = ""
    product: str = ""
    packageName: str = ""
    collectionURL: str = ""
    defaultStatus: str = ""
    versions: list[_Version] = []


class _Problem(Wire):
    descriptions: list[Weakness] = []


class _Provider(Wire):
    shortName: str = ""


class _Container(Wire):
    providerMetadata: _Provider = _Provider()
    title: str = ""
    datePublic: Day = None
    descriptions: list[Phrase] = []
    rejectedReasons: list[Phrase] = []
    affected: list[Product] = []
    metrics: list[dict[str, Any]] = []
    problemTypes: list[_Problem] = []
    references: list[Reference] = []


class _Containers(Wire):
    cna: _Container = _Container()
    adp: list[_Container] = []


class _Metadata(Wire):
    cveId: str = Field(pattern=CVE_PATTERN)
    state: str = "PUBLISHED"
    assignerShortName: str = ""
    datePublished: Day = None
    dateUpdated: Moment = None


class _Record(Wire):
    cveMetadata: _Metadata
    containers: _Containers = _Containers()


def parse_cve(record: dict[str, Any]) -> Observation:
    flaw = _Record.model_validate(record)
    about, cna = flaw.cveMetadata, flaw.containers.cna
    text = in_english(cna.descriptions or cna.rejectedReasons)
    if not text and about.state != "REJECTED":
        raise ValueError(f"it has no description (its state is {about.state})")
    parts = [cna, *flaw.containers.adp]
    dates = filter(None, (about.datePublished, cna.datePublic))
    return advisory(
        about.cveId,
        "cve",
        cna.title,
        text,
        url=f"https://www.cve.org/CVERecord?id={about.cveId}",
        aliases=own_ghsa([each.url for each in cna.references])
        if about.assignerShortName == "GitHub_M"
        else (),
        published=min(dates, key=lambda each: each.day, default=None),
        revised=about.dateUpdated,
        withdrawn=about.state == "REJECTED",
        # Others, CISA among them, fill in what the assigner left out.
        affected=next(filter(None, (affected_products(part.affected) for part in parts)), ()),
        scorers=(pair for part in parts for pair in _scores(part)),
        weaknesses=(each.cweId for part in parts for kind in part.problemTypes for each in kind.descriptions),
        references=(each.url for part in parts for each in part.references),
    )


def affected_products(products: list[Product]) -> tuple[Affected, ...]:
    return merged(filter(None, map(_affected, products)))


def _affected(entry: Product) -> Affected | None:
    registry = next((name for host, name in _REGISTRIES.items() if host in entry.collectionURL), None)
    name = _given(entry.packageName) if registry else None
    name = name or _given(entry.product) or _given(entry.packageName)
    ranges = [span for each in entry.versions for span in _ranges(each)]
    if entry.defaultStatus == "affected" and not ranges:
        ranges = _all_but(entry.versions)
    is_cleared = entry.defaultStatus == "unaffected" or (entry.versions and entry.defaultStatus != "affected")
    if not name or (is_cleared and all(each.status != "affected" for each in entry.versions)):
        return None
    return affected_package(registry or PRODUCT, name, ranges)


def _ranges(entry: _Version) -> Iterator[VersionRange]:
    if entry.status != "affected":
        return
    if not (entry.lessThan or entry.lessThanOrEqual):
        # In this format an exclusive bound is the first version without the flaw.
        for span in read_ranges(_given(entry.version) or ""):
            yield span.model_copy(update={"fixed": span.below, "below": None})
        return
    scheme = "GIT" if entry.versionType == "git" else "ECOSYSTEM"
    start, is_open = _given(entry.version) if entry.version != entry.lessThan else None, True
    for change in sorted(entry.changes, key=lambda each: numbers(each.at)):
        if is_open and change.status == "unaffected":
            yield VersionRange(scheme=scheme, introduced=start, fixed=change.at)
        start, is_open = change.at, change.status == "affected"
    if is_open:
        yield VersionRange(
            scheme=scheme,
            introduced=start,
            fixed=None if "*" in entry.lessThan else _given(entry.lessThan),
            below=_given(entry.lessThan) if "*" in entry.lessThan else None,
            last_affected=_given(entry.lessThanOrEqual),
        )


def _all_but(cleared: list[_Version]) -> list[VersionRange]:
    """For a record that lists only what is not affected."""
    if len(cleared) == 1 and "*" in cleared[0].lessThan + cleared[0].lessThanOrEqual:
        return [VersionRange(fixed=_given(cleared[0].version))]
    names = [
        " to ".join(filter(None, (each.version, each.lessThan or each.lessThanOrEqual))) for each in cleared
    ]
    return [VersionRange(stated=f"all versions but {', '.join(names)}")] if names else []


def _given(text: str) -> str | None:
    return None if text.strip("/ ").lower() in _NOT_GIVEN else text.strip()


def _scores(part: _Container) -> Iterator[tuple[str, str]]:
    for metric in part.metrics:
        for name, score in metric.items():
            if re.match(r"cvssV\d", name) and isinstance(score, dict):
                yield part.providerMetadata.shortName, str(score.get("vectorString") or "")
