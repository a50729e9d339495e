"""The page that evaluate writes. Solutions hold only decisions, so a ROC curve has one corner."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from pan_common.reports.page import write_page
from pan_common.reports.plots import diagonal_plot
from pan_style.evaluation.scoring import Task

WORST = 8

Labels = tuple[Sequence[int], Sequence[int]]
"""A document's true and predicted values."""


@dataclass(frozen=True, slots=True)
class Tally:
    """Of boundaries."""

    found: int
    missed: int
    invented: int
    quiet: int

    @classmethod
    def of(cls, documents: Sequence[Labels]) -> "Tally":
        counts = Counter(pair for labels in documents for pair in zip(*labels, strict=True))
        return cls(counts[1, 1], counts[1, 0], counts[0, 1], counts[0, 0])

    @property
    def errors(self) -> int:
        return self.missed + self.invented


def write_report(path: Path, tasks: Sequence[Task], figures: Mapping[str, float | None]) -> None:
    sections = [_section(task) for task in tasks if task.key != "multi-author" and not task.faults]
    write_page(path, "pan_style.reports", "evaluate.html", figures=figures, sections=sections)


def _section(task: Task) -> dict[str, object]:
    changes = _changes if task.key == "paragraph-authors" else list
    documents = {
        document.id: (changes(document.truth), changes(document.predicted)) for document in task.documents
    }
    total = Tally.of(list(documents.values()))
    roc = diagonal_plot("ROC", "Share of non-changes flagged", "Share of changes found", "chance")
    if total.found + total.missed and total.invented + total.quiet:
        point = total.invented / (total.invented + total.quiet), total.found / (total.found + total.missed)
        roc.line([(0, 0), point, (1, 1)], "first")
        roc.dots([point], "first", "these solutions")
    reliability = diagonal_plot(
        "Reliability", "Decision (1 is a change)", "Share of real changes", "always right"
    )
    decisions = ((0, total.missed, total.quiet), (1, total.found, total.invented))
    reliability.dots(
        [(x, real / (real + no)) for x, real, no in decisions if real + no], "first", "these solutions"
    )
    tallies = [(id, Tally.of([labels])) for id, labels in documents.items()]
    wrong = sorted((entry for entry in tallies if entry[1].errors), key=lambda entry: -entry[1].errors)
    return {
        "name": task.subset,
        "key": task.key,
        "total": total,
        "roc": roc,
        "reliability": reliability,
        "worst": wrong[:WORST],
    }


def _changes(authors: Sequence[int]) -> list[int]:
    return [int(before != after) for before, after in pairwise(authors)]
