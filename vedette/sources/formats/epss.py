"""EPSS scores: the daily CSV file, and rows of FIRST's API."""

import csv
import re
from collections.abc import Iterator
from datetime import date
from typing import Any

from pydantic import Field, ValidationError

from vedette.errors import first_problem
from vedette.schema.observation import Forecast, Rejection
from vedette.sources.formats.cve import CVE_PATTERN
from vedette.sources.formats.wire import Wire

_COLUMN = r'"? ?(?:cve|epss|percentile) ?"?'
# A spreadsheet may have put a few lines above it, and the columns in another order.
HEADER = re.compile(
    rf"\A(?:.*\n){{0,8}}?(?P<names>{_COLUMN}(?P<mark>[,;\t]){_COLUMN}(?P=mark){_COLUMN}.*)", re.I
)
_SCORE_DATE = re.compile(r"score_date:(\d{4}-\d\d-\d\d)")


class _Row(Wire):
    cve: str = Field(pattern=CVE_PATTERN)
    epss: float = Field(ge=0, le=1)
    percentile: float = Field(ge=0, le=1)
    day: date = Field(alias="date")


def parse_forecast(record: dict[str, Any]) -> Forecast:
    row = _Row.model_validate(record)
    return Forecast(row.cve.strip().upper(), row.day, row.epss, row.percentile)


def parse_scores(text: str, name: str) -> Iterator[Forecast | Rejection]:
    header, dated = HEADER.match(text), _SCORE_DATE.search(text[:1000])
    if not header:
        raise ValueError("not a file of EPSS scores: it has no columns cve, epss, percentile")
    if not dated:
        raise ValueError("EPSS scores without their first line, which gives the score_date")
    skipped = text.count("\n", 0, header.start("names"))
    names, *rows = csv.reader(text.split("\n")[skipped:], delimiter=header["mark"])
    names = [each.strip().lower() for each in names]
    for number, cells in enumerate(rows, skipped + 2):
        row = {key: cell.strip().replace(",", ".") for key, cell in zip(names, cells, strict=False)}
        if any(row.values()) and row.get("cve", "").lower() != "cve" and not cells[0].startswith("#"):
            try:
                yield parse_forecast({"date": dated[1]} | row)
            except ValidationError as error:
                yield Rejection(f"{name} line {number}", first_problem(error))
