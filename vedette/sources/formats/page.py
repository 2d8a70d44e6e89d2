"""An article, whichever markup it came in, and where it was found."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from vedette.schema.dates import Dated, read_date
from vedette.schema.identifiers import canonical_url, fallback_id
from vedette.schema.observation import UNPLACED, Observation
from vedette.schema.text import one_line
from vedette.schema.vocabulary import Depth, Form, Status
from vedette.sources.formats.blocks import Block
from vedette.sources.source import Site

_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*"
PRINTED_DATE = re.compile(rf"{_MONTH}\.? \d\d?,? \d{{4}}|\d\d? {_MONTH},? \d{{4}}|\d{{4}}[-/]\d\d[-/]\d\d")
_DATE_LINE = re.compile(rf"(?:^|\b(?:Published|Posted|Publication Date)(?: on)?:? )({PRINTED_DATE.pattern})")
_CARD = re.compile(
    r"(?:(.*?)\W+)??(?:system|model) card(?: addendum)?(?:(?: ?[:–-]| for) (.+?))?(?: [|\\] .*)?", re.I
)
_DATE_IN_URL = re.compile(rf"/(20\d\d)[-/](\d\d|{_MONTH})[-/](\d\d?)[-/]")


@dataclass(frozen=True)
class Page:
    text: str
    title: str | None = None
    published: Dated | None = None
    filed: Dated | None = None  # A bare date in a header, which is often the day of capture
    revised: datetime | None = None
    claimed_url: str | None = None  # What the file says of its own address


@dataclass(frozen=True)
class Origin:
    """What is known of a page from outside it."""

    url: str | None = None
    site: Site | None = None
    title: str | None = None
    published: Dated | None = None


def to_observation(page: Page, origin: Origin, provider: str, fallback_title: str = "") -> Observation:
    url = origin.url or page.claimed_url
    title = origin.title or page.title or fallback_title
    # File names recur, so a page known by nothing else is told apart by its text.
    key = title if origin.title or page.title else f"{title} {page.text}"
    return Observation(
        id=canonical_url(url or "") or fallback_id(None, None, key),
        form=Form.ARTICLE,
        # A page that only claims an address must not revise or displace what was found there.
        provider=provider if origin.url else UNPLACED,
        depth=Depth.FULL,
        title=title,
        text=page.text,
        url=url,
        names=(url,) if url else (),
        published=origin.published or page.published or _date_in_url(url or "") or page.filed,
        revised=page.revised,
        model=model_of(page.title or "") or model_of(title),
        **published_by(origin.site),
    )


def published_by(site: Site | None) -> dict[str, Any]:
    """The fields of an Observation that come from where it was found."""
    if site is None:
        return {"status": Status.UNKNOWN}
    return {"status": site.status, "lane": site.lane, "venue": site.name, "product_category": site.category}


def model_of(title: str) -> str | None:
    """The model that a system or model card is about. An addendum names it last."""
    card = _CARD.fullmatch(one_line(title))
    name = re.sub(r"(?i)^(addendum|update) to (the )?", "", card[2] or card[1] or "") if card else ""
    return name if name[:1].isalnum() and len(name.split()) <= 8 and name.lower() != name.upper() else None


def first_url(candidates: Iterable[object]) -> str | None:
    return next((each.strip() for each in candidates if isinstance(each, str) and canonical_url(each)), None)


def first_date(candidates: Iterable[object]) -> Dated | None:
    """A page is still worth keeping when its date cannot be read."""
    for candidate in candidates:
        try:
            if dated := read_date(candidate):
                return dated
        except ValueError:
            continue
    return None


def date_line(blocks: list[Block]) -> Dated | None:
    """The date printed around the title."""
    title = next((index for index, block in enumerate(blocks) if block.tag == "h1"), 0)
    near = (block.text for block in blocks[max(title - 3, 0) : title + 5] if len(block.text) < 160)
    return first_date(found[1] for text in near if (found := _DATE_LINE.search(text)))


def _date_in_url(url: str) -> Dated | None:
    found = _DATE_IN_URL.search(url)
    dated = first_date(["-".join(found.groups())]) if found else None
    return dated and dated.model_copy(update={"basis": "identifier"})
