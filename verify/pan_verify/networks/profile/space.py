"""A space in which one author's passages lie close together, whatever their topic and length.

Within-class covariance normalisation (WCCN), at several strengths, shrinks the directions in which one
author's texts differ. A cohort of other authors gives the statistics for score normalisation.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from pan_common.embedding.rates import LONGEST_PASSAGE, SHORTEST_PASSAGE, unit_length

BAND_STARTS = 0, 2, 8, 32  # among the directions in which the cohort's authors differ most
_KNOTS = np.linspace(np.log(SHORTEST_PASSAGE), np.log(LONGEST_PASSAGE), 6)
_NEAREST_SHARE = 0.08  # of the cohort


@dataclass(frozen=True)
class Profiles:
    """Passages as a space sees them. Each array begins with the axes (passages, strengths)."""

    directions: np.ndarray
    coordinates: np.ndarray
    """Along the banded axes."""

    quality: np.ndarray
    """Its cohort statistics, norm and self-similarity, which decide how much a similarity to it means."""

    powers: np.ndarray
    """The passage's mean square and, if its halves were measured, the part of that which is chance."""

    @property
    def self_similarity(self) -> np.ndarray:
        """The cosine of each passage's two halves, at the last strength."""
        return self.quality[:, -1, -1:]

    @classmethod
    def joined(cls, parts: Sequence["Profiles"]) -> "Profiles":
        return cls(*(np.concatenate([getattr(part, f.name) for part in parts]) for f in fields(cls)))

    def __getitem__(self, rows: np.ndarray | slice) -> "Profiles":
        return Profiles(*(getattr(self, f.name)[rows] for f in fields(self)))

    def means(self, counts: list[int]) -> "Profiles":
        """Of runs of passages. Directions are left short, so that long texts score as their parts do."""
        starts, sizes = np.cumsum([0, *counts[:-1]]), np.array(counts, np.float32)[:, None, None]
        return Profiles(*(np.add.reduceat(getattr(self, f.name), starts) / sizes for f in fields(self)))


@dataclass(frozen=True)
class Space:
    length_means: np.ndarray
    """The mean passage at each of several lengths."""

    scale: np.ndarray
    view_starts: np.ndarray
    nuisance_axes: np.ndarray
    """The directions in which one author's texts differ most."""

    shrinkage: np.ndarray
    """For each strength, how much of each nuisance axis is removed. Long texts bear more."""

    cohort: np.ndarray
    """For each strength, the directions of reference authors, in 8 bits."""

    cohort_axes: np.ndarray
    """From similarities to the cohort to coordinates along the banded axes."""

    @classmethod
    def from_weights(cls, weights: Mapping[str, np.ndarray], name: str) -> "Space":
        return cls(*(weights[f"{name}/{field.name}"] for field in fields(cls)))

    @cached_property
    def _axes(self) -> np.ndarray:
        return self.nuisance_axes.astype(np.float32)

    @cached_property
    def _cohort(self) -> np.ndarray:
        return unit_length(self.cohort.astype(np.float32))

    def standardise(self, vectors: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        return (vectors - length_basis(lengths) @ self.length_means) * self.scale

    def wccn(self, standard: np.ndarray) -> np.ndarray:
        """Shape (strengths, passages, width)."""
        return standard - (standard @ self._axes.T * self.shrinkage[:, None]) @ self._axes

    def profiles(self, measured: np.ndarray, lengths: np.ndarray) -> Profiles:
        """`measured` has for each passage a row for the whole, and perhaps one for each half."""
        normalised = self.wccn(self.standardise(measured[:, 0], lengths))
        directions = unit_length(normalised)
        similarities = directions @ self._cohort.transpose(0, 2, 1)
        coordinates = similarities @ self.cohort_axes
        nearest = np.sort(similarities)[..., -max(round(_NEAREST_SHARE * similarities.shape[-1]), 1) :]
        powers = [np.mean(normalised**2, -1) + 1e-6]
        quality = [nearest.mean(-1), np.log(powers[0])]
        quality += list(np.moveaxis(np.add.reduceat(coordinates**2, BAND_STARTS, -1), -1, 0))
        if measured.shape[1] > 1:
            first, second = (self.wccn(self.standardise(measured[:, h], lengths / 2)) for h in (1, 2))
            powers.append(np.mean((first - second) ** 2, -1) / 4 + 1e-6)
            quality.append(np.vecdot(unit_length(first), unit_length(second)))
        arrays = directions, coordinates, np.stack(quality, -1), np.stack(powers, -1)
        return Profiles(*(array.swapaxes(0, 1) for array in arrays))

    def compare(self, first: Profiles, second: Profiles) -> tuple[np.ndarray, np.ndarray]:
        """For each pair its similarities and quality measures. Neither depends on the order of the two."""
        by_view = np.add.reduceat(first.directions * second.directions, self.view_starts, -1)
        by_band = np.add.reduceat(first.coordinates * second.coordinates, BAND_STARTS, -1)
        similarities = np.concatenate([by_view, by_band], -1)
        quality = np.sort(np.stack([first.quality, second.quality], -1))
        return similarities.reshape(len(similarities), -1), quality.reshape(len(quality), -1)


def distance_ratio(first: Profiles, second: Profiles) -> np.ndarray:
    """For each pair and strength, the distance between the passages against that between their own halves.
    Any two texts of an unfamiliar genre have a high cosine, but what they share cancels in a distance."""
    power, chance = np.moveaxis(first.powers + second.powers, -1, 0)
    shared = np.vecdot(first.directions, second.directions) * np.sqrt(first.powers * second.powers)[..., 0]
    return -np.log(np.clip((power - 2 * shared) / chance, 1, 4))


def length_basis(lengths: np.ndarray) -> np.ndarray:
    """Weights that interpolate between the knots."""
    return np.stack([np.interp(np.log(lengths), _KNOTS, row) for row in np.eye(len(_KNOTS))], 1, dtype="f4")
