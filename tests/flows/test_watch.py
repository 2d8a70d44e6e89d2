import os
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

import httpx
import pytest

from tests.support.command import Vedette
from tests.support.providers import dblp_hit, dblp_page
from tests.support.samples import advisory, jsonl, preprint, serve_bucket, serve_everything
from vedette.flows.schedules import DEPLOYMENTS

pytestmark = pytest.mark.prefect
DECLARED = {name: ([each.cron] if each.cron else [], each.parameters) for name, each in DEPLOYMENTS.items()}
ROOT = Path(__file__).parents[2]
PREFECT = str(Path(sys.executable).with_name("prefect"))


@pytest.fixture(scope="module")
def prefect_server(tmp_path_factory):
    """The variables that select a real Prefect server on loopback."""
    port = free_port()
    variables = {
        "PREFECT_HOME": str(tmp_path_factory.mktemp("prefect")),
        "PREFECT_API_URL": f"http://127.0.0.1:{port}/api",
        "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
        "PREFECT_SERVER_UI_ENABLED": "false",
        "DO_NOT_TRACK": "1",
    }
    command = [PREFECT, "server", "start", "--host", "127.0.0.1", "--port", str(port)]
    with subprocess.Popen(command, env=os.environ | variables, stdout=subprocess.DEVNULL) as process:
        try:
            eventually(lambda: httpx.get(f"{variables['PREFECT_API_URL']}/health").is_success)
            yield variables
        finally:
            process.terminate()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def eventually(condition):
    for _ in range(240):
        try:
            if result := condition():
                return result
        except httpx.TransportError:
            pass
        time.sleep(0.5)
    pytest.fail("the Prefect server did not get there")


def ask(variables, path, **body):
    login = tuple(variables.get("PREFECT_API_AUTH_STRING", ":").split(":"))
    reply = httpx.post(f"{variables['PREFECT_API_URL']}/{path}", json=body, auth=login, timeout=30)
    return reply.raise_for_status().json()


def schedules(variables):
    return {
        each["name"]: (
            [one["schedule"].get("cron") for one in each["schedules"] if one["active"]],
            each["parameters"],
        )
        for each in ask(variables, "deployments/filter")
    }


def artifacts(variables, flow_run):
    found = ask(variables, "artifacts/filter", artifacts={"flow_run_id": {"any_": [flow_run]}})
    return {each["key"]: each["data"] for each in found}


def run(variables, *command):
    return subprocess.run(
        command, env=os.environ | variables, cwd=ROOT, capture_output=True, text=True, timeout=300
    )


def contents(vedette):
    """The ledger without clock times and row numbers."""
    queries = (
        "SELECT evidence_id, source_id, fingerprint, body_hash, stands, revision FROM observation",
        "SELECT evidence_id, decision FROM decision",
        "SELECT source_id, outcome, new, revised, unchanged, rejected, error FROM poll",
        "SELECT key FROM checkpoint",
    )
    with closing(sqlite3.connect(vedette.home / "ledger.sqlite3")) as database:
        return [sorted(database.execute(query), key=repr) for query in queries]


def test_the_deployed_flow_leaves_the_same_ledger_as_vedette_run(prefect_server, server, tmp_path):
    sources = serve_everything(server)
    sources.append({"id": "dead", "kind": "feed", "url": f"{server.url}/gone", "lane": "platform"})
    by_command, by_flow = (Vedette(tmp_path / name, VEDETTE_BASELINE="1") for name in ("command", "flow"))
    by_command.watch(*sources)
    by_flow.watch(*sources)
    by_command("run", status=3)

    variables = prefect_server | by_flow.environment
    for words in ("work-pool create vedette --type process", "--no-prompt deploy --all"):
        done = run(variables, PREFECT, *words.split())
        assert done.returncode == 0, done.stdout + done.stderr
    assert schedules(variables) == DECLARED
    (deployment,) = ask(variables, "deployments/filter", deployments={"name": {"any_": ["portfolio"]}})
    flow_run = ask(variables, f"deployments/{deployment['id']}/create_flow_run")["id"]
    done = run(variables, PREFECT, "flow-run", "execute", flow_run)
    (finished,) = ask(variables, "flow_runs/filter", flow_runs={"id": {"any_": [flow_run]}})
    assert finished["state_type"] == "COMPLETED", done.stdout + done.stderr

    expected = {"poll osv", "poll arxiv", "poll blog", "poll dead", "judge and project"}
    assert eventually(lambda: expected <= {task["name"] for task in ask(variables, "task_runs/filter")})
    assert contents(by_flow) == contents(by_command)
    assert advisory()["id"] in by_flow.export()
    edges = "MATCH (a)-[r]->(b) RETURN a.id, type(r), b.id, r.quote ORDER BY a.id, type(r), b.id, r.quote"
    assert by_flow.json("cypher", edges) == by_command.json("cypher", edges)


def test_the_flow_fails_when_every_source_does(prefect_server, server, vedette):
    vedette.watch({"id": "dead", "kind": "feed", "url": server.url, "lane": "platform"})
    done = run(
        prefect_server | vedette.environment,
        sys.executable,
        "-c",
        "from vedette.flows.watch import watch; watch()",
    )
    assert done.returncode == 1
    assert "every source failed: dead: failed (HTTP 404 Not Found)" in done.stderr
    (failed,) = ask(prefect_server, "flow_runs/filter", flow_runs={"state": {"type": {"any_": ["FAILED"]}}})
    assert "HTTP 404 Not Found" in artifacts(prefect_server, failed["id"])["source-health"]


def test_the_resolution_flow_finds_an_acceptance(prefect_server, vedette, providers):
    vedette("add", vedette.file("held.jsonl", jsonl(preprint())))
    providers["dblp"] = dblp_page(dblp_hit())
    script = "from vedette.flows.watch import resolution; resolution()"
    done = run(prefect_server | vedette.environment, sys.executable, "-c", script)
    assert "1 work checked, 1 changed, 0 still due" in done.stderr
    assert vedette.json("show", "2601.00001")["candidate"]["evidence_status"] == "peer_reviewed"


@contextmanager
def watching(vedette, port, *options):
    """`vedette watch` in a folder of its own. Yields its process, and the variables that reach its server."""
    command = [sys.executable, "-m", "vedette", "watch", "--port", str(port), *options]
    with subprocess.Popen(command, env=os.environ | vedette.environment, cwd=vedette.folder) as process:
        try:
            api = f"http://127.0.0.1:{port}/api"
            eventually(lambda: httpx.get(f"{api}/health").is_success)
            password = (vedette.home / "prefect" / "password").read_text().strip()
            yield process, {"PREFECT_API_URL": api, "PREFECT_API_AUTH_STRING": password}
        finally:
            process.terminate()


def test_watch_fires_scheduled_runs_by_itself_and_keeps_their_history(server, vedette):
    def scheduled_runs():
        done = ask(variables, "flow_runs/filter", flow_runs={"state": {"type": {"any_": ["COMPLETED"]}}})
        return {each["name"]: each["id"] for each in done if each["auto_scheduled"]}

    def briefed(name):
        left = (artifacts(variables, each) for each in scheduled_runs().values())
        return next((each for each in left if "GHSA-dddd-eeee-ffff" in each.get(name, "")), None)

    vedette.watch(*serve_everything(server))
    port, options = free_port(), ("--every", "advisories=20s", "--every", "digest=30s")
    with watching(vedette, port, *options) as (process, variables):
        eventually(lambda: len(vedette.export()) == 4)
        # Published after the run that `watch` begins with, so only a scheduled one can find it.
        today = datetime.now(UTC).isoformat()
        seen = {"details": "This flaw of an LLM agent has been exploited in the wild."}
        serve_bucket(server, advisory("GHSA-dddd-eeee-ffff", published=today, modified=today, **seen))
        assert "| osv | ok |" in eventually(lambda: briefed("briefing"))["source-health"]
        assert eventually(lambda: briefed("digest"))
        assert httpx.post(f"{variables['PREFECT_API_URL']}/flow_runs/filter").status_code == 401
        history = scheduled_runs()
    assert process.returncode == 0

    with watching(vedette, port) as (process, variables):
        assert eventually(lambda: schedules(variables) == DECLARED)
        assert history.items() <= scheduled_runs().items()
        eventually(
            lambda: (
                not ask(
                    variables,
                    "flow_runs/filter",
                    flow_runs={"state": {"type": {"any_": ["PENDING", "RUNNING"]}}},
                )
            )
        )
        process.kill()
    assert eventually(lambda: not is_listening(port))
