"""The head of `best` and `fast`: one small expert for each basis that a pair can be judged on."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from pan_common.runtime.keras_backend import keras, ops
from pan_verify.networks.contrastive.gating import MEASURES

layers = keras.layers

_TERMS = 4


def build_head(moments: Mapping[str, np.ndarray], kinds: int, width: int) -> keras.Model:
    """Gives each expert's log odds of one author, in the order of `Basis`."""
    inputs = {name: keras.Input(moments[name].shape[1:], name=name) for name in MEASURES}  # (pairs, features)
    kind = inputs["kind"] = keras.Input((kinds,), name="kind")  # one-hot, and fading with the novelty
    standard = {name: (inputs[name] - moments[name][0]) / moments[name][1] for name in MEASURES}

    def take(*names: str) -> list[Any]:
        return [standard[name] for name in names]

    # An unfamiliar kind makes strangers alike, and a text's own halves too, so one is set against the other.
    plain, bands = take("similarities", "self_similarity"), take("bands")
    by_view, against_reference = take("distance_ratios", "lasting_power"), take("centred", "normalised")
    conditions = take("self_similarity", "lengths")
    with_kind, with_reference = [*conditions, kind, *take("novelty")], [*conditions, *take("reference")]
    familiar = plain + by_view + bands + take("along_kind")
    by_kind = layers.Dense(kinds, kernel_initializer="zeros", name="by_kind")(ops.concatenate(familiar, -1))
    experts = [
        _expert("familiar", familiar, with_kind, width) + ops.sum(by_kind * kind, -1, keepdims=True),
        _expert("unfamiliar", plain + bands, conditions, max(width // 4, 1)),
        _expert("reference", plain + by_view + bands + against_reference, [*with_reference, kind], width),
        _expert("reference_ngrams", plain + by_view + against_reference, with_reference, max(width // 2, 1)),
    ]
    return keras.Model(inputs, ops.concatenate(experts, -1))  # (pairs, 4)


def _expert(name: str, scores: list[Any], conditions: list[Any], width: int) -> Any:
    """Linear in the scores, which it weighs by a bounded function of the conditions."""
    condition = layers.Dense(width, "tanh", name=f"{name}_condition")(ops.concatenate(conditions, -1))
    terms = layers.Dense(_TERMS, name=f"{name}_scores")(ops.concatenate(scores, -1))  # (pairs, terms)
    weights = layers.Dense(_TERMS, "softplus", name=f"{name}_weights")(condition)  # (pairs, terms)
    return ops.sum(terms * weights, -1, keepdims=True) + layers.Dense(1, name=f"{name}_offset")(condition)


def experts_loss(targets: Any, log_odds: Any) -> Any:
    """`targets` has the label, and then how much each expert is to learn from the pair."""
    same, weights = targets[:, :1], targets[:, 1:]
    return ops.sum(weights * (ops.softplus(log_odds) - same * log_odds), -1)
