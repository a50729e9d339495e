"""The measure of every edition's task, which training also aims at."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike
from sklearn.metrics import f1_score


def macro_f1(truth: ArrayLike, predicted: ArrayLike, labels: Iterable[int] | None = None) -> float:
    """Over the values of all documents, joined. A label that occurs on neither side counts as 0.

    Without labels, those that occur are taken.
    """
    if not np.size(truth) and not np.size(predicted):  # documents of one unit have no boundary
        return 0.0
    chosen = None if labels is None else list(labels)
    return float(f1_score(truth, predicted, labels=chosen, average="macro", zero_division=0))
