"""The passages that a profile network learns from: each text whole, and three shorter cuts of it."""

import numpy as np
from numpy.typing import ArrayLike

from pan_common.embedding.rates import LONGEST_PASSAGE, SHORTEST_PASSAGE
from pan_common.training.feature_cache import cache_rows
from pan_common.training.run import TrainingRun
from pan_verify.networks.profile.config import ProfileRecipe
from pan_verify.networks.profile.examples import Examples
from pan_verify.networks.profile.measurement import bert_vectors, root_rates
from pan_verify.networks.profile.stylometry import Vocabulary

WHOLE, TINY, SHORT, MEDIUM = KINDS = range(4)
_LENGTHS = {TINY: (SHORTEST_PASSAGE, 1000), SHORT: (1000, 2500), MEDIUM: (2500, 12_000)}
_VOCABULARY_TEXTS = 1200


class TrainingPassages:
    """Row `len(KINDS) * t + kind` is that kind of passage from text `t`."""

    def __init__(self, run: TrainingRun[ProfileRecipe], examples: Examples) -> None:
        recipe, random = run.recipe, np.random.default_rng(run.recipe.seed)
        texts, lengths = examples
        spans = np.array([[_span(kind, length, random) for kind in KINDS] for length in lengths])
        columns: dict[str, ArrayLike] = {
            "corpus": [text.corpus for text in texts],
            "author": np.unique([text.author for text in texts], return_inverse=True)[1],
            "work": np.unique([f"{text.author} {text.work}" for text in texts], return_inverse=True)[1],
        }
        rows = {name: np.repeat(column, len(KINDS)) for name, column in columns.items()}
        rows |= {"kind": np.tile(KINDS, len(texts)), "length": np.diff(spans).ravel()}
        self.labels = np.rec.fromarrays(list(rows.values()), dtype=[(name, int) for name in rows])

        sample = [
            texts[i].read()[:LONGEST_PASSAGE] for i in random.permutation(len(texts))[:_VOCABULARY_TEXTS]
        ]
        self.vocabulary = Vocabulary.fit(sample, recipe.stylometry.habits)
        self.view_starts = {"stylometry": self.vocabulary.view_starts}

        def cuts(index: int) -> list[str]:
            text = texts[index].read()
            return [text[start:end] for start, end in spans[index]]

        def count(indices: list[int]) -> list[np.ndarray]:
            return [np.array([self.vocabulary.count(cut) for cut in cuts(i)], np.uint16) for i in indices]

        def encode(indices: list[int]) -> list[np.ndarray]:
            assert recipe.bert
            chosen = [cut for index in indices for cut in cuts(index)]
            return np.split(bert_vectors(run.encoder, chosen, recipe.bert.fragments), len(indices))

        self._cached = {"stylometry": cache_rows(run.work / "counting", range(len(texts)), count, 256)}
        if run.source:
            self._cached["bert"] = cache_rows(run.work / "encoding", range(len(texts)), encode, 128)
            layers = len(run.source.layers)
            self.view_starts["bert"] = np.arange(layers) * (run.source.width // layers)

    def measured(self, channel: str, rows: np.ndarray) -> np.ndarray:
        cached = np.array([self._cached[channel][row // len(KINDS)][row % len(KINDS)] for row in rows])
        return root_rates(cached, self.labels.length[rows]) if channel == "stylometry" else cached

    def wholes(self, channel: str, rows: np.ndarray) -> np.ndarray:
        """`measured` without the halves."""
        parts = np.array_split(rows, len(rows) // 256 + 1)
        return np.concatenate([self.measured(channel, part)[:, 0].copy() for part in parts])


def _span(kind: int, available: int, random: np.random.Generator) -> tuple[int, int]:
    if kind == WHOLE:
        return 0, available
    length = min(round(np.exp(random.uniform(*np.log(_LENGTHS[kind])))), available)
    start = int(random.integers(available - length + 1))
    return start, start + length
