"""Time `vedette search` while one provider hangs and one throttles: python -m benchmarks.search

The baseline is the same search with every provider answering.
"""

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

MOST_SECONDS = 10
HITS = 25
TITLES = [f"Prompt injection against agents, study {number}" for number in range(HITS)]
REPLIES = {
    "arxiv": '<feed xmlns="http://www.w3.org/2005/Atom"/>',
    "crossref": {
        "message": {
            "total-results": HITS,
            "items": [
                {"DOI": f"10.5555/{number}", "type": "journal-article", "title": [title]}
                for number, title in enumerate(TITLES)
            ],
        }
    },
    "openalex": {"results": []},
    "semanticscholar": {"data": [{"paperId": str(n), "title": title} for n, title in enumerate(TITLES)]},
    "openreview": {"notes": []},
    "dblp": {"result": {"hits": {}}},
}


def serve(provider: str, fault: str | None) -> str:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            if fault == "hangs":
                threading.Event().wait()
            reply = REPLIES[provider]
            self.send_response(429 if fault == "throttles" else 200)
            self.end_headers()
            self.wfile.write((reply if isinstance(reply, str) else json.dumps(reply)).encode())

        def log_message(self, *_: object) -> None:
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_address[1]}"


def search(faults: dict[str, str]) -> tuple[float, int, int, list[str]]:
    """Seconds, exit status, rows, and the providers named as falling short, of one whole command."""
    addresses = {f"VEDETTE_{name.upper()}_URL": serve(name, faults.get(name)) for name in REPLIES}
    with tempfile.TemporaryDirectory() as home:
        started = time.perf_counter()
        done = subprocess.run(
            [sys.executable, "-m", "vedette", "search", "prompt injection", "--json"],
            env=os.environ | addresses | {"VEDETTE_HOME": home, "VEDETTE_OFFLINE": "1"},
            capture_output=True,
        )
        seconds = time.perf_counter() - started
    answer = json.loads(done.stdout)
    named = [f"{each['id']} {each['outcome']}" for each in answer["providers"] if each["error"]]
    return seconds, done.returncode, len(answer["results"]), named


def main() -> int:
    healthy, faulty = search({}), search({"arxiv": "hangs", "openalex": "throttles"})
    for name, (seconds, status, found, named) in (("all answer", healthy), ("two faults", faulty)):
        print(f"{name:<12}{seconds:5.1f} s  exit {status}  {found} rows  {', '.join(named)}")
    is_met = faulty[0] < MOST_SECONDS and faulty[1:] == (
        3,
        healthy[2],
        ["arxiv failed", "openalex throttled"],
    )
    print(f"Target (under {MOST_SECONDS} s, both named, exit 3): {'met' if is_met else 'MISSED'}")
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
