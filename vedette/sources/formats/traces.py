"""What recognises a page after its address has changed. Traces are compared within one publisher only."""

import hashlib
import re
from urllib.parse import urlsplit

from vedette.schema.observation import UNPLACED, Observation
from vedette.schema.text import meaning

_LANGUAGE = re.compile(r"(zh|ja|ko|de|fr|es|pt|it|ru|ar|hi)([-_]\w{2,4})?")
_SHORTEST_TEXT = 300
_SHORTEST_GUID = 16  # A shorter one may be a position in the feed.


def traces(page: Observation, guid: str = "") -> tuple[str, ...]:
    """Its last path segment with its title and date, or with its text; and a feed's own id for it."""
    parts = urlsplit(page.id)
    if page.provider == UNPLACED or not parts.hostname or parts.fragment:
        return ()
    *folders, slug = parts.path.lower().split("/")
    # A translation may keep all three.
    languages = [each for each in folders if _LANGUAGE.fullmatch(each)]
    place = (page.venue or parts.hostname, languages, slug.removesuffix(".html"), parts.query)
    found = [
        page.published and (*place, meaning(page.title), page.published.iso()),
        # A site that is rebuilt may date its posts anew. Then more of the path must agree.
        slug.count("-") >= 2 and (*place, folders[-1:], re.findall(r"\d+", parts.path), meaning(page.title)),
        len(page.text) >= _SHORTEST_TEXT and (*place, meaning(page.text)),
        guid and (page.provider, guid, len(guid) < _SHORTEST_GUID and meaning(page.title)),
    ]
    return tuple(hashlib.sha256(repr(each).encode()).hexdigest()[:24] for each in found if each)
