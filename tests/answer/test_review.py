import pytest

from tests.support.providers import published
from tests.support.records import crossref_page
from tests.support.samples import jsonl, preprint, publication

ARXIV, DOI = "arxiv:2601.00001", "doi:10.5555/abc.1"
TEAM = ["Alpha First", "Beta Second", "Gamma Third"]
EDGES = "MATCH (:Evidence)-[r:SAME_WORK_AS]->(:Evidence) RETURN r.basis AS basis"


def add(vedette, *records):
    vedette("add", vedette.file("records.jsonl", jsonl(*records)))


def standing(vedette):
    shown = vedette.json("show", ARXIV)
    return shown["same_work_as"], shown["candidate"]["evidence_status"]


def test_a_doubtful_pair_waits_for_a_review_whose_join_reaches_the_graph(vedette):
    akin = publication(authors=TEAM, title="Measuring Prompt Injection against Browser Agents")
    add(vedette, preprint(authors=TEAM), akin)
    assert standing(vedette) == ([], "preprint")
    assert [each["ids"] for each in vedette.json("review")["suggestions"]] == [[ARXIV, DOI]]
    assert "3 of 3 authors in common" in vedette("review").stdout
    vedette("review", "join", "arxiv.org/abs/2601.00001", "conf-2026-1", "--note", "retitled")
    vedette("rebuild")
    assert standing(vedette) == ([DOI], "peer_reviewed")
    assert vedette.json("cypher", EDGES) == [{"basis": "review"}]
    listed = vedette.json("review")
    assert (listed["suggestions"], listed["reviews"][0]["note"]) == ([], "retitled")


@pytest.mark.usefixtures("no_graph")
def test_a_split_holds_against_a_new_version_a_third_record_and_a_search(vedette, providers):
    add(vedette, preprint(), publication())
    assert vedette.json("review", "split", ARXIV)["works"] == [[ARXIV], [DOI]]
    add(
        vedette,
        preprint(version=2, doi="10.5555/copy"),
        publication(published_id="copy", doi="10.5555/copy"),
    )
    assert standing(vedette) == ([], "preprint")
    providers["crossref"] = crossref_page(published())
    assert vedette.json("resolve", ARXIV)["evidence_status"] == "preprint"
    assert len(vedette.json("search", "moatguard")["results"]) == 2
    assert vedette.json("review")["suggestions"] == []
    vedette("review", "join", DOI, ARXIV)
    assert standing(vedette)[1] == "peer_reviewed"


@pytest.mark.usefixtures("no_graph")
def test_a_wrong_review_names_its_cause_and_is_not_kept(vedette):
    add(vedette, preprint())
    assert "nothing in the ledger is called 'x'" in vedette("review", "join", ARXIV, "x", status=1).stderr
    assert "both names are" in vedette("review", "join", ARXIV, "2601.00001v1", status=2).stderr
    assert "joined to nothing" in vedette("review", "split", ARXIV, status=1).stderr
    assert vedette.json("review")["reviews"] == []
