"""Affected packages, and version ranges as people write them."""

import re
from collections.abc import Iterable, Sequence

from packageurl import PackageURL

from vedette.schema.observation import PRODUCT, Affected, VersionRange

_PURL_TYPES = {
    "go": "golang",
    "crates.io": "cargo",
    "rubygems": "gem",
    "packagist": "composer",
    PRODUCT: "generic",
}
_VERSION = r"v?(\d[\w.+~!:-]*)"
_BOUND = re.compile(rf"(<=|>=|==|[<>=≤≥]|)\s*{_VERSION}")
_ONLY_BOUNDS = re.compile(rf"(?:[\s,;|]*+(?>{_BOUND.pattern}))+")
_FIELDS = {
    ">=": "introduced",
    "≥": "introduced",
    ">": "after",
    "<": "below",
    "<=": "last_affected",
    "≤": "last_affected",
}


def affected_package(
    ecosystem: str, name: str, ranges: Sequence[VersionRange], versions: Sequence[str] = ()
) -> Affected:
    """The package URL is always derived, since only some records give one."""
    kind = ecosystem.partition(":")[0].lower()
    kind = _PURL_TYPES.get(kind) or re.sub(r"[^a-z0-9.]", "", kind)
    path = name
    if kind == "maven":
        path = name.replace(":", "/")
    elif kind == "pypi":
        path = re.sub(r"[-_.]+", "-", name)
    elif kind == "generic":
        path = re.sub(r"[\s_]+", "-", name.lower())
    namespace, _, last = path.strip("/ ").rpartition("/")
    purl = PackageURL(type=kind or "generic", namespace=namespace or None, name=last).to_string()
    return Affected(ecosystem=ecosystem, name=name, purl=purl, ranges=tuple(ranges), versions=tuple(versions))


def merged(packages: Iterable[Affected]) -> tuple[Affected, ...]:
    """One entry for each package, with a range for each release branch."""
    by_purl: dict[str, Affected] = {}
    for package in packages:
        first = by_purl.get(package.purl, package)
        by_purl[package.purl] = first.model_copy(
            update={"ranges": tuple(dict.fromkeys(first.ranges + package.ranges))}
        )
    return tuple(by_purl.values())


def read_ranges(text: str) -> list[VersionRange]:
    """From text such as ">= 1.0, < 1.2; >= 2.0, < 2.1". What cannot be read is kept as it was written."""
    if not _ONLY_BOUNDS.fullmatch(text.strip()) or " - " in text:
        return [VersionRange(stated=text)] if text.strip() else []
    spans: list[dict[str, str]] = []
    for operator, version in _BOUND.findall(text):
        field = _FIELDS.get(operator)
        if field is None:
            spans.append({"introduced": version, "last_affected": version})
        elif (
            field in ("below", "last_affected")
            and spans
            and not spans[-1].keys() & {"below", "last_affected"}
        ):
            spans[-1][field] = version
        elif (field, version) != ("introduced", "0"):
            spans.append({field: version})
    return [VersionRange.model_validate(span) for span in spans or [{}]]


def with_fixes(text: str, patched: str) -> list[VersionRange]:
    """The ranges of `text`, each with its version from `patched` where they pair up."""
    ranges, fixes = read_ranges(text), re.findall(rf"(?<![\w.]){_VERSION}", patched)
    if not fixes:
        return ranges
    if len(ranges) != len(fixes):
        return [VersionRange(stated=text or "versions not stated", fixed=", ".join(fixes))]
    return [
        each.model_copy(update={"fixed": fix, "below": None if each.below == fix else each.below})
        for each, fix in zip(ranges, fixes, strict=True)
    ]
