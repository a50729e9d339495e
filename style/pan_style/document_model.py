"""Finds changes with the document network. A long document is read in overlapping windows."""

from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
from scipy.special import expit

from pan_common.encoder import Encoder
from pan_common.model_folder import ModelFolder
from pan_common.runtime import Runtime, load_network
from pan_common.typography import uniform
from pan_common.weights import assign
from pan_style.decisions import Decisions
from pan_style.decoding import best_partition, cut_scores, likely_partitions, one_hot_cut
from pan_style.evidence import WINDOW, Statistics, Whitening, Window, padded_size, stack
from pan_style.results import Analysis

if TYPE_CHECKING:
    import keras

_SAMPLE = 5  # units that stand for an author or a stretch of a long document

Vectors = dict[str, np.ndarray]


class DocumentModel:
    def __init__(self, model: ModelFolder, runtime: Runtime) -> None:
        self._statistics = Statistics.from_weights(model.weights)
        self._decisions = Decisions.from_weights(model.weights)
        self._bert: tuple[Encoder, Whitening] | None = None
        if "encoder" in model.recipe:
            whitening = Whitening(model.weights["bert_mean"], model.weights["bert_axes"])
            self._bert = Encoder(model.encoder, runtime), whitening

        def build() -> "keras.Model":
            from pan_style.document_network import build_network

            return assign(
                build_network(model.recipe["layers"], self._bert and self._bert[1].shape), model.weights
            )

        self._network = load_network(model.fingerprint, build, runtime)

    def analyse(self, documents: Sequence[Sequence[str]], max_authors: int | None) -> list[Analysis]:
        vectors = self._encode([unit for units in documents for unit in units])
        short = iter(self._grids([units for units in documents if len(units) <= WINDOW], vectors))
        return [
            self._decode(next(short), max_authors)
            if len(units) <= WINDOW
            else self._decode_long(units, vectors, max_authors)
            for units in documents
        ]

    def similarity(self, units: Sequence[str]) -> np.ndarray:
        """More units than a window holds are compared half a window against half a window."""
        pieces = np.array_split(np.arange(len(units)), -(-len(units) // (WINDOW // 2)))
        chosen = [np.concatenate([a, b]) for i, a in enumerate(pieces) for b in pieces[i + 1 :]] or pieces
        total, times = np.zeros((2, len(units), len(units)))
        grids = self._grids([[units[i] for i in indices] for indices in chosen], self._encode(units))
        for indices, grid in zip(chosen, grids, strict=True):
            total[np.ix_(indices, indices)] += expit(-self._decisions.calibrated(grid))
            times[np.ix_(indices, indices)] += 1
        return np.maximum(total / times, np.eye(len(units)))

    def _decode(self, grid: np.ndarray, max_authors: int | None) -> Analysis:
        decisions = self._decisions
        apart, changes = decisions.calibrated(grid), decisions.changes(grid)
        authors: tuple[int, ...] = ()
        if max_authors:
            partitions = likely_partitions(apart, changes, max_authors)
            authors = best_partition(*partitions, decisions.sharpness, decisions.late_bonus)
        probabilities = tuple(decisions.probabilities(grid).tolist())
        return Analysis(
            probabilities, tuple(changes.astype(int).tolist()), authors, one_hot_cut(cut_scores(apart))
        )

    def _decode_long(self, units: Sequence[str], vectors: Vectors, max_authors: int | None) -> Analysis:
        """Each boundary is judged by the window that has it nearest its middle."""
        starts = np.array([*range(0, len(units) - WINDOW, WINDOW // 2), len(units) - WINDOW])
        grids = self._grids([units[start : start + WINDOW] for start in starts], vectors)
        boundaries = np.arange(len(units) - 1)
        judges = np.searchsorted((starts[:-1] + starts[1:] + WINDOW) / 2, boundaries + 1)
        cells = judges, boundaries - starts[judges]
        probabilities = np.array([self._decisions.probabilities(grid) for grid in grids])[cells]
        changes = np.array([self._decisions.changes(grid) for grid in grids])[cells]
        cut = one_hot_cut(np.array([cut_scores(self._decisions.calibrated(grid)) for grid in grids])[cells])
        authors: tuple[int, ...] = ()
        if max_authors:
            authors = self._number_stretches(units, changes, vectors, max_authors)
            changes = np.diff(authors) != 0
        return Analysis(tuple(probabilities.tolist()), tuple(changes.astype(int).tolist()), authors, cut)

    def _number_stretches(
        self, units: Sequence[str], changes: np.ndarray, vectors: Vectors, max_authors: int
    ) -> tuple[int, ...]:
        """Shows the network each stretch after a sample of every author so far, so that one who returns is
        known at any distance. A change that the wider view does not bear out is dropped."""
        written: list[list[str]] = []
        authors: list[int] = []
        for start, end in pairwise([0, *(np.flatnonzero(changes) + 1), len(units)]):
            stretch, author = units[start:end], 0
            if written:
                samples = [_spread(own, _SAMPLE) for own in (*written, stretch)]
                grid = self._grids([[unit for sample in samples for unit in sample]], vectors)[0]
                against = np.split(grid[-len(samples[-1]) :].mean(0), np.cumsum([len(s) for s in samples]))
                distances = [self._decisions.calibrated(part.mean()) for part in against[: len(written)]]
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
        encoder, whitening = self._bert
        return dict(
            zip(units, whitening.apply(encoder.encode([uniform(unit) for unit in units])), strict=True)
        )

    def _grids(self, windows: Sequence[Sequence[str]], vectors: Vectors) -> list[np.ndarray]:
        """One window at a time: the runtime keeps memory for every shape of batch that it has seen."""
        batches = (stack([self._describe(units, vectors)], padded_size(len(units))) for units in windows)
        return [
            self._network(batch)[0, : len(units), : len(units)]
            for units, batch in zip(windows, batches, strict=True)
        ]

    def _describe(self, units: Sequence[str], vectors: Vectors) -> Window:
        bert = {"bert": np.array([vectors[unit] for unit in units])} if vectors else {}
        return self._statistics.describe(units) | bert


def _spread(units: Sequence[str], count: int) -> list[str]:
    return [units[index] for index in np.linspace(0, len(units) - 1, min(count, len(units))).astype(int)]
