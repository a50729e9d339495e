"""The heads of attribution and grouping. They are a few matrix products over millions of pairs, so NumPy
runs them; `network.py` is their Keras form."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

USUAL_SPREADS = np.array([0.02, 0.02, 0.005], np.float32)
"""Of strangers' cosines, for each kernel."""

MOST_FROM_RARE_WORDS = float(np.log(10))
"""Rare words are often a topic's, so they move a likelihood ratio by this much at most."""

ATTRIBUTION, GROUPING, OWN_NGRAMS = "attribution", "grouping", "_by_own_ngrams"
"""A head's name is one of the first two, and ends in the third if it serves where there is no embedding."""

MEASURES = "style", "rare_words", "conditions"


class Measures(NamedTuple):
    """Of pairs. Each array has one more axis than the pairs have."""

    style: np.ndarray
    rare_words: np.ndarray
    conditions: np.ndarray

    @classmethod
    def of(cls, scores: Sequence[np.ndarray], conditions: Sequence[np.ndarray]) -> "Measures":
        """The first score has the whole shape, and all have the kernel as their last axis."""

        def joined(arrays: Sequence[np.ndarray]) -> np.ndarray:
            whole = [np.broadcast_to(array, (*scores[0].shape[:-1], array.shape[-1])) for array in arrays]
            return np.concatenate(whole, -1, dtype=np.float32)

        style, rare_words = (
            [score[..., kernels] for score in scores] for kernels in (np.s_[:-1], np.s_[-1:])
        )
        return cls(joined(style), joined(rare_words), joined(conditions))


@dataclass(frozen=True)
class Head:
    weights: Mapping[str, np.ndarray]
    name: str

    def log_ratios(self, measures: Measures) -> np.ndarray:
        """Linear in the scores, which it weighs by a bounded function of the conditions."""
        style, rare_words, conditions = (array.reshape(-1, array.shape[-1]) for array in measures)
        # It never saw conditions outside this range.
        condition = np.tanh(self._dense("condition", conditions.clip(*self.weights[f"{self.name}_range"])))
        weights = np.logaddexp(0, self._dense("weights", condition))
        by_style = np.vecdot(self._dense("style", style), weights[:, 1:])
        by_rare_words = np.tanh(self._dense("rare_words", rare_words)[:, 0] * weights[:, 0])
        found = by_style + MOST_FROM_RARE_WORDS * by_rare_words + self._dense("offset", condition)[:, 0]
        return found.reshape(measures.style.shape[:-1])

    def _dense(self, layer: str, inputs: np.ndarray) -> np.ndarray:
        return inputs @ self.weights[f"{self.name}_{layer}/0"] + self.weights[f"{self.name}_{layer}/1"]
