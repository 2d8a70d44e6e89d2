"""Records of NVD's CVE API 2.0."""

import re
from typing import Any

from pydantic import Field

from vedette.schema.observation import PRODUCT, Affected, Observation, VersionRange
from vedette.sources.formats.advisory import Cvss, Phrase, Reference, advisory, in_english, own_ghsa
from vedette.sources.formats.cve import CVE_PATTERN, Product, affected_products
from vedette.sources.formats.packages import affected_package, merged
from vedette.sources.formats.wire import Day, Moment, Wire


class _Match(Wire):
    vulnerable: bool = True
    criteria: str = ""
    versionStartIncluding: str | None = None
    versionStartExcluding: str | None = None
    versionEndIncluding: str | None = None
    versionEndExcluding: str | None = None


class _Node(Wire):
    negate: bool = False
    cpeMatch: list[_Match] = []


class _Configuration(Wire):
    nodes: list[_Node] = []


class _Metric(Wire):
    source: str = ""
    cvssData: Cvss = Cvss()


class _Weakness(Wire):
    description: list[Phrase] = []


class _Affected(Wire):
    affectedData: list[Product] = []


class _Cve(Wire):
    id: str = Field(pattern=CVE_PATTERN)
    sourceIdentifier: str = ""
    published: Day = None
    lastModified: Moment = None
    vulnStatus: str = ""
    descriptions: list[Phrase]
    metrics: dict[str, Any] = {}
    weaknesses: list[_Weakness] = []
    configurations: list[_Configuration] = []
    affected: list[_Affected] = []
    references: list[Reference] = []


def parse_nvd(record: dict[str, Any]) -> Observation:
    flaw = _Cve.model_validate(record.get("cve", record))
    references = [each.url for each in flaw.references]
    metrics = (
        each for name, group in flaw.metrics.items() if name.startswith("cvssMetric") for each in group or ()
    )
    nodes = (node for each in flaw.configurations for node in each.nodes if not node.negate)
    analysed = merged(filter(None, (_affected(match) for node in nodes for match in node.cpeMatch)))
    return advisory(
        flaw.id,
        "nvd",
        "",
        in_english(flaw.descriptions),
        url=f"https://nvd.nist.gov/vuln/detail/{flaw.id}",
        aliases=own_ghsa(references) if flaw.sourceIdentifier == "security-advisories@github.com" else (),
        published=flaw.published,
        revised=flaw.lastModified,
        withdrawn=flaw.vulnStatus.lower() == "rejected",
        affected=analysed or affected_products([each for by in flaw.affected for each in by.affectedData]),
        scorers=((each.source, each.cvssData.vectorString) for each in map(_Metric.model_validate, metrics)),
        weaknesses=(phrase.value for each in flaw.weaknesses for phrase in each.description),
        references=references,
    )


def _affected(match: _Match) -> Affected | None:
    parts = [part.replace("\\", "") for part in re.split(r"(?<!\\):", match.criteria)]
    if not match.vulnerable or len(parts) < 7 or not parts[4].strip("/ "):
        return None
    product, version, update = parts[4:7]
    exact = None if version in ("*", "-") else version + ("" if update in ("*", "-") else f"-{update}")
    span = VersionRange(
        introduced=match.versionStartIncluding or exact,
        after=match.versionStartExcluding,
        fixed=match.versionEndExcluding,
        last_affected=match.versionEndIncluding or exact,
    )
    return affected_package(PRODUCT, product.replace("_", " "), [] if version == "-" else [span])
