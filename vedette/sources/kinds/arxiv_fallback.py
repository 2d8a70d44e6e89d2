"""arXiv's other channels, for when its API is throttling."""

from collections.abc import Iterator
from datetime import date
from urllib.parse import urlencode, urljoin, urlsplit

from vedette.schema.observation import Record, Rejection
from vedette.sources.clusters import CATEGORIES
from vedette.sources.fetching.replies import FetchError
from vedette.sources.formats.arxiv_fallback import parse_announcements, parse_harvest
from vedette.sources.poll import Poll
from vedette.sources.scholarly.manners import ARXIV


def read_instead(poll: Poll, since: date) -> Iterator[Record | Rejection]:
    """OAI-PMH, which can cover a gap; failing that, today's announcements. Both list whole categories."""
    for name, items in (("OAI-PMH", _harvest(poll, since)), ("RSS", _announcements(poll))):
        poll.progress(f"the API is throttling; reading {name}")
        try:
            yield from (item for item in items if isinstance(item, Rejection) or poll.wants(item.observation))
        except (FetchError, ValueError) as error:
            poll.missed(name, error)
        else:
            poll.missed("the API", f"{name} was read in its place")
            return


def _harvest(poll: Poll, since: date) -> Iterator[Record | Rejection]:
    for category in CATEGORIES:
        query = {"metadataPrefix": "arXivRaw", "set": f"cs:{category.replace('.', ':')}", "from": str(since)}
        while query:
            url = _address(poll, "oaipmh", "/oai?" + urlencode({"verb": "ListRecords", **query}))
            harvest = parse_harvest(poll.get(url, ARXIV).body)
            yield from harvest.items
            is_last = harvest.token in (None, query.get("resumptionToken"))
            query = {} if is_last else {"resumptionToken": str(harvest.token)}


def _announcements(poll: Poll) -> Iterator[Record | Rejection]:
    yield from parse_announcements(
        poll.get(_address(poll, "rss", f"/rss/{'+'.join(CATEGORIES)}"), ARXIV).body
    )


def _address(poll: Poll, host: str, path: str) -> str:
    """A mirror is asked for all three at its own origin."""
    is_arxiv = (urlsplit(poll.source.url).hostname or "").endswith(".arxiv.org")
    return urljoin(f"https://{host}.arxiv.org" if is_arxiv else poll.source.url, path)
