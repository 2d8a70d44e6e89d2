"""Advisories of GitHub's REST API: those of its database, and those that a repository publishes."""

from typing import Any

from pydantic import Field

from vedette.schema.observation import PRODUCT, Affected, Observation
from vedette.sources.formats.advisory import ID, advisory
from vedette.sources.formats.packages import affected_package, merged, with_fixes
from vedette.sources.formats.wire import Day, Moment, Wire

# As OSV spells them, so that both databases name the same package.
_ECOSYSTEMS = {
    "pip": "PyPI",
    "go": "Go",
    "maven": "Maven",
    "nuget": "NuGet",
    "rubygems": "RubyGems",
    "composer": "Packagist",
    "rust": "crates.io",
    "erlang": "Hex",
    "pub": "Pub",
    "actions": "GitHub Actions",
    "swift": "SwiftURL",
    "npm": "npm",
}


class _Package(Wire):
    ecosystem: str = ""
    name: str = ""


class _Vulnerability(Wire):
    package: _Package = _Package()
    vulnerable_version_range: str = ""
    first_patched_version: str | dict[str, str] = ""
    patched_versions: str = ""


class _Score(Wire):
    vector_string: str = ""


class _Weakness(Wire):
    cwe_id: str = ""


class _Identifier(Wire):
    value: str = ""


class _Advisory(Wire):
    ghsa_id: str = Field(pattern=ID)
    cve_id: str = ""
    html_url: str | None = None
    summary: str
    description: str = ""
    severity: str = "unknown"
    state: str | None = None  # Only in a repository's own
    identifiers: list[_Identifier] = []
    references: list[str] = []
    published_at: Day = None
    nvd_published_at: Day = None
    updated_at: Moment = None
    withdrawn_at: str | None = None
    vulnerabilities: list[_Vulnerability] = []
    cvss: _Score = _Score()
    cvss_severities: dict[str, _Score | None] = {}
    cwes: list[_Weakness] = []


def parse_github(record: dict[str, Any]) -> Observation:
    flaw = _Advisory.model_validate(record)
    if flaw.state not in (None, "published", "withdrawn"):
        raise ValueError(f"it is not published (its state is '{flaw.state}')")
    dates = filter(None, (flaw.published_at, flaw.nvd_published_at))
    return advisory(
        flaw.ghsa_id,
        "github-repository" if flaw.state else "github",
        flaw.summary,
        flaw.description,
        url=flaw.html_url or f"https://github.com/advisories/{flaw.ghsa_id}",
        aliases=(flaw.cve_id, *(each.value for each in flaw.identifiers)),
        published=min(dates, key=lambda each: each.day, default=None),
        revised=flaw.updated_at,
        withdrawn=flaw.withdrawn_at is not None or flaw.state == "withdrawn",
        affected=merged(_affected(each) for each in flaw.vulnerabilities if each.package.name.strip("/ ")),
        severity=None if flaw.severity == "unknown" else flaw.severity.lower(),
        scorers=(("", each.vector_string) for each in (flaw.cvss, *flaw.cvss_severities.values()) if each),
        weaknesses=(each.cwe_id for each in flaw.cwes),
        references=flaw.references,
    )


def _affected(entry: _Vulnerability) -> Affected:
    first = entry.first_patched_version
    patched = (first if isinstance(first, str) else first.get("identifier")) or entry.patched_versions
    ecosystem = _ECOSYSTEMS.get(entry.package.ecosystem.lower(), PRODUCT)
    return affected_package(
        ecosystem, entry.package.name, with_fixes(entry.vulnerable_version_range, patched)
    )
