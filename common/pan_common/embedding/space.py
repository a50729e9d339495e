"""The embedding of one language. It is a few matrix products, so NumPy runs it wherever it is used."""

from dataclasses import dataclass
from functools import cached_property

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

    # These work in place, since each new array of this size costs as much as a step on it.

    def standardise(self, rates: Rates) -> np.ndarray:
        standard = length_basis(rates.lengths) @ self.length_means
        np.subtract(rates.roots, standard, out=standard)
        standard *= self.scale
        return standard

    def saturate(self, standard: np.ndarray) -> np.ndarray:
        saturated = standard / self.saturation
        np.tanh(saturated, out=saturated)
        saturated *= self.saturation
        return saturated

    def tune(self, saturated: np.ndarray) -> np.ndarray:
        tuned = saturated @ self.tuned_down.T @ self.tuned_up
        np.subtract(saturated, tuned, out=tuned)
        tuned *= self.tuned_gain
        return tuned

    def removed(self, nuisance: np.ndarray) -> np.ndarray:
        """What whitening takes from passages, given their products with the nuisance axes."""
        return (nuisance * self.shrinkage) @ self.nuisance_axes

    @cached_property
    def whitening_loss(self) -> np.ndarray:
        """Between two passages' nuisances, it gives what whitening takes from their product."""
        overlaps = self.shrinkage[:, None] * (self.nuisance_axes @ self.nuisance_axes.T) * self.shrinkage
        return 2 * np.diag(self.shrinkage) - overlaps

    def project(self, rates: Rates) -> np.ndarray:
        """Shape (passages, parts, habits)."""
        standard = self.standardise(rates)
        whitened = standard - self.removed(standard @ self.nuisance_axes.T)
        return np.stack([whitened, self.tune(self.saturate(standard))], 1)
