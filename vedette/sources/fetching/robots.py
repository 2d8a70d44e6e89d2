"""Each site's robots.txt, as RFC 9309 reads it, kept for a day."""

import os
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from threading import Lock
from urllib.parse import urljoin

from protego import Protego

from vedette.guard.egress import Endpoint, endpoint
from vedette.schema.vocabulary import Outcome
from vedette.sources.fetching.pacing import host_file
from vedette.sources.fetching.replies import FetchError, OutOfTime, Reply, Unreachable

AGENT = "Vedette"
_KEPT_SECONDS = 86_400
_MOST_BYTES = 512 * 1024

Fetch = Callable[[str], Reply]


class Robots:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._rules: dict[Endpoint, Protego] = {}
        self._fetched: set[Endpoint] = set()
        self._locks: defaultdict[Endpoint, Lock] = defaultdict(Lock)

    def admit(self, url: str, fetch: Fetch) -> float:
        """The delay that the site asks for between requests. A FetchError if the URL is disallowed."""
        rules = self.rules(url, fetch)
        if not rules.can_fetch(url, AGENT):
            raise FetchError("disallowed by robots.txt", Outcome.BLOCKED, final=True)
        return rules.crawl_delay(AGENT) or 0

    def rules(self, url: str, fetch: Fetch) -> Protego:
        host = endpoint(url)
        with self._locks[host]:
            file = host_file(self._folder, host, "robots")
            if (
                host not in self._rules
                and file.exists()
                and time.time() - file.stat().st_mtime < _KEPT_SECONDS
            ):
                self._rules[host] = Protego.parse(file.read_text("utf-8"))
            # A refusal rests on this run's copy, so that a site which opens up is read at once.
            if host not in self._fetched and not (
                host in self._rules and self._rules[host].can_fetch(url, AGENT)
            ):
                self._rules[host] = Protego.parse(_download(urljoin(url, "/robots.txt"), fetch, file))
                self._fetched.add(host)
            return self._rules[host]


def _download(url: str, fetch: Fetch, file: Path) -> str:
    try:
        text = fetch(url).body[:_MOST_BYTES].decode("utf-8-sig", "replace")
    except (OutOfTime, Unreachable):
        raise
    except FetchError as error:
        if error.retry or error.status is None:
            # Rules that cannot be reached are not absent. The last copy stands, or else nothing is allowed.
            if file.exists() and error.outcome != Outcome.THROTTLED:
                return file.read_text("utf-8")
            raise error.about("robots.txt") from None
        text = ""
    draft = file.with_suffix(f".{os.getpid()}")
    draft.write_text(text, "utf-8")
    draft.replace(file)
    return text
