"""Kind `cve`: the CVE list's log of changes, or one record of CVE Services."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import urljoin, urlsplit

from vedette.schema.identifiers import CVE_ID
from vedette.schema.observation import Item
from vedette.sources.formats.cve import parse_cve
from vedette.sources.formats.records import load_json
from vedette.sources.kinds.stamped import FILES, changed_since_horizon, one_record, read_records
from vedette.sources.poll import Poll


def poll_cve(poll: Poll) -> Iterator[Item]:
    url = poll.source.url
    if single := CVE_ID.search(urlsplit(url).path):
        poll.listed = 1
        yield from one_record(poll, url, single[0], parse_cve)
    elif reply := poll.get_if_changed(url, FILES):
        listed = _listed(load_json(reply.text))
        poll.listed = len(listed)
        _notice_gap(poll, listed)
        wanted = {name: listed[name] for name in changed_since_horizon(poll, listed)}
        poll.state["read"] = {name: stamp for name, stamp in poll.state["read"].items() if name in listed}
        yield from read_records(poll, wanted, lambda name: _address(url, name), parse_cve)
        if not (poll.gaps or poll.waiting):
            poll.remember(url, reply, len(listed), 0)


def _listed(log: Any) -> dict[str, str]:
    if not isinstance(log, list) or not all(isinstance(each, dict) and "fetchTime" in each for each in log):
        raise ValueError("the reply is not the CVE list's deltaLog.json")
    return {
        change["cveId"]: str(batch["fetchTime"])
        for batch in sorted(log, key=lambda each: str(each["fetchTime"]))
        for change in (*batch.get("new", ()), *batch.get("updated", ()))
        if CVE_ID.fullmatch(str(change.get("cveId")))
    }


def _notice_gap(poll: Poll, listed: dict[str, str]) -> None:
    """The log holds about a month."""
    if not listed:
        return
    needed, oldest = str(poll.around.since or poll.state.get("newest", "")), min(listed.values())
    if needed and needed[:10] < oldest[:10]:
        poll.remarks.append(
            f"its log no longer covers {needed[:10]} to {oldest[:10]}; a backfill of NVD does"
        )
    poll.state["newest"] = max(listed.values())


def _address(log: str, cve: str) -> str:
    """Derived from the id, since a link in the log could lead anywhere."""
    _, year, number = cve.split("-")
    return urljoin(log, f"./{year}/{int(number) // 1000}xxx/{cve}.json")
