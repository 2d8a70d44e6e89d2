"""Reports and vulnerabilities of the AI Vulnerability Database."""

import re
from typing import Any

from vedette.schema.identifiers import CVE_ID
from vedette.schema.observation import PRODUCT, Observation
from vedette.sources.formats.advisory import ID, Cvss, Phrase, Reference, Weakness, advisory
from vedette.sources.formats.packages import affected_package, merged
from vedette.sources.formats.wire import Day, Moment, Wire

_CURATORS_NOTE = re.compile(r"\s*Reason for inclusion in AVID:.*", re.DOTALL)
_CVE_PAGE = re.compile(r"https?://(www\.cve\.org|nvd\.nist\.gov|cve\.mitre\.org)/")


class _Metadata(Wire):
    report_id: str = ""
    vuln_id: str = ""


class _Artifact(Wire):
    name: str = ""


class _Affects(Wire):
    artifacts: list[_Artifact] = []


class _Problem(Wire):
    classof: str = ""
    description: Phrase = Phrase()


class _Taxonomy(Wire):
    risk_domain: list[str] = []


class _Impact(Wire):
    avid: _Taxonomy = _Taxonomy()
    cvss: Cvss = Cvss()
    cwe: list[Weakness] = []


class _Report(Wire):
    metadata: _Metadata
    affects: _Affects = _Affects()
    problemtype: _Problem = _Problem()
    description: Phrase = Phrase()
    references: list[Reference] = []
    impact: _Impact = _Impact()
    reported_date: Day = None
    published_date: Day = None
    last_modified_date: Moment = None


def parse_avid(record: dict[str, Any]) -> Observation:
    report = _Report.model_validate(record)
    own_id = report.metadata.report_id or report.metadata.vuln_id
    if not re.match(ID, own_id):
        raise ValueError("its 'metadata' has no report_id or vuln_id")
    title, references = report.problemtype.description.value, [each.url for each in report.references]
    # `published_date` is the day on which AVID took an older case in.
    listed = report.published_date and report.published_date.model_copy(update={"basis": "database"})
    names = (each.name.strip("/ ") for each in report.affects.artifacts)
    return advisory(
        own_id,
        "avid",
        title,
        _CURATORS_NOTE.sub("", report.description.value),
        url=f"https://avidml.org/database/{own_id.lower()}/",
        aliases=_own_cve(title, references) if report.problemtype.classof == "CVE Entry" else (),
        published=report.reported_date or listed,
        revised=report.last_modified_date,
        categories=tuple(report.impact.avid.risk_domain),
        affected=merged(affected_package(PRODUCT, name, []) for name in names if name and name != "n/a"),
        scorers=[("", report.impact.cvss.vectorString)],
        weaknesses=(each.cweId for each in report.impact.cwe),
        references=references,
    )


def _own_cve(title: str, references: list[str]) -> list[str]:
    """A title may name an earlier flaw too, as in "incomplete fix for ...". Its own comes last."""
    linked = [cve for url in references if _CVE_PAGE.match(url) for cve in CVE_ID.findall(url)]
    return CVE_ID.findall(title)[-1:] or linked[:1]
