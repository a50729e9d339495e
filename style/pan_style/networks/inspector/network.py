"""The scanner and the judge as Keras models, and the loss that they learn by."""

from typing import Any

from pan_common.runtime.keras_backend import keras, ops
from pan_style.networks.inspector.heads import DILATIONS, JUDGE, JUDGE_LAYERS, SCANNER

layers = keras.layers

_DROPOUT = 0.1


def build_scanner(features: int, width: int) -> keras.Model:
    """A dilated convolution along the blocks. A batch is several documents end to end."""
    inputs = {
        "features": keras.Input((features,), name="features"),
        "document": keras.Input((1,), dtype="int32", name="document"),
    }
    state = layers.Dense(width, name=f"{SCANNER}_in")(inputs["features"])  # (blocks, width)
    for number, dilation in enumerate(DILATIONS):
        around = _WithNeighbours(dilation)(state, inputs["document"])  # (blocks, 3 * width)
        mixed = layers.Dense(width, "relu", name=f"{SCANNER}_mix_{number}")(around)
        mixed = layers.Dropout(_DROPOUT)(mixed)
        state = state + layers.Dense(width, kernel_initializer="zeros", name=f"{SCANNER}_add_{number}")(mixed)
    rare = keras.initializers.Constant(-3.5)
    out = layers.Dense(2, kernel_initializer="zeros", bias_initializer=rare, name=f"{SCANNER}_out")
    return keras.Model(inputs, out(state))  # (blocks, 2)


def build_judge(features: int, width: int, name: str = JUDGE) -> keras.Model:
    inputs = {"features": keras.Input((features,), name="features")}
    state = inputs["features"]
    for number in range(JUDGE_LAYERS):
        state = layers.Dropout(_DROPOUT)(layers.Dense(width, "relu", name=f"{name}_{number}")(state))
    joined = ops.concatenate([state, inputs["features"]], -1)  # (pairs, width + features)
    return keras.Model(inputs, layers.Dense(1, kernel_initializer="zeros", name=f"{name}_out")(joined))


def weighted_log_loss(targets: Any, log_odds: Any) -> Any:
    """`targets` has a label for each output, and then the row's weight."""
    return targets[:, -1] * ops.sum(ops.softplus(log_odds) - targets[:, :-1] * log_odds, -1)


class _WithNeighbours(keras.layers.Layer):
    """Each row between those that lie `dilation` before and after it, or zeros past its document's ends."""

    def __init__(self, dilation: int) -> None:
        super().__init__()
        self._dilation = dilation

    def call(self, state: Any, document: Any) -> Any:
        margins, far = [(self._dilation, self._dilation), (0, 0)], 2 * self._dilation
        states, documents = ops.pad(state, margins), ops.pad(document + 1, margins) - 1
        before = states[:-far] * ops.cast(ops.equal(documents[:-far], document), state.dtype)
        after = states[far:] * ops.cast(ops.equal(documents[far:], document), state.dtype)
        return ops.concatenate([before, state, after], -1)

    def compute_output_shape(self, state_shape: tuple[int, int]) -> tuple[int, int]:
        return state_shape[0], 3 * state_shape[1]
