"""How strong a finding must be to split a document, and how often that rule errs."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from pan_style.networks.inspector.judging import Case

GATE, FALSE_ALARMS, MISSES = "gate", "false_alarms", "misses"

PASSAGE_LENGTHS = 500, 1000, 2000, 5000, 15_000
"""Characters. A passage is counted with the nearest of these."""

_KNOTS = np.log([2000, 12_000, 100_000])  # characters of a document


def gate_terms(case: Case) -> np.ndarray:
    """A longer document has more places at which a finding can be strong by chance, and the judge errs
    more on unfamiliar kinds of text."""
    length = np.log(case.blocks.lengths.sum())
    by_length = [np.interp(length, _KNOTS, row) for row in np.eye(len(_KNOTS))]
    beyond = max(length - _KNOTS[-1], 0)
    context, unfamiliar = case.context, np.tanh(case.blocks.novelty.mean() / 2)
    hints = len(context.known) > 0, context.has_reference
    return np.array([*by_length, *hints, unfamiliar, beyond])


def gate_of(terms: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Past the trials' lengths it rises as the union bound does. It never lets in what is unlikely."""
    return (terms[..., :-1] @ weights + terms[..., -1]).clip(0)


def nearest_length(characters: float) -> int:
    return int(np.abs(np.log(characters / np.array(PASSAGE_LENGTHS))).argmin())


@dataclass(frozen=True)
class ErrorRates:
    """In training's trials, by writers whom neither the embedding nor the heads had seen, and with no known
    writer's texts."""

    false_alarms: float
    """The share of one-author documents that were split."""

    misses: dict[int, float]
    """By its length, the share of strangers' passages that went unnoticed."""

    @classmethod
    def of(cls, weights: Mapping[str, np.ndarray]) -> "ErrorRates":
        counts = zip(PASSAGE_LENGTHS, weights[MISSES].tolist(), strict=True)
        misses = {length: missed / passages for length, (missed, passages) in counts if passages}
        return cls(weights[FALSE_ALARMS].item(), misses)
