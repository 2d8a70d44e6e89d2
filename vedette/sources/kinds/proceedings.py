"""Kind `proceedings`: which of the papers held are on a venue's list of accepted ones."""

from collections.abc import Iterator

from vedette.schema.observation import Item
from vedette.sources.poll import Poll
from vedette.sources.scholarly.lists import accepted_papers, as_record, keep
from vedette.sources.tracked import CRAWLING


def poll_proceedings(poll: Poll) -> Iterator[Item]:
    """The list is read whole each time, since the papers held change even when it does not."""
    listed = accepted_papers(poll.source, lambda url: poll.get(url, CRAWLING))
    keep(poll.around.settings, poll.source, listed)
    poll.listed = len(listed)
    yield from map(as_record, poll.around.resembling(listed, poll.around.shelf.papers()))
