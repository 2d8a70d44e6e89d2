"""Trying a source without storing anything."""

import time
from dataclasses import dataclass
from itertools import islice

from vedette.schema.observation import Observation, Record, Rejection
from vedette.schema.results import SourceResult, Tally
from vedette.sources.fetching.replies import FetchError
from vedette.sources.poll import Poll, Surroundings
from vedette.sources.polling import result_of, until_failure
from vedette.sources.source import Source

SAMPLE = 5


@dataclass(frozen=True)
class Preview:
    result: SourceResult
    listed: int
    sample: list[Observation]  # The fullest text of each of the first few documents

    def as_json(self) -> dict[str, object]:
        shown = {"id", "title", "status", "depth", "text", "model"}
        return {
            "id": self.result.id,
            "outcome": self.result.outcome.value,
            "error": self.result.error,
            "listed": self.listed,
            "sample": [
                each.model_dump(mode="json", include=shown)
                | {"published": each.published and each.published.iso()}
                for each in self.sample
            ],
        }


def preview(source: Source, around: Surroundings, articles: int = 1) -> Preview:
    """The beginning of a first poll."""
    brief = {"limit": SAMPLE, "articles": 0 if source.articles == 0 else articles, "only_relevant": False}
    poll = Poll(source.model_copy(update=brief), around, {}, time.monotonic() + source.deadline)
    stopped: list[FetchError] = []
    items = list(islice(until_failure(poll, stopped), SAMPLE + articles))
    sample: dict[str, Observation] = {}
    for record in (item for item in items if isinstance(item, Record)):
        sample.setdefault(record.observation.id, record.observation)
    rejections = [item for item in items if isinstance(item, Rejection)]
    poll.listed = max(poll.listed, len(sample))
    result = result_of(poll, Tally(new=len(items) - len(rejections), rejections=rejections), stopped)
    return Preview(result, poll.listed, list(sample.values())[:SAMPLE])
