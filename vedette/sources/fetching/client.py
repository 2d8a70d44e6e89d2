"""The one HTTP client: deadlines, a size cap, pacing for each host, and retries."""

import time
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from queue import SimpleQueue
from threading import Event, Thread
from urllib.parse import urljoin, urlsplit

import httpx
from tenacity import (
    RetryCallState,
    Retrying,
    retry_if_exception,
    stop_after_attempt,
    wait_exponential,
    wait_random,
)

from vedette import __version__
from vedette.guard.egress import Gate, Offline, Refused, endpoint
from vedette.guard.transport import GatedTransport, until
from vedette.schema.vocabulary import Outcome
from vedette.sources.fetching.pacing import take_turn
from vedette.sources.fetching.replies import FetchError, OutOfTime, Reply, Unreachable, failure_of
from vedette.sources.fetching.robots import AGENT, Fetch, Robots
from vedette.sources.formats.walls import is_login_url

_HEADERS = {
    "Accept": "application/atom+xml, application/rss+xml, application/json, text/html, */*;q=0.8",
    "Accept-Encoding": "gzip",
}
_ERROR_BYTES = 2**18  # Enough of an error page to tell a bot check by


@dataclass(frozen=True)
class Limits:
    connect_seconds: float = 5
    body_bytes: int = 32 * 2**20
    attempts: int = 3
    backoff_seconds: float = 1
    longest_wait_seconds: float = 30
    redirects: int = 5


@dataclass(frozen=True)
class Manner:
    """How one provider is asked."""

    pace: float = 0  # Seconds between requests to one host
    queue: str = ""  # Providers behind one host, such as a mirror, each take their own turns
    attempts: int | None = None
    seconds: float = 30  # For one request, its body included
    crawls: bool = False  # It reads pages rather than an API, so robots rules apply
    headers: Mapping[str, str] = field(default_factory=dict)
    credentials: Mapping[str, str] = field(default_factory=dict, repr=False)  # Never sent to another origin
    explain: Callable[[Reply], FetchError | None] = lambda _: None  # For its own ways of refusing

    def adding(self, headers: Mapping[str, str]) -> "Manner":
        return replace(self, headers={**self.headers, **headers})


class Client:
    """`folder` holds what processes share: each host's next turn and robots rules."""

    def __init__(
        self, gate: Gate, folder: Path, contact: str | None = None, limits: Limits | None = None
    ) -> None:
        self._gate, self._folder = gate, folder
        self._limits = limits or Limits()
        self._transport = GatedTransport(gate)
        about = "AI-security feed reader" + (f"; mailto:{contact}" if contact else "")
        self._http = httpx.Client(
            transport=self._transport,
            headers={"User-Agent": f"{AGENT}/{__version__} ({about})", **_HEADERS},
            timeout=httpx.Timeout(None, connect=self._limits.connect_seconds),
            trust_env=False,
        )
        self._robots = Robots(folder)
        self._closed = Event()

    def close(self) -> None:
        """Also ends the waits of polls that are still under way."""
        self._closed.set()
        self._http.close()

    def fetch(self, url: str, manner: Manner, deadline: float, question: object = None) -> Reply:
        """Before `deadline` (monotonic). A `question` is posted as JSON."""
        # A host that wants long pauses between requests wants longer ones after a refusal.
        unit = max(self._limits.backoff_seconds, manner.pace)
        backoff = wait_exponential(unit) + wait_random(0, unit)

        def wait(state: RetryCallState) -> float:
            error = state.outcome.exception() if state.outcome else None
            return max(backoff(state), error.wait if isinstance(error, FetchError) else 0)

        def would_wait_too_long(state: RetryCallState) -> bool:
            return state.upcoming_sleep > min(self._limits.longest_wait_seconds, deadline - time.monotonic())

        is_last = stop_after_attempt(manner.attempts or self._limits.attempts)
        retrying = Retrying(
            retry=retry_if_exception(lambda error: isinstance(error, FetchError) and error.retry),
            wait=wait,
            stop=lambda state: is_last(state) or would_wait_too_long(state),
            sleep=self._sleep,
            reraise=True,
        )
        return retrying(self._attempt, url, manner, deadline, question)

    def check_offline(self, url: str) -> None:
        try:
            self._gate.check_offline(endpoint(url)[0])
        except Offline as refusal:
            raise Unreachable(str(refusal), Outcome.SKIPPED) from None

    def sitemaps(self, url: str, manner: Manner, deadline: float) -> list[str]:
        """Those that the site's robots.txt names."""
        return list(self._robots.rules(url, self._for_robots(manner, deadline)).sitemaps)

    def reaches_any(self, urls: list[str], seconds: float = 4) -> bool:
        """Tells a machine with no network from sources that are each down, without waiting for each."""
        answers: SimpleQueue[bool] = SimpleQueue()
        for url in urls:
            Thread(
                target=lambda to=url: answers.put(self._transport.can_connect(to, seconds)), daemon=True
            ).start()
        return any(answers.get() for _ in urls)

    def _for_robots(self, manner: Manner, deadline: float) -> Fetch:
        return lambda url: self._attempt(url, Manner(seconds=manner.seconds), deadline, None)

    def _attempt(self, url: str, manner: Manner, deadline: float, question: object) -> Reply:
        try:
            reply = self._follow_redirects(url, manner, deadline, question)
        except Offline as refusal:
            raise Unreachable(str(refusal), Outcome.SKIPPED) from None
        except Refused as refusal:
            raise Unreachable(f"refused by the egress gate: {refusal}", final=True) from None
        except httpx.TimeoutException:
            raise OutOfTime() if time.monotonic() >= deadline else FetchError("timed out") from None
        except httpx.ConnectError as error:
            raise Unreachable(f"cannot connect: {error}") from None
        except (httpx.HTTPError, httpx.InvalidURL, zlib.error) as error:
            raise FetchError(f"broken reply: {error}", retry=True) from None
        if failure := manner.explain(reply) or failure_of(reply):
            raise failure
        return reply

    def _follow_redirects(self, asked: str, manner: Manner, deadline: float, question: object) -> Reply:
        url, hops = asked, list[int]()
        for _ in range(self._limits.redirects + 1):
            self._wait_turn(url, manner, deadline)
            headers = {**manner.headers, **(manner.credentials if endpoint(url) == endpoint(asked) else {})}
            method = "GET" if question is None else "POST"
            ends = min(deadline, time.monotonic() + manner.seconds)
            with until(ends), self._http.stream(method, url, headers=headers, json=question) as response:
                if not response.next_request:
                    return self._reply(url, response, moved=bool(hops) and set(hops) <= {301, 308})
                hops.append(response.status_code)
                url = str(response.next_request.url)
            if is_login_url(url) and not is_login_url(asked):
                raise FetchError("redirected to a login page", Outcome.BLOCKED, status=hops[-1])
        raise FetchError(f"more than {self._limits.redirects} redirects", status=hops[-1])

    def _reply(self, url: str, response: httpx.Response, moved: bool) -> Reply:
        onward = response.links.get("next", {}).get("url")
        # Credentials would go along to the next page.
        is_own = onward and urlsplit(urljoin(url, onward))[:2] == urlsplit(url)[:2]
        return Reply(
            url,
            self._read(response),
            response.charset_encoding,
            response.status_code,
            dict(response.headers),
            moved,
            urljoin(url, onward) if is_own else None,
        )

    def _wait_turn(self, url: str, manner: Manner, deadline: float) -> None:
        host = endpoint(url)
        self._gate.check_offline(host[0])
        delay = self._robots.admit(url, self._for_robots(manner, deadline)) if manner.crawls else 0
        wait = take_turn(
            self._folder, host, max(manner.pace, delay), deadline - time.monotonic(), manner.queue
        )
        if wait is None:
            raise OutOfTime(
                "ran out of time" + f"; robots.txt asks for {delay:g} s between requests" * (delay > 0)
            )
        self._sleep(wait)

    def _sleep(self, seconds: float) -> None:
        if self._closed.wait(max(seconds, 0)):
            raise OutOfTime("interrupted")

    def _read(self, response: httpx.Response) -> bytes:
        """Decompressed here, because httpx would inflate a bomb before its size could be checked."""
        encoding = response.headers.get("content-encoding", "").lower()
        inflater = (
            zlib.decompressobj(zlib.MAX_WBITS | 32) if encoding in ("gzip", "x-gzip", "deflate") else None
        )
        cap, body = self._limits.body_bytes if response.is_success else _ERROR_BYTES, bytearray()
        try:
            for chunk in response.iter_raw():
                body += inflater.decompress(chunk, cap + 1 - len(body)) if inflater else chunk
                if max(len(body), response.num_bytes_downloaded) > cap:
                    raise FetchError(f"larger than {cap / 2**20:g} MiB", status=response.status_code)
            if inflater and not inflater.eof:
                raise FetchError("broken reply: the compressed body is cut short", retry=True)
        except (FetchError, httpx.HTTPError, zlib.error):
            if response.is_success:  # Otherwise the status is the news, and the body only a hint.
                raise
        return bytes(body)
