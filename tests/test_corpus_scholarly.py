"""Search, resolution and matching, on recorded replies and real papers."""

import json
import random
from collections import defaultdict
from itertools import pairwise

import pytest

from tests.support.judging import put
from tests.support.providers import outcomes
from tests.support.server import Response
from vedette.ledger import evidence, open_ledger
from vedette.sources.formats.papers import parse_preprint

pytestmark = [pytest.mark.corpus, pytest.mark.usefixtures("no_graph")]
P, R, W, U = "preprint", "peer_reviewed", "workshop", "unknown"
NATURE, CELL, ACM = "10.1038/s42256-024-00832-8", "10.1016/j.xgen.2025.100814", "10.1145/3448016.3452841"

# A search's outcome, and how many works of each status it shows or a word of its error
SEARCHES = {
    "arxiv/search_page1.xml": ("ok", {P: 10}),
    "arxiv/search_page2.xml": ("ok", {P: 10}),
    "arxiv/search_100.xml": ("ok", {P: 100}),
    "arxiv/search_unquoted_terms_become_or.xml": ("ok", {P: 3}),
    "arxiv/empty.xml": ("empty", {}),
    "arxiv/error_400_bad_id.xml": ("failed", "incorrect id format"),
    "crossref/search_cursor_page1.json": ("ok", {U: 13, R: 2, P: 1}),
    "crossref/search_cursor_page2.json": ("ok", {U: 9, R: 4, P: 1}),
    "crossref/search_has_preprint.json": ("ok", {R: 17, P: 1}),
    "crossref/search_empty.json": ("empty", {}),
    "crossref/error_404_cursor.json": ("failed", "404"),
    "crossref/error_400_parameter.json": ("failed", "does not support"),
    "openalex/search_page_2026.json": ("ok", {R: 3}),
    "openalex/search_preprint_and_article_unmerged.json": ("ok", {R: 1}),
    "openalex/search_arxiv_only.json": ("ok", {P: 1}),
    "openalex/list_sample.json": ("ok", {R: 3, U: 2}),
    "openalex/error_429_anonymous_search.json": ("throttled", "wait 12 s"),
    "semanticscholar/search_page.json": ("ok", {U: 87}),
    "semanticscholar/search_page_2026.json": ("ok", {U: 2, P: 1}),
    "semanticscholar/search_empty.json": ("empty", {}),
    "semanticscholar/error_400_fields.json": ("failed", "unsupported fields"),
    "semanticscholar/error_403.json": ("blocked", "403"),
    "openreview/search_mixed_status.json": ("ok", {P: 3, R: 1, W: 1}),
    "openreview/search_imports.json": ("ok", {P: 2, U: 2}),
    "openreview/search_unavailable.json": ("failed", "out of service"),
    "dblp/search.xml": ("ok", {R: 2}),
    "dblp/search_single_hit.json": ("ok", {R: 1}),
    "dblp/sparql_preprint_and_published.json": ("ok", {R: 3}),
}
# What is resolved, and fields of the answer
LOOK_UPS = {
    "arxiv/single.xml": ("1605.08386", {"evidence_status": P}),
    "arxiv/single_journal_ref.xml": ("astro-ph/0601001", {"evidence_status": P, "venue": None}),
    "arxiv/single_title_zero.xml": ("2104.12255v1", {"title": "0"}),
    "arxiv/single_old_style_id.xml": ("quant-ph/0201082v1", {"id": "arxiv:quant-ph/0201082"}),
    "arxiv/id_list_one_missing.xml": ("0808.05394", {"found": False}),
    "crossref/search_wrong_top_hit.json": ("Attention is All you Need", {"found": False}),
    "crossref/work_proceedings_acm.json": (ACM, {"evidence_status": R, "year": 2021}),
    "crossref/work_preprint.json": ("10.1101/2024.04.01.587366", {"evidence_status": P}),
    "crossref/work_published_version.json": (CELL, {"evidence_status": R, "venue": "Cell Genomics"}),
    "crossref/work_corrected.json": (
        "10.1371/journal.pone.0033693",
        {"evidence_status": R, "withdrawn": False},
    ),
    "crossref/work_null_date.json": ("10.14264/uql.2020.791", {"evidence_status": U, "year": None}),
    "crossref/work_new_version_of_itself.json": (
        "10.1371/journal.ppat.1008184",
        {"withdrawn": False, "notices": []},
    ),
    "crossref/work_retracted_trimmed.json": ("10.1177/1758835920922055", {"retracted": True}),
    "crossref/error_404_arxiv_doi.txt": ("10.5555/unknown", {"found": False}),
    "openalex/work_conference_paper.json": (ACM, {"evidence_status": R}),
    "openalex/work_preprint.json": ("10.1101/097196", {"evidence_status": P}),
    "openalex/work_article.json": ("10.7554/elife.01567", {"evidence_status": R, "venue": "eLife"}),
    "openalex/work_null_abstract.json": (
        "10.1007/978-3-662-46370-3_13",
        {"evidence_status": U, "abstract": None},
    ),
    "openalex/work_peer_review_report.json": ("10.7554/elife.55167.sa2", {"evidence_status": U}),
    "openalex/work_published_version.json": (CELL, {"evidence_status": R}),
    "openalex/error_404.html": ("10.1046/j.1365-2699.2003.00795", {"found": False}),
    "semanticscholar/match_conference_no_doi.json": (
        "Attention is All you Need",
        {"id": "arxiv:1706.03762", "evidence_status": P},
    ),
    "semanticscholar/paper_arxiv_only.json": (
        "10.48550/arxiv.2312.07559",
        {"evidence_status": P, "unconfirmed": []},
    ),
    "semanticscholar/paper_published.json": ("2304.05376", {"doi": NATURE, "evidence_status": U}),
    "semanticscholar/paper_published_version.json": (CELL, {"evidence_status": U, "venue": None}),
    "semanticscholar/batch_with_null.json": ("10.2139/ssrn.288970", {"found": True}),
    "semanticscholar/error_404_match.json": ("abs12032jsdafn", {"found": False}),
    "semanticscholar/error_404_paper.json": ("10.1101/2024.04.01.587366", {"found": False}),
    "dblp/search_wrong_top_hit.json": ("Attention is All you Need", {"found": False}),
}
POLLED = ("arxiv/announce_feed_cs_ai.xml", "arxiv/oai_getrecord_2018.xml", "semanticscholar/search_bulk.json")


class Everywhere(dict):
    """Routes that answer alike at any path."""

    def get(self, path, default=None):
        return self["*"]


def recorded(corpus, name):
    about = json.loads((corpus / "scholarly/manifest.json").read_text())[name]
    status = about["status"] or (429 if "429" in name else 200)
    return Response((corpus / "scholarly" / name).read_bytes(), status, about["headers"])


@pytest.fixture
def replay(vedette, start_server, corpus):
    """Each recording is its provider's answer to everything. The other providers are offline."""

    def serve(*names):
        vedette.watch()
        for name in names:
            server, provider = start_server(), name.partition("/")[0]
            server.routes = Everywhere({"*": recorded(corpus, name)})
            vedette.environment[f"VEDETTE_{provider.upper()}_URL"] = server.url
            vedette.environment[f"VEDETTE_{provider.upper()}_PACE"] = "0"
        return provider

    return serve


def test_every_recording_is_replayed(corpus):
    assert sorted([*SEARCHES, *LOOK_UPS, *POLLED]) == sorted(
        json.loads((corpus / "scholarly/manifest.json").read_text())
    )


@pytest.mark.parametrize("name", SEARCHES)
def test_a_recorded_search_has_its_outcome(vedette, replay, name):
    (outcome, expected), provider = SEARCHES[name], replay(name)
    is_error = isinstance(expected, str)
    answer = vedette.json("search", "anything", "--provider", provider, "--limit", 100, status=int(is_error))
    assert outcomes(answer) == {provider: outcome}
    if is_error:
        assert expected in answer["providers"][0]["error"]
    else:
        statuses = [each["evidence_status"] for each in answer["results"]]
        assert {status: statuses.count(status) for status in statuses} == expected


@pytest.mark.parametrize("name", LOOK_UPS)
def test_a_recorded_look_up_has_its_outcome(vedette, replay, name):
    (asked, expected), provider = LOOK_UPS[name], replay(name)
    is_found = expected.get("found", True)
    result = vedette("resolve", asked, "--json", status=0 if is_found else 1)
    answer = json.loads(result.stdout)
    assert {key: answer[key] for key in expected} == expected
    assert outcomes(answer)[provider] == ("ok" if is_found else "empty")


def test_a_wrong_top_hit_with_shared_authors_is_not_the_publication(vedette, replay):
    replay(
        "semanticscholar/match_conference_no_doi.json",
        "crossref/search_wrong_top_hit.json",
        "dblp/search_wrong_top_hit.json",
    )
    answer = vedette.json("resolve", "1706.03762")
    assert (answer["evidence_status"], answer["same_work_as"], answer["suggestions"]) == (P, [], [])


def test_a_link_on_one_side_leads_from_the_preprint_to_its_journal(vedette, providers, server, corpus):
    for doi, name in (("10.1101/2024.04.01.587366", "work_preprint"), (CELL, "work_published_version")):
        server.routes[f"/works/{doi}"] = recorded(corpus, f"crossref/{name}.json")
    answer = vedette.json("resolve", "https://www.biorxiv.org/content/10.1101/2024.04.01.587366v1.full")
    assert (answer["evidence_status"], answer["doi"]) == (R, CELL)


@pytest.mark.parametrize(
    ("name", "path", "said"),
    [
        (POLLED[0], "/rss/", "RSS was read in its place"),
        (POLLED[1], "/oai", "OAI-PMH was read in its place"),
        (POLLED[2], "/graph/", "ok"),
    ],
)
def test_a_recorded_harvest_is_read_by_its_poller(vedette, server, corpus, impatient, name, path, said):
    kind, reply, throttled = name.partition("/")[0], recorded(corpus, name), Response(status=429)
    server.routes = Everywhere({"*": lambda asked: reply if asked.path.startswith(path) else throttled})
    vedette.watch({"id": kind, "kind": kind, "url": server.url, "lane": "academic"})
    result = vedette.poll("--best-effort")[kind]
    assert said in (result["error"] or result["outcome"]) and result["rejected"] == 0


def test_versions_are_one_evidence_with_the_newest_current_in_any_order(corpus, tmp_path):
    lines = (corpus / "papers/arxiv-versions.jsonl").read_text().splitlines()
    versions = sorted((parse_preprint(json.loads(line)) for line in lines), key=lambda each: each.version)
    by_id = defaultdict(list)
    for each in versions:
        by_id[each.id].append(each)
    changes = sum(a.content_hash() != b.content_hash() for own in by_id.values() for a, b in pairwise(own))
    assert 0 < changes < len(versions) - len(by_id)
    orders = {
        "dated": versions,
        "reversed": versions[::-1],
        "shuffled": random.Random(1).sample(versions, len(versions)),
    }
    for name, order in orders.items():
        with open_ledger(tmp_path / name) as ledger:
            new, revised, _ = put(ledger, *order)
            with ledger.reading() as connection:
                current = {each.id: each.current for each in evidence.all_evidence(connection)}
                recorded_versions = sum(len(evidence.history(connection, each)) for each in by_id)
        assert current == {each: own[-1] for each, own in by_id.items()}
        assert (new, recorded_versions) == (len(by_id), len(versions))
        assert revised == {"dated": changes, "reversed": 0}.get(name, revised) <= changes
