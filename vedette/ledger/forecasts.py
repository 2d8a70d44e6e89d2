"""EPSS scores. They are looked up when an advisory is shown, and never revise or re-judge it."""

from collections.abc import Iterable
from datetime import date

from sqlalchemy import Connection, select
from sqlalchemy.dialects.sqlite import insert
from sqlmodel import col

from vedette.ledger.tables import ForecastRow
from vedette.schema.observation import Evidence, Forecast


def add(connection: Connection, forecasts: list[Forecast]) -> list[bool]:
    """For each, whether it is the first score of its flaw."""
    if not forecasts:
        return []
    cve = col(ForecastRow.cve)
    scored = set(connection.scalars(select(cve).distinct().where(cve.in_({each.cve for each in forecasts}))))
    rows = [
        {
            "cve": each.cve,
            "day": each.day.isoformat(),
            "probability": each.probability,
            "percentile": each.percentile,
        }
        for each in forecasts
    ]
    connection.execute(insert(ForecastRow).on_conflict_do_nothing(), rows)
    return [each.cve not in scored for each in forecasts]


def latest(connection: Connection, work: Iterable[Evidence]) -> Forecast | None:
    """The newest score of a flaw with these documents; of several CVEs, the highest."""
    names = {name for member in work for name in (member.id, *member.identifiers)}
    query = select(ForecastRow).where(col(ForecastRow.cve).in_(names))
    newest_first = query.order_by(col(ForecastRow.day).desc(), col(ForecastRow.probability).desc())
    row = connection.execute(newest_first.limit(1)).first()
    return Forecast(row.cve, date.fromisoformat(row.day), row.probability, row.percentile) if row else None
