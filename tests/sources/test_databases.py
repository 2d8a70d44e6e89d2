"""The advisory databases, polled and added."""

from datetime import datetime, timedelta

import pytest

from tests.support.command import counts
from tests.support.judging import parse
from tests.support.records import CVE, avid, cve, epss, github, kev, nvd, nvd_page
from tests.support.samples import AGENT_FLAW, advisory, jsonl, serve_bucket, source
from tests.support.server import Response

pytestmark = pytest.mark.usefixtures("impatient")


def ranges(record):
    (observation,) = parse(jsonl(record))
    return [(each.spelled(), each.fixed) for package in observation.affected for each in package.ranges]


@pytest.mark.parametrize(
    ("versions", "expected"),
    [
        (
            [(">= 0, < 1.2", "1.2"), (">= 2.0a1, < 2.1", "2.1"), ("< 1.2", "1.2")],
            [("< 1.2", "1.2"), (">= 2.0a1, < 2.1", "2.1")],
        ),
        ([("> 1.0, <= 1.9", "2.0")], [("> 1.0, <= 1.9", "2.0")]),
        ([("< 2.0", None)], [("< 2.0", None)]),
        ([("= 1.4", "1.5")], [("= 1.4", "1.5")]),
        ([("<=v1.3; >=2.0 <2.2", ">= 1.4, 2.2")], [("<= 1.3", "1.4"), (">= 2.0, < 2.2", "2.2")]),
        ([("< 1.2, >= 1.0", "1.2")], [(">= 1.0, < 1.2", "1.2")]),
        ([(">= 3.0 || < 2.5", None)], [(">= 3.0", None), ("< 2.5", None)]),
        ([(">= 2.0, < 2.1; < 1.5", "1.5, 2.1")], [(">= 2.0, < 2.1", "2.1"), ("< 1.5", "1.5")]),
        ([("<= 1.2.3", "> 1.2.3")], [("<= 1.2.3 (patched: > 1.2.3)", None)]),
        ([("< 2", "None as of 2026-03-01")], [("< 2 (patched: None as of 2026-03-01)", None)]),
        ([(">= 1.0.0-rc1, < 1.0.0", "1.0.0")], [(">= 1.0.0-rc1, < 1.0.0", "1.0.0")]),
        ([("all builds before March", "v3.1")], [("all builds before March", "3.1")]),
    ],
)
def test_github_ranges_keep_each_branch_and_its_fix(versions, expected):
    assert ranges(github(versions=versions)) == expected


@pytest.mark.parametrize(
    ("version", "expected"),
    [
        ({"version": ">= 1.0, < 1.2"}, [(">= 1.0, < 1.2", "1.2")]),
        ({"version": "unspecified", "lessThan": "2.9"}, [("< 2.9", "2.9")]),
        ({"version": "0", "lessThanOrEqual": "latest"}, [("all versions", None)]),
        ({"version": "2.0", "lessThan": "2.*"}, [(">= 2.0, < 2.*", None)]),
        ({"version": "Spring release"}, [("Spring release", None)]),
        (
            {"version": "1.0", "lessThan": "*", "changes": [{"at": "1.5", "status": "unaffected"}]},
            [(">= 1.0, < 1.5", "1.5")],
        ),
        ({"version": "3.0", "status": "unaffected"}, []),
    ],
)
def test_cve_versions(version, expected):
    assert ranges(cve(versions=[version])) == expected


def test_withdrawals_in_every_format():
    records = (github(withdrawn_at="2026-04-01T00:00:00Z"), cve(state="REJECTED"), nvd(vulnStatus="Rejected"))
    assert [each.withdrawn for each in parse(jsonl(*records))] == [True] * 3


def test_avid_names_its_own_cve_and_drops_the_curators_note():
    (report,) = parse(jsonl(avid()))
    assert report.aliases == (CVE,) and "Reason for inclusion" not in report.text


def test_unparseable_versions_and_links_and_unknown_fields_cost_nothing():
    odd = advisory(fixed="after the spring update", references=[{"url": "http://[broken"}])
    first, second = parse(jsonl(odd, nvd(novelty=[1], metrics={"ssvcV203": [{"ssvcData": {}}]})))
    assert (first.affected[0].fixed, first.references) == (["after the spring update"], ("http://[broken",))
    assert first.content_hash() and second.id == CVE


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.reads_graph
def test_one_flaw_in_six_databases_is_one_work_that_shows_their_disagreements(vedette, order):
    files = [advisory(aliases=[CVE]), github(), cve(), nvd_page(nvd()), avid(), kev(CVE), epss()][::order]
    assert counts(vedette.json("add", *(vedette.file(str(n), each) for n, each in enumerate(files))))[
        1::2
    ] == (0, 0)
    held = vedette.export()
    assert {
        name: (len(each["same_work_as"]), each["revision"], each["exploited_since"])
        for name, each in held.items()
    } == dict.fromkeys(("AVID-2026-R0001", CVE, advisory()["id"]), (2, 1, "2026-04-01"))
    shown = vedette.json("show", CVE)
    assert {(each["by"], each["score"]) for each in shown["scores"]} == {
        ("Example CNA", 7.5),
        ("nvd@nist.gov", 10.0),
    }
    assert [each["provider"] for each in shown["beside"]] == ["nvd", "kev"]
    assert "nvd: helper agent < 1.2.4; fix 1.2.4" in vedette("show", CVE).stdout
    week = vedette("insights", "--since", "2026-03-30", "--until", "2026-04-05").stdout
    for line in (
        "exploited vulnerabilities since 1 April 2026",
        "high (scores disagree: 7.5, 10.0)",
        "25.0% chance",
    ):
        assert line in week
    assert "Nothing recent" not in week
    packages = vedette.json("cypher", "MATCH (o:Object {kind: 'package'}) RETURN o.id")
    assert packages == [{"o.id": "pkg:pypi/helper-agent"}]


def test_a_corrected_alias_undoes_its_join(vedette):
    vedette("add", vedette.file("a.jsonl", jsonl(advisory(aliases=[CVE]), cve())))
    assert vedette.export()[CVE]["same_work_as"]
    vedette(
        "add", vedette.file("b.json", advisory(aliases=["CVE-2026-20002"], modified="2026-05-01T00:00:00Z"))
    )
    assert vedette.export()[CVE]["same_work_as"] == []


def test_diff_names_the_fields_and_can_follow_a_database_that_does_not_lead(vedette):
    later = {"modified": "2026-05-01T00:00:00Z", "updated_at": "2026-05-01T00:00:00Z"}
    records = (
        advisory(),
        advisory(fixed="1.2.4", **later),
        github(),
        github(versions=[("< 1.3", "1.3")], **later),
    )
    vedette("add", vedette.file("all.jsonl", jsonl(*records)))
    name = advisory()["id"]
    assert {
        "field": "fix",
        "removed": ["helper-agent 1.2.3"],
        "added": ["helper-agent 1.2.4"],
    } in vedette.json("diff", name)["fields"]
    assert vedette.json("diff", name, "--provider", "github")["summary"] == "fix 1.2.3 -> 1.3"
    assert "its latest is 2" in vedette("diff", name, "--to", "3", status=2).stderr


def test_the_github_database_is_followed_page_by_page_and_resumed(vedette, server):
    onward = {"Link": f'<{server.url}/more?after=x>; rel="next"'}
    spent = Response(status=403, headers={"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": 4_000_000_000})
    server.routes["/advisories"] = Response([github()], headers=onward)
    server.routes["/more"] = [spent, Response([github("GHSA-dddd-eeee-ffff")])]
    vedette.watch(source("github", server.url, "advisory"))
    assert vedette.poll(status=3, VEDETTE_GITHUB_KEY="key")["github"]["new"] == 1
    asked = server.requests[0]
    assert asked.query["modified"].startswith(">=") and asked.handler.headers["Authorization"] == "Bearer key"
    assert asked.handler.headers["X-GitHub-Api-Version"]
    assert vedette.poll("--all")["github"]["new"] == 1
    assert server.requests[2].path == "/more"


def test_an_advisory_that_only_its_repository_has_is_kept_and_later_gives_way(vedette, server):
    own = [github(state="published"), github("GHSA-dddd-eeee-ffff", state="draft")]
    server.routes |= {
        "/repos/a/b/security-advisories": Response(own),
        "/advisories": [Response([]), Response([github()])],
    }
    vedette.watch(
        source("github", server.url, "advisory", id="own", repositories=["gone/away", "a/b"]),
        source("github", server.url, "advisory"),
    )
    assert vedette.poll(status=3)["own"]["error"] == "gone/away: HTTP 404 Not Found"
    vedette.poll(status=3)
    assert [each["revision"] for each in vedette.export().values()] == [1]
    assert [each["provider"] for each in vedette.json("show", CVE)["beside"]] == ["github-repository"]


def test_the_osv_api_is_paged_and_asked_for_what_has_dropped_out(vedette, server):
    listed = [advisory(), advisory("PYSEC-2026-1")]

    def query(request):
        question = request.json()
        assert question["package"] == {"ecosystem": "npm", "name": "@a/b"}
        return {"vulns": listed} if question.get("page_token") == "t" else {"next_page_token": "t"}

    server.routes["/v1/query"] = query
    vedette.watch(source("osv", f"{server.url}/v1/query", "advisory", packages=["npm/@a/b"]))
    assert vedette.poll()["osv"]["new"] == 2
    server.routes["/v1/vulns/PYSEC-2026-1"] = listed.pop() | {"withdrawn": "2026-04-01T00:00:00Z"}
    assert vedette.poll()["osv"]["revised"] == 1
    assert vedette.export()["PYSEC-2026-1"]["withdrawn"]


def test_an_osv_backfill_reaches_past_the_first_polls_cap(vedette, server):
    serve_bucket(server, *(advisory(f"GO-2026-{n}", modified=f"2026-0{n}-01T00:00:00Z") for n in (1, 2, 3)))
    vedette.watch(source("osv", f"{server.url}/osv", "advisory", limit=1))
    vedette.poll()
    vedette("backfill", "--since", "2026-02-01")
    assert list(vedette.export()) == ["GO-2026-2", "GO-2026-3"]


def spans(server):
    keys = ("lastModStartDate", "lastModEndDate")
    return [[datetime.fromisoformat(each.query[key]) for key in keys] for each in server.requests]


def test_nvd_windows_overlap_and_are_read_again_each_week(vedette, server, later):
    server.routes["/nvd"] = nvd_page(nvd(), nvd("CVE-2026-20002", "A router has a flaw.", configurations=[]))
    vedette.watch(source("nvd", f"{server.url}/nvd", "advisory", only_relevant=True))
    for days in (0, 1, 7):
        later(days=days)
        vedette.poll()
    first, second, third, again = spans(server)
    assert second[0] < first[1] < second[1] and again[0] <= first[1] and again[1] >= third[1]
    assert list(vedette.export()) == [CVE]


def test_an_nvd_backfill_keeps_within_120_days_and_resumes_inside_a_window(vedette, server):
    server.routes["/nvd"] = [
        nvd_page(nvd(), total=2),
        nvd_page(total=2),
        nvd_page(nvd("CVE-2026-20002"), total=2),
        nvd_page(),
    ]
    vedette.watch(source("nvd", f"{server.url}/nvd", "advisory"))
    since = f"{datetime.now().astimezone() - timedelta(days=200):%Y-%m-%d}"
    assert "empty page at result 1 of 2" in vedette("backfill", "--since", since, status=3).stderr
    vedette("backfill", "--since", since)
    assert [each.query["startIndex"] for each in server.requests[:3]] == ["0", "1", "1"]
    assert len(vedette.export()) == 2 and all(
        stop - start <= timedelta(days=120) for start, stop in spans(server)
    )


@pytest.mark.parametrize(
    ("reply", "outcome", "cause"),
    [
        (Response(status=404, headers={"message": "Invalid apiKey."}), "failed", "Invalid apiKey"),
        (Response(status=403), "throttled", "HTTP 403"),
        ("<html>Back soon</html>", "failed", "HTML page"),
    ],
)
def test_nvds_own_ways_of_refusing(vedette, server, reply, outcome, cause):
    server.routes["/nvd"] = reply
    vedette.watch(source("nvd", f"{server.url}/nvd", "advisory"))
    result = vedette.poll(status=1)["nvd"]
    assert result["outcome"] == outcome and cause in result["error"]


def test_the_cve_log_gives_changed_records_and_reports_a_gap(vedette, server):
    def log(day):
        return Response([{"fetchTime": f"{day}T00:00:00Z", "updated": [{"cveId": CVE, "githubLink": "/no"}]}])

    server.routes["/cves/deltaLog.json"] = [log("2026-03-02"), log("2026-06-01")]
    server.routes[f"/cves/2026/10xxx/{CVE}.json"] = [cve(), cve(state="REJECTED")]
    vedette.watch(source("cve", f"{server.url}/cves/deltaLog.json", "advisory"))
    assert vedette.poll()["cve"]["new"] == 1
    result = vedette.poll()["cve"]
    assert result["revised"] == 1 and "2026-03-02 to 2026-06-01" in result["remarks"][0]


def test_avid_files_are_read_when_their_hash_changes(vedette, server):
    path = "reports/2026/AVID-2026-R0001.json"
    server.routes["/tree"] = [
        {"tree": [{"path": path, "sha": sha}, {"path": "README.md", "sha": n}]} for n, sha in enumerate("aab")
    ]
    server.routes[f"/raw/{path}"] = [avid(), avid(text="It is worse than was thought.")]
    vedette.watch(source("avid", f"{server.url}/tree", "advisory", link=server.url + "/raw/{slug}"))
    assert [counts(vedette.poll()["avid"])[:2] for _ in range(3)] == [(1, 0), (0, 0), (0, 1)]


def test_a_new_kev_release_adds_only_what_changed_and_an_empty_one_removes_nothing(vedette, server):
    server.routes["/kev"] = [kev(CVE), kev(CVE, "CVE-2026-20002", released="2026-04-02T00:00:00Z"), kev()]
    vedette.watch(source("kev", f"{server.url}/kev", "advisory"))
    assert [vedette.poll()["kev"]["outcome"] for _ in range(3)] == ["ok", "ok", "empty"]
    assert vedette.json("status", status=3)["totals"]["observations"] == 2


def test_epss_follows_its_file_to_a_new_place_and_never_makes_a_revision(vedette, server, start_server):
    vedette("add", vedette.file("flaw.json", cve()))
    row = {"cve": CVE, "epss": "0.5", "percentile": "0.99", "date": "2026-04-02"}
    server.routes |= {
        "/now.csv.gz": Response(status=302, headers={"Location": "/day.csv"}),
        "/day.csv": epss(),
    }
    server.routes["/data/v1/epss"] = lambda request: {"data": [row] * (request.query["cve"] == CVE)}
    for url, expected in ((f"{server.url}/now.csv.gz", (1, 0, 0, 0)), (server.url, (0, 0, 1, 0))):
        vedette.watch(source("epss", url, "advisory"))
        assert counts(vedette.poll()["epss"]) == expected
    shown = vedette.json("show", CVE)
    assert (shown["revision"], shown["epss"]["probability"]) == (1, 0.5)
    server.routes["/data/v1/epss"] = Response(status=302, headers={"Location": start_server().url})
    assert "egress gate" in vedette.poll(status=1)["epss"]["error"]


def test_a_repository_that_refuses_starves_no_other(vedette, server):
    server.routes["/repos/a/taken-down/security-advisories"] = Response(status=451)
    server.routes["/repos/a/b/security-advisories"] = Response([github(state="published")])
    vedette.watch(source("github", server.url, "advisory", repositories=["a/taken-down", "a/b"]))
    vedette.poll(status=1)
    assert vedette.poll(status=3)["github"]["new"] == 1


def test_a_malformed_record_stays_named_and_becomes_a_warning(vedette, server):
    serve_bucket(server, advisory(), advisory("GO-2026-1"), advisory("GO-2026-2", affected=7))
    vedette.watch(source("osv", f"{server.url}/osv", "advisory"))
    for health in (3, 0):
        assert vedette.poll(status=3)["osv"]["rejected"] == 1
        assert "GO-2026-2" in vedette.health(status=health)["osv"]["gaps"][0]


def test_a_record_that_leaves_the_bucket_is_looked_for_among_the_withdrawn(vedette, server):
    serve_bucket(server, advisory(), advisory("GO-2026-1"))
    vedette.watch(source("osv", f"{server.url}/osv", "advisory"))
    vedette.poll()
    serve_bucket(server, advisory())
    server.routes["/%5BEMPTY%5D/GO-2026-1.json"] = advisory("GO-2026-1", withdrawn="2026-04-01T00:00:00Z")
    vedette.poll()
    assert vedette.export()["GO-2026-1"]["withdrawn"]


def test_epss_scores_survive_a_spreadsheet():
    saved = (
        f"sep=;\r\nExported\r\n#score_date:2026-04-01;;\r\nEPSS;CVE;Percentile\r\n0,25;{CVE};0,97\r\n;;\r\n"
    )
    assert parse(saved) == parse(epss())[:1]


def test_a_fix_given_only_in_prose_is_quoted(vedette):
    vedette("add", vedette.file("a.json", avid(text=f"{AGENT_FLAW} This issue is fixed in version 2.0.")))
    assert 'Fix       "This issue is fixed in version 2.0."' in vedette("show", CVE).stdout
