"""One record at a time, so that a bad one costs only itself."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from pydantic import ValidationError

from vedette.errors import first_problem
from vedette.schema.observation import Forecast, Item, Observation, Record, Rejection

Parser = Callable[[dict[str, Any]], Observation | Forecast | None]
"""None is for a sound record of a kind that Vedette does not keep."""

_JSON = re.compile(r'\s*(\{\s*["}]|\[\s*[{\]])')
_ID_KEYS = ("id", "arxiv_id", "published_id", "ghsa_id", "cveID", "DOI")


def is_json(text: str) -> bool:
    """By how it opens, which also tells it from Markdown that opens with a link."""
    return bool(_JSON.match(text))


def load_json(text: str) -> Any:
    try:
        return json.loads(text, parse_float=str, strict=False)
    except json.JSONDecodeError as error:
        line = f"line {error.lineno}, " if "\n" in text else ""
        cause = re.sub(r"( starting)? at$", "", error.msg)
        raise ValueError(f"not valid JSON at {line}column {error.colno}: {cause}") from None
    except RecursionError:
        raise ValueError("JSON nested too deeply") from None


def attempt(parse: Callable[[], Observation], raw: bytes, name: str) -> Record | Rejection:
    try:
        return Record(parse(), raw)
    except (ValueError, OverflowError) as error:
        return _rejection(name, error)


def parse_one(parse: Parser, record: Any, raw: bytes, name: str) -> Iterator[Item]:
    if not isinstance(record, dict):
        yield Rejection(name, "not a record with named fields")
        return
    own_id = next((record[key][:60] for key in _ID_KEYS if isinstance(record.get(key), str)), "")
    try:
        parsed = parse(record)
    except (ValueError, OverflowError) as error:
        yield _rejection(f"{name} ({own_id})" if own_id not in name else name, error)
    else:
        if parsed:
            yield Record(parsed, raw) if isinstance(parsed, Observation) else parsed


def parse_each(parse: Parser, records: Iterable[Any], raw: bytes, name: str = "") -> Iterator[Item]:
    for number, record in enumerate(records, 1):
        yield from parse_one(parse, record, raw, f"{name} record {number}".strip())


def _rejection(name: str, error: Exception) -> Rejection:
    return Rejection(name, first_problem(error) if isinstance(error, ValidationError) else str(error))
