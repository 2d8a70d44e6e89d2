"""What recognises a page after its address has changed. Traces are compared within one publisher only."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable
from urllib.parse import urlsplit

from vedette.schema.observation import UNPLACED, Observation, Trace
from vedette.schema.text import meaning

_LANGUAGE = re.compile(r"(zh|ja|ko|de|fr|es|pt|it|ru|ar|hi)([-_]\w{2,4})?")
_SHORTEST_TEXT = 300
_SHORTEST_GUID = 16  # A shorter one may be a position in the feed.


def slug_of(url: str) -> str:
    parts = urlsplit(url.lower())
    return parts.path.rstrip("/").rpartition("/")[2].removesuffix(".html") + (
        f"?{parts.query}" * bool(parts.query)
    )


def shared_slugs(ids: Iterable[str]) -> set[str]:
    """Pages that are listed side by side have not moved, however alike their names."""
    return {slug for slug, count in Counter(map(slug_of, set(ids))).items() if count > 1}


def traces(page: Observation, *, has_namesake: bool = False, guid: str = "") -> tuple[Trace, ...]:
    parts = urlsplit(page.id)
    if page.provider == UNPLACED or not parts.hostname or parts.fragment:
        return ()
    folders, title = parts.path.lower().split("/")[1:-1], meaning(page.title)
    # A translation may keep slug, title and date.
    place = (page.venue or parts.hostname, list(filter(_LANGUAGE.fullmatch, folders)), slug_of(page.id))
    shared = [
        guid and (page.provider, guid, len(guid) < _SHORTEST_GUID and title),
        len(page.text) >= _SHORTEST_TEXT and (*place, meaning(page.text)),
        page.published and not has_namesake and (*place, title, page.published.iso()),
    ]
    found = [Trace(_key(each), _key(each)) for each in shared if each]
    if has_namesake or not folders or slug_of(page.id).count("-") < 2:
        return tuple(found)
    # A rebuilt site may date its posts anew. Then the path must have only lost or gained its first folder.
    whole, inner = ((*place, title, each) for each in (folders, folders[1:]))
    lost, gained = Trace(_key("in", inner), _key("in", whole)), Trace(_key("at", whole), _key("at", inner))
    return (*found, lost, gained)


def _key(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]
