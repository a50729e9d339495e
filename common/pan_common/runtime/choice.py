"""Chooses what runs the networks."""

import importlib.util
import logging
from collections.abc import Callable, Mapping
from enum import Enum
from functools import cache

import numpy as np

from pan_common import DISTRIBUTION
from pan_common.io.errors import UsageError
from pan_common.runtime.hardware import has_nvidia_driver

log = logging.getLogger(__name__)

Forward = Callable[[Mapping[str, np.ndarray]], np.ndarray]
"""A network's forward pass on a batch, whatever runs it."""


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
        from pan_common.runtime.keras_backend import has_gpu

        if has_gpu():
            return Runtime.KERAS
        warn_of_unused_gpu()
    return Runtime.OPENVINO if has_openvino else Runtime.KERAS


@cache  # once is enough
def warn_of_unused_gpu() -> None:
    """For where TensorFlow finds none. Its own warning is among the start-up messages that we hide."""
    if has_nvidia_driver():
        log.warning(
            "this machine has an NVIDIA driver, but TensorFlow finds no GPU, so the CPU is used. "
            f"Most often CUDA is missing: pip install '{DISTRIBUTION}[gpu]', or `make images GPU=1`."
        )
