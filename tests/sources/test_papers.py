"""arXiv, the scholarly indexes and venues' lists, with the ways in which each has failed in the field."""

from datetime import UTC, datetime, timedelta

import pytest

from tests.support.command import counts
from tests.support.judging import parse
from tests.support.records import crossref_page, crossref_work, openalex_page, openalex_work
from tests.support.samples import ATTACK, DEFENSE, arxiv_page, attack_preprint, jsonl, preprint, source
from tests.support.server import Response
from vedette.sources.clusters import CLUSTERS

pytestmark = pytest.mark.usefixtures("impatient")
TITLE = preprint()["title"]
HARVEST = f"""<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/"><ListRecords><record><metadata>
<arXivRaw xmlns="http://arxiv.org/OAI/arXivRaw/"><id>2601.00001</id>
<version version="v1"><date>Mon, 5 Jan 2026 00:00:00 GMT</date></version><title>{TITLE}</title>
<authors>A. First (Somewhere, Far) and B. Second</authors><abstract>{DEFENSE} Na\\"ive.</abstract></arXivRaw>
</metadata></record><record><metadata><arXivRaw><id>2601.00777</id><title>On sorting</title>
<abstract>We sort lists.</abstract></arXivRaw></metadata></record>
<resumptionToken>more</resumptionToken></ListRecords></OAI-PMH>"""
NOTHING_MORE = '<OAI-PMH><error code="noRecordsMatch">none</error></OAI-PMH>'
ANNOUNCED = f"""<rss><channel><item><title>{TITLE}</title><guid>oai:arXiv.org:2601.00001v1</guid>
<description>arXiv:2601.00001v1 Announce Type: new \nAbstract: {DEFENSE} Naive.</description>
</item></channel></rss>"""


@pytest.fixture
def watch(vedette, server):
    return lambda kind, **keys: vedette.watch(source(kind, server.url, "academic", **keys))


def statuses(vedette):
    return {name: each["evidence_status"] for name, each in vedette.export().items()}


@pytest.mark.parametrize("refusal", [429, 406])
@pytest.mark.parametrize("channel", ["OAI-PMH", "RSS"])
def test_a_throttled_arxiv_is_read_through_its_other_channels(vedette, server, watch, refusal, channel):
    watch("arxiv")
    server.routes |= {"/api/query": Response(status=refusal), "/rss/cs.CR+cs.CL+cs.AI+cs.LG+cs.IR": ANNOUNCED}
    if channel == "OAI-PMH":
        server.routes["/oai"] = lambda request: (
            NOTHING_MORE if "resumptionToken" in request.query else HARVEST
        )
    result = vedette.poll(status=3)["arxiv"]
    assert result["outcome"] == "partial" and f"{channel} was read in its place" in result["error"]
    assert statuses(vedette) == {"arxiv:2601.00001": "preprint"}
    server.routes["/api/query"] = arxiv_page([preprint()])
    assert counts(vedette.poll()["arxiv"]) == (0, 0, 1, 0)
    assert vedette.json("show", "2601.00001")["text"] == DEFENSE


def test_an_empty_first_page_is_asked_for_again_and_moves_no_checkpoint(vedette, server, watch):
    papers = [preprint(f"260{month}.00001", updated=f"2026-0{month}-01") for month in (4, 3, 2, 1)]
    listed = papers[3:]
    server.routes["/api/query"] = lambda request: arxiv_page(
        listed[int(request.query["start"]) :][:1], len(listed)
    )
    watch("arxiv", limit=1)
    vedette.poll()
    listed, asked = [], len(server.requests)
    assert vedette.poll()["arxiv"]["outcome"] == "empty"
    assert sum("search_query" in each.query for each in server.requests[asked:]) == 2 * len(CLUSTERS)
    listed = papers
    assert vedette.poll()["arxiv"]["new"] == 3


def test_a_withdrawal_that_matches_no_cluster_is_found_by_id(vedette, server, watch):
    vedette("add", vedette.file("held.jsonl", jsonl(preprint())))
    comment = "<arxiv:comment>This paper has been withdrawn by the authors</arxiv:comment></entry>"
    withdrawn = arxiv_page([preprint(version=2, updated="2026-02-01")]).replace("</entry>", comment)
    server.routes["/api/query"] = lambda ask: (
        withdrawn if ask.query.get("id_list") == "2601.00001" else arxiv_page([])
    )
    watch("arxiv")
    assert vedette.poll()["arxiv"]["revised"] == 1
    assert vedette.export()["arxiv:2601.00001"]["withdrawn"]


def test_arxiv_links_come_from_the_id_and_a_doi_loses_its_line_break():
    (paper,) = parse(
        arxiv_page([preprint()]).replace("</entry>", "<arxiv:doi>10.5555/\n ABC</arxiv:doi></entry>")
    )
    assert (paper.url, paper.aliases) == ("https://arxiv.org/abs/2601.00001", ("doi:10.5555/abc",))


def test_an_arxiv_backfill_asks_by_date_of_submission(vedette, server, watch):
    server.routes["/api/query"] = arxiv_page([preprint()])
    watch("arxiv")
    since = datetime.now(UTC).date() - timedelta(days=100)
    assert vedette.json("backfill", "--since", since)["sources"][0]["new"] == 1
    assert f"submittedDate:[{since:%Y%m%d}0000 TO" in server.requests[0].query["search_query"]


def test_a_curated_list_only_points_arxiv_to_papers(vedette, server):
    server.routes["/list.md"] = "# Papers\n\n- [Great, accepted!](https://arxiv.org/pdf/2603.00002v1.pdf)\n"
    server.routes["/api/query"] = lambda ask: arxiv_page([attack_preprint()] * ("id_list" in ask.query))
    vedette.watch(
        source("list", f"{server.url}/list.md", "curation"), source("arxiv", server.url, "academic")
    )
    for name in ("list", "arxiv"):
        vedette.poll("--source", name)
    assert statuses(vedette) == {"arxiv:2603.00002": "preprint"}


def test_crossref_and_openalex_give_each_paper_its_status_and_a_second_poll_adds_nothing(
    vedette, server, later
):
    posted = crossref_work("10.5555/posted", type="posted-content", subtype="preprint")
    server.routes["/crossref"] = crossref_page(
        crossref_work(), posted, crossref_work("10.5555/data", type="dataset")
    )
    stored = {"source": {"type": "repository"}, "version": "publishedVersion"}
    server.routes["/openalex"] = openalex_page(
        openalex_work(),
        openalex_work("10.5555/pre", type="preprint"),
        openalex_work("10.5555/thesis", primary_location=stored),
    )
    vedette.watch(*(source(kind, f"{server.url}/{kind}", "academic") for kind in ("crossref", "openalex")))
    vedette.poll()
    assert statuses(vedette) == {
        "doi:10.5555/journal.1": "peer_reviewed",  # Absent from OpenAlex
        "doi:10.5555/journal.2": "peer_reviewed",
        "doi:10.5555/posted": "preprint",
        "doi:10.5555/pre": "preprint",
        "doi:10.5555/thesis": "unknown",
    }
    before = vedette.json("status")["totals"]
    later(days=1)
    assert [counts(each)[:2] for each in vedette.poll().values()] == [(0, 0)] * 2
    assert vedette.json("status")["totals"] == before
    first, second = (
        dict(part.split(":") for part in each.query["filter"].split(","))
        for each in server.hits("/crossref")[::9]
    )
    assert first["from-index-date"] < second["from-index-date"] < first["until-index-date"]


def test_crossref_markup_is_read_and_a_comparison_is_not_taken_for_it():
    abstract = "<jats:p>If a<b and c>d, <jats:italic>x</jats:italic> &amp; y.</jats:p><jats:p>So.</jats:p>"
    (paper,) = parse(
        jsonl(crossref_work(abstract=abstract, title=["The <i>k</i>-way"], subtitle=["A study"]))
    )
    assert (paper.title, paper.text) == ("The k-way: A study", "If a<b and c>d, x & y. So.")


@pytest.mark.parametrize(("parts", "published"), [([None], None), ([2026], "2026"), ([2026, 3], "2026-03")])
def test_a_crossref_date_keeps_its_precision(parts, published):
    (paper,) = parse(
        jsonl(crossref_work(issued={"date-parts": [parts]}, created={"date-parts": [[2026, 5, 5]]}))
    )
    assert (paper.published and paper.published.iso()) == published


def test_the_crossref_cursor_is_encoded_and_a_failed_page_is_made_up_for(vedette, server, watch):
    cursor, second = "a+b/c==&d", Response(b"\xff", 500)
    first = crossref_page(crossref_work(), **{"total-results": 2, "items-per-page": 1, "next-cursor": cursor})
    server.routes["/works"] = lambda request: {"*": first, cursor: second}[request.query["cursor"]]
    watch("crossref")
    result = vedette.poll(status=3, VEDETTE_CONTACT="team@example.org")["crossref"]
    assert result["new"] == 1 and "HTTP 500" in result["error"]
    assert {each.query["mailto"] for each in server.requests} == {"team@example.org"}
    second = crossref_page(crossref_work("10.5555/second"))
    assert vedette.poll()["crossref"]["new"] == 1


def test_a_retraction_outlasts_a_failed_poll_and_another_indexs_silence(vedette, server, watch):
    retracted = crossref_work("10.5555/a", abstract=None, **{"updated-by": [{"type": "retraction"}] * 2})
    corrected = crossref_work("10.5555/b", **{"updated-by": [{"type": "correction"}]})
    vedette(
        "add",
        vedette.file(
            "works.jsonl", jsonl(retracted, corrected, openalex_work("10.5555/a", is_retracted=False))
        ),
    )
    watch("crossref")
    vedette.poll(status=1)
    assert [each["withdrawn"] for each in vedette.export().values()] == [True, False]


def test_arxiv_wins_for_its_own_ids_and_the_conflict_is_reported(vedette, server, watch):
    vedette("add", vedette.file("held.jsonl", jsonl(preprint())))
    server.routes["/works"] = openalex_page(openalex_work("10.48550/arXiv.2601.00001", title="Another paper"))
    watch("openalex")
    assert "'Another paper'; arXiv's title stands" in vedette.poll()["openalex"]["remarks"][0]
    assert [each["title"] for each in vedette.export().values()] == [TITLE]


def test_openalex_is_asked_within_its_daily_budget(vedette, server, watch, later, time_machine):
    time_machine.move_to("2026-03-10T12:00:00Z")
    server.routes["/works"] = openalex_page(openalex_work())
    watch("openalex")
    for _ in range(5):
        vedette.poll()
    assert "budget" in vedette.poll(status=3)["openalex"]["error"]
    assert (vedette.poll()["openalex"]["outcome"], len(server.requests)) == ("skipped", 50)
    assert all(each.query["search"].count(" OR ") <= 5 for each in server.requests)
    later(hours=13)
    assert vedette.poll()["openalex"]["outcome"] == "ok"


@pytest.mark.parametrize(
    ("reply", "outcome"),
    [
        (Response({"error": "Plan upgrade required"}, 429), "blocked"),
        (Response({"error": "Rate limit exceeded", "retryAfter": 600}, 429), "throttled"),
        (Response("", 429, {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": 7200}), "throttled"),
    ],
)
def test_openalexs_three_meanings_of_429_each_end_the_poll(vedette, server, watch, reply, outcome):
    server.routes["/works"] = reply
    watch("openalex")
    assert (vedette.poll(status=1)["openalex"]["outcome"], len(server.requests)) == (outcome, 1)


def test_semantic_scholar_nulls_are_skipped_and_its_gateway_timeouts_retried(vedette, server, watch):
    found = {"paperId": "1", "title": "Published", "externalIds": {"DOI": "10.5555/P", "ArXiv": "2601.00001"}}
    server.routes["/graph/v1/paper/search/bulk"] = [
        Response(status=504),
        {"total": 2, "data": [None, found]},
        {"total": 0},
    ]
    watch("semanticscholar")
    assert counts(vedette.poll()["semanticscholar"]) == (1, 0, 0, 0)
    assert "arxiv:2601.00001" in vedette.export()["doi:10.5555/p"]["identifiers"]


def test_an_openreview_note_takes_its_status_from_the_venue_id(vedette, server, watch):
    venues = {
        "ICLR.cc/2026/Conference": "peer_reviewed",
        "ICLR.cc/2026/Conference/Rejected_Submission": "preprint",
        "ICLR.cc/2026/Workshop/Agents": "workshop",
        "ICLR.cc/2026/Workshop/Agents/Submission": "preprint",
        "ICLR.cc/2026/Conference/Blind": "unknown",
        "dblp.org/conf/ICLR/2026": None,
    }
    notes = [
        {
            "id": str(n),
            "content": {
                "title": {"value": f"Note {n}"},
                "abstract": {"value": ATTACK},
                "venueid": {"value": venue},
            },
        }
        for n, venue in enumerate(venues)
    ]
    server.routes["/notes/search"] = {"notes": notes, "count": len(notes)}
    watch("openreview")
    vedette.poll()
    assert list(statuses(vedette).values()) == list(filter(None, venues.values()))


@pytest.mark.parametrize(
    ("reply", "outcome"),
    [(Response(status=403), "blocked"), ({"notes": [], "searchUnavailable": True}, "failed")],
)
def test_an_openreview_that_refuses_is_asked_once(vedette, server, watch, reply, outcome):
    server.routes["/notes/search"] = reply
    watch("openreview")
    assert (vedette.poll(status=1)["openreview"]["outcome"], len(server.requests)) == (outcome, 1)
