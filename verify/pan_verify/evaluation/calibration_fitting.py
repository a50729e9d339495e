"""Fits a calibration to scored pairs."""

from dataclasses import fields

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from pan_verify.evaluation.measures import score
from pan_verify.networks.calibration import Calibration
from pan_verify.results import NO_ANSWER


def fit_line(log_odds: np.ndarray, same: np.ndarray) -> tuple[float, float]:
    """Slope and intercept for even prior odds, whatever the share of same-author pairs."""
    fitted = LogisticRegression(class_weight="balanced").fit(log_odds[:, None], same)
    return fitted.coef_.item(), fitted.intercept_.item()


def calibration_weights(
    log_odds: np.ndarray, same: np.ndarray, lengths: np.ndarray, line: tuple[float, float] = (1.0, 0.0)
) -> dict[str, np.ndarray]:
    """Adds to `line` the band of doubt that pays best under PAN's overall score on these pairs."""
    probabilities = expit(Calibration(*line).apply(log_odds))
    widths = np.arange(0, 0.21, 0.025)
    bands = [Calibration(*line, NO_ANSWER - below, NO_ANSWER + above) for below in widths for above in widths]
    best = max(bands, key=lambda band: score(same, band.answers(probabilities))["overall"])
    held_out = np.stack([lengths, same, probabilities], 1).astype(np.float32)
    return {"held_out": held_out} | {f.name: np.array(getattr(best, f.name)) for f in fields(best)}
