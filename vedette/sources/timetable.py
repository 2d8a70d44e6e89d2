"""When a source is due."""

from datetime import datetime, timedelta

from vedette.ledger.polls import Track
from vedette.schema.results import NO_NETWORK, NOT_DUE
from vedette.schema.vocabulary import Outcome
from vedette.sources.source import Group, Source

PERIODS = {
    Group.ADVISORIES: timedelta(hours=1),
    Group.VENDORS: timedelta(hours=3),
    Group.PAPERS: timedelta(days=1),
    Group.PUBLICATIONS: timedelta(weeks=1),
}
"""How often each group's schedule fires."""

_FIRST_RETRY = timedelta(minutes=15)
_SLACK = 0.9  # So that a source is not missed for a whole period by a run that comes a minute early
_SLACK_IN_GROUP = 0.5


def next_attempt(source: Source, track: Track) -> datetime | None:
    """None for at every run. A failure is tried again at once, and then ever later, up to the cadence."""
    is_hiccup = track.error == NO_NETWORK or (track.failures == 1 and track.outcome != Outcome.THROTTLED)
    if is_hiccup or not (source.cadence and track.polled):
        return track.not_before
    pause = source.cadence * _SLACK
    if track.failures:
        pause = min(pause, _FIRST_RETRY * 2 ** min(track.failures - 1, 16))
    return max(track.polled + pause, track.not_before or track.polled)


def why_not_now(source: Source, track: Track, moment: datetime, group: Group | None) -> str | None:
    """None if it is due. A group's run also catches up on other sources that are past their time."""
    if track.not_before and moment < track.not_before:
        return f"it asked to be left alone until {track.not_before:%Y-%m-%d %H:%M} UTC"
    if group and group != source.group and track.succeeded and not (source.cadence or track.failures):
        return NOT_DUE
    attempt = next_attempt(source, track)
    if attempt is None or attempt <= moment:
        return None
    # A run of its own group takes it early, which brings it into step with that schedule.
    if group == source.group and source.cadence and track.polled:
        slack = min(source.cadence, PERIODS[source.group]) * _SLACK_IN_GROUP
        return None if moment >= track.polled + source.cadence - slack else NOT_DUE
    return NOT_DUE


def is_overdue(source: Source, track: Track, moment: datetime) -> bool:
    """It has missed two turns, so nothing seems to be polling it."""
    period = source.cadence or max(PERIODS[source.group], timedelta(days=1))
    last = max(filter(None, (track.polled, track.not_before)), default=moment)
    return moment > last + 2 * period + timedelta(hours=1)
