"""Serving the deployments until told to stop. Prefect reads its settings on import, so set them first."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from typing import Any

import httpx
from prefect import get_client
from prefect.exceptions import PrefectException, TerminationSignal
from prefect.runner import Runner
from prefect.schedules import Cron, Interval
from prefect.types.entrypoint import EntrypointType

from vedette.errors import VedetteError
from vedette.flows import watch
from vedette.flows.schedules import DEPLOYMENTS


def serve(intervals: dict[str, timedelta], started: Callable[[], None]) -> None:
    """`intervals` replace the schedules of the deployments that they name."""
    with suppress(KeyboardInterrupt, TerminationSignal):
        asyncio.run(_serve(intervals, started))


async def _serve(intervals: dict[str, timedelta], started: Callable[[], None]) -> None:
    runner, ids = Runner(name="vedette", limit=len(DEPLOYMENTS)), {}
    try:
        for name, each in DEPLOYMENTS.items():
            flow: Any = getattr(watch, each.flow)
            schedule = (
                Interval(intervals[name])
                if name in intervals
                else each.cron and Cron(each.cron, timezone="UTC")
            )
            deployment = await flow.ato_deployment(
                name,
                schedules=[schedule] if schedule else [],
                parameters=each.parameters,
                entrypoint_type=EntrypointType.MODULE_PATH,
            )
            ids[name] = await runner.aadd_deployment(deployment)
        async with get_client() as client:  # What fell due while nothing was watching does not wait.
            await client.create_flow_run_from_deployment(ids["portfolio"])
    except (httpx.HTTPError, PrefectException, RuntimeError) as error:
        raise VedetteError(f"cannot use the Prefect server: {error}") from None
    started()
    await runner.start()
