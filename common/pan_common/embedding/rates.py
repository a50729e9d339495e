"""How often passages show each habit."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

SHORTEST_PASSAGE, LONGEST_PASSAGE = 200, 24_000  # characters
KNOTS = np.linspace(np.log(SHORTEST_PASSAGE), np.log(LONGEST_PASSAGE), 7)


class Passage(NamedTuple):
    uses: np.ndarray
    """From `Vocabulary.uses`."""

    length: int


@dataclass(frozen=True)
class Rates:
    roots: np.ndarray
    """Of the uses in 1,000 characters: shape (passages, habits). Rare and common ones get like noise."""

    lengths: np.ndarray

    @classmethod
    def of(cls, passages: Sequence[Passage], habits: int) -> "Rates":
        """Uses of a column past the last are dropped."""
        roots = np.empty((len(passages), habits), np.float32)
        for row, passage in zip(roots, passages, strict=True):
            row[:] = np.bincount(passage.uses, minlength=habits)[:habits]
            row *= 1000 / max(passage.length, 1)
        return cls(np.sqrt(roots, out=roots), np.array([max(passage.length, 1) for passage in passages]))

    @classmethod
    def in_place_of(cls, counts: np.ndarray, lengths: np.ndarray) -> "Rates":
        counts *= (1000 / lengths).astype(np.float32)[:, None]
        return cls(np.sqrt(counts, out=counts), lengths)


def length_basis(lengths: np.ndarray) -> np.ndarray:
    """Weights that interpolate between the knots. A short passage lacks most habits, so a mean needs them."""
    return np.stack([np.interp(np.log(lengths), KNOTS, row) for row in np.eye(len(KNOTS))], 1, dtype="f4")


def fit_by_length(design: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Least squares on columns that begin with `length_basis`. A knot with no passage near it follows its
    neighbour."""
    steps = np.diff(np.eye(design.shape[1])[: len(KNOTS)], axis=0)
    inverse = np.linalg.pinv(design.T @ design + 0.3 * steps.T @ steps, 1e-7)
    return (inverse @ (design.T @ values)).astype(np.float32)


def unit_length(vectors: np.ndarray) -> np.ndarray:
    return vectors / (np.sqrt(np.vecdot(vectors, vectors))[..., None] + 1e-9)
