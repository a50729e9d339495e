"""Tells a story that is read by sentence from any other document. PAN's folders do not say which it is."""

from collections.abc import Sequence

import numpy as np

from pan_style.networks.document.features import WINDOW, spread
from pan_style.networks.document.surface import as_typed, surface_features

NARRATIVE, GATE = "narrative/", "gate"  # the prefix of the second network's weights, and one of them


def usual_habits(units: Sequence[str]) -> np.ndarray:
    return np.mean([surface_features(as_typed(unit)) for unit in spread(units, WINDOW)], 0)


def is_narrative(units: Sequence[str], gate: np.ndarray) -> bool:
    """`gate` is a logistic regression's coefficients, and last its intercept."""
    return bool(usual_habits(units) @ gate[:-1] + gate[-1] > 0)
