"""Prefect flows, thin over `vedette.pipeline`."""

import os

# Set before Prefect is imported: its telemetry is on by default.
os.environ.setdefault("DO_NOT_TRACK", "1")
os.environ.setdefault("PREFECT_SERVER_ANALYTICS_ENABLED", "false")
