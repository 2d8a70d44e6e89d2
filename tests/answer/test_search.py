import csv
import io
import json

import bibtexparser
import pytest

from tests.support.providers import (
    ARXIV,
    DOI,
    TITLE,
    bridge,
    dblp_hit,
    dblp_page,
    note,
    notes,
    outcomes,
    published,
    updated_by,
)
from tests.support.records import crossref_page, crossref_work, openalex_page, openalex_work
from tests.support.samples import advisory, arxiv_page, attack_preprint, jsonl, preprint, publication
from tests.support.server import Response
from vedette.answer.filters import wanted
from vedette.errors import UsageError

pytestmark = pytest.mark.usefixtures("no_graph")
BOT_CHECK = "<!doctype html><html><head><title>Making sure you're not a bot!</title></head></html>"


def rows(vedette, *options, words="prompt injection", **keys):
    return vedette.json("search", words, *options, **keys)["results"]


def test_hits_of_one_work_make_one_row_with_its_strongest_status(vedette, providers):
    providers["arxiv"] = arxiv_page([attack_preprint(), preprint()])
    providers["crossref"] = crossref_page(
        published(title=["MoatGuard: Information Flow Control for Tool Calls"])
    )
    providers["dblp"] = dblp_page(dblp_hit("journals/corr/abs-2601-00001", "CoRR"))
    first, second = rows(vedette)
    assert (first["id"], first["evidence_status"], first["same_work_as"]) == (ARXIV, "peer_reviewed", [DOI])
    assert first["providers"] == ["arxiv", "crossref", "dblp"]
    assert first["status_basis"] == "in Journal of Examples 2026, according to Crossref"
    assert (second["evidence_status"], second["venue"]) == ("preprint", None)
    assert providers.asked("arxiv")[0].query["search_query"] == 'all:"prompt" AND all:"injection"'
    table = vedette("search", "prompt injection").stdout
    assert "1  peer_reviewed  Journal of Examples 2026" in table and "arxiv, crossref, dblp" in table


def test_a_top_hit_that_shares_no_word_ranks_below_one_that_does(vedette, providers):
    providers["crossref"] = crossref_page(crossref_work(title=["Fuel Pumps"], abstract=""), published())
    assert [each["id"] for each in rows(vedette)] == [DOI, "doi:10.5555/journal.1"]


@pytest.mark.parametrize(
    ("provider", "reply", "status"),
    [
        ("arxiv", arxiv_page([preprint(comment="Accepted at NDSS 2026", doi="10.5555/none")]), "preprint"),
        ("openreview", notes(note("ICLR.cc/2026/Conference/Rejected_Submission")), "preprint"),
        ("openreview", notes(note("ICLR.cc/2026/Conference/Withdrawn_Submission")), "preprint"),
        ("openreview", notes(note("dblp.org/conf/ICLR/2026")), "preprint"),
        ("openreview", notes(note("ICLR.cc/2026/Workshop/Agents")), "workshop"),
        ("openreview", notes(note("ICLR.cc/2026/Conference")), "peer_reviewed"),
        ("dblp", dblp_page(dblp_hit("journals/corr/First26", "CoRR", type="Journal Articles")), "preprint"),
        ("dblp", dblp_page(dblp_hit("conf/ccs/First26", "AISec@CCS")), "workshop"),
        ("dblp", dblp_page(dblp_hit("conf/sp/First26", "SP (Workshops)")), "workshop"),
        ("openreview", notes(note("NeurIPS.cc/2026/Competition_Track")), "workshop"),
        ("dblp", dblp_page(dblp_hit()), "peer_reviewed"),
        ("crossref", crossref_page(published(event={"name": "A Workshop on Agents"})), "workshop"),
        ("crossref", crossref_page(published(type="posted-content")), "preprint"),
        ("semanticscholar", {"total": 1, "data": [bridge(DOI="10.5555/moat")]}, "preprint"),
    ],
)
def test_only_an_authority_makes_a_work_peer_reviewed(vedette, providers, provider, reply, status):
    providers.update({"arxiv": arxiv_page([preprint()]), provider: reply})
    assert [(each["id"], each["evidence_status"]) for each in rows(vedette)] == [(ARXIV, status)]


def test_a_claimed_doi_is_confirmed_at_crossref(vedette, providers):
    providers["arxiv"] = arxiv_page([preprint(doi="10.5555/moat")])
    assert rows(vedette)[0]["unconfirmed"] == [f'"{DOI}", according to its authors']
    providers.server.routes["/works/10.5555/moat"] = [Response(status=429)] * 2 + [{"message": published()}]
    assert outcomes(vedette.json("search", "prompt injection", status=3))["crossref"] == "partial"
    assert rows(vedette)[0]["evidence_status"] == "peer_reviewed"


def test_an_abstract_from_an_index_without_authority_does_not_cost_the_status(vedette, providers):
    providers["crossref"] = crossref_page(published(abstract=""))
    fuller = bridge(DOI="10.5555/moat", ArXiv="") | {"abstract": preprint()["abstract"]}
    providers["semanticscholar"] = {"total": 1, "data": [fuller]}
    vedette("search", "moatguard", "--save")
    assert (vedette.export()[DOI]["evidence_status"], vedette.export()[DOI]["depth"]) == (
        "peer_reviewed",
        "abstract",
    )


def test_a_hanging_and_a_throttled_provider_are_named_and_the_others_answer(vedette, providers, server):
    providers["arxiv"] = lambda _: server.stopping.wait(60) and None
    providers["openalex"] = Response({"error": "Rate limit exceeded", "retryAfter": 600}, 429)
    providers["crossref"] = crossref_page(published())
    result = vedette("search", "prompt injection", "--json", status=3, VEDETTE_ARXIV_TIMEOUT="0.5")
    answer = json.loads(result.stdout)
    assert [each["id"] for each in answer["results"]] == [DOI]
    assert [outcomes(answer)[name] for name in ("arxiv", "openalex", "dblp")] == [
        "failed",
        "throttled",
        "empty",
    ]
    assert "arxiv: failed (timed out" in result.stderr and "openalex: throttled" in result.stderr
    again = vedette("search", "other words", "--provider", "openalex", status=1)
    assert again.stdout == "The search could not be made: openalex did not answer.\n"
    assert len(providers.asked("openalex")) == 1


@pytest.mark.parametrize(
    ("provider", "reply", "outcome"),
    [
        ("arxiv", BOT_CHECK, "blocked"),
        ("arxiv", "<html><body>Down for now</body></html>", "failed"),
        ("arxiv", arxiv_page([], total=40), "failed"),
        ("crossref", Response(status=500), "failed"),
        ("openalex", Response({"error": "Plan upgrade required"}, 429), "blocked"),
        ("semanticscholar", Response(status=429), "throttled"),
        ("semanticscholar", [1, 2], "failed"),
        ("openreview", {"notes": [], "searchUnavailable": True}, "failed"),
        ("dblp", "<html><body>One moment</body></html>", "blocked"),
        ("dblp", {"result": []}, "failed"),
    ],
)
def test_a_failure_is_never_no_results_and_is_not_cached(vedette, providers, provider, reply, outcome):
    healthy, providers[provider] = providers[provider], reply
    result = vedette("search", "agents", "--provider", f"ledger,{provider}", status=3)
    assert f"{provider}: {outcome}" in result.stderr
    assert result.stdout == f"No match in ledger. What {provider} would have found is unknown.\n"
    providers[provider] = healthy
    assert outcomes(vedette.json("search", "agents", "--provider", provider)) == {provider: "empty"}


def test_dblps_sparql_service_is_asked_after_a_bot_check(vedette, providers, server):
    providers["dblp"] = BOT_CHECK
    row = {
        "p": "https://dblp.org/rec/conf/uss/F26",
        "title": TITLE,
        "venue": "USS",
        "authors": "2~B Two|1~A One",
    }
    server.routes["/sparql"] = {
        "results": {"bindings": [{key: {"value": each} for key, each in row.items()}]}
    }
    (found,) = rows(vedette, words='moat" } DROP ALL')
    assert (found["venue"], found["authors"]) == ("USENIX Security", ["A One", "B Two"])
    assert 'contains-word "moat drop all"' in server.hits("/sparql")[0].query["query"]


def test_replies_are_cached_for_a_day_and_cost_no_budget(vedette, providers, later):
    def ask(words, *options, status=0):
        vedette(
            "search", words, "--provider", "openalex", *options, status=status, VEDETTE_OPENALEX_BUDGET="2"
        )
        return len(providers.asked("openalex"))

    assert [ask("one"), ask("one"), ask("one", "--fresh"), ask("two", status=1), ask("one")] == [
        1,
        1,
        2,
        2,
        2,
    ]
    later(days=1, minutes=1)
    assert ask("one") == 3


def test_a_damaged_cache_is_replaced(vedette, providers):
    vedette.file("home/cache.sqlite3", "not a database" * 100)
    providers["arxiv"] = arxiv_page([preprint()])
    assert rows(vedette) == rows(vedette) != []
    assert len(providers.asked("arxiv")) == 1


def test_a_key_goes_to_its_own_provider_alone(vedette, providers, server):
    rows(vedette, VEDETTE_OPENALEX_KEY="secret")
    assert [each for each in server.requests if "secret" in str(each.handler.headers)] == providers.asked(
        "openalex"
    )


def test_only_save_keeps_evidence_and_only_of_the_rows_shown(vedette, providers):
    providers["arxiv"] = arxiv_page([preprint(), attack_preprint()])
    providers["crossref"] = crossref_page(published())
    assert [each["held"] for each in rows(vedette)] == [False, False] and vedette.export() == {}
    saved = [vedette.json("search", "moatguard", "--limit", 1, "--save")["saved"]["new"] for _ in range(2)]
    assert saved == [2, 0]
    assert {name: line["same_work_as"] for name, line in vedette.export().items()} == {
        ARXIV: [DOI],
        DOI: [ARXIV],
    }
    assert len(vedette.json("show", ARXIV)["history"]) == 1


def test_a_cached_reply_does_not_undo_a_retraction_seen_since(vedette, providers):
    providers["crossref"] = crossref_page(published())
    rows(vedette, "--save")
    providers["crossref"] = crossref_page(updated_by("retraction"))
    rows(vedette, "--save", words="moatguard")
    assert rows(vedette, "--save")[0]["retracted"] and vedette.export()[DOI]["withdrawn"]
    assert rows(vedette, "--status", "peer_reviewed") == []


def test_offline_the_ledger_answers_and_the_filters_apply(vedette):
    records = jsonl(preprint(), attack_preprint(), publication(venue="IEEE S&P", year=2027), advisory())
    vedette("add", vedette.file("held.jsonl", records))
    answer = vedette.json("search", "LLM agent")
    assert set(outcomes(answer).values()) == {"ok", "skipped"} and len(answer["results"]) == 3
    for options, expected in {
        ("--status", "Peer-Reviewed"): [ARXIV],
        ("--status", "advisory"): [advisory()["id"]],
        ("--venue", "oakland"): [ARXIV],
        ("--venue", "S&P 2026"): [],
        ("--year", "2027-"): [ARXIV],
        ("--cluster", "poisoning"): [],
        ("--cluster", "prompt-injection", "--status", "preprint"): ["arxiv:2603.00002"],
        ("--family", "training_integrity"): [],
        ("--family", "goal_context_hijack", "--year", "2027"): [ARXIV],
    }.items():
        assert [each["id"] for each in rows(vedette, *options, words="LLM agent")] == expected, options


def test_web_hits_come_last_have_no_status_and_are_not_saved(vedette, providers, server):
    hits = [
        ("https://blog.example/x", "Prompt injection, accepted at NDSS"),
        ("https://arxiv.org/pdf/2601.00001", "X"),
    ]
    server.routes["/search"] = {"results": [{"url": url, "title": title} for url, title in hits]}
    providers["openalex"] = openalex_page(openalex_work(title="Fuel Pumps", abstract_inverted_index={}))
    providers["arxiv"] = arxiv_page([preprint()])
    found = rows(vedette, "--save", VEDETTE_WEB_URL=server.url)
    assert [(each["title"], each["evidence_status"], each["providers"]) for each in found] == [
        (TITLE, "preprint", ["arxiv", "web"]),
        ("Fuel Pumps", "peer_reviewed", ["openalex"]),
        (hits[0][1], "unknown", ["web"]),
    ]
    assert list(vedette.export()) == [ARXIV, "doi:10.5555/journal.2"]


def test_front_matter_is_no_paper_and_a_titles_formula_survives_in_bibtex(vedette, providers):
    formula = published(title=['RETRACTED: $\\alpha$-Robust "Agents" $\\input{x}$ \u0418\u0418'])
    providers["crossref"] = crossref_page(crossref_work(title=["Message from the Chairs"]), formula)
    (entry,) = bibtexparser.parse_string(vedette("search", "agents", "--format", "bibtex").stdout).entries
    assert (
        "{\\alpha}-Robust" in entry["title"]
        and "\u0418" in entry["title"]
        and "\\input" not in entry["title"]
    )
    assert entry["note"].startswith("Retracted")


def test_fetched_text_stays_text_in_every_format(vedette, providers):
    title = '=cmd() } \\input{x} 100% Prompt, "Injection" \x1b[31mé'
    authors = [{"given": "Zoë", "family": "van der First"}, {"name": "Search and Rescue"}]
    providers["crossref"] = crossref_page(published(title=[title], author=authors, page="1-9", volume="4"))

    def shown(shape):
        return vedette("search", "prompt injection", "--format", shape).stdout

    (row,) = csv.DictReader(io.StringIO(shown("csv")))
    assert (row["title"], row["doi"]) == ("'" + title.replace("\x1b[31m", ""), "10.5555/moat")
    (entry,) = bibtexparser.parse_string(shown("bibtex")).entries
    assert (entry.entry_type, entry.key, entry["pages"], entry["volume"]) == (
        "article",
        "first2026input",
        "1--9",
        "4",
    )
    assert "\\input" not in entry["title"] and "100\\%" in entry["title"]
    assert entry["author"] == 'Zo\\"e van der First and {Search and Rescue}'
    (item,) = json.loads(shown("csl-json"))
    assert (item["type"], item["issued"]) == ("article-journal", {"date-parts": [[2026]]})
    assert item["author"][0] == {"family": "van der First", "given": "Zoë"}
    assert "\x1b" not in shown("table")


@pytest.mark.parametrize(
    ("words", "options", "cause"),
    [
        (" ?! ", {}, "give some words"),
        ("agent", {"year": "2026-2024"}, "--year takes"),
        ("agent", {"year": "last"}, "--year takes"),
        ("agent", {"statuses": ["peer_review"]}, "did you mean peer_reviewed"),
        ("agent", {"cluster": "zzz"}, "choose from jailbreak"),
    ],
)
def test_a_wrong_search_names_its_cause(words, options, cause):
    with pytest.raises(UsageError, match=cause):
        wanted(words, 5, **options)


@pytest.mark.parametrize("variable", ["VEDETTE_DBLP_TIMEOUT", "VEDETTE_DBLP_URL"])
def test_a_wrong_provider_setting_is_named(vedette, variable):
    assert variable in vedette("search", "agent", status=2, **{variable: "soon"}).stderr
