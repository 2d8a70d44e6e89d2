"""The command that keeps polling: watch."""

import os
from contextlib import ExitStack
from datetime import timedelta
from typing import Annotated

import typer

from vedette.cli.session import note, session


def watch(
    port: Annotated[
        int, typer.Option(min=1, max=65535, metavar="N", help="Of the local Prefect server.")
    ] = 4200,
    every: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=SPAN", help="Replace one schedule, such as vendors=1h; may be repeated."),
    ] = None,
) -> None:
    """Poll on a schedule until stopped, with Prefect.

    Starts a Prefect server on loopback that keeps its history in the data folder, unless PREFECT_API_URL
    names another. Polls what is due at once; then advisories hourly, vendors every three hours, papers and
    their resolution daily, and publications and a digest weekly.

    \b
    Examples:
      vedette watch
      vedette watch --port 4300 --every advisories=30m
    """
    from filelock import FileLock, Timeout

    from vedette.errors import VedetteError
    from vedette.flows import server
    from vedette.flows.schedules import DEPLOYMENTS
    from vedette.schema.dates import spelled_span
    from vedette.schema.text import counted
    from vedette.sources.portfolio import load_portfolio

    with session() as workspace, ExitStack() as stack:
        intervals, home = _intervals(every or []), workspace.settings.home
        sources = load_portfolio(workspace.settings).sources  # A mistake in it should show now, not at night.
        try:
            stack.enter_context(FileLock(home / "locks" / "watch", timeout=0))
        except Timeout:
            raise VedetteError(f"`vedette watch` is already running on {home}") from None
        password = ""
        if os.environ.get("PREFECT_API_URL"):
            _check_offline(os.environ["PREFECT_API_URL"], workspace.settings.offline)
        else:
            note("Starting the Prefect server; the first time takes about half a minute.")
            os.environ.update(server.client_settings(home / "prefect", port))
            stack.enter_context(server.running_server(home / "prefect", port))
            password = f" (password in {server.password_file(home / 'prefect')})"

        def started() -> None:
            times = {name: each.when for name, each in DEPLOYMENTS.items() if each.cron}
            times |= {name: f"every {spelled_span(span)}" for name, span in intervals.items()}
            schedules = ", ".join(f"{name} {when}" for name, when in times.items())
            note(f"Watching {counted(len(sources), 'source')}: {schedules}. Ctrl-C stops it.")
            note(f"Runs and briefings: {os.environ['PREFECT_API_URL'].removesuffix('/api')}{password}")

        from vedette.flows.serving import serve

        serve(intervals, started)


def _intervals(options: list[str]) -> dict[str, timedelta]:
    from vedette.errors import UsageError
    from vedette.flows.schedules import DEPLOYMENTS
    from vedette.schema.dates import read_span

    intervals = {}
    for name, _, span in (option.partition("=") for option in options):
        if name not in DEPLOYMENTS:
            raise UsageError(f"--every takes NAME=SPAN, where NAME is one of: {', '.join(DEPLOYMENTS)}")
        try:
            intervals[name] = read_span(span)
        except ValueError as error:
            raise UsageError(f"--every {name}: {error}") from None
    return intervals


def _check_offline(api: str, offline: bool) -> None:
    from vedette.errors import UsageError
    from vedette.guard.egress import Gate, Refused, endpoint

    try:
        Gate(frozenset(), offline).check_offline(endpoint(api)[0])
    except Refused as refusal:
        raise UsageError(f"PREFECT_API_URL: {refusal}") from None
