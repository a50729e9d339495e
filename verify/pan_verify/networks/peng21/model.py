"""Scores pairs as Peng et al. 2021 do."""

from collections.abc import Sequence
from itertools import cycle, islice
from typing import TYPE_CHECKING

import numpy as np

from pan_common.artifacts.model_folder import ModelFolder
from pan_common.artifacts.weights import assign
from pan_common.encoder.encoder import Encoder
from pan_common.encoder.source import EncoderSource
from pan_common.runtime.choice import Runtime
from pan_common.runtime.extras import require_extra
from pan_common.runtime.loading import load_forward
from pan_common.text.sentences import peng21_fragments
from pan_verify.networks.evidence import Evidence, Question
from pan_verify.networks.peng21.config import Peng21Recipe
from pan_verify.results import Habit

if TYPE_CHECKING:
    import keras


class Peng21Model:
    shortest_text = 1
    takes_reference = False
    collections = None

    def __init__(self, recipe: Peng21Recipe, model: ModelFolder, runtime: Runtime) -> None:
        require_extra("keras", "The network peng21")
        self._encoder = Encoder(EncoderSource.of_model(recipe.encoder, model), runtime)
        self._fragments = recipe.fragments

        def build() -> "keras.Model":
            from pan_verify.networks.peng21.network import build_head

            return assign(build_head(self._encoder.source.width), model.weights)

        self._head = load_forward(model.fingerprint, build, runtime)

    def weigh(self, questions: Sequence[Question]) -> list[Evidence]:
        pairs = [(question.first, question.second) for question in questions]
        probabilities = self._head({"features": encode_pairs(self._encoder, pairs, self._fragments)})
        two_authors, one_author = np.log(probabilities.astype(np.float64) + 1e-12).T
        return [Evidence(log_odds) for log_odds in (one_author - two_authors).tolist()]

    def habits(self, question: Question, top: int) -> list[Habit]:
        """BERT's vectors have no wording."""
        return []


def fragment_pairs(first: str, second: str, count: int) -> list[tuple[str, str]]:
    """Fragment i of one clean text with fragment i of the other. A short text starts over."""
    return list(
        islice(zip(cycle(peng21_fragments(first)), cycle(peng21_fragments(second)), strict=False), count)
    )


def encode_pairs(encoder: Encoder, pairs: Sequence[tuple[str, str]], fragments: int) -> np.ndarray:
    """Pairs of clean, non-empty texts to an array of shape (pairs, fragments, width)."""
    inputs = [item for first, second in pairs for item in fragment_pairs(first, second, fragments)]
    return np.array(encoder.encode(inputs), np.float32).reshape(len(pairs), fragments, -1)
