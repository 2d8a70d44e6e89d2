"""When each work was last looked up."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, select
from sqlalchemy.dialects.sqlite import insert

from vedette.ledger.database import Ledger
from vedette.ledger.tables import RecheckRow
from vedette.schema.dates import now


@dataclass(frozen=True)
class Turns:
    checks: int = 0
    checked: datetime | None = None
    tried: str = ""

    @property
    def failed(self) -> str:
        """When the last try was, if it did not count."""
        return "" if self.checked and self.checked.isoformat() == self.tried else self.tried


def all_turns(connection: Connection) -> dict[str, Turns]:
    return {
        row.work: Turns(row.checks, row.checked and datetime.fromisoformat(row.checked), row.tried)
        for row in connection.execute(select(RecheckRow))
    }


def record_turn(ledger: Ledger, work: str, is_complete: bool) -> None:
    moment = now().isoformat()
    first = {"checks": int(is_complete), "checked": moment if is_complete else None, "tried": moment}
    later = {"tried": moment} | ({"checks": RecheckRow.checks + 1, "checked": moment} if is_complete else {})
    with ledger.writing() as connection:
        connection.execute(
            insert(RecheckRow).values(work=work, **first).on_conflict_do_update(["work"], set_=later)
        )
