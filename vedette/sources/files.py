"""Finding the files that `vedette add` was pointed at, and reading them."""

import json
import os
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from pydantic import ValidationError

from vedette.errors import UsageError, VedetteError, first_problem
from vedette.schema.dates import read_date
from vedette.schema.identifiers import canonical_url
from vedette.schema.observation import Item, Rejection
from vedette.sources.formats.decoding import decode
from vedette.sources.formats.detect import MAX_FILE_BYTES, parse_file
from vedette.sources.formats.leads import ASSETS, NoEvidence
from vedette.sources.formats.page import Origin
from vedette.sources.portfolio import Portfolio

_ABOUT_THE_FOLDER = {"index", "_index", "readme", "sources", "manifest", "license", "licence"}


@dataclass
class Selection:
    """Files to read, with where each was found if the user said so."""

    files: dict[Path, Origin] = field(default_factory=dict)
    named: set[Path] = field(default_factory=set)  # One by one, not through a folder or manifest
    passed_over: dict[Path, str] = field(default_factory=dict)  # And why
    rejections: list[Rejection] = field(default_factory=list)


def select_files(paths: list[Path], url: str | None = None, manifest: Path | None = None) -> Selection:
    """With no paths, every file of the manifest."""
    if not paths and not manifest:
        raise UsageError("name a file or folder to add, or a --manifest")
    if url and (len(paths) != 1 or paths[0].is_dir()):
        raise UsageError("--url belongs to one file; for several, use --manifest")
    if url and not canonical_url(url):
        raise UsageError(f"--url must be an http or https address, not '{url}'")
    missing = [path for path in paths if not os.path.exists(path)]  # noqa: PTH110 (Path.exists can raise)
    if any(str(path).startswith(("http:", "https:")) for path in missing):
        raise UsageError(
            "add reads files and does not fetch; save the page, then: vedette add FILE --url URL"
        )
    if missing and len(missing) == len(paths):
        raise VedetteError(f"no such file or folder: {', '.join(map(str, missing))}")

    selection = Selection(named=set(paths))
    listed = _read_manifest(manifest, selection) if manifest else {}
    for path in paths or listed:
        for file in _walk(path, selection) if os.path.isdir(path) else [path]:  # noqa: PTH112
            origin = Origin(url=url) if url else listed.get(file.resolve())
            is_manifest = manifest and file.resolve() == manifest.resolve()
            if is_manifest or (file != path and not origin and _is_beside_the_point(file)):
                selection.passed_over[file] = "an index file or page asset, by its name"
            else:
                selection.files[file] = origin or Origin()
    return selection


def read_files(selection: Selection, portfolio: Portfolio) -> Iterator[Item]:
    """Files that turn out to hold no evidence are added to those passed over."""
    yield from selection.rejections
    for path, origin in selection.files.items():
        try:
            with path.open("rb") as file:
                raw = file.read(MAX_FILE_BYTES + 1)
            items = parse_file(raw, path, origin, portfolio)
            if first := next(items, None):
                yield first
                yield from items
            else:
                selection.passed_over[path] = "a feed or reply that lists no article, advisory or paper"
        except NoEvidence as error:
            if path in selection.named:
                yield Rejection(str(path), str(error))
            else:
                selection.passed_over[path] = str(error)
        except OSError as error:
            yield Rejection(str(path), error.strerror or str(error))
        except ValidationError as error:
            yield Rejection(str(path), first_problem(error))
        except ValueError as error:
            yield Rejection(str(path), str(error))
        except Exception as error:  # One file that trips a parser must not cost the others.
            yield Rejection(str(path), f"cannot be parsed ({type(error).__name__}: {error})")


def _walk(folder: Path, selection: Selection) -> Iterator[Path]:
    def unreadable(error: OSError) -> None:
        selection.rejections.append(Rejection(str(error.filename), error.strerror or str(error)))

    for parent, folders, names in os.walk(folder, onerror=unreadable):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        paths = (Path(parent, name) for name in sorted(names) if not name.startswith("."))
        yield from (path for path in paths if not path.is_fifo())


def _is_beside_the_point(file: Path) -> bool:
    suffix = file.suffix.lower()
    # index.xml is the usual name of a static site's feed.
    return suffix in ASSETS or (file.stem.lower() in _ABOUT_THE_FOLDER and suffix != ".xml")


def _read_manifest(manifest: Path, selection: Selection) -> dict[Path, Origin]:
    try:
        lines = decode(manifest.read_bytes()).split("\n")
    except OSError as error:
        raise VedetteError(f"cannot read the manifest {manifest}: {error.strerror}") from None
    except ValueError as error:
        raise VedetteError(f"cannot read the manifest {manifest}: {error}") from None
    if not any(map(str.strip, lines)):
        raise VedetteError(f"the manifest {manifest} is empty")
    listed = {}
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                file, origin = _manifest_row(line)
                listed[(manifest.parent / file).resolve()] = origin
        except ValueError as error:
            selection.rejections.append(Rejection(f"{manifest} line {number}", str(error)))
    return listed


def _manifest_row(line: str) -> tuple[str, Origin]:
    try:
        row = json.loads(line)
    except json.JSONDecodeError as error:
        raise ValueError(f"not valid JSON: {error.msg}") from None
    if not isinstance(row, dict) or not isinstance(row.get("file"), str):
        raise ValueError('expected {"file": ..., "url": ...}')
    url, title = row.get("url") or None, row.get("title") or None
    if url and not canonical_url(str(url)):
        raise ValueError(f"'{url}' is not an http or https address")
    origin = Origin(url=url, title=title and str(title))
    return row["file"].replace("\\", "/"), replace(origin, published=read_date(row.get("published")))
