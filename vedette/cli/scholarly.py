"""The commands that ask scholarly providers: search and resolve."""

from typing import TYPE_CHECKING, Annotated

import typer

from vedette.answer import RECHECKS
from vedette.cli.collect import update_graph
from vedette.cli.session import AsJson, finish, note, session

if TYPE_CHECKING:
    from vedette.pipeline import Workspace

_FORMATS = ("table", "json", "csv", "bibtex", "csl-json")
_ALSO_CALLED = {"bib": "bibtex", "csl": "csl-json"}


def search(
    words: Annotated[
        list[str] | None, typer.Argument(metavar="WORDS", help="All are sought; double quotes make a phrase.")
    ] = None,
    venue: Annotated[
        str | None, typer.Option(metavar="NAME", help="Appeared there, such as NDSS or S&P.")
    ] = None,
    year: Annotated[str | None, typer.Option(metavar="YEARS", help="2025, 2024-2026 or 2024-.")] = None,
    cluster: Annotated[
        str | None, typer.Option(metavar="NAME", help="Holds a term of this query cluster, such as mcp_tool.")
    ] = None,
    family: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="In this risk family; may be repeated.")
    ] = None,
    status: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="With this evidence status; may be repeated.")
    ] = None,
    provider: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="Ask only ledger, arxiv, crossref, openalex, semanticscholar, openreview, dblp, venues,"
            " curation or web; may be repeated.",
        ),
    ] = None,
    limit: Annotated[int, typer.Option(min=1, metavar="N", help="Most works to show.")] = 20,
    shape: Annotated[str, typer.Option("--format", metavar="NAME", help=f"{', '.join(_FORMATS)}.")] = "table",
    save: Annotated[bool, typer.Option("--save", help="Keep the works shown as evidence.")] = False,
    fresh: Annotated[bool, typer.Option("--fresh", help="Ask again, even if a reply is cached.")] = False,
    as_json: AsJson = False,
) -> None:
    """Search the ledger and six scholarly providers, with one row for each work.

    Exits 3 if a provider was throttled, blocked or failed; the others still answer.

    \b
    Examples:
      vedette search indirect prompt injection --status peer_reviewed
      vedette search backdoor --venue "USENIX Security" --year 2025-
      vedette search --cluster mcp_tool --format bibtex > mcp.bib
      vedette search memory poisoning --limit 5 --save
    """
    from vedette.answer import search as searching
    from vedette.answer.filters import choices, wanted
    from vedette.cli.scholarly_views import print_results
    from vedette.errors import UsageError
    from vedette.sources.scholarly.query import none_answered

    with session() as workspace:
        shape = (
            "".join(choices("--format", [_ALSO_CALLED.get(shape.lower(), shape)], _FORMATS)[:1]) or "table"
        )
        if as_json and shape not in ("table", "json"):
            raise UsageError(f"--json and --format {shape} ask for different output; give one")
        asked = wanted(
            " ".join(words or ()),
            limit,
            venue=venue,
            year=year,
            cluster=cluster,
            families=family or (),
            statuses=status or (),
        )
        results, tally = searching.search(workspace, asked, provider or [], fresh), None
        if save:
            results, tally = searching.save(workspace, results)
        print_results(results, "json" if as_json else shape, tally)
        graph_is_current = not save or update_graph(workspace)
    partly = any(each.outcome.is_shortfall for each in results.providers)
    finish(failed=none_answered(results.providers) or not graph_is_current, partly=partly)


def resolve(
    name: Annotated[
        list[str] | None, typer.Argument(metavar="ID-OR-TITLE", help="An arXiv id, a DOI, a URL or a title.")
    ] = None,
    save: Annotated[
        bool, typer.Option("--save", help="Keep the work even if the ledger did not hold it.")
    ] = False,
    only_bibtex: Annotated[bool, typer.Option("--bibtex", help="Print only the BibTeX entry.")] = False,
    due: Annotated[
        bool, typer.Option("--due", help="Instead, re-check the relevant papers whose turn has come.")
    ] = False,
    limit: Annotated[
        int, typer.Option(min=1, metavar="N", help="With --due: most works to look up.")
    ] = RECHECKS,
    as_json: AsJson = False,
) -> None:
    """Show one paper: its versions, its publication, why they were matched, its code and its BibTeX.

    What is learnt of a work that the ledger holds is stored, and its card then shows the new status.

    \b
    Examples:
      vedette resolve 2402.06363
      vedette resolve https://doi.org/10.1145/3605764.3623985 --bibtex
      vedette resolve "StruQ: Defending Against Prompt Injection with Structured Queries"
      vedette resolve --due
    """
    from vedette.answer import resolution
    from vedette.answer.citations import bibtex
    from vedette.cli.output import print_json, print_text
    from vedette.cli.scholarly_views import note_providers, print_resolution
    from vedette.errors import UsageError

    with session() as workspace:
        if due and (name or only_bibtex):
            raise UsageError(
                "--due re-checks every paper whose turn has come, so it takes no paper and no --bibtex"
            )
        if due:
            _recheck(workspace, limit, as_json)
        found = resolution.resolve(workspace, " ".join(name or ()), save)
        if as_json:
            print_json(found.as_json())
        elif found.entry and only_bibtex:
            print_text(bibtex([found.entry]))
        elif found.entry:
            print_resolution(found, found.entry)
        note_providers(found.providers, briefly=as_json or only_bibtex)
        if found.miss:
            note(f"vedette: {found.miss}")
        graph_is_current = not found.saved or update_graph(workspace)
    partly = any(each.outcome.is_shortfall for each in found.providers)
    finish(failed=not found.entry or not graph_is_current, partly=partly)


def _recheck(workspace: "Workspace", limit: int, as_json: bool) -> None:
    from vedette.answer.recheck import recheck_due
    from vedette.cli.output import print_json, say
    from vedette.cli.scholarly_views import note_providers

    done = recheck_due(workspace, limit)
    if as_json:
        print_json(done.as_json())
    else:
        for name, change in done.changes.items():
            say(f"{name}: {change}", indent=2)
        say(f"{done}.")
    note_providers(done.providers, briefly=True)
    graph_is_current = update_graph(workspace)
    partly = any(each.outcome.is_shortfall for each in done.providers)
    finish(failed=done.has_failed or not graph_is_current, partly=partly)
