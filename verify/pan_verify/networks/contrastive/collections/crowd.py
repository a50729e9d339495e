"""What the grouping head is told about two texts of a collection. Its other texts are their reference."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy.special import ndtri

from pan_verify.networks.contrastive.collections.scoring import USUAL_SPREADS, Measures

FEWEST_FOR_OWN_NGRAMS = 10  # texts

_RANKS = 0, 1, 4, 12
_FEWEST_FOR_EXCESS, _LOWER_SHARES, _WIDEST = 10, (0.08, 0.35), 3.0  # texts; quantiles; a log ratio's spread
_MOST_TEXTS = 100  # as in the trials; a larger collection is described by a sample of that size


class Crowd:
    """Two or more texts. The last axis of every array is the kernel."""

    def __init__(
        self, cosines: Sequence[np.ndarray], lengths: np.ndarray, own: np.ndarray, familiarity: float
    ) -> None:
        """`cosines` has a table of shape (texts, texts) for each kernel, and `own` is from
        `self_similarities`."""
        self._cosines, self._log_lengths = cosines, np.log(lengths, dtype=np.float32)
        count, self._familiarity = min(len(lengths), _MOST_TEXTS), familiarity
        self.sample = sample = np.random.default_rng(0).permutation(len(lengths))[:count]
        # Each text meets all of the sample but itself, or but the last.
        others = np.where(sample[:-1] == np.arange(len(lengths))[:, None], sample[-1], sample[:-1])
        rows = self._between(np.arange(len(lengths))[:, None], others)
        # Quantiles, since any share of the highest cosines may be of one writer.
        self._floor, self._level, ceiling = np.quantile(rows, [0.15, 0.5, 0.9], (0, 1)).astype(np.float32)
        trust = (count - 2) / (count + 4)
        self._levels = self._level + trust * (np.median(rows, 1) - self._level)
        residuals = rows - self._levels[:, None] - self._levels[others] + self._level
        below = (residuals.clip(max=0) ** 2).mean(1) * 2
        variance = trust * below.mean(0) + (1 - trust) * USUAL_SPREADS**2 + (USUAL_SPREADS / 10) ** 2
        self._variances = trust**2 * 0.7 * below + (1 - trust**2 * 0.7) * variance
        self._hubness = _neighbourhoods(residuals)
        self._own = own
        self._conditions = [
            np.array([count**-0.5, count**-1.0, familiarity, self._log_lengths.mean()]),
            *(self._floor, self._level - self._floor, ceiling - self._level, np.log(variance), own.mean(0)),
        ]

    def measures(self, first: np.ndarray, second: np.ndarray) -> Measures:
        """Of the pairs that the two arrays of places make when broadcast."""
        cosines = self._between(first, second)
        levels = self._levels[first] + self._levels[second] - 2 * self._level
        above, room = cosines - self._level, 1 - self._level.clip(max=0.8)
        spreads = np.sqrt((self._variances[first] + self._variances[second]) / 2)
        hubness = [ranks[first] + ranks[second] for ranks in self._hubness]
        own = self._own[first], self._own[second]
        scores = [
            *(score / room for score in (above, levels, *hubness)),
            *(score / spreads for score in (above - levels, *hubness)),
            cosines * self._familiarity,
        ]
        one, other = self._log_lengths[first][..., None], self._log_lengths[second][..., None]
        lengths = np.minimum(one, other), np.maximum(one, other)
        return Measures.of(scores, [*lengths, *self._conditions, np.minimum(*own), np.maximum(*own)])

    def _between(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        return np.stack([table[first, second] for table in self._cosines], -1, dtype=np.float32)


def excess_over_strangers(log_ratios: np.ndarray) -> float:
    """How far a table's lower ratios lie above what strangers' can, as they may in a kind of text that no
    trial had. Strangers' true ratios average 1, so if their logs are normal, the mean is -variance / 2."""
    if len(log_ratios) < _FEWEST_FOR_EXCESS:
        return 0.0
    low, middle = np.quantile(
        log_ratios[np.triu_indices(len(log_ratios), 1)].astype(np.float64), _LOWER_SHARES
    )
    spread = (middle - low) / np.diff(ndtri(_LOWER_SHARES)).item()
    return max(middle - spread * ndtri(_LOWER_SHARES[1]) + min(spread, _WIDEST) ** 2 / 2, 0.0)


def _neighbourhoods(residuals: np.ndarray) -> np.ndarray:
    """Each text's mean over its nearest few, and over the next few, who more often share only a topic."""
    ordered = -np.sort(-residuals, 1)
    ordered = np.pad(ordered, [(0, 0), (0, max(_RANKS[-1] - ordered.shape[1], 0)), (0, 0)], "edge")
    return np.stack([ordered[:, start:end].mean(1) for start, end in pairwise(_RANKS)])
