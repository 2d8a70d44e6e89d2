"""Looking papers up again, ever less often, for an acceptance, a DOI, a correction or a retraction."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date, timedelta

from vedette import pipeline
from vedette.answer.following import Trail
from vedette.answer.pool import Pool
from vedette.insight.identity import Work, origin, work_as_judged
from vedette.insight.standing import notices, venue_and_year
from vedette.ledger import evidence, rechecks
from vedette.ledger.rechecks import Turns
from vedette.schema.dates import now
from vedette.schema.observation import Evidence
from vedette.schema.text import counted
from vedette.schema.vocabulary import REVIEWED, Form, Outcome, Status
from vedette.sources.portfolio import load_portfolio
from vedette.sources.scholarly.inquiry import open_inquiry
from vedette.sources.scholarly.lists import VENUES, Lists
from vedette.sources.scholarly.query import Answer, none_answered, summed

PAUSES = tuple(timedelta(weeks=weeks) for weeks in (1, 2, 4, 8, 16, 26))
_SLACK = timedelta(hours=6)  # So that a daily run does not miss a turn by minutes
_SECONDS = 30
# The others are too often shut to a program for a check to wait on them.
_NEEDED = ("crossref", "openreview")


@dataclass(frozen=True)
class Recheck:
    checked: int
    unfinished: int  # Tried, and still due since a provider did not answer
    waiting: int  # Due, and beyond the limit
    changes: dict[str, str]  # By the work's id
    providers: list[Answer]

    @property
    def has_failed(self) -> bool:
        return none_answered([each for each in self.providers if each.provider != VENUES])

    def __str__(self) -> str:
        still = self.unfinished + self.waiting
        return f"{counted(self.checked, 'work')} checked, {len(self.changes):,} changed, {still:,} still due"

    def as_json(self) -> dict[str, object]:
        return vars(self) | {"providers": [each.as_json() for each in self.providers]}


def recheck_due(workspace: pipeline.Workspace, limit: int) -> Recheck:
    pipeline.judge(workspace)
    settings, due = workspace.settings, _due(workspace)
    works, lists = due[:limit], Lists(settings, load_portfolio(settings).sources)
    answers: list[Answer] = []
    changes, checked = {}, 0
    with open_inquiry(
        settings, workspace.ledger, _SECONDS, True, [each.url for each in lists.venues]
    ) as inquiry:
        if works:
            answers += filter(None, [lists.refresh(inquiry.client, _SECONDS, workspace.progress)])
            inquiry.by_ids([origin(work.members) for work in works], ["arxiv", "semanticscholar"])
        for number, work in enumerate(works, 1):
            name = origin(work.members)
            workspace.progress(f"Looking up {number:,} of {len(works):,}: {name}")
            trail = Trail(inquiry, lists, Pool(workspace.ledger), is_frugal=True)
            found = trail.follow(name) or work
            if records := trail.worth_keeping(found):
                pipeline.keep_records(workspace, records, "resolve")
            if news := [each for each in _standing(found) if each not in _standing(work)]:
                changes[name] = "; ".join(news)
            is_complete = _is_complete(trail.answers)
            if any(each.outcome != Outcome.SKIPPED for each in trail.answers):
                rechecks.record_turn(workspace.ledger, name, is_complete)
            checked += is_complete
            answers = summed([*answers, *trail.answers])
    return Recheck(checked, len(works) - checked, len(due) - len(works), changes, answers)


def _due(workspace: pipeline.Workspace) -> list[Work]:
    """Promoted works first, then those tried longest ago. One whose last try failed goes to the back."""
    members: defaultdict[tuple[str, bool], list[Evidence]] = defaultdict(list)
    with workspace.ledger.reading() as connection:
        turns = defaultdict(Turns, rechecks.all_turns(connection))
        for document, decision in evidence.judged(connection, relevant_only=True):
            if document.current.form == Form.PAPER:
                members[decision.work, decision.promoted].append(document)
    queue = []
    for (_, promoted), papers in members.items():
        work, own = work_as_judged(papers), turns[origin(papers)]
        if _can_change(work) and _is_due(work, own):
            day = work.date.day if work.date else date.min
            queue.append(((own.failed, not promoted, own.tried, -day.toordinal(), work.id), work))
    return [work for _, work in sorted(queue, key=lambda each: each[0])]


def _can_change(work: Work) -> bool:
    """A paper known only from its venue's list has no record that would tell of more."""
    return any(
        each.id.startswith(("arxiv:", "doi:")) or each.current.status == Status.PREPRINT
        for each in work.members
    )


def _is_due(work: Work, turns: Turns) -> bool:
    """A new version often comes with an acceptance, so it does not wait."""
    if turns.checked is None or any(
        each.current.version and each.seen > turns.checked for each in work.members
    ):
        return True
    return now() + _SLACK >= turns.checked + PAUSES[min(turns.checks, len(PAUSES)) - 1]


def _is_complete(answers: list[Answer]) -> bool:
    """A look-up that failed says nothing, least of all that a paper is not retracted."""
    needed = [each.outcome for each in answers if each.provider in _NEEDED]
    has_answer = any(not each.is_failure and each != Outcome.SKIPPED for each in needed)
    return has_answer and not {Outcome.FAILED, Outcome.THROTTLED} & set(needed)


def _standing(work: Work) -> list[str]:
    cited = work.strongest
    status = f"{work.status}, {venue_and_year(cited)}" if work.status in REVIEWED else work.status.value
    dois = (each.id for each in work.members if each.id.startswith("doi:"))
    withdrawn = ["withdrawn"] * cited.current.withdrawn
    return [status, *dois, *(notices(work) or withdrawn)]
