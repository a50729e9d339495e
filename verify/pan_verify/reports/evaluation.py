"""The page and the figures that evaluate writes."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_curve

from pan_common.reports.figures import Figure, plot_figure
from pan_common.reports.page import write_page
from pan_common.reports.plots import Plot, Point, diagonal_plot
from pan_verify.evaluation.measures import cllr
from pan_verify.results import NO_ANSWER

BINS = 10
WORST = 15


def write_report(
    path: Path,
    ids: Sequence[object],
    truth: Sequence[bool],
    values: Sequence[float],
    figures: Mapping[str, float],
) -> None:
    same, answers = np.array(truth, dtype=bool), np.array(values, dtype=float)
    both_kinds = bool(same.any() and not same.all())
    bins = reliability(same, answers)
    misses = np.abs(answers - same)
    wrong = [index for index in np.argsort(-misses, kind="stable") if misses[index] > NO_ANSWER]
    write_page(
        path,
        "pan_verify.reports",
        "evaluate.html",
        figures=figures,
        cllr=cllr(same, answers) if both_kinds else None,
        pairs=len(same),
        unanswered=int((answers == NO_ANSWER).sum()),
        wrong=len(wrong),
        roc=_roc(same, answers) if both_kinds else None,
        calibration=_reliability(same, answers),
        bin_sizes=[size for _, size in bins],
        false_same=[(str(ids[index]), answers[index]) for index in wrong if not same[index]][:WORST],
        false_different=[(str(ids[index]), answers[index]) for index in wrong if same[index]][:WORST],
    )


def figures_of(truth: Sequence[bool], values: Sequence[float]) -> dict[str, Figure]:
    same, answers = np.array(truth, dtype=bool), np.array(values, dtype=float)
    plots = {"reliability": _reliability(same, answers)}
    plots |= {"roc": _roc(same, answers)} if same.any() and not same.all() else {}
    return {name: plot_figure(plot, square=True) for name, plot in plots.items()}


def _roc(same: np.ndarray, answers: np.ndarray) -> Plot:
    axes = "Share of different-author pairs accepted", "Share of same-author pairs accepted"
    plot = diagonal_plot("ROC curve", *axes, "chance")
    plot.line(roc_points(same, answers), "first", "these answers")
    return plot


def _reliability(same: np.ndarray, answers: np.ndarray) -> Plot:
    plot = diagonal_plot(
        "Reliability", "Mean answer", "Share of pairs with one author", "perfect calibration"
    )
    points = [point for point, _ in reliability(same, answers)]
    plot.line(points, "first")
    plot.dots(points, "first", "these answers")
    return plot


def roc_points(same: np.ndarray, answers: np.ndarray) -> list[Point]:
    """At most about 500 points, however many pairs there are."""
    false, true, _ = roc_curve(same, answers)
    kept = np.unique(np.searchsorted(false + true, np.linspace(0, 2, 501)))  # evenly along the curve
    return list(zip(false[kept].tolist(), true[kept].tolist(), strict=True))


def reliability(same: np.ndarray, answers: np.ndarray) -> list[tuple[Point, int]]:
    """For each tenth of the range that has answers: their mean, the share of one author, and how many."""
    places = np.minimum((answers * BINS).astype(int), BINS - 1)
    members = (places == place for place in np.unique(places))
    return [((answers[inside].mean(), same[inside].mean()), int(inside.sum())) for inside in members]
