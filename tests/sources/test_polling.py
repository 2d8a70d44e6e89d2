from datetime import date, timedelta

import pytest

from tests.support.command import counts
from tests.support.samples import (
    INCIDENT,
    advisory,
    arxiv_page,
    page,
    preprint,
    rss,
    serve_bucket,
    serve_everything,
)
from tests.support.server import Response
from vedette.sources.clusters import CATEGORIES, CLUSTERS
from vedette.sources.poll import FAILURES_IN_A_ROW


@pytest.fixture
def watch(vedette, server):
    """Watches one of the three sample sources."""
    sources = {source["id"]: source for source in serve_everything(server)}
    return lambda name, **options: vedette.watch(sources[name] | options)


def test_a_run_stores_every_kind_and_a_second_adds_nothing(vedette, server):
    vedette.watch(*serve_everything(server))
    first = vedette.poll()
    assert {name: (each["outcome"], counts(each)) for name, each in first.items()} == {
        "osv": ("ok", (1, 0, 0, 0)),
        "arxiv": ("ok", (2, 0, 0, 0)),
        "blog": ("ok", (1, 0, 0, 0)),
    }
    post = vedette.export()[f"{server.url}/post"]
    assert (post["depth"], post["evidence_status"], post["published"]) == (
        "full",
        "first_party",
        "2026-03-04",
    )
    before = vedette.json("status")["totals"]
    assert [counts(each)[:2] for each in vedette.poll().values()] == [(0, 0)] * 3
    assert vedette.json("status")["totals"] == before
    assert len(server.hits("/post")) == 1


@pytest.mark.parametrize("modified", ["2026-03-02T10:00:00Z", "2026-04-01T00:00:00Z"])
@pytest.mark.reads_graph
def test_a_changed_fixed_version_is_one_revision_whether_or_not_it_is_listed(
    vedette, server, watch, modified
):
    watch("osv")
    serve_bucket(server, advisory(), advisory("PYSEC-2026-1"))
    vedette.poll()
    serve_bucket(server, advisory(fixed="1.2.4", modified=modified), advisory("PYSEC-2026-1"))
    assert counts(vedette.poll()["osv"]) == (0, 1, 1, 0)
    assert f"Revised in this period: {advisory()['id']} (fix 1.2.3 -> 1.2.4)." in vedette("insights").stdout
    assert [each["change"] for each in vedette.json("show", advisory()["id"])["history"]] == [
        None,
        "fix 1.2.3 -> 1.2.4",
    ]
    assert [row["fixed"] for row in vedette.json("cypher", "package", "--param", "name=helper-agent")] == [
        "1.2.4",
        "1.2.3",
    ]


def test_one_dead_source_does_not_stop_the_others(vedette, server):
    vedette.watch(*serve_everything(server))
    server.routes["/feed.xml"] = "<html><body>We have moved</body></html>"
    results = vedette.poll(status=3)
    assert [each["outcome"] for each in results.values()] == ["ok", "ok", "failed"]
    assert results["blog"]["error"] == "expected a feed, but found an HTML page"


def test_a_run_in_which_every_source_fails_fails_and_loses_nothing(vedette, server, watch):
    watch("osv")
    vedette.poll()
    held = vedette.export()
    server.close()
    assert "cannot connect" in vedette.poll(status=1)["osv"]["error"]
    assert "Briefing" in vedette("run", "--best-effort").stdout
    assert vedette.export() == held


def test_the_first_osv_poll_is_capped_and_later_ones_leave_no_gap(vedette, server, watch):
    watch("osv", limit=2, prefixes=["PYSEC-"])
    records = [advisory(f"PYSEC-2026-{day}", modified=f"2026-03-0{day}T00:00:00Z") for day in range(1, 8)]
    serve_bucket(server, advisory("MAL-2026-1", modified="2026-05-01T00:00:00Z"), *records[:3])
    del server.routes["/osv/PYSEC-2026-2.json"]
    result = vedette.poll(status=3)["osv"]
    assert (result["outcome"], result["new"], result["error"]) == (
        "partial",
        1,
        "PYSEC-2026-2: HTTP 404 Not Found",
    )
    serve_bucket(server, *records)
    vedette.poll()
    assert list(vedette.export()) == [f"PYSEC-2026-{day}" for day in range(2, 8)]


def test_an_advisory_listed_later_with_the_oldest_stamp_is_still_read(vedette, server, watch):
    watch("osv")
    vedette.poll()
    serve_bucket(server, advisory(), advisory("PYSEC-2026-1"))
    assert vedette.poll()["osv"]["new"] == 1


def test_a_raised_limit_reaches_further_back(vedette, server, watch):
    serve_bucket(server, advisory(), advisory("PYSEC-2026-1", modified="2026-01-01T00:00:00Z"))
    for limit in (1, 2):
        watch("osv", limit=limit)
        assert vedette.poll()["osv"]["new"] == 1


def test_a_bucket_that_refuses_its_records_is_blocked_and_left_alone(vedette, server, watch):
    watch("osv")
    records = [advisory(f"PYSEC-2026-{number}") for number in range(9)]
    serve_bucket(server, *records)
    server.routes |= {f"/osv/{each['id']}.json": Response(status=403) for each in records}
    assert vedette.poll(status=1)["osv"]["outcome"] == "blocked"
    assert len(server.requests) == 1 + FAILURES_IN_A_ROW


def test_a_malformed_advisory_is_named_and_the_rest_stored(vedette, server, watch):
    watch("osv")
    serve_bucket(server, advisory(), advisory("PYSEC-2026-1", affected=7))
    result = vedette.poll(status=3)["osv"]
    assert counts(result) == (1, 0, 0, 1)
    assert result["error"].startswith("PYSEC-2026-1: 'affected'")


def test_blocked_articles_leave_their_summaries_and_are_filled_in_later(vedette, server, watch):
    watch("blog")
    server.routes["/post"] = [Response(status=403), page()]
    assert vedette.poll(status=3)["blog"]["outcome"] == "partial"
    assert [line["depth"] for line in vedette.export().values()] == ["teaser"]
    assert counts(vedette.poll()["blog"]) == (0, 0, 1, 0)
    assert [(line["depth"], line["revision"]) for line in vedette.export().values()] == [("full", 1)]


def test_an_edited_entry_has_its_article_read_again(vedette, server, watch):
    watch("blog")
    vedette.poll()
    server.routes["/feed.xml"] = rss((f"{server.url}/post", "Our triage agent", "Updated.", 4))
    server.routes["/post"] = page(f"{INCIDENT} Customer data was read too.")
    assert counts(vedette.poll()["blog"]) == (0, 1, 0, 0)


def test_a_login_page_is_not_stored_as_the_article(vedette, server, watch):
    watch("blog")
    server.routes["/post"] = Response(status=302, headers={"Location": "/login?next=post"})
    server.routes["/login"] = page("Enter your address and password to continue reading.", "Sign in")
    assert "login page" in vedette.poll(status=3)["blog"]["error"]
    assert [line["depth"] for line in vedette.export().values()] == ["teaser"]


def test_one_broken_article_does_not_cost_the_others(vedette, server, watch, impatient):
    watch("blog")
    server.routes["/feed.xml"] = rss(
        (f"{server.url}/odd", "Odd", "", 5), (f"{server.url}/post", "Post", "", 4)
    )
    server.routes["/odd"] = Response(b"not gzip", headers={"Content-Encoding": "gzip"})
    assert vedette.poll(status=3)["blog"]["new"] == 2
    assert vedette.export()[f"{server.url}/post"]["depth"] == "full"


def test_a_curator_has_no_say_in_the_title_or_status_of_a_page_it_links_to(vedette, server, start_server):
    curator = start_server()
    *_, blog = serve_everything(server)
    curator.routes["/feed.xml"] = rss((f"{server.url}/post", "You won't believe this", "Wow.", 9))
    vedette.watch(blog, blog | {"id": "curator", "url": f"{curator.url}/feed.xml", "lane": "curation"})
    vedette.poll()
    (post,) = vedette.export().values()
    assert [post[key] for key in ("title", "evidence_status", "published", "revision")] == [
        "What happened to our triage agent",
        "first_party",
        "2026-03-04",
        1,
    ]


def test_a_link_in_a_feed_cannot_reach_another_local_service(vedette, server, watch, start_server):
    other = start_server()
    watch("blog")
    server.routes["/feed.xml"] = rss((f"{other.url}/admin", "Look here", "", 4))
    assert "refused by the egress gate" in vedette.poll(status=3)["blog"]["error"]
    assert other.requests == []


def test_a_first_feed_poll_takes_the_newest_and_a_later_one_everything_since(vedette, server, watch):
    watch("blog", limit=2, articles=1)
    items = [(f"{server.url}/{day}", f"Post {day}", "", day) for day in range(1, 9)]
    server.routes |= {f"/{day}": page() for day in range(1, 9)} | {"/feed.xml": rss(*items[:4])}
    assert vedette.poll()["blog"]["new"] == 2
    assert [request.path for request in server.requests] == ["/robots.txt", "/feed.xml", "/4"]
    server.routes["/feed.xml"] = rss(*items)
    assert vedette.poll()["blog"]["new"] == 4


def test_a_feed_without_entries_is_empty_not_ok(vedette, server, watch):
    watch("blog")
    server.routes["/feed.xml"] = rss()
    assert vedette.poll()["blog"]["outcome"] == "empty"


def test_arxiv_is_asked_for_each_cluster_in_the_five_categories(vedette, server):
    vedette.watch(
        {"id": "arxiv", "kind": "arxiv", "url": "https://arxiv.example/api/query", "lane": "academic"}
    )
    server.routes["/api/query"] = arxiv_page([])
    vedette("run", VEDETTE_ARXIV_URL=server.url)
    queries = [request.query["search_query"] for request in server.requests]
    assert (len(CATEGORIES), len(queries)) == (5, 9)
    for query, terms in zip(queries, CLUSTERS.values(), strict=True):
        assert all(f"cat:{category}" in query for category in CATEGORIES)
        assert all(f'all:"{term}"' in query for term in terms)


def test_arxiv_pages_back_to_its_checkpoint_and_an_empty_page_leaves_no_gap(vedette, server, watch):
    days = [(date(2026, 1, 1) + timedelta(days=5 * number)).isoformat() for number in range(12)]
    papers = [
        preprint(f"2601.{number:05}", f"Paper {number}", updated=day) for number, day in enumerate(days)
    ]
    listed, empty_from = papers[:6], 99

    def results(request):
        start, size = int(request.query["start"]), min(int(request.query["max_results"]), 2)
        return arxiv_page(listed[::-1][start : start + size] if start < empty_from else [], len(listed))

    watch("arxiv", limit=3)
    server.routes["/api/query"] = results
    assert vedette.poll()["arxiv"]["new"] == 3
    listed, empty_from = papers, 2
    result = vedette.poll(status=3)["arxiv"]
    assert (result["new"], result["outcome"]) == (2, "partial")
    assert "empty page at result 2 of 12" in result["error"]
    empty_from = 99
    vedette.poll()
    assert list(vedette.export()) == [f"arxiv:2601.{number:05}" for number in range(2, 12)]


def test_a_paper_dated_in_the_future_hides_no_later_ones(vedette, server, watch):
    watch("arxiv")
    listed = [preprint("2601.00099", updated="2999-01-01"), preprint()]

    def one_a_page(request):
        start = int(request.query["start"])
        return arxiv_page(listed[start : start + 1], len(listed))

    server.routes["/api/query"] = one_a_page
    vedette.poll()
    listed[1:1] = [preprint(f"2602.0000{day}", updated=f"2026-02-0{day}") for day in (3, 2, 1)]
    assert vedette.poll()["arxiv"]["new"] == 3


def test_html_from_arxiv_is_a_failure_not_an_empty_result(vedette, server, watch):
    watch("arxiv")
    server.routes["/api/query"] = "<html><body>Down for maintenance</body></html>"
    assert "not an arXiv result page" in vedette.poll(status=1)["arxiv"]["error"]
