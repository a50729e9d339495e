"""The page that evaluate writes. Solutions hold only decisions, so a ROC curve has one corner."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from pan_common.reports.figures import Figure, plot_figure
from pan_common.reports.page import write_page
from pan_common.reports.plots import Plot, diagonal_plot, pen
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
    sections = list(map(_section, _by_boundary(tasks)))
    write_page(path, "pan_style.reports", "evaluate.html", figures=figures, sections=sections)


def drawings_of(tasks: Sequence[Task]) -> dict[str, Figure]:
    """All the tasks are in each plot."""
    totals = {
        f"{own.subset} {own.key}".strip(): Tally.of(list(_labels(own).values()))
        for own in _by_boundary(tasks)
    }
    roc, reliability = _plots(totals)
    return {"roc": plot_figure(roc, square=True), "reliability": plot_figure(reliability, square=True)}


def _by_boundary(tasks: Sequence[Task]) -> list[Task]:
    return [task for task in tasks if task.key != "multi-author" and not task.faults]


def _labels(task: Task) -> dict[str, Labels]:
    changes = _changes if task.key == "paragraph-authors" else list
    return {
        document.id: (changes(document.truth), changes(document.predicted)) for document in task.documents
    }


def _plots(totals: Mapping[str, Tally]) -> tuple[Plot, Plot]:
    roc = diagonal_plot("ROC", "Share of non-changes flagged", "Share of changes found", "chance")
    reliability = diagonal_plot(
        "Reliability", "Decision (1 is a change)", "Share of real changes", "always right"
    )
    for number, (name, total) in enumerate(totals.items()):
        if total.found + total.missed and total.invented + total.quiet:
            point = (
                total.invented / (total.invented + total.quiet),
                total.found / (total.found + total.missed),
            )
            roc.line([(0, 0), point, (1, 1)], pen(number))
            roc.dots([point], pen(number), name)
        decisions = ((0, total.missed, total.quiet), (1, total.found, total.invented))
        reliability.dots(
            [(x, real / (real + no)) for x, real, no in decisions if real + no], pen(number), name
        )
    return roc, reliability


def _section(task: Task) -> dict[str, object]:
    documents = _labels(task)
    total = Tally.of(list(documents.values()))
    roc, reliability = _plots({"these solutions": total})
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
