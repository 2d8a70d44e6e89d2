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

HEADER = re.compile(r'\A\s*(?:"?#.*\n\s*)?"?cve"? ?([,;\t]) ?"?epss"? ?\1 ?"?percentile', re.IGNORECASE)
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
    header, dated = HEADER.match(text), _SCORE_DATE.search(text[:200])
    if not header:
        raise ValueError("not a file of EPSS scores: it has no columns cve, epss, percentile")
    if not dated:
        raise ValueError("EPSS scores without their first line, which gives the score_date")
    for number, cells in enumerate(csv.reader(text.split("\n"), delimiter=header[1]), 1):
        cells = [cell.strip().replace(",", ".") for cell in cells]
        if any(cells) and not cells[0].startswith("#") and cells[0].lower() != "cve":
            try:
                yield parse_forecast(
                    dict(zip(("cve", "epss", "percentile"), cells, strict=False), date=dated[1])
                )
            except ValidationError as error:
                yield Rejection(f"{name} line {number}", first_problem(error))
