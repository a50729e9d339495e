"""Chooses what runs the networks, and runs a Keras model on it."""

import importlib.util
import platform
from collections.abc import Callable, Mapping
from enum import Enum
from typing import TYPE_CHECKING

import numpy as np

from pan_common.errors import UsageError
from pan_common.hardware import has_nvidia_driver

if TYPE_CHECKING:
    import keras

Network = Callable[[Mapping[str, np.ndarray]], np.ndarray]


class Runtime(Enum):
    REFERENCE = "keras"  # float32, every input padded to 256 tokens
    KERAS = "batched-keras"  # with the tuned batching
    OPENVINO = "openvino"


def choose_runtime(name: str) -> Runtime:
    has_openvino = importlib.util.find_spec("openvino") is not None
    if name == "keras":
        return Runtime.REFERENCE
    if name == "openvino":
        if not has_openvino:
            raise UsageError("OpenVINO is not installed on this machine. Use the runtime auto or keras.")
        return Runtime.OPENVINO
    if name != "auto":
        raise UsageError(f"The runtime must be auto, keras or openvino, not {name!r}.")
    if has_nvidia_driver():
        from pan_common.backend import has_gpu

        if has_gpu():
            return Runtime.KERAS
    is_x86 = platform.machine().lower() in ("x86_64", "amd64")
    return Runtime.OPENVINO if has_openvino and is_x86 else Runtime.KERAS


def keras_network(model: "keras.Model") -> Network:
    return lambda inputs: np.asarray(model.predict_on_batch(dict(inputs)))


def load_network(identity: str, build: Callable[[], "keras.Model"], runtime: Runtime) -> Network:
    """`build` is the only step that imports Keras, and a cached export spares it."""
    if runtime is not Runtime.OPENVINO:
        return keras_network(build())
    from pan_common import exports

    return exports.compile_network(exports.cached(identity, lambda: exports.from_keras(build())))
