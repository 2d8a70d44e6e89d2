"""Kinds `github` and `avid`: advisories through GitHub's REST API."""

import re
from collections.abc import Iterator
from datetime import timedelta
from typing import Any
from urllib.parse import quote, urlsplit

from vedette.schema.observation import Item, Rejection
from vedette.schema.vocabulary import Outcome
from vedette.sources.fetching.client import Manner
from vedette.sources.fetching.replies import FetchError, OutOfTime, Reply, throttled
from vedette.sources.formats.avid import parse_avid
from vedette.sources.formats.github import parse_github
from vedette.sources.formats.records import load_json, parse_each
from vedette.sources.kinds.stamped import read_records
from vedette.sources.poll import Poll
from vedette.sources.shapes import json_object
from vedette.sources.windows import Reach, windows

REACH = Reach(first=timedelta(days=7), overlap=timedelta(days=1))
_HEADERS = {"Accept": "application/vnd.github+json", "X-GitHub-Api-Version": "2022-11-28"}
_NEWEST_FIRST = {"sort": "updated", "direction": "desc", "per_page": 100}
_AVID_FILE = re.compile(r"(reports|vulnerabilities)/\d{4}/AVID-[\w-]+\.json")


def poll_github(poll: Poll) -> Iterator[Item]:
    if "/security-advisories" in poll.source.url:
        return _repository(poll, poll.url("", **_NEWEST_FIRST))
    return _repositories(poll) if poll.source.repositories else _database(poll)


def poll_avid(poll: Poll) -> Iterator[Item]:
    """The tree of AVID's repository gives each file's hash, and `link` where the files are."""
    url, link = poll.source.url, poll.source.link
    if not link:
        raise ValueError("a source of kind avid needs a 'link' to its files")
    if reply := poll.get_if_changed(url, _manner(poll)):
        tree = json_object(reply, "tree", "GitHub")
        if tree.get("truncated"):
            poll.missed("the tree", "GitHub lists only a part of it")
        listed = {each["path"]: each["sha"] for each in tree["tree"] if _AVID_FILE.fullmatch(each["path"])}
        poll.listed, read = len(listed), poll.state.get("read", {})
        newest_first = sorted(listed, key=lambda path: path.rpartition("/")[2], reverse=True)
        wanted = {path: listed[path] for path in newest_first if read.get(path) != listed[path]}
        yield from read_records(poll, wanted, lambda path: link.replace("{slug}", path), parse_avid)
        if not (poll.gaps or poll.waiting):
            poll.remember(url, reply, len(listed), 0)


def _database(poll: Poll) -> Iterator[Item]:
    for window in windows(poll, "modified", REACH):
        first = poll.url("/advisories", modified=f">={window.start:%Y-%m-%d}", **_NEWEST_FIRST)
        # A cursor that fails is forgotten, since it may have gone stale.
        url, seen = window.place.pop("next", first), set()
        while url and url not in seen:
            seen.add(url)
            poll.progress(f"{poll.listed:,} advisories")
            try:
                reply = poll.get(url, _manner(poll))
            except FetchError as error:
                if isinstance(error, OutOfTime) or error.outcome == Outcome.THROTTLED:
                    window.place["next"] = url
                raise
            yield from _advisories(poll, reply)
            url = reply.next_page


def _repositories(poll: Poll) -> Iterator[Item]:
    """An advisory can be here weeks before it reaches the database, or never reach it."""
    parts = urlsplit(poll.source.url)
    for name in poll.in_turn(poll.source.repositories):
        poll.progress(name)
        path = f"{parts.path.rstrip('/')}/repos/{quote(name)}/security-advisories"
        try:
            yield from _repository(poll, urlsplit(poll.url("", **_NEWEST_FIRST))._replace(path=path).geturl())
        except (FetchError, ValueError) as error:
            poll.missed_unless_refused(name, error)


def _repository(poll: Poll, url: str) -> Iterator[Item]:
    """Any change brings an advisory to the first page, so an unchanged first page settles it."""
    if first := poll.get_if_changed(url, _manner(poll)):
        reply, seen, items = first, {url}, list(_advisories(poll, first))
        yield from items
        while reply.next_page and reply.next_page not in seen:
            seen.add(reply.next_page)
            reply = poll.get(reply.next_page, _manner(poll))
            more = list(_advisories(poll, reply))
            yield from more
            items += more
        if not any(isinstance(item, Rejection) for item in items):
            poll.remember(url, first, len(items), len(items))


def _advisories(poll: Poll, reply: Reply) -> Iterator[Item]:
    page: Any = load_json(reply.text)
    records = [page] if isinstance(page, dict) and "ghsa_id" in page else page
    if not isinstance(records, list):
        raise ValueError("not a list of GitHub advisories")
    # With a maintainer's key, a repository also lists drafts, which are nobody else's business.
    public = [
        each
        for each in records
        if not isinstance(each, dict) or each.get("state") not in ("draft", "triage", "closed")
    ]
    poll.listed += len(public)
    return parse_each(parse_github, public, reply.body)


def _manner(poll: Poll) -> Manner:
    key = poll.around.settings.provider_key("github")
    credentials = {"Authorization": f"Bearer {key}"} if key else {}
    return Manner(pace=0.5, headers=_HEADERS, credentials=credentials, explain=_refusal)


def _refusal(reply: Reply) -> FetchError | None:
    says_until_when = "retry-after" in reply.headers or reply.headers.get("x-ratelimit-remaining") == "0"
    if reply.status == 403 and b"rate limit" in reply.body and not says_until_when:
        return throttled("HTTP 403, over GitHub's rate limit", 60, 403)
    return None
