"""Dates that remember how exact they are and where they came from."""

import re
from datetime import UTC, date, datetime, timedelta
from typing import Literal

from dateutil import parser

from vedette.schema.value import Value

Precision = Literal["day", "month", "year"]
# stated: by the publisher. identifier: read from an id or URL. database: the day a database took it in.
Basis = Literal["stated", "identifier", "database"]

_PARTIAL = re.compile(r"(\d{4})(?:-(\d\d?))?")
_AMBIGUOUS = re.compile(r"(0?[1-9]|1[0-2])[/.-](?!\1[/.-])(0?[1-9]|1[0-2])[/.-]\d{2,4}\b")
_SPAN = re.compile(r"(\d{1,4}) ?([smhdw])")
_UNIT_SECONDS = {"w": 604_800, "d": 86_400, "h": 3600, "m": 60, "s": 1}
_REAL_YEARS = range(1971, 9999)  # Databases write year 1, the epoch or 9999 for "unknown".


class Dated(Value):
    day: date
    precision: Precision = "day"
    basis: Basis = "stated"

    @property
    def can_be_news(self) -> bool:
        return self.precision == "day" and self.basis != "database"

    @property
    def doubt(self) -> tuple[bool, int]:
        """Sorts the more trustworthy date first."""
        return self.basis == "database", ("day", "month", "year").index(self.precision)

    def iso(self) -> str:
        return self.day.isoformat()[: {"day": 10, "month": 7, "year": 4}[self.precision]]

    def spelled(self) -> str:
        month = f"{self.day:%B %Y}"
        return {"day": f"{self.day.day} {month}", "month": month, "year": str(self.day.year)}[self.precision]

    def told(self) -> str:
        """Spelled so that a database's day is not taken for the disclosure."""
        return f"listed {self.spelled()}" if self.basis == "database" else self.spelled()


def now() -> datetime:
    return datetime.now(UTC)


def read_moment(raw: object) -> datetime | None:
    """A moment in UTC, or None for a blank or placeholder. Anything else is a ValueError."""
    written = _written(raw)
    if written is None:
        return None
    return written.astimezone(UTC) if written.tzinfo else written.replace(tzinfo=UTC)


def read_date(raw: object, basis: Basis = "stated") -> Dated | None:
    """The calendar date as its author wrote it, which may be only a month or a year."""
    if partial := _PARTIAL.fullmatch(str(raw).strip()):
        year, month = partial.groups()
        day = date(int(year), int(month or 1), 1)
        return Dated(day=day, precision="month" if month else "year", basis=basis)
    written = _written(raw)
    return Dated(day=written.date(), basis=basis) if written else None


def read_span(raw: object) -> timedelta:
    span = _SPAN.fullmatch(str(raw).strip().lower())
    if not span or not int(span[1]):
        raise ValueError(f"'{raw}' is not a span such as 30m, 6h, 1d or 2w")
    return timedelta(seconds=int(span[1]) * _UNIT_SECONDS[span[2]])


def spelled_span(span: timedelta) -> str:
    """As `read_span` takes it."""
    seconds = int(span.total_seconds())
    return next(f"{seconds // size}{unit}" for unit, size in _UNIT_SECONDS.items() if seconds % size == 0)


def to_the_minute(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%d %H:%M}"


def _written(raw: object) -> datetime | None:
    text = "" if raw is None else str(raw).strip()
    if not text:
        return None
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        moment = _spelled_out(text)
    return moment if moment.year in _REAL_YEARS else None


def _spelled_out(text: str) -> datetime:
    if _AMBIGUOUS.match(text):
        raise ValueError(f"'{text}' could be day or month first; write it as YYYY-MM-DD")
    try:
        # A part that the text lacks shows up as a difference between two defaults.
        first, second = (
            parser.parse(text, default=datetime(2000 + n, n, n, tzinfo=UTC), ignoretz=True) for n in (1, 3)
        )
    except (ValueError, OverflowError):
        raise ValueError(f"'{text[:40]}' is not a date") from None
    if first != second:
        raise ValueError(f"'{text[:40]}' is not a whole date")
    return first
