"""PAN's verification measures, and the cost of likelihood ratios."""

import numpy as np
from numpy.typing import ArrayLike
from sklearn.metrics import f1_score, roc_auc_score

from pan_verify.results import NO_ANSWER


def score(truth: ArrayLike, values: ArrayLike) -> dict[str, float]:
    """The official figures, unrounded and in the official order. One that is undefined is 0."""
    same, answers = _arrays(truth, values)
    yes, no = answers > NO_ANSWER, answers < NO_ANSWER
    tp, fp, fn, tn = (int(cell.sum()) for cell in (yes & same, yes & ~same, no & same, no & ~same))
    total, correct = len(same), tp + tn
    unanswered = total - correct - fp - fn
    figures = {
        "auc": auc(same, answers),
        "c@1": (1 / total) * (correct + unanswered * correct / total),  # PAN's order, to round alike
        "f_05_u": _ratio(1.25 * tp, 1.25 * tp + 0.25 * (fn + unanswered) + fp),
        "F1": float(f1_score(same[yes | no], yes[yes | no])) if tp else 0.0,
        "brier": 1 - float(np.mean((answers - same) ** 2)),
    }
    return figures | {"overall": float(np.mean(list(figures.values())))}


def rounded(figures: dict[str, float]) -> dict[str, float]:
    """PAN's script holds two figures as Python's floats and the rest as NumPy's, whose ties round apart."""
    return {
        key: round(value, 3) if key in ("c@1", "f_05_u") else float(np.round(value, 3))
        for key, value in figures.items()
    }


def auc(truth: ArrayLike, values: ArrayLike) -> float:
    """0 where only one class occurs, as at PAN."""
    same, answers = _arrays(truth, values)
    return float(roc_auc_score(same, answers)) if same.any() and not same.all() else 0.0


def pan13_f1(truth: ArrayLike, values: ArrayLike) -> float:
    """The harmonic mean of correct / answered and correct / all, which ranked PAN 2013."""
    same, answers = _arrays(truth, values)
    answered = answers != NO_ANSWER
    correct = int((answered & ((answers > NO_ANSWER) == same)).sum())
    return 2 * correct / (int(answered.sum()) + len(same))


def cllr(truth: ArrayLike, values: ArrayLike) -> float:
    """In bits, for probabilities under even prior odds: 0 is perfect, and always saying 0.5 costs 1."""
    same, answers = _arrays(truth, values)
    if same.all() or not same.any():
        return float("nan")
    cost = -np.log2(np.maximum(np.where(same, answers, 1 - answers), 1e-12))
    return float(cost[same].mean() + cost[~same].mean()) / 2


def _arrays(truth: ArrayLike, values: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    same, answers = np.asarray(truth, dtype=bool), np.asarray(values, dtype=np.float64)
    if same.shape != answers.shape or not same.size:
        raise ValueError(
            f"expected one value for each of at least one pair, got {answers.size} for {same.size}"
        )
    return same, answers


def _ratio(numerator: float, denominator: float) -> float:
    return numerator / denominator if denominator else 0.0
