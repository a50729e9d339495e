"""A BiLSTM that ignores trailing padding without Keras's masks, which OpenVINO cannot convert."""

from typing import Any

from pan_common.runtime.keras_backend import keras, ops


def bilstm(vectors: Any, present: Any, units: int) -> Any:
    """`present` has shape (batch, steps, 1): ones, then zeros. States at padded steps are zero."""
    present = ops.cast(present, "int32")
    from_the_end = (ops.sum(present, 1, keepdims=True) - ops.cumsum(present, 1)) * present

    def run(name: str, steps: Any) -> Any:
        # cuDNN under JAX has no other precision.
        return keras.layers.LSTM(units, return_sequences=True, dtype="float32", name=name)(steps)

    backward = run("backward_lstm", ops.take_along_axis(vectors, from_the_end, 1))
    states = ops.concatenate(
        [run("forward_lstm", vectors), ops.take_along_axis(backward, from_the_end, 1)], -1
    )
    return states * ops.cast(present, states.dtype)
