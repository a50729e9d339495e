"""Numbers the authors by a search over whole partitions."""

import numpy as np

_BEAM = 128


def likely_partitions(
    apart: np.ndarray, changes: np.ndarray | None, max_authors: int
) -> tuple[np.ndarray, np.ndarray]:
    """The best ways to give the units authors who change at `changes`, or anywhere, numbered from 0 by first
    appearance, and their scores: the summed log odds of the pairs that each separates. A beam search."""
    labels, scores = np.zeros((1, 1), int), np.zeros(1)
    numbers = np.arange(max_authors)
    for unit in range(1, len(apart)):
        gains = np.einsum("buk,u->bk", labels[:, :, None] != numbers, apart[unit, :unit])
        allowed = numbers <= labels.max(1, keepdims=True) + 1
        if changes is not None:
            allowed &= (numbers != labels[:, -1:]) == changes[unit - 1]
        extended = np.where(allowed, scores[:, None] + gains, -np.inf).ravel()
        kept = np.argsort(-extended, kind="stable")[: min(_BEAM, np.isfinite(extended).sum())]
        labels, scores = np.column_stack([labels[kept // max_authors], kept % max_authors]), extended[kept]
    return labels, scores


def best_partition(
    labels: np.ndarray, scores: np.ndarray, sharpness: float, late_bonus: float
) -> tuple[int, ...]:
    """The candidate that expects to number the most units rightly, where a later author's units count more,
    as they do in macro F1. A unit's pairs repeat one piece of evidence, so scores are divided by length."""
    belief = np.exp((scores - scores.max()) * sharpness / labels.shape[1])
    chosen = labels[:, :, None] == np.arange(labels.max() + 1)
    worth = np.einsum("b,buk->uk", belief, chosen) * (1 + late_bonus * np.arange(chosen.shape[2]))
    return tuple((labels[(chosen * worth).sum((1, 2)).argmax()] + 1).tolist())
