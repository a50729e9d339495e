"""The page, the figure and the table that screen writes."""

import math
from collections.abc import Iterator
from pathlib import Path

from pan_common.io.own_output import SCREENING_COLUMNS
from pan_common.io.spreadsheet import table_of
from pan_common.reports.figures import Figure, plot_figure
from pan_common.reports.page import write_page
from pan_common.reports.plots import Plot, ratio_axis, share_axis
from pan_verify.reports import screening_words as words
from pan_verify.reports.cumulative import DECADES, cumulative
from pan_verify.trial_results import Screening


def write_report(path: Path, found: Screening, model_name: str) -> None:
    context = {"found": found, "words": words, "model": model_name, "plot": _threshold(found)}
    write_page(path, "pan_verify.reports", "screen.html", **context)


def figures_of(found: Screening) -> dict[str, Figure]:
    return {"threshold": plot_figure(plot)} if (plot := _threshold(found)) else {}


def as_csv(found: Screening) -> Iterator[str]:
    rows: list[list[str | float]] = [
        [
            *(text.name, text.author, text.answer),
            "" if text.likelihood_ratio is None else float(f"{text.likelihood_ratio:.6g}"),
            " ".join([*text.limits.values(), *found.limits.values()]),
        ]
        for text in found.texts
    ]
    return table_of(SCREENING_COLUMNS, rows)


def _threshold(found: Screening) -> Plot | None:
    """With the self-test of the language that most submissions are in."""
    if not found.self_tests:
        return None
    test = found.self_tests[0]
    plot = Plot(
        "The submissions beside the self-test",
        ratio_axis(DECADES),
        share_axis("Texts with at most this ratio"),
    )
    plot.line(cumulative(test.honest), "first", "earlier work, under its writer's name")
    plot.line(cumulative(test.swapped), "second", "earlier work, under a classmate's name")
    ratios = [text.likelihood_ratio for text in found.texts if text.likelihood_ratio is not None]
    plot.line(cumulative(ratios), "", "the submissions")
    at = math.log10(test.threshold)
    plot.line([(at, 0), (at, 1)], "guide", "the threshold: flags lie to its left")
    return plot
