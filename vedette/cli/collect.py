"""The commands that change what is stored: run, backfill, add and rebuild."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from vedette.cli.session import AsJson, finish, note, progress, session

if TYPE_CHECKING:
    from vedette.pipeline import Workspace
    from vedette.schema.results import SourceResult
    from vedette.sources.polling import Round

_REJECTIONS_SHOWN = 50


Sources = Annotated[
    list[str] | None, typer.Option(metavar="ID", help="Only this source, due or not; may be repeated.")
]


def run(
    source: Sources = None,
    everything: Annotated[bool, typer.Option("--all", help="Poll every source, due or not.")] = False,
    recheck: Annotated[
        bool, typer.Option("--recheck", help="Also look again now at every article already read.")
    ] = False,
    best_effort: Annotated[
        bool, typer.Option("--best-effort", help="Exit 0 whenever a briefing was printed.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Poll the sources that are due, judge, build the graph and print the briefing.

    \b
    Examples:
      vedette run
      vedette run --source arxiv --json
      vedette run --source aws-bulletins --recheck
      VEDETTE_OFFLINE=1 vedette run
    """
    from vedette import pipeline
    from vedette.cli.output import print_json
    from vedette.cli.read import show_briefing

    with session() as workspace:
        with pipeline.polling_round(
            workspace, source or [], "run", force=everything, recheck=recheck
        ) as round_:
            results = _poll(round_)
        graph_is_current = update_graph(workspace)
        if as_json:
            print_json({"sources": [result.as_json() for result in results]})
        else:
            show_briefing(workspace)
    if not best_effort:
        _finish_polls(results, graph_is_current)


def backfill(
    since: Annotated[str, typer.Option(metavar="WHEN", help="A date, or a span such as 90d or 12w.")],
    source: Sources = None,
    as_json: AsJson = False,
) -> None:
    """Fetch what was published before the watch began.

    It resumes where it stopped. Old items keep their dates, so they make no news.

    \b
    Examples:
      vedette backfill --since 90d
      vedette backfill --since 2026-01-01 --source arxiv
    """
    from vedette import pipeline
    from vedette.cli.output import print_json, say
    from vedette.cli.read import period

    with session() as workspace:
        first = period(since, None)[0]
        with pipeline.polling_round(workspace, source or [], "backfill", since=first) as round_:
            results = _poll(round_)
        graph_is_current = update_graph(workspace)
        if as_json:
            print_json({"sources": [result.as_json() for result in results]})
        else:
            new, revised = (
                sum(result.tally.counts()[key] for result in results) for key in ("new", "revised")
            )
            say(f"{new:,} new and {revised:,} revised. To read them: vedette insights --since {first}")
    _finish_polls(results, graph_is_current)


def add(
    paths: Annotated[
        list[Path] | None, typer.Argument(metavar="PATH...", help="Files or folders.", readable=False)
    ] = None,
    url: Annotated[
        str | None, typer.Option("--url", metavar="URL", help="Where a page or feed was found.")
    ] = None,
    manifest: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help='One {"file", "url"} a line, with paths relative to itself.'),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Add advisories, KEV and EPSS, paper records, feeds, HTML, Markdown or PDF.

    Files are recognised by their content and may be gzipped. A bad record is named, and the rest are stored.

    \b
    Examples:
      vedette add advisories/ papers.jsonl.gz
      vedette add post.html --url https://blog.example.com/post
      vedette add --manifest saved/index.jsonl
    """
    from vedette import pipeline
    from vedette.cli.output import print_json, say
    from vedette.schema.text import counted, some_of
    from vedette.sources.files import select_files

    with session() as workspace:
        selection = select_files(paths or [], url, manifest)
        tally = pipeline.import_files(workspace, selection)
        passed = selection.passed_over
        for cause in dict.fromkeys(passed.values()):
            note(f"Passed over {some_of([path.name for path in passed if passed[path] == cause])}: {cause}")
        if not (selection.files or selection.rejections):
            note("Found no file to add.")
        if tally.unplaced:
            pages = counted(tally.unplaced, "page")
            note(f"Evidence status is unknown for {pages}: say where each was found with --url or --manifest")
        for rejection in tally.rejections[:_REJECTIONS_SHOWN]:
            note(f"Rejected {rejection}")
        if unseen := tally.rejections[_REJECTIONS_SHOWN:]:
            note(f"Rejected {len(unseen):,} more; --json lists them all")
        graph_is_current = update_graph(workspace)
        if as_json:
            errors = [vars(rejection) for rejection in tally.rejections]
            others = [{"name": str(path), "cause": cause} for path, cause in passed.items()]
            print_json({**tally.counts(), "errors": errors, "passed_over": others})
        else:
            say(str(tally))
    finish(
        failed=bool(tally.rejections and not tally.stored) or not graph_is_current,
        partly=bool(tally.rejections),
    )


def rebuild(as_json: AsJson = False) -> None:
    """Recreate the graph from the ledger, without fetching anything.

    \b
    Examples:
      vedette rebuild
      NEO4J_URI=bolt://localhost:7687 NEO4J_PASSWORD=... vedette rebuild
    """
    from vedette import pipeline
    from vedette.cli.output import print_json, say

    with session() as workspace:
        size = pipeline.rebuild(workspace)
        if as_json:
            print_json(vars(size))
        else:
            say(f"Rebuilt the graph on {size.engine}: {size.nodes:,} nodes, {size.edges:,} edges.")


def _poll(round_: "Round") -> list["SourceResult"]:
    """Each source is reported as it finishes, except those that share their cause with many."""
    from vedette import pipeline
    from vedette.schema.results import NO_NETWORK, NOT_DUE, OFFLINE

    def report(result: "SourceResult") -> None:
        if result.error not in (NO_NETWORK, NOT_DUE, OFFLINE):
            note(result)

    if not round_.sources:
        note("The portfolio lists no [[source]]. Working from what is already held.")
    if round_.unreachable:
        note("No network: no remote source can be reached. Working from what is already held.")
    results = pipeline.poll_all(round_, progress, report)
    causes = [result.error for result in results]
    if OFFLINE in causes:
        note(f"Offline (VEDETTE_OFFLINE is set): {causes.count(OFFLINE)} of {len(results)} sources skipped.")
    if NOT_DUE in causes:
        note(f"Not due yet: {causes.count(NOT_DUE)} of {len(results)} sources (--all polls them now).")
    return results


def update_graph(workspace: "Workspace") -> bool:
    """A graph that cannot be written does not hide what the ledger took."""
    from vedette import pipeline
    from vedette.errors import VedetteError

    pipeline.judge(workspace)
    try:
        pipeline.update_graph(workspace)
    except VedetteError as error:
        note(f"vedette: {error} (the ledger is up to date; the graph catches up next time)")
        return False
    return True


def _finish_polls(results: list["SourceResult"], graph_is_current: bool) -> None:
    from vedette.schema.results import all_failed

    partly = any(result.outcome.is_shortfall for result in results)
    finish(failed=all_failed(results) or not graph_is_current, partly=partly)
