"""How each index is addressed, by polls and by searches alike."""

from vedette.schema.vocabulary import Outcome
from vedette.settings import Settings
from vedette.sources.fetching.client import Manner
from vedette.sources.fetching.replies import FetchError, Reply, throttled
from vedette.sources.formats.records import load_json

ARXIV = Manner(pace=3, queue="arxiv")


def crossref(settings: Settings) -> Manner:
    key = _credentials(settings, "crossref", "Crossref-Plus-API-Token")
    return Manner(pace=0.4 if settings.contact else 1.1, queue="crossref", credentials=key)


def openalex(settings: Settings) -> Manner:
    key = _credentials(settings, "openalex")
    return Manner(pace=0.2, queue="openalex", credentials=key, explain=_openalex_refusal)


def openalex_budget(settings: Settings) -> int:
    return 1000 if settings.openalex_key else 100


def semanticscholar(settings: Settings) -> Manner:
    key = _credentials(settings, "semanticscholar", "x-api-key", scheme="")
    return Manner(pace=1.1, queue="semanticscholar", credentials=key)


def openreview(settings: Settings) -> Manner:
    return Manner(pace=1, queue="openreview", credentials=_credentials(settings, "openreview"))


def web(settings: Settings) -> Manner:
    """Brave takes its key in a header of its own."""
    keys = _credentials(settings, "web") | _credentials(settings, "web", "X-Subscription-Token", scheme="")
    return Manner(pace=1, queue="web", credentials=keys)


def _credentials(
    settings: Settings, provider: str, header: str = "Authorization", scheme: str = "Bearer "
) -> dict[str, str]:
    key = settings.provider_key(provider)
    return {header: scheme + key} if key else {}


def _openalex_refusal(reply: Reply) -> FetchError | None:
    """429 also means that a feature is not free, which no wait will change."""
    try:
        said = load_json(reply.text) if reply.status in (429, 503) else None
    except ValueError:
        return None
    if not isinstance(said, dict):
        return None
    if said.get("error") == "Plan upgrade required":
        return FetchError("OpenAlex wants a paid plan for this query", Outcome.BLOCKED, status=reply.status)
    if isinstance(wait := said.get("retryAfter"), int) and "retry-after" not in reply.headers:
        return throttled(f"HTTP {reply.status}", wait, reply.status)
    return None
