"""From a network's log odds to PAN's answers, and the held-out scores that show what they are worth."""

from collections.abc import Mapping
from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import ArrayLike

from pan_common.training.run import Trained
from pan_verify.results import NO_ANSWER, HeldOutScores

_SUREST = 12.0  # log odds; keeps a likelihood ratio finite
_FEWEST_HELD_OUT, _MOST_HELD_OUT = 20, 600  # of each class, near one length


@dataclass(frozen=True)
class Calibration:
    slope: float = 1.0
    intercept: float = 0.0
    doubt_from: float = NO_ANSWER
    doubt_to: float = NO_ANSWER
    """Between these two probabilities the answer is 0.5."""

    @classmethod
    def from_weights(cls, weights: Mapping[str, np.ndarray]) -> "Calibration":
        return cls(**{f.name: weights[f.name].item() for f in fields(cls) if f.name in weights})

    def apply(self, log_odds: ArrayLike) -> np.ndarray:
        return np.clip(self.slope * np.asarray(log_odds) + self.intercept, -_SUREST, _SUREST)

    def answers(self, probabilities: ArrayLike) -> np.ndarray:
        values = np.asarray(probabilities)
        return np.where((self.doubt_from < values) & (values < self.doubt_to), NO_ANSWER, values)


def held_out_near(weights: Mapping[str, np.ndarray], length: int) -> HeldOutScores | None:
    if "held_out" not in weights:
        return None
    rows = weights["held_out"]
    rows = rows[np.argsort(np.abs(np.log(rows[:, 0] / max(length, 1))), kind="stable")]
    rows = rows[np.abs(np.log2(rows[:, 0] / rows[0, 0])) <= 0.5]
    same, different = (rows[rows[:, 1] == label][:_MOST_HELD_OUT] for label in (1, 0))
    if min(len(same), len(different)) < _FEWEST_HELD_OUT:
        return None
    typical = int(np.median(np.concatenate([same[:, 0], different[:, 0]])))
    return HeldOutScores(typical, tuple(same[:, 2].tolist()), tuple(different[:, 2].tolist()))


@dataclass(frozen=True)
class TrainedAndScored(Trained):
    """From a network that `train` is to calibrate: its scores for pairs by authors whom it never saw."""

    log_odds: np.ndarray
    same: np.ndarray
    lengths: np.ndarray
