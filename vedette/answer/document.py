"""Everything known of one document."""

import re
from dataclasses import asdict, dataclass
from textwrap import shorten

from sqlalchemy import Connection

from vedette.answer.cards import Card
from vedette.answer.changes import changes
from vedette.answer.export import export_line
from vedette.errors import VedetteError
from vedette.insight.flaws import rating
from vedette.ledger import evidence as documents
from vedette.ledger import forecasts
from vedette.ledger.evidence import Sighting
from vedette.schema.judgement import Decision
from vedette.schema.observation import Evidence, Forecast

_COMPARED = {"provider", "title", "text", "affected", "severity", "scores", "withdrawn"}


@dataclass(frozen=True)
class Score:
    by: str
    vector: str
    score: float | None
    severity: str | None


@dataclass(frozen=True)
class Document:
    evidence: Evidence
    decision: Decision
    lead: Decision
    card: Card | None
    same_work: list[Evidence]
    history: list[Sighting]
    forecast: Forecast | None

    def scores(self) -> list[Score]:
        """Every CVSS score of the flaw. One that names no author goes by the record that carries it."""
        records = [each for member in (self.evidence, *self.same_work) for each in member.standing]
        authors: dict[str, str] = {}
        for record in sorted(records, key=lambda each: not each.scorers):
            for vector in () if record.withdrawn else record.scores:
                by = " and ".join(who for who, given in record.scorers if given == vector)
                # NVD spells out the metrics that are not set.
                authors.setdefault(re.sub(r"/\w+:X\b", "", vector), by or f"{record.provider} {record.id}")
        return [Score(by, vector, *(rating(vector) or (None, None))) for vector, by in authors.items()]

    def as_json(self) -> dict[str, object]:
        changed = changes(self.history)
        history = [
            {
                "revision": each.revision,
                "seen": each.seen.isoformat(),
                "source": each.source_id,
                "provider": each.provider,
                "depth": each.observation.depth.value,
                "version": each.observation.version,
                "content_hash": each.content_hash,
                "change": changed.pop(each.revision or 0, None),
            }
            for each in self.history
        ]
        return (
            export_line(self.evidence, self.decision, self.lead)
            | self.evidence.current.model_dump(mode="json", include={"text", "authors", "venue", "affected"})
            | self.lead.model_dump(mode="json", include={"candidate", "intelligence"})
            | {"history": history, "scores": list(map(asdict, self.scores()))}
            | {"epss": self.forecast and asdict(self.forecast)}
            | {"beside": [each.model_dump(mode="json", include=_COMPARED) for each in self.evidence.beside]}
        )


def look_up(connection: Connection, name: str) -> Document:
    """By any of its names; failing that, by words that only one work holds."""
    matches = documents.judged_by_id(
        connection, documents.find(connection, name)[:1] or _by_words(connection, name)
    )
    if not matches:
        raise VedetteError(f"nothing in the ledger is called '{name}' or holds those words")
    matches = [match for match in matches if _bears(name, *match)] or matches
    if len({decision.work for _, decision in matches}) > 1:
        closest = "; ".join(f"{each.id} ({shorten(each.current.title, 40)})" for each, _ in matches[:3])
        raise VedetteError(f"several works hold '{name}'; show one by its id, such as {closest}")
    evidence, decision = chosen = max(matches, key=lambda match: match[0].id == match[1].work)
    others = documents.judged_by_id(connection, list(decision.same_work_as))
    lead = next(pair for pair in (chosen, *others) if pair[0].id == decision.work)
    history = documents.history(connection, evidence.id)
    same_work = [other for other, _ in others]
    forecast = forecasts.latest(connection, (evidence, *same_work))
    return Document(evidence, decision, lead[1], Card.of(*lead), same_work, history, forecast)


def _bears(name: str, evidence: Evidence, decision: Decision) -> bool:
    """The name heads its title, or is that of the attack, defense or benchmark that it introduces."""
    record = decision.intelligence
    methods = (record.attack_mechanism, record.benchmark, *record.mitigation) if record else ()
    names = [evidence.current.title.partition(":")[0], *(method.value for method in methods if method)]
    return name.casefold() in map(str.casefold, names)


def _by_words(connection: Connection, words: str) -> list[str]:
    """An id that a text mentions in passing does not make that text the thing asked for."""
    looks_like_id = " " not in words.strip() and any(character.isdigit() for character in words)
    return [] if looks_like_id else documents.search(connection, words, limit=20)
