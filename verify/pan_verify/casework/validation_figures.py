"""A validation's figures, and their intervals from resampling its writers."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from scipy.special import betaincinv

from pan_common.scoring.measures import ratio_measures
from pan_verify.trial_results import Fold

VERIFICATION = "auc", "eer", "cllr", "cllr_min", "false_matches", "misses", "undecided", "delta_auc"
_DRAWS, _ENDS = 500, (0.025, 0.975)

Figures = dict[str, float]
Shares = Mapping[str, tuple[np.ndarray, np.ndarray]]
"""For each figure that is a share, which trials count and which of those are meant."""


def figures_of(
    folds: Sequence[Fold], authors: Sequence[str]
) -> tuple[dict[str, float | None], Figures, dict[str, tuple[float, float]]]:
    """Of verification, of attribution, and the intervals of both."""
    numbers = {author: number for number, author in enumerate(authors)}
    draws = np.random.default_rng(0).multinomial(len(authors), [1 / len(authors)] * len(authors), _DRAWS)
    attribution, intervals = _attribution(folds, numbers, draws)
    verification, more = _verification(folds, numbers, draws)
    counts = {"pairs": sum(len(fold.pairs) for fold in folds)}
    figures: dict[str, float | None] = {**counts, **{name: verification.get(name) for name in VERIFICATION}}
    return figures, {"texts": len(folds), **attribution, "chance": 1 / len(authors)}, more | intervals


def _attribution(
    folds: Sequence[Fold], numbers: Mapping[str, int], draws: np.ndarray
) -> tuple[Figures, dict[str, tuple[float, float]]]:
    meant = {
        "accuracy": [fold.first_choice == fold.author for fold in folds],
        "delta_accuracy": [fold.delta_choice == fold.author for fold in folds],
        "named_rightly": [fold.named == fold.author for fold in folds],
        "named_wrongly": [fold.named not in (None, fold.author) for fold in folds],
    }
    shares = {name: (np.ones(len(folds), bool), np.array(own)) for name, own in meant.items()}
    return _resampled(shares, lambda _: {}, draws[:, [numbers[fold.author] for fold in folds]])


def _verification(
    folds: Sequence[Fold], numbers: Mapping[str, int], draws: np.ndarray
) -> tuple[Figures, dict[str, tuple[float, float]]]:
    pairs = [pair for fold in folds for pair in fold.pairs]
    first = np.array([numbers[fold.author] for fold in folds for _ in fold.pairs])
    second = np.array([numbers[pair.writer] for pair in pairs])
    if (same := first == second).all() or not same.any():
        return {}, {}
    log_ratios, cosines = (
        np.log([p.likelihood_ratio for p in pairs]),
        np.array([p.delta_cosine for p in pairs]),
    )
    yes, no = (np.array([pair.same_author is answer for pair in pairs]) for answer in (True, False))
    shares = {"false_matches": (~same, yes), "misses": (same, no), "undecided": (same | ~same, ~yes & ~no)}

    def measures(weights: np.ndarray) -> Figures:
        delta = ratio_measures(cosines, same, weights)["auc"]
        return ratio_measures(log_ratios, same, weights) | {"delta_auc": delta}

    # A pair of strangers is drawn as often as both of them are.
    return _resampled(shares, measures, draws[:, first] * np.where(same, 1, draws[:, second]))


def _resampled(
    shares: Shares, measures: Callable[[np.ndarray], Figures], draws: np.ndarray
) -> tuple[Figures, dict[str, tuple[float, float]]]:
    """`draws` are the trials' weights."""

    def figures(weights: np.ndarray) -> Figures:
        own = {
            name: weights[rows & meant].sum() / weights[rows].sum() for name, (rows, meant) in shares.items()
        }
        return measures(weights) | {name: float(share) for name, share in own.items()}

    found = figures(np.ones(draws.shape[1]))
    drawn = [figures(weights) for weights in draws if all(weights[rows].any() for rows, _ in shares.values())]
    ends = {name: [value, *np.quantile([own[name] for own in drawn], _ENDS)] for name, value in found.items()}
    # No draw shows an error that no trial made, so a share is at least as unsure as its count (Jeffreys).
    for name, (rows, meant) in shares.items():
        ends[name] += list(betaincinv((rows & meant).sum() + 0.5, (rows & ~meant).sum() + 0.5, _ENDS))
    return found, {name: (float(min(own)), float(max(own))) for name, own in ends.items()}
