"""The kinds of text that an embedding learnt from in one language, and how like them a text is."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pan_common.embedding.rates import Rates, length_basis

SIGNS = ("distance", "shortfall", "displacement")
"""Of novelty: how far a text lies from a kind, how little it shows of what sets that kind apart, and how far
it lies from it in the directions of the other kinds."""


@dataclass(frozen=True)
class Kinds:
    corpora: np.ndarray
    """The number of each kind's corpus."""

    columns: np.ndarray
    """The commonest habits, which are all that is looked at."""

    scale: np.ndarray
    axes: np.ndarray
    shrinkage: np.ndarray
    """These three whiten the variation within a kind."""

    means: np.ndarray
    """Whitened: shape (kinds * terms, columns), for the terms of `length_terms`."""

    usual: np.ndarray
    """The signs of a kind's own texts: shape (kinds, knots, signs)."""

    spread: np.ndarray
    """Their standard deviations: shape (kinds, signs)."""

    @cached_property
    def _gram(self) -> np.ndarray:
        means = self.means.reshape(-1, self.means.shape[-1])
        return means @ means.T

    def whiten(self, rates: Rates) -> np.ndarray:
        scaled = rates.roots[:, self.columns] * self.scale
        return scaled - (scaled @ self.axes.T * self.shrinkage) @ self.axes

    def signs(self, whitened: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        """Shape (passages, kinds, signs)."""
        terms, count = length_terms(lengths).astype(np.float64), len(self.corpora)
        means = self.means.reshape(-1, whitened.shape[1])
        gram = self._gram.reshape(count, terms.shape[1], count, -1)
        # Every product is taken from these two, at each passage's length.
        with_mean = np.einsum("pkt,pt->pk", (whitened @ means.T).reshape(len(terms), count, -1), terms)
        between = np.tensordot(terms[:, :, None] * terms[:, None], gram, ((1, 2), (1, 3)))
        own = np.einsum("pkk->pk", between)

        distance = np.vecdot(whitened, whitened)[:, None] - 2 * with_mean + own
        toward = with_mean[:, None] - with_mean[..., None] + own[..., None] - between  # from kind k to kind l
        apart = own[:, None] + own[..., None] - 2 * between
        signature = own - 2 * between.mean(-1) + between.mean((1, 2))[:, None]
        return np.stack(
            [
                np.log(distance.clip(1e-3)),
                toward.mean(-1) / signature.clip(1e-3),
                np.log((toward**2 / apart.clip(1e-3)).mean(-1) + 1e-3),
            ],
            -1,
        )

    def likeness(self, rates: Rates) -> np.ndarray:
        """For each passage and kind, the distance and then the signs in standard deviations of that kind."""
        signs = self.signs(self.whiten(rates), rates.lengths)
        usual = np.einsum("pn,kns->pks", length_basis(rates.lengths), self.usual)
        return np.concatenate([signs[..., :1], (signs - usual) / self.spread], -1)


def nearest(likeness: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """From rows of `Kinds.likeness`, each one's nearest kind and its signs of novelty there."""
    kind = likeness[..., 0].argmin(-1)
    return kind, likeness[np.arange(len(kind)), kind, 1:]


def length_terms(lengths: np.ndarray) -> np.ndarray:
    """A parabola: one kind has too few texts for a mean at each knot."""
    return np.vander(np.log(lengths / 2200), 3).astype(np.float32)
