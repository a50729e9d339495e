"""Finds changes as Zi et al. 2022 do: two units at a time."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from pan_common.artifacts.model_folder import ModelFolder
from pan_common.artifacts.weights import assign
from pan_common.encoder.encoder import Encoder
from pan_common.encoder.source import EncoderSource
from pan_common.runtime.choice import Forward, Runtime
from pan_common.runtime.extras import require_extra
from pan_common.runtime.loading import load_forward
from pan_common.text.typography import uniform
from pan_style.networks.bbcg.config import BbcgRecipe
from pan_style.networks.bbcg.inputs import join, padded_length, to_levels
from pan_style.networks.bbcg.numbering import searched_authors
from pan_style.networks.decoding.greedy import greedy_authors
from pan_style.networks.decoding.single_cut import one_hot_cut
from pan_style.results import Analysis

if TYPE_CHECKING:
    import keras

_PAIRS_AT_ONCE = 2048  # bounds the token vectors in memory
_BATCH_TOKENS = 1024  # small enough that a few documents fill a batch, so more need no more memory


class BbcgModel:
    def __init__(self, recipe: BbcgRecipe, model: ModelFolder, runtime: Runtime) -> None:
        require_extra("keras", "The network bbcg")
        self._encoder = Encoder(EncoderSource.of_model(recipe.encoder, model), runtime)
        self._joined_after_bert = recipe.joined_after_bert
        self._lookback = recipe.lookback
        self._number = searched_authors if recipe.numbering == "search" else greedy_authors

        def build() -> "keras.Model":
            from pan_style.networks.bbcg.network import build_head

            head = build_head(self._encoder.source.width, recipe.head, self._joined_after_bert)
            return assign(head, model.weights)

        self._head = load_forward(model.fingerprint, build, runtime)

    def analyse(
        self, documents: Sequence[Sequence[str]], max_authors: int | None, _task: str | None
    ) -> list[Analysis]:
        reach = self._lookback if max_authors else 1
        pairs = [
            (units[earlier], units[index])
            for units in documents
            for index in range(len(units))
            for earlier in range(max(index - reach, 0), index)
        ]
        found = iter(self._change_probabilities(pairs).tolist())
        analyses = []
        for units in documents:
            earlier = [[next(found) for _ in range(min(index, reach))] for index in range(len(units))]
            probabilities = tuple(row[-1] for row in earlier[1:])
            changes = tuple(int(probability > 0.5) for probability in probabilities)
            authors = self._number(earlier, max_authors) if max_authors else ()
            if authors:
                changes = tuple(int(a != b) for a, b in pairwise(authors))
            analyses.append(Analysis(probabilities, changes, authors, one_hot_cut(np.array(probabilities))))
        return analyses

    def similarity(self, units: Sequence[str], _task: str | None) -> np.ndarray:
        firsts, seconds = np.triu_indices(len(units), 1)
        matrix = np.ones((len(units), len(units)))
        changes = self._change_probabilities(
            [(units[i], units[j]) for i, j in zip(firsts.tolist(), seconds.tolist(), strict=True)]
        )
        matrix[firsts, seconds] = matrix[seconds, firsts] = 1 - changes
        return matrix

    def _change_probabilities(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        return change_probabilities(self._encoder, self._head, pairs, self._joined_after_bert)


def change_probabilities(
    encoder: Encoder, head: Forward, pairs: Sequence[tuple[str, str]], joined_after_bert: bool
) -> np.ndarray:
    probabilities = np.zeros(len(pairs))
    size = _PAIRS_AT_ONCE if joined_after_bert else _PAIRS_AT_ONCE // 8
    for start in range(0, len(pairs), size):
        encoded = _encode(encoder, pairs[start : start + size], joined_after_bert)
        by_length = defaultdict(list)
        for index, parts in enumerate(encoded):
            by_length[padded_length(sum(map(len, parts)))].append(index)
        for length, indices in by_length.items():
            for batch in np.array_split(np.array(indices), -(-len(indices) // (_BATCH_TOKENS // length))):
                probabilities[start + batch] = head(join([encoded[i] for i in batch], length))[:, 1]
    return probabilities


def _encode(
    encoder: Encoder, pairs: Sequence[tuple[str, str]], joined_after_bert: bool
) -> list[tuple[np.ndarray, ...]]:
    if not joined_after_bert:
        joined = encoder.encode([(uniform(a), uniform(b)) for a, b in pairs], to_levels)
        return [(levels,) for levels in joined]
    units = list(dict.fromkeys(unit for pair in pairs for unit in pair))
    levels = dict(zip(units, encoder.encode([uniform(unit) for unit in units], to_levels), strict=True))
    return [(levels[first], levels[second]) for first, second in pairs]
