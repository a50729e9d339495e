"""The document network's inputs for every training window, computed once and read from disk."""

from collections.abc import Sequence
from dataclasses import asdict, replace

import joblib
import numpy as np

from pan_common.encoder.encoder import Encoder
from pan_common.runtime.choice import choose_runtime
from pan_common.runtime.hardware import cores
from pan_common.text.typography import uniform
from pan_common.training.feature_cache import cache_rows
from pan_common.training.run import TrainingRun
from pan_style.data.training_corpus import Document
from pan_style.networks.document.config import DocumentRecipe
from pan_style.networks.document.features import Centring, FeatureStatistics, Window
from pan_style.networks.document.lexical import LEXICAL_WIDTH
from pan_style.networks.document.surface import SURFACE_WIDTH

_SAMPLE_UNITS = 60_000  # what the statistics are fitted on


class CachedFeatures:
    def __init__(self, run: TrainingRun[DocumentRecipe], documents: Sequence[Document]) -> None:
        self.documents = documents
        units = list(dict.fromkeys(unit for d in documents if not d.held_out for unit in d.units))
        sample = [
            units[i] for i in np.random.default_rng(run.recipe.seed).permutation(len(units))[:_SAMPLE_UNITS]
        ]
        statistics = FeatureStatistics.from_weights(run.start) if run.start else FeatureStatistics.fit(sample)
        self.weights = asdict(statistics)

        def describe(shard: list[Document]) -> list[np.ndarray]:
            workers = min(cores(), len(shard) // 100 + 1)
            parts = [[d.units for d in shard[start : start + 64]] for start in range(0, len(shard), 64)]
            done = joblib.Parallel(workers)(joblib.delayed(statistics.describe_flat)(part) for part in parts)
            return [array for part in done for array in part]

        self._described = cache_rows(run.work / "describing", documents, describe, 4096)
        self.bert_shape: tuple[int, int] | None = None

    def add_bert(self, run: TrainingRun[DocumentRecipe], indices: list[int]) -> None:
        """From here on, only these windows can be asked for."""
        assert run.source
        # Unrounded, since int8 rounds differently from one processor to the next.
        encoder = Encoder(replace(run.source, int8=False), choose_runtime("auto"))
        numbers: dict[str, int] = {}
        self._unit_numbers = {
            index: [numbers.setdefault(uniform(unit), len(numbers)) for unit in self.documents[index].units]
            for index in indices
        }

        def encode(units: list[str]) -> list[np.ndarray]:
            return list(np.array(encoder.encode(units), np.float16)[:, None])

        self._vectors = cache_rows(run.work / "encoding", list(numbers), encode, 4 * encoder.inputs_at_once)
        trained_on = [n for i in indices if not self.documents[i].held_out for n in self._unit_numbers[i]]
        sample = np.random.default_rng(run.recipe.seed).permutation(np.unique(trained_on))[:_SAMPLE_UNITS]
        if run.start:
            self._centring = Centring.from_weights(run.start)
        else:
            vectors = np.array([self._vectors[number] for number in sample])
            self._centring = Centring.fit(vectors, len(encoder.source.layers))
        self.weights |= asdict(self._centring)
        self.bert_shape = self._centring.shape

    def window(self, index: int) -> Window:
        count = len(self.documents[index].units)
        surface, lexical = np.split(self._described[index], [count * SURFACE_WIDTH])
        window = {
            "surface": surface.reshape(count, -1),
            "lexical": lexical.reshape(count, count, LEXICAL_WIDTH),
        }
        if self.bert_shape:
            window["bert"] = self._centring.apply([self._vectors[n] for n in self._unit_numbers[index]])
        return window
