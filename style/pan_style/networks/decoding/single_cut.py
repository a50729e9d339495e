"""The one boundary of a document in which two authors wrote one stretch each."""

import numpy as np


def cut_scores(apart: np.ndarray) -> np.ndarray:
    """For each boundary, the log odds of the pairs that a single cut there would separate."""
    return np.array([apart[:cut, cut:].sum() for cut in range(1, len(apart))])


def one_hot_cut(scores: np.ndarray) -> tuple[int, ...]:
    return tuple((np.arange(len(scores)) == scores.argmax()).astype(int).tolist()) if len(scores) else ()
