"""When sources are polled, what status says of them, and the commands that manage them."""

import tomllib
from datetime import UTC, datetime, timedelta

import pytest
from filelock import FileLock
from markdown_it import MarkdownIt

from tests.support.records import pdf
from tests.support.samples import list_page, page, post, rss, sitemap, source
from tests.support.server import Response
from vedette.answer.markdown import escaped
from vedette.ledger.polls import Track
from vedette.schema.vocabulary import Outcome
from vedette.sources.fetching.client import Manner
from vedette.sources.source import Group, Source
from vedette.sources.timetable import why_not_now


@pytest.fixture
def feeds(vedette, server, time_machine):
    """Two feeds, polled every six hours, that each had a post today."""
    time_machine.move_to("2026-03-04T10:00:00Z")
    server.routes |= {f"/{name}": rss((f"{server.url}/post-{name}", name, "", 4)) for name in "ab"}
    vedette.watch(
        *(source("feed", f"{server.url}/{name}", id=name, cadence="6h", articles=0) for name in "ab")
    )
    vedette.poll()


def outcomes(results):
    return [each["outcome"] for each in results.values()]


def test_a_source_is_polled_when_due_or_named(vedette, feeds, later):
    assert "Not due yet: 2 of 2" in vedette("run").stderr
    assert outcomes(vedette.poll()) == ["skipped"] * 2
    later(hours=3)
    assert outcomes(vedette.poll("--source", "b")) == ["ok"]
    later(hours=2, minutes=55)
    assert outcomes(vedette.poll()) == ["ok", "skipped"]


def test_a_long_retry_after_defers_the_source(vedette, server, feeds, later):
    server.routes["/a"] = [Response(status=429, headers={"Retry-After": 54_000}), server.routes["/a"]]
    assert outcomes(vedette.poll("--all", status=3)) == ["throttled", "ok"]
    assert vedette.health(status=3)["a"]["next_attempt"].startswith("2026-03-05T01:00")
    later(hours=14)
    assert vedette.poll()["a"]["error"] == "it asked to be left alone until 2026-03-05 01:00 UTC"
    later(hours=2)
    assert vedette.poll()["a"]["outcome"] == "ok"


def test_a_source_that_another_run_is_polling_is_left_to_it(vedette, server, feeds, later):
    later(days=1)
    with FileLock(vedette.home / "locks" / "source-a"):
        assert vedette.poll()["a"]["error"] == "another run is polling it"
    assert len(server.hits("/a")) == 1


@pytest.mark.parametrize(
    ("hours", "track", "group", "is_due"),
    [
        (13, {}, Group.PAPERS, True),
        (13, {}, Group.ADVISORIES, False),
        (22, {}, Group.PAPERS, True),
        (25, {}, Group.ADVISORIES, True),
        (0, {"failures": 1, "outcome": Outcome.FAILED}, Group.ADVISORIES, True),
        (0, {"failures": 1, "outcome": Outcome.THROTTLED}, None, False),
        (1, {"failures": 5, "outcome": Outcome.FAILED}, None, False),
        (24, {"failures": 500, "outcome": Outcome.FAILED}, None, True),
        (0, {"failures": 9, "outcome": Outcome.FAILED, "error": "no network"}, None, True),
    ],
)
def test_when_a_daily_source_is_due(hours, track, group, is_due):
    daily, polled = Source(**source("arxiv", "http://a.example", "academic", cadence="1d")), datetime.now(UTC)
    assert (
        why_not_now(daily, Track(polled=polled, **track), polled + timedelta(hours=hours), group) is None
    ) is is_due


def test_status_follows_a_source_through_failure_and_recovery(vedette, server, feeds, later):
    assert vedette.json("status", "--strict")["health"] == "ok"
    working, server.routes["/a"] = server.routes["/a"], Response(status=403)
    later(hours=6)
    vedette.poll(status=3)
    row = " ".join(vedette("status", status=3).stdout.split())
    assert "a blocked 2026-03-04 10:00 2026-03-04 next run 1 HTTP 403 Forbidden" in row
    assert "May be missing news from a:" in vedette("insights").stdout
    server.routes["/a"] = working
    vedette.poll()
    assert vedette.health()["a"]["gaps"] == ["1 with only a title or teaser"]


def test_status_notices_a_source_that_went_empty_or_quiet(vedette, server, feeds, later):
    server.routes["/a"] = rss()
    later(days=40)
    vedette.poll()
    health = vedette.health(status=3)
    assert health["a"]["gaps"][0] == "suddenly empty; it listed items on 2026-03-04"
    assert (health["b"]["health"], health["b"]["warnings"]) == ("warning", ["quiet for 40 days"])


def test_status_fails_when_nothing_is_polling(vedette, feeds, later):
    later(hours=14)
    assert vedette.health(status=1)["a"]["gaps"][0] == "not polled since 2026-03-04 10:00"


def test_blocked_articles_with_summaries_are_a_warning_only(vedette, server):
    server.routes |= {"/": rss((f"{server.url}/a", "A", "A teaser.", 4)), "/a": Response(status=403)}
    vedette.watch(source("feed", server.url))
    vedette.poll(status=3)
    assert "HTTP 403" in vedette.health()["feed"]["warnings"][0]
    vedette("status", "--strict", status=3)


@pytest.mark.parametrize(
    ("path", "routes", "kind", "found"),
    [
        ("/", {"/": page(head='<link rel="alternate" type="application/rss+xml" href="/f">')}, "feed", "/f"),
        ("/f", {}, "feed", "/f"),
        ("/blog", {"/blog": list_page(*"abc")}, "list", "/blog"),
        ("/", {"/": page(), "/robots.txt": "Sitemap: {url}/map"}, "sitemap", "/map"),
        ("/notes", {"/notes": post("a")}, "page", "/notes"),
        ("/card", {"/card": pdf("All about a", "May 2, 2026", "Some text.")}, "pdf", "/card"),
    ],
)
def test_source_add_finds_the_way_to_watch_a_site(vedette, server, path, routes, kind, found, monkeypatch):
    monkeypatch.setattr("vedette.sources.discovery.CRAWLING", Manner(crawls=True))
    url = server.url
    server.routes |= {f"/blog/{name}": post(name) for name in "abc"}
    server.routes |= {"/f": rss((f"{url}/blog/a", "All about a", "", 4)), "/map": sitemap(f"{url}/blog/a")}
    server.routes |= {
        name: each.replace("{url}", url) if isinstance(each, str) else each for name, each in routes.items()
    }
    vedette.watch()
    shown = vedette("source", "add", url + path, "--id", "mine").stdout
    assert f"mine: {kind} at {url}{found}" in shown and "All about a" in shown
    assert vedette.export() == {}
    assert vedette.poll()["mine"]["new"] >= 1


def test_source_add_saves_nothing_when_asked_not_to_or_when_it_finds_nothing(vedette, server):
    server.routes |= {
        "/f": rss((f"{server.url}/a", "A", "", 4)),
        "/wall": Response(status=403),
        "/none": rss(),
    }
    assert vedette.json("source", "add", f"{server.url}/f", "--dry-run")["sample"][0]["title"] == "A"
    assert "HTTP 403" in vedette("source", "add", f"{server.url}/wall", status=1).stderr
    assert "lists no posts" in vedette("source", "add", f"{server.url}/none", status=1).stderr
    assert "'lane'" in vedette("source", "add", server.url, "--lane", "vendor", status=2).stderr
    assert "VEDETTE_OFFLINE" in vedette("source", "add", "blog.example", status=1).stderr
    assert not (vedette.home / "portfolio.local.toml").exists()


def test_source_add_keeps_the_users_file_and_refuses_a_second_copy(vedette, server):
    server.routes["/f"] = rss((f"{server.url}/a", "A", "", 4))
    file = vedette.file(
        "home/portfolio.local.toml", '# Café\r\n[[source]]\r\nid = "wiz"\r\nenabled = false'.encode("utf-16")
    )
    vedette("source", "add", f"{server.url}/f", "--name", 'A "quoted"\nname')
    assert [each.get("name") for each in tomllib.loads(file.read_text("utf-8"))["source"]] == [
        None,
        'A "quoted"\nname',
    ]
    assert file.read_text("utf-8").startswith("# Café")
    assert "already in the portfolio" in vedette("source", "add", f"{server.url}/f", status=1).stderr


def test_source_check_reports_and_stores_nothing(vedette, server):
    server.routes |= {"/f": rss((f"{server.url}/a", "A", "", 4)), "/a": post("a")}
    vedette.watch(source("feed", f"{server.url}/f"), source("sitemap", f"{server.url}/gone"))
    shown = " ".join(vedette("source", "check", status=3).stdout.split())
    assert "feed ok 1 2026-03-04 sitemap failed 0 - HTTP 404" in shown
    assert vedette.export() == {} and vedette.json("status")["health"] == "unpolled"


def test_watch_refuses_a_mistake_before_it_starts_anything(vedette, server):
    assert "NAME is one of" in vedette("watch", "--every", "1h", status=2).stderr
    assert "not a span" in vedette("watch", "--every", "papers=often", status=2).stderr
    assert (
        "VEDETTE_OFFLINE" in vedette("watch", status=2, PREFECT_API_URL="https://prefect.example/api").stderr
    )
    with FileLock(vedette.home / "locks" / "watch"):
        assert "already running" in vedette("watch", status=1).stderr


@pytest.mark.parametrize(
    "text",
    [
        "![x](https://a.example/p.png) <img src=x> [a][b] **b** _i_ `c` a|b",
        "\\`https://a.example/`<b>` www.a.example me@a.example &lt;",
        "`https://a.example/[x](y)\\",
    ],
)
def test_fetched_text_stays_text_in_markdown(text):
    tokens = MarkdownIt("commonmark").parseInline(escaped(text))[0].children
    assert {token.type for token in tokens} <= {"text", "code_inline"}
    assert "".join(token.content for token in tokens) == text
    assert not any("://" in token.content for token in tokens if token.type == "text")
