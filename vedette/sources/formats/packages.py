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
_UPPER = {"below", "last_affected"}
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
    spans = [span for part in re.split(r"[;|]+", text) if part.strip() for span in _spans(part)]
    return [VersionRange.model_validate(span) for span in spans]


def with_fixes(text: str, patched: str) -> list[VersionRange]:
    """The ranges of `text`, each with the first version of `patched` that lies beyond it."""
    ranges, bounds = read_ranges(text), _BOUND.findall(patched)
    is_plain = _ONLY_BOUNDS.fullmatch(patched.strip()) and all(
        sign in ("", "=", "==", ">=") for sign, _ in bounds
    )
    if not is_plain:
        said = f"{text or 'versions not stated'} (patched: {patched})"
        return [VersionRange(stated=said)] if re.search(r"\d", patched) else ranges
    fixes = sorted((version for _, version in bounds), key=numbers)
    if not ranges or ranges[0].stated:
        return [VersionRange(stated=text or "versions not stated", fixed=", ".join(fixes))]
    return [_with_fix(each, fixes) for each in ranges]


def numbers(version: str) -> list[int]:
    """Orders releases well enough to tell one branch from another; pre-releases are not ordered."""
    release = re.search(r"\d{1,18}(\.\d{1,18})*", version)
    return [int(part) for part in re.sub(r"(\.0+)+$", "", release[0]).split(".")] if release else []


def _spans(text: str) -> list[dict[str, str]]:
    """In order of version, each upper bound closes the lower one before it."""
    spans: list[dict[str, str]] = []
    bounds = [(_FIELDS.get(sign), version) for sign, version in _BOUND.findall(text)]
    for field, version in sorted(bounds, key=lambda bound: numbers(bound[1])):
        if field is None:
            spans.append({"introduced": version, "last_affected": version})
        elif field in _UPPER and spans and not spans[-1].keys() & _UPPER:
            spans[-1][field] = version
        else:
            spans.append({} if (field, version) == ("introduced", "0") else {field: version})
    return spans


def _with_fix(span: VersionRange, fixes: list[str]) -> VersionRange:
    edge = numbers(span.below or span.last_affected or span.introduced or span.after or "")
    fix = span.below if span.below in fixes else next((each for each in fixes if numbers(each) >= edge), None)
    return span.model_copy(update={"fixed": fix, "below": None if span.below == fix else span.below})
