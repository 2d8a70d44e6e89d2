import gzip
import json

import pytest
import yaml

from tests.support.judging import parse
from tests.support.records import epss, pdf
from tests.support.samples import (
    INCIDENT,
    advisory,
    arxiv_page,
    jsonl,
    list_page,
    page,
    preprint,
    publication,
    rss,
)
from vedette.schema.observation import Rejection
from vedette.schema.vocabulary import Lane
from vedette.sources.portfolio import Portfolio
from vedette.sources.source import Site

TITLE = "Café agents’ flaw"
URL = "https://blog.example/post"
FILES = {
    "osv-json": json.dumps(advisory(summary=TITLE), indent=2, ensure_ascii=False),
    "osv-yaml": yaml.safe_dump(advisory(summary=TITLE), allow_unicode=True),
    "papers": jsonl(preprint(title=TITLE), publication(title=TITLE)),
    "arxiv": arxiv_page([preprint(title=TITLE)]),
    "feed": rss((URL, TITLE, "A teaser.", 4)),
    "html": page(title=TITLE),
    "markdown": f"---\ntitle: {TITLE}\nlink: {URL}\n---\n\n{INCIDENT}\n",
}
SAVED = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "gzip": lambda text: gzip.compress(text.encode()),
    "blank-lines": lambda text: f"\n\n{text}\n\n",
}
KNOWN = Portfolio(sites=(Site(name="Example", lane=Lane.PLATFORM, at=("blog.example",)),))


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("kind", FILES)
def test_a_file_is_recognised_by_content_however_it_was_saved(kind, saved):
    clean = parse(FILES[kind])
    assert {each.title for each in clean} == {TITLE}
    assert parse(SAVED[saved](FILES[kind]), name="EXPORT.TXT") == clean


def test_a_bad_line_costs_only_itself():
    lines = (
        jsonl(preprint()) + '{"arxiv_id": \n' + jsonl(preprint("2601.00002", title=None), preprint("nope"))
    )
    good, *bad = parse(lines, "papers.jsonl")
    assert good.id == "arxiv:2601.00001"
    assert [str(each) for each in bad] == [
        "papers.jsonl line 2: not valid JSON at column 14: Expecting value",
        "papers.jsonl line 3 (2601.00002): 'title' is missing",
        "papers.jsonl line 4 (nope): 'nope' is not an arXiv id",
    ]


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        ("", "a.json", "empty"),
        ('{\n  "id": "GHSA-1",\n  "summ', "a.json", "not valid JSON at line 3"),
        ("id: X-1\naffected: [", "a.yaml", "not valid YAML"),
        ("id: X-1\naffected: " + "[" * 50_000, "a.yaml", "nest"),
        (gzip.compress(b"{}" * 999, mtime=0)[:20], "a.gz", "damaged gzip"),
        (b"%PDF-1.7 ...", "a.html", "PDF"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "a.md", "binary"),
        ("<?xml version='1.0'?><urlset></urlset>", "a.xml", "sitemap"),
        ("<html><body><script>app()</script></body></html>", "a.html", "no article text"),
        ("name,version\nx,1", "a.csv", "not a known format"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_an_unreadable_file_is_refused_for_its_true_cause(content, name, cause):
    with pytest.raises(ValueError, match=cause):
        parse(content, name)


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        (advisory(affected="all"), "'affected': Input should be a valid list"),
        (advisory(modified="yesterday"), "'modified': 'yesterday' is not a date"),
        (advisory(id=None), "'id' is missing"),
        ({"name": "my-app"}, "neither an advisory nor a paper record in a known format (its keys: name)"),
    ],
)
def test_a_malformed_record_names_its_field(record, cause):
    assert parse(json.dumps(record))[0].cause == cause


def test_an_unquoted_yaml_version_keeps_its_zero():
    text = yaml.safe_dump(advisory(fixed="1.10")).replace("'1.10'", "1.10")
    assert parse(text)[0].affected[0].fixed == ["1.10"]


def test_each_release_branch_keeps_its_fix():
    record = advisory(package="Helper_Agent")
    record["affected"][0]["ranges"][0]["events"] += [{"introduced": "2.0"}, {"last_affected": "2.4"}]
    (package,) = parse(json.dumps(record))[0].affected
    assert (package.purl, package.spelled()) == ("pkg:pypi/helper-agent", "< 1.2.3; >= 2.0, <= 2.4")


@pytest.mark.parametrize(
    ("fields", "can_be_news"),
    [
        ({"aliases": ["CVE-2026-1"]}, True),
        ({"aliases": ["CVE-2023-1"]}, False),
        ({"id": "PYSEC-2026-1", "aliases": ["GHSA-aaaa-bbbb-cccc"]}, False),
    ],
)
def test_the_day_a_database_copied_a_flaw_is_not_its_disclosure(fields, can_be_news):
    assert parse(json.dumps(advisory(**fields)))[0].published.can_be_news is can_be_news


@pytest.mark.parametrize(
    ("record", "status", "withdrawn"),
    [
        (preprint(comment="Accepted at USENIX Security"), "preprint", False),
        (preprint(comment="This paper has been withdrawn by the authors"), "preprint", True),
        (publication(), "peer_reviewed", False),
        (publication(track="Workshop"), "workshop", False),
        (publication(status="rejected"), "preprint", False),
        (publication(status="withdrawn"), "preprint", True),
        (publication(status=None), "unknown", False),
    ],
)
def test_status_comes_from_where_a_paper_was_listed(record, status, withdrawn):
    (paper,) = parse(jsonl(record))
    assert (paper.status, paper.withdrawn) == (status, withdrawn)


def test_a_publication_is_known_by_doi_then_url_then_a_hash():
    records = publication(), publication(doi=None, url="https://venue.example/p/1/"), publication(doi=None)
    with_doi, with_url, bare = parse(jsonl(*records))
    assert (with_doi.id, with_url.id, bare.id[:4]) == (
        "doi:10.5555/abc.1",
        "https://venue.example/p/1",
        "pub:",
    )
    assert with_url.names == ("conf-2026-1", "https://venue.example/p/1/")


def test_an_undated_preprint_takes_the_month_of_its_id():
    assert parse(jsonl(preprint("2507.12427", published=None)))[0].published.iso() == "2025-07"


@pytest.mark.parametrize(
    "claiming",
    [
        page(head=f'<link rel="canonical" href="{URL}">'),
        f"<!-- saved from url=(0025){URL} -->{page()}",
        FILES["markdown"],
    ],
    ids=["canonical link", "saved from", "front matter"],
)
def test_a_page_takes_its_status_from_where_it_was_found_not_from_its_own_claim(claiming):
    places = (URL, "https://blog.example.elsewhere.example/post", None)
    statuses = [parse(claiming, url=url, portfolio=KNOWN)[0].status for url in places]
    assert statuses == ["first_party", "unknown", "unknown"]


def test_menus_related_posts_and_link_tokens_are_not_content():
    def markdown(token, related):
        return (
            f"[Home](/{token})\n\n# Post\n\n{INCIDENT} [Try](/a?t={token})\n\n## Related content\n\n{related}"
        )

    assert parse(page(menu="Home"))[0].content_hash() == parse(page(menu="Pricing"))[0].content_hash()
    assert parse(markdown("x", "One"), "a.md")[0].text == parse(markdown("y", "Two"), "a.md")[0].text


def test_a_capture_header_is_not_the_publishers_text():
    header = f"---\ntitle: 'A: B'\nsummary: Somebody's opinion\nlink: {URL}\ndate: 2026-05-01\n---\n"
    (post,) = parse(f"{header}March 4, 2026\n\n# A: B\n\n{INCIDENT}", portfolio=KNOWN)
    assert (post.id, post.title, post.text, post.published.iso()) == (URL, "A: B", INCIDENT, "2026-03-04")


def test_entries_that_differ_only_in_their_fragment_stay_apart():
    items = [(f"{URL}#a", "A", "", 1), (f"{URL}#b", "B", "", 2), (f"{URL}2#atom", "C", "", 3)]
    assert [each.id for each in parse(rss(*items))] == [f"{URL}#a", f"{URL}#b", f"{URL}2"]


def test_entries_that_share_a_link_stay_apart_by_their_guid():
    feed = rss((URL, "A", "", 1), (URL, "B", "", 2))
    for title in "AB":
        feed = feed.replace(f"<title>{title}<", f"<guid isPermaLink='false'>{title}-1</guid><title>{title}<")
    assert [each.id for each in parse(feed)] == [f"{URL}#A-1", f"{URL}#B-1"]


def test_untitled_pages_with_one_file_name_stay_apart():
    assert parse("One text.", "post.md")[0].id != parse("Another text.", "post.md")[0].id


@pytest.mark.parametrize(
    ("details", "title"),
    [
        (
            "Helper is a tool for agents. Before 1.2, it runs any code. Upgrade.",
            "Helper: Before 1.2, it runs any code",
        ),
        ("There is a path traversal in Helper. Upgrade to 1.2.", "There is a path traversal in Helper"),
    ],
)
def test_an_advisory_without_a_summary_is_titled_by_its_flaw(details, title):
    assert parse(json.dumps(advisory(summary=None, details=details)))[0].title == title


def test_an_alias_that_is_no_identifier_joins_nothing():
    assert parse(json.dumps(advisory(aliases=["N/A", "", "cve-2026-1"])))[0].aliases == ("CVE-2026-1",)


@pytest.mark.parametrize("kind", ["feed", "arxiv"])
@pytest.mark.parametrize("stray", ["\x0b", "&#11;", "&#xD800;", "&#99999999999;"])
def test_a_character_that_xml_forbids_costs_no_entry(kind, stray):
    (entry,) = parse(FILES[kind].replace("flaw", f"fl{stray}aw"))
    assert entry.title.startswith("Café agents’ fl")


def test_a_feed_that_is_cut_short_says_so():
    whole = rss((URL, "A", "", 1), (f"{URL}2", "B", "", 2))
    items = parse(whole[: whole.rindex("<item>")])
    assert items[0].id == URL
    assert items[-1] == Rejection("file the rest of the feed", "it is cut short")


def test_json_feed():
    item = {
        "url": URL,
        "title": "A",
        "content_html": "<p>a &lt; b</p>",
        "date_published": "2026-03-04T00:00:00Z",
    }
    (entry,) = parse(json.dumps({"version": "https://jsonfeed.org/version/1.1", "items": [item]}))
    assert (entry.id, entry.text, entry.published.iso()) == (URL, "a < b", "2026-03-04")


@pytest.mark.parametrize(
    "title",
    [
        "Access denied: how our agent got past a login",
        "Sign in with a passkey is here",
        "Just a moment of your time",
    ],
)
def test_a_short_post_about_walls_is_not_one(title):
    (article,) = parse(page(title=title).replace("</nav>", "<form><input type=password></form></nav>"))
    assert article.title == title


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("<html><title>Just a moment...</title><body><p>Hold on.</p></body></html>", "bot check"),
        ("Title: Just a moment...\n\nMarkdown Content:\nHold on.", "bot check"),
        (page("Enter your address.", "Sign in | Example"), "login page"),
        (page("Nothing is here.", "404 Not Found"), "error page"),
        (list_page(*"abcde"), "a list of other pages"),
        (epss().partition("\n")[2], "score_date"),
        (pdf(), "no text"),
    ],
)
def test_what_is_no_article_is_refused_for_what_it_is(content, cause):
    with pytest.raises(ValueError, match=cause):
        parse(content)


@pytest.mark.parametrize(
    ("title", "model"),
    [
        ("System Card: Example Opus 4.5", "Example Opus 4.5"),
        ("Example-5 System Card | Example Labs", "Example-5"),
        ("Addendum to Example-5 system card: Example-5-Code", "Example-5-Code"),
        ("Model card for Example 2 Flash", "Example 2 Flash"),
        ("How we write a system card and why", None),
    ],
)
def test_a_card_is_bound_to_the_model_in_its_title(title, model):
    assert parse(page(title=title))[0].model == model


def test_a_short_post_may_quote_a_bot_check_and_end_in_related_posts():
    text = 'The lure asks an AI browser to "verify you are human". It then pastes a command.'
    assert parse(page(text, "ClickFix lures now target AI browsers"))[0].depth == "full"
    cards = list_page(*"abcde").partition("<ul>")[2].partition("</ul>")[0]
    assert parse(page(INCIDENT * 2).replace("</article>", f"</article><ul>{cards}</ul>"))[0].depth == "full"
