"""Turns a window of units into the document network's inputs, with statistics fitted in training."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields

import numpy as np

from pan_style.data.layouts import TASKS
from pan_style.networks.document.lexical import LEXICAL_WIDTH, fit_rarity, lexical_features
from pan_style.networks.document.surface import as_typed, surface_features

WINDOW = 32  # units that the network sees at once; its cost grows with their square
PADDED_SIZES = (6, 10, 16, 24, WINDOW)

Window = dict[str, np.ndarray]


@dataclass(frozen=True)
class FeatureStatistics:
    rarity: np.ndarray
    surface_mean: np.ndarray
    surface_scale: np.ndarray

    @classmethod
    def fit(cls, units: Sequence[str]) -> "FeatureStatistics":
        typed = [as_typed(unit) for unit in units]
        surface = np.array([surface_features(unit) for unit in typed])
        # The floor keeps a rare symbol from outweighing everything else when it does occur.
        return cls(fit_rarity(typed), surface.mean(0), surface.std(0) + 0.03)

    @classmethod
    def from_weights(cls, weights: Mapping[str, np.ndarray]) -> "FeatureStatistics":
        return cls(*(weights[field.name] for field in fields(cls)))

    def describe(self, units: Sequence[str]) -> Window:
        typed = [as_typed(unit) for unit in units]
        surface = (
            np.array([surface_features(unit) for unit in typed]) - self.surface_mean
        ) / self.surface_scale
        return {"surface": surface.clip(-6, 6), "lexical": lexical_features(typed, self.rarity)}

    def describe_flat(self, windows: Sequence[Sequence[str]]) -> list[np.ndarray]:
        """For the training cache: each window's arrays, one after the other."""
        return [
            np.concatenate([*self.describe(units).values()], axis=None, dtype=np.float16) for units in windows
        ]


@dataclass(frozen=True)
class Centring:
    """Each BERT layer's mean token vector, less the usual one. Whitening it too would blur its cosines."""

    bert_mean: np.ndarray
    bert_scale: np.ndarray

    @classmethod
    def fit(cls, vectors: np.ndarray, layers: int) -> "Centring":
        by_layer = vectors.reshape(len(vectors), layers, -1).astype(np.float32)
        return cls(by_layer.mean(0), np.sqrt(by_layer.var(0).mean(1, keepdims=True) + 1e-9))

    @classmethod
    def from_weights(cls, weights: Mapping[str, np.ndarray]) -> "Centring":
        return cls(*(weights[field.name] for field in fields(cls)))

    @property
    def shape(self) -> tuple[int, int]:
        return self.bert_mean.shape[0], self.bert_mean.shape[1]

    def apply(self, vectors: Sequence[np.ndarray]) -> np.ndarray:
        """Shape (units, layers, width)."""
        return (np.reshape(vectors, (-1, *self.shape)) - self.bert_mean) / self.bert_scale


def spread(units: Sequence[str], count: int) -> list[str]:
    return [units[index] for index in np.linspace(0, len(units) - 1, min(count, len(units))).astype(int)]


def padded_size(units: int) -> int:
    return next((size for size in PADDED_SIZES if units <= size), units)


def one_hot(task: str | None) -> np.ndarray:
    return np.array([task == known for known in TASKS], np.float32)


def stack(windows: Sequence[Window], tasks: Sequence[str | None], size: int) -> dict[str, np.ndarray]:
    """A batch, padded to `size` units. `tasks` names the PAN task of each window that has one."""
    batch = {
        name: np.zeros((len(windows), size, *array.shape[1:]), np.float32)
        for name, array in windows[0].items()
    }
    batch["lexical"] = np.zeros((len(windows), size, size, LEXICAL_WIDTH), np.float32)
    batch["present"] = np.zeros((len(windows), size), np.float32)
    batch["task"] = np.array([one_hot(task) for task in tasks])
    for row, window in enumerate(windows):
        batch["present"][row, : len(window["surface"])] = 1
        for name, array in window.items():
            batch[name][row][tuple(slice(end) for end in array.shape)] = array
    return batch
