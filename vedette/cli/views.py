"""How a briefing, a document and the status look in a terminal."""

from vedette.answer.briefing import Briefing
from vedette.answer.cards import Card
from vedette.answer.changes import changes
from vedette.answer.document import Document
from vedette.answer.revisions import Diff
from vedette.cli.output import print_lines, print_table, say
from vedette.insight.standing import flag
from vedette.schema.dates import to_the_minute
from vedette.schema.observation import Observation
from vedette.schema.vocabulary import Depth, Form

_EXCERPT = 1500
_MARKS = {"same": "{}", "removed": "[-{}-]", "added": "{{+{}+}}"}
EMPTY_LEDGER = "The ledger is empty. Start with `vedette run`, or `vedette add PATH`."


def print_briefing(briefing: Briefing) -> None:
    say(briefing.heading(), bold=True)
    if briefing.opening():
        say(briefing.opening())
    for number, card in enumerate(briefing.cards or briefing.standing, 1):
        say()
        say(card.candidate.title, f"{number:<2} {card.flag:<5}", bold=True)
        say(f"{card.candidate.reason} | {card.provenance()}", " " * 8, dim=True)
        print_lines(card.lines(), " " * 8)
    if notes := briefing.notes():
        say()
        for each in notes:
            say(each)


def print_document(document: Document, full: bool) -> None:
    evidence, card = document.evidence, document.card
    current = evidence.current
    say(current.title, bold=True)
    bases = {join.other: f", by {join.basis}" for join in document.decision.joins}
    facts = [
        ("Id", evidence.id),
        ("Also", ", ".join(name for name in evidence.identifiers if name != current.url)),
        (
            "Status",
            ", ".join(filter(None, (current.status, current.venue, (flag(evidence) or "").upper()))),
        ),
        ("Date", evidence.published.told() if evidence.published else "unknown"),
        ("Link", current.url or ""),
        *(
            ("Same work", f"{each.id} ({flag(each) or each.current.status}{bases.get(each.id, '')})")
            for each in document.same_work
        ),
        *(("Maybe", f"{each.other}: {each.why} (see `vedette review`)") for each in document.decision.doubts),
        ("Families", ", ".join(document.decision.families)),
        ("Model", "" if card else current.model or ""),
        *_scores(document),
        ("EPSS", str(document.forecast or "")),
        *(_beside(each) for each in evidence.beside if each.form == Form.ADVISORY),
    ]
    print_lines(facts)
    say()
    if card:
        _print_judgement(card, evidence.id)
    else:
        say("Not promoted: off_topic. It was not judged to be about AI security.", bold=True)
        print_lines([("Affects", str(each)) for each in current.affected])
    if current.text and not (card and card.summary == current.text):
        say()
        say("Vedette summary" if current.depth == Depth.SUMMARY else f"Text ({current.depth})", bold=True)
        is_cut = not full and len(current.text) > _EXCERPT
        text = (
            current.text[:_EXCERPT].rpartition(" ")[0] + " ... (--full shows it all)"
            if is_cut
            else current.text
        )
        for paragraph in filter(str.strip, text.split("\n")):
            say(paragraph, "  ")
    say()
    changed = changes(document.history)
    rows = [
        (
            each.revision,
            f"{each.seen:%Y-%m-%d %H:%M}",
            each.source_id,
            each.provider,
            each.observation.depth,
            each.observation.version,
            each.content_hash[:12],
            changed.pop(each.revision or 0, None),
        )
        for each in document.history
    ]
    print_table(
        ("REVISION", "SEEN (UTC)", "SOURCE", "PROVIDER", "DEPTH", "VERSION", "CONTENT", "CHANGED"), rows
    )


def print_diff(diff: Diff) -> None:
    say(diff.title, bold=True)
    if diff.before is None:
        say(f"{diff.id} has only one revision, so there is nothing to compare.")
        return
    sides = [
        f"revision {side.revision}, seen {to_the_minute(side.seen)} UTC by {side.source}"
        for side in (diff.before, diff.after)
    ]
    print_lines(
        [("Id", diff.id), ("From", sides[0]), ("To", sides[1]), ("Changed", diff.summary or "nothing")]
    )
    for change in diff.fields:
        say()
        marked = [*(("-", each) for each in change.removed), *(("+", each) for each in change.added)]
        for number, (sign, value) in enumerate(marked):
            say(value, f"  {change.field * (number == 0):<10}{sign} ")
    for passage in diff.passages:
        say()
        say(" ".join(_MARKS[kind].format(words) for kind, words in passage), "  ")


def _scores(document: Document) -> list[tuple[str, str]]:
    scores = [each for each in document.scores() if each.score is not None]
    return [
        (
            "Scores" * (number == 0),
            f"{each.score} {each.severity}, {_cvss_version(each.vector)}, by {each.by}",
        )
        for number, each in enumerate(scores)
    ]


def _cvss_version(vector: str) -> str:
    return vector.partition("/")[0].replace(":", " ") if vector.startswith("CVSS:") else "CVSS 2"


def _beside(record: Observation) -> tuple[str, str]:
    """What another database says of the same advisory."""
    if record.exploited_since:
        return "KEV", ", ".join(filter(None, (f"exploited, listed {record.exploited_since}", record.comment)))
    fixes = [version for package in record.affected for version in package.fixed]
    said = (
        "WITHDRAWN" * record.withdrawn,
        *map(str, record.affected),
        f"fix {', '.join(fixes)}" * bool(fixes),
    )
    return "Beside", f"{record.provider}: {'; '.join(filter(None, said)) or 'names no versions'}"


def _print_judgement(card: Card, shown_id: str) -> None:
    candidate = card.candidate
    say(f"{'Promoted' if candidate.promoted else 'Not promoted'}: {candidate.reason}", bold=True)
    judged_from = [("Read from", candidate.source_item)] if candidate.source_item != shown_id else []
    print_lines([("Rule", candidate.rule), *judged_from, *card.lines()])
