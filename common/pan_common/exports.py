"""Keras models exported to OpenVINO, cached by content."""

import hashlib
import logging
import os
import sys
import tempfile
import threading
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from pan_common.hardware import cores
from pan_common.runtime import Network

# Importing OpenVINO reports to its makers, unless this package is missing: then it uses its own stub.
sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]
import openvino as ov  # noqa: E402

if TYPE_CHECKING:
    import keras

log = logging.getLogger(__name__)

_REVISION = 1  # raise it when the same weights would export to another graph


def cached(identity: str, export: Callable[[], ov.Model]) -> ov.Model:
    key = hashlib.sha256(f"{_REVISION} {ov.get_version()} {identity}".encode()).hexdigest()[:32]
    root = Path(os.environ.get("PAN_CACHE") or Path.home() / ".cache" / "pan-authorship")
    file = root / f"{key}.xml"
    try:
        return ov.Core().read_model(file, file.with_suffix(".bin"))
    except RuntimeError:  # absent or damaged
        log.info("Exporting a network to OpenVINO, for this and later runs.")
    model = export()
    try:
        root.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=root) as draft:
            ov.save_model(model, Path(draft, file.name), compress_to_fp16=False)
            for name in (f"{key}.bin", file.name):
                Path(draft, name).replace(root / name)
    except (OSError, RuntimeError) as error:
        log.warning("The export cannot be kept in %s (%s). Set PAN_CACHE to a writable folder.", root, error)
    return model


def from_keras(model: "keras.Model") -> ov.Model:
    """Uses up `model`."""
    for layer in model.layers:
        if type(layer).__name__ == "LSTM":
            layer.inner_loop = partial(_fused_lstm, *layer.get_weights())
    with tempfile.TemporaryDirectory() as folder:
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


def compile_network(model: ov.Model, allow_bfloat16: bool = False, kernels: int = 500) -> Network:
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

    def network(inputs: Mapping[str, np.ndarray]) -> np.ndarray:
        with one_at_a_time:
            return request.infer(dict(inputs))[0]

    return network
