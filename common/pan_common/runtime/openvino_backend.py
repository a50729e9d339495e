"""OpenVINO, imported without its telemetry: converting a Keras model, and compiling a graph."""

import tempfile
import threading
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from pan_common import process
from pan_common.runtime.choice import Forward
from pan_common.runtime.hardware import cores

with process.importing_openvino():
    import openvino as ov

if TYPE_CHECKING:
    import keras

__all__ = ["compile_network", "from_keras", "ov"]


def from_keras(model: "keras.Model") -> ov.Model:
    """Uses up `model`."""
    for layer in model.layers:
        if type(layer).__name__ == "LSTM":
            layer.inner_loop = partial(_fused_lstm, *layer.get_weights())
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        process.tensorflow_warnings_dropped(),
    ):
        file = Path(folder, "network.xml")
        model.export(str(file), format="openvino", verbose=False)
        core = ov.Core()
        core.set_property({"ENABLE_MMAP": False})  # the folder is about to go
        return core.read_model(file)


def _fused_lstm(
    kernel: np.ndarray, recurrent: np.ndarray, bias: np.ndarray, sequences: Any, initial_state: list, **_: Any
) -> tuple[Any, Any, list]:
    """The same LSTM as one operation. OpenVINO cannot convert the loop that Keras writes."""
    import tensorflow as tf

    def reordered(gates: np.ndarray) -> np.ndarray:
        entering, forgetting, candidate, leaving = np.split(gates, 4, -1)
        return np.concatenate([entering, candidate, forgetting, leaving], -1)

    no_peephole = np.zeros(len(recurrent), np.float32)
    outputs = tf.raw_ops.BlockLSTM(
        seq_len_max=tf.shape(sequences, tf.int64)[1],
        x=tf.transpose(sequences, (1, 0, 2)),
        h_prev=initial_state[0],
        cs_prev=initial_state[1],
        w=reordered(np.concatenate([kernel, recurrent])),
        b=reordered(bias),
        wci=no_peephole,
        wcf=no_peephole,
        wco=no_peephole,
        forget_bias=0.0,
        cell_clip=-1.0,
    )
    cells, states = outputs.cs, outputs.h
    return states[-1], tf.transpose(states, (1, 0, 2)), [states[-1], cells[-1]]


def compile_network(model: ov.Model, allow_bfloat16: bool = False, kernels: int = 500) -> Forward:
    """`kernels` bounds the compiled steps that are kept, which would pile up with every new input shape."""
    core = ov.Core()
    bfloat16 = allow_bfloat16 and "BF16" in core.get_property("CPU", "OPTIMIZATION_CAPABILITIES")
    settings = {
        "INFERENCE_PRECISION_HINT": "bf16" if bfloat16 else "f32",
        "INFERENCE_NUM_THREADS": cores(),
        "ENABLE_CPU_PINNING": False,  # runs side by side would all be pinned to the first cores
        "CPU_RUNTIME_CACHE_CAPACITY": kernels,
    }
    request = core.compile_model(model, "CPU", settings).create_infer_request()
    one_at_a_time = threading.Lock()

    def forward(inputs: Mapping[str, np.ndarray]) -> np.ndarray:
        with one_at_a_time:
            return request.infer(dict(inputs))[0]

    return forward
