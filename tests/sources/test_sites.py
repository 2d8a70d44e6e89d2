"""Feeds, sitemaps and lists: which pages they give."""

import gzip
import json

import pytest

from tests.support.command import counts, paths
from tests.support.samples import EDITED, INCIDENT, list_page, post, rss, sitemap, source
from tests.support.server import Response


def test_an_unchanged_feed_costs_one_conditional_request(vedette, server, blog):
    server.routes["/feed"] = Response(
        server.routes["/feed"], headers={"ETag": '"a"', "Last-Modified": "then"}
    )
    vedette.poll()
    server.requests.clear()
    result = vedette.poll()["feed"]
    assert (result["outcome"], counts(result)) == ("ok", (0, 0, 1, 0))
    assert [
        (each.path, each.status, each.handler.headers["If-Modified-Since"]) for each in server.requests
    ] == [("/feed", 304, "then")]


def test_a_feed_that_is_cut_short_keeps_only_its_whole_entries(vedette, server):
    whole = rss(*((f"{server.url}/{day}", f"Post {day}", "A teaser that ends here.", day) for day in (2, 1)))
    vedette.watch(source("feed", server.url, articles=0))
    server.routes["/"] = [whole[: whole.rindex("ends")], whole]
    assert counts(vedette.poll(status=3)["feed"]) == (1, 0, 0, 1)
    assert counts(vedette.poll()["feed"]) == (1, 0, 1, 0)


def test_a_feed_whose_stamps_are_the_build_time_adds_nothing_and_fetches_nothing(vedette, server):
    def built(day):
        items = rss(*((f"{server.url}/{number}", f"Post {number}", "", 1) for number in range(12)))
        return items.replace("</item>", f"<updated>2026-04-0{day}T00:00:00Z</updated></item>")

    server.routes |= {f"/{number}": post(number) for number in range(12)} | {"/": [built(1), built(2)]}
    vedette.watch(source("feed", server.url))
    vedette.poll()
    before, asked = vedette.json("status")["totals"], len(server.requests)
    vedette.poll()
    assert (vedette.json("status")["totals"], len(server.requests)) == (before, asked + 1)


def test_a_feed_that_may_have_dropped_entries_says_so(vedette, server):
    server.routes["/"] = [
        rss(*((f"{server.url}/{run}-{n}", f"Post {n}", "", run) for n in range(10))) for run in (1, 2)
    ]
    vedette.watch(source("feed", server.url, articles=0))
    assert vedette.poll()["feed"]["remarks"] == []
    vedette.poll()
    vedette.poll()
    assert "may have dropped some" in str(vedette.health()["feed"]["warnings"])


def test_a_sitemap_index_gives_its_posts_and_a_failed_part_is_made_up_for(vedette, server):
    url = server.url
    first = sitemap(f"{url}/", f"{url}/blog/", f"{url}/tags/ai/", (f"{url}/blog/a", "2026-03-01"))
    server.routes |= {f"/blog/{name}": post(name) for name in "ab"} | {
        "/sitemap.xml": sitemap(f"{url}/one.xml.gz", f"{url}/two.xml", f"{url}/sitemap.xml", index=True),
        "/one.xml.gz": gzip.compress(first.encode()),
        "/two.xml": [Response(status=404), sitemap(f"{url}/blog/b")],
    }
    vedette.watch(source("sitemap", f"{url}/sitemap.xml"))
    assert "two.xml: HTTP 404" in vedette.poll(status=3)["sitemap"]["error"]
    assert counts(vedette.poll()["sitemap"]) == (1, 0, 1, 0)
    assert paths(vedette, server) == ["/blog/a", "/blog/b"]
    assert vedette.export()[f"{url}/blog/a"]["published"] is None
    server.routes |= {"/one.xml.gz": first.replace("03-01", "03-09"), "/blog/a": post("a", EDITED)}
    assert counts(vedette.poll()["sitemap"]) == (0, 1, 1, 0)


def test_a_sitemap_whose_pages_are_all_blocked_is_blocked(vedette, server):
    server.routes |= {"/map": sitemap(f"{server.url}/a"), "/a": Response(status=403)}
    vedette.watch(source("sitemap", f"{server.url}/map"))
    assert vedette.poll(status=1)["sitemap"]["outcome"] == "blocked"


def test_a_backfill_takes_what_the_first_poll_passed_over(vedette, server):
    server.routes["/map"] = sitemap(
        *((f"{server.url}/{month}", f"2026-0{month}-01") for month in range(1, 6))
    )
    server.routes |= {f"/{month}": post(month) for month in range(1, 6)}
    vedette.watch(source("sitemap", f"{server.url}/map", limit=1, articles=1))
    assert [vedette.poll()["sitemap"]["new"] for _ in range(2)] == [1, 0]
    assert "2 new" in vedette("backfill", "--since", "2026-03-01").stdout
    assert paths(vedette, server) == ["/3", "/4", "/5"]


def test_a_list_gives_its_posts_and_nothing_for_a_changed_menu(vedette, server):
    server.routes |= {f"/blog/{name}": post(name) for name in "abc"}
    server.routes["/blog/"] = [
        list_page("a", "b"),
        list_page("a", "b", menu="/blog/offer"),
        list_page("a", "b", "c"),
    ]
    vedette.watch(source("list", f"{server.url}/blog/"))
    assert [counts(vedette.poll()["list"])[:2] for _ in range(3)] == [(2, 0), (0, 0), (1, 0)]
    assert {name[-1]: each["published"] for name, each in vedette.export().items()} == {
        name: f"2026-03-0{day}" for day, name in enumerate("abc", 1)
    }


def _streamed(data):
    text = f"6:{json.dumps(data)}\n"
    return "".join(
        f"<script>self.__next_f.push([1,{json.dumps(part)}])</script>" for part in (text[:40], text[40:])
    )


@pytest.mark.parametrize(
    "script",
    [
        _streamed(
            {
                "posts": [
                    {"publishedOn": "2026-03-07T18:00:00Z", "slug": {"current": "hidden"}, "title": "Hidden"}
                ]
            }
        ),
        '<script>window._ROUTER_DATA = {"list": [{"Meta": {"PublishDate": 1772906400000},'
        ' "En": {"Title": "Hidden", "TitleKey": "hidden"}}]};</script>',
        '<script type="application/json">{"props": {"menu": [{"title": "Shop", "url": "/shop"}],'
        ' "posts": [{"title": "Hidden", "href": "/blog/hidden", "date": "March 7, 2026"}]}}</script>',
    ],
)
def test_a_list_gives_the_posts_in_its_embedded_data(vedette, server, script):
    server.routes |= {"/blog": list_page(head=script), "/blog/hidden": post("hidden")}
    vedette.watch(source("list", f"{server.url}/blog"))
    vedette.poll()
    assert [(each["url"], each["published"], each["depth"]) for each in vedette.export().values()] == [
        (f"{server.url}/blog/hidden", "2026-03-07", "full")
    ]


def test_a_json_listing_gives_addresses_through_a_link_template(vedette, server):
    server.routes["/tree"] = {
        "tree": [{"path": path, "url": "/blob/1"} for path in ("README.md", "2026/7/7.md")]
    }
    server.routes["/raw/2026/7/7.md"] = f"# Bulletin 7\n\n{INCIDENT}"
    vedette.watch(
        source("list", f"{server.url}/tree", link=server.url + "/raw/{slug}", include="/raw/20*.md")
    )
    vedette.poll()
    assert [each["title"] for each in vedette.export().values()] == ["Bulletin 7"]


def test_a_malformed_link_costs_no_other_entry(vedette, server):
    server.routes["/"] = rss(
        ("https://typo….invalid/a", "Odd", "", 5), (f"{server.url}/b", "All about b", "", 4)
    )
    server.routes["/b"] = post("b")
    vedette.watch(source("feed", server.url))
    assert vedette.poll(status=3)["feed"]["new"] == 2


def test_another_sites_retry_after_does_not_defer_the_feed(vedette, server, start_server):
    other = start_server()
    other.routes["/a"] = Response(status=429, headers={"Retry-After": 54_000})
    server.routes["/"] = rss((f"{other.url}/a", "A", "", 4))
    vedette.watch(source("feed", server.url), source("page", other.url, enabled=False))
    vedette.poll(status=3)
    assert (vedette.poll()["feed"]["outcome"], len(other.hits("/a"))) == ("ok", 1)


def test_numbered_entries_of_one_page_are_told_apart_even_when_listed_alone(vedette):
    for number in (1, 2):
        feed = rss((f"https://cloud.example/bulletins#gcp-{number}", f"Bulletin {number}", "Text.", number))
        assert (
            vedette.json("add", vedette.file("feed.xml", feed), "--url", "https://cloud.example/f")["new"]
            == 1
        )
