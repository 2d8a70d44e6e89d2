"""How search results, a resolved work and suggestions for review look in a terminal."""

from shlex import quote

from vedette.answer import citations
from vedette.answer.entry import Entry
from vedette.answer.resolution import Resolution, Version
from vedette.answer.review import Suggestion
from vedette.answer.search import Results
from vedette.cli.output import print_json, print_lines, print_table, print_text, say
from vedette.cli.session import note
from vedette.insight.standing import basis, flag, notices, unconfirmed
from vedette.schema.dates import to_the_minute
from vedette.schema.observation import Evidence
from vedette.schema.results import OFFLINE, Tally
from vedette.schema.review import Ruling
from vedette.schema.text import counted, some_of
from vedette.schema.vocabulary import REVIEWED, Outcome
from vedette.sources.scholarly.query import Answer


def print_results(results: Results, shape: str, saved: Tally | None) -> None:
    if shape == "json":
        print_json(results.as_json() | {"saved": saved and saved.counts()})
    elif shape == "csl-json":
        print_json(citations.csl(results.entries))
    elif shape != "table":
        print_text((citations.as_csv if shape == "csv" else citations.bibtex)(results.entries))
    elif results.entries:
        _print_rows(results.entries)
    else:
        say(_nothing_shown(results))
    note_providers(results.providers, briefly=shape != "table")
    if saved:
        note(f"Saved: {saved.new:,} new, {saved.revised:,} revised, {saved.unchanged:,} already held.")
        if any(not entry.held for entry in results.entries):
            note("Leads from the web or a list are not saved; `vedette resolve --save ID` fetches one.")


def note_providers(answers: list[Answer], briefly: bool = False) -> None:
    """On standard error. Those that fell short are always named."""
    answered = [each for each in answers if not each.outcome.is_failure and each.outcome != Outcome.SKIPPED]
    if answered and not briefly:
        note("Hits: " + ", ".join(f"{each.provider} {len(each.records)}" for each in answered) + ".")
        if cached := {each.provider: each.cached for each in answered if each.cached}:
            oldest = to_the_minute(min(cached.values()))
            note(f"Cached since {oldest} UTC: {', '.join(cached)} (--fresh asks again).")
    if offline := [each.provider for each in answers if each.error == OFFLINE]:
        note(f"Offline (VEDETTE_OFFLINE is set), so not asked: {', '.join(offline)}.")
    for each in answers:
        if each.error != OFFLINE and (each.error or each.remark):
            note(each)


def print_resolution(found: Resolution, entry: Entry) -> None:
    work = entry.work
    say(entry.title, bold=True)
    print_lines(
        [
            ("Status", f"{_flagged(entry.flag)}{work.status}: {basis(entry.cited)}{_caveat(found, entry)}"),
            *(("Notice", each) for each in notices(work)),
            *(("Claimed", f"{each}; not confirmed") for each in unconfirmed(work)),
            ("Authors", some_of(list(entry.authors), 8)),
            ("Families", ", ".join(entry.families)),
            *(("Code", f"{url} (given by {by})") for url, by in found.code),
            ("Ledger", _kept(found, entry)),
        ]
    )
    told: set[str] = set()
    for member in sorted(work.members, key=lambda each: (each.id != entry.id, each.year or 0, each.id)):
        matches = [f"{join.other}: {join.why}" for join in work.joins[member.id] if join.other in told]
        told.add(member.id)
        _print_record(member, entry.title)
        print_lines(
            [
                *(_version(each) for each in found.versions if each.id == member.id),
                *(("Matches", each) for each in matches),
            ]
        )
    for doubt, other in found.doubts:
        _print_record(other, "", "Perhaps also ")
        review = f"vedette review join {quote(entry.id)} {quote(other.id)}"
        print_lines(
            [("Not joined", doubt.why), ("If it is", review if entry.held else f"--save, then {review}")]
        )
    say()
    print_text(citations.bibtex([entry]))


def print_suggestions(found: list[Suggestion], rulings: list[Ruling]) -> None:
    say(
        f"{counted(len(found), 'pair')} may be one work." if found else "Nothing waits for review.", bold=True
    )
    for number, each in enumerate(found, 1):
        say()
        for mark, side in ((f"{number:<3}", each.one), ("   ", each.other)):
            say(side.current.title, mark)
            say(f"{side.id} | {side.current.status}: {basis(side)}", "   ", dim=True)
        say(each.doubt.why, "   Why: ")
    if found:
        say()
        say("Settle one with `vedette review join ID ID` or `vedette review split ID ID`.")
    if rulings:
        say()
        rows = [
            (to_the_minute(each.made), "join" if each.same else "split", each.one, each.other, each.note)
            for each in rulings
        ]
        print_table(("REVIEWED (UTC)", "RULING", "ONE", "OTHER", "NOTE"), rows)


def _print_rows(entries: list[Entry]) -> None:
    """Ids are often long addresses, so a row takes two lines, and none is cut or wrapped."""
    places = [
        " ".join(filter(None, (_short(entry.venue), str(entry.year or "")))) or "-" for entry in entries
    ]
    number, place = len(str(len(entries))), max(len("VENUE"), *map(len, places))
    say(
        "TITLE, ID AND WHERE IT WAS FOUND",
        f"{'#':>{number}}  {'STATUS':<13}  {'VENUE':<{place}}  ",
        bold=True,
    )
    for rank, (entry, where) in enumerate(zip(entries, places, strict=True), 1):
        status = entry.flag.upper() if entry.flag else entry.work.status.value
        lead = f"{rank:>{number}}  {status:<13}  {where:<{place}}  "
        say(entry.title, lead)
        say(f"{entry.id} | {', '.join(entry.found_in)}", " " * len(lead), dim=True)
        for remark in _remarks(entry):
            say(remark, " " * len(lead), dim=True)


def _short(venue: str | None, most: int = 22) -> str | None:
    return venue if not venue or len(venue) <= most else venue[: most - 3] + "..."


def _remarks(entry: Entry) -> list[str]:
    grounds = basis(entry.cited)
    stage = [grounds[0].upper() + grounds[1:]] if entry.cited.current.is_submission else []
    return [*notices(entry.work), *stage, *(f"Not confirmed: {each}" for each in unconfirmed(entry.work)[:1])]


def _nothing_shown(results: Results) -> str:
    answered = [
        each.provider
        for each in results.providers
        if each.outcome in (Outcome.OK, Outcome.EMPTY, Outcome.PARTIAL)
    ]
    silent = [each.provider for each in results.providers if each.provider not in answered]
    if not answered:
        return f"The search could not be made: {', '.join(silent)} did not answer."
    left_out = f"; the filters left out {counted(results.filtered_out, 'work')}" * bool(results.filtered_out)
    unknown = f" What {', '.join(silent)} would have found is unknown." * bool(silent)
    return f"No match in {', '.join(answered)}{left_out}.{unknown}"


def _caveat(found: Resolution, entry: Entry) -> str:
    """That no publication was found says little if those who would know were not heard."""
    if entry.work.status in REVIEWED or entry.flag:
        return ""
    silent = [each.provider for each in found.providers if each.outcome not in (Outcome.OK, Outcome.EMPTY)]
    return ". No publication was found" + f", but {', '.join(silent)} could not be checked in full" * bool(
        silent
    )


def _kept(found: Resolution, entry: Entry) -> str:
    if found.saved and (found.saved.new or found.saved.revised):
        return f"held; {found.saved.new:,} new and {found.saved.revised:,} revised just now"
    return "held" if entry.held else "not held (--save keeps it)"


def _print_record(record: Evidence, usual_title: str, prefix: str = "") -> None:
    current = record.current
    say()
    say(f"{prefix}{record.id}", bold=True)
    print_lines(
        [
            ("Title", current.title * (current.title != usual_title)),
            ("Status", f"{_flagged(flag(record))}{current.status}: {basis(record)}"),
            ("Note", "" if current.is_submission or current.version else current.comment or ""),
            ("Date", record.published.told() if record.published else "unknown"),
            ("Link", (current.url or "") * (current.url != record.id)),
        ]
    )


def _flagged(word: str | None) -> str:
    return f"{word.upper()}; " if word else ""


def _version(version: Version) -> tuple[str, str]:
    changed = version.changed and f"changed: {version.changed}"
    comment = version.comment and f'"{version.comment}"'
    return f"v{version.number}", "; ".join(filter(None, (version.date or "undated", changed, comment)))
