from itertools import permutations

import pytest

from tests.support.judging import decisions, parse
from tests.support.samples import ATTACK, DEFENSE, jsonl, preprint, publication
from vedette.insight import matching
from vedette.insight.identity import group_works
from vedette.insight.people import in_common, people
from vedette.ledger.unstored import as_evidence
from vedette.schema.dates import now
from vedette.schema.review import Ruling
from vedette.schema.venues import is_at, short_name

TEAM = ["Alpha First", "Beta Second", "Gamma Third", "Delta Fourth"]
STRANGERS = ["Omega Last", "Psi Penult"]
TITLE, ARXIV, DOI = preprint()["title"], "arxiv:2601.00001", "doi:10.5555/abc.1"
NEAR = "MoatGuard: Protecting Tool-Using LLM Agents from Prompt Injection"
AKIN = "Measuring Prompt Injection against Browser Agents"


def works(*records):
    return group_works(as_evidence([each]) for each in parse(jsonl(*records)))


def verdict(*records):
    work = next(each for each in works(*records) if ARXIV in each.joins)
    found = {"joined": work.joins[ARXIV], "doubtful": work.doubts[ARXIV]}
    return next((name for name, joins in found.items() if DOI in (each.other for each in joins)), "apart")


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"title": f"$\\textsc{{MoatGuard}}${TITLE[9:]} (Extended Version)"}, "joined"),
        ({"title": "Flow Control for Tool Calls", "abstract": DEFENSE}, "joined"),
        ({"title": "Flow Control for Agents", "abstract": DEFENSE, "authors": []}, "joined"),
        ({"title": NEAR}, "joined"),
        ({"title": "MoatGuard"}, "joined"),
        ({"title": TITLE, "authors": []}, "joined"),
        ({"title": TITLE.partition(": ")[2], "authors": []}, "joined"),
        ({"title": "MoatGuard: A Stable Framework for Injection"}, "joined"),
        ({"title": TITLE, "authors": STRANGERS}, "doubtful"),
        ({"title": AKIN}, "doubtful"),
        ({"title": NEAR, "year": 2023}, "doubtful"),
        ({"title": f"{TITLE}, Part II"}, "doubtful"),
        ({"title": f"Beyond {TITLE}"}, "doubtful"),
        ({"title": f"Poster: {NEAR}"}, "doubtful"),
        ({"title": NEAR, "authors": STRANGERS}, "apart"),
        ({"title": AKIN, "abstract": ATTACK}, "apart"),
        ({"title": "Fuzzing Kernels at Scale"}, "apart"),
    ],
)
def test_title_authors_and_abstract_decide_together(fields, expected):
    assert verdict(preprint(authors=TEAM), publication(authors=TEAM) | fields) == expected


def test_the_venue_that_the_authors_name_helps_to_find_the_paper_there():
    announced, there = (
        preprint(authors=TEAM, comment="To appear at NDSS 2026"),
        publication(authors=TEAM, title=AKIN),
    )
    assert [verdict(announced, there | {"venue": venue}) for venue in ("NDSS", "ACM CCS")] == [
        "joined",
        "doubtful",
    ]


def test_a_follow_up_does_not_take_the_publication_of_its_forerunner():
    records = (
        preprint(authors=TEAM, title=NEAR),
        preprint("2501.00009", authors=TEAM),
        publication(authors=TEAM),
    )
    assert {verdict(*order) for order in permutations(records)} == {"apart"}


def test_a_doi_that_is_another_papers_joins_nothing():
    wrong = publication(title="Fuzzing Kernels at Scale", authors=STRANGERS)
    assert verdict(preprint(doi="10.5555/abc.1"), wrong) == "apart"


def test_the_doi_of_the_authors_other_paper_is_only_a_suggestion():
    claiming, other = (
        preprint(authors=TEAM, doi="10.5555/abc.1"),
        publication(authors=TEAM, title="Fuzzing Kernels"),
    )
    unrelated = " ".join(f"kernel{n}" for n in range(30))
    variants = ({}, {"abstract": unrelated}, {"year": 2019})
    assert [verdict(claiming, other | each) for each in variants] == ["joined", "doubtful", "doubtful"]
    assert (
        verdict(claiming, other, preprint("2501.00009", "Fuzzing Kernels", authors=TEAM, abstract=""))
        == "apart"
    )


def test_namesakes_need_more_than_one_initial_in_common():
    namesake = publication(authors=["A. First", *STRANGERS, "Chi Other"], abstract=ATTACK, year=2020)
    assert verdict(preprint(authors=TEAM), namesake) == "doubtful"


def test_a_refused_match_does_not_stand_in_the_way_of_the_right_one():
    wrong = publication(published_id="w", doi="10.5555/wrong", authors=["A. First", *STRANGERS], venue="X")
    records = parse(jsonl(preprint(authors=TEAM), publication(authors=TEAM, title=NEAR), wrong))
    split = Ruling(ARXIV, "doi:10.5555/wrong", False, None, now())
    grouped = group_works((as_evidence([each]) for each in records), [split])
    assert [ARXIV, DOI] in [sorted(work.joins) for work in grouped]


def test_a_withdrawal_from_arxiv_is_not_hidden_by_a_rejected_submission():
    (work,) = works(preprint(comment="This paper has been withdrawn"), publication(status="rejected"))
    assert (work.strongest.id, work.strongest.current.withdrawn) == (ARXIV, True)


def test_an_earlier_rejection_does_not_make_a_new_preprint_old():
    (work,) = works(preprint(), publication(status="rejected", year=2025))
    assert work.date.iso() == "2026-01-05"


def test_the_title_of_an_earlier_version_still_matches(ledger):
    retitled = preprint(version=2, title="Moats", updated="2026-02-01")
    (join,) = decisions(ledger, retitled, preprint(), publication())[ARXIV].joins
    assert (join.other, join.basis) == (DOI, "title") and "earlier version" in join.why


@pytest.mark.parametrize(
    ("name", "is_same"),
    [
        ("Müller, José", 1),
        ("J. Muller", 1),
        ("Muller Jose", 1),
        ("José A. Müller Jr.", 1),
        ("Jana Müller", 0),
    ],
)
def test_a_name_matches_its_other_spellings(name, is_same):
    assert in_common(people(["José Müller"]), people([name])) == is_same


def test_papers_that_all_share_a_team_and_a_subject_are_not_all_compared(monkeypatch):
    compared = []
    monkeypatch.setattr(matching, "compare", lambda *pair: compared.append(pair))
    titles = [f"Prompt Injection against LLM Agents in Case {n}" for n in range(200)]
    works(
        *(preprint(f"2601.{n:05}", title) for n, title in enumerate(titles)),
        *(publication(title=title, doi=f"10.5555/{n}") for n, title in enumerate(titles)),
    )
    assert len(compared) == len(titles)


@pytest.mark.parametrize(
    ("venue", "short", "typed"),
    [
        ("2025 IEEE Symposium on Security and Privacy (SP)", "IEEE S&P", "s&p"),
        ("2025 IEEE 10th European Symposium on Security and Privacy (EuroS&P)", "EuroS&P", "eurosp"),
        (
            "Proceedings of the 2024 on ACM SIGSAC Conference on Computer and Communications Security",
            "ACM CCS",
            "ccs",
        ),
        ("Advances in Neural Information Processing Systems 37", "NeurIPS", "nips"),
        ("IEEE Trans. Inf. Forensics Secur.", "TIFS", "tifs"),
        ("Findings of the Association for Computational Linguistics: ACL 2025", "ACL Findings", "acl"),
        ("Proceedings of the Thirty-Ninth AAAI Conference on Artificial Intelligence", "AAAI", "aaai"),
        (
            "62nd Annual Meeting of the Association for Computational Linguistics (Volume 1: Long Papers)",
            "ACL",
            "acl",
        ),
        ("CCS Chemistry", "CCS Chemistry", "ccs chemistry"),
        ("Symposium on Security and Privacy in Games", "Symposium on Security and Privacy in Games", "games"),
        ("AISec@CCS", "AISec@CCS", "aisec"),
        ("Computers & Security", "Computers & Security", "computers security"),
    ],
)
def test_a_venue_is_known_by_any_of_its_names(venue, short, typed):
    assert (short_name(venue), is_at(venue, typed), is_at(venue, "NDSS")) == (short, True, False)
