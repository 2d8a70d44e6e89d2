"""Kind `proceedings`: which of the papers held are on a venue's list of accepted ones."""

from collections.abc import Iterator

from bs4 import BeautifulSoup

from vedette.schema.observation import Item, Record
from vedette.schema.text import meaning, one_line
from vedette.schema.vocabulary import Status
from vedette.sources.formats.papers import parse_publication
from vedette.sources.poll import Poll
from vedette.sources.tracked import CRAWLING

_TITLE_WORDS = range(4, 40)  # A shorter title could be another paper's.


def poll_proceedings(poll: Poll) -> Iterator[Item]:
    """The list is read whole each time, since the papers held change even when it does not."""
    reply = poll.get(poll.source.url, CRAWLING)
    listed = _phrases(reply.text)
    poll.listed = len(listed)
    papers = poll.around.shelf.papers()
    reviewed = {meaning(paper.title) for paper in papers if paper.status == Status.PEER_REVIEWED}
    found = {meaning(paper.title) for paper in papers} & listed.keys()
    poll.confirmed = len(found & reviewed)
    for title in sorted(found - reviewed):
        entry = {
            "title": listed[title],
            "venue": poll.source.name,
            "year": poll.source.year,
            "status": "accepted",
        }
        yield Record(parse_publication(entry).model_copy(update={"url": poll.source.url}), reply.body)


def _phrases(html: str) -> dict[str, str]:
    """Whatever stands alone in an element, by its meaning. Venues mark their titles up in every way."""
    soup = BeautifulSoup(html, "lxml")
    whole = (
        each.get_text() for each in soup.find_all(("a", "b", "strong", "em", "h2", "h3", "h4", "td", "li"))
    )
    phrases = {one_line(each) for each in (*whole, *soup.stripped_strings) if len(each) < 1000}
    return {meaning(each): each for each in sorted(phrases) if len(each.split()) in _TITLE_WORDS}
