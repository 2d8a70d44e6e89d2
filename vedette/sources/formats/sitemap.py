"""Sitemaps and sitemap indexes."""

from dataclasses import dataclass

from vedette.schema.dates import read_moment
from vedette.schema.identifiers import canonical_url
from vedette.sources.formats.decoding import unpacked
from vedette.sources.formats.leads import Lead, absolute
from vedette.sources.formats.xml import local_name, parse_xml

_MOST_BYTES = 50 * 2**20  # The protocol's own limit


@dataclass(frozen=True)
class Sitemap:
    is_index: bool
    leads: list[Lead]


def parse_sitemap(raw: bytes, url: str) -> Sitemap:
    """`lastmod` is only a stamp: it is often the day on which the site was built."""
    root = parse_xml(unpacked(raw, _MOST_BYTES), "a sitemap")
    if local_name(root) not in ("urlset", "sitemapindex"):
        raise ValueError(f"not a sitemap: its root is <{local_name(root)}>")
    leads = (
        Lead(absolute(url, entry.findtext("{*}loc") or ""), stamp=_stamp(entry.findtext("{*}lastmod")))
        for entry in root.iterfind("*")
    )
    return Sitemap(local_name(root) == "sitemapindex", [lead for lead in leads if canonical_url(lead.url)])


def _stamp(written: str | None) -> str:
    try:
        moment = read_moment(written)
    except ValueError:
        return ""
    return moment.isoformat() if moment else ""
