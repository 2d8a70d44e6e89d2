"""The `vedette` command. Commands import what they need when they run, so that `--help` is quick."""

import gc
import os
import sys
from typing import Annotated

import typer

from vedette import __version__
from vedette.cli import collect, query, read, review, scholarly, sources, watch

app = typer.Typer(
    help="Watches AI-security papers, posts and advisories, and says what changed our understanding.",
    epilog="Start with: vedette run\n\nExit status: 0 done, 1 failed, 2 wrong usage, 3 done in part.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    collect.run,
    watch.watch,
    collect.add,
    collect.backfill,
    read.insights,
    read.show,
    read.diff,
    scholarly.search,
    scholarly.resolve,
    query.cypher,
    read.export,
    collect.rebuild,
    read.status,
):
    app.command()(command)
app.add_typer(sources.app, name="source")
app.add_typer(review.app, name="review")


def _print_version(asked: bool) -> None:
    if asked:
        print(f"vedette {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    gc.set_threshold(100_000)  # Collecting at the default rate takes a fifth of a large import.
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        app(prog_name="vedette")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    finally:
        gc.freeze()  # Spares the collections that the interpreter makes as it exits.
