import pytest

from tests.support.samples import post, rss, source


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


@pytest.fixture(autouse=True)
def _only_the_ledger(request):
    if not request.node.get_closest_marker("reads_graph"):
        request.getfixturevalue("no_graph")
