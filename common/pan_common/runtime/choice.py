"""Chooses what runs the networks."""

import logging
from collections.abc import Callable, Mapping
from enum import Enum
from functools import cache

import numpy as np

from pan_common.io.errors import UsageError
from pan_common.runtime.extras import has_extra, install_command, require_extra
from pan_common.runtime.hardware import has_nvidia_driver

log = logging.getLogger(__name__)

Forward = Callable[[Mapping[str, np.ndarray]], np.ndarray]
"""A network's forward pass on a batch, whatever runs it."""


class Runtime(Enum):
    REFERENCE = "keras"  # float32, every input padded to 256 tokens
    KERAS = "batched-keras"  # on a GPU, with the tuned batching
    OPENVINO = "openvino"
    NUMPY = "numpy"  # float32, in a plain install


def choose_runtime(name: str) -> Runtime:
    if name in ("keras", "openvino"):
        require_extra(name, f"The runtime {name}")
        return Runtime(name)
    if name != "auto":
        raise UsageError(f"The runtime must be auto, keras or openvino, not {name!r}.")
    if has_nvidia_driver() and has_extra("keras"):
        from pan_common.runtime.keras_backend import has_gpu

        if has_gpu():
            return Runtime.KERAS
        warn_of_unused_gpu()
    return Runtime.OPENVINO if has_extra("openvino") else Runtime.NUMPY


@cache  # once is enough
def warn_of_unused_gpu() -> None:
    """For where TensorFlow finds none. Its own warning is among the start-up messages that we hide."""
    if has_nvidia_driver():
        log.warning(
            "this machine has an NVIDIA driver, but TensorFlow finds no GPU, so the CPU is used. "
            f"Most often CUDA is missing: {install_command('gpu')}, or `make images GPU=1`."
        )
