"""The embedding of one language. It is a few matrix products, so NumPy runs it wherever it is used."""

from dataclasses import dataclass

import numpy as np

from pan_common.embedding.rates import Rates, length_basis
from pan_common.embedding.vocabulary import Vocabulary

PARTS = ("whitened", "tuned")


@dataclass(frozen=True)
class Space:
    """The whitened part is within-class covariance normalisation, which is best on long texts. The tuned
    part starts as that and is trained contrastively; `network.py` is its Keras form."""

    vocabulary: Vocabulary
    length_means: np.ndarray
    scale: np.ndarray
    nuisance_axes: np.ndarray
    """The directions in which one author's texts, and kinds of text, differ most: shape (axes, habits)."""

    shrinkage: np.ndarray
    """How much of each is removed."""

    saturation: np.ndarray
    """The most that a habit can stand out in the tuned part, so that a topic's word cannot take it over."""

    tuned_down: np.ndarray
    tuned_up: np.ndarray
    tuned_gain: np.ndarray

    def standardise(self, rates: Rates) -> np.ndarray:
        return (rates.roots - length_basis(rates.lengths) @ self.length_means) * self.scale

    def saturate(self, standard: np.ndarray) -> np.ndarray:
        return np.tanh(standard / self.saturation) * self.saturation

    def tune(self, saturated: np.ndarray) -> np.ndarray:
        return (saturated - saturated @ self.tuned_down.T @ self.tuned_up) * self.tuned_gain

    def project(self, rates: Rates) -> np.ndarray:
        """Shape (passages, parts, habits)."""
        standard = self.standardise(rates)
        whitened = standard - (standard @ self.nuisance_axes.T * self.shrinkage) @ self.nuisance_axes
        return np.stack([whitened, self.tune(self.saturate(standard))], 1)
