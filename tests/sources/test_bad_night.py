"""Twelve sources, eight of them failing each in its own way, and the morning after."""

import gzip
import json

from tests.support.command import counts
from tests.support.records import nvd, nvd_page
from tests.support.samples import (
    advisory,
    arxiv_page,
    list_page,
    post,
    preprint,
    rss,
    serve_bucket,
    sitemap,
    source,
)
from tests.support.server import Response

FAILURES = {
    "throttling": ("throttled", "HTTP 429"),
    "hanging": ("failed", "timed out"),
    "dripping": ("failed", "timed out"),
    "looping": ("failed", "more than 5 redirects"),
    "bot-check": ("blocked", "bot check"),
    "truncated": ("failed", "broken reply"),
    "bomb": ("failed", "larger than 32 MiB"),
    "empty-page": ("partial", "empty page at result 2 of 4"),
}
PAPERS = [preprint(f"2601.0000{day}", f"Paper {day}", updated=f"2026-01-0{day}") for day in (4, 3, 2, 1)]


def serve_feed(server, name):
    server.routes["/feed"] = rss((f"{server.url}/{name}", name, "A teaser.", 4))
    server.routes[f"/{name}"] = post(name)
    return source("feed", f"{server.url}/feed", id=name)


def two_a_page(empty_from):
    def results(request):
        start = int(request.query.get("start", 0))
        return arxiv_page(PAPERS[start : start + 2] if start < empty_from else [], len(PAPERS))

    return results


def faults(servers):
    def hang(_):
        servers["hanging"].stopping.wait()

    def drip(request):
        request.handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 1000000\r\n\r\n<rss>")
        while not servers["dripping"].stopping.wait(0.05):
            request.handler.wfile.write(b" ")

    return {
        "throttling": Response(status=429, headers={"Retry-After": 54_000}),
        "hanging": hang,
        "dripping": drip,
        "looping": Response(status=302, headers={"Location": "/feed"}),
        "bot-check": "<html><head><title>Just a moment...</title></head><body>Please wait.</body></html>",
        "truncated": Response(servers["truncated"].routes["/feed"][:150], headers={"Content-Length": 900}),
        "bomb": Response(gzip.compress(b" " * 2**26, 1), headers={"Content-Encoding": "gzip"}),
    }


def healthy(server):
    serve_bucket(server, advisory())
    server.routes |= {
        "/sitemap.xml": sitemap(f"{server.url}/docs/mapped"),
        "/docs/mapped": post("mapped"),
        "/blog": list_page("listed"),
        "/blog/listed": post("listed"),
        "/nvd": json.dumps(nvd_page(nvd())),
    }
    places = {"osv": "osv", "sitemap": "sitemap.xml", "list": "blog", "nvd": "nvd"}
    return [source(kind, f"{server.url}/{path}") for kind, path in places.items()]


def test_a_bad_night_names_each_failure_and_the_next_run_fills_the_gaps(
    vedette, start_server, later, impatient
):
    servers = {name: start_server() for name in FAILURES}
    feeds = [serve_feed(servers[name], name) for name in list(FAILURES)[:-1]]
    papers = source("arxiv", servers["empty-page"].url, "academic", id="empty-page")
    # The two that never answer are ended by their own limit, whatever the machine's speed.
    feeds = [each | {"timeout": 2} if each["id"] in ("hanging", "dripping") else each for each in feeds]
    vedette.watch(*feeds, papers, *healthy(start_server()))
    for name, fault in faults(servers).items():
        servers[name].routes["/feed"] = fault
    servers["empty-page"].routes["/api/query"] = two_a_page(empty_from=2)

    night = vedette.poll(status=3)
    assert len(night) == 12
    for name, result in night.items():
        outcome, cause = FAILURES.get(name, ("ok", ""))
        assert result["outcome"] == outcome and cause in (result["error"] or ""), result
    assert [night[name]["new"] for name in ("osv", "sitemap", "list", "nvd", "empty-page")] == [1, 1, 1, 1, 2]
    assert len(vedette.export()) == 6
    assert {name for name, each in vedette.health(status=3).items() if not each["last_success"]} == {
        *FAILURES
    }

    for name in list(FAILURES)[:-1]:
        serve_feed(servers[name], name)
    servers["empty-page"].routes["/api/query"] = two_a_page(empty_from=99)
    later(hours=16)
    morning = vedette.poll()
    assert {name: counts(each)[:2] for name, each in morning.items() if each["new"] or each["revised"]} == {
        name: (2 if name == "empty-page" else 1, 0) for name in FAILURES
    }
    held = vedette.export()
    assert len(held) == 15
    assert {(each["revision"], each["depth"]) for each in held.values()} == {(1, "full"), (1, "abstract")}
    assert vedette.json("status")["health"] in ("ok", "warning")


def test_a_polls_own_deadline_ends_it_and_keeps_what_it_read(vedette, server):
    vedette.watch(serve_feed(server, "slow") | {"deadline": 3})
    server.routes["/slow"] = [lambda _: server.stopping.wait() and None, post("slow")]
    result = vedette.poll(status=3)["slow"]
    assert (result["new"], result["waiting"], result["error"]) == (1, 1, "its pages: ran out of time")
    assert vedette.poll()["slow"]["waiting"] == 0
