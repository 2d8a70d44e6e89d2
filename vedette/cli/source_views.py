"""How sources look in a terminal: their health, and a trial of one."""

from collections.abc import Mapping
from textwrap import shorten

from vedette.answer.status import COLUMNS, Status
from vedette.cli.output import print_lines, print_table, say
from vedette.cli.views import EMPTY_LEDGER
from vedette.schema.text import counted, some_of
from vedette.schema.vocabulary import Depth
from vedette.sources.preview import Preview

_OPENING = 400
_MOST_UNPOLLED = 5  # More than these share one line.


def print_status(status: Status) -> None:
    totals = status.totals
    held = f"{counted(totals['evidence'], 'document')}, {totals['relevant']:,} relevant"
    held += f", {counted(totals['promoted'], 'work')} promoted"
    is_behind = totals["evidence"] and not status.graph_is_current
    print_lines(
        [
            ("Data", status.home),
            ("Ledger", held if totals["evidence"] else EMPTY_LEDGER),
            ("Graph", status.graph + ", behind the ledger: run `vedette rebuild`" * bool(is_behind)),
            ("Watch", status.headline()),
        ]
    )
    unpolled = [each.id for each in status.sources if each.health == "unpolled"]
    folded = unpolled if len(unpolled) > _MOST_UNPOLLED else []
    if rows := [each.row() for each in status.worst_first() if each.id not in folded]:
        say()
        print_table(COLUMNS, rows)
    say()
    if folded:
        say(f"Never fetched: {some_of(folded)}.")
    failing = [each.id for each in status.sources if each.health in ("down", "failing") and each.error]
    is_idle = unpolled or status.health in ("down", "failing")
    advice = (
        f"vedette source check {failing[0]}" if failing else "vedette run, or vedette watch" * bool(is_idle)
    )
    say("Times are in UTC." + (f" Next: {advice}" if advice else ""))


def print_preview(source: Mapping[str, object], found: Preview) -> None:
    say(f"{source['id']}: {source['kind']} at {source['url']}", bold=True)
    say(f"{found.result.outcome}, {counted(found.listed, 'item')} listed", "  ")
    if found.result.error:
        say(found.result.error, "  ")
    if any(each.depth == Depth.FULL for each in found.sample) and found.listed > 1:
        say("This trial fetches one article; a run fetches the others too.", "  ")
    for each in found.sample:
        say()
        say(each.title, "  ", bold=True)
        date = each.published.told() if each.published else "undated"
        size = (
            f"{each.depth} text, {len(each.text.split()):,} words" if each.depth == Depth.FULL else each.depth
        )
        say(" | ".join((each.status, date, size, each.id)), "  ", dim=True)
        if each is found.sample[0] and each.text:
            say(shorten(each.text, _OPENING, placeholder=" ..."), "    ")


def print_checks(found: list[Preview]) -> None:
    def newest(preview: Preview) -> str | None:
        return max((each.published.iso() for each in preview.sample if each.published), default=None)

    rows = [
        (each.result.id, each.result.outcome, f"{each.listed:,}", newest(each), each.result.error or "")
        for each in found
    ]
    print_table(("SOURCE", "OUTCOME", "LISTED", "NEWEST READ", "CAUSE"), rows)
