"""The six scholarly providers on one loopback server, knowing nothing until a test tells them."""

from tests.support.records import crossref_page, crossref_work, openalex_page
from tests.support.samples import arxiv_page, preprint

TITLE, ARXIV, DOI = preprint()["title"], "arxiv:2601.00001", "doi:10.5555/moat"
SEARCH = {
    "arxiv": "/api/query",
    "crossref": "/works",
    "openalex": "/works",
    "semanticscholar": "/graph/v1/paper/search",
    "openreview": "/notes/search",
    "dblp": "/search/publ/api",
}


class Providers(dict):
    """Set a provider's name to its reply, as Server takes a route."""

    def __init__(self, vedette, server):
        super().__init__(
            arxiv=arxiv_page([]),
            crossref=crossref_page(),
            openalex=openalex_page(),
            semanticscholar={"total": 0},
            openreview={"notes": [], "count": 0},
            dblp=dblp_page(),
        )
        self.server = server
        server.routes |= dict.fromkeys(SEARCH.values(), self._answer)
        vedette.watch()
        for name in SEARCH:
            vedette.environment |= {
                f"VEDETTE_{name.upper()}_URL": server.url,
                f"VEDETTE_{name.upper()}_PACE": "0",
            }

    def asked(self, name):
        return [request for request in self.server.requests if _provider(request) == name]

    def _answer(self, request):
        reply = self[_provider(request)]
        return reply(request) if callable(reply) else reply


def _provider(request):
    if request.path == "/works":
        return "openalex" if "per_page" in request.query else "crossref"
    return next((name for name, path in SEARCH.items() if path == request.path), None)


def outcomes(answer):
    return {each["id"]: each["outcome"] for each in answer["providers"]}


def published(**fields):
    """Crossref's record of the sample preprint."""
    authors = [{"given": "Alpha", "family": "First"}, {"given": "Beta", "family": "Second"}]
    return crossref_work("10.5555/MOAT", title=[TITLE], author=authors) | fields


def updated_by(kind):
    notice = {"DOI": f"10.5555/{kind}", "type": kind, "updated": {"date-parts": [[2026, 6, 1]]}}
    return published(**{"updated-by": [notice, notice]})


def dblp_hit(key="conf/uss/First26", venue="USENIX Security Symposium", **fields):
    authors = {"author": [{"text": "Alpha First 0001"}, {"text": "Beta Second"}]}
    return {
        "info": {"key": key, "title": f"{TITLE}.", "venue": venue, "year": "2026", "authors": authors}
        | fields
    }


def dblp_page(*hits):
    return {"result": {"hits": {"@total": str(len(hits))} | ({"hit": list(hits)} if hits else {})}}


def note(venue_id, title=TITLE, id="Note1"):
    content = {"title": title, "abstract": preprint()["abstract"], "venueid": venue_id}
    return {"id": id, "forum": id, "content": {key: {"value": value} for key, value in content.items()}}


def notes(*listed):
    return {"notes": list(listed), "count": len(listed)}


def bridge(**ids):
    """Semantic Scholar's record of the sample preprint."""
    return {
        "paperId": "a" * 40,
        "title": TITLE,
        "venue": "Journal of Examples",
        "authors": [{"name": "A. First"}, {"name": "B. Second"}],
        "externalIds": {"ArXiv": "2601.00001"} | ids,
    }
