"""DBLP, which also indexes the venues that have no DOIs.

Its search may answer a program with a bot check. Its SPARQL service is meant for programs, and is asked then.
"""

import re
from urllib.parse import urlencode

from vedette.schema.observation import Item
from vedette.schema.vocabulary import Outcome
from vedette.sources.fetching.client import Manner
from vedette.sources.fetching.replies import FetchError, Reply
from vedette.sources.formats.dblp import entries_of_json, entries_of_xml, parse_entry
from vedette.sources.formats.records import load_json
from vedette.sources.scholarly.line import Line, Provider
from vedette.sources.scholarly.query import Query, Sought
from vedette.sources.shapes import parsed

_ORIGIN, _SPARQL_ORIGIN = "https://dblp.org", "https://sparql.dblp.org"
_SPARQL_PACE = 10
_SPARQL = """PREFIX dblp: <https://dblp.org/rdf/schema#>
SELECT ?p ?title ?year (SAMPLE(?in) AS ?venue) (SAMPLE(?id) AS ?doi) (SAMPLE(?page) AS ?ee) ?type
  (GROUP_CONCAT(DISTINCT CONCAT(STR(?place), "~", ?name); separator="|") AS ?authors) WHERE {{
  {{ SELECT DISTINCT ?p ?title ?year WHERE {{
    ?text ql:contains-word "{words}" ; ql:contains-entity ?title .
    ?p dblp:title ?title ; dblp:yearOfPublication ?year . {years}
  }} ORDER BY DESC(?year) LIMIT {size} }}
  ?p dblp:bibtexType ?type ;
    dblp:hasSignature [ dblp:signatureOrdinal ?place ; dblp:signatureDblpName ?name ] .
  OPTIONAL {{ ?p dblp:publishedIn ?in }} OPTIONAL {{ ?p dblp:doi ?id }}
  OPTIONAL {{ ?p dblp:primaryDocumentPage ?page }}
}} GROUP BY ?p ?title ?year ?type ORDER BY DESC(?year)"""


def _search(line: Line, query: Query) -> list[Item]:
    """It needs every word in the title, so of a cluster only the first phrase is sent."""
    return _ask(line, " ".join(query.terms or query.any_of[:1]), query.size, query.years)


def _by_title(line: Line, sought: Sought) -> list[Item]:
    return _ask(line, " ".join(Query(sought.plain).terms), 10)


def _ask(line: Line, words: str, size: int, years: range | None = None) -> list[Item]:
    words = " ".join(re.findall(r"[^\W_]+", words))
    in_years = "|".join(f"year:{year}:" for year in years or ()) if len(years or ()) <= 5 else ""
    try:
        return line.ask(
            line.url("/search/publ/api", q=f"{words} {in_years}".strip(), format="json", h=size), _read
        )
    except FetchError as refusal:
        if refusal.outcome != Outcome.BLOCKED:
            raise
        span = f'FILTER(STR(?year) >= "{years[0]}" && STR(?year) <= "{years[-1]}")' if years else ""
        asked = urlencode({"query": _SPARQL.format(words=words, years=span, size=size)})
        url = f"{_SPARQL_ORIGIN if line.origin == _ORIGIN else line.origin}/sparql?{asked}"
        accept = {"Accept": "application/sparql-results+json"}
        try:
            items = line.ask(url, _read, pace=_SPARQL_PACE, queue="sparql", headers=accept)
        except (FetchError, ValueError) as error:
            raise FetchError(f"{refusal}; its SPARQL service: {error}", Outcome.BLOCKED) from None
        line.remark = f"its search {refusal}, so its SPARQL service was asked"
        return items


def _read(reply: Reply) -> list[Item]:
    opening = reply.body[:2000].lstrip().lower()
    if b"<html" in opening or opening.startswith(b"<!doctype html"):
        raise FetchError("answered with a bot check", Outcome.BLOCKED)
    entries = (
        entries_of_xml(reply.body) if opening.startswith(b"<") else entries_of_json(load_json(reply.text))
    )
    return parsed(parse_entry, entries, reply)


PROVIDER = Provider("dblp", _ORIGIN, lambda _: Manner(pace=1, queue="dblp"), _search, _by_title)
