"""The commands that manage the portfolio: source list, add and check."""

import re
from typing import TYPE_CHECKING, Annotated
from urllib.parse import urlsplit

import typer

from vedette.cli.session import AsJson, finish, note, progress, session

if TYPE_CHECKING:
    from vedette.sources.poll import Surroundings
    from vedette.sources.source import Source

app = typer.Typer(help="List, add and try sources.", no_args_is_help=True, rich_markup_mode=None)


@app.command("list")
def list_sources(as_json: AsJson = False) -> None:
    """Show the portfolio, with your additions and overrides.

    \b
    Examples:
      vedette source list
      vedette source list --json
    """
    from vedette.cli.output import print_json, print_table
    from vedette.sources.portfolio import load_portfolio, local_file

    with session() as workspace:
        rows = [source.described() for source in load_portfolio(workspace.settings).entries]
        if as_json:
            print_json(rows)
            return
        shown = ("id", "kind", "lane", "authority", "category", "cadence", "url")
        rows = [
            row | {"cadence": (row["cadence"] or "every run") if row["enabled"] else "off"} for row in rows
        ]
        print_table(("SOURCE", *map(str.upper, shown[1:])), [[row[key] for key in shown] for row in rows])
        note(f"Your additions and overrides go in {local_file(workspace.settings)}")


@app.command()
def add(
    url: Annotated[str, typer.Argument(help="A site, or its feed, sitemap, list page or a PDF.")],
    source_id: Annotated[
        str | None, typer.Option("--id", metavar="ID", help="Default: from the host.")
    ] = None,
    name: Annotated[str | None, typer.Option(metavar="TEXT", help="The publisher, as cards show it.")] = None,
    lane: Annotated[
        str | None,
        typer.Option("--lane", metavar="LANE", help="Decides the evidence status. Default: independent."),
    ] = None,
    kind: Annotated[
        str | None,
        typer.Option("--kind", metavar="KIND", help="Take the URL as this, without looking for a feed."),
    ] = None,
    cadence: Annotated[str, typer.Option(metavar="SPAN", help="How often to poll it.")] = "6h",
    include: Annotated[
        list[str] | None,
        typer.Option(metavar="PART", help="Take only links that hold this; may be repeated."),
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show what would be extracted.")] = False,
    as_json: AsJson = False,
) -> None:
    """Find a site's feed, show what would be extracted, and add it.

    Without a feed, the page is watched as a list of posts, through the site's sitemap, or on its own.

    \b
    Examples:
      vedette source add https://blog.example.com --dry-run
      vedette source add example.com/research --lane platform --include /research/
    """
    from vedette import pipeline
    from vedette.cli.output import print_json, say
    from vedette.cli.source_views import print_preview
    from vedette.errors import VedetteError
    from vedette.sources.portfolio import append_source, as_toml
    from vedette.sources.preview import preview

    url = url.strip() if "://" in url else f"https://{url.strip()}"
    given = {
        "id": source_id,
        "name": name,
        "kind": kind,
        "url": url,
        "lane": lane,
        "cadence": cadence,
        "include": include,
    }
    row: dict[str, object] = {key: value for key, value in given.items() if value}
    with session() as workspace:
        _checked({"id": "new", "kind": "page", "lane": "independent", **row})
        with pipeline.surroundings(workspace, url) as around:
            row = _completed(row, around)
            folder = urlsplit(url).path.strip("/")
            if folder and folder not in str(row["url"]) and not include:
                note(f"That feed may cover more than /{folder}; narrow it with --include, or pass --kind.")
            progress(f"Reading {row['url']}")
            found = preview(_checked(row), around)
        is_usable = bool(found.listed) and not found.result.outcome.is_failure
        saved = append_source(workspace.settings, row) if is_usable and not dry_run else None
        if as_json:
            print_json({"source": row, "saved": saved, **found.as_json()})
        else:
            print_preview(row, found)
            print("\n" + as_toml(row))
        if not is_usable:
            raise VedetteError(f"nothing was added: {found.result.error or 'it lists no posts'}")
        if not as_json:
            say(
                f"Added to {saved}. Next: vedette run --source {row['id']}" if saved else "Nothing was saved."
            )


@app.command()
def check(
    ids: Annotated[list[str] | None, typer.Argument(metavar="[ID]...", help="Default: every source.")] = None,
    as_json: AsJson = False,
) -> None:
    """Try sources now, and store nothing.

    Reads the first few items of each. Exits 3 if some source fails, and 1 if all do or none could be tried.

    \b
    Examples:
      vedette source check
      vedette source check anthropic-news
    """
    from concurrent.futures import ThreadPoolExecutor

    from vedette import pipeline
    from vedette.cli.output import print_json
    from vedette.cli.source_views import print_checks, print_preview
    from vedette.schema.results import all_failed
    from vedette.schema.vocabulary import Outcome
    from vedette.sources.preview import preview

    with session() as workspace, ThreadPoolExecutor(pipeline.PARALLEL_POLLS) as pool:
        with pipeline.surroundings(workspace) as around:
            sources, found = around.portfolio.select(ids or []), []
            for each in pool.map(lambda source: preview(source, around), sources):
                found.append(each)
                progress(f"Checked {len(found)} of {len(sources)} sources")
        if as_json:
            print_json({"sources": [each.as_json() for each in found]})
        elif len(found) == 1:
            print_preview(sources[0].described(), found[0])
        else:
            print_checks(found)
    results = [each.result for each in found]
    tried_none = all(result.outcome == Outcome.SKIPPED for result in results)
    finish(
        failed=all_failed(results) or tried_none,
        partly=any(result.outcome.is_shortfall for result in results),
    )


def _checked(row: dict[str, object]) -> "Source":
    from pydantic import ValidationError

    from vedette.errors import UsageError, first_problem
    from vedette.sources.source import Source

    try:
        return Source.model_validate(row)
    except ValidationError as error:
        raise UsageError(first_problem(error)) from None


def _completed(row: dict[str, object], around: "Surroundings") -> dict[str, object]:
    """With what the user left out: the kind, the id, and the lane of a site that is already known."""
    from vedette.errors import UsageError, VedetteError
    from vedette.schema.identifiers import canonical_url
    from vedette.sources.discovery import discover
    from vedette.sources.fetching.replies import FetchError

    asked, entries = str(row["url"]), around.portfolio.entries
    taken = {source.id for source in entries}
    if row.get("id") in taken | {"import", "baseline"}:
        raise UsageError(f"the id '{row['id']}' is taken")
    try:
        progress(f"Looking for a feed at {asked}")
        kind, url = (row["kind"], asked) if "kind" in row else discover(around.client, asked)
    except (FetchError, ValueError) as error:
        raise VedetteError(f"cannot read {asked}: {error}") from None
    for same in (source for source in entries if canonical_url(source.url) == canonical_url(url)):
        raise VedetteError(f"{url} is already in the portfolio, as '{same.id}'")
    site, host = around.portfolio.site_of(asked), (urlsplit(asked).hostname or "").removeprefix("www.")
    stem = re.sub(r"\W+", "-", re.sub(r"^blog\.|\.[a-z]+$", "", host))[:60].strip("-") or "site"
    free = next(
        each for each in (stem, *(f"{stem}-{n}" for n in range(2, len(taken) + 3))) if each not in taken
    )
    defaults = {"id": free, "name": site.name if site else host, "kind": kind, "url": url}
    # A feed may be served by another host than the pages that it lists.
    elsewhere = {} if urlsplit(url).netloc == urlsplit(asked).netloc else {"at": [host]}
    return defaults | {"lane": site.lane.value if site else "independent"} | row | {"url": url} | elsewhere
