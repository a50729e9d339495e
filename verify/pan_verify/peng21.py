"""Scores pairs as Peng et al. 2021 do."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from pan_common.encoder import Encoder
from pan_common.model_folder import ModelFolder
from pan_common.runtime import Runtime, load_network
from pan_common.weights import assign
from pan_verify.fragments import fragment_pairs

if TYPE_CHECKING:
    import keras


class Peng21:
    shortest_text = 1

    def __init__(self, model: ModelFolder, runtime: Runtime) -> None:
        self._encoder = Encoder(model.encoder, runtime)
        self._fragments = model.recipe["fragments"]

        def build() -> "keras.Model":
            from pan_verify.peng21_network import build_head

            return assign(build_head(self._encoder.source.width), model.weights)

        self._head = load_network(model.fingerprint, build, runtime)

    def log_odds(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        probabilities = self._head({"features": encode_pairs(self._encoder, pairs, self._fragments)})
        two_authors, one_author = np.log(probabilities.astype(np.float64) + 1e-12).T
        return one_author - two_authors


def encode_pairs(encoder: Encoder, pairs: Sequence[tuple[str, str]], fragments: int) -> np.ndarray:
    """Pairs of clean, non-empty texts to an array of shape (pairs, fragments, width)."""
    inputs = [item for first, second in pairs for item in fragment_pairs(first, second, fragments)]
    return np.array(encoder.encode(inputs), np.float32).reshape(len(pairs), fragments, -1)
