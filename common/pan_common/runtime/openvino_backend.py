"""OpenVINO, imported without its telemetry, and compiling a graph."""

import threading
from collections.abc import Mapping

import numpy as np

from pan_common import process
from pan_common.runtime.choice import Forward
from pan_common.runtime.hardware import cores

with process.importing_openvino():
    import openvino as ov

__all__ = ["compile_network", "ov"]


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
