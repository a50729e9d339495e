"""The head of `best` and `fast`: a keen judge for familiar kinds of text, and a cautious one for the rest."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from pan_common.backend import keras, ops
from pan_verify.profile_features import INPUTS, Features

layers = keras.layers

# An unfamiliar genre also makes a text's own halves alike. The cautious judge gets a veto at this many
# standard deviations above familiar pairs. A learnt rule knew only the genres that it was shown.
_UNFAMILIAR_FROM, _STEEPNESS = 1.5, 2.5
_SHORTEST_TO_TELL = 3000  # characters; in a shorter text the likeness of its halves is mostly chance


def fit_statistics(pairs: Features) -> Features:
    """Each input's mean and standard deviation, and the coherence that familiar pairs have at each length."""
    statistics = {name: np.stack([pairs[name].mean(0), pairs[name].std(0) + 1e-4]) for name in INPUTS}
    near = ~pairs["far"]
    coherence, lengths = (_standard(pairs[n][near], statistics[n]) for n in ("coherence", "lengths"))
    terms = np.concatenate([np.ones_like(coherence), lengths, lengths**2], 1)
    usual = np.linalg.lstsq(terms, coherence)[0]
    return statistics | {
        "usual_coherence": usual,
        "coherence_spread": (coherence - terms @ usual).std(0) + 1e-4,
    }


def build_head(statistics: Mapping[str, np.ndarray], width: int) -> keras.Model:
    """Gives three log odds of one author: the verdict, and those of the two judges that it mixes."""
    inputs = {name: keras.Input(statistics[name].shape[1:], name=name) for name in INPUTS}
    likeness, context, nearness, coherence, lengths = (_standard(inputs[n], statistics[n]) for n in INPUTS)
    keen = _judge("keen", [likeness, nearness, context, lengths], [context, lengths], width)
    cautious = _judge("cautious", [nearness], [lengths], max(width // 4, 1))

    usual = ops.matmul(
        ops.concatenate([1 + 0 * coherence, lengths, lengths * lengths], -1), statistics["usual_coherence"]
    )
    excess = (coherence - usual) / statistics["coherence_spread"]
    unfamiliar = ops.sigmoid(_STEEPNESS * (excess - _UNFAMILIAR_FROM))
    unfamiliar *= ops.sigmoid(4 * (inputs["lengths"][:, :1] - math.log(_SHORTEST_TO_TELL)))
    vetoed = ops.minimum(keen, cautious)  # a shared genre only ever raises the keen judge's odds
    one, two = (
        ops.log((1 - unfamiliar) * ops.sigmoid(sign * keen) + unfamiliar * ops.sigmoid(sign * vetoed) + 1e-7)
        for sign in (1, -1)
    )
    return keras.Model(inputs, ops.concatenate([one - two, keen, cautious], -1))


def judges_loss(same: Any, log_odds: Any) -> Any:
    """Each judge learns from every pair, as if it were alone."""
    judges = log_odds[:, 1:]
    return ops.mean(ops.softplus(judges) - same * judges, -1)


def _judge(name: str, evidence: list[Any], context: list[Any], width: int) -> Any:
    """Linear in the evidence, which it weighs by a bounded function of the context."""
    setting = layers.Dense(width, "tanh", name=f"{name}_setting")(ops.concatenate(context, -1))
    terms = layers.Dense(4, name=f"{name}_evidence")(ops.concatenate(evidence, -1))
    worth = layers.Dense(4, "softplus", name=f"{name}_worth")(setting)
    return ops.sum(terms * worth, -1, keepdims=True) + layers.Dense(1, name=f"{name}_offset")(setting)


def _standard(values: Any, moments: np.ndarray) -> Any:
    return (values - moments[0]) / moments[1]
