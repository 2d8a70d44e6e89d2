"""Measure judgement on labelled rows that it was not tuned on: python -m training.measure CORPUS"""

import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from training.labels import fold, labelled_papers, rows
from training.train import train
from vedette import pipeline
from vedette.answer.export import export_lines
from vedette.insight.relevance import classify_paper
from vedette.settings import Settings
from vedette.sources.files import select_files

FOLDS = 5


def scores(name: str, pairs: Iterable[tuple[bool, bool]]) -> str:
    """From pairs of what was predicted and what is labelled."""
    listed = list(pairs)
    right = sum(predicted and labelled for predicted, labelled in listed)
    predicted, labelled = (sum(column) for column in zip(*listed, strict=True))
    precision, recall = right / max(predicted, 1), right / max(labelled, 1)
    return f"{name}: precision {precision:.3f}, recall {recall:.3f} ({len(listed):,} rows, {labelled:,} true)"


def cross_validate(corpus: Path) -> None:
    papers = labelled_papers(corpus)
    judged = []
    for held_out in range(FOLDS):
        model = train([paper for paper in papers if fold(paper["arxiv_id"], FOLDS) != held_out], corpus)
        tested = (paper for paper in papers if fold(paper["arxiv_id"], FOLDS) == held_out)
        judged += [(classify_paper(paper["title"], paper["abstract"], model), paper) for paper in tested]
    print(scores("Paper relevance", ((got.relevant, paper["relevant"]) for got, paper in judged)))
    tops = [
        bool(got.families) and got.families[0] in paper["families"]
        for got, paper in judged
        if paper["families"]
    ]
    print(f"Top family right: {sum(tops) / len(tops):.2f} ({len(tops):,} rows)")


def exported(corpus: Path) -> dict[str, Any]:
    """The export of the whole corpus, without the baseline, by every name."""
    names = ("advisories/osv", "papers/arxiv.jsonl.gz", "papers/published.jsonl.gz", "pages/articles")
    selection = select_files([corpus / name for name in names], manifest=corpus / "pages/index.jsonl")
    with (
        tempfile.TemporaryDirectory() as home,
        pipeline.open_workspace(Settings(home=Path(home), baseline=False, offline=True)) as workspace,
    ):
        pipeline.import_files(workspace, selection)
        pipeline.judge(workspace)
        with workspace.ledger.reading() as connection:
            lines: list[Any] = list(export_lines(connection))
    return {name: line for line in lines for name in line["identifiers"]} | {
        line["id"]: line for line in lines
    }


def end_to_end(corpus: Path, lines: dict[str, Any], half: int = 1) -> None:
    def labels(file: str, key: str, prefix: str = "") -> list[tuple[Any, Any]]:
        labelled = rows(corpus / "gold" / f"{file}.jsonl")
        kept = (row for row in labelled if fold(row[key], 2) == half and prefix + row[key] in lines)
        return [(lines[prefix + row[key]], row) for row in kept]

    advisories = [pair for pair in labels("advisory-relevance", "id") if "/osv/" in pair[1]["file"]]
    posts, papers = labels("post-promotion", "url"), labels("paper-promotion", "arxiv_id", "arxiv:")
    works = labels("same-work", "arxiv_id", "arxiv:")
    print(scores("Advisory relevance", ((line["relevant"], row["ai_relevant"]) for line, row in advisories)))
    print(scores("Post relevance", ((line["relevant"], row["relevant"]) for line, row in posts)))
    print(scores("Post promotion", ((line["promoted"], row["promote"]) for line, row in posts)))
    found = sum(line["relevant"] for line, _ in papers)
    print(f"Random AI-security papers found relevant: {found} of {len(papers)}")
    print(scores("Paper promotion", ((line["promoted"], row["promote"]) for line, row in papers)))
    joined = ((lines[row["published_id"]]["id"] in line["same_work_as"], row["same"]) for line, row in works)
    print(scores("Same work", joined))


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    cross_validate(folder)
    end_to_end(folder, exported(folder))
