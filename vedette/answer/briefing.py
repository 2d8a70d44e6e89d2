"""Choosing what a briefing shows, and counting what it leaves out."""

from collections import Counter
from dataclasses import dataclass, field, replace
from datetime import date

from sqlalchemy import Connection

from vedette import pipeline
from vedette.answer.cards import Card
from vedette.answer.changes import changes
from vedette.answer.health import health_of
from vedette.answer.status_changes import status_changes
from vedette.ledger import forecasts
from vedette.ledger.evidence import history, judged, judged_by_id
from vedette.schema.dates import Dated
from vedette.schema.observation import Evidence
from vedette.schema.text import counted, some_of
from vedette.schema.vocabulary import Form
from vedette.sources.portfolio import IMPORT, load_portfolio

_SAMENESS_PENALTY = (
    0.12  # For each card already chosen with the same reason, and half that for the same family
)


@dataclass(frozen=True)
class Briefing:
    since: date
    until: date
    cards: list[Card]
    standing: list[Card]  # Shown only when the period has no cards
    more: int  # Promoted, beyond the limit
    not_promoted: dict[str, int]  # Relevant works of the period, by form
    unplaced: int  # Relevant works that could belong to the period, but have no usable date
    listed: list[str]  # Promoted advisories that a database took in during the period
    revised: dict[str, str]  # What changed, by id
    status_changes: dict[str, str]  # Of papers that were held before, by id
    unseen: list[str] = field(default_factory=list)  # Sources that are failing or overdue

    def heading(self) -> str:
        return f"Briefing, {Dated(day=self.since).spelled()} to {Dated(day=self.until).spelled()}"

    def opening(self) -> str:
        standing = " These are the most important standing insights." if self.standing else ""
        return "" if self.cards else f"Nothing recent that Vedette holds changes our understanding.{standing}"

    def notes(self) -> list[str]:
        """What the reader cannot see in the cards."""
        plurals = {Form.ADVISORY.value: "advisories"}
        passed = ", ".join(counted(n, form, plurals.get(form)) for form, n in self.not_promoted.items())
        listed = some_of(self.listed)
        revised = some_of([f"{name} ({change})" for name, change in self.revised.items()])
        changed = some_of([f"{name} ({change})" for name, change in self.status_changes.items()], 10)
        notes = [
            self.unseen and f"May be missing news from {some_of(self.unseen)}: see `vedette status`.",
            changed and f"Status changed in this period: {changed}.",
            self.more and f"{self.more:,} more promoted (--all lists them).",
            passed and f"Relevant in this period but not promoted: {passed}.",
            listed and f"Promoted, and listed in this period but perhaps disclosed earlier: {listed}.",
            revised and f"Revised in this period: {revised}.",
            self.unplaced
            and f"Not placed in any week: {counted(self.unplaced, 'relevant work')} with no exact date.",
        ]
        return [note for note in notes if note]

    def as_json(self) -> dict[str, object]:
        cards = {name: [card.as_json() for card in getattr(self, name)] for name in ("cards", "standing")}
        return vars(self) | cards | {"since": self.since.isoformat(), "until": self.until.isoformat()}


def briefing_of(workspace: pipeline.Workspace, since: date, until: date, limit: int | None) -> Briefing:
    pipeline.judge(workspace)
    watched = health_of(workspace.ledger, load_portfolio(workspace.settings).sources)
    with workspace.ledger.reading() as connection:
        briefing = brief(connection, since, until, limit)
    return replace(briefing, unseen=[each.source.id for each in watched if each.problems()])


def brief(connection: Connection, since: date, until: date, limit: int | None) -> Briefing:
    """News is placed by the publisher's date, never by when Vedette saw it."""
    cards, revised = [], {}
    for evidence, decision in judged(connection, relevant_only=True):
        if card := Card.of(evidence, decision):
            cards.append(card)
        if any(since <= day <= until for day in _days_revised(evidence)):
            revised[evidence.id] = changes(history(connection, evidence.id))[evidence.revision]

    def in_period(card: Card) -> bool:
        dated = card.candidate.date
        days = [dated.day if dated and dated.can_be_news else None, card.intelligence.exploited_since]
        return any(since <= day <= until for day in days if day)

    recent = [card for card in cards if in_period(card)]
    news = [card for card in recent if card.candidate.promoted]
    known = [card for card in cards if card.candidate.promoted and _day(card) <= until]
    shown = [with_forecast(connection, card) for card in _most_important(news or known, limit)]
    return Briefing(
        since=since,
        until=until,
        cards=shown if news else [],
        standing=[] if news else shown,
        more=len(news or known) - len(shown),
        not_promoted=dict(
            Counter(card.candidate.source_class.value for card in recent if not card.candidate.promoted)
        ),
        unplaced=sum(
            _might_be_in(card.candidate.date, since, until) for card in cards if not in_period(card)
        ),
        listed=[
            card.candidate.source_item
            for card in known
            if _is_listed(card) and since <= _day(card) and not in_period(card)
        ],
        revised=revised,
        status_changes=status_changes(connection, since, until),
    )


def with_forecast(connection: Connection, card: Card) -> Card:
    members = judged_by_id(connection, list(card.intelligence.evidence))
    return replace(card, forecast=forecasts.latest(connection, (member for member, _ in members)))


def _most_important(cards: list[Card], limit: int | None) -> list[Card]:
    """The strongest and newest, mixed so that no one kind fills the page. Those to act on go first."""
    ranked = sorted(cards, key=lambda card: (-card.candidate.importance, -_day(card).toordinal()))
    if limit is not None and limit < len(ranked):
        chosen: list[Card] = []
        repeats: Counter[object] = Counter()

        def worth(card: Card) -> float:
            sameness = repeats[card.candidate.reason] + repeats[card.candidate.risk_family[:1]] / 2
            return card.candidate.importance - _SAMENESS_PENALTY * sameness

        while len(chosen) < limit:
            best = ranked.pop(max(range(len(ranked)), key=lambda index: worth(ranked[index])))
            repeats.update([best.candidate.reason, best.candidate.risk_family[:1]])
            chosen.append(best)
        ranked = chosen
    return sorted(ranked, key=lambda card: not card.needs_action)


def _days_revised(evidence: Evidence) -> list[date]:
    """Publishers also edit without a new stamp, so the day on which a poll noticed it counts too."""
    moments = evidence.current.revised, evidence.seen if evidence.source_id != IMPORT else None
    return [moment.date() for moment in moments if moment and evidence.revision > 1]


def _is_listed(card: Card) -> bool:
    return card.candidate.date is not None and card.candidate.date.basis == "database"


def _day(card: Card) -> date:
    return card.candidate.date.day if card.candidate.date else date.min


def _might_be_in(dated: Dated | None, since: date, until: date) -> bool:
    if dated is None:
        return True
    width = len(dated.iso())
    return not dated.can_be_news and since.isoformat()[:width] <= dated.iso() <= until.isoformat()[:width]
