"""Converts a Keras model to OpenVINO."""

import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from pan_common import process
from pan_common.runtime.keras_backend import keras
from pan_common.runtime.openvino_backend import ov


def from_keras(model: keras.Model) -> ov.Model:
    def convertible(layer: keras.Layer) -> keras.Layer:
        return _FusedLstm(layer) if isinstance(layer, keras.layers.LSTM) else layer

    if any(isinstance(layer, keras.layers.LSTM) for layer in model.layers):
        model = keras.models.clone_model(model, clone_function=convertible)
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        process.tensorflow_warnings_dropped(),
    ):
        file = Path(folder, "network.xml")
        model.export(str(file), format="openvino", verbose=False)
        core = ov.Core()
        core.set_property({"ENABLE_MMAP": False})  # the folder is about to go
        return core.read_model(file)


class _FusedLstm(keras.Layer):
    """An LSTM's sequence of states, as one operation. OpenVINO cannot convert the loop that Keras writes."""

    def __init__(self, lstm: keras.layers.LSTM) -> None:
        super().__init__(name=lstm.name)
        kernel, recurrent, bias = lstm.get_weights()
        self._kernel, self._bias = _reordered(np.concatenate([kernel, recurrent])), _reordered(bias)
        self._units = lstm.units

    def compute_output_shape(self, shape: tuple[int | None, ...]) -> tuple[int | None, ...]:
        return *shape[:-1], self._units

    def call(self, sequences: Any, mask: None = None) -> Any:
        """Keras passes on the LSTM's `mask`, and our networks have none."""
        import tensorflow as tf

        start, no_peephole = tf.zeros((tf.shape(sequences)[0], self._units)), tf.zeros(self._units)
        states = tf.raw_ops.BlockLSTM(
            seq_len_max=tf.shape(sequences, tf.int64)[1],
            x=tf.transpose(sequences, (1, 0, 2)),
            h_prev=start,
            cs_prev=start,
            w=self._kernel,
            b=self._bias,
            wci=no_peephole,
            wcf=no_peephole,
            wco=no_peephole,
            forget_bias=0.0,
            cell_clip=-1.0,
        ).h
        return tf.transpose(states, (1, 0, 2))


def _reordered(gates: np.ndarray) -> np.ndarray:
    entering, forgetting, candidate, leaving = np.split(gates, 4, -1)
    return np.concatenate([entering, candidate, forgetting, leaving], -1)
