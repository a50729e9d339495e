"""Fits a calibration to scored pairs."""

from dataclasses import replace

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from pan_common.scoring.bounds import elub
from pan_verify.evaluation.measures import score
from pan_verify.networks.calibration import Calibration
from pan_verify.results import NO_ANSWER


def fit_to_users_pairs(log_odds: np.ndarray, cosine_test: np.ndarray, same: np.ndarray) -> Calibration:
    """For even prior odds, whatever the share of same-author pairs. The user's strangers show how far their
    kind of text inflates the cosine, so it is read without its guard too."""
    scores = np.column_stack([log_odds, cosine_test])
    fitted = LogisticRegression(class_weight="balanced").fit(scores, same)
    slope, cosine_slope = fitted.coef_[0].tolist()
    lowest, highest = elub(fitted.decision_function(scores), same).tolist()
    found = Calibration(slope, cosine_slope, fitted.intercept_.item(), lowest, highest, is_users=True)
    return with_band_of_doubt(found, expit(found.apply(log_odds, cosine_test)), same)


def with_band_of_doubt(start: Calibration, probabilities: np.ndarray, same: np.ndarray) -> Calibration:
    """The one that pays best under PAN's overall score on these pairs."""
    widths = np.arange(0, 0.21, 0.025)
    bands = [replace(start, doubt_from=NO_ANSWER - a, doubt_to=NO_ANSWER + b) for a in widths for b in widths]
    return max(bands, key=lambda band: score(same, band.answers(probabilities))["overall"])
