"""Made-up records of the databases and indexes, and a made-up PDF."""

from tests.support.samples import AGENT_FLAW, DEFENSE

CVE = "CVE-2026-10001"
HIGH = "CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:N/A:N"
CRITICAL = "CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:C/C:H/I:H/A:H"


def github(ghsa_id="GHSA-aaaa-bbbb-cccc", versions=(("< 1.2.3", "1.2.3"),), **fields):
    package, key = {"ecosystem": "pip", "name": "Helper_Agent"}, "first_patched_version"
    key = "patched_versions" if "state" in fields else key
    return {
        "ghsa_id": ghsa_id,
        "cve_id": CVE,
        "summary": "Helper Agent: LLM agent runs commands from a pull request",
        "description": AGENT_FLAW,
        "severity": "high",
        "published_at": "2026-03-02T10:00:00Z",
        "updated_at": "2026-03-02T10:00:00Z",
        "vulnerabilities": [
            {"package": package, "vulnerable_version_range": span, key: fix} for span, fix in versions
        ],
        "cvss_severities": {
            "cvss_v3": {"vector_string": HIGH},
            "cvss_v4": {"vector_string": None, "score": 0.0},
        },
    } | fields


def cve(cve_id=CVE, versions=({"version": "< 1.2.3", "status": "affected"},), **about):
    cna = {
        "providerMetadata": {"shortName": "Example CNA"},
        "title": "Helper Agent runs an LLM agent's commands",
        "descriptions": [{"lang": "de", "value": "Ein Fehler."}, {"lang": "en-US", "value": AGENT_FLAW}],
        "affected": [{"vendor": "example", "product": "Helper Agent", "versions": list(versions)}],
        "metrics": [{"cvssV3_1": {"vectorString": HIGH}}, {"other": {"type": "ssvc"}}],
    }
    about = {"cveId": cve_id, "state": "PUBLISHED", "datePublished": "2026-03-02T10:00:00Z"} | about
    return {"dataType": "CVE_RECORD", "cveMetadata": about, "containers": {"cna": cna}}


def nvd(cve_id=CVE, text=AGENT_FLAW, **fields):
    match = {"criteria": "cpe:2.3:a:example:helper_agent:*:*:*:*:*:*:*:*", "versionEndExcluding": "1.2.4"}
    record = {
        "id": cve_id,
        "published": "2026-03-02T11:00:00.000",
        "lastModified": "2026-03-05T11:00:00.000",
        "descriptions": [{"lang": "en", "value": text}],
        "metrics": {"cvssMetricV31": [{"source": "nvd@nist.gov", "cvssData": {"vectorString": CRITICAL}}]},
        "configurations": [{"nodes": [{"cpeMatch": [match]}]}],
    }
    return {"cve": record | fields}


def nvd_page(*records, total=None):
    return {"totalResults": len(records) if total is None else total, "vulnerabilities": list(records)}


def avid(report_id="AVID-2026-R0001", text=AGENT_FLAW):
    return {
        "data_type": "AVID",
        "metadata": {"report_id": report_id},
        "affects": {"artifacts": [{"name": "Helper Agent"}]},
        "problemtype": {
            "classof": "CVE Entry",
            "description": {"value": f"Bad fix of CVE-2025-9999 ({CVE})"},
        },
        "description": {"lang": "eng", "value": f"{text}\n\nReason for inclusion in AVID: it is about AI."},
        "reported_date": "2026-03-02",
    }


def kev(*cves, released="2026-04-01T00:00:00Z", added="2026-04-01"):
    entries = [
        {
            "cveID": each,
            "vulnerabilityName": "Example Flaw",
            "shortDescription": "A flaw.",
            "dateAdded": added,
        }
        for each in cves
    ]
    return {"catalogVersion": released[:10], "dateReleased": released, "vulnerabilities": entries}


def epss(day="2026-04-01", score="0.25"):
    rows = f"cve,epss,percentile\n{CVE},{score},0.97\nCVE-2020-1234,0.1,0.5\n"
    return f"#model_version:v1,score_date:{day}T00:00:00Z\n{rows}"


def crossref_work(doi="10.5555/JOURNAL.1", **fields):
    return {
        "DOI": doi,
        "type": "journal-article",
        "title": [f"Defending LLM agents against prompt injection, in {doi}"],
        "abstract": f"<jats:title>Abstract</jats:title><jats:p>{DEFENSE}</jats:p>",
        "author": [{"given": "Alpha", "family": "First"}],
        "container-title": ["Journal of Examples"],
        "issued": {"date-parts": [[2026, 3, 9]]},
    } | fields


def crossref_page(*works, **fields):
    message = {"total-results": len(works), "items": list(works), "items-per-page": 100} | fields
    return {"status": "ok", "message-type": "work-list", "message": message}


def openalex_work(doi="10.5555/journal.2", **fields):
    index = {}
    for place, word in enumerate(DEFENSE.split()):
        index.setdefault(word, []).append(place)
    return {
        "id": f"https://openalex.org/W{sum(doi.encode())}",
        "doi": f"https://doi.org/{doi}",
        "type": "article",
        "title": f"Guarding LLM agents from prompt injection, in {doi}",
        "publication_date": "2026-03-09",
        "primary_location": {"source": {"type": "journal", "display_name": "Journal of Examples"}},
        "authorships": [{"author": {"display_name": "Alpha First"}}],
        "abstract_inverted_index": index,
    } | fields


def openalex_page(*works, **meta):
    return {"meta": {"count": len(works), "next_cursor": None} | meta, "results": list(works)}


def pdf(*lines):
    content = "BT /F1 10 Tf 14 TL 50 750 Td " + " ".join(f"({line}) Tj T*" for line in lines) + " ET"
    fonts = "<< /Font << /F1 << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> >>"
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents 4 0 R /Resources {fonts} >>",
        f"<< /Length {len(content)} >>\nstream\n{content}\nendstream",
    ]
    body, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, each in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{each}\nendobj\n"
    return (
        f"{body}xref\n0 5\n{table}trailer << /Size 5 /Root 1 0 R >>\nstartxref\n{len(body)}\n%%EOF\n".encode()
    )
