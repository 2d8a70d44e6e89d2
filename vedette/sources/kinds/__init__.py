"""A poller for each kind of source."""

from vedette.sources.kinds import arxiv, cve, exploitation, github, indexes, nvd, osv, proceedings, sites
from vedette.sources.poll import Poller
from vedette.sources.source import Kind

POLLERS: dict[Kind, Poller] = {
    "feed": sites.poll_feed,
    "sitemap": sites.poll_sitemap,
    "list": sites.poll_list,
    "page": sites.poll_page,
    "pdf": sites.poll_page,
    "arxiv": arxiv.poll_arxiv,
    "crossref": indexes.poll_crossref,
    "openalex": indexes.poll_openalex,
    "semanticscholar": indexes.poll_semanticscholar,
    "openreview": indexes.poll_openreview,
    "proceedings": proceedings.poll_proceedings,
    "osv": osv.poll_osv,
    "github": github.poll_github,
    "avid": github.poll_avid,
    "nvd": nvd.poll_nvd,
    "cve": cve.poll_cve,
    "kev": exploitation.poll_kev,
    "epss": exploitation.poll_epss,
}
