"""Venues' pages of accepted papers, and the lists that communities keep."""

import pytest

from tests.support import venue_pages as pages
from vedette.sources.formats.accepted import read_accepted
from vedette.sources.formats.curated import Pointer, read_curated
from vedette.sources.formats.markdown import as_html

URL = "https://venue.example/2026/accepted"
TITLE, OTHER = "Lantern: Poisoning the Memory of Agents", "Do Guards & Filters Stop Leaks?"
PAPERS = [
    (TITLE, ["Alpha First", "Béta van Second", "G. Third"], "We poison agents. It works well."),
    (OTHER, ["Delta Fourth"], f"Unlike {TITLE}, we defend."),
    ("Quiet Lanterns", ["Epsilon O'Fifth", "Zeta Sixth-Seventh"], "We hide a light under a bushel."),
]
PLAIN = [
    ("<table>{}</table>", "<tr><td>{0}</td><td>{1}</td></tr>"),
    ("<table>{}</table>", "<tr><td>17</td><td>{0}</td><td>{1}</td></tr>"),
    ("<ul>{}</ul>", "<li><b>{0}</b><br>{1}</li>"),
    ("<ul>{}</ul>", "<li>{0}<br>{1}"),
    ("<ul>{}</ul>", "<li><a href='#'>{0}</a> <i>{1}</i></li>"),
    ("<ul>{}</ul>", "<li><strong>{0}</strong> – {1}</li>"),
    ("<dl>{}</dl>", "<dt>{0}</dt><dd>{1}</dd>"),
    ("{}", "<h2>{0}</h2><p>{1}</p>"),
    ("{}", "<h3>{0}</h3><h5>{1}</h5>"),
    ("<p>{}</p>", "<b>{0}</b><br>{1}<br>Example University<br><br>"),
    ("{}", "<div><b>{0}</b><div class=authorlist>{1}<br>Far Away</div></div>"),
    ("{}", "<div class=title>{0}</div><div class=authors>{1}</div>"),
]


def papers(html, url=URL):
    return read_accepted(html, url).papers


def credits(html):
    return [(each.title, list(each.authors)) for each in papers(html)]


def standing(html, url=URL):
    return [each.is_main for each in papers(html, url)]


@pytest.mark.parametrize("count", [1, 3])
@pytest.mark.parametrize(
    ("build", "has_abstracts", "has_links"),
    [
        (pages.usenix, True, True),
        (pages.ieee_sp, False, False),
        (pages.ccs, False, False),
        (pages.ndss, False, True),
        (pages.acl, True, True),
        (pages.neurips, False, True),
    ],
)
def test_each_venue_is_read(build, has_abstracts, has_links, count):
    found = read_accepted(build(*PAPERS[:count]), URL)
    assert [(each.title, list(each.authors), each.abstract) for each in found.papers] == [
        (title, authors, abstract if has_abstracts else "") for title, authors, abstract in PAPERS[:count]
    ]
    assert all(each.is_main and bool(each.url) == has_links for each in found.papers)
    assert found.volumes == []


@pytest.mark.parametrize("chosen", [PAPERS, PAPERS[:1], PAPERS[1:2]])
@pytest.mark.parametrize(("around", "entry"), PLAIN)
def test_plain_layouts_are_read(around, entry, chosen):
    html = around.format("".join(entry.format(title, ", ".join(names)) for title, names, _ in chosen))
    assert credits(html) == credits(pages.page(html)) == [each[:2] for each in chosen]


@pytest.mark.parametrize("titles", [[TITLE], [TITLE, OTHER]])
@pytest.mark.parametrize("entry", ["<li><a>{}</a></li>", "<li>{} [<a href=/a.pdf>pdf</a>]", "<h3>{}</h3>"])
def test_titles_without_authors_are_read(entry, titles):
    assert credits(pages.page("".join(map(entry.format, titles)))) == [(each, []) for each in titles]


@pytest.mark.parametrize(
    "body",
    [
        "",
        "<h2>The list of papers is coming soon</h2><p>Please check back later.</p>",
        "<h2>Example Symposium on Security</h2><p>San Somewhere</p>",
        "<h2>We value your privacy</h2><p>We use cookies.</p><ul><li><a href=/c>Manage cookie settings</a>",
        "<h2>Program Committee</h2><p>Alpha First, Beta Second</p>",
        "<ul><li><b>Alpha First</b><br>Example Works</li><li><b>Beta Second</b><br>Far Away</li></ul>",
        "<table><tr><td>Alpha First</td><td>University of Here and There</td></tr></table>",
        "<ul><li>Alpha First, University of Here</li><li>Beta Second (Example Works)</li></ul>",
        f"<p>Last year <b>{TITLE}</b> won.</p><ul><li><b>{OTHER}</b> was the runner-up.</li></ul>",
    ],
)
def test_a_page_without_papers_gives_none(body):
    assert papers(body) == papers(pages.page(body)) == []


def test_the_subheadings_of_an_article_are_no_papers():
    assert papers(f"<h2>How we keep our agents safe</h2><p>{'We try hard. ' * 30}</p>" * 3) == []


@pytest.mark.parametrize("build", [pages.usenix, pages.ccs, pages.acl, pages.neurips])
@pytest.mark.parametrize("name", ["Xiaoming First", "Alpha elFirst", "Alpha J. -B. FIRST", "Alpha first"])
def test_an_unusual_name_is_an_author_and_no_title(build, name):
    listed = [*PAPERS, ("Loud Lanterns in the Night", [name, "Beta Second", "Gamma Third"], "")]
    assert credits(build(*listed)) == [each[:2] for each in listed]


def test_headings_set_like_titles_are_no_papers():
    entries = "".join(f"<h2>{title}</h2><p>{', '.join(names)}</p>" for title, names, _ in PAPERS)
    html = f"<h2>Session 1: Attacks on All the Agents</h2>{entries}<h2>Program Chairs</h2><p>Omega Last</p>"
    assert credits(html) == [each[:2] for each in PAPERS]


def test_a_link_is_kept_only_if_it_is_the_papers_own():
    hrefs = ["/all.zip", "/all.zip", "javascript:open()", "http://[", "own"]
    html = "".join(f"<li><a href='{href}'>{TITLE} {at}</a><br>A. First</li>" for at, href in enumerate(hrefs))
    html += f"<div><h3>{OTHER}</h3><p>A. First</p><a href='/more'><span>More Details</span></a></div>"
    own = ["https://venue.example/2026/own", "https://venue.example/more"]
    assert [each.url for each in papers(html)] == [None] * 4 + own


@pytest.mark.parametrize(
    "heading", ["<h3>Posters</h3>", "<h3>Doctoral Symposium</h3>", "<p><b>Demos</b></p>"]
)
def test_a_side_section_ends_at_the_next_heading(heading):
    first, second = (pages.ccs_table(each) for each in PAPERS[:2])
    assert standing(f"{heading}{first}<h3>Second Cycle</h3>{second}") == [False, True]


def test_posters_are_main_only_where_every_paper_has_one():
    html = f"<h2>Posters</h2>{pages.ccs_table(*PAPERS[:2])}"
    assert standing(html, "https://icml.cc/2026") == [True, True]
    assert standing(f"<h2>Orals</h2>{pages.ccs_table(PAPERS[2])}{html}") == [True] * 3
    assert standing(pages.ccs((f"Poster: {TITLE}", ["A. First"], ""), PAPERS[1])) == [False, True]


def test_talks_in_a_programme_are_not_main():
    keynote = pages.usenix_session("Keynote Address", PAPERS[0])
    talk = pages.usenix_session("Stories from the Field", PAPERS[1], people="presented-by")
    assert standing(keynote + talk + pages.usenix_papers(PAPERS[2])) == [False, False, True]


def test_the_anthology_id_tells_workshops_from_the_conference():
    volumes = {"acl-long": True, "acl-srw": False, "acl-demo": False, "findings-acl": True, "madeup-1": False}
    html = "".join(
        pages.acl_volume(f"2026.{each}", "Notes from a Meeting", (f"{TITLE} in {each}", ["A. First"], ""))
        for each in volumes
    )
    assert standing(html) == list(volumes.values())


@pytest.mark.parametrize("listed", [[], PAPERS])
def test_volumes_under_a_years_page_are_found_even_beside_a_small_track(listed):
    year = "https://papers.example/paper_files/paper/2025"
    links = [f"{year}/vol38-main-conference", "https://other.example/paper_files/paper/2025/vol38"]
    found = read_accepted(pages.neurips(*listed, volumes=links), year)
    assert (found.volumes, len(found.papers)) == (links[:1], len(listed))


@pytest.mark.parametrize("wreck", ["<div>" * 20_000, "<b><i>" * 5000 + "</p></table>", "\x00\ud800<![x<a"])
def test_broken_markup_is_survived(wreck):
    assert papers(wreck) == read_curated(wreck) == []
    assert credits(pages.ccs_table(*PAPERS) + wreck)[:2] == [each[:2] for each in PAPERS[:2]]


CODE = "https://github.com/example/lantern"
BADGE = "![LLM](https://img.shields.io/badge/LLM-589cf4)"


@pytest.mark.parametrize("render", [str, lambda text: f'<article class="markdown-body">{as_html(text)}'])
@pytest.mark.parametrize(
    ("opening", "entry"),
    [
        ("", f"- [2026/01] **[{{0}}]({{1}})** [<img src=code.svg>]({{2}}) {BADGE}\n"),
        ("", '- "{0}", 2026-01, ICLR(oral) 26, `agents`, [[paper]]({1}) [[repo]]({2})\n'),
        ("", "1. [NDSS'26] {0} [[paper]({1})] [[code]({2})]\n"),
        ("", "- {0}, ICLR 2026. {1} ({2})\n"),
        ("", "- **{0}**\n  - A. First, B. Second\n  - [Paper]({1}) | [Code]({2})\n"),
        ("", "- A. First and B. Second. [{0}]({1}). [code]({2})\n"),
        ("", "**{0}**  \n*A. First, B. Second*  \n[paper]({1}) [code]({2})\n\n"),
        ("", "<details><summary>{0} (2026) [<a href={1}>Paper</a>] ⭐</summary>\n\nSee {2}.\n</details>\n\n"),
        ("", "### 1. {0}\n\nIt is a fine paper.\n\n- **Authors**: A. First\n- Paper: {1}\n- Code: <{2}>\n\n"),
        (
            "|Time|Title|Venue|Paper|Code|\n|-|-|-|-|-|\n",
            "|2026.01|**{0}**|ACL'26|[link]({1})|[link]({2})|\n",
        ),
        ("|Venue|Title|Links|\n|-|-|-|\n", "|USENIX Security 2026|{0}|[pdf]({1}) [code]({2})|\n"),
    ],
)
def test_each_layout_of_a_curated_list_is_read(opening, entry, render):
    first = entry.format(TITLE, "https://arxiv.org/pdf/2601.00001v2.pdf#page=2", CODE)
    second = entry.format(OTHER, "https://dl.acm.org/doi/abs/10.1145/1.2", "https://site.example")
    assert read_curated(
        render(f"# A list\n\n## Attacks on the agents\n\n{opening}{first}{second}{first}")
    ) == [
        Pointer(id="arxiv:2601.00001", title=TITLE, code=CODE),
        Pointer(id="doi:10.1145/1.2", title=OTHER),
    ]


def test_nothing_is_borrowed_from_a_neighbour_or_a_section():
    text = f"""## Attacks on the agents
- https://arxiv.org/abs/2601.00001
- [paper](https://huggingface.co/papers/2601.00002)
- {TITLE} [code]({CODE})
- arXiv:2601.00003
- It builds on [some prior work](https://arxiv.org/abs/2601.00004).

```
journal={{arXiv:2601.00005}}
```"""
    assert read_curated(text) == [Pointer(id=f"arxiv:2601.0000{each}") for each in (1, 2, 3, 4)]


@pytest.mark.parametrize(
    "link", ["https://github.com/keeper/Agent-Papers/issues/1", f"{CODE}/raw/main/badge.svg", "notes/a.md"]
)
def test_the_list_itself_and_images_are_not_code(link):
    text = f"# Agent Papers\n- [{TITLE}](https://arxiv.org/abs/2601.00001) [code]({link})"
    assert read_curated(text) == [Pointer(id="arxiv:2601.00001", title=TITLE)]
