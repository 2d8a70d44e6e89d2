"""Time `vedette run` over 50 unchanged sources: python -m benchmarks.polling

Each has its own loopback address and answers after 200 ms. The baseline fetches the same 50 one by one.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median
from threading import Thread
from typing import Any
from urllib.request import ProxyHandler, build_opener

SOURCES, ENTRIES, LATENCY, MOST_SECONDS, RUNS = 50, 10, 0.2, 5, 3


class Site(BaseHTTPRequestHandler):
    """A feed and its articles. Those on odd addresses give no ETag, and so send the whole feed each time."""

    requests = 0

    def do_GET(self) -> None:
        Site.requests += 1
        time.sleep(LATENCY)
        host = self.headers["Host"]
        has_etag = int(host.partition(":")[0].rpartition(".")[2]) % 2 == 0
        status = 404 if self.path == "/robots.txt" else 304 if self.headers["If-None-Match"] else 200
        body = (feed(host) if self.path == "/feed" else article(host, self.path)).encode() * (status == 200)
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        if has_etag:
            self.send_header("ETag", '"1"')
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: Any) -> None:
        pass


def feed(host: str) -> str:
    items = "".join(
        f"<item><link>http://{host}/post-{number}</link><title>Post {number} of {host}</title>"
        f"<description>A teaser.</description><pubDate>{number + 1} Mar 2026 09:00 GMT</pubDate></item>"
        for number in range(ENTRIES)
    )
    return f'<rss version="2.0"><channel><title>{host}</title>{items}</channel></rss>'


def article(host: str, path: str) -> str:
    text = f"<p>At {host}{path}, an attacker used prompt injection to make an LLM agent run a tool.</p>" * 20
    return f"<html><body><article><h1>Notes on {host}{path}</h1>{text}</article></body></html>"


def start_sites() -> list[str]:
    servers = [ThreadingHTTPServer((f"127.0.0.{number + 2}", 0), Site) for number in range(SOURCES)]
    for server in servers:
        Thread(target=server.serve_forever, daemon=True).start()
    return ["http://{}:{}/feed".format(*server.socket.getsockname()) for server in servers]


def run(folder: Path) -> tuple[float, int, list[dict[str, Any]]]:
    """Seconds, requests and results of one whole command."""
    settings = {"VEDETTE_HOME": str(folder / "home"), "VEDETTE_PORTFOLIO": str(folder / "portfolio.toml")}
    environment = os.environ | settings | {"VEDETTE_OFFLINE": "1", "NEO4J_URI": ""}
    started, before = time.perf_counter(), Site.requests
    done = subprocess.run(
        [sys.executable, "-m", "vedette", "run", "--json"], env=environment, capture_output=True
    )
    return time.perf_counter() - started, Site.requests - before, json.loads(done.stdout)["sources"]


def one_by_one(urls: list[str]) -> float:
    started, opener = time.perf_counter(), build_opener(ProxyHandler({}))
    for url in urls:
        opener.open(url).read()
    return time.perf_counter() - started


def main() -> int:
    urls = start_sites()
    entries = (
        f'[[source]]\nid = "site-{number}"\nkind = "feed"\nurl = "{url}"\nlane = "independent"\n'
        for number, url in enumerate(urls)
    )
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "portfolio.toml").write_text("".join(entries))
        first, *later = (run(Path(folder)) for _ in range(1 + RUNS))
    times = [seconds for seconds, _, _ in later]
    for name, seconds, remark in (
        ("one by one", one_by_one(urls), f"{SOURCES} requests, nothing parsed or stored"),
        ("first run", first[0], f"{first[1]} requests, {sum(each['new'] for each in first[2])} new"),
        ("unchanged", median(times), f"{later[-1][1]} requests; slowest of {RUNS}: {max(times):.1f} s"),
    ):
        print(f"{name:<12}{seconds:5.1f} s  {remark}")
    results = [(each["outcome"], each["new"], each["revised"]) for _, _, sources in later for each in sources]
    is_met = max(times) < MOST_SECONDS and results == [("ok", 0, 0)] * SOURCES * RUNS
    print(f"Target (all polled in under {MOST_SECONDS} s, nothing added): {'met' if is_met else 'MISSED'}")
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
