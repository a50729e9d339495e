"""Weighs second opinions against a first, on cases that none of them learnt from."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

_PULL = 10  # towards the first opinion alone, so that a few cases cannot upset it


def fit_stack(opinions: np.ndarray, labels: np.ndarray, importance: np.ndarray | float = 1) -> np.ndarray:
    """The weights that turn a row of opinions into log odds. The first column is log odds already."""
    first_alone = np.eye(opinions.shape[1])[0]

    def loss_and_gradient(stack: np.ndarray) -> tuple[float, np.ndarray]:
        log_odds, moved = opinions @ stack, stack - first_alone
        errors = importance * (np.logaddexp(0, log_odds) - labels * log_odds)
        gradient = importance * (expit(log_odds) - labels) @ opinions
        return errors.sum() + _PULL * moved @ moved, gradient + 2 * _PULL * moved

    return minimize(loss_and_gradient, first_alone, jac=True).x
