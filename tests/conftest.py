import os
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

import pytest
import trustme

from tests.support.command import Vedette
from tests.support.providers import Providers
from tests.support.server import Server
from vedette.ledger import open_ledger
from vedette.sources.fetching.client import Limits


@pytest.fixture(autouse=True, scope="session")
def isolated_environment(tmp_path_factory):
    """No test sees the developer's data, graph or proxy, and none leaves loopback."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            is_setting = name.startswith(("VEDETTE_", "NEO4J_", "PREFECT_")) or name.lower().endswith(
                "_proxy"
            )
            if is_setting and not name.startswith("VEDETTE_TEST_"):
                patch.delenv(name)
        patch.setenv("VEDETTE_OFFLINE", "1")
        patch.setenv("VEDETTE_HOME", str(tmp_path_factory.mktemp("home")))
        # Loading every public authority for each command would take a tenth of the suite's time.
        authority = tmp_path_factory.mktemp("tls") / "ca.pem"
        trustme.CA().cert_pem.write_to_path(authority)
        patch.setenv("SSL_CERT_FILE", str(authority))
        patch.setenv("COLUMNS", "100")
        yield


@pytest.fixture
def vedette(tmp_path):
    return Vedette(tmp_path)


@pytest.fixture
def ledger(tmp_path):
    with open_ledger(tmp_path / "ledger") as opened:
        yield opened


@pytest.fixture
def start_server():
    started = []
    yield lambda tls=None: started.append(Server(tls)) or started[-1]
    for each in started:
        each.close()


@pytest.fixture
def server(start_server):
    return start_server()


@pytest.fixture(scope="session")
def corpus():
    return Path(os.environ["VEDETTE_TEST_CORPUS"])


@pytest.fixture
def neo4j_login():
    """The variables that select the test server, which is emptied first."""
    from neo4j import GraphDatabase

    uri, password = os.environ["VEDETTE_TEST_NEO4J_URI"], os.environ["VEDETTE_TEST_NEO4J_PASSWORD"]
    with GraphDatabase.driver(uri, auth=("neo4j", password)) as driver:
        driver.execute_query("MATCH (n) DETACH DELETE n")
    return {"NEO4J_URI": uri, "NEO4J_PASSWORD": password}


@pytest.fixture
def later(time_machine):
    """Moves the calendar on. Deadlines go by the monotonic clock, which stays real."""
    return lambda **span: time_machine.move_to(datetime.now(UTC) + timedelta(**span))


@pytest.fixture
def impatient(monkeypatch):
    """Retries without their pauses."""
    monkeypatch.setattr("vedette.sources.fetching.client.Limits", partial(Limits, backoff_seconds=0.001))


@pytest.fixture
def providers(vedette, server, impatient):
    return Providers(vedette, server)


@pytest.fixture
def no_graph(monkeypatch):
    """For tests that store often and never read the graph, whose file takes a third of a second to write."""
    monkeypatch.setattr("vedette.pipeline.update_graph", lambda _: None)
