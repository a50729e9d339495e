"""The head of `best` and `fast`: one small expert for each basis that a pair can be judged on."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from pan_common.embedding.space import PARTS
from pan_common.embedding.vocabulary import VIEWS
from pan_common.runtime.keras_backend import keras, ops
from pan_verify.networks.contrastive.gating import MEASURES

layers = keras.layers

_TERMS = 4
_PER_COSINE = 10  # brings it to about the spread of the standardised measures
_DETAIL_DECAY, _KIND_DECAY = 3e-3, 1e-4


def build_head(moments: Mapping[str, np.ndarray], kinds: int, width: int) -> keras.Model:
    """Gives each expert's log odds of one author: in the order of `Basis`, and then the typical one's."""
    inputs = {name: keras.Input(moments[name].shape[1:], name=name) for name in MEASURES}  # (pairs, features)
    kind = inputs["kind"] = keras.Input((kinds,), name="kind")  # one-hot, and fading with the novelty
    standard = {name: (inputs[name] - moments[name][0]) / moments[name][1] for name in MEASURES}

    def take(*names: str) -> list[Any]:
        return [standard[name] for name in names]

    def by_kind(name: str, scores: list[Any], decay: float) -> Any:
        penalty = keras.regularizers.L2(decay)
        terms = layers.Dense(kinds, kernel_initializer="zeros", kernel_regularizer=penalty, name=name)
        return ops.sum(terms(ops.concatenate(scores, -1)) * kind, -1, keepdims=True)

    by_part = ops.reshape(inputs["similarities"], (-1, len(PARTS), len(VIEWS)))
    cosines, conditions = _PER_COSINE * ops.sum(by_part, -1), take("self_similarity", "lengths")
    # An unfamiliar kind makes strangers alike, and a text's own halves too, so one is set against the other.
    chief, plain = [cosines, *take("self_similarity")], take("similarities", "bands")
    by_view, against_reference = take("distance_ratios", "lasting_power"), take("centred", "normalised")
    with_kind, with_reference = [*conditions, kind, *take("novelty")], [*conditions, *take("reference")]
    simple, length = [cosines, *conditions], ops.mean(standard["lengths"], -1, keepdims=True)
    of_ngrams = take("similarities") + by_view
    experts = [
        _expert("familiar", chief, plain + by_view + take("along_kind"), with_kind, width)
        + by_kind("familiar_by_kind", simple, 0),
        _expert("unfamiliar", chief, plain, conditions, max(width // 4, 1)),
        _expert("reference", chief + against_reference, plain + by_view, [*with_reference, kind], width),
        _expert("reference_ngrams", chief + against_reference, of_ngrams, with_reference, max(width // 2, 1)),
        # Long texts have few authors to learn from, and more than these few terms fit their accidents.
        layers.Dense(1, name="typical")(ops.concatenate([*simple, *(term * length for term in simple)], -1))
        + by_kind("typical_by_kind", [*simple, cosines * length], _KIND_DECAY),
    ]
    return keras.Model(inputs, ops.concatenate(experts, -1))  # (pairs, 5)


def _expert(name: str, chief: list[Any], details: list[Any], conditions: list[Any], width: int) -> Any:
    """Linear in the scores, which it weighs by a bounded function of the conditions. Details decay."""

    def dense(layer: str, units: int, sources: list[Any], **settings: Any) -> Any:
        return layers.Dense(units, name=f"{name}_{layer}", **settings)(ops.concatenate(sources, -1))

    condition = [dense("condition", width, conditions, activation="tanh")]
    penalty = keras.regularizers.L2(_DETAIL_DECAY)
    terms = dense("scores", _TERMS, chief) + dense("details", _TERMS, details, kernel_regularizer=penalty)
    weights = dense("weights", _TERMS, condition, activation="softplus")  # (pairs, terms)
    return ops.sum(terms * weights, -1, keepdims=True) + dense("offset", 1, condition)


def experts_loss(targets: Any, log_odds: Any) -> Any:
    """`targets` has the label, and then how much each expert is to learn from the pair."""
    same, weights = targets[:, :1], targets[:, 1:]
    return ops.sum(weights * (ops.softplus(log_odds) - same * log_odds), -1)
