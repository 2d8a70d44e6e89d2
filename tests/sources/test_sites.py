import gzip
import json

import pytest

from tests.support.command import counts
from tests.support.records import pdf
from tests.support.samples import INCIDENT, list_page, page, post, rss, sitemap, source
from tests.support.server import Response

EDITED = f"{INCIDENT} Version 2.1 is affected too."


def moved_to(path):
    return Response(status=301, headers={"Location": path})


def paths(vedette, server):
    return [name.removeprefix(server.url) for name in vedette.export()]


@pytest.fixture
def blog(vedette, server, time_machine):
    """A feed whose one article was published today and has been read."""
    time_machine.move_to("2026-03-04T10:00:00Z")
    server.routes |= {
        "/feed": rss((f"{server.url}/old/leak", "All about leak", "", 4)),
        "/old/leak": post("leak"),
    }
    vedette.watch(source("feed", f"{server.url}/feed"))
    vedette.poll()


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


def test_an_article_is_looked_at_ever_more_rarely_and_more_often_again_once_edited(
    vedette, server, blog, later
):
    def looks_in(days):
        before = len(server.hits("/old/leak"))
        for _ in range(days * 2):
            later(hours=12)
            vedette.poll()
        return len(server.hits("/old/leak")) - before

    first_week, second_week = looks_in(7), looks_in(7)
    assert first_week > 3 and second_week < 3
    server.routes["/old/leak"] = post("leak", EDITED)
    later(days=8)
    assert counts(vedette.poll()["feed"]) == (0, 1, 0, 0)
    assert looks_in(1) == 2


def test_a_changed_menu_is_no_revision_and_a_changed_version_is_shown_by_diff(vedette, server, blog):
    server.routes["/old/leak"] = post("leak", menu="Careers")
    assert counts(vedette.poll("--recheck")["feed"]) == (0, 0, 1, 0)
    assert "only one revision" in vedette("diff", f"{server.url}/old/leak").stdout
    server.routes["/old/leak"] = post("leak", EDITED.replace("Last week", "Yesterday"))
    assert counts(vedette.poll("--recheck")["feed"]) == (0, 1, 0, 0)
    shown = " ".join(vedette("diff", f"{server.url}/old/leak").stdout.split())
    assert "[-Last week-] {+Yesterday+} we detected" in shown and "{+Version 2.1 is affected too.+}" in shown


@pytest.mark.parametrize(
    "stand_in",
    [
        Response(status=404),
        Response(status=403),
        moved_to("/"),
        moved_to("/products"),
        page("Please verify you are a human to go on.", "One more step"),
        page("Subscribe to continue reading this story.", "All about leak"),
        page("We could not find that, but here is our newsletter.", "404 - Page not found"),
        post("leak")[:420],
        moved_to("/old/leak-2"),
        "<html><title>Example</title><body><noscript>You need to enable JavaScript.</noscript></body></html>",
        page("It looks like nothing was found here.", "Oops! That page can’t be found."),
        page("Welcome to our new home on the web.", "Example Corporation"),
        post("leak", f"{INCIDENT} This post is for paid subscribers."),
    ],
)
def test_what_comes_in_an_articles_place_never_replaces_it(vedette, server, blog, stand_in):
    held = vedette.export()
    landing = page("It protects all that you hold dear, at a fair price. " * 9, "Buy our product")
    server.routes |= {"/old/leak": stand_in, "/": landing, "/products": landing}
    server.routes["/old/leak-2"] = post("leak 2", "A second bulletin tells of quite another flaw. " * 9)
    for _ in range(1 if stand_in == post("leak")[:420] else 2):
        vedette("run", "--recheck", "--best-effort")
    assert vedette.export() == held
    assert "/old/leak" in " ".join(vedette("status", "--strict", status=3).stdout.split())


def test_a_retraction_is_believed_at_the_second_look(vedette, server, blog):
    server.routes["/old/leak"] = page("We have retracted this post.", "All about leak")
    assert "cut short" in vedette.poll("--recheck", status=3)["feed"]["error"]
    assert vedette.poll()["feed"]["revised"] == 1


def test_a_better_parser_is_no_revision(vedette, server, blog, monkeypatch):
    monkeypatch.setattr("vedette.sources.formats.html.article", lambda blocks: blocks[2:])
    for menu in ("Careers", "Shop"):
        server.routes["/old/leak"] = post("leak", menu=menu)
        assert vedette.poll("--recheck")["feed"]["revised"] == 0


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


def test_a_system_card_is_bound_to_its_model_and_date_and_revised_in_place(vedette, server):
    def card(rate):
        finding = f"The LLM agent resisted {rate}% of prompt injection attacks in our evaluation."
        return pdf("Addendum to Example-2 system card:", "Example-2.5 Mini", "May 23, 2026", finding)

    server.routes |= {
        "/cards": '<main><a href="/files/a1.pdf">Read the card</a></main>',
        "/files/a1.pdf": card(77),
    }
    vedette.watch(source("list", f"{server.url}/cards", "frontier_lab"))
    vedette.poll()
    (line,) = vedette.export().values()
    assert (line["model"], line["published"], line["evidence_status"]) == (
        "Example-2.5 Mini",
        "2026-05-23",
        "first_party",
    )
    assert "Example-2.5 Mini; its results hold for no other version" in vedette("show", line["id"]).stdout
    server.routes["/files/a1.pdf"] = [card(71)[:-200], card(71)]
    assert "cut short" in vedette.poll("--recheck", status=3)["list"]["error"]
    assert vedette.poll()["list"]["revised"] == 1


def test_a_page_is_read_at_every_poll(vedette, server):
    server.routes["/"] = [page(), page(menu="Shop"), page(EDITED), Response(status=404)]
    vedette.watch(source("page", server.url))
    assert [counts(vedette.poll()["page"])[:3] for _ in range(3)] == [(1, 0, 0), (0, 0, 1), (0, 1, 0)]
    assert vedette.poll(status=1)["page"]["error"] == "HTTP 404 Not Found"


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


def test_a_pdf_is_not_replaced_by_a_page(vedette, server):
    server.routes["/"] = [pdf("Example-1 Model Card", "May 2, 2026", "It resists."), page()]
    vedette.watch(source("page", server.url))
    vedette.poll()
    assert vedette.poll(status=1)["page"]["error"] == "it is not a PDF any more"


@pytest.mark.parametrize(
    ("before", "after", "revised"),
    [
        ("", '<aside class="note">Update 5 March: this flaw is now exploited in the wild.</aside>', 1),
        ("", '<div class="alert banner">Update: this flaw is now exploited in the wild, we hear.</div>', 1),
        ("<p>Version 2 is affected: ❌</p>", "<p>Version 2 is affected: ✅</p>", 1),
        ("<p>Version 2 is not affected.</p>", "<p>Version 2 is <s>not</s> affected.</p>", 1),
        ("<p>It was fixed 3 days ago.</p>", "<p>It was fixed 9 days ago.</p>", 1),
        ("<p>Posted 3 days ago | 1,204 views</p>", "<p>Posted 2 weeks ago | 1,377 views</p>", 0),
        ("", '<aside class="banner">Join us at our conference in May, with early tickets now.</aside>', 0),
    ],
)
def test_what_counts_as_an_edit(vedette, server, before, after, revised):
    server.routes["/"] = [post("it").replace("</h1>", f"</h1>{part}") for part in (before, after)]
    vedette.watch(source("page", server.url))
    vedette.poll()
    assert vedette.poll()["page"]["revised"] == revised


def test_numbered_entries_of_one_page_are_told_apart_even_when_listed_alone(vedette):
    for number in (1, 2):
        feed = rss((f"https://cloud.example/bulletins#gcp-{number}", f"Bulletin {number}", "Text.", number))
        assert (
            vedette.json("add", vedette.file("feed.xml", feed), "--url", "https://cloud.example/f")["new"]
            == 1
        )
