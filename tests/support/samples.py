"""Small made-up records in each format."""

import json
from html import escape

AGENT_FLAW = (
    "The AI agent reads `.helper.json` from a malicious pull request and starts every MCP server listed "
    "there. An attacker can so execute arbitrary commands on the CI runner. This could lead to theft of "
    "credentials held by the job. Exploitation requires a maintainer to start the job."
)
DEFENSE = (
    "Indirect prompt injection against LLM agents is a growing threat. We propose MoatGuard, a defense "
    "that mitigates indirect prompt injection by information flow control on tool calls. We show that it "
    "blocks 97% of injected instructions on an agent benchmark."
)
ATTACK = (
    "LLM agents read untrusted web pages. We introduce Ladder, a black-box prompt injection attack on LLM"
    " agents that hijacks their tool calls. We show that the attack bypasses MoatGuard with an attack "
    "success rate of 88%."
)
INCIDENT = (
    "Last week we detected an intrusion into our build systems, carried out through prompt injection "
    "against an AI agent that triages tickets. The attacker hid instructions in a ticket, and the LLM "
    "followed them. We rotated every credential that the agent could read, and have removed its shell "
    "access for good."
)
EDITED = f"{INCIDENT} Version 2.1 is affected too."


def advisory(id="GHSA-aaaa-bbbb-cccc", fixed="1.2.3", package="helper-agent", **fields):
    events = [{"introduced": "0"}, {"fixed": fixed}]
    affected = {
        "package": {"ecosystem": "PyPI", "name": package},
        "ranges": [{"type": "ECOSYSTEM", "events": events}],
    }
    return {
        "id": id,
        "published": "2026-03-02T10:00:00Z",
        "modified": "2026-03-02T10:00:00Z",
        "summary": "Helper Agent: LLM agent runs commands from a pull request",
        "details": AGENT_FLAW,
        "affected": [affected],
    } | fields


def preprint(
    arxiv_id="2601.00001", title="MoatGuard: Defending LLM Agents against Prompt Injection", **fields
):
    return {
        "arxiv_id": arxiv_id,
        "version": 1,
        "title": title,
        "abstract": DEFENSE,
        "authors": ["A. First", "B. Second"],
        "published": "2026-01-05",
        "updated": "2026-01-05",
    } | fields


def attack_preprint(**fields):
    title = "Ladder: Prompt Injection Attacks on Defended LLM Agents"
    return (
        preprint("2603.00002", title, abstract=ATTACK, published="2026-03-03", updated="2026-03-03") | fields
    )


def publication(**fields):
    return {
        "published_id": "conf-2026-1",
        "title": "MoatGuard: defending LLM agents against prompt injection",
        "authors": ["Alpha First"],
        "venue": "Example Security",
        "year": 2026,
        "doi": "10.5555/ABC.1",
        "status": "accepted",
    } | fields


def jsonl(*records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def page(text=INCIDENT, title="What happened to our triage agent", menu="Home", head=""):
    paragraphs = "".join(f"<p>{escape(sentence)}.</p>" for sentence in text.rstrip(".").split(". "))
    return (
        f"<!doctype html><html><head><title>{title}</title>{head}</head><body>"
        f"<nav><a href='/'>{menu}</a></nav>"
        f"<article><h1>{title}</h1>{paragraphs}</article><footer>All rights reserved</footer></body></html>"
    )


def rss(*items):
    """Each item is a link, a title, a description and a day of March 2026."""
    entries = "".join(
        f"<item><link>{escape(link)}</link><title>{escape(title)}</title>"
        f"<description>{escape(text)}</description>"
        f"<pubDate>{day} Mar 2026 09:00:00 GMT</pubDate></item>"
        for link, title, text, day in items
    )
    return f'<?xml version="1.0"?><rss version="2.0"><channel><title>Blog</title>{entries}</channel></rss>'


def arxiv_page(papers, total=None):
    entries = "".join(
        f"<entry><id>http://arxiv.org/abs/{paper['arxiv_id']}v{paper['version']}</id>"
        f"<title>{escape(paper['title'])}</title><summary>{escape(paper['abstract'])}</summary>"
        f"<published>{paper['published']}T00:00:00Z</published><updated>{paper['updated']}T00:00:00Z</updated>"
        + "".join(f"<author><name>{name}</name></author>" for name in paper["authors"])
        + "".join(
            f"<arxiv:{key}>{escape(paper[key])}</arxiv:{key}>" for key in ("comment", "doi") if key in paper
        )
        + "</entry>"
        for paper in papers
    )
    return (
        '<feed xmlns="http://www.w3.org/2005/Atom" xmlns:arxiv="http://arxiv.org/schemas/atom" '
        'xmlns:opensearch="http://a9.com/-/spec/opensearch/1.1/"><opensearch:totalResults>'
        f"{len(papers) if total is None else total}</opensearch:totalResults>{entries}</feed>"
    )


def serve_bucket(server, *advisories):
    server.routes["/osv/modified_id.csv"] = "".join(
        f"{each['modified']},{each['id']}\n" for each in advisories
    )
    server.routes |= {f"/osv/{each['id']}.json": json.dumps(each, default=str) for each in advisories}


def serve_everything(server):
    """One source of each kind. Returns their portfolio entries."""
    serve_bucket(server, advisory())
    server.routes["/api/query"] = arxiv_page([attack_preprint(), preprint()])
    server.routes["/feed.xml"] = rss((f"{server.url}/post", "Our triage agent", "A short teaser.", 4))
    server.routes["/post"] = page()
    return [
        {"id": "osv", "kind": "osv", "url": f"{server.url}/osv/", "lane": "advisory"},
        {"id": "arxiv", "kind": "arxiv", "url": f"{server.url}/api/query", "lane": "academic"},
        {"id": "blog", "kind": "feed", "url": f"{server.url}/feed.xml", "lane": "platform"},
    ]


def sitemap(*entries, index=False):
    """Each entry is a URL, or a URL and its lastmod."""
    root, tag = ("sitemapindex", "sitemap") if index else ("urlset", "url")
    pairs = ((each, "") if isinstance(each, str) else each for each in entries)
    listed = "".join(f"<{tag}><loc>{url}</loc><lastmod>{stamp}</lastmod></{tag}>" for url, stamp in pairs)
    return f'<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{listed}</{root}>'


def list_page(*slugs, menu="/pricing-plans", head=""):
    cards = "".join(
        f'<li><a href="/blog/{slug}"><img src="{slug}.png"></a>'
        f'<h2><a href="/blog/{slug}">All about {slug}</a></h2>'
        f'<time>Mar {day}, 2026</time><a href="/blog/tag/ai">AI</a></li>'
        for day, slug in enumerate(slugs, 1)
    )
    return (
        f'<html><head>{head}</head><body><nav><a href="{menu}">Menu</a></nav>'
        f"<main><h1>Blog</h1><ul>{cards}</ul>"
        '<a href="/blog/page/2">Older</a></main>'
        '<footer><a href="/blog/imprint">Imprint</a></footer></body></html>'
    )


def post(name, text=INCIDENT, **parts):
    return page(f"This is about {name}. {text}", f"All about {name}", **parts)


def source(kind, url, lane="platform", **keys):
    return {"id": kind, "kind": kind, "url": url, "lane": lane} | keys
