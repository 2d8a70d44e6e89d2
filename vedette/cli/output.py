"""Writing to standard output. Fetched text is never read as markup, and never drives the terminal."""

import json
import shutil
import sys
import textwrap
from collections.abc import Sequence
from datetime import date

import typer

from vedette.cli.session import progress
from vedette.schema.text import one_line

_WIDEST = 100
_NARROWEST_COLUMN = 24


def width() -> int:
    return max(min(shutil.get_terminal_size((_WIDEST, 24)).columns, _WIDEST), 40)


def say(
    text: str = "", first: str = "", indent: int | None = None, *, bold: bool = False, dim: bool = False
) -> None:
    """A wrapped paragraph after the prefix `first`. Ids and URLs are never broken."""
    progress.clear()
    rest = " " * (len(first) if indent is None else indent)
    lines = textwrap.wrap(
        one_line(text),
        width(),
        initial_indent=first,
        subsequent_indent=rest,
        break_long_words=False,
        break_on_hyphens=False,
    )
    typer.secho("\n".join(lines), bold=bold or None, dim=dim or None)


def print_lines(lines: Sequence[tuple[str, str]], margin: str = "  ") -> None:
    """Each text after its label; one that is empty is left out."""
    for label, text in lines:
        if text:
            say(text, f"{margin}{label:<10}")


def print_text(text: str) -> None:
    """As it is, for a file format."""
    progress.clear()
    sys.stdout.write(text)
    sys.stdout.flush()


def print_json(value: object, indent: int | None = 2) -> None:
    progress.clear()
    print(json.dumps(value, indent=indent, default=_as_text))


def print_table(headers: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """On a terminal, the widest columns wrap to fit. Piped, each row is one line."""
    progress.clear()
    cells = [[_cell(value) for value in row] for row in (headers, *rows)]
    widths = [max(1, *map(len, column)) for column in zip(*cells, strict=True)]
    room = shutil.get_terminal_size().columns - 2 * len(widths)
    while sys.stdout.isatty() and sum(widths) > room and max(widths) > _NARROWEST_COLUMN:
        widths[widths.index(max(widths))] -= 1
    for number, row in enumerate(cells):
        wrapped = [
            textwrap.wrap(cell, size) if len(cell) > size else [cell]
            for cell, size in zip(row, widths, strict=True)
        ]
        for line in range(max(map(len, wrapped))):
            parts = (
                "".join(cell[line : line + 1]).ljust(size) for cell, size in zip(wrapped, widths, strict=True)
            )
            typer.secho("  ".join(parts).rstrip(), bold=number == 0 or None)


def _as_text(value: object) -> str:
    return value.isoformat() if isinstance(value, date) else str(value)


def _cell(value: object) -> str:
    if value is None:
        return "-"
    return one_line(
        json.dumps(value, ensure_ascii=False, default=str)
        if isinstance(value, list | dict | bool)
        else str(value)
    )
