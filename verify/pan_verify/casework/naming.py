"""From candidates' likelihood ratios to their probabilities, and to a name."""

from collections.abc import Sequence

import numpy as np

from pan_verify.collection_results import NAMED_FROM, PRIOR_OF_NONE

_FURTHEST = 50  # in log odds from the likeliest, so that no probability rounds to 0


def probabilities(log_ratios: np.ndarray, closed: bool) -> np.ndarray:
    """Each candidate's, and last that of none. A candidate whose ratio is -inf is not among them."""
    present = np.isfinite(log_ratios)
    none = -np.inf if closed else np.log(PRIOR_OF_NONE / (1 - PRIOR_OF_NONE) * present.sum())
    log_odds = np.append(log_ratios.astype(np.float64), none)
    odds = np.exp((log_odds - log_odds.max()).clip(-_FURTHEST)) * np.append(present, not closed)
    return odds / odds.sum()


def named(chances: np.ndarray, authors: Sequence[str]) -> str | None:
    first = int(chances[:-1].argmax())
    return authors[first] if chances[first] >= NAMED_FROM else None
