"""What observations would add up to if they were stored, without storing them."""

from collections.abc import Iterable, Sequence

from vedette.ledger import revisions
from vedette.ledger.evidence import Sighting
from vedette.ledger.revisions import Held
from vedette.schema.dates import now
from vedette.schema.observation import Evidence, Observation

_UNSTORED = "unstored"


def as_evidence(fresh: Iterable[Observation], past: Sequence[Sighting] = ()) -> Evidence:
    """All are of one document. `past` is what the ledger holds of it."""
    history = [
        Held(each.observation, each.source_id, "", each.content_hash, number, each.stands, each.revision)
        for number, each in enumerate(past)
    ]
    for each in fresh:
        revisions.place(history, Held(each, _UNSTORED, "", each.content_hash(), len(history)), live=True)
    current = revisions.current(history)
    beside = tuple(history[number].observation for number in revisions.beside(history))
    return Evidence(
        current=revisions.with_standing(current.observation, beside),
        observation_id=0,
        content_hash=current.content_hash,
        source_id=current.source_id,
        revision=current.revision or 1,
        identifiers=tuple(revisions.identifiers(history)),
        published=revisions.published(history),
        first_seen=past[0].seen if past else now(),
        seen=now(),
        beside=beside,
        former_titles=tuple(revisions.former_titles(history)),
    )
