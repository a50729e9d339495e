"""How often the inspector erred in training's trials."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

FALSE_ALARMS, MISSES = "change/false_alarms", "change/misses"
"""In the weights, as errors and trials. Each has a row for other text, and one for a familiar kind in a
language that was well learnt."""

PASSAGE_LENGTHS = 500, 1000, 2000, 5000, 15_000, 40_000
"""Characters. A passage is counted with the nearest of these."""

_FEWEST_TRIALS = 20


def nearest_length(characters: float) -> int:
    return int(np.abs(np.log(characters / np.array(PASSAGE_LENGTHS))).argmin())


@dataclass(frozen=True)
class ErrorRates:
    """On writers whom the embedding had not seen, and with no known writer's texts."""

    false_alarms: float
    """The share of one-author documents that were split."""

    misses: dict[int, float]
    """By the length of a stranger's part, the share of documents in which it went unnoticed."""

    @classmethod
    def of(cls, weights: Mapping[str, np.ndarray], familiar: bool) -> "ErrorRates | None":
        if MISSES not in weights:
            return None
        split, documents = weights[FALSE_ALARMS][int(familiar)].tolist()
        counts = zip(PASSAGE_LENGTHS, weights[MISSES][int(familiar)].tolist(), strict=True)
        misses = {length: missed / trials for length, (missed, trials) in counts if trials >= _FEWEST_TRIALS}
        return cls(split / documents, misses) if misses and documents >= _FEWEST_TRIALS else None

    def shortest_found(self, missed_at_most: float) -> int | None:
        """The length from which no more than that share is missed."""
        worse = max((length for length, rate in self.misses.items() if rate > missed_at_most), default=0)
        return min((length for length in self.misses if length > worse), default=None)
