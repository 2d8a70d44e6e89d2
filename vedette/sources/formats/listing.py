"""The posts that a list page links to, without its menus."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from urllib.parse import quote, urlsplit

from bs4 import BeautifulSoup, Tag

from vedette.schema.identifiers import canonical_url
from vedette.schema.text import one_line
from vedette.sources.formats.embedded import Post, embedded_posts
from vedette.sources.formats.leads import Lead, absolute, could_be_article, is_pdf_link, is_under
from vedette.sources.formats.page import PRINTED_DATE, first_date
from vedette.sources.formats.records import is_json

_MENUS = (
    "nav, aside, [role=navigation], [role=banner], [role=contentinfo], [role=complementary], header, footer"
)
_HEADINGS = "h1, h2, h3, h4, h5, h6, [class*=title i], [class*=headline i]"
_LONGEST_CARD = 2000
_FEWEST_POSTS = 4
_LONGEST_LABEL = 5  # Words
_LONGEST_INTRODUCTION = 300  # Characters
_SAYS_ARTICLE = "meta[property='article:published_time']"
_SAYS_NOTHING = re.compile(
    r"((read|learn|see|view) (more|the \w+|post|article|paper)|more|here|pdf|download)\W*", re.I
)

Wanted = Callable[[str], bool]


def read_list(html: str, url: str, wanted: Wanted | None = None, link: str | None = None) -> list[Lead]:
    """In the page's order. Unless `wanted` says which links are posts, their dates and folders do.

    `link` turns a slug of the embedded data into an address.
    """
    linked = _unique(_linked(_without_menus(html), url))
    posts = list(embedded_posts(html))
    template = link or _template(posts, linked, url)
    embedded = [
        _lead(post, url, template, link is not None)
        for post in posts
        if link or (post.title and post.published)
    ]
    own = canonical_url(url) or url
    leads = [
        lead
        for lead in _unique([*linked, *embedded])
        if canonical_url(lead.url) and lead.id != own and not is_under(own, lead.id)
    ]
    return [lead for lead in leads if wanted(lead.url)] if wanted else _posts_among(leads, own)


def is_list(html: str, url: str | None) -> bool:
    """A page is a list if it has several dated cards, and little text outside them."""
    if len(PRINTED_DATE.findall(html)) < _FEWEST_POSTS:
        return False
    soup, base = _without_menus(html), url or "https://list.invalid/"
    cards = {id(card): card for _, card, lead in _cards(soup, base) if lead.published and lead.title}
    hosts = {
        urlsplit(absolute(base, str(each["href"]))).hostname
        for card in cards.values()
        for each in _links(card)
    }
    if len(cards) < _FEWEST_POSTS or len(hosts) > 2:
        return False
    for card in cards.values():
        card.extract()
    outside = (text for text in soup.stripped_strings if len(text.split()) > _LONGEST_LABEL)
    return sum(map(len, outside)) < _LONGEST_INTRODUCTION and not soup.select_one(_SAYS_ARTICLE)


def _without_menus(html: str) -> BeautifulSoup:
    soup = BeautifulSoup("" if is_json(html) else html, "lxml")
    for element in soup.select("script, style, template, svg"):
        element.extract()
    for element in soup.select(_MENUS):
        if element.name not in ("header", "footer") or not element.find_parent(
            ("article", "li", "a", "main")
        ):
            element.extract()
    return soup


def _links(element: Tag) -> list[Tag]:
    return [element] if element.name == "a" else list(element.select("a[href]"))


def _linked(soup: BeautifulSoup, url: str) -> list[Lead]:
    return [lead for _, _, lead in _cards(soup, url)]


def _cards(soup: BeautifulSoup, url: str) -> Iterator[tuple[Tag, Tag, Lead]]:
    """Each link with its card: the largest element around it that leads to no other post."""
    base = absolute(url, str(tag["href"])) if (tag := soup.select_one("base[href]")) else url
    anchors = [(each, absolute(base, str(each["href"]))) for each in soup.select("a[href]")]
    targets: dict[int, set[str | None]] = {}
    for anchor, address in anchors:
        if could_be_article(address) and urlsplit(address).hostname == urlsplit(url).hostname:
            for parent in anchor.parents:
                targets.setdefault(id(parent), set()).add(canonical_url(address))
    too_long: dict[int, bool] = {}
    for anchor, address in anchors:
        card, alone = anchor, {canonical_url(address)}
        for parent in anchor.parents:
            if (
                parent.name in ("body", "main", "ul", "ol", "table")
                or not targets.get(id(parent), alone) <= alone
            ):
                break
            if id(parent) not in too_long:
                too_long[id(parent)] = len(parent.get_text()) > _LONGEST_CARD
            if too_long[id(parent)]:
                break
            card = parent
        yield anchor, card, _described(address, anchor, card)


def _described(address: str, anchor: Tag, card: Tag) -> Lead:
    heading = anchor.select_one(_HEADINGS) or card.select_one(_HEADINGS)
    pieces = [line for piece in (heading or anchor).stripped_strings for line in piece.split("\n")]
    undated = (one_line(each) for each in pieces if not PRINTED_DATE.search(each) or len(each) > 40)
    title = one_line(heading.get_text(" ")) if heading else max(undated, key=len, default="")
    stated = (each.get("datetime") for each in card.select("time"))
    printed = (
        found[0]
        for piece in card.stripped_strings
        if len(piece) < 120
        for found in PRINTED_DATE.finditer(piece)
    )
    return Lead(
        address, "" if _SAYS_NOTHING.fullmatch(title) else title, published=first_date([*stated, *printed])
    )


def _template(posts: list[Post], linked: list[Lead], url: str) -> str:
    """The folder in which the markup puts the same slugs; failing that, the list's own."""
    slugs = {slug for post in posts for slug in post.addresses.values()}
    folders = Counter(
        folder for lead in linked for folder, _, slug in [lead.id.rpartition("/")] if slug in slugs
    )
    own = urlsplit(url)._replace(query="", fragment="").geturl().rstrip("/")
    return f"{max(folders, key=folders.__getitem__, default=own)}/{{slug}}"


def _lead(post: Post, url: str, template: str, prefers_slug: bool) -> Lead:
    whole = [each for each in post.addresses.values() if each.startswith(("/", "http:", "https:"))]
    slugs = [each for each in post.addresses.values() if each not in whole]
    if slugs and (prefers_slug or not whole):
        address = template.replace("{slug}", quote(slugs[0], safe="/%"))
    else:
        address = absolute(url, whole[0])
    return Lead(address, one_line(post.title), post.summary, post.published)


def _unique(leads: list[Lead]) -> list[Lead]:
    """A post is often linked several times: by its picture, by its title, and in embedded data."""
    by_id: dict[str, Lead] = {}
    for lead in leads:
        first = by_id.get(lead.id, lead)
        # Embedded data may give a post once for each language, under one slug.
        title = first.title if first.published and first.title else lead.title or first.title
        by_id[lead.id] = replace(
            first, title=title, text=first.text or lead.text, published=first.published or lead.published
        )
    return list(by_id.values())


def _posts_among(leads: list[Lead], own: str) -> list[Lead]:
    """Those that are dated or lie under the list, and their like; failing that, the commonest kind."""

    def kind(lead: Lead) -> str:
        return re.sub(r"\d+", "0", urlsplit(lead.id).path.rpartition("/")[0])

    host = urlsplit(own).hostname
    pages = [lead for lead in leads if could_be_article(lead.url) and not is_pdf_link(lead.url)]
    local = [lead for lead in pages if urlsplit(lead.url).hostname == host]
    sure = [lead for lead in local if lead.published or (urlsplit(own).path and is_under(lead.id, own))]
    # At the top level, posts share their folder with everything else on the site.
    kinds = (
        {kind(lead) for lead in sure} - {""}
        if sure
        else {each for each, _ in Counter(map(kind, local)).most_common(1)}
    )
    chosen = {
        *sure,
        *(lead for lead in local if kind(lead) in kinds),
        *(lead for lead in pages if lead.published and lead.title),
    }
    return [lead for lead in leads if lead in chosen or is_pdf_link(lead.url)]
