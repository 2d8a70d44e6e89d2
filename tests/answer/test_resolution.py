import pytest

from tests.support import venue_pages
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
from tests.support.records import crossref_page, crossref_work
from tests.support.samples import DEFENSE, arxiv_page, attack_preprint, jsonl, preprint, source
from tests.support.server import Response
from vedette.sources.formats.pasted import pasted_id

pytestmark = pytest.mark.usefixtures("no_graph")
AUTHORS = ["Alpha First", "Beta Second"]
OTHER = ("Some Other Accepted Paper on Fuzzing Kernels", ["Gamma Third"], "")


@pytest.fixture
def held(vedette, providers):
    vedette("add", vedette.file("held.jsonl", jsonl(preprint())))
    providers["arxiv"] = arxiv_page([preprint()])


def card(vedette):
    return vedette("show", ARXIV).stdout


def status_changes(vedette):
    return vedette.json("insights")["status_changes"]


@pytest.mark.parametrize(
    ("pasted", "expected"),
    [
        *(
            (each, "arxiv:2402.06363")
            for each in (
                "2402.06363v2\u200b",
                "arXiv:2402.06363v2 [cs.CR]",
                "arXiv preprint arXiv:2402.06363, 2024.",
                "<https://arxiv.org/pdf/2402.06363v1.pdf#page=3>",
                "arxiv.org/abs/2402.06363?context=cs",
                "https://huggingface.co/papers/2402.06363",
                "https://doi.org/10.48550/arXiv.2402.06363",
                "https://dblp.org/rec/journals/corr/abs-2402-06363.html",
            )
        ),
        ("arXiv:quant-ph/0201082", "arxiv:quant-ph/0201082"),
        ("DOI: 10.1145/ABC.1.", "doi:10.1145/abc.1"),
        ("(https://doi.org/10.1016/0042-6989(95)00294-4)", "doi:10.1016/0042-6989(95)00294-4"),
        ("https://dl.acm.org/doi/pdf/10.1145/1.2?download=true", "doi:10.1145/1.2"),
        ("doi.org/10.1145%2F1.2", "doi:10.1145/1.2"),
        ("https://www.biorxiv.org/content/10.1101/2024.04.01.5v2.full", "doi:10.1101/2024.04.01.5"),
        ("https://aclanthology.org/2024.acl-long.583.pdf", "doi:10.18653/v1/2024.acl-long.583"),
        ("https://openreview.net/pdf?id=AbC&noteId=x", "https://openreview.net/forum?id=AbC"),
        ("GPT-4 at 10.5 percent", None),
    ],
)
def test_an_id_is_read_however_it_is_pasted(pasted, expected):
    assert pasted_id(pasted) == expected


def test_a_retitled_paper_is_followed_to_its_doi_and_nothing_is_kept_unasked(vedette, providers, server):
    versions = [
        preprint(),
        preprint(version=2, comment="Fixed a typo. Code: github.com/example/moat."),
        preprint(version=3, title="MoatGuard, Second Try"),
    ]
    providers["arxiv"] = lambda request: arxiv_page(
        versions[:2] if "v1" in request.query["id_list"] else versions[2:]
    )
    server.routes["/graph/v1/paper/ARXIV:2601.00001"] = bridge(DOI="10.5555/MOAT")
    server.routes["/works/10.5555/moat"] = {"message": published(title=["Flow Control for Tool Calls"])}
    found = vedette.json("resolve", "https://arxiv.org/abs/2601.00001v1")
    assert (found["id"], found["evidence_status"], found["doi"]) == (ARXIV, "peer_reviewed", "10.5555/moat")
    assert [each["changed"] for each in found["versions"]] == [
        None,
        "nothing in the title or abstract",
        "title",
    ]
    assert found["records"][0]["matched"][0]["why"] == "linked by Semantic Scholar"
    assert found["code"] == [{"url": "https://github.com/example/moat", "given_by": "its authors"}]
    assert found["bibtex"].startswith("@article{first2026flow,") and vedette.export() == {}
    shown = vedette("resolve", "2601.00001", "--save").stdout
    assert f"Matches   {ARXIV}: linked by Semantic Scholar" in shown and "@article" in shown
    before = vedette.json("show", ARXIV)["history"]
    vedette("resolve", "10.5555/MOAT")
    assert vedette.json("show", ARXIV)["history"] == before and len(before) == 3


def test_a_wrong_top_hit_is_not_the_publication(vedette, providers, held):
    by_the_same_group = published(title=["Ranking Pages with Relative Positions"], abstract="")
    providers["crossref"] = crossref_page(by_the_same_group)
    found = vedette.json("resolve", ARXIV)
    assert (found["evidence_status"], outcomes(found)["crossref"]) == ("preprint", "empty")
    assert list(vedette.export()) == [ARXIV]
    assert "no paper was found" in vedette("resolve", "Ranking Agents by Their Tools", status=1).stderr


def test_a_title_a_name_and_a_page_each_lead_to_the_work(vedette, providers, server):
    providers["dblp"] = dblp_page(dblp_hit(title="Another Paper Altogether", key="conf/uss/X"), dblp_hit())
    server.routes["/paper"] = f'<html><head><meta name="citation_title" content="{TITLE}"></head></html>'
    for asked in (
        TITLE.upper(),
        "moatguard",
        f"A. First et al. {TITLE}. In USENIX Security, 2026.",
        TITLE[:-10],
        f"{server.url}/paper",
    ):
        assert vedette.json("resolve", asked)["id"] == "https://dblp.org/rec/conf/uss/First26"


def test_what_could_not_be_checked_is_said(vedette, providers, held):
    providers["openreview"] = Response(status=403)
    assert "but openreview could not be checked" in " ".join(
        vedette("resolve", ARXIV, status=3).stdout.split()
    )
    providers["arxiv"] = Response(status=429)
    assert "arxiv did not answer" in vedette("resolve", "2601.09999", status=1).stderr


def test_acceptance_correction_and_retraction_each_reach_the_card(vedette, providers, server, held):
    providers["crossref"] = crossref_page(published())
    vedette("resolve", ARXIV)
    assert vedette.json("show", ARXIV)["candidate"]["evidence_status"] == "peer_reviewed"
    assert status_changes(vedette) == {ARXIV: "now peer-reviewed, Journal of Examples 2026"}

    server.routes["/works/10.5555/moat"] = {"message": updated_by("correction")}
    assert vedette.json("resolve", ARXIV)["evidence_status"] == "peer_reviewed"
    assert "Corrected on 1 June 2026" in card(vedette) and status_changes(vedette) == {ARXIV: "corrected"}

    server.routes["/works/10.5555/moat"] = {"message": updated_by("retraction")}
    found = vedette.json("resolve", ARXIV)
    assert (found["evidence_status"], found["retracted"], len(found["notices"])) == ("preprint", True, 1)
    assert "RETRACTED, arXiv preprint" in vedette("insights", "--since", "2026-01-01").stdout
    assert vedette.export()[DOI]["revision"] == 3 and status_changes(vedette) == {ARXIV: "retracted"}


def test_a_submission_that_is_accepted_changes_its_status(vedette, providers, held):
    for stage, status in (("/Submission", "preprint"), ("", "peer_reviewed")):
        providers["openreview"] = notes(note(f"ICLR.cc/2027/Conference{stage}"))
        vedette("resolve", ARXIV)
        assert vedette.json("show", ARXIV)["candidate"]["evidence_status"] == status
    assert status_changes(vedette) == {ARXIV: "now peer-reviewed, ICLR 2027"}


def test_a_venues_list_confirms_a_retitled_paper_and_no_other_becomes_evidence(vedette, server, held):
    sequel = (f"Beyond {attack_preprint()['title']}", ["Gamma Third"], "")
    server.routes["/venue"] = venue_pages.usenix(
        OTHER, ("Flow Control for Tool Calls", AUTHORS, DEFENSE), sequel
    )
    vedette("add", vedette.file("more.jsonl", jsonl(attack_preprint())))
    vedette.watch(source("proceedings", f"{server.url}/venue", "academic", name="USENIX Security", year=2026))
    assert [vedette.poll()["proceedings"]["new"] for _ in range(2)] == [1, 0]
    assert sorted(each["evidence_status"] for each in vedette.export().values()) == [
        "peer_reviewed",
        "preprint",
        "preprint",
    ]
    assert vedette.json("show", ARXIV)["intelligence"]["venue"] == "USENIX Security 2026"
    (hit,) = vedette.json("search", "fuzzing", "--provider", "venues")["results"]
    assert (hit["evidence_status"], hit["providers"], hit["held"]) == ("peer_reviewed", ["venues"], False)


def test_resolve_reads_a_list_that_no_poll_has_and_a_poster_is_no_paper(vedette, providers, server):
    providers["arxiv"] = arxiv_page([preprint(), attack_preprint()])
    poster = (f"Poster: {attack_preprint()['title']}", AUTHORS, "")
    server.routes["/venue"] = venue_pages.ccs(OTHER, (TITLE, AUTHORS, ""), poster)
    vedette.watch(source("proceedings", f"{server.url}/venue", "academic", name="ACM CCS", year=2026))
    assert vedette.json("resolve", ARXIV)["venue"] == "ACM CCS"
    assert vedette.json("resolve", "2603.00002")["evidence_status"] != "peer_reviewed"
    assert vedette.json("search", "moatguard", "--provider", "arxiv")["results"][0]["venue"] == "ACM CCS"
    assert len(server.hits("/venue")) == 1


def test_a_community_list_suggests_papers_and_code_but_no_status(vedette, providers, server):
    links = "[paper](https://arxiv.org/abs/2601.00001) [code](https://github.com/example/moat)"
    server.routes["/list.md"] = f"# Papers\n\n- **{TITLE}** (USENIX Security 2026) {links}\n"
    entry = source("list", f"{server.url}/list.md", "curation")
    vedette.watch(entry)
    vedette.poll()
    (lead,) = vedette.json("search", "moatguard", "--save")["results"]
    assert (lead["id"], lead["evidence_status"], lead["providers"]) == (ARXIV, "unknown", ["curation"])
    providers["arxiv"] = arxiv_page([preprint()])
    found = vedette.json("resolve", ARXIV)
    assert (found["evidence_status"], found["code"][0]["given_by"]) == ("preprint", "a community list")
    assert vedette.export() == {}
    vedette.watch(entry | {"authority": "peer_reviewed"})
    assert "only suggests" in vedette("run", status=1).stderr


def test_rechecks_slow_down_and_a_failed_one_does_not_count(vedette, providers, held, later):
    def checked(status=0):
        return vedette.json("resolve", "--due", status=status)["checked"]

    providers["crossref"] = Response(status=500)
    assert checked(status=3) == 0
    providers["crossref"] = crossref_page(crossref_work(title=["Fuel Pumps"], abstract=""))
    weeks = []
    for week in range(8):
        weeks += [week] * checked()
        later(weeks=1)
    assert weeks == [0, 1, 3, 7]
    assert providers.asked("openalex") == []
    vedette("add", vedette.file("v2.jsonl", jsonl(preprint(version=2, comment="Accepted"))))
    providers["dblp"] = dblp_page(dblp_hit())
    assert vedette.json("resolve", "--due")["changes"] == {ARXIV: "peer_reviewed, USENIX Security 2026"}


def test_a_recheck_asks_a_refusing_provider_once_and_leaves_the_rest_waiting(vedette, providers, server):
    papers = [
        preprint(f"2601.0000{n}", f"Guard{n}: Defending LLM Agents against Prompt Injection") for n in "123"
    ]
    vedette("add", vedette.file("held.jsonl", jsonl(*papers)))
    server.routes["/graph/v1/paper/batch"] = lambda request: [None for _ in request.json()["ids"]]
    providers["openreview"] = Response(status=403)
    done = vedette.json("resolve", "--due", "--limit", 2, status=3)
    assert (done["checked"], done["waiting"], outcomes(done)["openreview"]) == (2, 1, "blocked")
    assert [len(providers.asked(name)) for name in ("openreview", "arxiv", "crossref")] == [1, 1, 2]


def test_a_paper_whose_check_keeps_failing_does_not_starve_the_others(vedette, providers):
    vedette("add", vedette.file("held.jsonl", jsonl(preprint(), attack_preprint())))
    providers.update(dict.fromkeys(providers, Response(status=500)))
    providers.server.routes |= {
        f"/graph/v1/paper/ARXIV:{n}": Response(status=500) for n in ("2601.00001", "2603.00002")
    }
    for _ in range(2):
        vedette("resolve", "--due", "--limit", 1, status=1)
    assert {each.query["id_list"] for each in providers.asked("arxiv")} == {"2601.00001", "2603.00002"}


def test_an_older_saved_reply_does_not_erase_a_retraction(vedette, providers, server):
    server.routes["/works/10.5555/moat"] = {"message": updated_by("retraction")}
    vedette("resolve", DOI, "--save")
    vedette("add", vedette.file("older.json", published()))
    assert vedette.export()[DOI]["withdrawn"]


def test_a_title_does_not_resolve_to_its_sequel(vedette):
    vedette("add", vedette.file("held.jsonl", jsonl(preprint(title=TITLE.replace(":", " 3:")))))
    assert f"Closest: {ARXIV}" in vedette("resolve", TITLE.replace(":", " 4:"), status=1).stderr


def test_a_list_that_cannot_be_read_is_named_and_not_fetched_each_time(vedette, server, held):
    server.routes["/venue"] = "<html><body><div id='app'></div></body></html>"
    vedette.watch(source("proceedings", f"{server.url}/venue", "academic", name="ACM CCS", year=2026))
    assert [outcomes(vedette.json("resolve", ARXIV, status=3))["venues"] for _ in range(2)] == ["failed"] * 2
    assert len(server.hits("/venue")) == 1


@pytest.mark.parametrize("reply", [dblp_page(dblp_hit()), notes(note("ICLR.cc/2026/Conference"))])
def test_a_reply_saved_in_a_browser_can_be_added(vedette, held, reply):
    vedette("add", vedette.file("saved.json", reply))
    assert vedette.json("show", ARXIV)["candidate"]["evidence_status"] == "peer_reviewed"
