"""Bootstrap intervals and calibration error, for the accuracy tables."""

from collections.abc import Callable

import numpy as np


def with_interval(figure: Callable[[np.ndarray], float], groups: np.ndarray) -> str:
    """`figure` takes row numbers. The rows of a group, such as an author's pairs, are drawn together."""
    order = np.argsort(groups, kind="stable")
    members = np.split(order, np.unique(groups[order], return_index=True)[1][1:])
    draws = np.random.default_rng(0).integers(len(members), size=(500, len(members)))
    low, high = np.percentile([figure(np.concatenate([members[i] for i in d])) for d in draws], [2.5, 97.5])
    return f"{short(figure(order))} ({short(low)}–{short(high)})"


def calibration_error(truth: np.ndarray, probabilities: np.ndarray) -> float:
    """The mean gap between probability and frequency, over ten bins of equal width."""
    bins = np.minimum((probabilities * 10).astype(int), 9)
    return float(np.abs(np.bincount(bins, truth - probabilities)).sum() / len(truth))


def short(value: float) -> str:
    return f"{value:.3f}".removeprefix("0")


def print_row(*cells: object) -> None:
    print("|", " | ".join(short(c) if isinstance(c, float) else str(c) for c in cells), "|", flush=True)
