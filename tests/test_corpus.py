"""The whole way, on real data."""

import json
from collections import Counter
from pathlib import Path

import pytest
import yaml

from tests.support.command import Vedette, counts
from tests.support.samples import serve_bucket, source
from vedette.cypher import named_queries
from vedette.graph.statement import read_only
from vedette.schema.identifiers import lookup_key
from vedette.sources.formats.listing import read_list
from vedette.sources.formats.markdown import as_html

pytestmark = pytest.mark.corpus
MCP_CASE = "GHSA-8q5r-mmjf-575q"
INPUTS = ("advisories/osv", "papers/arxiv.jsonl.gz", "papers/published.jsonl.gz", "pages/articles")
MCP_PATH = f"""
    MATCH (c:Context {{kind: 'repo_config'}})-[:LEADS_TO]->(a:Agent)-[:LEADS_TO*1..6]->(s:SideEffect),
          (:Incident {{id: '{MCP_CASE}'}})-[:INVOLVES]->(a)-[r:READS]->(c), (a)-[:INVOKES]->(t:Tool)
    RETURN c.name, a.name, t.kind, s.kind, r.quote, r.from_summary ORDER BY s.kind"""


def adding(corpus):
    return ["add", *(corpus / name for name in INPUTS), "--manifest", corpus / "pages/index.jsonl"]


@pytest.fixture(scope="module")
def loaded(corpus, tmp_path_factory):
    vedette = Vedette(tmp_path_factory.mktemp("corpus"))
    new, revised, unchanged, rejected = counts(vedette.json(*adding(corpus)))
    assert (new + unchanged, revised, rejected) == (25_544, 0, 0)
    return vedette


def test_adding_it_all_again_adds_nothing(loaded, corpus):
    before = loaded.json("status")["totals"]
    assert counts(loaded.json(*adding(corpus))) == (0, 0, 25_544, 0)
    assert loaded.json("status")["totals"] == before


def test_the_mcp_case_is_a_path_read_from_the_advisorys_own_text(loaded, corpus):
    details = json.loads((corpus / f"advisories/osv/ghsa/{MCP_CASE}.json").read_text())["details"]
    rows = [tuple(row.values()) for row in loaded.json("cypher", MCP_PATH)]
    assert [row[:4] for row in rows] == [
        (".mcp.json", "Claude Code Action", "mcp_server", "code_execution"),
        (".mcp.json", "Claude Code Action", "mcp_server", "secret_exfiltration"),
    ]
    assert all(quote in details and not from_summary for *_, quote, from_summary in rows)


@pytest.mark.neo4j
def test_both_engines_give_the_same_rows(loaded, neo4j_login):
    loaded("rebuild", **neo4j_login)
    values = {"id": MCP_CASE, "technique": "prompt-injection", "name": "langflow"}
    queries = [[MCP_PATH]] + [
        [name, *(f"--param={key}={values[key]}" for key in read_only(query.text).parameters)]
        for name, query in named_queries().items()
    ]
    for query in queries:
        rows = loaded.json("cypher", *query)
        assert rows and rows == loaded.json("cypher", *query, **neo4j_login), query
    for query in ("MATCH (n) RETURN n", "MATCH (a)-[r]->(b) RETURN a.id, r, b.id"):
        embedded, server = (loaded.json("cypher", query, **login) for login in ({}, neo4j_login))
        assert sorted(map(repr, embedded)) == sorted(map(repr, server))
    types = [row["r"]["type"] for row in embedded]
    assert min(map(types.count, ("AFFECTS", "MITIGATES", "SAME_WORK_AS"))) > 300


def test_a_replayed_run_stores_everything_and_one_changed_fix_is_one_revision(vedette, server, corpus):
    files = sorted((corpus / "advisories/osv").glob("*/*"))[::8]
    advisories = [yaml.load(file.read_text(), yaml.BaseLoader) for file in files if file.suffix == ".yaml"]
    advisories += [json.loads(file.read_text()) for file in files if file.suffix == ".json"]
    serve_bucket(server, *advisories)
    pages = {str(start): f"search_page{number}.xml" for number, start in ((1, 0), (2, 10))}
    server.routes["/api/query"] = lambda request: (
        corpus / "scholarly/arxiv" / pages.get(request.query["start"], "empty.xml")
    ).read_bytes()
    qwen = (corpus / "feeds/publisher/qwen-blog.2025-09-23.xml").read_text()
    server.routes |= {
        "/qwen.xml": qwen.replace("https://qwenlm.github.io/blog/qwen3guard/", f"{server.url}/qwen3guard/"),
        "/qwen3guard/": (corpus / "pages/articles/qwenlm.github.io--qwen3guard.html").read_bytes(),
        "/deepmind.xml": (corpus / "feeds/publisher/deepmind-blog.2026-08-18.xml").read_bytes(),
    }
    vedette.watch(
        {"id": "osv", "kind": "osv", "url": f"{server.url}/osv", "lane": "advisory"},
        {"id": "arxiv", "kind": "arxiv", "url": server.url, "lane": "academic", "limit": 20},
        {"id": "qwen", "kind": "feed", "url": f"{server.url}/qwen.xml", "lane": "china_lab"},
        {"id": "deepmind", "kind": "feed", "url": f"{server.url}/deepmind.xml", "lane": "frontier_lab"},
    )
    first = {name: each["new"] for name, each in vedette.poll().items()}
    assert first == {"osv": len(files), "arxiv": 20, "qwen": qwen.count("<item>"), "deepmind": 100}
    assert vedette.export()[f"{server.url}/qwen3guard"]["depth"] == "full"

    changed = next(each for each in advisories if each["id"].startswith("PYSEC") and "fixed" in str(each))
    events = (event for span in changed["affected"][0]["ranges"] for event in span["events"])
    next(event for event in events if "fixed" in event)["fixed"] += "1"
    serve_bucket(server, *advisories)
    second = vedette.poll().values()
    assert [sum(each[key] for each in second) for key in ("new", "revised")] == [0, 1]
    assert [name for name, line in vedette.export().items() if line["revision"] == 2] == [changed["id"]]


def rows(file):
    return [json.loads(line) for line in file.read_text().splitlines()]


def test_every_advisory_feed_and_page_is_read_or_left_for_a_true_cause(vedette, corpus):
    left, rejected = {}, {}
    for folder in ("advisories", "feeds", "pages"):
        manifest = ["--manifest", corpus / folder / "index.jsonl"] * (folder != "advisories")
        result = vedette.json("add", corpus / folder, *manifest, status=3 * (folder == "feeds"))
        left |= {Path(each["name"]).relative_to(corpus): each["cause"] for each in result["passed_over"]}
        rejected |= {each["name"]: each["cause"] for each in result["errors"]}
    feeds = {Path("feeds", row["file"]): row for row in rows(corpus / "feeds/index.jsonl")}
    expected = {
        **{name: "lists no article" for name, row in feeds.items() if row.get("entries") == 0},
        **{name: "a sitemap" for name in feeds if name.parent.name == "sitemaps"},
        **{file.relative_to(corpus): "a list of other pages" for file in (corpus / "pages/lists").iterdir()},
        **{file.relative_to(corpus): "JSON Schema" for file in corpus.glob("advisories/*/*_schema.json")},
        **{name: "index file" for name in left if name.stem in ("index", "SOURCES", "MANIFEST")},
    }
    assert left.keys() == expected.keys() and all(expected[name] in left[name] for name in left)
    assert list(rejected.values()) == ["it has no link, title or text"] * 3
    held = vedette.export().values()
    names = {lookup_key(name) for line in held for name in (line["id"], *line["identifiers"])}
    pages = [row for row in rows(corpus / "pages/index.jsonl") if row["kind"] != "list"]
    flaws = (file.stem for file in corpus.glob("advisories/**/[ACGP][A-Z]*-*.*") if file.is_file())
    assert {lookup_key(name) for name in (*(row["url"] for row in pages), *flaws)} <= names
    cards = {
        line["model"]: line["published"] for line in held if line["id"].endswith(".pdf") and line["model"]
    }
    assert cards == {
        "OpenAI o3 Operator": "2025-05-23",
        "GPT-5-Codex": "2025-09-15",
        "Gemini Robotics On-Device": "2025-06-30",
    }
    assert any(
        "deepmind.google/blog/" in str(line["identifiers"]) for line in held if "/discover/" in line["id"]
    )


def test_layout_makes_no_revision_and_substance_always_does(vedette, server, corpus):
    pairs = rows(corpus / "gold/page-revisions.jsonl")
    paths = [f"/{number}{Path(pair['before']).suffix}" for number, pair in enumerate(pairs)]
    vedette.watch(*(source("page", server.url + path, id=path[1:]) for path in paths))
    for side in ("before", "after"):
        server.routes |= {
            path: (corpus / pair[side]).read_bytes() for path, pair in zip(paths, pairs, strict=True)
        }
        results = vedette.poll()
    for pair, result in zip(pairs, results.values(), strict=True):
        if pair["substantive"] or pair["change"] == "layout_only":
            assert counts(result) == (0, pair["substantive"], not pair["substantive"], 0), pair


def test_advisory_pairs_are_compared_by_content(vedette, server, corpus):
    def substance(record):
        """All but stamps, credits, and what only repeats a package's name or range."""
        affected = [(each["package"]["name"], each.get("ranges")) for each in record["affected"]]
        keys = ("summary", "details", "aliases", "references", "severity")
        return affected, "withdrawn" in record, [record.get(key) for key in keys]

    pairs = rows(corpus / "advisories/revisions/index.jsonl")
    # Two advisories have two pairs each, so every pair gets an id of its own.
    before, after = (
        [
            yaml.load((corpus / pair[side]).read_text(), yaml.BaseLoader) | {"id": f"PAIR-{number:02}"}
            for number, pair in enumerate(pairs)
        ]
        for side in ("before", "after")
    )
    vedette.watch(source("osv", f"{server.url}/osv", "advisory"))
    for records in (before, after):
        serve_bucket(server, *records)
        vedette.poll()
    revised = [line["revision"] - 1 for line in vedette.export().values()]
    assert revised == [substance(old) != substance(new) for old, new in zip(before, after, strict=True)]
    found = zip(
        revised,
        (old["modified"] == new["modified"] for old, new in zip(before, after, strict=True)),
        strict=True,
    )
    assert Counter(found) == {(1, True): 8, (1, False): 8, (0, True): 1, (0, False): 3}


def test_replayed_crossref_and_openalex_polls_give_each_paper_its_status(vedette, server, corpus):
    def recorded(name):
        return json.loads((corpus / "scholarly" / name).read_text())

    page = recorded("crossref/search_has_preprint.json")
    page["message"]["items"] += [
        recorded(f"crossref/work_{name}.json")["message"] for name in ("preprint", "published_version")
    ]
    works = recorded("openalex/search_preprint_and_article_unmerged.json")
    works["results"].append(recorded("openalex/work_preprint.json"))
    server.routes |= {"/crossref": page, "/openalex": works}
    vedette.watch(*(source(kind, f"{server.url}/{kind}", "academic") for kind in ("crossref", "openalex")))
    assert {each["outcome"] for each in vedette.poll().values()} == {"ok"}
    held = vedette.export()
    expected = {
        "doi:10.1016/j.xgen.2025.100814": "peer_reviewed",
        "doi:10.1101/2024.04.01.587366": "preprint",
        "doi:10.1038/s42256-024-00832-8": "peer_reviewed",
        "doi:10.1101/097196": "preprint",
        "arxiv:2304.05376": "preprint",
    }
    assert {name: held[name]["evidence_status"] for name in expected} == expected
    assert held["doi:10.1101/2024.04.01.587366"]["same_work_as"] == ["doi:10.1016/j.xgen.2025.100814"]
    before = vedette.json("status")["totals"]
    assert [counts(each)[:2] for each in vedette.poll().values()] == [(0, 0)] * 2
    assert vedette.json("status")["totals"] == before


def test_real_list_pages_give_their_posts_and_no_menu(corpus):
    pages = [row for row in rows(corpus / "pages/index.jsonl") if row["kind"] == "list"]
    found = []
    for row in pages:
        text = (corpus / "pages" / row["file"]).read_text()
        found.append(read_list(as_html(text) if row["file"].endswith(".md") else text, row["url"]))
    assert sorted(map(len, found)) == [5, 5, 9, 9, 10, 209, 211]
    assert all(lead.title and lead.published for leads in found for lead in leads)


def test_preprints_meet_their_publications(loaded, corpus):
    lines = loaded.export()
    by_key = {name: line["id"] for line in lines.values() for name in line["identifiers"]}
    judged = Counter(
        (by_key[row["published_id"]] in lines[f"arxiv:{row['arxiv_id']}"]["same_work_as"], row["same"])
        for row in rows(corpus / "gold/same-work.jsonl")
    )
    right = judged[True, True]
    assert right / (right + judged[True, False]) >= 0.99 and right / (right + judged[False, True]) >= 0.97
