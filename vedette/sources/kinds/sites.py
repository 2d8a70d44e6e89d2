"""Kinds `feed`, `sitemap`, `list` and `page`: four ways to learn which pages a site has."""

from collections.abc import Iterator
from itertools import chain

from vedette.schema.observation import Item, Observation, Record, Rejection
from vedette.schema.vocabulary import Depth, Form, Lane
from vedette.sources.article import is_markdown
from vedette.sources.fetching.replies import FetchError, Reply
from vedette.sources.formats.feeds import BLANK, parse_feed
from vedette.sources.formats.leads import Lead, could_be_article, is_pdf_link
from vedette.sources.formats.listing import read_list
from vedette.sources.formats.markdown import as_html
from vedette.sources.formats.page import published_by
from vedette.sources.formats.records import is_json
from vedette.sources.formats.sitemap import parse_sitemap
from vedette.sources.formats.traces import shared_slugs, slug_of, traces
from vedette.sources.pages import Pages
from vedette.sources.poll import Poll
from vedette.sources.scholarly.lists import curated_papers, keep
from vedette.sources.tracked import CRAWLING

FEED_ARTICLES, SITE_ARTICLES = 25, 100
MOST_SITEMAPS = 100
_FULL_FEED = 10  # A feed of at least so many entries has probably dropped older ones.


def poll_feed(poll: Poll) -> Iterator[Item]:
    url, pages = poll.source.url, Pages(poll, FEED_ARTICLES)
    poll.progress("reading the feed")
    if not (reply := poll.get_if_changed(url, CRAWLING)):
        yield from pages.read()
        return
    items = list(parse_feed(reply.body, reply.url, poll.source.site, reply.charset))
    rejections = [item for item in items if isinstance(item, Rejection) and item.cause != BLANK]
    entries = _entries(poll, items)
    poll.listed = len(entries) + len(rejections)
    wanted = pages.take(
        {url: [_lead(each.observation) for each in entries.values() if each.observation.url]}, entries
    )
    kept = [each for name, each in entries.items() if name in wanted or not each.observation.url]
    # Articles go first, since a redirect can show that an entry is a held page under a new address.
    yield from chain(pages.read(), kept, rejections)
    if not rejections:
        _notice_overflow(poll, list(entries))
        poll.remember(url, reply, poll.listed, 0 if poll.source.only_relevant else len(kept))


def poll_list(poll: Poll) -> Iterator[Item]:
    source, pages = poll.source, Pages(poll, SITE_ARTICLES)
    poll.progress("reading the list")
    if (reply := poll.get_if_changed(source.url, CRAWLING)) and not _took_papers(poll, reply):
        leads = _listed(poll, reply)
        poll.listed, namesakes = len(leads), shared_slugs(lead.id for lead in leads)
        # A link with both a title and a date is a post, even while its page cannot be read.
        teasers = {
            lead.id: _teaser(poll, lead, reply, namesakes) for lead in leads if lead.title and lead.published
        }
        wanted = pages.take({source.url: leads}, teasers)
        yield from chain(pages.read(), (teasers[name] for name in teasers if name in wanted))
        poll.remember(source.url, reply, len(leads), len(wanted & teasers.keys()))
    else:
        yield from pages.read()
    poll.confirmed = max(poll.confirmed, pages.read_so_far)


def poll_sitemap(poll: Poll) -> Iterator[Item]:
    pages, listings, maps = Pages(poll, SITE_ARTICLES), dict[str, list[Lead]](), [poll.source.url]
    children: dict[str, list[str]] = poll.state.setdefault("children", {})
    for number, url in enumerate(maps):
        if number == MOST_SITEMAPS:
            poll.missed("the index", f"over {MOST_SITEMAPS} sitemaps; name a narrower one, or use 'exclude'")
            break
        poll.progress(f"sitemap {number + 1} of {len(maps)}")
        try:
            if reply := poll.get_if_changed(url, CRAWLING):
                sitemap = parse_sitemap(reply.body, reply.url)
                children[url] = [each.url for each in sitemap.leads if sitemap.is_index]
                listings[url] = [] if sitemap.is_index else _articles(poll, sitemap.leads)
                poll.listed += len(listings[url])
                if number and not sitemap.leads and poll.state["replies"].get(url, {}).get("listed"):
                    poll.remarks.append(f"the sitemap {url} went empty")
                poll.remember(url, reply, len(listings[url]), 0)
        except (FetchError, ValueError) as error:
            if number == 0:
                raise
            poll.missed(f"the sitemap {url}", error)
        maps += [
            each
            for each in dict.fromkeys(children.get(url, ()))
            if each not in maps and not poll.source.excludes(each)
        ]
    pages.take(listings, {})
    yield from pages.read()
    poll.confirmed = pages.read_so_far


def poll_page(poll: Poll) -> Iterator[Item]:
    return Pages(poll, 1).read_now(poll.source.url)


def _entries(poll: Poll, items: list[Record | Rejection]) -> dict[str, Record]:
    """By id. A feed may post an entry again; the later posting stands."""
    records = [item for item in items if isinstance(item, Record) and poll.source.admits(item.observation.id)]
    entries: dict[str, Record] = {}
    for record in sorted(records, key=lambda each: str(each.observation.revised or ""), reverse=True):
        entries.setdefault(record.observation.id, record)
    return entries


def _lead(entry: Observation) -> Lead:
    stamp = f"{entry.revised or ''} {entry.content_hash()[:16]}"
    return Lead(
        entry.url or "", entry.title, entry.text, entry.published, stamp, part=entry.id.partition("#")[2]
    )


def _notice_overflow(poll: Poll, ids: list[str]) -> None:
    """A feed that has none of its former entries may have had others in between."""
    former = poll.state.get("former", [])
    if len(ids) >= _FULL_FEED and former and not set(former) & set(ids):
        poll.remarks.append("every entry of the feed was new, so it may have dropped some unseen")
    poll.state["former"] = ids[:50] or former


def _took_papers(poll: Poll, reply: Reply) -> bool:
    """A curated list only points to papers. The arXiv source fetches them from arXiv itself."""
    pointers = curated_papers(reply) if poll.source.lane == Lane.CURATION else []
    papers = sorted({each.id for each in pointers if each.id.startswith("arxiv:")}, reverse=True)
    if papers:
        keep(poll.around.settings, poll.source, pointers)
        poll.state["papers"], poll.listed = papers, len(papers)
        poll.remember(poll.source.url, reply, len(papers), 0)
    return bool(papers)


def _listed(poll: Poll, reply: Reply) -> list[Lead]:
    source, text = poll.source, reply.text
    html = as_html(text) if is_markdown(reply) and not is_json(text) else text
    leads = read_list(html, reply.url, source.admits if source.include else None, source.link)
    # Without `include`, a link to an unknown site is more likely an aside than a post.
    is_known = poll.around.portfolio.site_of
    return [
        lead
        for lead in leads
        if source.admits(lead.url)
        and (source.include or lead.published or is_known(lead.url, source) or not is_pdf_link(lead.url))
    ]


def _teaser(poll: Poll, lead: Lead, reply: Reply, namesakes: set[str]) -> Record:
    site = poll.source.site
    entry = Observation(
        id=lead.id,
        form=Form.ARTICLE,
        provider=f"feed:{poll.source.url}",
        depth=Depth.TEASER if lead.text else Depth.TITLE,
        title=lead.title,
        text=lead.text,
        url=lead.url,
        names=(lead.url,),
        published=lead.published,
        **published_by(site),
    )
    found = traces(entry, has_namesake=slug_of(lead.id) in namesakes) if site.match(lead.id) else ()
    return Record(entry, reply.body, found)


def _articles(poll: Poll, leads: list[Lead]) -> list[Lead]:
    """Without `include`, all but the site's own furniture and the indexes of its folders."""
    source, folders = poll.source, {lead.id.rpartition("/")[0] for lead in leads}
    likely = (
        lead for lead in leads if source.include or (could_be_article(lead.url) and lead.id not in folders)
    )
    return [lead for lead in likely if source.admits(lead.url)]
