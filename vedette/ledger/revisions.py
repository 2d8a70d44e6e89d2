"""Where a new observation stands among those already held of the same document.

Each provider has one standing text, its head. Only a provider's own texts revise each other.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from vedette.schema.dates import Dated
from vedette.schema.observation import KEV, UNPLACED, Observation
from vedette.schema.vocabulary import REVIEWED, Depth, Form, Status

# At equal depth, the earlier provider supplies the current text.
PRECEDENCE = (
    *("arxiv", "proceedings", "crossref", "openreview", "dblp", "openalex", "semanticscholar"),
    *("osv", "github", "github-repository", "cve", "nvd", "avid", KEV),
    *("page", "pdf", "html", "markdown", "feed", "baseline", UNPLACED),
    *("openreview-import", "curation", "web"),
)
_STAMPED_IN_BULK = (KEV, "feed")  # Often every entry bears the time at which the whole file was built.
_UNSTAMPED = ("crossref", "openreview", "dblp", "openalex")
_UNDATED = datetime.min.replace(tzinfo=UTC)


@dataclass
class Held:
    observation: Observation
    source_id: str
    fingerprint: str
    content_hash: str
    id: int = 0
    stands: bool = False
    revision: int | None = None

    @property
    def provider(self) -> str:
        return self.observation.provider

    @property
    def stamp(self) -> tuple[int, datetime]:
        return self.observation.version or 0, self.observation.revised or _UNDATED


def is_repeat(history: list[Held], arrival: Held, live: bool) -> bool:
    """Whether the arrival adds nothing at all. A live source is compared with what it said last."""
    compared = _from_same_source(history, arrival)[-1:] if live else history
    if live and any(_is_later_word(arrival, head) for head in _heads(history)):
        return False
    if live and compared and arrival.provider.partition(":")[0] in _STAMPED_IN_BULK:
        stamp = {"revised": arrival.observation.revised}
        return compared[0].observation.model_copy(update=stamp) == arrival.observation
    return any(held.fingerprint == arrival.fingerprint for held in compared)


def is_first(history: list[Held], arrival: Held) -> bool:
    """Whether the document is new. A summary of Vedette's, or an entry in KEV, only anticipates it."""
    return all(
        held.observation.depth == Depth.SUMMARY or held.provider == KEV != arrival.provider
        for held in history
    )


def place(history: list[Held], arrival: Held, live: bool) -> bool:
    """Append the arrival to the history, and say whether it revised the document."""
    head = next((held for held in _heads(history) if held.provider == arrival.provider), None)
    revision = max((held.revision or 1 for held in history), default=1)
    arrival.stands = head is None or _supersedes(history, head, arrival, live)
    history.append(arrival)
    if current(history) is not arrival:
        return False
    revised = head is not None and _revises(arrival, head)
    arrival.revision = revision + revised
    return revised


def current(history: list[Held]) -> Held:
    return _heads(history)[0]


def beside(history: list[Held]) -> list[int]:
    """The other standing texts of an advisory or paper, which may disagree with the current one."""
    others = _heads(history)[1:] if history[0].observation.form != Form.ARTICLE else []
    return [held.id for held in others if held.observation.depth != Depth.SUMMARY]


def former_titles(history: list[Held]) -> list[str]:
    now = current(history).observation
    versions = (held.observation for held in history if held.provider == now.provider)
    return sorted({each.title for each in versions if each.form == Form.PAPER} - {now.title})


def with_standing(now: Observation, others: Sequence[Observation]) -> Observation:
    """A paper's text is the fullest provider's. Its standing is from the first in precedence to know it."""
    if now.form != Form.PAPER or not others:
        return now
    by_provider = {_rank(each.provider): each for each in reversed([now, *others])}
    records = [by_provider[rank] for rank in sorted(by_provider)]
    authority = next((each for each in records if each.status != Status.UNKNOWN), records[0])
    standing = {
        "status": authority.status,
        "venue": authority.venue,
        "withdrawn": any(each.withdrawn for each in records),
    }
    for name in ("authors", "notices", "imprint", "claimed_venue"):
        standing[name] = next(filter(None, (getattr(each, name) for each in records)), getattr(now, name))
    return now.model_copy(update=standing)


def identifiers(history: list[Held]) -> list[str]:
    """Names are kept for good. Aliases follow the standing texts, since sources correct them."""
    names = {name for held in history for name in held.observation.names}
    names.update(alias for held in _heads(history) for alias in held.observation.aliases)
    return sorted(names - {history[0].observation.id})


def published(history: list[Held]) -> Dated | None:
    """The most trustworthy date that any standing text gives. Of equals, the earliest: links come later.

    A page keeps every date that it was given, since a site that is rebuilt may date old posts anew.
    """
    texts = history if history[0].observation.form == Form.ARTICLE else _heads(history)
    dates = [
        (dated.doubt, held.provider in ("baseline", UNPLACED), dated.day, dated)
        for held in texts
        if (dated := held.observation.published)
    ]
    return min(dates, key=lambda each: each[:3])[3] if dates else None


def _heads(history: list[Held]) -> list[Held]:
    """Best first. A provider ranks by the fullest text it ever gave, so its short retraction still leads.

    So does a retraction by the first provider in precedence, which may never have given a text at all.
    """
    standing = [held for held in history if held.stands]
    heads = list({held.provider: held for held in standing}.values())
    if len(heads) < 2:
        return heads
    heads.sort(key=lambda head: (_rank(head.provider), head.provider))
    retraction = heads[0] if heads[0].observation.withdrawn else None

    def fullness(head: Held) -> tuple[bool, bool, int]:
        depth = min(held.observation.depth.rank for held in standing if held.provider == head.provider)
        return head.provider == UNPLACED, head is not retraction, depth

    return sorted(heads, key=fullness)


def _rank(provider: str) -> int:
    return PRECEDENCE.index(provider.partition(":")[0])


def _from_same_source(history: list[Held], arrival: Held) -> list[Held]:
    return [
        held for held in history if (held.source_id, held.provider) == (arrival.source_id, arrival.provider)
    ]


def _revises(arrival: Held, head: Held) -> bool:
    new, old = arrival.observation, head.observation
    # Hashed again, so that a change in how texts are compared revises none.
    if new.depth == Depth.SUMMARY or arrival.content_hash in (head.content_hash, old.content_hash()):
        return False
    if old.stand_in and (new.version, new.withdrawn) == (old.version, old.withdrawn):
        return False
    return not (new.depth.rank < old.depth.rank and _same_but_for_text(new, old))


def _supersedes(history: list[Held], head: Held, arrival: Held, live: bool) -> bool:
    new, old = arrival.observation, head.observation
    if new.version == old.version and new.stand_in != old.stand_in:
        return old.stand_in
    if bool(new.text) != bool(old.text) and _same_but_for_text(new, old):
        return bool(new.text)  # A copy stripped of its text says nothing new, whatever its date.
    if arrival.stamp > head.stamp:
        return True
    if arrival.stamp[0] < head.stamp[0]:
        return False
    if live:
        # Databases have set `modified` back while editing, so a source's latest word beats its own stamps.
        is_own_edit = head.source_id == arrival.source_id and head.content_hash != arrival.content_hash
        is_undatable = arrival.stamp == head.stamp or new.revised is None
        return is_own_edit or is_undatable or _has_returned(history, arrival)
    if arrival.stamp < head.stamp or _is_later_word(head, arrival):
        return False
    earlier = (held.content_hash for held in history if held.provider == arrival.provider)
    return arrival.content_hash == head.content_hash or arrival.content_hash not in earlier


def _is_later_word(one: Held, other: Held) -> bool:
    """Indexes stamp no record, but a paper is submitted, accepted, corrected and retracted in that order."""

    def stage(paper: Observation) -> tuple[bool, int, bool]:
        return paper.withdrawn, len(paper.notices), paper.status in REVIEWED

    is_comparable = one.provider == other.provider and one.provider in _UNSTAMPED
    return is_comparable and stage(one.observation) > stage(other.observation)


def _has_returned(history: list[Held], arrival: Held) -> bool:
    """The source went back to a text of its own that once stood."""
    own = _from_same_source(history, arrival)
    stood = any(held.stands and held.content_hash == arrival.content_hash for held in own)
    return stood and own[-1].content_hash != arrival.content_hash


def _same_but_for_text(one: Observation, other: Observation) -> bool:
    return len({each.model_copy(update={"text": ""}).content_hash() for each in (one, other)}) == 1
