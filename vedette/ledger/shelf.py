"""What a poll may ask of the ledger."""

from collections.abc import Iterable
from dataclasses import dataclass

from sqlalchemy import select, text
from sqlmodel import col

from vedette.ledger import evidence
from vedette.ledger.database import Ledger
from vedette.ledger.tables import NameRow
from vedette.schema.identifiers import lookup_key
from vedette.schema.observation import Observation
from vedette.schema.vocabulary import Form

_RELEVANT = " FROM evidence JOIN decision ON decision.id = evidence.decision_id"


@dataclass(frozen=True)
class Shelf:
    ledger: Ledger

    def knows(self, names: Iterable[str]) -> bool:
        query = select(NameRow).where(col(NameRow.key).in_({lookup_key(name) for name in names})).limit(1)
        with self.ledger.reading() as connection:
            return connection.execute(query).first() is not None

    def current(self, name: str) -> Observation | None:
        with self.ledger.reading() as connection:
            found = evidence.judged_by_id(connection, evidence.find(connection, name)[:1])
        return found[0][0].current if found else None

    def last_body(self, name: str, source_id: str) -> bytes | None:
        """The bytes of the page as this source last fetched it."""
        with self.ledger.reading() as connection:
            history = (
                each
                for held in evidence.find(connection, name)[:1]
                for each in evidence.history(connection, held)
            )
            own = [
                each
                for each in history
                if each.source_id == source_id and each.observation.provider == "page"
            ]
            return evidence.raw_body(connection, own[-1].body_hash) if own else None

    def preprints(self) -> dict[str, bool]:
        """The relevant arXiv ids, in order, and whether each is promoted."""
        query = f"SELECT evidence.id, promoted {_RELEVANT} WHERE relevant AND evidence.id GLOB 'arxiv:*'"
        with self.ledger.reading() as connection:
            return {row.id: row.promoted for row in connection.execute(text(f"{query} ORDER BY 1"))}

    def papers(self) -> list[Observation]:
        """The relevant ones, once under each title that they have had."""
        with self.ledger.reading() as connection:
            return [
                each.current.model_copy(update={"title": title})
                for each, _ in evidence.judged(connection, relevant_only=True)
                if each.current.form == Form.PAPER
                for title in (each.current.title, *each.former_titles)
            ]

    def cves(self) -> list[str]:
        """Those that a relevant advisory bears as its id or an alias."""
        query = (
            f"SELECT DISTINCT upper(key) {_RELEVANT} JOIN name ON name.evidence_id = evidence.id"
            " WHERE relevant AND key GLOB 'cve-*' ORDER BY 1"
        )
        with self.ledger.reading() as connection:
            return list(connection.scalars(text(query)))
