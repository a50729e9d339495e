"""A space in which one author's passages lie close together, whatever their topic and length."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from pan_verify.measurement import LONGEST_PASSAGE, SHORTEST_PASSAGE

BAND_STARTS, BANDED_AXES = (0, 2, 8, 32), 128  # of the directions in which the cohort's authors differ most
_KNOTS = np.linspace(np.log(SHORTEST_PASSAGE), np.log(LONGEST_PASSAGE), 6)
_NEAREST_SHARE = 0.08  # of the cohort


@dataclass(frozen=True)
class Profiles:
    """Passages as a space sees them. Each array begins with the axes (passages, lenses)."""

    directions: np.ndarray
    coordinates: np.ndarray
    """Along the banded axes."""

    context: np.ndarray
    """How usual the passage is, which decides how much a likeness to it means."""

    powers: np.ndarray
    """The passage's mean square and, if its halves were measured, the part of that which is chance."""

    @property
    def coherence(self) -> np.ndarray:
        """The cosine of each passage's two halves, through the last lens."""
        return self.context[:, -1, -1:]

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
    centres: np.ndarray
    """The mean passage at each of several lengths."""

    scale: np.ndarray
    view_starts: np.ndarray
    topic_axes: np.ndarray
    """The directions in which one author's texts differ most."""

    shrinks: np.ndarray
    """For each lens, how much of each topic axis it removes. Long texts bear a stronger lens."""

    cohort: np.ndarray
    """For each lens, the directions of reference authors, in 8 bits."""

    cohort_axes: np.ndarray
    """From likenesses to the cohort to coordinates along the banded axes."""

    @classmethod
    def from_weights(cls, weights: Mapping[str, np.ndarray], name: str) -> "Space":
        return cls(*(weights[f"{name}/{field.name}"] for field in fields(cls)))

    def weights(self, name: str) -> dict[str, np.ndarray]:
        return {f"{name}/{field.name}": getattr(self, field.name) for field in fields(self)}

    @cached_property
    def _axes(self) -> np.ndarray:
        return self.topic_axes.astype(np.float32)

    @cached_property
    def _cohort(self) -> np.ndarray:
        return unit(self.cohort.astype(np.float32))

    def standardise(self, vectors: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        return (vectors - length_basis(lengths) @ self.centres) * self.scale

    def through_lenses(self, standard: np.ndarray) -> np.ndarray:
        """Shape (lenses, passages, width)."""
        return standard - (standard @ self._axes.T * self.shrinks[:, None]) @ self._axes

    def profiles(self, measured: np.ndarray, lengths: np.ndarray) -> Profiles:
        """`measured` has for each passage a row for the whole, and perhaps one for each half."""
        seen = self.through_lenses(self.standardise(measured[:, 0], lengths))
        directions = unit(seen)
        likenesses = directions @ self._cohort.transpose(0, 2, 1)
        coordinates = likenesses @ self.cohort_axes
        nearest = np.sort(likenesses)[..., -max(round(_NEAREST_SHARE * likenesses.shape[-1]), 1) :]
        powers = [np.mean(seen**2, -1) + 1e-6]
        context = [nearest.mean(-1), np.log(powers[0])]
        context += list(np.moveaxis(np.add.reduceat(coordinates**2, BAND_STARTS, -1), -1, 0))
        if measured.shape[1] > 1:
            first, second = (
                self.through_lenses(self.standardise(measured[:, h], lengths / 2)) for h in (1, 2)
            )
            powers.append(np.mean((first - second) ** 2, -1) / 4 + 1e-6)
            context.append(np.vecdot(unit(first), unit(second)))
        arrays = directions, coordinates, np.stack(context, -1), np.stack(powers, -1)
        return Profiles(*(array.swapaxes(0, 1) for array in arrays))

    def compare(self, first: Profiles, second: Profiles) -> tuple[np.ndarray, np.ndarray]:
        """For each pair its likenesses and its context. Neither depends on the order of the two."""
        by_view = np.add.reduceat(first.directions * second.directions, self.view_starts, -1)
        by_band = np.add.reduceat(first.coordinates * second.coordinates, BAND_STARTS, -1)
        likeness = np.concatenate([by_view, by_band], -1)
        context = np.sort(np.stack([first.context, second.context], -1))
        return likeness.reshape(len(likeness), -1), context.reshape(len(context), -1)


def nearness(first: Profiles, second: Profiles) -> np.ndarray:
    """For each pair and lens, the distance between the passages against that between their own halves.
    Any two texts of an unfamiliar genre have a high cosine, but what they share cancels in a distance."""
    power, chance = np.moveaxis(first.powers + second.powers, -1, 0)
    shared = np.vecdot(first.directions, second.directions) * np.sqrt(first.powers * second.powers)[..., 0]
    return -np.log(np.clip((power - 2 * shared) / chance, 1, 4))


def length_basis(lengths: np.ndarray) -> np.ndarray:
    """Weights that interpolate between the knots."""
    return np.stack([np.interp(np.log(lengths), _KNOTS, row) for row in np.eye(len(_KNOTS))], 1, dtype="f4")


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / (np.sqrt(np.vecdot(vectors, vectors))[..., None] + 1e-9)
