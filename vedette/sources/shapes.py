"""Reading a provider's JSON reply, whose status of 200 proves little."""

from typing import Any

from vedette.schema.observation import Item
from vedette.sources.fetching.replies import Reply
from vedette.sources.formats.records import Parser, load_json, parse_each


def json_reply(reply: Reply, provider: str) -> Any:
    if reply.body.lstrip().startswith(b"<"):
        raise ValueError(f"not a reply of {provider}: it is an HTML page")
    return load_json(reply.text)


def json_object(reply: Reply, key: str, provider: str) -> dict[str, Any]:
    document = json_reply(reply, provider)
    if not isinstance(document, dict) or document.get(key) is None:
        raise ValueError(f"not a reply of {provider}: it has no '{key}'")
    return document


def checked(records: Any, is_first: bool, total: Any, provider: str) -> list[Any]:
    if not isinstance(records, list):
        raise ValueError(f"not a list of results from {provider}")
    if not records and is_first and total:
        raise ValueError(f"{provider} returned an empty page, of {total} results")
    return records


def parsed(parse: Parser, records: list[Any], reply: Reply) -> list[Item]:
    """A null stands for an id that the provider does not know."""
    return list(parse_each(parse, filter(None, records), reply.body))
