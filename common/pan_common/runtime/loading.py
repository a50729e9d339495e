"""From a Keras model to its forward pass on a runtime."""

from collections.abc import Callable, Mapping
from functools import cache
from importlib.metadata import version
from typing import TYPE_CHECKING

import numpy as np

from pan_common import process
from pan_common.runtime.choice import Forward, Runtime

if TYPE_CHECKING:
    import keras


def keras_forward(model: "keras.Model") -> Forward:
    def forward(inputs: Mapping[str, np.ndarray]) -> np.ndarray:
        with process.tensorflow_warnings_dropped():
            return np.asarray(model.predict_on_batch(dict(inputs)))

    return forward


def load_forward(fingerprint: str, build: Callable[[], "keras.Model"], runtime: Runtime) -> Forward:
    """`build` is the only step that imports Keras, and a cached export spares it."""
    if runtime is not Runtime.OPENVINO:
        return keras_forward(build())
    from pan_common.runtime import exports
    from pan_common.runtime.openvino_backend import compile_network, ov

    def export() -> ov.Model:
        from pan_common.runtime.keras_export import from_keras

        return from_keras(build())

    # A network's graph may depend on any module of its own package or of this one.
    code = (build.__module__.partition(".")[0], "pan_common")
    graph = exports.cached(f"{fingerprint} {version('keras')} {version('tensorflow')}", code, export)
    # Compiling takes longer than most documents do, and a run may never need this network.
    compiled = cache(lambda: compile_network(graph))
    return lambda inputs: compiled()(inputs)
