"""Papers that were already held, and were then accepted, corrected or retracted."""

from datetime import date

from sqlalchemy import Connection

from vedette.insight.standing import NOTICE_WORDS, notices_of, venue_and_year
from vedette.ledger.evidence import Sighting, history, judged_by_id, seen_with_standing
from vedette.schema.observation import Evidence
from vedette.schema.vocabulary import REVIEWED, Status


def status_changes(connection: Connection, since: date, until: date) -> dict[str, str]:
    """By the work's id, retractions first. Venues give no day, so a change counts from when it was seen."""
    found = []
    for paper, decision in judged_by_id(connection, seen_with_standing(connection, since, until)):
        if decision.relevant:
            sightings = [
                each for name in (paper.id, *decision.same_work_as) for each in history(connection, name)
            ]
            sightings.sort(key=lambda each: each.seen)
            if change := _change(paper, sightings, since, until):
                found.append((not paper.current.withdrawn, not decision.promoted, decision.work, change))
    changes: dict[str, str] = {}
    for *_, work, change in sorted(found):
        changes.setdefault(work, change)
    return changes


def _change(paper: Evidence, sightings: list[Sighting], since: date, until: date) -> str | None:
    def is_news(telling: list[Sighting]) -> bool:
        return (
            bool(telling) and sightings[0].seen < telling[0].seen and since <= telling[0].seen.date() <= until
        )

    own = [each for each in sightings if each.observation.id == paper.id]
    for notice in sorted(notices_of(paper), key=lambda each: each.kind != "retraction"):
        is_retraction = notice.kind == "retraction"
        if is_news(
            [
                each
                for each in own
                if notice in each.observation.notices or (is_retraction and each.observation.withdrawn)
            ]
        ):
            return NOTICE_WORDS[notice.kind].lower()
    status = paper.current.status
    at_least = [each for each in sightings if each.observation.status.rank <= status.rank]
    if status in REVIEWED and not paper.current.withdrawn and is_news(at_least):
        now = "peer-reviewed" if status == Status.PEER_REVIEWED else "a workshop paper"
        return f"now {now}, {venue_and_year(paper)}"
    return None
