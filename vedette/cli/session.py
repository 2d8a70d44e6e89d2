"""What every command runs inside: a workspace, a progress line, and errors as one line."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from vedette.pipeline import Workspace

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, alone on standard output.")]

_LOG_SECONDS = 5


class Exit(IntEnum):
    DONE = 0
    FAILED = 1
    USAGE = 2
    PARTLY = 3


def finish(failed: bool, partly: bool) -> None:
    raise typer.Exit(Exit.FAILED if failed else Exit.PARTLY if partly else Exit.DONE)


def note(message: object) -> None:
    """One line on standard error. A message may quote fetched text, so it is made printable."""
    from vedette.schema.text import one_line

    progress.clear()
    sys.stderr.write(one_line(str(message)) + "\n")


class _ProgressLine:
    """Rewritten in place on a terminal; elsewhere, a line every few seconds."""

    def __init__(self) -> None:
        self._shown = False
        self._logged: float | None = None

    def __call__(self, doing: str) -> None:
        if sys.stderr.isatty():
            sys.stderr.write(f"\r\x1b[K{doing[:78]}")
            sys.stderr.flush()
            self._shown = True
        elif self._logged is None:
            self._logged = time.monotonic()
        elif time.monotonic() - self._logged > _LOG_SECONDS:
            self._logged = time.monotonic()
            note(doing)

    def end(self) -> None:
        self.clear()
        self._logged = None

    def clear(self) -> None:
        if self._shown:
            self._shown = False
            sys.stderr.write("\r\x1b[K")
            sys.stderr.flush()


progress = _ProgressLine()


@contextmanager
def session() -> Iterator["Workspace"]:
    from vedette.errors import UsageError, VedetteError
    from vedette.pipeline import open_workspace
    from vedette.settings import load_settings
    from vedette.workers import usable_cores

    try:
        with open_workspace(load_settings(), progress, usable_cores()) as workspace:
            yield workspace
    except BrokenPipeError:
        raise
    except (VedetteError, OSError) as error:
        note(f"vedette: {error}")
        raise typer.Exit(Exit.USAGE if isinstance(error, UsageError) else Exit.FAILED) from None
    finally:
        progress.end()
