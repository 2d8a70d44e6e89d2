import pytest

from vedette.errors import VedetteError
from vedette.schema.vocabulary import Lane
from vedette.settings import Settings
from vedette.sources.portfolio import load_portfolio

ENTRY = '[[source]]\nid = "blog"\nkind = "feed"\nurl = "https://blog.example/feed"\nlane = "platform"\n'


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (ENTRY.replace("lane", "lain"), "source blog: 'lain' is not a known key"),
        (ENTRY.replace('"feed"', '"rss"'), "'kind': Input should be 'feed', 'sitemap', 'list'"),
        (ENTRY.replace("https://", ""), "only http and https"),
        (ENTRY + 'cadence = "often"', "'often' is not a span"),
        ('[[source]]\nid = "wizz"\nenabled = false', "source wizz: no source has this id to override"),
        (ENTRY * 2, "two sources are called 'blog'"),
        (ENTRY.replace("[[source]]", "[source]"), "double brackets"),
        (ENTRY.replace('"blog"', "blog"), "line 2"),
    ],
)
def test_a_mistake_in_the_portfolio_is_named(tmp_path, text, cause):
    (tmp_path / "own.toml").write_text(text)
    with pytest.raises(VedetteError, match=cause):
        load_portfolio(Settings(portfolio=tmp_path / "own.toml"))


@pytest.mark.parametrize(
    ("url", "status"),
    [
        ("https://www.anthropic.com/research/x", "first_party"),
        ("https://cheatsheetseries.owasp.org/x", "taxonomy"),
        ("https://github.com/NVIDIA/product-security/blob/main/x.md", "first_party"),
        ("https://github.com/NVIDIA/product-security-fork/x.md", None),
        ("https://raw.githubusercontent.com/anyone/x.md", None),
        ("https://storage.googleapis.com/anyone/x.html", None),
        ("https://openai.com@elsewhere.example/x", None),
    ],
)
def test_a_shared_host_lends_no_status(url, status):
    site = load_portfolio(Settings()).site_of(url)
    assert (site and site.lane.status) == status


def test_the_shipped_portfolio_covers_every_lane_and_gives_each_source_a_cadence():
    sources = load_portfolio(Settings()).sources
    assert len(sources) >= 50 and all(source.cadence for source in sources)
    assert {source.lane for source in sources} == set(Lane)


def test_the_local_file_adds_and_overrides_without_copying(vedette):
    changes = '[[source]]\nid = "wiz"\ncadence = "30m"\n[[source]]\nid = "talos"\nenabled = false\n'
    shipped = {each["id"]: each for each in vedette.json("source", "list")}
    vedette.file("home/portfolio.local.toml", ENTRY + 'authority = "advisory"\n' + changes)
    listed = {each["id"]: each for each in vedette.json("source", "list")}
    assert listed["wiz"] == shipped["wiz"] | {"cadence": "30m"}
    assert (listed["blog"]["authority"], listed["blog"]["category"], len(listed)) == (
        "advisory",
        "vendor",
        len(shipped) + 1,
    )
    assert "talos" not in vedette.poll()


@pytest.mark.parametrize(("opening", "has_shipped"), [("", False), ('extends = "shipped"\n', True)])
def test_a_named_portfolio_replaces_the_shipped_one_unless_it_extends_it(tmp_path, opening, has_shipped):
    (tmp_path / "own.toml").write_text(opening + ENTRY)
    ids = [source.id for source in load_portfolio(Settings(portfolio=tmp_path / "own.toml")).sources]
    assert "blog" in ids and ("arxiv" in ids) is has_shipped
