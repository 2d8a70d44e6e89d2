"""The stages in order, as plain functions: collect, judge, project."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from datetime import date

from filelock import FileLock, Timeout
from sqlalchemy import Connection

from vedette import __version__
from vedette.graph import open_engine
from vedette.graph.engine import Engine
from vedette.graph.projection import project
from vedette.insight.judge import judge_ledger, judge_version
from vedette.insight.matching import resembling
from vedette.insight.relevance import is_relevant
from vedette.ledger import Ledger, judgements, open_ledger, reviews, runs
from vedette.ledger.evidence import judged
from vedette.ledger.observations import Arrival, latest_observation, store
from vedette.ledger.shelf import Shelf
from vedette.schema.observation import Record
from vedette.schema.results import Progress, SourceResult, Tally, silent
from vedette.settings import Settings
from vedette.sources.baseline import baseline_records
from vedette.sources.files import Selection, read_files
from vedette.sources.poll import Surroundings
from vedette.sources.polling import Round, open_client, unreachable
from vedette.sources.portfolio import BASELINE, IMPORT, load_portfolio
from vedette.sources.source import Group, Source

PARALLEL_POLLS = 64
_JUDGED = "stage:judge"


@dataclass(frozen=True)
class Workspace:
    settings: Settings
    ledger: Ledger
    progress: Progress = silent
    cores: int = 1  # With more, workers import the main module again, so it must be safe to import


@dataclass(frozen=True)
class GraphSize:
    engine: str
    nodes: int
    edges: int


@contextmanager
def open_workspace(settings: Settings, progress: Progress = silent, cores: int = 1) -> Iterator[Workspace]:
    with open_ledger(settings.home) as ledger:
        yield Workspace(settings, ledger, progress, cores)


@contextmanager
def surroundings(workspace: Workspace, *also_configured: str) -> Iterator[Surroundings]:
    settings, portfolio = workspace.settings, load_portfolio(workspace.settings)
    urls = [*(source.url for source in portfolio.entries), *also_configured]
    with closing(open_client(settings, urls)) as client:
        yield Surroundings(settings, portfolio, client, Shelf(workspace.ledger), is_relevant, resembling)


@contextmanager
def polling_round(
    workspace: Workspace,
    source_ids: list[str],
    trigger: str,
    *,
    group: Group | None = None,
    force: bool = False,
    since: date | None = None,
    recheck: bool = False,
) -> Iterator[Round]:
    """One run over the named sources, due or not; or over those of the whole portfolio that are due."""
    with surroundings(workspace) as around:
        sources = around.portfolio.select(source_ids)
        with _run(workspace, trigger) as run_id:
            is_forced = bool(source_ids or force or since or recheck)
            round_ = Round(replace(around, since=since, recheck=recheck), run_id, sources, is_forced, group)
            if not workspace.settings.offline:
                due = [source for source in sources if not round_.reason_to_wait(source)]
                round_.unreachable.update(unreachable(around.client, due))
            yield round_


def poll_all(
    round_: Round, progress: Progress = silent, finished: Callable[[SourceResult], None] = lambda _: None
) -> list[SourceResult]:
    results: dict[str, SourceResult] = {}

    def poll(source: Source) -> None:
        result = round_.poll(
            source,
            lambda doing: progress(
                f"{len(results)} of {len(round_.sources)} sources done; {source.id}: {doing}"
            ),
        )
        results[source.id] = result
        finished(result)

    pool = ThreadPoolExecutor(PARALLEL_POLLS)
    try:
        list(pool.map(poll, round_.sources))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)  # Ctrl-C does not wait for the queue.
    return [results[source.id] for source in round_.sources]


def import_files(workspace: Workspace, selection: Selection) -> Tally:
    records = read_files(selection, load_portfolio(workspace.settings))
    with _run(workspace, "add") as run_id:
        return store(workspace.ledger, records, Arrival(run_id, IMPORT), workspace.progress)


def keep_records(workspace: Workspace, records: Iterable[Record], command: str) -> Tally:
    """What a search or a look-up fetched. No source of a portfolio can bear this name."""
    with _run(workspace, command) as run_id:
        return store(workspace.ledger, records, Arrival(run_id, f"vedette {command}", live=True))


def judge(workspace: Workspace) -> None:
    """Bring the judgements up to date with the observations."""
    if runs.checkpoint(workspace.ledger, _JUDGED) == _ledger_state(workspace):
        return
    with _one_at_a_time(workspace):
        state = _ledger_state(workspace)
        if runs.checkpoint(workspace.ledger, _JUDGED) != state:
            judge_ledger(workspace.ledger, workspace.progress, workspace.cores)
            runs.save_checkpoint(workspace.ledger, _JUDGED, state)


def update_graph(workspace: Workspace) -> None:
    """Bring the graph up to date. A server is always compared, since others may have changed it."""
    engine = open_engine(workspace.settings)
    if not (engine.is_cache and graph_is_current(workspace, engine)):
        _project(workspace, engine, from_scratch=False)


def rebuild(workspace: Workspace) -> GraphSize:
    with _run(workspace, "rebuild"):
        return _project(workspace, open_engine(workspace.settings), from_scratch=True)


def graph_is_current(workspace: Workspace, engine: Engine) -> bool:
    return engine.exists() and runs.checkpoint(
        workspace.ledger, f"stage:graph:{engine.name}"
    ) == _ledger_state(workspace)


def _project(workspace: Workspace, engine: Engine, from_scratch: bool) -> GraphSize:
    while True:
        judge(workspace)
        with _one_at_a_time(workspace), workspace.ledger.reading() as connection:
            state = _state_of(connection)
            if runs.checkpoint(workspace.ledger, _JUDGED) != state:
                continue  # Another process stored something since.
            workspace.progress("Building the graph")
            graph = project(
                judged(connection, relevant_only=True), judgements.readings(connection, judge_version())
            )
            engine.write(graph, from_scratch=from_scratch)
            runs.save_checkpoint(workspace.ledger, f"stage:graph:{engine.name}", state)
        return GraphSize(engine.name, len(graph.nodes), len(graph.edges))


@contextmanager
def _run(workspace: Workspace, trigger: str) -> Iterator[int]:
    with runs.recorded_run(workspace.ledger, trigger) as run_id:
        if workspace.settings.baseline:
            store(workspace.ledger, baseline_records(), Arrival(run_id, BASELINE))
        yield run_id


def _ledger_state(workspace: Workspace) -> str:
    with workspace.ledger.reading() as connection:
        return _state_of(connection)


def _state_of(connection: Connection) -> str:
    newest = f"{latest_observation(connection)} {reviews.latest_review(connection)}"
    return f"{newest} {judge_version()} {__version__}"


@contextmanager
def _one_at_a_time(workspace: Workspace) -> Iterator[None]:
    lock = FileLock(workspace.settings.home / "locks" / "stages")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        workspace.progress("Waiting for another Vedette process")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
