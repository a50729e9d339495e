"""Finds changes with one document network. A long document is read in overlapping windows."""

from collections.abc import Callable, Mapping, Sequence
from itertools import compress, pairwise

import numpy as np
from scipy.special import expit

from pan_common.artifacts.weights import assign
from pan_common.encoder.encoder import Encoder
from pan_common.runtime.choice import Runtime
from pan_common.runtime.loading import keras_forward
from pan_common.text.typography import uniform
from pan_style.data.layouts import TASKS
from pan_style.networks.decoding.decision_rule import ANY_DOCUMENT, PAN_TASK, DecisionRule
from pan_style.networks.decoding.partitions import best_partition
from pan_style.networks.decoding.single_cut import cut_scores, one_hot_cut
from pan_style.networks.document.config import Layers
from pan_style.networks.document.features import (
    WINDOW,
    Centring,
    FeatureStatistics,
    Window,
    padded_size,
    spread,
    stack,
)
from pan_style.networks.document.members import members_in
from pan_style.networks.document.numpy_network import NumpyNetwork
from pan_style.results import Analysis

_SURE_CHANGE = 0.75
_SAMPLE = 5  # units that stand for an author or a stretch of a long document

Vectors = dict[str, np.ndarray]


class Reader:
    def __init__(
        self,
        layers: Layers,
        weights: Mapping[str, np.ndarray],
        encoder: Encoder | None,
        runtime: Runtime,
    ) -> None:
        self._statistics = FeatureStatistics.from_weights(weights)
        in_task = DecisionRule.from_weights(weights, PAN_TASK)
        self._decisions: dict[str | None, DecisionRule] = {
            None: DecisionRule.from_weights(weights, ANY_DOCUMENT),
            **dict.fromkeys(compress(TASKS, weights["known_tasks"]), in_task),
        }
        self._bert: tuple[Encoder, Centring] | None = None
        if encoder:
            self._bert = encoder, Centring.from_weights(weights)

        bert_shape = self._bert and self._bert[1].shape
        self._members = [
            _in_keras(layers, own, bert_shape) if runtime is Runtime.REFERENCE else NumpyNetwork(layers, own)
            for own in members_in(weights)
        ]

    def analyse(
        self, documents: Sequence[Sequence[str]], max_authors: int | None, task: str | None
    ) -> list[Analysis]:
        task = self._if_learnt(task)
        vectors = self._encode([unit for units in documents for unit in units])
        return [
            (self._decode if len(units) <= WINDOW else self._decode_long)(units, vectors, max_authors, task)
            for units in documents
        ]

    def similarity(self, units: Sequence[str], task: str | None) -> np.ndarray:
        """More units than a window holds are compared half a window against half a window."""
        task, vectors = self._if_learnt(task), self._encode(units)
        pieces = np.array_split(np.arange(len(units)), -(-len(units) // (WINDOW // 2)))
        chosen = [np.concatenate([a, b]) for i, a in enumerate(pieces) for b in pieces[i + 1 :]] or pieces
        total, times = np.zeros((2, len(units), len(units)))
        for indices in chosen:
            grid = self._grid([units[i] for i in indices], vectors, task)
            total[np.ix_(indices, indices)] += expit(-self._decisions[task].calibrated(grid))
            times[np.ix_(indices, indices)] += 1
        return np.maximum(total / times, np.eye(len(units)))

    def _if_learnt(self, task: str | None) -> str | None:
        return task if task in self._decisions else None

    def _decode(
        self, units: Sequence[str], vectors: Vectors, max_authors: int | None, task: str | None
    ) -> Analysis:
        grid, decisions = self._grid(units, vectors, task), self._decisions[task]
        authors: tuple[int, ...] = ()
        if max_authors:
            partitions = decisions.partitions(grid, max_authors, task)
            authors = best_partition(*partitions, decisions.sharpness, decisions.late_bonus)
        changes = np.diff(authors) != 0 if authors else decisions.changes(grid)
        probabilities = tuple(decisions.probabilities(grid).tolist())
        cut = one_hot_cut(cut_scores(decisions.calibrated(grid)))
        return Analysis(probabilities, tuple(changes.astype(int).tolist()), authors, cut)

    def _decode_long(
        self, units: Sequence[str], vectors: Vectors, max_authors: int | None, task: str | None
    ) -> Analysis:
        """Each boundary is decided by the window that has it nearest its middle."""
        starts = np.array([*range(0, len(units) - WINDOW, WINDOW // 2), len(units) - WINDOW])
        grids = [self._grid(units[start : start + WINDOW], vectors, task) for start in starts]
        decisions = self._decisions[task]
        boundaries = np.arange(len(units) - 1)
        nearest_window = np.searchsorted((starts[:-1] + starts[1:] + WINDOW) / 2, boundaries + 1)
        cells = nearest_window, boundaries - starts[nearest_window]
        probabilities = np.array([decisions.probabilities(grid) for grid in grids])[cells]
        changes = np.array([decisions.changes(grid) for grid in grids])[cells]
        cut = one_hot_cut(np.array([cut_scores(decisions.calibrated(grid)) for grid in grids])[cells])
        authors: tuple[int, ...] = ()
        if max_authors:
            authors = self._number_stretches(units, changes, probabilities, vectors, max_authors)
            changes = np.diff(authors) != 0
        return Analysis(tuple(probabilities.tolist()), tuple(changes.astype(int).tolist()), authors, cut)

    def _number_stretches(
        self,
        units: Sequence[str],
        changes: np.ndarray,
        probabilities: np.ndarray,
        vectors: Vectors,
        max_authors: int,
    ) -> tuple[int, ...]:
        """Shows the network each stretch after a sample of every author so far, so that one who returns is
        known at any distance. A doubtful change that the wider view does not bear out is dropped."""
        written: list[list[str]] = []
        authors: list[int] = []
        for start, end in pairwise([0, *(np.flatnonzero(changes) + 1), len(units)]):
            stretch, author = units[start:end], 0
            if written:
                samples = [spread(own, _SAMPLE) for own in (*written, stretch)]
                grid = self._grid([unit for sample in samples for unit in sample], vectors, None)
                against = np.split(grid[-len(samples[-1]) :].mean(0), np.cumsum([len(s) for s in samples]))
                distances = [
                    float(self._decisions[None].calibrated(part.mean())) for part in against[: len(written)]
                ]
                if probabilities[start - 1] >= _SURE_CHANGE:
                    distances[authors[-1] - 1] = np.inf
                is_new = min(distances) > 0 and len(written) < max_authors
                author = len(written) if is_new else int(np.argmin(distances))
            if author == len(written):
                written.append([])
            written[author] += stretch
            authors += [author + 1] * len(stretch)
        return tuple(authors)

    def _encode(self, units: Sequence[str]) -> Vectors:
        if not self._bert:
            return {}
        encoder, centring = self._bert
        return dict(
            zip(units, centring.apply(encoder.encode([uniform(unit) for unit in units])), strict=True)
        )

    def _grid(self, units: Sequence[str], vectors: Vectors, task: str | None) -> np.ndarray:
        bert = {"bert": np.array([vectors[unit] for unit in units])} if vectors else {}
        window = self._statistics.describe(units) | bert
        return np.mean([network(window, task) for network in self._members], 0)


def _in_keras(
    layers: Layers, weights: Mapping[str, np.ndarray], bert_shape: tuple[int, int] | None
) -> Callable[[Window, str | None], np.ndarray]:
    from pan_style.networks.document.network import build_network

    forward = keras_forward(assign(build_network(layers, bert_shape), weights))

    def log_odds(window: Window, task: str | None) -> np.ndarray:
        units = len(window["surface"])
        return forward(stack([window], [task], padded_size(units)))[0, :units, :units]

    return log_odds
