"""The tuned part of the embedding as a Keras model, and the loss that it learns by."""

from typing import Any

import numpy as np

from pan_common.runtime.keras_backend import keras, ops

# Adam moves all weights at one pace, and axes that move as fast as gains overfit. So gains are stored small.
_GAIN_PACE = 500
_WIDTH = 16
_MEAN_COSINE_PENALTY = 10


class TunedPart(keras.layers.Layer):
    """Learns its nuisance axes, a gain for each habit, and a rule from a habit's description to its gain."""

    def __init__(self, down: np.ndarray, up: np.ndarray, gain: np.ndarray, descriptions: np.ndarray) -> None:
        super().__init__(name="tuned")
        self.descriptions = descriptions.astype(np.float32)  # (habits, terms)
        self.down = self.add_weight(down.shape, lambda *_, **__: down)  # (axes, habits)
        self.up = self.add_weight(up.shape, lambda *_, **__: up)  # (axes, habits)
        self.own_gain = self.add_weight(gain.shape, lambda *_, **__: np.log(gain + 1e-9) / _GAIN_PACE)
        start = keras.initializers.RandomNormal(stddev=0.3 / _GAIN_PACE)
        self.hidden = self.add_weight((descriptions.shape[1], _WIDTH), start)
        self.rule = self.add_weight((_WIDTH,), "zeros")

    def gain(self) -> Any:
        hidden = ops.tanh(ops.matmul(self.descriptions, self.hidden * _GAIN_PACE))  # (habits, width)
        return ops.exp((ops.sum(hidden * self.rule, -1) + self.own_gain) * _GAIN_PACE)  # (habits,)

    def call(self, saturated: Any) -> Any:
        nuisance = ops.matmul(saturated, ops.transpose(self.down))  # (texts, axes)
        vectors = (saturated - ops.matmul(nuisance, self.up)) * self.gain()  # (texts, habits)
        return vectors * ops.rsqrt(ops.sum(vectors * vectors, -1, keepdims=True) + 1e-12)


def build_embedding(part: TunedPart) -> keras.Model:
    saturated = keras.Input(part.own_gain.shape, name="saturated")
    return keras.Model({"saturated": saturated}, part(saturated))


def info_nce(authors: Any, vectors: Any, count: int, logit_scale: float) -> Any:
    """Rows i and `count` + i are by one author. A penalty holds the strangers' mean cosine at 0."""
    cosines = ops.matmul(vectors[:count], ops.transpose(vectors[count:]))  # (authors, authors)
    authors = ops.reshape(authors, (-1,))[:count]
    strangers = ops.cast(ops.not_equal(authors[:, None], authors[None]), "float32")
    own = ops.eye(count)
    logits = logit_scale * cosines - 1e4 * (1 - strangers - own)  # a small corpus repeats its authors
    chosen = (ops.log_softmax(logits, 0) + ops.log_softmax(logits, 1)) * own
    mean_cosine = ops.sum(cosines * strangers) / ops.maximum(ops.sum(strangers), 1)
    return -ops.sum(chosen) / (2 * count) + _MEAN_COSINE_PENALTY * mean_cosine**2
