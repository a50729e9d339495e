"""The head of `best` and `fast`: weighs a pair's likenesses by what its context says they are worth."""

from collections.abc import Mapping

import numpy as np

from pan_common.backend import keras, ops
from pan_verify.profile_features import INPUTS

layers = keras.layers


def build_head(statistics: Mapping[str, np.ndarray], width: int) -> keras.Model:
    """Gives the log odds of one author. `statistics` has each input's mean and standard deviation."""
    inputs = {name: keras.Input(statistics[name].shape[1:], name=name) for name in INPUTS}
    likeness, context = ((inputs[name] - statistics[name][0]) / statistics[name][1] for name in INPUTS)
    # The log odds stay linear in the likenesses, and tanh is bounded, so that text unlike any in training
    # cannot drive the head far from what it has seen.
    setting = layers.Dense(width, "tanh", name="setting")(context)
    evidence = layers.Dense(4, name="evidence")(ops.concatenate([likeness, context], -1))
    worth = layers.Dense(4, "softplus", name="worth")(setting)
    offset = layers.Dense(1, name="offset")(setting)
    return keras.Model(inputs, ops.sum(evidence * worth, -1, keepdims=True) + offset)
