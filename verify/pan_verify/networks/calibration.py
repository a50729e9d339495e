"""From a network's log odds to PAN's answers, and the held-out scores that show what they are worth."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields

import numpy as np
from numpy.typing import ArrayLike

from pan_common.artifacts.weights import names_in
from pan_common.embedding.rates import LONGEST_PASSAGE
from pan_common.scoring.bounds import held
from pan_common.scoring.scorer import Basis
from pan_verify.results import NO_ANSWER, HeldOutScores

HELD_OUT = "held_out"
"""Among the weights, rows of length, label, probability, basis and kind. Older models lack the last two."""

WITH_REFERENCE = "with_reference/"
"""Begins the names of the calibration for answers with a reference."""

KINDS = "kind_names"
ONLY_KIND, OTHER_KIND = -1, -2
"""Of held-out pairs: the one that the model is meant for, and one that its embedding never learnt."""

# PAN gives no reference, so with one the band of doubt need not pay there, and is `compare`'s.
_UNDER_WEAK_SUPPORT = {"doubt_from": 1 / 3, "doubt_to": 2 / 3}
_SUREST = 12.0  # log odds; keeps a likelihood ratio finite
_FEWEST_HELD_OUT, _FEWEST_OF_A_KIND, _MOST_HELD_OUT = 20, 50, 600  # of each class, near one length


@dataclass(frozen=True)
class Calibration:
    slope: float = 1.0
    cosine_slope: float = 0.0
    intercept: float = 0.0
    lowest: float = -math.inf
    highest: float = math.inf
    is_users: bool = False
    """Whether `calibrate` fitted the line and the bounds above, for the user's kind of text."""

    doubt_from: float = NO_ANSWER
    doubt_to: float = NO_ANSWER
    """Between these two probabilities the answer is 0.5."""

    @classmethod
    def from_weights(cls, weights: Mapping[str, np.ndarray], prefix: str = "") -> "Calibration":
        stored = {f.name: weights[prefix + f.name].item() for f in fields(cls) if prefix + f.name in weights}
        return cls(**stored or (_UNDER_WEAK_SUPPORT if prefix else {}))

    def weights(self, prefix: str = "") -> dict[str, np.ndarray]:
        return {prefix + name: np.array(value) for name, value in asdict(self).items()}

    def apply(self, log_odds: ArrayLike, cosine_test: ArrayLike) -> np.ndarray:
        line = (
            np.multiply(self.slope, log_odds) + np.multiply(self.cosine_slope, cosine_test) + self.intercept
        )
        return held(line, self.lowest, self.highest).clip(-_SUREST, _SUREST)

    def answers(self, probabilities: ArrayLike) -> np.ndarray:
        values = np.asarray(probabilities)
        return np.where((self.doubt_from < values) & (values < self.doubt_to), NO_ANSWER, values)


def held_out_rows(weights: Mapping[str, np.ndarray]) -> np.ndarray:
    rows = weights.get(HELD_OUT, np.zeros((0, 5), np.float32))
    unstated = np.tile(np.array([Basis.FAMILIAR_KIND, ONLY_KIND], np.float32), (len(rows), 1))
    return rows if rows.shape[1] > 3 else np.hstack([rows, unstated])


def held_out_near(
    weights: Mapping[str, np.ndarray], length: int, basis: Basis, kind: str | None
) -> HeldOutScores | None:
    """Of that kind where it has enough pairs of about that length, and otherwise of all kinds."""
    rows = held_out_rows(weights)
    rows = rows[rows[:, 3] == basis]
    if not len(rows):
        return None
    gaps = np.abs(np.log2(rows[:, 0] / max(length, 1)))
    nearest = rows[gaps.argmin(), 0]
    rows = rows[np.argsort(gaps, kind="stable")]
    rows = rows[np.abs(np.log2(rows[:, 0] / nearest)) <= 0.5]
    names = names_in(weights[KINDS]) if KINDS in weights else []
    own = rows[rows[:, 4] == names.index(kind)] if kind in names else rows[:0]
    is_near = abs(np.log2(nearest / np.clip(length, 1, LONGEST_PASSAGE))) <= 1
    return _scores(own, _FEWEST_OF_A_KIND, kind, is_near) or _scores(rows, _FEWEST_HELD_OUT, None, is_near)


def _scores(rows: np.ndarray, fewest: int, kind: str | None, is_near: bool) -> HeldOutScores | None:
    same, different = (rows[rows[:, 1] == label][:_MOST_HELD_OUT] for label in (1, 0))
    if min(len(same), len(different)) < fewest:
        return None
    typical = int(np.median(np.concatenate([same[:, 0], different[:, 0]])))
    alike = bool(is_near and (kind or (rows[:, 4] == ONLY_KIND).all()))
    return HeldOutScores(typical, tuple(same[:, 2].tolist()), tuple(different[:, 2].tolist()), kind, alike)
