"""`network.py` in NumPy, for prediction. It follows that file step by step, and the tests hold it to that.

It reads one window, so nothing is padded. In the shapes, U is the window's units and W the recipe's width.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from scipy.special import erf, expit

from pan_common.io.errors import PanError
from pan_style.networks.document.config import Layers
from pan_style.networks.document.features import Window, one_hot

Array: TypeAlias = np.ndarray


@dataclass(frozen=True)
class NumpyNetwork:
    settings: Layers
    weights: Mapping[str, Array]

    def __call__(self, window: Window, task: str | None) -> Array:
        """Log odds that two units have different authors and, on the diagonal, that there are several."""
        inputs = {name: np.asarray(array, np.float32) for name, array in window.items()}
        try:
            return self._log_odds(inputs, 2 * one_hot(task))
        except (KeyError, ValueError) as error:
            raise PanError(f"The model is damaged: its weights do not fit its recipe ({error}).") from error

    def _log_odds(self, window: Window, task: Array) -> Array:
        settings, dense = self.settings, self._dense
        surface = window["surface"] * settings.stylometry
        position = np.arange(len(surface), dtype=np.float32)
        offset = np.abs(position[:, None] - position)[..., None]  # (U, U, 1)

        # A vector for each unit, and similarities for each pair.
        units = dense("units", _gelu(dense("habits", surface)))  # (U, W)
        compared = _joined(3 * window["lexical"] * settings.stylometry, *self._cosines("habit", surface))
        if "bert" in window:
            meaning, related = self._read_bert(window["bert"])
            units += dense("bert_units", meaning)

        # The grid of pairs, with each unit in its context.
        cells = [compared, np.abs(units[:, None] - units), units[:, None] * units]
        units = units + task @ self.weights["task_units/0"]
        if settings.context:
            in_order = self._lstm("forward_lstm", units), self._lstm("backward_lstm", units[::-1])[::-1]
            size = np.full((len(units), 1), np.log(len(units)), np.float32)
            units = _joined(units, *in_order, _mean_by_row(_without_diagonal(compared)), size)
            cells += [1 / (1 + offset), np.minimum(offset, 2) - 1, np.log1p(offset) / 2]
        grid = dense("cells", _joined(*cells))  # (U, U, W)
        grid += dense("rows", units)[:, None] + dense("columns", units)
        if "bert" in window:
            usual = _mean_by_row(_without_diagonal(related)) * settings.context
            grid += dense("bert_cells", _joined(related, related - usual[:, None], related - usual))

        # Residual blocks over the grid.
        for index in range(settings.rounds):
            grid += task @ self.weights[f"round{index}_task/0"]
            grid += self._refine(f"round{index}", grid)

        # The two outputs, in one matrix.
        grid = self._normalized("last_norm", grid)
        pairs = dense("pairs", grid + grid.transpose(1, 0, 2))[..., 0]  # (U, U)
        others = _without_diagonal(grid)
        summary = _joined(_mean_by_row(others).mean(0), others.max(0).max(0))  # (2W,)
        np.fill_diagonal(pairs, dense("several", _gelu(dense("summary", summary))))
        return pairs

    def _read_bert(self, bert: Array) -> tuple[Array, Array]:
        by_layer, flat = list(bert.transpose(1, 0, 2)), bert.reshape(len(bert), -1)
        centred = [vectors - vectors.mean(0) for vectors in by_layer]
        related = [4 * _cosines(vectors) for vectors in by_layer + centred * self.settings.context]
        return _gelu(self._dense("meaning", flat)), _joined(*related, *self._cosines("meaning", flat))

    def _refine(self, name: str, grid: Array) -> Array:
        def dense(part: str, x: Array) -> Array:
            return self._dense(f"{name}_{part}", x)

        grid = self._normalized(f"{name}_norm", grid)
        if not self.settings.context:
            return dense("out", np.maximum(dense("mix", grid), 0))
        links = _without_diagonal(np.tanh(dense("links", grid))).transpose(2, 0, 1).copy()  # (W/3, U, U)
        triangles = (links @ links.transpose(0, 2, 1)).transpose(1, 2, 0) * max(len(grid) - 1, 1) ** -0.5
        around = self._convolved(f"{name}_conv", _without_diagonal(dense("near", grid)))  # (U, U, W/3)
        others = _without_diagonal(grid)
        means = _mean_by_row(others)
        pooled = _joined(means, others.max(1))  # (U, 2W); the diagonal's zeros stand in for the ReLU
        mixed = dense("mix", _joined(grid, triangles, around))
        mixed += (dense("row", pooled) + dense("all", means.mean(0)))[:, None]
        mixed += dense("column", pooled)
        return dense("out", np.maximum(mixed, 0, out=mixed))

    def _cosines(self, name: str, vectors: Array) -> list[Array]:
        return [2 * _cosines(self._dense(f"{name}_space{index}", vectors)) for index in range(2)]

    def _dense(self, name: str, x: Array) -> Array:
        found = x.reshape(-1, x.shape[-1]) @ self.weights[f"{name}/0"]
        found += self.weights[f"{name}/1"]
        return found.reshape(*x.shape[:-1], -1)

    def _normalized(self, name: str, grid: Array) -> Array:
        rows = grid.reshape(-1, grid.shape[-1])
        averaging = np.full((rows.shape[1], 1), 1 / rows.shape[1], np.float32)  # far quicker than `mean`
        rows = rows - rows @ averaging
        rows /= np.sqrt((rows * rows) @ averaging + 1e-3)
        rows *= self.weights[f"{name}/0"]
        rows += self.weights[f"{name}/1"]
        return rows.reshape(grid.shape)

    def _convolved(self, name: str, grid: Array) -> Array:
        """3 × 3, with zeros beyond the edges."""
        size, kernel = len(grid), self.weights[f"{name}/0"]
        padded = np.zeros((size + 2, size + 2, grid.shape[-1]), np.float32)
        padded[1:-1, 1:-1] = grid
        patches = _joined(*(padded[i : i + size, j : j + size] for i in range(3) for j in range(3)))
        found = patches.reshape(size * size, -1) @ kernel.reshape(-1, kernel.shape[-1])
        return found.reshape(size, size, -1) + self.weights[f"{name}/1"]

    def _lstm(self, name: str, steps: Array) -> Array:
        kernel, recurrent, bias = (self.weights[f"{name}/{index}"] for index in range(3))
        state = memory = np.zeros(len(recurrent), np.float32)
        states = []
        for given in steps @ kernel + bias:
            gates = (given + state @ recurrent).reshape(4, -1)
            entering, forgetting, _, leaving = expit(gates)
            memory = forgetting * memory + entering * np.tanh(gates[2])
            state = leaving * np.tanh(memory)
            states.append(state)
        return np.array(states)


def _joined(*parts: Array) -> Array:
    return np.concatenate(parts, -1)


def _gelu(x: Array) -> Array:
    return x * (1 + erf(x * 0.5**0.5)) / 2


def _cosines(vectors: Array) -> Array:
    vectors = vectors / np.sqrt((vectors * vectors).sum(-1, keepdims=True) + 1e-3)
    return (vectors @ vectors.T)[..., None]


def _without_diagonal(grid: Array) -> Array:
    others = grid.copy()
    others.reshape(len(grid) ** 2, -1)[:: len(grid) + 1] = 0
    return others


def _mean_by_row(others: Array) -> Array:
    """Of a grid whose diagonal is 0, and does not count."""
    return np.full(len(others), 1 / max(len(others) - 1, 1), np.float32) @ others
