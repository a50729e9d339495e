"""PAN's style change measures beside macro F1."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment


def accuracy(truth: Sequence[int], predicted: Sequence[int]) -> float:
    return sum(a == b for a, b in zip(truth, predicted, strict=True)) / max(len(truth), 1)


class Diarization(NamedTuple):
    """Despite PAN's names, these are similarities: 1 is best."""

    der: float
    jer: float
    """As PAN's script computes it: it pairs the wrong authors after a true one that has no match."""

    corrected_jer: float


def diarization(truth: Sequence[Sequence[int]], predicted: Sequence[Sequence[int]]) -> Diarization:
    """The mean over documents, each rounded to four decimals first as in PAN's script."""
    figures = [_diarization(*document) for document in zip(truth, predicted, strict=True)]
    return Diarization(*(float(np.mean(np.round(column, 4))) for column in zip(*figures, strict=True)))


def _diarization(truth: Sequence[int], predicted: Sequence[int]) -> Diarization:
    rows, columns = (np.unique(authors, return_inverse=True)[1] for authors in (truth, predicted))
    overlap = np.zeros((rows.max() + 1, columns.max() + 1))
    np.add.at(overlap, (rows, columns), 1)
    jaccard = overlap / (overlap.sum(axis=1, keepdims=True) + overlap.sum(axis=0) - overlap)
    matched, partners = linear_sum_assignment(-overlap)
    return Diarization(
        overlap[matched, partners].sum() / len(truth),
        jaccard[np.arange(len(partners)), partners].sum() / len(overlap),
        jaccard[matched, partners].sum() / len(overlap),
    )
