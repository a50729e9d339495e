"""A head of attribution or grouping as a Keras model, and the loss that it learns by."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from pan_common.runtime.keras_backend import keras, ops
from pan_verify.networks.contrastive.collections.scoring import MEASURES, MOST_FROM_RARE_WORDS

layers = keras.layers

_TERMS = 4


def build_head(name: str, example: Mapping[str, np.ndarray], width: int) -> keras.Model:
    """Gives the log likelihood ratio of each slot: a candidate for a text, or a second text."""
    inputs = {measure: keras.Input(example[measure].shape[1:], name=measure) for measure in MEASURES}

    def dense(layer: str, units: int, source: Any, activation: str | None = None) -> Any:
        start = keras.initializers.RandomNormal(stddev=0.2 if activation else 0.02)
        return layers.Dense(units, activation, kernel_initializer=start, name=f"{name}_{layer}")(source)

    condition = dense("condition", width, inputs["conditions"], "tanh")  # (texts, slots, width)
    weights = dense("weights", 1 + _TERMS, condition, "softplus")  # (texts, slots, 1 + terms)
    by_style = ops.sum(dense("style", _TERMS, inputs["style"]) * weights[..., 1:], -1)  # (texts, slots)
    by_rare_words = ops.tanh(dense("rare_words", 1, inputs["rare_words"])[..., 0] * weights[..., 0])
    offset = dense("offset", 1, condition)[..., 0]
    return keras.Model(inputs, by_style + MOST_FROM_RARE_WORDS * by_rare_words + offset)


def open_set_loss(targets: Any, log_ratios: Any) -> Any:
    """Cross-entropy over the slots and "none". `targets` has whether slot 0 is right, the row's weight, and
    each slot's log prior odds against "none"."""
    same, weight, log_odds = targets[:, 0], targets[:, 1], log_ratios + targets[:, 2:]
    return weight * (ops.softplus(ops.logsumexp(log_odds, -1)) - same * log_odds[:, 0])
