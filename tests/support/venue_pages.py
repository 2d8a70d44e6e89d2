"""Made-up pages in the markup of real venues. Each paper is (title, [authors], abstract)."""

from hashlib import sha256
from html import escape


def page(body, heading="Accepted Papers"):
    return f"""<!DOCTYPE html><html><head><title>A venue</title></head><body class="page sidebar">
<nav><ul><li><a href="/cfp">Call for Doctoral Symposium Participation</a></li></ul></nav>
<div class="menu"><ul><li><a href="/help">How to Reach the Venue by Train</a></li></ul></div>
<div class="container"><h1>{heading}</h1>{body}</div>
<div><p>This site is kept by volunteers, who are glad of any help.</p></div>
<footer><p><b>Built on a Theme for Static Sites</b><br>Omega Last</p></footer></body></html>"""


def slug(title):
    return sha256(title.encode()).hexdigest()[:8]


def _field(name, html):
    return f"""<div class="field field-name-field-{name} field-type-text-long"><div class="field-items">
<div class="field-item odd"><p>{html}</p></div></div></div>"""


def usenix_papers(*papers, people="paper-people-text"):
    return "".join(
        f"""<article class="node node-paper view-mode-schedule">
<h2><a href="/conference/usenixsecurity26/presentation/{slug(title)}">{escape(title)}</a></h2>
<div class="content">{_field(people, " ".join(f"{each}, <em>Example Works;</em>" for each in authors))}
<div class="usenix-schedule-media">Available Media</div>
{_field("paper-description-long", escape(abstract))}</div></article>"""
        for title, authors, abstract in papers
    )


def usenix_session(name, *papers, **options):
    return f"""<article class="node node-session view-mode-schedule"><h2 class="node-title">{name}</h2>
<div class="content">{_field("session-room", "Grand Pacific")}
<p>Session Chair: Omega Last, <em>Example University</em></p>
{usenix_papers(*papers, **options)}</div></article>"""


def usenix(*papers):
    return page(usenix_session("Attacks on Machine Learning and Its Users", *papers), "Technical Sessions")


def ieee_sp(*papers):
    items = "".join(
        f"""<div class="list-group-item"><b><a data-toggle="collapse" href="#collapse-{number}">
{escape(title)}
<span class="glyphicon glyphicon-chevron-down"></span></a></b><br />
<div class="collapse authorlist" id="collapse-{number}">
{", ".join(f"{each}<sup>1,2</sup>" for each in authors)}<br />
<sup>1</sup>: Example Works, Far Away, <sup>2</sup>: Example University</div></div>"""
        for number, (title, authors, _) in enumerate(papers)
    )
    return page(f'<div class="tab-pane" id="cycle1"><div class="list-group">{items}</div></div>')


def ccs_table(*papers):
    rows = "".join(
        f"""<tr><td>{escape(title)}</td>
<td>{"<br />".join(f"{each} (Example Works &amp; Sons (EWS), Far Away)" for each in authors)}</td></tr>"""
        for title, authors, _ in papers
    )
    return f"<table><tr><th>Title</th><th>Author</th></tr>{rows}</table>"


def ccs(*papers):
    return page(f"<h3>First Cycle</h3>{ccs_table(*papers)}")


def ndss(*papers):
    items = "".join(
        f"""<div class="pt-cv-content-item pt-cv-2-col"><h2 class="pt-cv-title">
<a href="/ndss-paper/{slug(title)}/">{escape(title)}</a></h2><div class="pt-cv-ctf-list">
<div class="pt-cv-custom-fields pt-cv-ctf-display_authors"><div class="pt-cv-ctf-value">
<p>{", ".join(f"{each} (University of Here, There)" for each in authors)}</p></div></div></div></div>"""
        for title, authors, _ in papers
    )
    return page(f'<article><h2>Summer Cycle</h2><div class="pt-cv-page">{items}</div></article>')


def acl_volume(volume, name, *papers):
    entries = "".join(
        f"""<div class="d-sm-flex align-items-stretch mb-3"><div class="d-block me-2 list-button-row">
<a class="badge text-bg-primary" href=/{volume}.{number}.pdf>pdf</a>
<a class="badge text-bg-info" href=#abstract-{number}>abs</a></div><span class=d-block><strong>
<a class=align-middle
href=/{volume}.{number}/><span class=acl-fixed-case>{title[0]}</span>{escape(title[1:])}</a>
</strong><br>{" | ".join(f"<a href=/people/{slug(each)}/>{each}</a>" for each in authors)}</span></div>
<div class="card collapse abstract-collapse">
<div class="card-body p-3 small">{escape(abstract)}</div></div>"""
        for number, (title, authors, abstract) in enumerate([(name, ["Omega Last"], ""), *papers])
    )
    return f"""<div><h4><span><a class="badge" href=/{volume}.pdf>pdf&nbsp;(full)</a></span>
<a href=/volumes/{volume}/>{name}</a></h4>{entries}</div><hr>"""


def acl(*papers):
    name = "Proceedings of the Annual Meeting (Volume 1: Long Papers)"
    return page(acl_volume("2026.acl-long", name, *papers), "Annual Meeting (2026)")


def neurips(*papers, volumes=()):
    """`volumes` are the addresses of the year's other volumes."""
    links = "".join(
        f'<a href="{each}">Advances in Neural Information Processing Systems 38 Main Conference </a>'
        for each in volumes
    )
    items = "".join(
        f"""<li class="conference" data-track="conference"><div class="paper-content">
<a title="paper title"
href="/paper_files/paper/2025/hash/{slug(title)}-Abstract-Conference.html">{escape(title)}</a>
<span class="paper-authors">{", ".join(authors)}</span></div>
<span class="paper-track-badge">Main Conference Track</span></li>"""
        for title, authors, _ in papers
    )
    return page(f'<ul class="paper-list">{links}{items}</ul>', "NeurIPS 2025")
