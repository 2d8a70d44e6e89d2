import re
from pathlib import Path

import pytest

from vedette.cli import app
from vedette.graph.reference import reference_page
from vedette.settings import Settings
from vedette.sources.portfolio import load_portfolio

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


COMMANDS = [command.callback.__name__ for command in app.registered_commands]


@pytest.mark.parametrize(
    "name", [*COMMANDS, "source list", "source add", "source check", "review", "review join", "review split"]
)
def test_each_command_has_examples_and_its_options_are_in_the_manual(vedette, name):
    shown, manual = vedette(*name.split(), "--help").stdout, (ROOT / "docs/commands.md").read_text()
    assert f"vedette {name}" in shown.partition("Examples:")[2]
    assert f"## vedette {name.split()[0]}" in manual
    assert [option for option in re.findall(r"--[a-z-]+", shown) if option not in manual] == []


def test_the_graph_reference_is_current():
    assert (ROOT / "docs/graph-reference.md").read_text("utf-8") == reference_page() + "\n", "run `make docs`"


def test_the_manual_counts_the_shipped_sources():
    portfolio = load_portfolio(Settings())
    assert f"{len(portfolio.sources)} sources" in (ROOT / "README.md").read_text("utf-8")
    assert f"{len(portfolio.entries)} sources" in (ROOT / "docs/sources.md").read_text("utf-8")


def test_links_lead_somewhere():
    links = [
        (page, link)
        for page in PAGES
        for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    ]
    assert links
    assert [link for page, link in links if not (page.parent / link).exists()] == []


def test_the_readme_shows_cards_that_a_first_run_prints(vedette):
    shown = re.search(r"```text\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.DOTALL)[1]
    printed = vedette("run", VEDETTE_BASELINE="1").stdout
    cards = re.split(r"(?m)^(?=\d+ +(?:ACT|KNOW))", shown)[1:]
    assert cards
    assert [card for card in cards if card.strip() not in printed] == []
