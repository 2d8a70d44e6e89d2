"""Looking at a page again: what is an edit, and what must not replace it."""

import pytest

from tests.support.command import counts
from tests.support.records import pdf
from tests.support.samples import EDITED, INCIDENT, page, post, source
from tests.support.server import Response, moved_to


def test_an_article_is_looked_at_ever_more_rarely_and_more_often_again_once_edited(
    vedette, server, blog, later
):
    def looks_in(days):
        before = len(server.hits("/old/leak"))
        for _ in range(days * 2):
            later(hours=12)
            vedette.poll()
        return len(server.hits("/old/leak")) - before

    first_week, second_week = looks_in(7), looks_in(7)
    assert first_week > 3 and second_week < 3
    server.routes["/old/leak"] = post("leak", EDITED)
    later(days=8)
    assert counts(vedette.poll()["feed"]) == (0, 1, 0, 0)
    assert looks_in(1) == 2


def test_a_changed_menu_is_no_revision_and_a_changed_version_is_shown_by_diff(vedette, server, blog):
    server.routes["/old/leak"] = post("leak", menu="Careers")
    assert counts(vedette.poll("--recheck")["feed"]) == (0, 0, 1, 0)
    assert "only one revision" in vedette("diff", f"{server.url}/old/leak").stdout
    server.routes["/old/leak"] = post("leak", EDITED.replace("Last week", "Yesterday"))
    assert counts(vedette.poll("--recheck")["feed"]) == (0, 1, 0, 0)
    shown = " ".join(vedette("diff", f"{server.url}/old/leak").stdout.split())
    assert "[-Last week-] {+Yesterday+} we detected" in shown and "{+Version 2.1 is affected too.+}" in shown


@pytest.mark.parametrize(
    "stand_in",
    [
        Response(status=404),
        Response(status=403),
        moved_to("/"),
        moved_to("/products"),
        page("Please verify you are a human to go on.", "One more step"),
        page("Subscribe to continue reading this story.", "All about leak"),
        page("We could not find that, but here is our newsletter.", "404 - Page not found"),
        post("leak")[:420],
        moved_to("/old/leak-2"),
        "<html><title>Example</title><body><noscript>You need to enable JavaScript.</noscript></body></html>",
        page("It looks like nothing was found here.", "Oops! That page can’t be found."),
        page("Welcome to our new home on the web.", "Example Corporation"),
        post("leak", f"{INCIDENT} This post is for paid subscribers."),
    ],
)
def test_what_comes_in_an_articles_place_never_replaces_it(vedette, server, blog, stand_in):
    held = vedette.export()
    landing = page("It protects all that you hold dear, at a fair price. " * 9, "Buy our product")
    server.routes |= {"/old/leak": stand_in, "/": landing, "/products": landing}
    server.routes["/old/leak-2"] = post("leak 2", "A second bulletin tells of quite another flaw. " * 9)
    for _ in range(1 if stand_in == post("leak")[:420] else 2):
        vedette("run", "--recheck", "--best-effort")
    assert vedette.export() == held
    assert "/old/leak" in " ".join(vedette("status", "--strict", status=3).stdout.split())


def test_a_retraction_is_believed_at_the_second_look(vedette, server, blog):
    server.routes["/old/leak"] = page("We have retracted this post.", "All about leak")
    assert "cut short" in vedette.poll("--recheck", status=3)["feed"]["error"]
    assert vedette.poll()["feed"]["revised"] == 1


def test_a_better_parser_is_no_revision(vedette, server, blog, monkeypatch):
    monkeypatch.setattr("vedette.sources.formats.html.article", lambda blocks: blocks[2:])
    for menu in ("Careers", "Shop"):
        server.routes["/old/leak"] = post("leak", menu=menu)
        assert vedette.poll("--recheck")["feed"]["revised"] == 0


def test_a_system_card_is_bound_to_its_model_and_date_and_revised_in_place(vedette, server):
    def card(rate):
        finding = f"The LLM agent resisted {rate}% of prompt injection attacks in our evaluation."
        return pdf("Addendum to Example-2 system card:", "Example-2.5 Mini", "May 23, 2026", finding)

    server.routes |= {
        "/cards": '<main><a href="/files/a1.pdf">Read the card</a></main>',
        "/files/a1.pdf": card(77),
    }
    vedette.watch(source("list", f"{server.url}/cards", "frontier_lab"))
    vedette.poll()
    (line,) = vedette.export().values()
    assert (line["model"], line["published"], line["evidence_status"]) == (
        "Example-2.5 Mini",
        "2026-05-23",
        "first_party",
    )
    assert "Example-2.5 Mini; its results hold for no other version" in vedette("show", line["id"]).stdout
    server.routes["/files/a1.pdf"] = [card(71)[:-200], card(71)]
    assert "cut short" in vedette.poll("--recheck", status=3)["list"]["error"]
    assert vedette.poll()["list"]["revised"] == 1


def test_a_page_is_read_at_every_poll(vedette, server):
    server.routes["/"] = [page(), page(menu="Shop"), page(EDITED), Response(status=404)]
    vedette.watch(source("page", server.url))
    assert [counts(vedette.poll()["page"])[:3] for _ in range(3)] == [(1, 0, 0), (0, 0, 1), (0, 1, 0)]
    assert vedette.poll(status=1)["page"]["error"] == "HTTP 404 Not Found"


def test_a_pdf_is_not_replaced_by_a_page(vedette, server):
    server.routes["/"] = [pdf("Example-1 Model Card", "May 2, 2026", "It resists."), page()]
    vedette.watch(source("page", server.url))
    vedette.poll()
    assert vedette.poll(status=1)["page"]["error"] == "it is not a PDF any more"


@pytest.mark.parametrize(
    ("before", "after", "revised"),
    [
        ("", '<aside class="note">Update 5 March: this flaw is now exploited in the wild.</aside>', 1),
        ("", '<div class="alert banner">Update: this flaw is now exploited in the wild, we hear.</div>', 1),
        ("<p>Version 2 is affected: ❌</p>", "<p>Version 2 is affected: ✅</p>", 1),
        ("<p>Version 2 is not affected.</p>", "<p>Version 2 is <s>not</s> affected.</p>", 1),
        ("<p>It was fixed 3 days ago.</p>", "<p>It was fixed 9 days ago.</p>", 1),
        ("<p>Posted 3 days ago | 1,204 views</p>", "<p>Posted 2 weeks ago | 1,377 views</p>", 0),
        ("", '<aside class="banner">Join us at our conference in May, with early tickets now.</aside>', 0),
    ],
)
def test_what_counts_as_an_edit(vedette, server, before, after, revised):
    server.routes["/"] = [post("it").replace("</h1>", f"</h1>{part}") for part in (before, after)]
    vedette.watch(source("page", server.url))
    vedette.poll()
    assert vedette.poll()["page"]["revised"] == revised
