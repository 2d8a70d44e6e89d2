"""A paper's id, from whatever people paste: an id, a citation's tail or the address of a page about it."""

import re
from urllib.parse import parse_qs, unquote, urlsplit

from bs4 import BeautifulSoup

from vedette.schema.identifiers import canonical_url
from vedette.schema.text import one_line
from vedette.sources.formats.openreview import FORUM
from vedette.sources.formats.papers import paper_id
from vedette.sources.formats.semanticscholar import PAGE

_ARXIV = re.compile(
    r"(?:arxiv(?: preprint)?(?: arxiv)?[:\s]\s*|abs/|corr/abs-|\b(?:\w*xiv|ar5iv)(?:\.\w+)+/\w+/"
    r"|huggingface\.co/papers/)"
    r"(\d{4}[.-]\d{4,5}|[a-z-]+(?:\.[a-z]{2})?/\d{7})(?!\d)",
    re.I,
)
_DOI = re.compile(r"(?:^|[\s/:=({])(10\.\d{4,9}/[^\s\"{}]+)")
_PAGE_OF_A_DOI = re.compile(
    r"(?:v\d+)?(?:\.full(?:-text)?|\.abstract)?(?:\.pdf|/full|/abstract|/e?pdf|/meta)?/?$"
)
_ANTHOLOGY = re.compile(r"aclanthology\.org/(\d{4}\.[\w-]+\.\d+|[A-Z]\d\d-\d{4})", re.I)
_NATURE = re.compile(r"nature\.com/articles/(s\d[\w-]+)")
_SEMANTIC_SCHOLAR = re.compile(r"semanticscholar\.org/(?:paper|reader)/(?:[^/]+/)?([0-9a-f]{40})")
_BARE_HOST = re.compile(r"(?:[\w-]+\.)+[a-z]{2,}/\S+", re.I)


def pasted_id(raw: str) -> str | None:
    """An arXiv id, a DOI or failing those a canonical URL. None for words."""
    text = one_line(raw).strip("<>\"'“”‘’").rstrip(".,;")  # noqa: RUF001
    text = text[1:-1] if text[:1] + text[-1:] in ("()", "[]") else text
    url = (
        canonical_url(f"https://{text}" if _BARE_HOST.fullmatch(text) else text) if " " not in text else None
    )
    if url and urlsplit(url).hostname in ("openreview.net", "www.openreview.net"):
        notes = parse_qs(urlsplit(url).query).get("id")
        return FORUM + notes[0] if notes else url
    if on_arxiv := _ARXIV.search(text):
        return paper_id(re.sub(r"^(\d{4})-", r"\1.", on_arxiv[1]))
    if doi := _DOI.search(unquote(text)):
        name = _PAGE_OF_A_DOI.sub("", re.split("[?#&]", doi[1])[0]) if url else doi[1].rstrip(".,;")
        return paper_id(name[:-1] if name.endswith(")") and name.count(")") > name.count("(") else name)
    if found := _SEMANTIC_SCHOLAR.search(text):
        return PAGE + found[1]
    for pattern, prefix in ((_ANTHOLOGY, "10.18653/v1/"), (_NATURE, "10.1038/")):
        if found := pattern.search(text):
            return paper_id(prefix + found[1])
    return url or paper_id(re.sub(r"\s*\[[\w.-]+\]$", "", text))


def cited_as(html: str) -> str | None:
    """The id, or failing that the title, that a paper's page gives for reference managers."""
    tags = BeautifulSoup(html, "lxml").find_all("meta")
    said = {
        str(tag.get("name") or tag.get("property")).lower(): str(tag.get("content") or "") for tag in tags
    }
    ids = (paper_id(said.get(name, "")) for name in ("citation_arxiv_id", "citation_doi", "dc.identifier"))
    return next(
        filter(None, (*ids, said.get("citation_title"), said.get("dc.title"), said.get("og:title"))), None
    )
