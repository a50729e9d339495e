"""The empirical lower and upper bound on a likelihood ratio (ELUB; Vergeer et al. 2016)."""

import numpy as np
from numpy.typing import ArrayLike

_STEP = 0.02  # between the log ratios that are tried


def elub(log_ratios: np.ndarray, same: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
    """The lowest and the highest log ratio that these trials support."""
    weights = np.ones(len(same)) if weights is None else weights
    return np.array([-_highest(-log_ratios, ~same, weights), _highest(log_ratios, same, weights)])


def held(log_ratios: ArrayLike, lowest: ArrayLike, highest: ArrayLike) -> np.ndarray:
    """Bent towards the bounds and not cut off at them, so that pairs keep their order."""
    found = np.asarray(log_ratios)
    return found / (1 + (found / np.where(found < 0, lowest, highest)) ** 8) ** (1 / 8)


def _highest(log_ratios: np.ndarray, true: np.ndarray, weights: np.ndarray) -> float:
    """The highest threshold at which acting on the ratios costs less than never acting, even if one more
    trial had misled."""
    thresholds = np.arange(_STEP, np.log(len(true)), _STEP)

    def reaching(rows: np.ndarray) -> np.ndarray:
        counts = np.histogram(log_ratios[rows], [*thresholds, np.inf], weights=weights[rows])[0]
        return counts[::-1].cumsum()[::-1] * rows.sum() / weights[rows].sum()

    hits, false_alarms = reaching(true) / (true.sum() + 1), (reaching(~true) + 1) / ((~true).sum() + 1)
    return float(thresholds[np.exp(thresholds) * false_alarms <= hits].max(initial=_STEP))
