"""A work's standing in words: where it appeared, on whose word, and what its publisher said later."""

import re

from vedette.insight.identity import Work
from vedette.schema.dates import Dated
from vedette.schema.observation import Evidence, Notice
from vedette.schema.venues import named_in, short_name
from vedette.schema.vocabulary import REVIEWED, Form, Status, provider_name
from vedette.sources.portfolio import IMPORT

_ANNOUNCEMENT = re.compile(r"\b(accepted|to appear|published|camera.ready)\b", re.I)
NOTICE_WORDS = {
    "correction": "Corrected",
    "concern": "Under an expression of concern",
    "retraction": "Retracted",
}


def venue_and_year(paper: Evidence) -> str | None:
    venue = paper.current.venue and short_name(paper.current.venue)
    return f"{venue} {paper.year}" if venue and paper.year and str(paper.year) not in venue else venue


def is_retracted(work: Work) -> bool:
    """Unlike a submission that its authors withdrew, a retracted paper had been published."""
    return any(map(_is_retracted, work.members))


def flag(paper: Evidence) -> str | None:
    return "retracted" if _is_retracted(paper) else "withdrawn" if paper.current.withdrawn else None


def notices(work: Work) -> tuple[str, ...]:
    return tuple(_worded(member, notice) for member in work.members for notice in notices_of(member))


def notices_of(paper: Evidence) -> list[Notice]:
    """An index may report a retraction without its notice."""
    given = list(paper.current.notices)
    is_unexplained = _is_retracted(paper) and all(each.kind != "retraction" for each in given)
    return given + [Notice(kind="retraction")] * is_unexplained


def basis(document: Evidence) -> str:
    """Why it has its status."""
    current = document.current
    if current.form != Form.PAPER and current.status != Status.UNKNOWN:
        return f"found at {current.venue or current.url or current.provider}"
    agreeing = (each for each in document.standing if each.status == current.status)
    by = " and ".join(dict.fromkeys(provider_name(each.provider) for each in agreeing))
    by += " (from an imported file)" * (document.source_id == IMPORT)
    if current.status in REVIEWED:
        return f"in {venue_and_year(document) or 'a reviewed venue'}, according to {by}"
    if current.status == Status.UNKNOWN:
        return f"known only from {by}, which does not settle it"
    if current.is_submission:
        return f"{str(current.comment).lower()} at {venue_and_year(document)}"
    return (
        f"posted on {'arXiv' if document.id.startswith('arxiv:') else current.venue or 'a preprint server'}"
    )


def unconfirmed(work: Work) -> list[str]:
    """Venues that someone names and no authority has confirmed. They are hints to check."""
    if work.status == Status.PEER_REVIEWED or is_retracted(work):
        return []
    hints: dict[str, str] = {}
    members = {member.id for member in work.members}
    for record in (each for each in work.records if each.provider == "arxiv"):
        comment = (
            record.comment
            if _ANNOUNCEMENT.search(record.comment or "") or named_in(record.comment or "")
            else None
        )
        said = (comment, record.claimed_venue, *sorted(set(record.aliases) - members))
        hints |= dict.fromkeys(filter(None, said), "its authors")
    for record in (each for each in reversed(work.records) if each.claimed_venue):
        hints.setdefault(str(record.claimed_venue), provider_name(record.provider))
    return [f'"{hint}", according to {by}' for hint, by in hints.items()]


def _is_retracted(paper: Evidence) -> bool:
    current = paper.current
    return current.withdrawn and current.form == Form.PAPER and current.status != Status.PREPRINT


def _worded(paper: Evidence, notice: Notice) -> str:
    when = f" on {Dated(day=notice.day).spelled()}" if notice.day else ""
    where = f" in {venue}" if (venue := venue_and_year(paper)) else ""
    see = f"; see {notice.id}" if notice.id and notice.id != paper.id else ""
    return f"{NOTICE_WORDS[notice.kind]}{when}: {paper.id}{where}{see}"
