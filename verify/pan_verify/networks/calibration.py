"""From a network's log odds to PAN's answers, and the held-out scores that show what they are worth."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import ArrayLike

from pan_common.artifacts.weights import names_in
from pan_common.training.run import Trained
from pan_verify.networks.evidence import Basis
from pan_verify.results import NO_ANSWER, HeldOutScores

HELD_OUT = "held_out"
"""Among the weights, rows of length, label, probability, basis and kind. Older models lack the last two."""

KINDS = "kind_names"
UNNAMED_KIND = -1

_SUREST = 12.0  # log odds; keeps a likelihood ratio finite
_FEWEST_HELD_OUT, _FEWEST_OF_A_KIND, _MOST_HELD_OUT = 20, 50, 600  # of each class, near one length


@dataclass(frozen=True)
class Calibration:
    slope: float = 1.0
    intercept: float = 0.0
    """`calibrate` fits these two on pairs without a reference, so they apply to those alone."""

    doubt_from: float = NO_ANSWER
    doubt_to: float = NO_ANSWER
    """Between these two probabilities the answer is 0.5."""

    surest_unfamiliar: float = math.inf
    """The log odds that trials on kinds of text left out of training support."""

    @classmethod
    def from_weights(cls, weights: Mapping[str, np.ndarray]) -> "Calibration":
        return cls(**{f.name: weights[f.name].item() for f in fields(cls) if f.name in weights})

    def apply(self, log_odds: ArrayLike, basis: ArrayLike = Basis.FAMILIAR_KIND) -> np.ndarray:
        raw, bases = np.asarray(log_odds, np.float64), np.asarray(basis)
        found = np.where(bases < Basis.REFERENCE, self.slope * raw + self.intercept, raw)
        if self.holds_unfamiliar:
            found = np.where(bases == Basis.UNFAMILIAR_KIND, held(found, self.surest_unfamiliar), found)
        return np.clip(found, -_SUREST, _SUREST)

    @property
    def holds_unfamiliar(self) -> bool:
        return math.isfinite(self.surest_unfamiliar)

    def answers(self, probabilities: ArrayLike) -> np.ndarray:
        values = np.asarray(probabilities)
        return np.where((self.doubt_from < values) & (values < self.doubt_to), NO_ANSWER, values)


def held(log_odds: np.ndarray, surest: float) -> np.ndarray:
    """Bent towards the limit and not cut off at it, so that pairs keep their order."""
    return log_odds / (1 + (log_odds / surest) ** 4) ** 0.25


@dataclass(frozen=True)
class HeldOut:
    """A network's scores for pairs by authors whom it never saw."""

    log_odds: np.ndarray
    same: np.ndarray
    lengths: np.ndarray
    bases: np.ndarray
    kinds: np.ndarray

    @classmethod
    def of_one_kind(cls, log_odds: np.ndarray, same: np.ndarray, lengths: np.ndarray) -> "HeldOut":
        count = len(same)
        return cls(log_odds, same, lengths, np.full(count, Basis.FAMILIAR_KIND), np.full(count, UNNAMED_KIND))

    def __getitem__(self, rows: np.ndarray) -> "HeldOut":
        return HeldOut(*(getattr(self, field.name)[rows] for field in fields(self)))


@dataclass(frozen=True)
class TrainedAndScored(Trained):
    """From a network that `train` is to calibrate."""

    held_out: HeldOut


def held_out_rows(weights: Mapping[str, np.ndarray]) -> np.ndarray:
    rows = weights.get(HELD_OUT, np.zeros((0, 5), np.float32))
    unstated = np.tile(np.array([Basis.FAMILIAR_KIND, UNNAMED_KIND], np.float32), (len(rows), 1))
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
    return _scores(own, _FEWEST_OF_A_KIND, kind) or _scores(rows, _FEWEST_HELD_OUT, None)


def _scores(rows: np.ndarray, fewest: int, kind: str | None) -> HeldOutScores | None:
    same, different = (rows[rows[:, 1] == label][:_MOST_HELD_OUT] for label in (1, 0))
    if min(len(same), len(different)) < fewest:
        return None
    typical = int(np.median(np.concatenate([same[:, 0], different[:, 0]])))
    return HeldOutScores(typical, tuple(same[:, 2].tolist()), tuple(different[:, 2].tolist()), kind)
