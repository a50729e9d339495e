"""Fits a calibration to scored pairs."""

import math
from dataclasses import fields, replace

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from pan_verify.evaluation.measures import score
from pan_verify.networks.calibration import HELD_OUT, Calibration, HeldOut
from pan_verify.networks.evidence import Basis
from pan_verify.results import NO_ANSWER

_UNTRIED_RATIO = 3
_FEWEST_OF_A_KIND = 100  # pairs of each class
_MOST_STORED = 25_000  # pairs of each basis


def fit_line(log_odds: np.ndarray, same: np.ndarray) -> tuple[float, float]:
    """Slope and intercept for even prior odds, whatever the share of same-author pairs."""
    fitted = LogisticRegression(class_weight="balanced").fit(log_odds[:, None], same)
    return fitted.coef_.item(), fitted.intercept_.item()


def surest_unfamiliar(pairs: HeldOut) -> float:
    """A true likelihood ratio of R or more misleads in at most one case in R. This is the log of the largest
    R up to which that held, both ways, in every kind of text that was left out: the next may be the worst.
    And R kinds cannot vouch for more than R."""
    pairs = pairs[pairs.bases == Basis.UNFAMILIAR_KIND]
    kinds = [pairs[pairs.kinds == kind] for kind in np.unique(pairs.kinds)]
    kinds = [own for own in kinds if min(own.same.sum(), (~own.same).sum()) >= _FEWEST_OF_A_KIND]
    misleading = [side for own in kinds for side in (own.log_odds[~own.same], -own.log_odds[own.same])]
    supported = _UNTRIED_RATIO
    for ratio in range(_UNTRIED_RATIO + 1, len(kinds) + 1):
        if any(np.mean(side >= math.log(ratio)) > 1 / ratio for side in misleading):
            break
        supported = ratio
    return math.log(supported)


def calibration_weights(pairs: HeldOut, start: Calibration) -> dict[str, np.ndarray]:
    """Adds to `start` the band of doubt that pays best under PAN's overall score on these pairs."""
    probabilities = expit(start.apply(pairs.log_odds, pairs.bases))
    widths = np.arange(0, 0.21, 0.025)
    bands = [replace(start, doubt_from=NO_ANSWER - a, doubt_to=NO_ANSWER + b) for a in widths for b in widths]
    best = max(bands, key=lambda band: score(pairs.same, band.answers(probabilities))["overall"])
    stored = np.stack([pairs.lengths, pairs.same, probabilities, pairs.bases, pairs.kinds], 1, dtype="f4")
    stored = np.concatenate([stored[pairs.bases == basis][:_MOST_STORED] for basis in Basis])
    return {HELD_OUT: stored} | {f.name: np.array(getattr(best, f.name)) for f in fields(best)}
