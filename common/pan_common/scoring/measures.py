"""How good likelihood ratios are on pairs whose truth is known. Pairs have weights, for resampling."""

import numpy as np
from scipy.optimize import isotonic_regression


def ratio_measures(log_ratios: np.ndarray, same: np.ndarray, weights: np.ndarray) -> dict[str, float]:
    """AUC, the equal error rate, and in bits Cllr and its minimum. Both labels must have some weight."""
    values, places = np.unique(log_ratios.astype(np.float64), return_inverse=True)
    true, false = (np.bincount(places, weights * rows, len(values)) for rows in (same, ~same))
    present = true + false > 0
    values, true, false = values[present], true[present] / true.sum(), false[present] / false.sum()
    misses, false_matches = np.append(0, true.cumsum()), 1 - np.append(0, false.cumsum())
    # The best that any rising function of the ratios could do (pool adjacent violators).
    best = isotonic_regression(true / (true + false), weights=true + false).x
    least = true @ np.log2(best.clip(1e-300)) + false @ np.log2((1 - best).clip(1e-300))
    return {
        "auc": float(true @ (false.cumsum() - false / 2)),
        "eer": float(np.interp(0, misses - false_matches, misses)),
        "cllr": float(true @ np.logaddexp(0, -values) + false @ np.logaddexp(0, values)) / float(np.log(4)),
        "cllr_min": abs(float(least)) / 2,
    }
