"""The page, the figures and the table that validate writes."""

import math
from collections.abc import Iterator
from pathlib import Path

from pan_common.io.own_output import VALIDATION_COLUMNS
from pan_common.io.spreadsheet import table_of
from pan_common.reports.figures import Figure, plot_figure
from pan_common.reports.page import write_page
from pan_common.reports.plots import Axis, Plot, ratio_axis, share_axis
from pan_verify.collection_results import CANNOT_TELL
from pan_verify.reports import validation_words as words
from pan_verify.reports.confusion import confusion_figure
from pan_verify.reports.cumulative import DECADES, cumulative
from pan_verify.trial_results import Fold, Pair, Validation

_ANSWERS = {True: "One writer", False: "Two writers", None: CANNOT_TELL}


def write_report(path: Path, found: Validation, model_name: str) -> None:
    missed = [fold for fold in found.folds if fold.first_choice != fold.author]
    write_page(
        path,
        "pan_verify.reports",
        "validate.html",
        found=found,
        words=words,
        model=model_name,
        tippett=_tippett(found),
        by_length=_by_length(found),
        confusion=_confusion(found).svg,
        missed=missed,
    )


def figures_of(found: Validation) -> dict[str, Figure]:
    plots = {"tippett": _tippett(found), "accuracy-by-length": _by_length(found)}
    return {name: plot_figure(plot) for name, plot in plots.items() if plot} | {
        "confusion": _confusion(found)
    }


def as_csv(found: Validation) -> Iterator[str]:
    """A row for each pair, and one for a work that is in none."""

    def row(fold: Fold, pair: Pair | None) -> list[str | float]:
        verdict = [float(f"{pair.likelihood_ratio:.6g}"), _ANSWERS[pair.same_author]] if pair else ["", ""]
        writers = fold.author, pair.writer if pair else ""
        return [fold.work, *writers, fold.length, *verdict, fold.first_choice, fold.delta_choice]

    return table_of(VALIDATION_COLUMNS, (row(f, pair) for f in found.folds for pair in f.pairs or [None]))


def _confusion(found: Validation) -> Figure:
    return confusion_figure((fold.author, fold.first_choice) for fold in found.folds)


def _tippett(found: Validation) -> Plot | None:
    if found.verification["auc"] is None:
        return None
    plot = Plot("Tippett plot", ratio_axis(DECADES), share_axis("Pairs with at least this ratio"))
    plot.line([(0, 0), (0, 1)], "guide")
    for same, style, legend in ((True, "first", "one writer"), (False, "second", "two writers")):
        pairs = (pair for f in found.folds for pair in f.pairs if (pair.writer == f.author) == same)
        plot.line(cumulative([pair.likelihood_ratio for pair in pairs], falling=True), style, legend)
    return plot


def _by_length(found: Validation) -> Plot | None:
    if not (rows := found.by_length):
        return None
    powers, ticks = [math.log10(row.length) for row in rows], list[tuple[float, str]]()
    for power, row in zip(powers, rows, strict=True):
        if not ticks or power - ticks[-1][0] > 0.15:
            ticks.append((power, f"{row.length:,}"))
    axis = Axis("Characters in the questioned text", powers[0] - 0.15, powers[-1] + 0.15, ticks, True)
    plot = Plot("Accuracy by length", axis, share_axis("First choices right"))
    for shares, style, legend in (
        ([row.accuracy for row in rows], "first", "this method"),
        ([row.delta_accuracy for row in rows], "second", "Cosine Delta"),
    ):
        plot.line(zip(powers, shares, strict=True), style, legend)
        plot.dots(zip(powers, shares, strict=True), style)
    plot.line([(end, found.attribution["chance"]) for end in (axis.low, axis.high)], "guide", "a blind guess")
    return plot
