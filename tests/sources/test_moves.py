"""A page under a new address stays one item, and two pages stay two."""

import pytest

from tests.support.command import counts, paths
from tests.support.samples import EDITED, INCIDENT, page, post, rss, sitemap, source
from tests.support.server import Response, moved_to


@pytest.mark.parametrize(
    ("new", "old_reply"),
    [
        ("/new/another-slug", moved_to("/new/another-slug")),
        ("/new/leak", Response(status=404)),
        ("/new/leak", post("leak")),
    ],
)
def test_a_moved_article_stays_one_item(vedette, server, blog, new, old_reply):
    server.routes |= {
        "/feed": rss((server.url + new, "All about leak", "", 4)),
        new: post("leak"),
        "/old/leak": old_reply,
    }
    assert counts(vedette.poll()["feed"])[:2] == (0, 0)
    server.routes[new] = post("leak", EDITED)
    for _ in range(2):
        vedette.poll("--recheck")
    (line,) = vedette.export().values()
    assert (line["id"], line["url"], line["revision"]) == (f"{server.url}/old/leak", server.url + new, 2)
    assert vedette.json("show", server.url + new)["id"] == line["id"]


def test_a_rebuilt_site_that_dates_its_posts_anew_makes_no_news(vedette):
    for folder, day in (("discover/blog", 4), ("blog", 20)):
        feed = rss((f"https://lab.example/{folder}/how-agents-leak", "How agents leak", "", day))
        vedette("add", vedette.file("feed.xml", feed), "--url", "https://lab.example/feed")
    assert [each["published"] for each in vedette.export().values()] == ["2026-03-04"]


@pytest.mark.parametrize(
    "pair",
    [
        ("en/a-b-c", "zh/a-b-c", 4),
        ("2026/1/week-in-review", "2026/2/week-in-review", 11),
        ("a/intro", "b/intro", 5),
    ],
)
def test_namesakes_are_not_taken_for_moves(vedette, pair):
    feed = rss(*((f"https://lab.example/{path}", "Same", "", day) for path, day in ((pair[0], 4), pair[1:])))
    assert (
        vedette.json("add", vedette.file("feed.xml", feed), "--url", "https://lab.example/feed")["new"] == 2
    )


def test_another_site_cannot_take_over_a_page_by_redirecting_to_it(vedette, server, blog, start_server):
    other = start_server()
    other.routes |= {
        "/feed": rss((f"{other.url}/leak", "All about leak", "", 4)),
        "/leak": moved_to(f"{server.url}/old/leak"),
    }
    vedette.watch(
        source("feed", f"{server.url}/feed"), source("feed", f"{other.url}/feed", "curation", id="other")
    )
    vedette.poll()
    other.routes["/leak"] = post("leak", "There never was an intrusion, and nothing was stolen. " * 9)
    vedette.poll("--recheck")
    assert INCIDENT[:40] in vedette.json("show", f"{server.url}/old/leak")["text"]


@pytest.mark.parametrize("kind", ["feed", "sitemap"])
@pytest.mark.parametrize("together", [True, False])
def test_two_products_pages_of_one_name_stay_two(vedette, server, kind, together):
    urls = [f"{server.url}/{product}/security/known-security-issues" for product in ("agent", "gateway")]
    server.routes |= {url.removeprefix(server.url): post("issues", f"{url} " * 9) for url in urls}
    vedette.watch(source(kind, server.url))
    for day, listed in enumerate([urls] if together else [urls[:1], urls[1:]], 1):
        entries = ((url, "All about issues", "", day) for url in listed)
        server.routes["/"] = rss(*entries) if kind == "feed" else sitemap(*listed)
        vedette.poll()
    assert [each["revision"] for each in vedette.export().values()] == [1, 1]


def test_a_move_that_keeps_its_guid_stays_one_item(vedette, server):
    vedette.watch(source("feed", server.url))
    for slug in ("old", "new"):
        feed = rss((f"{server.url}/{slug}", "All about it", "", 4))
        server.routes = {"/": feed.replace("<item>", '<item><guid isPermaLink="false">17</guid>')}
        server.routes[f"/{slug}"] = post("it")
        vedette.poll()
    assert paths(vedette, server) == ["/old"]


def test_new_links_that_lead_to_a_landing_page_store_no_landing_page(vedette, server):
    links = [f"/blog/{name}-flaw" for name in ("first", "second")]
    server.routes |= dict.fromkeys(links, moved_to("/platform")) | {"/platform": page(title="Our platform")}
    server.routes["/map"] = sitemap(*(server.url + link for link in links))
    vedette.watch(source("sitemap", f"{server.url}/map"))
    for _ in range(2):  # The second poll does not try them again, and still says so.
        assert "redirected to another page" in vedette.poll(status=1)["sitemap"]["error"]
    assert vedette.export() == {} and len(server.hits(links[0])) == 1
