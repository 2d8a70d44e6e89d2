"""The flows: polling, with one task for each source; the re-check of papers; and the weekly digest."""

from datetime import timedelta
from typing import Any

from prefect import flow, get_run_logger, task
from prefect.artifacts import create_markdown_artifact
from prefect.cache_policies import NO_CACHE
from prefect.task_runners import ThreadPoolTaskRunner

from vedette import pipeline
from vedette.answer import CARDS, RECHECKS
from vedette.answer.briefing import briefing_of
from vedette.answer.markdown import briefing_markdown, health_markdown
from vedette.answer.recheck import recheck_due
from vedette.answer.status import current_status
from vedette.errors import VedetteError
from vedette.schema.dates import now
from vedette.schema.results import SourceResult, all_failed
from vedette.settings import load_settings
from vedette.sources.polling import Round
from vedette.sources.source import Group, Source

_RUNNER: Any = ThreadPoolTaskRunner(max_workers=16)  # Prefect's SQLite server locks under many more.


@task(task_run_name="poll {source.id}", cache_policy=NO_CACHE, persist_result=False)
def poll_source(round_: Round, source: Source) -> SourceResult:
    result = round_.poll(source)
    logger = get_run_logger()
    (logger.warning if result.outcome.is_shortfall else logger.info)("%s", result)
    return result


@task(task_run_name="judge and project", cache_policy=NO_CACHE, persist_result=False)
def update_graph(workspace: pipeline.Workspace) -> None:
    pipeline.update_graph(workspace)


@flow(name="vedette-watch", task_runner=_RUNNER)
def watch(sources: list[str] | None = None, group: Group | None = None) -> list[dict[str, object]]:
    """Poll the named sources, or those that are due; then judge and project. Fails if every source did."""
    with pipeline.open_workspace(load_settings()) as workspace:
        with pipeline.polling_round(workspace, sources or [], "prefect", group=group) as round_:
            due = [source for source in round_.sources if not round_.reason_to_wait(source)]
            polls = [poll_source.submit(round_, source) for source in due]
            results = [poll.result() for poll in polls]
        try:
            update_graph(workspace)
        finally:
            _leave_artifacts(workspace, "briefing")
    if all_failed(results):
        raise VedetteError("every source failed: " + "; ".join(map(str, results)))
    return [result.as_json() for result in results]


@flow(name="vedette-resolution")
def resolution(limit: int = RECHECKS) -> dict[str, object]:
    """Look up the relevant papers whose turn has come, and store any change in their standing."""
    with pipeline.open_workspace(load_settings()) as workspace:
        done = recheck_due(workspace, limit)
        logger = get_run_logger()
        for answer in (each for each in done.providers if each.outcome.is_shortfall):
            logger.warning("%s", answer)
        logger.info("%s", done)
        update_graph(workspace)
    if done.has_failed:
        raise VedetteError("no provider answered: " + "; ".join(map(str, done.providers)))
    return done.as_json()


@flow(name="vedette-digest")
def digest() -> None:
    """The past week's briefing, under a key of its own so that hourly runs do not bury it."""
    with pipeline.open_workspace(load_settings()) as workspace:
        _leave_artifacts(workspace, "digest")


def _leave_artifacts(workspace: pipeline.Workspace, name: str) -> None:
    today = now().date()
    briefing = briefing_of(workspace, today - timedelta(weeks=1), today, CARDS)
    status = current_status(workspace)
    create_markdown_artifact(briefing_markdown(briefing), key=name, description=briefing.heading())
    create_markdown_artifact(health_markdown(status), key="source-health", description=status.headline())
