"""The profile network's head: a mixture of two experts, gated by how unfamiliar the kind of text is."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from pan_common.runtime.keras_backend import keras, ops
from pan_verify.networks.profile.features import INPUTS

layers = keras.layers

# An unfamiliar genre also makes a text's own halves alike. The gate opens at this many standard deviations
# above in-domain pairs. A learnt gate knew only the genres that it was shown.
_GATE_OPENS_AT, _GATE_STEEPNESS = 1.5, 2.5
_SHORTEST_TO_GATE = 3000  # characters; in a shorter text the similarity of its halves is mostly chance


def build_head(statistics: Mapping[str, np.ndarray], width: int) -> keras.Model:
    """Gives three log odds of one author: the mixture's, and those of the two experts."""
    inputs = {
        name: keras.Input(statistics[name].shape[1:], name=name) for name in INPUTS
    }  # (pairs, features)
    similarities, quality, distance_ratio, self_similarity, lengths = (
        _standardised(inputs[name], statistics[name]) for name in INPUTS
    )

    # The experts, each (pairs, 1). What two texts of one genre share cancels in the second one's distance.
    scores = [similarities, distance_ratio, quality, lengths]
    in_domain = _expert("in_domain", scores, [quality, lengths], width)
    out_of_domain = _expert("out_of_domain", [distance_ratio], [lengths], max(width // 4, 1))

    # The gate, (pairs, 1).
    length_terms = ops.concatenate([1 + 0 * self_similarity, lengths, lengths * lengths], -1)  # (pairs, 5)
    usual = ops.matmul(length_terms, statistics["usual_self_similarity"])
    excess = (self_similarity - usual) / statistics["self_similarity_spread"]
    gate = ops.sigmoid(_GATE_STEEPNESS * (excess - _GATE_OPENS_AT))
    gate *= ops.sigmoid(4 * (inputs["lengths"][:, :1] - math.log(_SHORTEST_TO_GATE)))

    # The mixture, of probabilities.
    capped = ops.minimum(in_domain, out_of_domain)  # a shared genre only ever raises the in-domain odds
    one, two = (
        ops.log((1 - gate) * ops.sigmoid(sign * in_domain) + gate * ops.sigmoid(sign * capped) + 1e-7)
        for sign in (1, -1)
    )
    return keras.Model(inputs, ops.concatenate([one - two, in_domain, out_of_domain], -1))  # (pairs, 3)


def _expert(name: str, scores: list[Any], conditions: list[Any], width: int) -> Any:
    """Linear in the scores, which it weighs by a bounded function of the conditions."""
    condition = layers.Dense(width, "tanh", name=f"{name}_condition")(ops.concatenate(conditions, -1))
    terms = layers.Dense(4, name=f"{name}_scores")(ops.concatenate(scores, -1))  # (pairs, 4)
    weights = layers.Dense(4, "softplus", name=f"{name}_weights")(condition)  # (pairs, 4)
    return ops.sum(terms * weights, -1, keepdims=True) + layers.Dense(1, name=f"{name}_offset")(condition)


def _standardised(values: Any, moments: np.ndarray) -> Any:
    return (values - moments[0]) / moments[1]
