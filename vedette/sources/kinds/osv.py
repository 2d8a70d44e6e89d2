"""Kind `osv`: a folder of the OSV bucket, the API for named packages, or one record."""

import re
from collections.abc import Iterator
from urllib.parse import quote, urljoin, urlsplit

from vedette.schema.dates import read_moment
from vedette.schema.observation import Item, Record
from vedette.sources.fetching.replies import FetchError
from vedette.sources.formats.osv import parse_advisory
from vedette.sources.formats.records import load_json, parse_each
from vedette.sources.kinds.stamped import FILES, changed_since_horizon, one_record, read_records
from vedette.sources.poll import Poll

RECHECKED = 200
_ROW = re.compile(r"(\d{4}-[\dT:.+ Z-]+),((?:[^/,.][^/,]*/)?\w[\w.:-]*)")


def poll_osv(poll: Poll) -> Iterator[Item]:
    url = poll.source.url
    path = urlsplit(url).path
    if path.endswith(".json") or "/v1/vulns/" in path:
        poll.listed = 1
        return one_record(poll, url, path.rpartition("/")[2], parse_advisory)
    if path.rstrip("/").endswith(("/v1", "/v1/query")) and not poll.source.packages:
        raise ValueError('the OSV API is asked by package; add packages = ["PyPI/name"]')
    return _packages(poll) if poll.source.packages else _bucket(poll)


def _bucket(poll: Poll) -> Iterator[Item]:
    url = poll.source.url
    listing = url if urlsplit(url).path.endswith(".csv") else f"{url.rstrip('/')}/modified_id.csv"
    poll.progress("reading the list")
    read: dict[str, str] = poll.state.setdefault("read", {})
    if reply := poll.get_if_changed(listing, FILES):
        listed = _listed(poll, reply.text)
        poll.listed, changed = len(listed), changed_since_horizon(poll, listed)
        poll.state.pop("replies", None)
    else:
        listed, changed = dict(read), []
    # Text can change while `modified` does not, so held records are also read again, in turn.
    held = [name for name, stamp in read.items() if listed.get(name) == stamp]
    again = held if poll.around.recheck else held[:RECHECKED]
    wanted = {name: listed[name] for name in changed + again}
    yield from read_records(
        poll, wanted, lambda name: urljoin(listing, f"./{quote(name)}.json"), parse_advisory
    )
    if reply and listed and not (poll.gaps or poll.waiting):
        for name in sorted(read.keys() - listed.keys())[:RECHECKED]:
            # A withdrawn record that names no package any more is moved to this folder.
            yield from _dropped(poll, urljoin(listing, f"../{quote('[EMPTY]')}/{quote(name)}.json"), name)
            del read[name]
        poll.remember(listing, reply, len(listed), 0)


def _listed(poll: Poll, text: str) -> dict[str, str]:
    """Each record's time of modification."""
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    rows = [row for line in lines if (row := _ROW.fullmatch(line))]
    if lines and not rows:
        raise ValueError("the reply is not an OSV list of modified records")
    if len(rows) < len(lines):
        poll.missed("the list", f"{len(lines) - len(rows)} of its lines are not 'time,id'")
    ours = (row for row in rows if row[2].rpartition("/")[2].startswith(poll.source.prefixes))
    return {row[2]: moment.isoformat() if (moment := read_moment(row[1])) else "" for row in ours}


def _packages(poll: Poll) -> Iterator[Item]:
    api = poll.url("/v1").rstrip("/").removesuffix("/query")
    known: dict[str, list[str]] = poll.state.setdefault("packages", {})
    for package in poll.in_turn(poll.source.packages):
        poll.progress(package)
        try:
            items = list(_query(poll, api, package))
            poll.listed += len(items)
            yield from items
            ids = [item.observation.id for item in items if isinstance(item, Record)]
            # A query leaves out what was withdrawn.
            for name in set(known.get(package, ())) - set(ids):
                yield from _dropped(poll, f"{api}/vulns/{quote(name)}", name)
        except (FetchError, ValueError) as error:
            poll.missed_unless_refused(package, error)
        else:
            known[package] = ids


def _query(poll: Poll, api: str, package: str) -> Iterator[Item]:
    ecosystem, _, name = package.partition("/")
    tokens: list[str] = []
    while True:
        question = {"package": {"ecosystem": ecosystem, "name": name}} | (
            {"page_token": tokens[-1]} if tokens else {}
        )
        reply = poll.get(f"{api}/query", FILES, question)
        page = load_json(reply.text)
        if not isinstance(page, dict) or page.keys() & {"code", "error"}:
            raise ValueError("not a reply of the OSV API")
        yield from parse_each(parse_advisory, page.get("vulns") or (), reply.body, package)
        if not page.get("next_page_token") or page["next_page_token"] in tokens:
            return
        tokens.append(page["next_page_token"])


def _dropped(poll: Poll, url: str, name: str) -> Iterator[Item]:
    try:
        yield from one_record(poll, url, name, parse_advisory)
    except FetchError as error:
        if not error.final:
            raise
        poll.remarks.append(f"{name} is gone ({error}); its text is kept")
