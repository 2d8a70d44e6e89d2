"""One spelling for each arXiv id, DOI, advisory id and URL."""

import hashlib
import re
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit, urlunsplit

from vedette.schema.text import meaning

_ARXIV = re.compile(
    r"(?:arxiv:|oai:arxiv\.org:|(?:https?://)?(?:\w+\.)?arxiv\.org/(?:abs|pdf|html)/)?"
    r"(\d{4}\.\d{4,5}|[a-z-]+(?:\.[a-z]{2})?/\d{7})(?:v(\d+))?(?:\.pdf)?/?",
    re.IGNORECASE,
)
_DOI = re.compile(r"(?:doi:|https?://(?:dx\.)?doi\.[\w.]+/|https?://[^/]+/doi/)?(10\.\d{4,9}/\S+)", re.I)
_TRACKING = re.compile(r"utm_\w+|mc_[ce]id|[fg]b?clid|_hs\w+|mkt_tok|ocid|ref|ref_src|sc_channel|trk", re.I)
_URL = re.compile(r"https?://[^\s<>()\[\]\"]+")
CVE_ID = re.compile(r"CVE-\d{4}-\d{4,}", re.IGNORECASE)
GHSA_ID = re.compile(r"GHSA(?:-[0-9a-z]{4}){3}", re.IGNORECASE)
_DEFAULT_PORTS = {"http": 80, "https": 443}


def arxiv_id(raw: str) -> tuple[str, int | None] | None:
    """The evidence id and the version, from any usual way to write an arXiv id."""
    found = _ARXIV.fullmatch(raw.strip())
    return (f"arxiv:{found[1]}", int(found[2]) if found[2] else None) if found else None


def doi_id(raw: str) -> str | None:
    found = _DOI.fullmatch("".join(unquote(raw).split()))
    return f"doi:{found[1].lower()}" if found else None


def advisory_id(raw: str) -> str:
    prefix, dash, rest = raw.strip().partition("-")
    if prefix.upper() == "GHSA":
        return f"GHSA-{rest.lower()}"
    return (prefix.upper() if prefix.islower() else prefix) + dash + rest


def canonical_url(raw: str) -> str | None:
    """The URL without tracking tokens, fragment, credentials or trailing slash; None unless it is HTTP."""
    try:
        parts = urlsplit(raw.strip())
        host, port = parts.hostname, parts.port
    except ValueError:
        return None
    if parts.scheme not in _DEFAULT_PORTS or not host:
        return None
    host = f"[{host}]" if ":" in host else host
    authority = host if port in (None, _DEFAULT_PORTS[parts.scheme]) else f"{host}:{port}"
    query = [
        pair for pair in parse_qsl(parts.query, keep_blank_values=True) if not _TRACKING.fullmatch(pair[0])
    ]
    return urlunsplit((parts.scheme, authority, parts.path.rstrip("/"), urlencode(query), ""))


def without_tracking(text: str) -> str:
    """The text with each URL in it made canonical."""
    return _URL.sub(lambda url: canonical_url(url[0]) or url[0], text)


def fallback_id(venue: str | None, year: int | None, title: str) -> str:
    key = "\n".join((meaning(venue or ""), str(year or ""), meaning(title)))
    return f"pub:{hashlib.sha256(key.encode()).hexdigest()[:16]}"


def lookup_key(name: str) -> str:
    """The form in which a name is indexed, so that it is found however it is pasted."""
    paper = arxiv_id(name)
    return (paper[0] if paper else doi_id(name) or canonical_url(name) or name.strip()).lower()
