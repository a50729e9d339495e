"""The measure of every edition's task, which training also aims at."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike
from sklearn.metrics import precision_recall_fscore_support


def macro_f1(truth: ArrayLike, predicted: ArrayLike, labels: Iterable[int] | None = None) -> float:
    """Over the values of all documents, joined. A label that occurs on neither side counts as 0.

    Without labels, those that occur are taken.
    """
    if not np.size(truth) and not np.size(predicted):  # documents of one unit have no boundary
        return 0.0
    chosen = None if labels is None else list(labels)
    precision, recall, _, _ = precision_recall_fscore_support(
        truth, predicted, labels=chosen, zero_division=0
    )
    # `f1_score` itself differs from PAN's evaluators in the last digit, which they print.
    return float(np.mean(2 * precision * recall / np.where(precision + recall, precision + recall, 1)))
