import pytest

from vedette.errors import VedetteError
from vedette.settings import Settings
from vedette.sources.portfolio import load_portfolio

ENTRY = '[[source]]\nid = "blog"\nkind = "feed"\nurl = "https://blog.example/feed"\nlane = "platform"\n'


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (ENTRY.replace("lane", "lain"), "source blog: 'lain' is not a known key"),
        (ENTRY.replace('"feed"', '"rss"'), "'kind': Input should be 'feed', 'sitemap', 'list'"),
        (ENTRY.replace("https://", ""), "only http and https"),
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
