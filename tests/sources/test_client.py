import gzip
import re
import ssl
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
import trustme

from tests.support.server import Response
from vedette.guard.egress import Gate
from vedette.schema.vocabulary import Outcome
from vedette.sources.fetching.client import Client, Limits, Manner
from vedette.sources.fetching.replies import FetchError
from vedette.sources.polling import unreachable
from vedette.sources.source import Source


@contextmanager
def client_of(gate, folder=None, **limits):
    with TemporaryDirectory() as own:
        limited = Limits(backoff_seconds=0.001, **limits)
        with closing(Client(gate, folder or Path(own), "team@example.org", limited)) as client:
            yield client


def get(client, url, **manner):
    return client.fetch(url, Manner(**manner), time.monotonic() + 60)


def fetch(server, route, seconds=30, crawls=False, **limits):
    server.routes["/"] = route
    with client_of(Gate.for_origins([server.url], offline=True), **limits) as client:
        return get(client, server.url, seconds=seconds, crawls=crawls).body


def failure(server, route, **limits):
    with pytest.raises(FetchError) as raised:
        fetch(server, route, **limits)
    return raised.value.outcome, str(raised.value)


def test_a_passing_fault_is_retried(server):
    cut_short = Response("half", headers={"Content-Length": 100})
    assert fetch(server, [Response(status=502), cut_short, "whole"]) == b"whole"


@pytest.mark.parametrize(
    ("response", "outcome", "cause", "attempts"),
    [
        (Response(status=500), Outcome.FAILED, "HTTP 500", 3),
        (Response(status=404), Outcome.FAILED, "HTTP 404", 1),
        (Response(status=403), Outcome.BLOCKED, "HTTP 403", 1),
        (Response(status=429), Outcome.THROTTLED, "HTTP 429", 3),
        (Response(status=429, headers={"Retry-After": 54000}), Outcome.THROTTLED, "wait 15 hours", 1),
        (Response("<html><title>Just a moment...</title>"), Outcome.BLOCKED, "bot check", 1),
        (Response("<html><title>Just a moment...</title>", 503), Outcome.BLOCKED, "bot check", 1),
        (Response(status=202, headers={"x-amzn-waf-action": "challenge"}), Outcome.BLOCKED, "bot check", 1),
        (Response("<html><form><input type=password></form>"), Outcome.BLOCKED, "login page", 1),
        (Response(status=406), Outcome.THROTTLED, "HTTP 406", 3),
        (
            Response(status=429, headers={"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"}),
            Outcome.THROTTLED,
            "asked to wait",
            1,
        ),
        (
            Response(status=403, headers={"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": 4_000_000_000}),
            Outcome.THROTTLED,
            "asked to wait",
            1,
        ),
        (Response(status=302, headers={"Location": "/"}), Outcome.FAILED, "more than 5 redirects", 6),
    ],
)
def test_each_failure_has_its_own_outcome(server, response, outcome, cause, attempts):
    got, message = failure(server, response)
    assert (got, len(server.requests)) == (outcome, attempts)
    assert cause in message


def test_the_size_cap_applies_after_decompression(server):
    packed = Response(gzip.compress(b"0" * 2**21), headers={"Content-Encoding": "gzip"})
    assert len(fetch(server, packed)) == 2**21
    assert failure(server, packed, body_bytes=2**20) == (Outcome.FAILED, "larger than 1 MiB")


@pytest.mark.parametrize("opening", [b"HTTP/1.1 200 OK\r\nX-Slow: ", b"HTTP/1.1 200 OK\r\n\r\n"])
def test_a_server_that_drips_bytes_meets_the_deadline(server, opening):
    def drip(request):
        request.handler.wfile.write(opening)
        while not server.stopping.wait(0.02):
            request.handler.wfile.write(b"x")

    assert failure(server, drip, seconds=0.3) == (Outcome.FAILED, "timed out")


def test_a_redirect_to_an_origin_that_is_not_configured_is_never_followed(server, start_server):
    other = start_server()
    _, cause = failure(server, Response(status=302, headers={"Location": other.url}))
    assert "refused by the egress gate" in cause
    assert other.requests == []


def test_a_hosts_turns_are_shared_with_other_processes(server, tmp_path):
    server.routes["/"] = "ok"
    other = (
        "import sys, pathlib; from vedette.sources.fetching.pacing import take_turn;"
        "take_turn(pathlib.Path(sys.argv[1]), ('127.0.0.1', int(sys.argv[2])), 3600, 60)"
    )
    subprocess.run([sys.executable, "-c", other, tmp_path, str(server.port)], check=True)
    with (
        client_of(Gate.for_origins([server.url], offline=True), tmp_path) as client,
        pytest.raises(FetchError, match="ran out of time"),
    ):
        get(client, server.url)
    assert server.requests == []


def test_vedette_says_who_it_is_and_what_it_accepts(server):
    fetch(server, "ok")
    headers = server.requests[0].handler.headers
    assert re.fullmatch(r"Vedette/[\d.]+ \(.*mailto:team@example.org\)", headers["User-Agent"])
    assert "application/atom+xml" in headers["Accept"]


def test_a_key_does_not_follow_a_redirect_to_another_origin(server, start_server):
    other = start_server()
    server.routes["/"], other.routes["/"] = Response(status=302, headers={"Location": other.url}), "ok"
    with client_of(Gate.for_origins([server.url, other.url], offline=True)) as client:
        get(client, server.url, credentials={"apiKey": "secret"})
    assert [each.requests[0].handler.headers["apiKey"] for each in (server, other)] == ["secret", None]


@pytest.mark.parametrize(
    ("robots", "cause"),
    [
        ("User-agent: *\nDisallow: /", "disallowed by robots.txt"),
        ("User-agent: *\nAllow: /\n\nUser-agent: vedette\nDisallow: /", "disallowed by robots.txt"),
        (Response(status=500), "robots.txt: HTTP 500"),
    ],
)
def test_a_page_is_not_asked_for_unless_robots_rules_allow_it(server, robots, cause):
    server.routes["/robots.txt"] = robots
    assert cause in failure(server, "ok", crawls=True)[1]
    assert server.hits("/") == []


@pytest.mark.parametrize(
    "robots",
    [Response(status=404), Response(status=403), "User-agent: other\nDisallow: /", "<html>Welcome</html>"],
)
def test_no_rules_for_vedette_allow_everything(server, robots):
    server.routes["/robots.txt"] = robots
    assert fetch(server, "ok", crawls=True) == b"ok"


def test_robots_rules_cover_redirects_and_set_the_pace(server):
    server.routes["/robots.txt"] = "User-agent: *\nDisallow: /private"
    assert (
        "disallowed"
        in failure(server, Response(status=302, headers={"Location": "/private"}), crawls=True)[1]
    )
    server.routes["/robots.txt"] = "User-agent: *\nCrawl-delay: 3600"
    assert (
        failure(server, Response(status=302, headers={"Location": "/b"}), crawls=True)[1]
        == "ran out of time; robots.txt asks for 3600 s between requests"
    )


def test_https_works_and_checks_the_certificate(start_server, tmp_path, monkeypatch):
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    server = start_server(tls)
    assert "CERTIFICATE_VERIFY_FAILED" in failure(server, "secret")[1]
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    assert fetch(server, "secret") == b"secret"


def test_a_configured_proxy_carries_remote_requests(server, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", server.url)
    server.routes["/feed"] = "through the proxy"
    with client_of(Gate(frozenset(), resolver=lambda _: [])) as client:
        reply = get(client, "http://source.example/feed")
    assert (reply.body, server.requests[0].target) == (b"through the proxy", "http://source.example/feed")


@pytest.mark.parametrize(("known", "is_down"), [({}, True), ({"b.example": ["127.0.0.1"]}, False)])
def test_the_network_is_down_only_if_no_host_answers(server, known, is_down):
    urls = [f"http://{name}.example:{server.port}" for name in "ab"]
    sources = [Source(id="any", kind="feed", url=url, lane="platform") for url in urls]
    with client_of(Gate(frozenset(), resolver=lambda host: known.get(host, []))) as client:
        assert bool(unreachable(client, sources)) is is_down
