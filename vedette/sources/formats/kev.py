"""CISA's catalogue of known exploited vulnerabilities."""

from datetime import date
from typing import Any

from pydantic import Field

from vedette.schema.dates import Dated
from vedette.schema.observation import KEV, Observation
from vedette.schema.vocabulary import Depth
from vedette.sources.formats.advisory import advisory
from vedette.sources.formats.cve import CVE_PATTERN
from vedette.sources.formats.wire import Moment, Wire


class _Entry(Wire):
    cveID: str = Field(pattern=CVE_PATTERN)
    vulnerabilityName: str = ""
    shortDescription: str = ""
    dateAdded: date
    dateReleased: Moment = None  # The catalogue's, since an entry has no time of modification
    knownRansomwareCampaignUse: str = ""
    cwes: list[str] = []


def parse_kev(record: dict[str, Any]) -> Observation:
    """An entry stands beside the flaw's real records, and speaks for it only while there is no other."""
    entry = _Entry.model_validate(record)
    return advisory(
        entry.cveID,
        KEV,
        entry.vulnerabilityName,
        entry.shortDescription,
        depth=Depth.TEASER,
        url=f"https://www.cisa.gov/known-exploited-vulnerabilities-catalog?field_cve={entry.cveID}",
        comment="used by ransomware" if entry.knownRansomwareCampaignUse == "Known" else None,
        published=Dated(day=entry.dateAdded, basis="database"),
        revised=entry.dateReleased,
        exploited_since=entry.dateAdded,
        weaknesses=entry.cwes,
    )
