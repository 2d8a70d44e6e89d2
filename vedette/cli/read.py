"""The commands that read the ledger: insights, show, diff, export and status."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from datetime import date, timedelta
from typing import TYPE_CHECKING, Annotated

import typer

from vedette.answer import CARDS
from vedette.cli.session import AsJson, finish, note, session

if TYPE_CHECKING:
    from sqlalchemy import Connection

    from vedette.pipeline import Workspace

_PERIOD = "7d"


def insights(
    since: Annotated[str, typer.Option(metavar="WHEN", help="A date, or a span such as 7d or 4w.")] = _PERIOD,
    until: Annotated[
        str | None, typer.Option(metavar="DATE", help="The last day; today unless given.")
    ] = None,
    limit: Annotated[int, typer.Option(min=1, metavar="N", help="Most cards to show.")] = CARDS,
    everything: Annotated[
        bool, typer.Option("--all", help="Show every promoted work of the period.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Print the briefing: what changed our understanding.

    \b
    Examples:
      vedette insights
      vedette insights --since 30d --limit 5
      vedette insights --since 2026-07-20 --until 2026-07-26 --json
    """
    with session() as workspace:
        show_briefing(workspace, since, until, None if everything else limit, as_json)


def show(
    name: Annotated[
        list[str], typer.Argument(metavar="ID", help="An id, alias or URL; or words from the text.")
    ],
    full: Annotated[bool, typer.Option("--full", help="Print the whole text.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show one document: its status, judgement, text and revisions.

    \b
    Examples:
      vedette show CVE-2026-47751
      vedette show arxiv.org/abs/2402.06363
      vedette show prompt infection
    """
    from vedette.answer.document import look_up
    from vedette.cli.output import print_json
    from vedette.cli.views import print_document

    with session() as workspace, _judged_ledger(workspace) as connection:
        document = look_up(connection, " ".join(name))
        if as_json:
            print_json(document.as_json())
        else:
            print_document(document, full)


def diff(
    name: Annotated[list[str], typer.Argument(metavar="ID", help="As `show` takes it.")],
    first: Annotated[
        int | None, typer.Option("--from", min=1, metavar="N", help="Default: the one before --to.")
    ] = None,
    last: Annotated[int | None, typer.Option("--to", min=1, metavar="N", help="Default: the latest.")] = None,
    provider: Annotated[
        str | None, typer.Option(metavar="NAME", help="Compare this provider's own texts, such as nvd.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show what changed between two revisions of a document.

    Removed words are in [-...-] and added ones in {+...+}.

    \b
    Examples:
      vedette diff GHSA-8q5r-mmjf-575q
      vedette diff https://blog.example.com/post --from 1 --to 3
    """
    from vedette.answer.document import look_up
    from vedette.answer.revisions import compare
    from vedette.cli.output import print_json
    from vedette.cli.views import print_diff

    with session() as workspace, _judged_ledger(workspace) as connection:
        changed = compare(look_up(connection, " ".join(name)), first, last, provider)
        if as_json:
            print_json(asdict(changed))
        else:
            print_diff(changed)


def export(
    export_format: Annotated[str, typer.Option("--format", metavar="jsonl", help="JSON Lines.")] = "jsonl",
    as_json: Annotated[bool, typer.Option("--json", help="The same as --format jsonl.")] = False,
) -> None:
    """Print one line of JSON for each document, relevant or not.

    \b
    Examples:
      vedette export --format jsonl > evidence.jsonl
    """
    from vedette.answer.export import export_lines
    from vedette.cli.output import print_json
    from vedette.errors import UsageError

    with session() as workspace, _judged_ledger(workspace) as connection:
        if export_format.lower() != "jsonl":
            raise UsageError(f"--format takes jsonl, not '{export_format}'")
        for line in export_lines(connection):
            print_json(line, indent=None)


def status(
    strict: Annotated[bool, typer.Option("--strict", help="Exit 3 for a warning too.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show how each source last fared, and what is missing.

    Exits 3 if a source is failing, overdue or suddenly empty, and 1 if nothing is coming in from any.

    \b
    Examples:
      vedette status
      vedette status --json
    """
    from vedette.answer.status import current_status
    from vedette.cli.output import print_json
    from vedette.cli.source_views import print_status

    with session() as workspace:
        report = current_status(workspace)
        if as_json:
            print_json(asdict(report))
        else:
            print_status(report)
    finish(
        failed=report.health == "down",
        partly=report.health == "failing" or (strict and report.health != "ok"),
    )


def show_briefing(
    workspace: "Workspace",
    since: str = _PERIOD,
    until: str | None = None,
    limit: int | None = CARDS,
    as_json: bool = False,
) -> None:
    from vedette.answer.briefing import briefing_of
    from vedette.cli.output import print_json
    from vedette.cli.views import print_briefing

    first, last = period(since, until)
    with _judged_ledger(workspace):
        briefing = briefing_of(workspace, first, last, limit)
    if as_json:
        print_json(briefing.as_json())
    else:
        print_briefing(briefing)


@contextmanager
def _judged_ledger(workspace: "Workspace") -> Iterator["Connection"]:
    """Judging first makes good an interrupted run or an upgrade; otherwise it costs nothing."""
    from vedette import pipeline
    from vedette.cli.views import EMPTY_LEDGER
    from vedette.ledger.observations import latest_observation

    pipeline.judge(workspace)
    with workspace.ledger.reading() as connection:
        if not latest_observation(connection):
            note(EMPTY_LEDGER)
        yield connection


def period(since: str, until: str | None) -> tuple[date, date]:
    from vedette.errors import UsageError
    from vedette.schema.dates import now

    last = _day("--until", until) if until else now().date()
    span = re.fullmatch(r"(\d{1,4})([dw])", since.strip().lower())
    first = (
        last - timedelta(days=int(span[1]) * (7 if span[2] == "w" else 1)) if span else _day("--since", since)
    )
    if first > last:
        raise UsageError(f"--since {first} is after {'--until' if until else 'today,'} {last}")
    return first, last


def _day(option: str, text: str) -> date:
    from vedette.errors import UsageError
    from vedette.schema.dates import read_date

    try:
        dated = read_date(text)
    except ValueError as error:
        span = " or a span such as 30d" * (option == "--since")
        raise UsageError(f"{option}: {error}; use a date such as 2026-07-20{span}") from None
    if dated is None or (option == "--until" and dated.precision != "day"):
        raise UsageError(f"{option}: use a whole date after 1970, such as 2026-07-20")
    return dated.day
