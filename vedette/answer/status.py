"""What each source last did, and what the ledger cannot show."""

from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from typing import Literal

from vedette import pipeline
from vedette.answer.health import Health, health_of
from vedette.graph import open_engine
from vedette.ledger import coverage
from vedette.ledger.coverage import Holdings
from vedette.schema.dates import now, to_the_minute
from vedette.schema.text import counted
from vedette.schema.vocabulary import Lane, Outcome
from vedette.sources.portfolio import BASELINE, load_portfolio

Level = Literal["down", "failing", "warning", "unpolled", "ok"]
LEVELS: tuple[Level, ...] = ("down", "failing", "warning", "unpolled", "ok")
COLUMNS = (
    "SOURCE",
    "OUTCOME",
    "LAST SUCCESS",
    "NEWEST ITEM",
    "NEXT ATTEMPT",
    "RECORDS",
    "WHAT YOU CANNOT SEE",
)

_USUALLY_QUIET = timedelta(days=30)
_RARELY_CHANGE = ("page", "pdf", "proceedings", "epss")


@dataclass(frozen=True)
class SourceStatus:
    id: str
    health: Level | None  # None for what is not watched, such as imports
    records: int
    newest: date | None
    gaps: list[str]  # Its problems and warnings, then what is merely incomplete
    outcome: str | None = None
    error: str | None = None
    polled: str | None = None
    last_success: str | None = None
    next_attempt: str | None = None  # None for at the next run
    warnings: list[str] = field(default_factory=list)

    def row(self) -> tuple[object, ...]:
        """Under COLUMNS."""
        success, attempt = (
            each and to_the_minute(datetime.fromisoformat(each))
            for each in (self.last_success, self.next_attempt)
        )
        attempt = attempt or (self.health and "next run")
        return self.id, self.outcome, success, self.newest, attempt, f"{self.records:,}", "; ".join(self.gaps)


@dataclass(frozen=True)
class Status:
    home: str
    totals: dict[str, int]
    graph: str
    graph_is_current: bool
    health: Level
    sources: list[SourceStatus]

    def headline(self) -> str:
        levels = [each.health for each in self.sources if each.health]
        words = ("down", "failing in part", "with warnings", "never polled", "healthy")
        parts = (
            f"{levels.count(level)} {word}"
            for level, word in zip(LEVELS, words, strict=True)
            if level in levels
        )
        return f"{counted(len(levels), 'source')}: {', '.join(parts)}" if levels else "none in the portfolio"

    def worst_first(self) -> list[SourceStatus]:
        return sorted(
            self.sources, key=lambda each: LEVELS.index(each.health) if each.health else len(LEVELS)
        )


def current_status(workspace: pipeline.Workspace) -> Status:
    watched = health_of(workspace.ledger, load_portfolio(workspace.settings).sources)
    with workspace.ledger.reading() as connection:
        totals, holdings = coverage.totals(connection), coverage.holdings(connection)
    sources = [_watched(each, holdings.pop(each.source.id, Holdings())) for each in watched]
    others = [
        SourceStatus(name, None, held.records, held.newest, _incomplete(name, held))
        for name, held in holdings.items()
    ]
    engine = open_engine(workspace.settings)
    is_current = pipeline.graph_is_current(workspace, engine)
    return Status(
        str(workspace.settings.home), totals, engine.name, is_current, _overall(sources), sources + others
    )


def _overall(sources: list[SourceStatus]) -> Level:
    """Down only if every source that was ever polled is."""
    levels = {each.health for each in sources} - {"unpolled"}
    if "down" in levels and len(levels) > 1:
        return "failing"
    return next((level for level in LEVELS if level in levels), "unpolled")


def _watched(health: Health, held: Holdings) -> SourceStatus:
    track, problems, warnings = health.track, health.problems(), _warnings(health, held)
    applies = (health.is_down, problems, warnings, not track.polled, True)
    polled, succeeded, attempt = (
        each.isoformat() if each else None for each in (track.polled, track.succeeded, health.next_attempt)
    )
    never = [] if track.polled else ["never fetched"]
    return SourceStatus(
        id=health.source.id,
        health=next(level for level, holds in zip(LEVELS, applies, strict=True) if holds),
        records=held.records,
        newest=held.newest,
        gaps=[
            *problems,
            *warnings,
            *never,
            *([] if health.source.kind == "kev" else _incomplete(health.source.id, held)),
        ],
        outcome=track.outcome,
        error=track.error,
        polled=polled,
        last_success=succeeded,
        next_attempt=attempt,
        warnings=warnings,
    )


def _warnings(health: Health, held: Holdings) -> list[str]:
    source, track = health.source, health.track
    patience = source.quiet or (None if source.kind in _RARELY_CHANGE else _USUALLY_QUIET)
    # Advisories are revised long after their dates, and many pages have none.
    goes_by_arrival = held.newest is None or source.lane == Lane.ADVISORY
    arrived = track.brought_news.date() if track.brought_news and goes_by_arrival else None
    silence = now().date() - max(filter(None, (held.newest, arrived)), default=now().date())
    warnings = [
        not track.failures and track.error,
        patience and track.polled and silence > patience and f"quiet for {silence.days} days",
        track.outcome == Outcome.EMPTY
        and not track.went_empty
        and source.kind != "epss"
        and "it has never listed anything",
        track.waiting and f"{track.waiting:,} not read yet",
        *track.remarks[:3],
    ]
    return [warning for warning in warnings if warning]


def _incomplete(source_id: str, held: Holdings) -> list[str]:
    gaps = [
        source_id == BASELINE and "Vedette's summaries, until the real texts arrive",
        held.teasers and f"{held.teasers:,} with only a title or teaser",
        held.undated and f"{held.undated:,} with no exact date",
    ]
    return [gap for gap in gaps if gap]
