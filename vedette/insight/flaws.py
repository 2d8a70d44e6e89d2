"""What an advisory's structured fields say of a flaw: how severe it is, and whether it is exploited."""

import re
from collections.abc import Sequence
from datetime import date

from cvss import CVSS2, CVSS3, CVSS4, CVSSError

from vedette.schema.observation import PRODUCT, Affected, Observation

_KEV = re.compile(
    r"https://(www\.)?cisa\.gov/known-exploited-vulnerabilities-catalog\b.*?(?P<cve>CVE-[\d-]+)"
)
_CALCULATORS = {"CVSS:4": CVSS4, "CVSS:3": CVSS3}


def kev_link(advisory: Observation) -> str | None:
    """Its reference to its own entry in CISA's catalogue of known exploited vulnerabilities."""
    links = filter(None, map(_KEV.match, advisory.references))
    return next((link.string for link in links if link["cve"] in (advisory.id, *advisory.aliases)), None)


def severity(records: Sequence[Observation]) -> str | None:
    """The first rating that a record of the flaw states; failing that, that of its highest CVSS score."""
    standing = [record for record in records if not record.withdrawn]
    if stated := next((record.severity for record in standing if record.severity), None):
        return "medium" if stated == "moderate" else stated
    return max(_ratings(records), default=(0, None))[1]


def disagreeing_scores(records: Sequence[Observation]) -> tuple[float, ...]:
    """The base scores, if they do not all fall in one band of severity."""
    ratings = _ratings(records)
    return tuple(sorted({score for score, _ in ratings})) if len({band for _, band in ratings}) > 1 else ()


def exploited_since(records: Sequence[Observation]) -> date | None:
    return min((record.exploited_since for record in records if record.exploited_since), default=None)


def identified(records: Sequence[Observation], record: Observation) -> list[Affected]:
    """What one of a flaw's records says is affected.

    Databases each spell a product their own way, so only one names products, and none if any names a package.
    """
    named = [each for each in records if each.affected and not each.withdrawn]
    if any(package.ecosystem != PRODUCT for each in named for package in each.affected):
        return [package for package in record.affected if package.ecosystem != PRODUCT]
    best = max(named, key=lambda each: any(package.ranges for package in each.affected), default=record)
    return list(record.affected) if record is best else []


def _ratings(records: Sequence[Observation]) -> list[tuple[float, str]]:
    vectors = {vector for record in records if not record.withdrawn for vector in record.scores}
    # Version 2 has other bands, and counts only where there is nothing newer.
    current = {vector for vector in vectors if vector.startswith("CVSS:")} or vectors
    return list(filter(None, map(rating, current)))


def rating(vector: str) -> tuple[float, str] | None:
    """The base score of a CVSS vector, and its band."""
    try:
        score = _CALCULATORS.get(vector[:6], CVSS2)(vector)
    except CVSSError:
        return None
    return float(score.base_score), score.severities()[0].lower()
