"""What a request comes back with: a reply, or a failure that says what kind it is."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime

import httpx

from vedette.schema.dates import now
from vedette.schema.vocabulary import Outcome
from vedette.sources.formats.decoding import decode
from vedette.sources.formats.walls import wall

_LONGEST_WAIT = 7 * 86_400
_EPOCH_SECONDS_FROM = 10**9
_VALIDATORS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}


class FetchError(Exception):
    """`retry` says that trying again at once may help; `final`, that the next run is unlikely to."""

    def __init__(
        self,
        cause: str,
        outcome: Outcome = Outcome.FAILED,
        *,
        retry: bool = False,
        final: bool = False,
        wait: float = 0,
        status: int | None = None,
    ) -> None:
        super().__init__(cause)
        self.outcome, self.retry, self.final, self.status = outcome, retry, final, status
        self.wait = min(wait, _LONGEST_WAIT)

    def about(self, what: str) -> "FetchError":
        self.args = (f"{what}: {self}",)
        return self


class Unreachable(FetchError):
    """No connection was made, so every other address at that host would fail alike."""


class OutOfTime(FetchError):
    """The poll's own deadline, which is no fault of the item that met it."""

    def __init__(self, cause: str = "ran out of time") -> None:
        super().__init__(cause)


@dataclass(frozen=True)
class Reply:
    url: str
    body: bytes
    charset: str | None = None
    status: int = 200
    headers: Mapping[str, str] = field(default_factory=dict)  # Names in lower case
    moved: bool = False  # It was redirected, and every hop said that this is permanent
    next_page: str | None = None

    @property
    def is_unchanged(self) -> bool:
        return self.status == httpx.codes.NOT_MODIFIED

    @property
    def text(self) -> str:
        return decode(self.body, self.charset)

    @property
    def validators(self) -> dict[str, str]:
        """The request headers that ask for this again only if it has changed."""
        given = {asking: self.headers.get(name, "") for name, asking in _VALIDATORS.items()}
        return {name: value for name, value in given.items() if value and value.isascii()}


def failure_of(reply: Reply) -> FetchError | None:
    status, headers = reply.status, reply.headers
    wait = _retry_after(headers.get("retry-after", "")) or _until_reset(headers)
    if found := _wall(reply):
        return FetchError(f"answered with {found}", Outcome.BLOCKED, wait=wait, status=status)
    if httpx.codes.is_success(status) or reply.is_unchanged:
        return None
    cause = f"HTTP {status} {httpx.codes.get_reason_phrase(status)}".strip()
    # arXiv throttles with 406, and GitHub with 403.
    if status in (406, 429) or (status in (403, 503) and wait):
        return throttled(cause, wait, status)
    if status in (401, 402, 403, 451):
        return FetchError(cause, Outcome.BLOCKED, status=status)
    return FetchError(cause, retry=status >= 500 or status == 408, final=status in (404, 410), status=status)


def throttled(cause: str, wait: float = 0, status: int | None = None) -> FetchError:
    size, unit = (3600, "hours") if wait >= 7200 else (60, "minutes") if wait >= 120 else (1, "s")
    asked = f"; asked to wait {wait / size:,.0f} {unit}" if wait else ""
    return FetchError(cause + asked, Outcome.THROTTLED, retry=True, wait=wait, status=status)


def _wall(reply: Reply) -> str | None:
    if reply.headers.get("cf-mitigated") == "challenge" or "x-amzn-waf-action" in reply.headers:
        return "a bot check"
    try:
        return wall(reply.text) if b"<" in reply.body[:100] and len(reply.body) < 2**20 else None
    except ValueError:
        return None


def _retry_after(header: str) -> float:
    try:
        if header.replace(".", "", 1).isdigit():
            return float(header)
        return max((parsedate_to_datetime(header) - now()).total_seconds(), 0)
    except (ValueError, TypeError):
        return 0


def _until_reset(headers: Mapping[str, str]) -> float:
    """For a spent budget. GitHub names the moment, and OpenAlex the seconds until then."""
    reset = headers.get("x-ratelimit-reset", "")
    if headers.get("x-ratelimit-remaining") != "0" or not reset.isdecimal():
        return 0
    return max(int(reset) - time.time(), 1) if int(reset) > _EPOCH_SECONDS_FROM else int(reset)
